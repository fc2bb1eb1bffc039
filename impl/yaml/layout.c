// Reproduces the order in which go-yaml v2's scanner, a port of Kirill Simonov's libyaml, decides on keys.
//
// A token that may start a key waits, with all that follow it, until a colon or the end of its line
// decides. Which of two faults Go reports depends on how far it has read, so tokens wait exactly as long
// as Go's do, and reading ends with the first token after the document's root.
#include "yaml/layout.h"

#include "base/utf8.h"

// In characters, from a key's start to its colon.
enum { MAX_KEY_LENGTH = 1024 };

static inline ls_meter *meter_of(const yaml_layout *self) {
    return self->cursor.job->meter;
}

static inline uint32_t offset_of(const yaml_layout *self) {
    return (uint32_t)(self->cursor.at - self->cursor.document.text.data);
}

// Queues a token that starts at the cursor. The room for it has been reserved.
static inline yaml_token *queue(yaml_layout *self, yaml_token_kind kind) {
    yaml_waiting *waiting = &self->waiting.items[self->waiting.count++];
    waiting->is_undecided = waiting->starts_key = waiting->starts_mapping = false;
    waiting->token.kind = kind;
    waiting->token.start = waiting->token.end = offset_of(self);
    waiting->token.line = self->cursor.line;
    return &waiting->token;
}

static inline bool queue_mark(yaml_layout *self, yaml_token_kind kind, uint32_t length, bool key_may_follow) {
    queue(self, kind)->end += length;
    self->cursor.at += length;
    self->key_may_start = key_may_follow;
    return true;
}

// ---- Indentation ----

// The most that reading one token queues, besides dedents.
enum { MOST_TOKENS = 3 };

static inline bool dedent_to(yaml_layout *self, int column) {
    yaml_cursor *cursor = &self->cursor;
    while (cursor->indent > column && !cursor->brackets) {
        if (!YAML_RESERVE(meter_of(self), self->waiting, 1 + MOST_TOKENS)) return false;
        queue(self, TOKEN_DEDENT);
        cursor->indent = self->outer_indents.items[--self->outer_indents.count];
    }
    return true;
}

static bool fail_too_deep(yaml_layout *self) {
    return yaml_cursor_fail(&self->cursor, "exceeded max depth of 10000");
}

static inline bool is_deeper(const yaml_layout *self, int column) {
    return !self->cursor.brackets && column > self->cursor.indent;
}

static bool indent_to(yaml_layout *self, int column) {
    if (self->outer_indents.count == YAML_MAX_DEPTH) return fail_too_deep(self);
    if (!YAML_PUSH(meter_of(self), self->outer_indents, self->cursor.indent)) return false;
    self->cursor.indent = column;
    return true;
}

// Before "-", "?" or a ":" without a key, which outside brackets can begin a collection.
static bool begin_entry(yaml_layout *self, int column, yaml_token_kind collection, const char *misplaced) {
    if (!self->cursor.brackets && !self->key_may_start) return yaml_cursor_fail(&self->cursor, misplaced);
    if (!is_deeper(self, column)) return true;
    queue(self, collection);
    return indent_to(self, column);
}

// ---- Keys ----

// The candidate's token, or NULL if the outline has it already.
static inline yaml_waiting *waiting_token(yaml_layout *self, size_t number) {
    if (number < self->first_number + self->first_waiting) return NULL;
    return &self->waiting.items[number - self->first_number];
}

static inline void decide(yaml_layout *self, size_t number) {
    yaml_waiting *waiting = waiting_token(self, number);
    if (waiting) waiting->is_undecided = false;
}

static bool fail_missing_colon(yaml_layout *self) {
    self->cursor.follows_window = false; // Go looks no further for this
    return yaml_cursor_fail(&self->cursor, "could not find expected ':'");
}

// The candidate turns out not to be a key.
static inline bool dismiss(yaml_layout *self, yaml_candidate *candidate) {
    if (!candidate->is_open) return true;
    candidate->is_open = false;
    decide(self, candidate->number);
    return !candidate->is_required || fail_missing_colon(self);
}

static inline bool dismiss_innermost(yaml_layout *self) {
    return dismiss(self, YAML_TOP(self->candidates));
}

static inline bool dismiss_if_out_of_reach(yaml_layout *self, yaml_candidate *candidate) {
    yaml_cursor *cursor = &self->cursor;
    if (candidate->line == cursor->line && yaml_column(cursor) - candidate->column <= MAX_KEY_LENGTH)
        return true;
    return dismiss(self, candidate);
}

