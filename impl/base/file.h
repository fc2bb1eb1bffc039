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

// Closes `descriptor` after work that `succeeded` or not, and keeps the first failure in errno.
bool ls_file_close(int descriptor, bool succeeded);

// Makes a file, or changes its contents and nothing else: it keeps its owner, permissions, attributes and
// links. A device or pipe is simply written to. A full disk or an interrupt leaves no half-written file.
//
// Where a renamed copy would do, the change is all at once, even to a reader or under SIGKILL. Otherwise
// (hard links, a mount, an owner that we cannot give, a read-only folder) the file is overwritten where it
// is.
bool ls_file_replace(const char *path, lockstep_text contents);

// Makes the folders above `path`, as mkdir -p does. A `path` that ends in a slash is made too.
bool ls_file_make_parents(const char *path);

#endif
