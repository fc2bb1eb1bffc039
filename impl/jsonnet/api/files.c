// The importer for the file system.
#include "base/file.h"
#include "base/go_text.h"
#include "jsonnet/api/path.h"

#include <lockstep/jsonnet.h>

#include <errno.h>
#include <fcntl.h>
#include <limits.h>
#include <stdlib.h>
#include <unistd.h>

typedef struct library {
    struct library *next;
    size_t length;
    char folder[];
} library;

struct lockstep_jsonnet_files {
    ls_meter meter;
    library *libraries; // in the order of search
    ls_buffer path, contents, error;
    char root[PATH_MAX]; // without links, and ending in a slash; empty if there is none
};

typedef enum outcome { FOUND, MISSING, OUTSIDE, FAILED } outcome;

lockstep_jsonnet_files *lockstep_jsonnet_files_new(const lockstep_allocator *allocator, const char *root) {
    char resolved[PATH_MAX + 1] = "";
    if (root && !jn_path_resolve_root(root, resolved)) return NULL;
    ls_meter meter;
    ls_meter_init(&meter, allocator, NULL, 0);
    lockstep_jsonnet_files *self = ls_allocate(&meter, sizeof *self);
    if (!self) {
        errno = ENOMEM;
        return NULL;
    }
    self->meter = meter;
    self->libraries = NULL;
    self->path = self->contents = self->error = ls_buffer_make(&self->meter);
    memcpy(self->root, resolved, strlen(resolved) + 1);
    return self;
}

void lockstep_jsonnet_files_delete(lockstep_jsonnet_files *self) {
    if (!self) return;
    while (self->libraries) {
        library *first = self->libraries;
        self->libraries = first->next;
        ls_free(&self->meter, first, sizeof *first + first->length);
    }
    ls_buffer_free(&self->path);
    ls_buffer_free(&self->contents);
    ls_buffer_free(&self->error);
    ls_free(&self->meter, self, sizeof *self);
}

bool lockstep_jsonnet_files_add_library(lockstep_jsonnet_files *self, lockstep_text folder) {
    library *added = ls_allocate(&self->meter, sizeof *added + folder.length);
    if (!added) return false;
    added->next = self->libraries;
    added->length = folder.length;
    if (folder.length) memcpy(added->folder, folder.data, folder.length);
    self->libraries = added;
    return true;
}

// Goes down one component at a time, so a link that was swapped in since the path was resolved is refused.
static int open_without_links(char *resolved) {
    int descriptor = open("/", (resolved[1] ? O_PATH : O_RDONLY) | O_CLOEXEC);
    char *rest = resolved[1] ? resolved + 1 : NULL;
    while (descriptor >= 0 && rest) {
        const char *component = strsep(&rest, "/");
        int inner =
            openat(descriptor, component, (rest ? O_PATH | O_DIRECTORY : O_RDONLY) | O_NOFOLLOW | O_CLOEXEC);
        int cause = errno;
        close(descriptor);
        errno = cause;
        descriptor = inner;
    }
    return descriptor;
}

static outcome fail(lockstep_jsonnet_files *self, const char *operation, int cause) {
    if (cause == ENOENT) return MISSING;
    if (cause != ENOMEM) ls_go_append_file_error(&self->error, operation, ls_buffer_text(&self->path), cause);
    return FAILED;
}

static outcome read_from(lockstep_jsonnet_files *self, lockstep_text folder, lockstep_text relative) {
    jn_path_join(&self->path, folder, relative);
    if (self->path.failed) return FAILED;
    lockstep_text path = ls_buffer_text(&self->path);
    if (strlen(path.data) != path.length) return fail(self, "open", EINVAL);
    char resolved[PATH_MAX];
    int cause = 0;
    if (*self->root && !jn_path_is_inside(self->root, path, resolved, &cause)) return OUTSIDE;
    if (cause) return fail(self, "open", cause);
    int descriptor = *self->root ? open_without_links(resolved) : open(path.data, O_RDONLY | O_CLOEXEC);
    if (descriptor < 0) return fail(self, "open", errno);
    ls_buffer_clear(&self->contents);
    cause = ls_file_read_descriptor(descriptor, LS_FILE_LIMIT, &self->contents) ? 0 : errno;
    close(descriptor);
    return cause ? fail(self, "read", cause) : FOUND;
}

static bool import(void *context, lockstep_text from, lockstep_text path, lockstep_jsonnet_import *result) {
    lockstep_jsonnet_files *self = context;
    ls_buffer_clear(&self->error);
    while (from.length && from.data[from.length - 1] != '/') from.length--;
    outcome last = read_from(self, from, path);
    bool refused = last == OUTSIDE;
    for (const library *next = self->libraries; next && (last == MISSING || last == OUTSIDE);
         next = next->next) {
        last = read_from(self, ls_text(next->folder, next->length), path);
        refused |= last == OUTSIDE;
    }
    if (last == FOUND) {
        result->found_at = ls_buffer_text(&self->path);
        result->contents = ls_buffer_text(&self->contents);
        return true;
    }
    if (last != FAILED) {
        ls_buffer_append_string(&self->error, "couldn't open import ");
        ls_go_append_quoted(&self->error, path);
        ls_buffer_append_string(&self->error, ": no match ");
        if (refused) ls_buffer_format(&self->error, "inside the root %s", self->root);
        if (!refused) ls_buffer_append_string(&self->error, "locally or in the Jsonnet library paths");
    }
    result->error = self->error.failed ? LS_TEXT("") : ls_buffer_text(&self->error);
    return false;
}

lockstep_jsonnet_importer lockstep_jsonnet_files_importer(lockstep_jsonnet_files *self) {
    return (lockstep_jsonnet_importer){import, self};
}
