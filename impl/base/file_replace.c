// ls_file_replace. A new file that is renamed over the old one can never be seen half written, but it is
// another file. So that way is taken only where the new one can be made the same in all but its contents.
#include "base/file.h"

#include <errno.h>
#include <fcntl.h>
#include <limits.h>
#include <signal.h>
#include <stdio.h>
#include <sys/resource.h>
#include <sys/stat.h>
#include <sys/xattr.h>
#include <unistd.h>

enum {
    MAX_LINKS = 40,         // in a row, as in the kernel
    ATTRIBUTE_BYTES = 4096, // all that ext4 allows a file; one with more is overwritten
};

typedef enum swap_result { SWAPPED, SWAP_FAILED, SWAP_IMPOSSIBLE } swap_result;

static int folder_length(const char *path) {
    const char *slash = strrchr(path, '/');
    return slash ? (int)(slash + 1 - path) : 0;
}

// A link in /proc, such as /dev/stdout leads to, stands for an open file and not for the name that it shows.
static bool is_in_proc(const struct stat *link) {
    struct stat proc;
    return stat("/proc/self", &proc) == 0 && proc.st_dev == link->st_dev;
}

// The name that `path` leads to, which need not exist yet. False if it has none that fits.
static bool follow_links(const char *path, char name[PATH_MAX]) {
    if (snprintf(name, PATH_MAX, "%s", path) >= PATH_MAX) return false;
    for (int i = 0; i <= MAX_LINKS; i++) {
        struct stat status;
        if (lstat(name, &status) != 0 || !S_ISLNK(status.st_mode)) return true;
        char target[PATH_MAX];
        ssize_t length = readlink(name, target, sizeof target);
        if (length <= 0 || is_in_proc(&status)) return false;
        int kept = target[0] == '/' ? 0 : folder_length(name);
        if (kept + length >= PATH_MAX) return false;
        memcpy(name + kept, target, (size_t)length);
        name[kept + length] = '\0';
    }
    return false;
}

// Unlike mkstemp, this lets the umask decide the permissions.
static int create_beside(const char *name, mode_t mode, char temporary[PATH_MAX]) {
    for (unsigned attempt = 0;; attempt++) {
        if (snprintf(temporary, PATH_MAX, "%.*s.lockstep-%ld-%u.tmp", folder_length(name), name,
                     (long)getpid(), attempt) >= PATH_MAX) {
            errno = ENAMETOOLONG;
            return -1;
        }
        int descriptor = open(temporary, O_WRONLY | O_CREAT | O_EXCL | O_CLOEXEC, mode);
        if (descriptor >= 0 || errno != EEXIST) return descriptor;
    }
}

// Access lists and security labels are extended attributes too.
static bool copy_attributes(int from, int to) {
    char names[ATTRIBUTE_BYTES], value[ATTRIBUTE_BYTES];
    ssize_t length = flistxattr(from, names, sizeof names);
    if (length < 0) return errno == ENOTSUP;
    for (const char *name = names; name < names + length; name += strlen(name) + 1) {
        ssize_t size = fgetxattr(from, name, value, sizeof value);
        if (size < 0 || fsetxattr(to, name, value, (size_t)size, 0) != 0) return false;
    }
    // The folder may have handed down others.
    return flistxattr(to, names, sizeof names) == length;
}

static bool copy_identity(int from, int to) {
    struct stat old, new;
    if (fstat(from, &old) != 0 || fstat(to, &new) != 0) return false;
    bool same_owner = old.st_uid == new.st_uid && old.st_gid == new.st_gid;
    return (same_owner || fchown(to, old.st_uid, old.st_gid) == 0) && copy_attributes(from, to) &&
           fchmod(to, old.st_mode & 07777) == 0;
}

// `old` is the open file that `name` holds, or -1.
static swap_result swap_in(const char *name, int old, lockstep_text contents) {
    char temporary[PATH_MAX];
    int new = create_beside(name, old < 0 ? 0666 : 0600, temporary);
    if (new < 0) return errno == ENOSPC || errno == EDQUOT ? SWAP_FAILED : SWAP_IMPOSSIBLE;
    swap_result result = SWAP_FAILED;
    if (ls_file_write_descriptor(new, contents))
        result = old < 0 || copy_identity(old, new) ? SWAPPED : SWAP_IMPOSSIBLE;
    if (!ls_file_close(new, result == SWAPPED) && result == SWAPPED) result = SWAP_FAILED;
    // A file that is mounted on cannot be renamed over.
    if (result == SWAPPED && rename(temporary, name) != 0) result = SWAP_IMPOSSIBLE;
    int cause = errno;
    if (result != SWAPPED) unlink(temporary);
    errno = cause;
    return result;
}

static bool write_at(int descriptor, lockstep_text contents, size_t start, size_t end) {
    return start == end || (lseek(descriptor, (off_t)start, SEEK_SET) >= 0 &&
                            ls_file_write_descriptor(descriptor, ls_text_slice(contents, start, end)));
}

// The part beyond the old end goes first: only that needs new room, and it can be taken back.
static bool overwrite(int descriptor, off_t old_size, lockstep_text contents) {
    struct rlimit limit;
    if (getrlimit(RLIMIT_FSIZE, &limit) == 0 && contents.length > limit.rlim_cur) {
        errno = EFBIG;
        return false;
    }
    size_t shared = contents.length < (size_t)old_size ? contents.length : (size_t)old_size;
    // A network file system tells of a full disk only when it is flushed.
    if (shared < contents.length &&
        !(write_at(descriptor, contents, shared, contents.length) && fdatasync(descriptor) == 0)) {
        int cause = errno;
        if (ftruncate(descriptor, old_size) == 0) errno = cause;
        return false;
    }
    return write_at(descriptor, contents, 0, shared) && ftruncate(descriptor, (off_t)contents.length) == 0;
}

// `old` is the open regular file and `status` its status, or else they are -1 and unused.
static bool replace(const char *path, int old, const struct stat *status, lockstep_text contents) {
    char name[PATH_MAX];
    swap_result result = SWAP_IMPOSSIBLE;
    if (!follow_links(path, name)) {
        errno = ENAMETOOLONG;
    } else if (old < 0 || status->st_nlink == 1) {
        result = swap_in(name, old, contents);
    }
    return result == SWAP_IMPOSSIBLE && old >= 0 ? overwrite(old, status->st_size, contents)
                                                 : result == SWAPPED;
}

bool ls_file_replace(const char *path, lockstep_text contents) {
    struct stat status = {0};
    int old = open(path, O_WRONLY | O_CLOEXEC | O_NOCTTY);
    if (old < 0 && errno != ENOENT) return false;
    if (old >= 0 && fstat(old, &status) != 0) return ls_file_close(old, false);
    if (old >= 0 && !S_ISREG(status.st_mode))
        return ls_file_close(old, ls_file_write_descriptor(old, contents));

    // An interrupt waits, so that it leaves neither half a file nor a temporary one.
    sigset_t all, before;
    sigfillset(&all);
    pthread_sigmask(SIG_BLOCK, &all, &before);
    bool replaced = replace(path, old, &status, contents);
    pthread_sigmask(SIG_SETMASK, &before, NULL);
    return old < 0 ? replaced : ls_file_close(old, replaced);
}
