// A place in one document, and the classes of the characters around it.
#ifndef LOCKSTEP_YAML_CURSOR_H
#define LOCKSTEP_YAML_CURSOR_H

#include "base/vector.h"
#include "yaml/stream.h"

typedef struct yaml_cursor {
    const char *at;
    const char *line_start;
    uint32_t line; // from 0
    int indent;    // the column of the innermost block collection, or -1
    int brackets;  // how many are open
    yaml_job *job;
    yaml_document document;

    // Columns count characters: `continuations` bytes of this line before `counted` start none.
    const char *counted;
    int continuations;

    // Go reads through a window that it refills 512 bytes at a time, and two of its answers depend on
    // that. A forbidden character is an error once it enters the window, even if the document ends
    // before it. And while the window starts with U+FEFF, each line loses its first character. So for a
    // document that holds either, the cursor follows the window.
    bool follows_window;
    const char *window_start, *window_end;
} yaml_cursor;

yaml_cursor yaml_cursor_make(yaml_job *job, const yaml_document *document);

// Records a fault at the cursor, and returns false.
__attribute__((cold)) bool yaml_cursor_fail(yaml_cursor *self, const char *problem);

void yaml_cursor_move_window(yaml_cursor *self, const char *from, const char *to, size_t count);

// Notes that Go has `count` characters in view at each place from `from` to `to`.
static inline void yaml_look_along(yaml_cursor *self, const char *from, const char *to, size_t count) {
    if (__builtin_expect(self->follows_window, 0)) yaml_cursor_move_window(self, from, to, count);
}

static inline void yaml_look(yaml_cursor *self, const char *at, size_t count) {
    yaml_look_along(self, at, at, count);
}

int yaml_cursor_count_column(yaml_cursor *self);

static inline int yaml_column(yaml_cursor *self) {
    return self->document.is_ascii ? (int)(self->at - self->line_start) : yaml_cursor_count_column(self);
}

enum {
    YAML_BLANK = 1 << 0,      // space, tab
    YAML_LINE_END = 1 << 1,   // CR, LF, NUL
    YAML_WIDE_BREAK = 1 << 2, // the first byte of U+0085, U+2028 and U+2029, and of others
    YAML_COLON = 1 << 3,
    YAML_FLOW_MARK = 1 << 4, // ends a plain scalar inside brackets
    YAML_QUOTING = 1 << 5,   // quotes and the backslash
    YAML_RESERVED = 1 << 6,  // cannot start a plain scalar
};

extern const uint8_t yaml_classes[256];

static inline unsigned yaml_class(const char *at) {
    return yaml_classes[(unsigned char)*at];
}

// The bytes of the line break at `at`, or 0.
static inline size_t yaml_break_length(const char *at) {
    if (*at == '\n') return 1;
    if (!(yaml_class(at) & (YAML_LINE_END | YAML_WIDE_BREAK))) return 0;
    if (*at == '\r') return at[1] == '\n' ? 2 : 1;
    if (*at == '\xC2') return at[1] == '\x85' ? 2 : 0;
    return *at == '\xE2' && at[1] == '\x80' && (at[2] == '\xA8' || at[2] == '\xA9') ? 3 : 0;
}

static inline bool yaml_ends_word(const char *at) {
    unsigned class = yaml_class(at);
    return (class & (YAML_BLANK | YAML_LINE_END)) || ((class & YAML_WIDE_BREAK) && yaml_break_length(at));
}

// The first line end from `at` on, or character in one of the classes `stops`.
static inline const char *yaml_find(const char *at, unsigned stops) {
    for (;; at++) {
        // Whole lines are long enough for vectors. Every line end is a control character or beyond ASCII.
        while (!stops) {
            ls_vector bytes = ls_vector_load(at);
            unsigned found = ls_vector_bits((bytes <= '\r') | (bytes == 0xC2) | (bytes == 0xE2));
            at += found ? (unsigned)__builtin_ctz(found) : LS_VECTOR_SIZE;
            if (found) break;
        }
        while (!(yaml_class(at) & (stops | YAML_LINE_END | YAML_WIDE_BREAK))) at++;
        if (!(yaml_class(at) & YAML_WIDE_BREAK) || yaml_break_length(at)) return at;
    }
}

static inline const char *yaml_after_blanks(const char *at) {
    while (yaml_class(at) & YAML_BLANK) at++;
    return at;
}

static inline const char *yaml_after_spaces(const char *at) {
    unsigned spaces = 0;
    while ((spaces = ls_vector_bits(ls_vector_load(at) == ' ')) == LS_VECTOR_ALL) at += LS_VECTOR_SIZE;
    return at + (unsigned)__builtin_ctz(~spaces);
}

// Whether the cursor is at "---" or "...".
static inline bool yaml_at_document_mark(const yaml_cursor *self) {
    const char *at = self->at;
    return at == self->line_start && (*at == '-' || *at == '.') && at[1] == *at && at[2] == *at &&
           yaml_ends_word(at + 3);
}

// Moves past a line break, if there is one.
static inline bool yaml_take_break(yaml_cursor *self) {
    size_t length = yaml_break_length(self->at);
    if (!length) return false;
    yaml_look(self, self->at, 2);
    self->line_start = self->at += length;
    self->line++;
    return true;
}

// Moves past blanks, a comment and the line break, which is all that may follow a header.
bool yaml_finish_line(yaml_cursor *self);

#endif
