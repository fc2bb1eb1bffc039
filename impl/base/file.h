// Whole files, for commands and loaders. On failure these return false, with the cause in errno.
#ifndef LOCKSTEP_BASE_FILE_H
#define LOCKSTEP_BASE_FILE_H

#include "base/buffer.h"

// Far above any source or data file, and low enough to refuse an endless stream quickly.
enum { LS_FILE_LIMIT = 256 << 20 };

// Append to `out`. More than `limit` bytes is EFBIG.
bool ls_file_read(const char *path, size_t limit, ls_buffer *out);
bool ls_file_read_descriptor(int descriptor, size_t limit, ls_buffer *out);

bool ls_file_write_descriptor(int descriptor, lockstep_text contents);

// Replaces a file all at once, so that it is never seen half written. An existing file keeps its
// permissions, a symbolic link is followed, and a device or pipe is simply written to.
bool ls_file_replace(const char *path, lockstep_text contents);

// Makes the folders above `path`, as mkdir -p does. A `path` that ends in a slash is made too.
bool ls_file_make_parents(const char *path);

#endif
