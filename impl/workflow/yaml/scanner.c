// Cuts the text into tokens, and works out from indentation where block collections begin and end.
#include "scanner.h"

static const char missing_colon[] = "While scanning a simple key, could not find expected ':'.";

bool wf_scanner_init(wf_scanner *self, wf_document *document, ls_arena *scratch, char *out) {
    const char *source = document->source.data;
    *self = (wf_scanner){.document = document,
                         .scratch = scratch,
                         .source = source,
                         .at = source,
                         .origin = source,
                         .line = 1,
                         .capacity = 64,
                         .indent = -1,
                         .indent_capacity = 16,
                         .allows_key = true,
                         .level_capacity = 8};
    self->out = out;
    self->tokens = ls_arena_array(scratch, self->capacity, sizeof *self->tokens);
    self->outer_indents = ls_arena_array(scratch, self->indent_capacity, sizeof *self->outer_indents);
    self->candidates = ls_arena_array(scratch, self->level_capacity, sizeof *self->candidates);
    if (!self->tokens || !self->outer_indents || !self->candidates) return false;
    self->candidates[0].is_open = false;
    return true;
}

bool wf_scanner_fail(wf_scanner *self, wf_mark start, const char *problem) {
    self->fault = (wf_fault){problem, .shows_marks = true, .from = start, .to = wf_here(self)};
    return false;
}

static bool fail_here(wf_scanner *self, const char *problem) {
    return wf_scanner_fail(self, wf_here(self), problem);
}

// ---- Tokens ----

// One round of `scan` adds up to two tokens, and perhaps ends every block.
static inline bool make_room(wf_scanner *self) {
    while (self->count + self->indent_count + 3 > self->capacity) {
        wf_token *tokens = wf_grow(self->scratch, self->tokens, &self->capacity, sizeof *tokens);
        if (!tokens) return false;
        self->tokens = tokens;
    }
    return true;
}

// Adds a token that begins here, and passes `width` bytes.
static inline wf_token *add(wf_scanner *self, wf_token_kind kind, size_t width) {
    wf_token *token = &self->tokens[self->count++];
    token->kinds = (uint16_t)kind;
    token->start = wf_here(self);
    token->end = token->start.offset + (uint32_t)width;
    self->at += width;
    return token;
}

static inline void put_before(wf_token *token, wf_token_kind kind) {
    token->kinds = (uint16_t)(token->kinds << WF_KIND_BITS | kind);
}

// ---- Blocks ----

// Begins a block collection at `token`, if that is indented further than the innermost one.
static inline bool open_block(wf_scanner *self, wf_token *token, wf_token_kind kind) {
    int32_t column = (int32_t)token->start.column - 1;
    if (self->level > 0 || column <= self->indent) return true;
    if (!wf_push_indent(self, column)) return false;
    put_before(token, kind);
    return true;
}

static inline void close_blocks(wf_scanner *self, int32_t column) {
    while (self->indent > column && self->level == 0) {
        add(self, TOKEN_BLOCK_END, 0);
        wf_pop_indent(self);
    }
}

// ---- Keys without `?` ----

static inline bool drop_candidate(wf_scanner *self) {
    wf_candidate *candidate = &self->candidates[self->level];
    if (candidate->is_open && candidate->is_required) {
        wf_mark start = self->tokens[candidate->token].start;
        self->fault = (wf_fault){missing_colon, .shows_marks = true, .from = start, .to = start};
        return false;
    }
    candidate->is_open = false;
    return true;
}

// The next token may turn out to be a key, and the one after it may not.
static inline bool note_candidate(wf_scanner *self) {
    if (!self->allows_key) return true;
    if (!drop_candidate(self)) return false;
    int32_t column = wf_column(self);
    self->candidates[self->level] = (wf_candidate){self->count, self->line, (uint32_t)column, true,
                                                   self->level == 0 && column == self->indent};
    if (self->oldest > self->level) self->oldest = self->level;
    self->allows_key = false;
    return true;
}

// A key ends on the line where it begins. Outer candidates are older, and so expire first.
static inline bool expire_candidates(wf_scanner *self) {
    for (; self->oldest <= self->level; self->oldest++) {
        wf_candidate *candidate = &self->candidates[self->oldest];
        if (!candidate->is_open) continue;
        if (candidate->line == self->line && candidate->column + WF_LONGEST_KEY >= (uint32_t)wf_column(self))
            break;
        if (candidate->is_required) return fail_here(self, missing_colon);
        candidate->is_open = false;
    }
    return true;
}

// ---- Indicators ----

// `-`, `?`, or a `:` that has no key before it.
static bool scan_indicator(wf_scanner *self, wf_token_kind kind, const char *misplaced) {
    if (self->level == 0 && !self->allows_key) return fail_here(self, misplaced);
    if (!drop_candidate(self)) return false;
    self->allows_key = self->level == 0 || kind == TOKEN_ENTRY;
    return open_block(self, add(self, kind, 1),
                      kind == TOKEN_ENTRY ? TOKEN_BLOCK_SEQUENCE : TOKEN_BLOCK_MAPPING);
}

static inline bool scan_colon(wf_scanner *self) {
    wf_candidate *candidate = &self->candidates[self->level];
    if (!candidate->is_open)
        return scan_indicator(self, TOKEN_VALUE, "Mapping values are not allowed in this context.");
    wf_token *key = &self->tokens[candidate->token];
    put_before(key, TOKEN_KEY);
    candidate->is_open = false;
    self->allows_key = false;
    add(self, TOKEN_VALUE, 1);
    return open_block(self, key, TOKEN_BLOCK_MAPPING);
}

