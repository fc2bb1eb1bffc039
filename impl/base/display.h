// Showing users' text on a terminal, where it must stay text.
#ifndef LOCKSTEP_BASE_DISPLAY_H
#define LOCKSTEP_BASE_DISPLAY_H

#include "base/buffer.h"

// Appends `text` on one line. Controls and invisible characters become <U+001B>, line breaks and
// tabs \n, \r and \t, and invalid bytes <FF>. Returns the number of terminal columns used.
size_t ls_display_append(ls_buffer *out, lockstep_text text);

// The same, but line breaks and tabs stay.
void ls_display_append_lines(ls_buffer *out, lockstep_text text);

// Appends two lines: the line of `source` that holds byte `offset`, cut to a window around it, and
// a caret under that byte.
void ls_display_append_caret(ls_buffer *out, lockstep_text source, size_t offset);

#endif
