// YAML's tokens, which the scanner makes when the parser asks for them.
//
// The text is followed by NULs, so looking ahead needs no check of its end. Like the reference, the
// scanner stops at any NUL, and only then asks whether it is the end.
#ifndef LOCKSTEP_WORKFLOW_YAML_SCANNER_H
#define LOCKSTEP_WORKFLOW_YAML_SCANNER_H

#include "document.h"

// YAML's limit for a key without `?`, in characters.
enum { WF_LONGEST_KEY = 1024 };

typedef enum wf_token_kind {
    TOKEN_SCALAR = 1,
    TOKEN_ALIAS,
    TOKEN_ANCHOR,
    TOKEN_TAG,
    TOKEN_KEY,   // `?`, or nothing before a key that a `:` follows
    TOKEN_VALUE, // `:`
    TOKEN_ENTRY, // `-`
    TOKEN_COMMA,
    TOKEN_DOCUMENT_START,
    // In messages, the rest end where they start.
    TOKEN_DOCUMENT_END,
    TOKEN_VERSION_DIRECTIVE,
    TOKEN_TAG_DIRECTIVE,
    TOKEN_STREAM_END,
    TOKEN_BLOCK_SEQUENCE,
    TOKEN_BLOCK_MAPPING,
    TOKEN_BLOCK_END,
    TOKEN_OPEN_BRACKET,
    TOKEN_CLOSE_BRACKET,
    TOKEN_OPEN_BRACE,
    TOKEN_CLOSE_BRACE,
    TOKEN_FAULT
} wf_token_kind;

// Which handle the text of a tag or of a %TAG directive begins with.
typedef enum wf_handle { HANDLE_NONE, HANDLE_PRIMARY /* ! */, HANDLE_NAMED /* !! or !name! */ } wf_handle;

enum { WF_KIND_BITS = 5, WF_KIND_MASK = (1 << WF_KIND_BITS) - 1 };

typedef struct wf_token {
    const char *text;
    uint32_t length;
    wf_mark start;
    uint32_t end;
    // A stack, with its top in the lowest bits. Only a later `:` shows that a scalar begins a key, and
    // perhaps a mapping: those tokens have no width, and are pushed onto the scalar's own kind.
    uint16_t kinds;
    uint8_t detail; // a wf_style, a wf_handle, or whether a version is 1.1
} wf_token;

// The token that would be a key if a `:` came soon.
typedef struct wf_candidate {
    size_t token;
    uint32_t line, column;
    bool is_open;
    bool is_required; // it stands where a block mapping's keys do
} wf_candidate;

typedef struct wf_scanner {
    wf_document *document;
    ls_arena *scratch;
    const char *source;
    const char *at;
    const char *origin; // `at - origin` is the column, from 0; each wide character moves it
    uint32_t line;
    char *out; // where the next decoded text goes

    wf_token *tokens;
    size_t count, capacity;
    size_t ready;   // those before this one can no longer become keys
    wf_fault fault; // lies after the ready tokens
    bool is_done;

    int32_t indent; // of the innermost block collection, or -1
    int32_t *outer_indents;
    size_t indent_count, indent_capacity;

    bool allows_key;
    wf_candidate *candidates; // one for each level of brackets
    size_t level, level_capacity;
    size_t oldest; // no level below it has an open candidate
} wf_scanner;

bool wf_scanner_init(wf_scanner *self, wf_document *document, ls_arena *scratch, char *out);

// Drops the ready tokens, and makes at least one more. After a fault, that is a TOKEN_FAULT.
void wf_scanner_refill(wf_scanner *self);

// Fills the document. `out` has room for every decoded text.
void wf_parse(wf_engine *engine, wf_document *document, char *out);

// ---- Characters ----

// The bytes of the line break at `at`, or 0. NEL, LS and PS are line breaks too.
static inline size_t wf_break_length(const char *at) {
    const unsigned char *bytes = (const unsigned char *)at;
    if (bytes[0] == '\n') return 1;
    if (bytes[0] == '\r') return bytes[1] == '\n' ? 2 : 1;
    if (bytes[0] < 0xC2) return 0;
    if (bytes[0] == 0xC2) return bytes[1] == 0x85 ? 2 : 0;
    return bytes[0] == 0xE2 && bytes[1] == 0x80 && (bytes[2] & 0xFE) == 0xA8 ? 3 : 0;
}

