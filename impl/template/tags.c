#include "template/tags.h"

#include "template/expression.h"

// The name that follows `at` after any blanks. It is empty if there is none.
static tpl_span name_after(const tpl_parser *self, uint32_t at) {
    uint32_t start = tpl_skip_blanks(self, at);
    return (tpl_span){start, (uint32_t)ls_tpl_name_end(self->parsed->source, start)};
}

// What follows the name after `at`, or "" if no name does.
static const char *after_name(const tpl_parser *self, uint32_t at) {
    tpl_span name = name_after(self, at);
    return name.end > name.start ? self->source + tpl_skip_blanks(self, name.end) : "";
}

static bool is_assignment_operator(const char *op) {
    if (op[0] == '=') return op[1] != '=' && op[1] != '>';
    if (op[0] == '+' || op[0] == '-') return op[1] == op[0] || op[1] == '=';
    return (op[0] == '*' || op[0] == '/' || op[0] == '%') && op[1] == '=';
}

// TAG_END if there is no tag.
static tpl_tag_kind kind_at(const tpl_parser *self, uint32_t sigil) {
    switch (self->source[sigil]) {
    case '=': return TAG_ECHO;
    case '+': return TAG_INCLUDE;
    case '#': return TAG_BLOCK;
    case '*': return TAG_COMMENT;
    case '%': return TAG_DIRECTIVE;
    case '?': return self->source[sigil + 1] == '#' ? TAG_IF_BLOCK : TAG_IF;
    case '@': return *after_name(self, sigil + 1) == '=' ? TAG_LOOP : TAG_END;
    case '/': return self->source[tpl_skip_blanks(self, sigil + 1)] == self->close ? TAG_CLOSE : TAG_END;
    case ':':
        if (self->source[sigil + 1] == '?') return TAG_ELSE_IF;
        return is_assignment_operator(after_name(self, sigil + 1)) ? TAG_SET : TAG_ELSE;
    default: return TAG_END;
    }
}

bool ls_tpl_recognise_tag(const tpl_parser *self, uint32_t open_at, tpl_tag *tag) {
    if (self->source[open_at] != self->open) return false;
    uint32_t sigil = tpl_skip_blanks(self, open_at + 1);
    tpl_tag_kind kind = kind_at(self, sigil);
    if (kind == TAG_END) return false;
    uint32_t length = kind == TAG_IF_BLOCK || kind == TAG_ELSE_IF ? 2 : 1;
    *tag = (tpl_tag){.kind = kind, .sigil = {sigil, sigil + length}, .body.start = open_at + 1};
    return true;
}

// ---- Closers ----

static const char closer_description[] = "the end of the tag";

// For a tag that does not end with an expression, and so not with a line break either.
static bool close_plainly(tpl_parser *self) {
    self->at = tpl_skip_blanks(self, self->at);
    if (!ls_tpl_at_closer(self, self->at))
        return ls_tpl_reject_unexpected(self, (tpl_span){self->at, self->at + 1}, closer_description);
    self->at += self->closer_length;
    return true;
}

// After a trailing `??` the lexer cannot know that the expression is complete, and may give the closer
// as ordinary tokens.
static bool close_expression(tpl_parser *self) {
    if (tpl_peek(self).type == TOKEN_CLOSER) return true;
    size_t token_count = self->parsed->token_count;
    for (uint32_t i = 0; i < self->closer_length; i++) {
        tpl_token token = tpl_peek(self);
        if (token.type == TOKEN_INVALID || token.span.end != token.span.start + 1 ||
            self->source[token.span.start] != self->close ||
            (i && token.span.start != self->previous.span.end))
            return ls_tpl_reject_unexpected(self, token.span, closer_description);
        ls_tpl_advance(self);
    }
    self->parsed->token_count = token_count;
    return true;
}

// ---- Tags with expressions ----

static tpl_node *read_last_expression(tpl_parser *self) {
    ls_tpl_lexer_start(self);
    tpl_node *expr = ls_tpl_parse_expression(self);
    return expr && close_expression(self) ? expr : NULL;
}

static bool read_if_block(tpl_parser *self, tpl_tag *tag) {
    ls_tpl_lexer_start(self);
    if (!ls_tpl_expect(self, TOKEN_IDENT, "a block's id")) return false;
    tag->name = tpl_source_text(self->parsed, self->previous.span);
    return close_expression(self);
}

