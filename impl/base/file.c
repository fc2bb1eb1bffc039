#include "base/file.h"

#include <errno.h>
#include <fcntl.h>
#include <limits.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/stat.h>
#include <unistd.h>

static bool fail_with(int cause) {
    errno = cause;
    return false;
}

// Closes `descriptor`, and keeps the first failure in errno.
static bool close_after(int descriptor, bool succeeded) {
    int cause = errno;
    bool closed = close(descriptor) == 0;
    return succeeded ? closed : fail_with(cause);
}

bool ls_file_read_descriptor(int descriptor, size_t limit, ls_buffer *out) {
    struct stat status;
    size_t expected = fstat(descriptor, &status) == 0 && S_ISREG(status.st_mode) ? (size_t)status.st_size : 0;
    if (expected > limit) return fail_with(EFBIG);
    size_t start = out->length;
    for (size_t wanted = expected + 1;; wanted = 1) {
        char *room = ls_buffer_reserve(out, wanted);
        if (!room) return fail_with(ENOMEM);
        ssize_t count = read(descriptor, room, out->capacity - out->length - 1);
        if (count == 0) return true;
        if (count < 0 && errno != EINTR) return false;
        if (count > 0) out->length += (size_t)count;
        if (out->length - start > limit) return fail_with(EFBIG);
    }
}

bool ls_file_read(const char *path, size_t limit, ls_buffer *out) {
    int descriptor = open(path, O_RDONLY | O_CLOEXEC);
    return descriptor >= 0 && close_after(descriptor, ls_file_read_descriptor(descriptor, limit, out));
}

bool ls_file_write_descriptor(int descriptor, lockstep_text contents) {
    for (size_t done = 0; done < contents.length;) {
        ssize_t count = write(descriptor, contents.data + done, contents.length - done);
        if (count < 0 && errno != EINTR) return false;
        if (count > 0) done += (size_t)count;
    }
    return true;
}

// Unlike mkstemp, this gives a new file the permissions that the umask asks for.
static int create_beside(const char *path, char temporary[PATH_MAX]) {
    const char *slash = strrchr(path, '/');
    int folder_length = slash ? (int)(slash + 1 - path) : 0;
    for (unsigned attempt = 0;; attempt++) {
        if (snprintf(temporary, PATH_MAX, "%.*s.lockstep-%ld-%u.tmp", folder_length, path, (long)getpid(),
                     attempt) >= PATH_MAX) {
            errno = ENAMETOOLONG;
            return -1;
        }
        int descriptor = open(temporary, O_WRONLY | O_CREAT | O_EXCL | O_CLOEXEC, 0666);
        if (descriptor >= 0 || errno != EEXIST) return descriptor;
    }
}

bool ls_file_replace(const char *path, lockstep_text contents) {
    struct stat status;
    bool exists = stat(path, &status) == 0;
    if (exists && !S_ISREG(status.st_mode)) {
        int device = open(path, O_WRONLY | O_CLOEXEC);
        return device >= 0 && close_after(device, ls_file_write_descriptor(device, contents));
    }
    char resolved[PATH_MAX];
    if (exists && (access(path, W_OK) != 0 || !(path = realpath(path, resolved)))) return false;

    char temporary[PATH_MAX];
    int descriptor = create_beside(path, temporary);
    if (descriptor < 0) return false;
    bool written = (!exists || fchmod(descriptor, status.st_mode & 07777) == 0) &&
                   ls_file_write_descriptor(descriptor, contents);
    if (close_after(descriptor, written) && rename(temporary, path) == 0) return true;
    int cause = errno;
    unlink(temporary);
    return fail_with(cause);
}

bool ls_file_make_parents(const char *path) {
    char folder[PATH_MAX];
    if (snprintf(folder, sizeof folder, "%s", path) >= PATH_MAX) return fail_with(ENAMETOOLONG);
    for (char *slash = strchr(folder + (folder[0] == '/'), '/'); slash; slash = strchr(slash + 1, '/')) {
        *slash = '\0';
        if (mkdir(folder, 0777) != 0 && errno != EEXIST) return false;
        *slash = '/';
    }
    return true;
}
