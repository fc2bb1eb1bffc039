// The loader of files below a root folder.
//
// It goes down one component at a time, relative to the folder above and without following links. So a
// link that is swapped in while it works cannot lead out of the root.
#include "base/file.h"
#include "base/hash.h"
#include "base/table.h"

#include <lockstep/template.h>

#include <errno.h>
#include <fcntl.h>
#include <limits.h>
#include <sys/stat.h>
#include <unistd.h>

struct lockstep_template_folder {
    ls_meter meter;
    ls_arena arena;
    const char *root;
    ls_table names; // of lockstep_text: what each file was read as, by its identity
    ls_buffer contents;
};

typedef struct identity {
    uint64_t device, inode;
} identity;

// Where a name leads.
typedef struct location {
    int folder; // that holds the last component; -1 if it was not reached
    char last[NAME_MAX + 1];
    struct stat status;
} location;

static identity identity_of(const struct stat *status) {
    return (identity){status->st_dev, status->st_ino};
}

static bool is_same_file(const struct stat *a, const struct stat *b) {
    return a->st_dev == b->st_dev && a->st_ino == b->st_ino;
}

static bool take_component(lockstep_text *rest, char *component, bool *is_last) {
    const char *slash = rest->length ? memchr(rest->data, '/', rest->length) : NULL;
    size_t length = slash ? (size_t)(slash - rest->data) : rest->length;
    if (!length || length > NAME_MAX || memchr(rest->data, '\0', length)) return false;
    memcpy(component, rest->data, length);
    component[length] = '\0';
    *is_last = !slash;
    if (slash) *rest = ls_text_slice(*rest, length + 1, rest->length);
    return strcmp(component, "..") != 0;
}

// FOUND for a regular file, and UNREADABLE for a symbolic link on the way. Follow it with `leave`.
static lockstep_template_found locate(const lockstep_template_folder *self, lockstep_text name,
                                      location *at) {
    at->folder = open(self->root, O_PATH | O_DIRECTORY | O_CLOEXEC);
    bool is_last = false;
    while (at->folder >= 0 && take_component(&name, at->last, &is_last) &&
           fstatat(at->folder, at->last, &at->status, AT_SYMLINK_NOFOLLOW) == 0) {
        if (S_ISLNK(at->status.st_mode)) return LOCKSTEP_TEMPLATE_UNREADABLE;
        if (is_last) return S_ISREG(at->status.st_mode) ? LOCKSTEP_TEMPLATE_FOUND : LOCKSTEP_TEMPLATE_ABSENT;
        int inner = openat(at->folder, at->last, O_PATH | O_DIRECTORY | O_NOFOLLOW | O_CLOEXEC);
        close(at->folder);
        at->folder = inner;
    }
    return LOCKSTEP_TEMPLATE_ABSENT;
}

static void leave(const location *at) {
    if (at->folder >= 0) close(at->folder);
}

// An inode is reused once its file is deleted, so an earlier name counts only while it still leads there.
static bool leads_to(const lockstep_template_folder *self, lockstep_text name, const struct stat *status) {
    location at;
    bool same = locate(self, name, &at) == LOCKSTEP_TEMPLATE_FOUND && is_same_file(&at.status, status);
    leave(&at);
    return same;
}

// These two return NULL, or the problem.
static const char *claim(lockstep_template_folder *self, lockstep_text name, const struct stat *status) {
    identity file = identity_of(status);
    lockstep_text key = ls_text((const char *)&file, sizeof file);
    lockstep_text *earlier = ls_table_find(&self->names, key);
    if (earlier && ls_text_equal(*earlier, name)) return NULL;
    if (earlier && leads_to(self, *earlier, status))
        return "the same file was already read under another name";
    name = ls_arena_text(&self->arena, name);
    if (!earlier && name.data && (key = ls_arena_text(&self->arena, key)).data)
        earlier = ls_table_add(&self->names, &self->arena, key, sizeof *earlier);
    if (!earlier || !name.data) return strerrordesc_np(ENOMEM);
    *earlier = name;
    return NULL;
}

static const char *read_contents(lockstep_template_folder *self, const location *at) {
    // Not blocking, in case a pipe has taken the file's place.
    int descriptor = openat(at->folder, at->last, O_RDONLY | O_NOFOLLOW | O_NONBLOCK | O_CLOEXEC);
    ls_buffer_clear(&self->contents);
    bool was_read = descriptor >= 0 && ls_file_read_descriptor(descriptor, LS_FILE_LIMIT, &self->contents);
    const char *problem = was_read ? NULL : strerrordesc_np(errno);
    if (descriptor >= 0) close(descriptor);
    return problem;
}

static uint64_t version_of(const struct stat *status) {
    uint64_t facts[] = {(uint64_t)status->st_mtim.tv_sec, (uint64_t)status->st_mtim.tv_nsec,
                        (uint64_t)status->st_size, status->st_ino};
    return ls_hash_text(0, ls_text((const char *)facts, sizeof facts)) | 1;
}

static lockstep_template_found fetch(lockstep_template_folder *self, lockstep_text name, const location *at,
                                     lockstep_template_source *source) {
    if ((source->problem = claim(self, name, &at->status))) return LOCKSTEP_TEMPLATE_UNREADABLE;
    if (source->version == version_of(&at->status)) return LOCKSTEP_TEMPLATE_UNCHANGED;
    if ((source->problem = read_contents(self, at))) return LOCKSTEP_TEMPLATE_UNREADABLE;
    source->version = version_of(&at->status);
    source->text = ls_buffer_text(&self->contents);
    return LOCKSTEP_TEMPLATE_FOUND;
}

static lockstep_template_found load(void *context, lockstep_text name, lockstep_template_source *source) {
    lockstep_template_folder *self = context;
    ls_meter_restart(&self->meter);
    location at;
    lockstep_template_found found = locate(self, name, &at);
    if (found == LOCKSTEP_TEMPLATE_UNREADABLE) source->problem = "symbolic links are not followed";
    if (found == LOCKSTEP_TEMPLATE_FOUND) found = fetch(self, name, &at, source);
    leave(&at);
    source->stop = self->meter.stop;
    return found;
}

lockstep_template_folder *lockstep_template_folder_new(const char *root,
                                                       const lockstep_allocator *allocator) {
    ls_meter meter;
    ls_meter_init(&meter, allocator, NULL, 0);
    lockstep_template_folder *self = ls_allocate(&meter, sizeof *self);
    if (!self) return NULL;
    *self = (lockstep_template_folder){
        .meter = meter, .arena = ls_arena_make(&self->meter), .contents = ls_buffer_make(&self->meter)};
    self->root = ls_arena_text(&self->arena, ls_text_of(root)).data;
    if (self->root) return self;
    lockstep_template_folder_free(self);
    return NULL;
}

void lockstep_template_folder_free(lockstep_template_folder *folder) {
    if (!folder) return;
    ls_arena_free(&folder->arena);
    ls_buffer_free(&folder->contents);
    ls_free(&folder->meter, folder, sizeof *folder);
}

lockstep_template_loader lockstep_template_folder_loader(lockstep_template_folder *folder) {
    return (lockstep_template_loader){load, folder};
}
