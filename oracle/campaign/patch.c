#include "campaign/patch.h"

#include "campaign/corpora.h"
#include "campaign/crashes.h"
#include "campaign/state.h"
#include "os/console.h"
#include "os/files.h"

enum { MAX_SECONDS = 600, GIT_FOUND_CHANGES = 1 };

// The new files are gathered in a scratch folder, as b/corpora/ would hold them.
typedef struct draft {
    const char *work, *corpora;
    ls_arena arena;
} draft;

static const char *path_for(draft *self, const language *lang, const char *relative) {
    return arena_format(&self->arena, "%s/%s/%s", self->corpora, lang->name, relative);
}

// A fixture carries the user's context, where that is not the shipped one.
static bool copy_context(draft *self, const language *lang) {
    const char *own = path_own(lang, "context.json", &self->arena);
    lockstep_text text;
    return !path_exists(own) ||
           (read_file(own, &self->arena, &text) && write_file(path_for(self, lang, "context.json"), text));
}

static bool add_files(draft *self, const finding_list *findings, const char *log) {
    ls_arena *arena = &self->arena;
    results differences = results_make();
    bool is_well = true;
    for (const finding *next = findings->items; next < LIST_END(findings) && is_well; next++) {
        if (next->state != FINDING_NEW || next->minimal.outcome == VERDICT_FLAKY) continue;
        if (finding_is_crash_of_target(next)) {
            const char *seed = arena_format(arena, "seeds/crash-%s%s", next->id, next->lang->file_ending);
            is_well = write_file(path_for(self, next->lang, seed), next->minimal.asked.input);
        } else if (strcmp(next->identities[IMPL], next->identities[AGAINST]) != 0) { // not an oracle's drift
            is_well = copy_context(self, finding_list_add(&differences.findings, next)->lang);
        }
    }
    // `add` declines a finding that has no steady answer, and keeps the others.
    if (is_well && differences.findings.count && (is_well = write_findings(&differences, self->work)))
        child_run(&(child_setup){{WORDS(child_path_of_lockstep(arena), "add", self->work), NULL,
                                  WORDS(arena_format(arena, "LOCKSTEP_CORPORA=%s", self->corpora))},
                                 MAX_SECONDS,
                                 log},
                  arena);
    results_free(&differences);
    return is_well;
}

// Returns whether any file is left.
static bool drop_what_is_there(draft *self) {
    bool has_any = false;
    for (const char *const *path = inputs_in(self->corpora, &self->arena); *path; path++) {
        bool is_there = path_exists(arena_format(&self->arena, "corpora%s", *path + strlen(self->corpora)));
        if (is_there) path_remove(*path);
        has_any |= !is_there;
    }
    return has_any;
}

// A patch's paths lead from the top of the repository, which may lie above the project.
static const char *way_from_top(ls_arena *arena) {
    child_result asked = child_run(
        &(child_setup){{.arguments = WORDS("git", "rev-parse", "--show-prefix")}, MAX_SECONDS, NULL}, arena);
    return asked.status ? ""
                        : arena_format(arena, "%.*s", (int)strcspn(asked.out.data, "\n"), asked.out.data);
}

static void write_difference(draft *self, const char *path) {
    ls_arena *arena = &self->arena;
    if (!corpus_take_in(arena_format(arena, "%s/a", self->work), (const char *const[]){NULL})) return;
    const char *const *command = WORDS("git", "diff", "--no-index", "--binary", "--no-color", "--no-ext-diff",
                                       "--no-textconv", "--no-prefix", "a", "b");
    child_result made = child_run(&(child_setup){{command, self->work, NULL}, MAX_SECONDS, NULL}, arena);
    if (made.status == GIT_FOUND_CHANGES) {
        (void)write_file(path, made.out);
    } else {
        note("there is no %s: %s", path, child_last_words(&made, arena));
    }
}

void patch_write(const finding_list *findings, const char *folder) {
    draft self = {.arena = harness_arena()};
    ls_arena *arena = &self.arena;
    if ((self.work = path_make_temporary(arena))) {
        self.corpora = arena_format(arena, "%s/b/%scorpora", self.work, way_from_top(arena));
        if (add_files(&self, findings, arena_format(arena, "%s/fixtures.log", folder)) &&
            drop_what_is_there(&self))
            write_difference(&self, arena_format(arena, "%s/fixtures.patch", folder));
        path_remove(self.work);
    }
    ls_arena_free(arena);
}
