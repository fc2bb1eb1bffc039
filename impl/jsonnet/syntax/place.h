// From byte offsets to lines and columns, and those as go-jsonnet writes them.
#ifndef LOCKSTEP_JSONNET_SYNTAX_PLACE_H
#define LOCKSTEP_JSONNET_SYNTAX_PLACE_H

#include "base/arena.h"
#include "base/buffer.h"
#include "jsonnet/syntax/tree.h"

// Both count from 1, and a column counts bytes.
typedef struct jast_position {
    uint32_t line, column;
} jast_position;

// A text, and optionally where its lines start. Without that index, each look-up scans the text.
typedef struct jast_lines {
    lockstep_text text;
    const uint32_t *starts;
    size_t count;
} jast_lines;

// Adds the index, unless it is there already. Look-ups still work after a failure.
bool jast_lines_index(jast_lines *self, ls_arena *arena);

jast_position jast_locate(const jast_lines *lines, uint32_t offset);

// Appends name:1:2, name:1:2-5 or name:(1:2)-(3:4). An empty name has no colon.
void jast_append_place(ls_buffer *out, lockstep_text name, const jast_lines *lines, jast_range range);

#endif