// `x op= e` is `x = x op e`, and `x++` is `x = x + 1`.
static tpl_node *read_update(tpl_parser *self, tpl_span name, tpl_span op) {
    bool is_step = self->source[op.start + 1] != '=';
    tpl_node *right = is_step ? ls_tpl_node_new(self, NODE_LITERAL, op) : read_last_expression(self);
    if (!right || (is_step && !close_plainly(self))) return NULL;
    if (is_step) right->value = tpl_number(1);
    tpl_node *update =
        ls_tpl_node_new(self, NODE_BINARY, (tpl_span){name.start, is_step ? op.end : self->at});
    if (!ls_tpl_node_add(update, ls_tpl_variable_new(self, NODE_VAR, name))) return NULL;
    for (update->op = TOKEN_PLUS; *ls_tpl_token_spelling(update->op) != self->source[op.start];) update->op++;
    return ls_tpl_node_add(update, right);
}

// The body of a loop or an assignment, whose name and operator are known to be there.
static bool read_binding(tpl_parser *self, tpl_tag *tag) {
    tpl_span name = name_after(self, self->at);
    tag->name = tpl_source_text(self->parsed, name);
    if (ls_tpl_word_type(tag->name) != TOKEN_IDENT)
        return ls_tpl_reject(self, TPL_E(PARSE_RESERVED_NAME), name, "'%.*s' cannot name a variable",
                             TPL_QUOTED(tag->name));
    uint32_t op_start = tpl_skip_blanks(self, name.end);
    bool plain = self->source[op_start] == '=';
    self->at = op_start + (plain ? 1 : 2);
    tpl_span op = {op_start, self->at};
    ls_tpl_add_token(self, TOKEN_TARGET, name);
    ls_tpl_add_token(self, TOKEN_ASSIGN, op);
    tag->expr = plain ? read_last_expression(self) : read_update(self, name, op);
    return tag->expr && ls_tpl_find_slot(self, tag->name, &tag->slot);
}

// ---- Includes and blocks ----

typedef enum word_kind { WORD_NONE, WORD_NAME, WORD_PATH, WORD_BAD } word_kind;

typedef struct word {
    word_kind kind;
    bool quoted;
    tpl_span span;
    lockstep_text text;
} word;

// A string that cannot be read has recorded its own error, and is a bad word.
static word read_word(tpl_parser *self) {
    uint32_t start = self->at = tpl_skip_blanks(self, self->at);
    word read = {.kind = WORD_NONE, .span = {start, start + 1}};
    if (start == self->length || ls_tpl_at_closer(self, start)) return read;
    read.kind = WORD_BAD;
    read.quoted = self->source[start] == '"' || self->source[start] == '\'';
    if (read.quoted) {
        if (!ls_tpl_skip_string(self)) return read;
        read.span.end = self->at;
        read.text = ls_tpl_decode_string(self, read.span);
        if (read.text.length) read.kind = WORD_PATH;
        return read;
    }
    for (char c; tpl_is_name_part(c = self->source[self->at]) || c == '.' || c == '/' || c == '-'; self->at++)
        if (c == '.' || c == '/') read.kind = WORD_PATH;
    if (self->at == start) return read;
    read.span.end = self->at;
    read.text = tpl_source_text(self->parsed, read.span);
    if (ls_tpl_name_end(read.text, 0) == read.text.length) read.kind = WORD_NAME;
    return read;
}

static lockstep_text accept_word(tpl_parser *self, word accepted) {
    ls_tpl_add_token(self, accepted.quoted ? TOKEN_STRING : TOKEN_WORD, accepted.span);
    return accepted.text;
}

static bool read_include(tpl_parser *self, tpl_tag *tag) {
    word path = read_word(self);
    if (path.kind != WORD_PATH)
        return ls_tpl_reject(self, TPL_E(PARSE_INVALID_PATH), path.span,
                             "expected a path, which is quoted or holds a '.' or a '/'");
    tag->path = accept_word(self, path);
    return close_plainly(self);
}

// item → IDENT | IDENT ':' postfix
static tpl_node *read_scope_item(tpl_parser *self, tpl_span name) {
    tpl_node *value = NULL;
    if (self->source[self->at] != ':') {
        value = ls_tpl_variable_new(self, NODE_VAR, name);
    } else if (++self->at < self->length && !tpl_is_blank(self->source[self->at])) {
        value = ls_tpl_parse_scope_value(self);
    } else {
        ls_tpl_reject(self, TPL_E(PARSE_INVALID_BLOCK_TAG), (tpl_span){name.end, self->at},
                      "a value must follow the ':' directly");
    }
    tpl_node *item = ls_tpl_node_add(ls_tpl_variable_new(self, NODE_ITEM, name), value);
    if (!item) return NULL;
    item->span.end = self->at;
    ls_tpl_add_token(self, TOKEN_WORD, item->span);
    return item;
}

