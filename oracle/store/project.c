// Finds the project file, and keeps the one project. project_read.c reads it.
#include "store/project.h"

#include "os/console.h"
#include "os/files.h"

#include <limits.h>
#include <pthread.h>
#include <stdio.h>
#include <sys/stat.h>
#include <unistd.h>

static char way_up[PATH_MAX];
static bool is_found;
static project current;
static bool is_sound;

// The file names commands, so one that a stranger left in a folder such as /tmp is not taken.
static bool holds_project(const struct stat *folder) {
    char path[sizeof way_up + sizeof PROJECT_FILE];
    (void)snprintf(path, sizeof path, "%s" PROJECT_FILE, way_up);
    struct stat file;
    return lstat(path, &file) == 0 &&
           (!(folder->st_mode & S_ISVTX) || file.st_uid == geteuid() || file.st_uid == folder->st_uid);
}

static void find_folder(void) {
    struct stat below = {0};
    struct stat folder;
    for (size_t length = 0; length + sizeof "../" < sizeof way_up; length += strlen("../")) {
        if (stat(length ? way_up : ".", &folder) != 0) return;
        if (length && folder.st_ino == below.st_ino && folder.st_dev == below.st_dev) return; // the root
        if ((is_found = holds_project(&folder))) return;
        below = folder;
        memcpy(way_up + length, "../", sizeof "../");
    }
}

const char *project_folder(void) {
    static pthread_once_t once = PTHREAD_ONCE_INIT;
    pthread_once(&once, find_folder);
    return is_found ? way_up : NULL;
}

static void read_current(void) {
    const char *folder = project_folder();
    ls_arena arena = harness_arena();
    is_sound = !folder || project_read(arena_format(&arena, "%s" PROJECT_FILE, folder), folder, &current);
    ls_arena_free(&arena);
}

const project *project_current(void) {
    static pthread_once_t once = PTHREAD_ONCE_INIT;
    pthread_once(&once, read_current);
    return is_sound ? &current : NULL;
}

const project *project_enter(void) {
    const char *folder = project_folder();
    if (!folder) {
        problem("there is no " PROJECT_FILE " in this folder or above it; `lockstep init` writes one");
        return NULL;
    }
    if (*folder && chdir(folder) != 0) {
        file_problem("enter", folder);
        return NULL;
    }
    *way_up = '\0';
    return project_current();
}

const project_implementation *project_find(const project *self, const char *name_or_command) {
    const project_implementation *end = LIST_END(&self->implementations);
    for (const project_implementation *next = self->implementations.items; next < end; next++)
        if (strcmp(next->name, name_or_command) == 0 || strcmp(next->command, name_or_command) == 0)
            return next;
    return NULL;
}
