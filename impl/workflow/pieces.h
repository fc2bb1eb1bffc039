// The `${{ }}` inside a scalar, and the one expression that the runner makes of such a scalar.
#ifndef LOCKSTEP_WORKFLOW_PIECES_H
#define LOCKSTEP_WORKFLOW_PIECES_H

#include "base/arena.h"
#include "base/buffer.h"

typedef struct wf_piece {
    size_t start, end;  // with the braces
    lockstep_text body; // trimmed
    bool is_closed;     // if not, it reaches to the end of the text, and has no body
} wf_piece;

#define WF_NOT_CLOSED                                                                                        \
    "The expression is not closed. An unescaped ${{ sequence was found, but the closing }} sequence was "    \
    "not found."

// The first piece at or after `from`. False if there is none.
bool wf_find_piece(lockstep_text text, size_t from, wf_piece *piece);

static inline bool wf_is_whole(lockstep_text text, const wf_piece *piece) {
    return piece->start == 0 && piece->end == text.length;
}

// Whether a body begins with the word `insert`.
bool wf_is_insert(lockstep_text body);

// Whether a body is one string literal, and that literal's value. Its `data` is NULL if memory runs out.
bool wf_is_quotation(lockstep_text body);
lockstep_text wf_unquote(lockstep_text body, ls_arena *arena);

// Appends `text` as a string literal.
void wf_append_quoted(ls_buffer *out, lockstep_text text);

// Appends the expression for a scalar whose pieces are all closed. That is the body of a piece that
// stands alone, and for `a ${{ b }}` it is `format('a {0}', b)`.
void wf_append_expression(ls_buffer *out, lockstep_text text);

// The bytes of that call of `format` are the sum of these: for the text before each piece and after the
// last, for each piece by its place from 0, and for the call itself.
size_t wf_pattern_length(lockstep_text text);

static inline size_t wf_argument_length(const wf_piece *piece, size_t index) {
    return strlen("{0}, ") + (index >= 10) + (index >= 100) + piece->body.length;
}

enum { WF_FORMAT_LENGTH = sizeof "format('')" - 1 };

#endif