// ( IDENT path? | path ) item*
static bool read_block(tpl_parser *self, tpl_tag *tag) {
    word next = read_word(self);
    if (next.kind != WORD_NAME && next.kind != WORD_PATH)
        return ls_tpl_reject(self, TPL_E(PARSE_INVALID_BLOCK_TAG), next.span,
                             "expected a block's id or a path");
    if (next.kind == WORD_NAME) {
        tag->name = accept_word(self, next);
        next = read_word(self);
        if (next.quoted && !next.text.length) tpl_mark_unspecified(self->engine);
    }
    if (next.kind == WORD_PATH) {
        tag->path = accept_word(self, next);
        next = read_word(self);
    }
    tpl_node *scope = ls_tpl_node_new(self, NODE_SCOPE, (tpl_span){0});
    for (; next.kind == WORD_NAME; next = read_word(self))
        if (!ls_tpl_node_add(scope, read_scope_item(self, next.span))) return false;
    if (next.kind != WORD_NONE)
        return ls_tpl_reject(self, TPL_E(PARSE_INVALID_BLOCK_TAG), next.span,
                             "expected a scope item: a name, or name:value");
    tag->expr = scope;
    return scope && close_plainly(self);
}

// ---- Comments and the directive ----

static bool read_comment(tpl_parser *self) {
    for (const char *star; (star = memchr(self->source + self->at, '*', self->length - self->at));) {
        self->at = (uint32_t)(star + 1 - self->source);
        if (!ls_tpl_at_closer(self, self->at)) continue;
        self->at += self->closer_length;
        return true;
    }
    return ls_tpl_reject(self, TPL_E(PARSE_UNTERMINATED_COMMENT),
                         (tpl_span){self->open_at, self->open_at + 1}, "the comment never ends");
}

static bool read_directive(tpl_parser *self, const tpl_tag *tag) {
    static const char keyword[] = "delimiter";
    tpl_code invalid = TPL_E(PARSE_INVALID_DIRECTIVE);
    bool is_first = !self->parsed->tag_count;
    for (uint32_t at = 0; is_first && at < tag->span.start; at++) is_first = tpl_is_space(self->source[at]);
    if (!is_first) return ls_tpl_reject(self, invalid, tag->span, "only white space may precede a directive");

    uint32_t start = tpl_skip_blanks(self, self->at);
    if (strncmp(self->source + start, keyword, sizeof keyword - 1) != 0)
        return ls_tpl_reject(self, invalid, tag->span, "the only directive is 'delimiter'");
    self->at = start + sizeof keyword - 1;
    ls_tpl_add_token(self, TOKEN_KEYWORD, (tpl_span){start, self->at});

    start = self->at = tpl_skip_blanks(self, self->at);
    while (self->at < self->length && !tpl_is_blank(self->source[self->at]) &&
           !ls_tpl_at_closer(self, self->at))
        self->at++;
    lockstep_text pair = ls_text(self->source + start, self->at - start);
    if (!lockstep_template_are_delimiters(pair))
        return ls_tpl_reject(self, invalid, tag->span,
                             "expected two punctuation marks other than '_' and '\\'");
    ls_tpl_add_token(self, TOKEN_STRING, (tpl_span){start, self->at});
    if (!close_plainly(self)) return false;
    self->open = pair.data[0];
    self->close = pair.data[1];
    return true;
}

bool ls_tpl_read_body(tpl_parser *self, tpl_tag *tag) {
    self->at = tag->sigil.end;
    switch (tag->kind) {
    case TAG_ECHO:
    case TAG_IF:
    case TAG_ELSE_IF: return (tag->expr = read_last_expression(self));
    case TAG_SET:
    case TAG_LOOP: return read_binding(self, tag);
    case TAG_IF_BLOCK: return read_if_block(self, tag);
    case TAG_INCLUDE: return read_include(self, tag);
    case TAG_BLOCK: return read_block(self, tag);
    case TAG_COMMENT: return read_comment(self);
    case TAG_DIRECTIVE: return read_directive(self, tag);
    default: return close_plainly(self);
    }
}
