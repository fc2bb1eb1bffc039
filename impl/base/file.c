#include "base/file.h"

#include <errno.h>
#include <fcntl.h>
#include <limits.h>
#include <stdio.h>
#include <sys/stat.h>
#include <unistd.h>

static bool fail_with(int cause) {
    errno = cause;
    return false;
}

bool ls_file_close(int descriptor, bool succeeded) {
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
    return descriptor >= 0 && ls_file_close(descriptor, ls_file_read_descriptor(descriptor, limit, out));
}

bool ls_file_write_descriptor(int descriptor, lockstep_text contents) {
    for (size_t done = 0; done < contents.length;) {
        ssize_t count = write(descriptor, contents.data + done, contents.length - done);
        if (count < 0 && errno != EINTR) return false;
        if (count > 0) done += (size_t)count;
    }
    return true;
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