// Queues a token that can start a node. NULL after a fault.
static inline yaml_token *queue_node_start(yaml_layout *self, yaml_token_kind kind, int column) {
    yaml_token *token = queue(self, kind);
    if (!self->key_may_start) return token;
    if (!dismiss_innermost(self)) return NULL;
    const yaml_cursor *cursor = &self->cursor;
    *YAML_TOP(self->candidates) = (yaml_candidate){
        .number = self->first_number + self->waiting.count - 1,
        .line = cursor->line,
        .column = column,
        .is_open = true,
        .is_required = !cursor->brackets && column == cursor->indent,
    };
    YAML_TOP(self->waiting)->is_undecided = true;
    YAML_TOP(self->waiting)->level = (uint16_t)cursor->brackets;
    self->key_may_start = false;
    return token;
}

static inline bool read_colon(yaml_layout *self, int column) {
    yaml_candidate *candidate = YAML_TOP(self->candidates);
    if (!dismiss_if_out_of_reach(self, candidate)) return false;
    if (!candidate->is_open)
        return begin_entry(self, column, TOKEN_INDENT_MAPPING,
                           "mapping values are not allowed in this context") &&
               queue_mark(self, TOKEN_COLON, 1, !self->cursor.brackets);
    candidate->is_open = false;
    bool starts_mapping = is_deeper(self, candidate->column);
    if (starts_mapping && !indent_to(self, candidate->column)) return false;
    yaml_waiting *key = waiting_token(self, candidate->number);
    if (key) {
        key->is_undecided = false;
        key->starts_key = true;
        key->starts_mapping = starts_mapping;
    } else { // too late, so Go announces the key after it (see close_bracket)
        queue(self, TOKEN_KEY);
        if (starts_mapping) queue(self, TOKEN_INDENT_MAPPING);
    }
    return queue_mark(self, TOKEN_COLON, 1, false);
}

// ---- Tokens ----

static bool open_bracket(yaml_layout *self, yaml_token_kind kind, int column) {
    yaml_token *token = queue_node_start(self, kind, column);
    if (!token) return false;
    if (self->cursor.brackets++ == YAML_MAX_DEPTH) return fail_too_deep(self);
    token->end++;
    self->cursor.at++;
    self->key_may_start = true;
    yaml_candidate none = {.number = self->first_number + self->waiting.count - 1};
    return YAML_PUSH(meter_of(self), self->candidates, none);
}

static bool close_bracket(yaml_layout *self, yaml_token_kind kind) {
    if (!dismiss_innermost(self)) return false;
    if (self->cursor.brackets) {
        // If there was no candidate inside, as in [], this is the opening bracket: Go lets it go early.
        decide(self, self->candidates.items[--self->candidates.count].number);
        self->cursor.brackets--;
    }
    return queue_mark(self, kind, 1, false);
}

static bool read_node_start(yaml_layout *self, yaml_token_kind kind, int column,
                            bool (*read)(yaml_cursor *, yaml_token *)) {
    yaml_token *token = queue_node_start(self, kind, column);
    if (!token || !read(&self->cursor, token)) return false;
    token->end = offset_of(self);
    return true;
}

// Before what stands outside all nodes.
static bool leave_collections(yaml_layout *self) {
    self->key_may_start = false;
    return dedent_to(self, -1) && dismiss_innermost(self);
}

static bool read_end(yaml_layout *self, int column) {
    if (column) self->cursor.line++;
    return leave_collections(self) && queue_mark(self, TOKEN_END, 0, false);
}

static void follow_window_at_gap(yaml_cursor *cursor) {
    yaml_look(cursor, cursor->at, 1);
    if (cursor->at != cursor->line_start || memcmp(cursor->window_start, "\xEF\xBB\xBF", 3) != 0) return;
    do cursor->at++;
    while (ls_utf8_is_continuation(*cursor->at));
}

// Moves past white space and comments. A tab cannot be indentation.
static inline void skip_gap(yaml_layout *self) {
    yaml_cursor *cursor = &self->cursor;
    for (;;) {
        if (cursor->follows_window) follow_window_at_gap(cursor);
        const char *at = cursor->at;
        if (*at == ' ') at = yaml_after_spaces(at + 1);
        if (*at == '\t' && (cursor->brackets || !self->key_may_start)) at = yaml_after_blanks(at);
        cursor->at = *at == '#' ? yaml_find(at, 0) : at;
        if (!yaml_take_break(cursor)) return;
        if (!cursor->brackets) self->key_may_start = true;
    }
}

