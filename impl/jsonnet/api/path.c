#include "jsonnet/api/path.h"

#include <errno.h>
#include <stdlib.h>
#include <unistd.h>

// Adds each part of `path`, resolving . and .. by the text alone. Nothing before `*floor` can be taken back.
static void append_parts(ls_buffer *out, size_t *floor, lockstep_text path) {
    for (size_t begin = 0, end = 0; begin < path.length && !out->failed; begin = end + 1) {
        for (end = begin; end < path.length && path.data[end] != '/';) end++;
        lockstep_text part = ls_text_slice(path, begin, end);
        bool goes_up = ls_text_is(part, "..");
        if (!part.length || ls_text_is(part, ".")) continue;
        if (goes_up && out->length > *floor) {
            while (out->length > *floor && out->data[--out->length] != '/') {
            }
        } else if (!goes_up || !out->length || out->data[0] != '/') {
            if (out->length && out->data[out->length - 1] != '/') ls_buffer_append_byte(out, '/');
            ls_buffer_append_text(out, part);
            if (goes_up) *floor = out->length;
        }
    }
}

void jn_path_join(ls_buffer *out, lockstep_text folder, lockstep_text path) {
    ls_buffer_clear(out);
    if (ls_text_starts_with(path, LS_TEXT("/"))) {
        ls_buffer_append_text(out, path);
        return;
    }
    if (ls_text_starts_with(folder, LS_TEXT("/"))) ls_buffer_append_byte(out, '/');
    size_t floor = out->length;
    append_parts(out, &floor, folder);
    append_parts(out, &floor, path);
    if (!out->length && (folder.length || path.length)) ls_buffer_append_byte(out, '.');
}

bool jn_path_is_inside(const char *root, lockstep_text path, char *resolved, int *cause) {
    char start[PATH_MAX];
    if (path.length >= sizeof start) return false;
    memcpy(start, path.data, path.length + 1);
    *cause = path.length ? 0 : ENOENT;
    while (!realpath(*start ? start : ".", resolved)) {
        if (!*start || errno == ENAMETOOLONG || errno == ENOMEM) return false;
        if (!*cause) *cause = errno;
        char *slash = strrchr(start, '/');
        *(!slash ? start : slash == start && start[1] ? slash + 1 : slash) = '\0';
    }
    size_t length = strlen(root) - 1;
    return strncmp(resolved, root, length) == 0 && (!resolved[length] || resolved[length] == '/');
}

bool jn_path_resolve_root(const char *folder, char *root) {
    if (!realpath(folder, root)) return false;
    if (root[1]) memcpy(root + strlen(root), "/", 2);
    return access(root, X_OK) == 0;
}
