// Paths as go-jsonnet joins them, and the test that keeps a path inside a folder. The importer and the
// command's output files share these.
#ifndef LOCKSTEP_JSONNET_API_PATH_H
#define LOCKSTEP_JSONNET_API_PATH_H

#include "base/buffer.h"

#include <limits.h>

// Replaces `out` with what Go's filepath.Join gives, except that an absolute `path` stands as it is.
void jn_path_join(ls_buffer *out, lockstep_text folder, lockstep_text path);

// Spells `folder` without links and with a last slash, in PATH_MAX + 1 bytes. On failure, errno says why.
bool jn_path_resolve_root(const char *folder, char *root);

// Judges by the longest part of the terminated `path` that exists, so that the answer tells nothing about
// what is outside. `*cause` becomes 0 if that part is the whole, which `resolved` (PATH_MAX bytes) then
// spells without links.
bool jn_path_is_inside(const char *root, lockstep_text path, char *resolved, int *cause);

#endif
