// The public entry point, which runs the stages.
#include "jsonnet/lint/types.h"
#include "jsonnet/syntax/parser.h"

// Steps that any input may take: about a second's work. files.c adds more for each byte of source.
enum { BASE_ALLOWANCE = 30000000 };

// It lives in its own arena.
typedef struct owned_result {
    lockstep_jsonnet_linted result;
    lockstep_allocator allocator;
    ls_arena arena;
    ls_buffer report;
} owned_result;

static const lockstep_jsonnet_linted *stopped(lockstep_stop stop) {
#define STOPPED(reason) [reason] = {.stop = (reason), .report = LS_TEXT_INIT("") }
    static const lockstep_jsonnet_linted results[] = {
        STOPPED(LOCKSTEP_STOP_OUT_OF_MEMORY), STOPPED(LOCKSTEP_STOP_DEPTH),     STOPPED(LOCKSTEP_STOP_STEPS),
        STOPPED(LOCKSTEP_STOP_BYTES),         STOPPED(LOCKSTEP_STOP_CANCELLED),
    };
#undef STOPPED
    return &results[stop];
}

// Leaves the files without a static error at the start of `programs`.
static void read_files(jlint *self, const lockstep_jsonnet_lint_file *files, size_t count, bool reports) {
    for (size_t i = 0; i < count; i++) {
        jlint_file *file = jlint_add_file(self, files[i].path, files[i].source);
        file->is_given = true;
        file->imports_followed = true; // in their own turn
        if (file->root || !reports) continue;
        ls_buffer_append_text(&self->message, file->error);
        jlint_report(self, LOCKSTEP_JSONNET_PROBLEM_STATIC, file, file->error_range, false);
    }
}

static void check_programs(jlint *self) {
    size_t count = self->programs.count;
    if (!count) return;
    for (size_t i = 0; i < count; i++) jlint_follow_imports(self, self->programs.items[i]);
    jlint_graph graph = {.linter = self};
    jlint_make_cells(&graph);
    jlint_resolve_accesses(&graph);
    jlint_solve(&graph);
    for (size_t i = 0; i < count; i++) {
        jlint_find_unused(self, self->programs.items[i]);
        jlint_check_types(&graph, self->programs.items[i]);
        jlint_find_loops(self, self->programs.items[i]);
    }
}

static owned_result *make_result(jlint *self) {
    size_t size = self->problems.length;
    owned_result *owned = ls_arena_allocate(&self->kept, sizeof *owned + size);
    if (!owned) return NULL;
    if (size) memcpy(owned + 1, self->problems.data, size);
    *owned = (owned_result){
        .result = {.problems = (const lockstep_jsonnet_problem *)(owned + 1),
                   .problem_count = size / sizeof(lockstep_jsonnet_problem),
                   .report = ls_buffer_text(&self->report)},
        .allocator = self->options.allocator,
        .arena = self->kept,
        .report = self->report,
    };
    return owned;
}

static owned_result *run_stages(jlint *self, const lockstep_jsonnet_lint_file *files, size_t count) {
    if (setjmp(self->stopped)) return NULL;
    read_files(self, files, count, true);
    if (!self->options.next || count == 1) {
        check_programs(self);
        return make_result(self);
    }
    // v0.22.0 checks each file on its own, with all that it imports.
    for (size_t i = 0; i < count; i++) {
        jlint_forget_files(self);
        read_files(self, &files[i], 1, false);
        check_programs(self);
    }
    return make_result(self);
}

const lockstep_jsonnet_linted *lockstep_jsonnet_lint(const lockstep_jsonnet_lint_file *files, size_t count,
                                                     const lockstep_jsonnet_lint_options *options) {
    jlint self = {.allowance = BASE_ALLOWANCE};
    if (options) self.options = *options;
    ls_meter_init(&self.meter, &self.options.allocator, &self.options.budget, JAST_MAX_DEPTH);
    self.arena = self.kept = self.tree = ls_arena_make(&self.meter);
    self.message = self.report = self.problems = ls_buffer_make(&self.meter);

    const owned_result *owned = run_stages(&self, files, count);
    lockstep_jsonnet_delete(self.checker);
    jlint_forget_files(&self);
    ls_buffer_free(&self.problems);
    ls_buffer_free(&self.message);
    if (owned) return &owned->result;
    ls_arena_free(&self.kept);
    ls_buffer_free(&self.report);
    return stopped(self.meter.stop);
}

void lockstep_jsonnet_linted_free(const lockstep_jsonnet_linted *result) {
    if (!result || result->stop) return;
    owned_result owned = *(const owned_result *)result;
    ls_meter meter;
    ls_meter_init(&meter, &owned.allocator, NULL, 0);
    meter.uncounted = true;
    owned.arena.meter = owned.report.meter = &meter;
    ls_buffer_free(&owned.report);
    ls_arena_free(&owned.arena);
}