static bool scan_opening(wf_scanner *self, wf_token_kind kind) {
    if (!note_candidate(self)) return false;
    if (self->level + 1 == self->level_capacity) {
        wf_candidate *grown = wf_grow(self->scratch, self->candidates, &self->level_capacity, sizeof *grown);
        if (!grown) return false;
        self->candidates = grown;
    }
    self->candidates[++self->level].is_open = false;
    self->allows_key = true;
    return add(self, kind, 1);
}

// A comma or a closing bracket.
static bool scan_separator(wf_scanner *self, wf_token_kind kind) {
    if (!drop_candidate(self)) return false;
    self->allows_key = kind == TOKEN_COMMA;
    if (kind != TOKEN_COMMA && self->level > 0) self->level--;
    return add(self, kind, 1);
}

// What ends every block: a directive, a document's marker or the end of the text.
static wf_token *scan_boundary(wf_scanner *self, wf_token_kind kind, size_t width) {
    close_blocks(self, -1);
    self->allows_key = false;
    return drop_candidate(self) ? add(self, kind, width) : NULL;
}

static bool scan_stream_end(wf_scanner *self) {
    if (self->at != self->origin) {
        self->line++;
        self->origin = self->at;
    }
    self->is_done = true;
    return scan_boundary(self, TOKEN_STREAM_END, 0);
}

// ---- Choosing ----

static inline bool scan_text(wf_scanner *self, wf_token_kind kind, bool scan_rest(wf_scanner *, wf_token *)) {
    return note_candidate(self) && scan_rest(self, add(self, kind, 0));
}

// A token that begins with anything but a letter.
static bool scan_other(wf_scanner *self) {
    const char *at = self->at;
    if (wf_at_document_marker(self))
        return scan_boundary(self, *at == '-' ? TOKEN_DOCUMENT_START : TOKEN_DOCUMENT_END, 3);
    switch (*at) {
    case '-':
        if (!wf_is_blank(at + 1)) return scan_text(self, TOKEN_SCALAR, wf_scan_plain);
        return scan_indicator(self, TOKEN_ENTRY, "Block sequence entries are not allowed in this context.");
    case '?':
    case ':':
        if (self->level == 0 && !wf_is_blank(at + 1)) return scan_text(self, TOKEN_SCALAR, wf_scan_plain);
        if (*at == ':') return scan_colon(self);
        return scan_indicator(self, TOKEN_KEY, "Mapping keys are not allowed in this context.");
    case '[': return scan_opening(self, TOKEN_OPEN_BRACKET);
    case '{': return scan_opening(self, TOKEN_OPEN_BRACE);
    case ']': return scan_separator(self, TOKEN_CLOSE_BRACKET);
    case '}': return scan_separator(self, TOKEN_CLOSE_BRACE);
    case ',': return scan_separator(self, TOKEN_COMMA);
    case '*': return scan_text(self, TOKEN_ALIAS, wf_scan_anchor);
    case '&': return scan_text(self, TOKEN_ANCHOR, wf_scan_anchor);
    case '!': return scan_text(self, TOKEN_TAG, wf_scan_tag);
    case '\'':
    case '"': return scan_text(self, TOKEN_SCALAR, wf_scan_quoted);
    case '|':
    case '>':
        if (self->level > 0) break;
        self->allows_key = true;
        return drop_candidate(self) && wf_scan_block(self, add(self, TOKEN_SCALAR, 0));
    case '%': {
        if (at != self->origin) break;
        wf_token *token = scan_boundary(self, TOKEN_VERSION_DIRECTIVE, 0);
        return token && wf_scan_directive(self, token);
    }
    case '\0':
        if (at == self->source + self->document->source.length) return scan_stream_end(self);
        break;
    case '\t':
    case '@':
    case '`': break;
    default: return scan_text(self, TOKEN_SCALAR, wf_scan_plain);
    }
    wf_mark start = wf_here(self);
    self->at++;
    return wf_scanner_fail(self, start,
                           "While scanning for the next token, find character that cannot start any token.");
}

// Most tokens are a key's, or its colon. The colon cannot fail, so it needs no round of its own.
static inline bool scan_word(wf_scanner *self) {
    if (!scan_text(self, TOKEN_SCALAR, wf_scan_plain) || !expire_candidates(self)) return false;
    return *self->at != ':' || !self->candidates[self->level].is_open || scan_colon(self);
}

static inline bool scan(wf_scanner *self) {
    wf_skip_to_token(self);
    if (!expire_candidates(self) || !make_room(self)) return false;
    close_blocks(self, wf_column(self));
    return (ls_is_letter(*self->at) ? scan_word(self) : scan_other(self)) && expire_candidates(self);
}

// Like the reference, it scans only until a token is ready. So a fault shows itself after the same tokens.
void wf_scanner_refill(wf_scanner *self) {
    if (!self->is_done) {
        self->count -= self->ready;
        memmove(self->tokens, self->tokens + self->ready, self->count * sizeof *self->tokens);
        for (size_t level = self->oldest; level <= self->level; level++)
            self->candidates[level].token -= self->ready;
    }
    self->ready = 0;
    while (!self->is_done && self->ready == 0) {
        if (scan(self)) {
            self->ready = self->oldest <= self->level ? self->candidates[self->oldest].token : self->count;
        } else {
            self->is_done = true;
        }
    }
    if (self->ready == 0) self->tokens[self->ready++] = (wf_token){.kinds = TOKEN_FAULT};
}
