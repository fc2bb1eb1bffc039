#include "campaign/target.h"

#include "os/files.h"
#include "store/paths.h"

#include <unistd.h>

const char *const *target_names(ls_arena *arena) {
    word_list names = {0};
    const char *folder = arena_format(arena, "%s/fuzz/targets", path_of_data(arena));
    for (const char *const *file = path_list(folder, arena); file && *file; file++)
        if (path_ends_with(*file, ".c"))
            *LIST_ADD(&names) = arena_format(arena, "%.*s", (int)(strlen(*file) - strlen(".c")), *file);
    return words_finish(&names, arena);
}

bool target_find(const char *name, const char *build, target *out) {
    ls_arena arena = harness_arena();
    *out = (target){name, language_named(arena_format(&arena, "%.*s", (int)strcspn(name, "_"), name)), build};
    bool is_there = build && out->lang &&
                    path_exists(arena_format(&arena, "%s/fuzz/targets/%s.c", path_of_data(&arena), name));
    ls_arena_free(&arena);
    return is_there;
}

// The Makefile chooses these folders.
const char *target_program(const target *self, target_build kind, ls_arena *arena) {
    static const char *const folders[] = {[BUILT_FOR_LIBFUZZER] = "sanitize",
                                          [BUILT_FOR_AFL] = "fuzz-afl",
                                          [BUILT_FOR_COVERAGE] = "fuzz-coverage"};
    return arena_format(arena, "%s/%s/fuzz/fuzz-%s", self->build, folders[kind], self->name);
}

const char *target_lack(const target *self, target_build kind, ls_arena *arena) {
    const char *program = target_program(self, kind, arena);
    return path_exists(program)
               ? NULL
               : arena_format(arena, "there is no %s; `make fuzz` and `make nightly` build it", program);
}

child_result target_run_in(const char *program, const char *folder, const char *const *flags,
                           const char *setting, double seconds, ls_arena *arena) {
    const char *link = arena_format(arena, "%s/target", folder);
    unlink(link);
    word_list command = {0};
    words_add(&command, WORDS(symlink(program, link) == 0 ? "./target" : program, TARGET_LIMITS));
    words_add(&command, flags);
    return child_run(
        &(child_setup){{words_finish(&command, arena), folder, WORDS(setting, "TMPDIR=.")}, seconds, NULL},
        arena);
}
