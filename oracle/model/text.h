// Looking into users' texts, which may hold NUL and need not be UTF-8.
#ifndef LOCKSTEP_MODEL_TEXT_H
#define LOCKSTEP_MODEL_TEXT_H

#include "model/memory.h"

// How many bytes the two start with in common.
size_t text_shared_start(lockstep_text a, lockstep_text b);

// Sets the bounds of the whole characters of `old` that must be replaced to make `changed` of it.
void text_find_change(lockstep_text old, lockstep_text changed, size_t *start, size_t *end);

// Whether they are equal but for the case of ASCII letters.
bool text_equal_in_any_case(lockstep_text a, lockstep_text b);

// How many bytes stand before `at` on its line.
size_t text_column(lockstep_text text, size_t at);

// Whether it starts and ends with the same mark, as a string does in most languages.
bool text_is_quoted(lockstep_text text);

// What is between those marks, or else all of it.
static inline lockstep_text text_unquoted(lockstep_text text) {
    return text_is_quoted(text) ? ls_text_slice(text, 1, text.length - 1) : text;
}

// A terminated copy with each `part`, which is not empty, replaced.
lockstep_text text_replace(lockstep_text text, const char *part, const char *replacement, ls_arena *arena);

// The first `limit` bytes or fewer, in whole characters.
lockstep_text text_head(lockstep_text text, size_t limit);

// Words with commas between, as in "case,filters"; NULL has none. This moves `*words` past its first.
bool words_next(const char **words, lockstep_text *word);
bool words_hold(const char *words, lockstep_text word);

// The start of a text as a string for a message, with its NULs spelled out and "..." where it is cut.
typedef struct preview {
    char text[128];
} preview;
preview text_preview(lockstep_text text);

// A terminated copy of a program's output, without its escape sequences or any control but the line break.
lockstep_text text_without_colours(lockstep_text text, ls_arena *arena);

// Adds a dash and the start of `words`, in letters, digits and dashes, to a folder's name. `words` may be
// NULL.
void append_as_file_name(ls_buffer *name, const char *words);

#endif