static inline bool wf_is_white(char c) {
    return c == ' ' || c == '\t';
}

static inline bool wf_ends_line(const char *at) {
    return !*at || wf_break_length(at);
}

static inline bool wf_is_blank(const char *at) {
    return wf_is_white(*at) || wf_ends_line(at);
}

static inline const char *wf_skip_spaces(const char *at) {
    for (;; at += LS_VECTOR_SIZE) {
        unsigned others = ls_vector_bits(ls_vector_load(at) != ' ');
        if (others) return at + __builtin_ctz(others);
    }
}

// A bit for each control character, wide character, `a` or `b`.
static inline unsigned wf_special_bits(ls_vector bytes, char a, char b) {
    typedef int8_t signed_bytes __attribute__((vector_size(LS_VECTOR_SIZE)));
    ls_matches found = (signed_bytes)bytes < ' ';
    if (a) found |= (bytes == (uint8_t)a) | (bytes == (uint8_t)b);
    return ls_vector_bits(found);
}

// The first of those. `a` is NUL for neither.
static inline const char *wf_find_special(const char *at, char a, char b) {
    for (;; at += LS_VECTOR_SIZE) {
        unsigned found = wf_special_bits(ls_vector_load(at), a, b);
        if (found) return at + __builtin_ctz(found);
    }
}

static inline int32_t wf_column(const wf_scanner *self) {
    return (int32_t)(self->at - self->origin);
}

static inline wf_mark wf_here(const wf_scanner *self) {
    return (wf_mark){(uint32_t)(self->at - self->source), self->line, (uint32_t)wf_column(self) + 1};
}

// Passes the line break, if there is one.
static inline bool wf_skip_break(wf_scanner *self) {
    size_t length = wf_break_length(self->at);
    if (!length) return false;
    self->origin = self->at += length;
    self->line++;
    return true;
}

static inline bool wf_at_document_marker(const wf_scanner *self) {
    const char *at = self->at;
    return at == self->origin && (*at == '-' || *at == '.') && at[1] == *at && at[2] == *at &&
           wf_is_blank(at + 3);
}

// Passes on to a line break or a NUL.
void wf_skip_line_text(wf_scanner *self);

// A tab cannot indent, so it is not passed where a block's key could begin.
static inline void wf_skip_to_token(wf_scanner *self) {
    for (;;) {
        const char *at = self->at + (*self->at == ' ');
        if (*at == ' ') at = wf_skip_spaces(at);
        while (*at == '\t' && (self->level > 0 || !self->allows_key)) at = wf_skip_spaces(at + 1);
        self->at = at;
        if (*at == '#') wf_skip_line_text(self);
        if (!wf_skip_break(self)) return;
        self->allows_key |= self->level == 0;
    }
}

static inline bool wf_push_indent(wf_scanner *self, int32_t column) {
    if (self->indent_count == self->indent_capacity) {
        int32_t *indents =
            wf_grow(self->scratch, self->outer_indents, &self->indent_capacity, sizeof *indents);
        if (!indents) return false;
        self->outer_indents = indents;
    }
    self->outer_indents[self->indent_count++] = self->indent;
    self->indent = column;
    return true;
}

static inline void wf_pop_indent(wf_scanner *self) {
    self->indent = self->outer_indents[--self->indent_count];
}

// Passes blanks, a comment and the line break. False if something else is left on the line.
bool wf_finish_line(wf_scanner *self);

// Records a fault that reaches from `start` to here, and returns false.
bool wf_scanner_fail(wf_scanner *self, wf_mark start, const char *problem);

// ---- Tokens with a text. Each begins here, and `token->start` says so ----

bool wf_scan_plain(wf_scanner *self, wf_token *token);
bool wf_scan_quoted(wf_scanner *self, wf_token *token);
bool wf_scan_block(wf_scanner *self, wf_token *token);
bool wf_scan_anchor(wf_scanner *self, wf_token *token);
bool wf_scan_tag(wf_scanner *self, wf_token *token);
bool wf_scan_directive(wf_scanner *self, wf_token *token);

#endif
