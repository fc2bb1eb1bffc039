#include "os/files.h"

#include "base/file.h"
#include "base/utf8.h"
#include "os/console.h"
#include "os/sweeper.h"

#include <dirent.h>
#include <errno.h>
#include <fcntl.h>
#include <ftw.h>
#include <limits.h>
#include <stdio.h>
#include <stdlib.h>
#include <strings.h>
#include <sys/file.h>
#include <sys/stat.h>
#include <unistd.h>

const char *const *path_list(const char *folder, ls_arena *arena) {
    struct dirent **entries = NULL;
    int count = scandir(folder, &entries, NULL, alphasort);
    if (count < 0) return NULL;
    const char **names = ls_arena_zeroed(arena, (size_t)count + 1, sizeof *names);
    for (int i = 0, kept = 0; i < count; i++) {
        const char *name = entries[i]->d_name;
        if (strcmp(name, ".") != 0 && strcmp(name, "..") != 0)
            names[kept++] = arena_format(arena, "%s", name);
        free(entries[i]);
    }
    free((void *)entries);
    return names;
}

bool path_exists(const char *path) {
    return access(path, F_OK) == 0;
}

bool path_is_folder(const char *path) {
    struct stat file;
    return stat(path, &file) == 0 && S_ISDIR(file.st_mode);
}

bool path_ends_with(const char *path, const char *ending) {
    return strlen(path) >= strlen(ending) && strcasecmp(path + strlen(path) - strlen(ending), ending) == 0;
}

bool path_is_below(const char *path, const char *folder) {
    size_t length = strlen(folder);
    return strncmp(path, folder, length) == 0 && (length == 1 || !path[length] || path[length] == '/');
}

static int remove_entry(const char *path, const struct stat *file, int type, struct FTW *place) {
    (void)file, (void)type, (void)place;
    (void)remove(path);
    return 0;
}

void path_remove(const char *path) {
    enum { OPEN_FOLDERS = 16 };
    nftw(path, remove_entry, OPEN_FOLDERS, FTW_DEPTH | FTW_PHYS | FTW_MOUNT);
}

void path_link_entries(const char *from, const char *into, ls_arena *arena) {
    for (const char *const *name = path_list(from, arena); name && *name; name++)
        if (symlink(arena_format(arena, "%s/%s", from, *name), arena_format(arena, "%s/%s", into, *name)) !=
                0 &&
            errno != EEXIST)
            return;
}

const char *path_resolve(const char *path, ls_arena *arena) {
    char resolved[PATH_MAX];
    return arena_format(arena, "%s", realpath(path, resolved) ? resolved : path);
}

const char *path_of_temporaries(void) {
    const char *chosen = getenv("TMPDIR");
    return chosen && *chosen ? chosen : P_tmpdir;
}

const char *path_of_working_folder(ls_arena *arena) {
    char here[PATH_MAX];
    if (getcwd(here, sizeof here)) return arena_format(arena, "%s", here);
    file_problem("find", "the working directory");
    return NULL;
}

const char *path_make_temporary(ls_arena *arena) {
    const char *parent = sweeper_folder();
    const char *pattern = parent ? arena_format(arena, "%s/XXXXXX", parent) : NULL;
    const char *made = parent ? mkdtemp(ls_arena_copy(arena, pattern, strlen(pattern) + 1)) : NULL;
    if (!made) file_problem("make a folder in", path_of_temporaries());
    return made;
}

// The lock is on the folder itself.
int lock_folder(const char *folder) {
    ls_arena arena = harness_arena();
    bool made = ls_file_make_parents(arena_format(&arena, "%s/", folder)) || file_problem("make", folder);
    ls_arena_free(&arena);
    if (!made) return -1;
    int descriptor = open(folder, O_RDONLY | O_DIRECTORY | O_CLOEXEC);
    bool is_held = ((descriptor >= 0 && access(folder, W_OK) == 0) || file_problem("write in", folder)) &&
                   (flock(descriptor, LOCK_EX | LOCK_NB) == 0 || errno != EWOULDBLOCK ||
                    problem("another run is using %s; wait for it, or choose another folder", folder));
    if (!is_held && descriptor >= 0) close(descriptor);
    return is_held ? descriptor : -1;
}

bool claim_folder(const char *folder) {
    return lock_folder(folder) >= 0;
}

bool read_file(const char *path, ls_arena *arena, lockstep_text *contents) {
    ls_buffer bytes = harness_buffer();
    bool read = ls_file_read(path, LS_FILE_LIMIT, &bytes) || file_problem("read", path);
    if (!read) ls_buffer_clear(&bytes);
    *contents = arena_take(arena, &bytes);
    return read;
}

bool write_file(const char *path, lockstep_text contents) {
    return (ls_file_make_parents(path) && ls_file_replace(path, contents)) || file_problem("write", path);
}

cJSON *read_json_file(const char *path) {
    ls_arena arena = harness_arena();
    lockstep_text text;
    cJSON *value = NULL;
    size_t fault = 0;
    bool is_read = read_file(path, &arena, &text);
    text = ls_utf8_skip_bom(text);
    const char *excess = is_read ? json_excess(text) : NULL;
    if (excess) {
        problem("%s: %s", path, excess);
    } else if (is_read && !(value = json_parse(text, &fault))) {
        size_t line = 1;
        for (size_t at = 0; at < fault && at < text.length; at++) line += text.data[at] == '\n';
        problem("%s:%zu: not valid JSON in UTF-8", path, line);
    }
    ls_arena_free(&arena);
    return value;
}
