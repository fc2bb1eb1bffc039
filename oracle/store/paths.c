#include "store/paths.h"

#include "store/project.h"

#include <libgen.h>
#include <limits.h>
#include <stdlib.h>
#include <sys/stat.h>
#include <unistd.h>

static const char *setting(const char *name) {
    const char *value = getenv(name);
    return value && *value ? value : NULL;
}

static const char *path_of_programs(ls_arena *arena) {
    char program[PATH_MAX] = "";
    if (readlink("/proc/self/exe", program, sizeof program - 1) < 0) return ".";
    return arena_format(arena, "%s", dirname(program));
}

static const char *installed_data(ls_arena *arena) {
    char folder[PATH_MAX];
    const char *relative = arena_format(arena, "%s/%s", path_of_programs(arena), LOCKSTEP_DATA_FROM_BIN);
    return realpath(relative, folder) ? arena_format(arena, "%s", folder) : NULL;
}

const char *path_of_data(ls_arena *arena) {
    const char *folder = setting("LOCKSTEP_DATA");
    if (!folder) folder = installed_data(arena);
    return folder ? folder : LOCKSTEP_SOURCE_DIR;
}

const char *path_of_hunters(ls_arena *arena) {
    const char *programs = path_of_programs(arena);
    return installed_data(arena) ? arena_format(arena, "%s/%s", programs, LOCKSTEP_HUNTERS_FROM_BIN)
                                 : programs;
}

const char *path_of_oracles(ls_arena *arena) {
    const char *folder = setting("LOCKSTEP_ORACLES");
    if (folder) return folder;
    if (!installed_data(arena)) return LOCKSTEP_SOURCE_DIR "/build/oracles";
    if ((folder = setting("XDG_DATA_HOME"))) return arena_format(arena, "%s/lockstep/oracles", folder);
    return arena_format(arena, "%s/.local/share/lockstep/oracles", (folder = setting("HOME")) ? folder : ".");
}

const char *path_shipped(const language *lang, const char *relative, ls_arena *arena) {
    return arena_format(arena, "%s/corpora/%s/%s", path_of_data(arena), lang->name, relative);
}

const char *path_own(const language *lang, const char *relative, ls_arena *arena) {
    const char *corpora = setting("LOCKSTEP_CORPORA");
    if (!corpora) corpora = arena_format(arena, "%scorpora", project_folder() ? project_folder() : "");
    return arena_format(arena, "%s/%s/%s", corpora, lang->name, relative);
}

const char *const *paths_in_corpora(const language *lang, const char *relative, ls_arena *arena) {
    const char *candidates[] = {path_own(lang, relative, arena), path_shipped(lang, relative, arena)};
    const char **found = ls_arena_zeroed(arena, 3, sizeof *found);
    struct stat files[2];
    // A user's language may have the name of a built-in one, and shares nothing with it.
    for (size_t i = 0, count = 0; i < (lang->path ? 1 : 2); i++) {
        if (stat(candidates[i], &files[count]) != 0) continue;
        if (count == 0 || files[0].st_ino != files[1].st_ino || files[0].st_dev != files[1].st_dev)
            found[count++] = candidates[i];
    }
    return found;
}
