// Cuts text into documents, as go-jsonnet does before any YAML is read: at each line that is "---"
// and white space, even inside a quoted string. Of each piece, only the first YAML document counts.
// v0.22.0 cuts before each line whose first word is "---", and that line starts the next piece.
#ifndef LOCKSTEP_YAML_STREAM_H
#define LOCKSTEP_YAML_STREAM_H

#include "yaml/job.h"

// Offsets are kept in 32 bits, and repairing UTF-8 can treble a length.
enum { YAML_MAX_INPUT = 1 << 29 };

// The NULs after a document, so that looking a vector and a few characters ahead needs no check.
enum { YAML_PADDING = 32 };

typedef struct yaml_document {
    lockstep_text text;    // valid UTF-8 in the arena, ending with a line feed and then the padding
    const char *forbidden; // the first character that YAML does not allow, or NULL
    bool is_ascii;
    bool has_inner_bom;
    bool is_ordinary; // nothing is forbidden, it has no inner BOM, and only line feeds end its lines
    size_t offset;    // in the stream's source
} yaml_document;

typedef struct yaml_stream {
    lockstep_text source; // valid UTF-8
    size_t at;
    bool has_separator;
    bool keeps_offsets; // leave CRLF as it is
    bool next;          // cut as v0.22.0 does
} yaml_stream;

// False at the end, or with the meter stopped.
bool yaml_stream_next(yaml_stream *self, yaml_job *job, yaml_document *out);

#endif
