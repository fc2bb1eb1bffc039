#include "campaign/coverage.h"

#include "os/files.h"
#include "store/paths.h"
#include "store/stored.h"

enum { MAX_SECONDS = 3600 };

typedef struct measurement {
    const char *work;
    const char *fault; // the first; nothing is run after it
    ls_arena *arena;
} measurement;

static lockstep_text run_tool(measurement *self, const char *const *start, const char *const *rest,
                              const char *const *environment) {
    if (self->fault) return LS_TEXT("");
    word_list command = {0};
    words_add(&command, start);
    if (rest) words_add(&command, rest);
    child_result ran = child_run(
        &(child_setup){{words_finish(&command, self->arena), self->work, environment}, MAX_SECONDS, NULL},
        self->arena);
    if (ran.status) self->fault = child_last_words(&ran, self->arena);
    return ran.out;
}

static void write_count(const cJSON *files, const char *engines, const char *name, json_writer *counts,
                        ls_arena *arena) {
    const char *folder = arena_format(arena, "%s/%s", engines, name);
    uint64_t covered = 0;
    uint64_t all = 0;
    for (const cJSON *file = files ? files->child : NULL; file; file = file->next) {
        const char *path = json_member_string(file, "filename");
        if (!path || !path_is_below(path_resolve(path, arena), folder)) continue;
        const cJSON *lines = json_member(json_member(file, "summary"), "lines");
        covered += stored_count(lines, "covered");
        all += stored_count(lines, "count");
    }
    json_open(counts, name, '{');
    json_write_number(counts, "covered", (double)covered);
    json_write_number(counts, "lines", (double)all);
    json_close(counts, '}');
}

const char *coverage_measure(const target *targets, size_t count, const char *corpora, const char *pages,
                             json_writer *counts, ls_arena *arena) {
    measurement self = {path_make_temporary(arena), .arena = arena};
    if (!self.work) return "there is no scratch folder";
    const char *engines = path_resolve(arena_format(arena, "%s/impl", path_of_data(arena)), arena);
    word_list profiles = {0};
    word_list shared = {0};
    for (const target *next = targets; next < targets + count; next++) {
        const char *program = target_program(next, BUILT_FOR_COVERAGE, arena);
        const char *profile = *LIST_ADD(&profiles) = arena_format(arena, "%s.profraw", next->name);
        run_tool(&self,
                 WORDS(program, TARGET_LIMITS, "-runs=0", arena_format(arena, "%s/%s", corpora, next->name)),
                 NULL, WORDS(arena_format(arena, "LLVM_PROFILE_FILE=%s", profile)));
        words_add(&shared, next == targets ? WORDS(program) : WORDS("-object", program));
    }
    words_add(&shared, WORDS("-instr-profile=all.profdata", engines));
    const char *const *subject = words_finish(&shared, arena);
    run_tool(&self, WORDS("llvm-profdata", "merge", "-sparse", "-o", "all.profdata"),
             words_finish(&profiles, arena), NULL);
    run_tool(&self, WORDS("llvm-cov", "show", "-format=html", arena_format(arena, "-output-dir=%s", pages)),
             subject, NULL);
    const cJSON *summary =
        json_parse_in(arena, run_tool(&self, WORDS("llvm-cov", "export", "-summary-only"), subject, NULL));
    const cJSON *files = json_member(cJSON_GetArrayItem(json_member(summary, "data"), 0), "files");
    ls_table written = {0};
    for (size_t i = 0; i < count && !self.fault; i++)
        if (names_add(&written, targets[i].lang->name, arena))
            write_count(files, engines, targets[i].lang->name, counts, arena);
    path_remove(self.work);
    return self.fault;
}