static inline bool read_token(yaml_layout *self) {
    yaml_cursor *cursor = &self->cursor;
    skip_gap(self);
    int column = yaml_column(cursor);
    if (!YAML_RESERVE(meter_of(self), self->waiting, MOST_TOKENS) || !dedent_to(self, column)) return false;
    const char *at = cursor->at;
    yaml_look(cursor, at, 4);
    switch (*at) {
    case '\0': return read_end(self, column);
    case '%':
        if (column) break;
        return leave_collections(self) && yaml_read_directive(cursor, queue(self, TOKEN_TAG_DIRECTIVE));
    case '-':
    case '.':
        if (yaml_at_document_mark(cursor))
            return leave_collections(self) &&
                   queue_mark(self, *at == '-' ? TOKEN_DOCUMENT_START : TOKEN_DOCUMENT_END, 3, false);
        if (*at == '.' || !yaml_ends_word(at + 1)) break;
        return begin_entry(self, column, TOKEN_INDENT_SEQUENCE,
                           "block sequence entries are not allowed in this context") &&
               dismiss_innermost(self) && queue_mark(self, TOKEN_DASH, 1, true);
    case '?':
        if (!cursor->brackets && !yaml_ends_word(at + 1)) break;
        return begin_entry(self, column, TOKEN_INDENT_MAPPING,
                           "mapping keys are not allowed in this context") &&
               dismiss_innermost(self) && queue_mark(self, TOKEN_KEY, 1, !cursor->brackets);
    case ':':
        if (!cursor->brackets && !yaml_ends_word(at + 1)) break;
        return read_colon(self, column);
    case ',': return dismiss_innermost(self) && queue_mark(self, TOKEN_COMMA, 1, true);
    case '[': return open_bracket(self, TOKEN_OPEN_BRACKET, column);
    case '{': return open_bracket(self, TOKEN_OPEN_BRACE, column);
    case ']': return close_bracket(self, TOKEN_CLOSE_BRACKET);
    case '}': return close_bracket(self, TOKEN_CLOSE_BRACE);
    case '*': return read_node_start(self, TOKEN_ALIAS, column, yaml_read_name);
    case '&': return read_node_start(self, TOKEN_ANCHOR, column, yaml_read_name);
    case '!': return read_node_start(self, TOKEN_TAG, column, yaml_read_tag);
    case '\'':
    case '"': return read_node_start(self, TOKEN_STRING, column, yaml_read_quoted);
    case '|':
    case '>':
        if (cursor->brackets) break;
        self->key_may_start = true;
        return dismiss_innermost(self) && yaml_read_block_scalar(cursor, queue(self, TOKEN_STRING));
    default: break;
    }
    if (yaml_class(at) & YAML_RESERVED)
        return yaml_cursor_fail(cursor, "found character that cannot start any token");
    yaml_token *token = queue_node_start(self, TOKEN_PLAIN, column);
    return token && yaml_read_plain(cursor, token, &self->key_may_start);
}

// Gives the outline every token before the first undecided one. False when it wants no more.
static inline bool release(yaml_layout *self) {
    yaml_outline *outline = &self->outline;
    for (; self->first_waiting < self->waiting.count; self->first_waiting++) {
        yaml_waiting *next = &self->waiting.items[self->first_waiting];
        if (next->is_undecided) {
            if (!dismiss_if_out_of_reach(self, &self->candidates.items[next->level])) return false;
            if (next->is_undecided) return true;
        }
        const yaml_token *token = &next->token;
        if (next->starts_mapping && !yaml_outline_push(outline, TOKEN_INDENT_MAPPING, token)) return false;
        if (next->starts_key && !yaml_outline_push(outline, TOKEN_KEY, token)) return false;
        if (!yaml_outline_push(outline, token->kind, token)) return false;
    }
    self->first_number += self->waiting.count;
    self->first_waiting = self->waiting.count = 0;
    return true;
}

bool yaml_layout_read(yaml_layout *self, const yaml_document *document) {
    yaml_job *job = self->outline.job;
    self->cursor = yaml_cursor_make(job, document);
    self->key_may_start = true;
    self->waiting.count = self->first_waiting = self->first_number = 0;
    self->candidates.count = self->outer_indents.count = 0;
    if (!yaml_outline_begin(&self->outline, document) ||
        !YAML_PUSH(job->meter, self->candidates, (yaml_candidate){0}))
        return false;
    while (ls_meter_step(job->meter, 1) && read_token(self) && !job->failed && release(self)) continue;
    return self->outline.is_complete;
}

void yaml_layout_free(yaml_layout *self) {
    ls_meter *meter = self->outline.job->meter;
    YAML_FREE(meter, self->waiting);
    YAML_FREE(meter, self->candidates);
    YAML_FREE(meter, self->outer_indents);
    yaml_outline_free(&self->outline);
}
