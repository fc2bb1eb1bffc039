// The formatter: respaces tags, indents lines, and checks that the template still means the same.
#include "template/indent.h"
#include "template/lexer.h"

enum { DEFAULT_SPACES = 2, NO_EDIT = INT32_MAX };

typedef struct formatter {
    tpl_engine *engine;
    const lockstep_template *parsed;
    lockstep_template_style style;
    ls_buffer *out;
    uint32_t copied;     // the source up to here has been dealt with
    uint32_t first_edit; // or NO_EDIT
} formatter;

// ---- Edits ----

// Copies the source up to `span`, and returns where the text that replaces it begins.
static size_t begin_edit(formatter *self, tpl_span span) {
    ls_buffer_append_text(self->out, tpl_source_text(self->parsed, (tpl_span){self->copied, span.start}));
    self->copied = span.end;
    return self->out->length;
}

static void end_edit(formatter *self, tpl_span span, size_t start) {
    lockstep_text written = ls_text_slice(ls_buffer_text(self->out), start, self->out->length);
    if (self->first_edit == NO_EDIT && !ls_text_equal(written, tpl_source_text(self->parsed, span)))
        self->first_edit = span.start;
}

// ---- Tags ----

static bool is_spaced(tpl_token_type before_left, tpl_token_type left, tpl_token_type right) {
    if (left == TOKEN_DOUBLE_COLON || right == TOKEN_DOUBLE_COLON) return false;
    if (right == TOKEN_COMMA || right == TOKEN_RPAREN || right == TOKEN_RBRACKET ||
        right == TOKEN_DOT_IDENT || right == TOKEN_DOT_INDEX)
        return false;
    if (left == TOKEN_LPAREN || left == TOKEN_LBRACKET || left == TOKEN_SPREAD || left == TOKEN_BANG ||
        (left == TOKEN_MINUS && !tpl_ends_operand(before_left)))
        return false;
    if (right == TOKEN_LPAREN)
        return left != TOKEN_IDENT && left != TOKEN_DOT_IDENT && left != TOKEN_DOT_INDEX;
    return right != TOKEN_LBRACKET || !tpl_ends_operand(left);
}

static void append_tokens(const formatter *self, const tpl_tag *tag) {
    tpl_token_type before_left = TOKEN_EOF;
    tpl_token_type left = TOKEN_EOF;
    for (uint32_t i = tag->tokens.start; i < tag->tokens.end; i++) {
        tpl_token token = self->parsed->tokens[i];
        // An assignment's name touches the sigil, and so does a `++` or `--` the name.
        bool touches = tag->kind == TAG_SET && (token.type == TOKEN_TARGET ||
                                                (token.type == TOKEN_ASSIGN && i + 1 == tag->tokens.end));
        if (!touches && is_spaced(before_left, left, token.type)) ls_buffer_append_byte(self->out, ' ');
        ls_buffer_append_text(self->out, tpl_source_text(self->parsed, token.span));
        before_left = left;
        left = token.type;
    }
}

// A block's words keep their spelling, and each run of blanks outside strings becomes one space.
static void append_words(const formatter *self, lockstep_text words) {
    bool gap = true;
    char quote = '\0';
    for (size_t i = 0; i < words.length; i++) {
        char c = words.data[i];
        if (!quote && tpl_is_blank(c)) {
            gap = true;
            continue;
        }
        if (gap) ls_buffer_append_byte(self->out, ' ');
        gap = false;
        ls_buffer_append_byte(self->out, c);
        if (quote && c == '\\') {
            ls_buffer_append_byte(self->out, words.data[++i]);
        } else if (quote ? c == quote : c == '"' || c == '\'') {
            quote = (char)(quote ? '\0' : c);
        }
    }
}

static void format_tag(formatter *self, const tpl_tag *tag) {
    lockstep_text body = tpl_source_text(self->parsed, tag->body);
    if (tag->kind == TAG_COMMENT || tag->kind == TAG_DIRECTIVE || memchr(body.data, '\n', body.length) ||
        memchr(body.data, '\r', body.length))
        return;
    size_t start = begin_edit(self, tag->body);
    ls_buffer_append_text(self->out, tpl_source_text(self->parsed, tag->sigil));
    if (tag->kind == TAG_BLOCK) {
        append_words(self, tpl_source_text(self->parsed, (tpl_span){tag->sigil.end, tag->body.end}));
    } else {
        append_tokens(self, tag);
    }
    end_edit(self, tag->body, start);
}

// ---- The whole source ----

static bool indent_line(formatter *self, const tpl_line *line) {
    if (line->frozen) return true;
    size_t width = (size_t)line->level * (self->style.tabs ? 1 : self->style.spaces);
    if (!tpl_spend(&self->engine->meter, width)) return false;
    size_t start = begin_edit(self, line->indentation);
    ls_buffer_append_repeated(self->out, self->style.tabs ? '\t' : ' ', width);
    end_edit(self, line->indentation, start);
    return true;
}

static bool rewrite(formatter *self) {
    const tpl_line *lines = NULL;
    size_t line_count = 0;
    if (!self->style.keep_indentation &&
        !ls_tpl_find_levels(self->engine, self->parsed, self->style.flat_blocks, &lines, &line_count))
        return false;
    size_t line = 0;
    const tpl_tag *tag = self->parsed->tags;
    for (;; tag++) {
        for (; line < line_count && lines[line].indentation.start <= tag->span.start; line++)
            if (!indent_line(self, &lines[line])) return false;
        if (tag->kind == TAG_END) break;
        format_tag(self, tag);
    }
    begin_edit(self, tag->span);
    return !self->out->failed;
}

static bool same_trees(const formatter *self, const lockstep_template *after) {
    tpl_detail detail = self->style.keep_indentation ? DETAIL_NO_SPANS : DETAIL_NO_INDENTATION;
    ls_buffer *trees = &self->engine->text;
    ls_buffer_clear(trees);
    ls_tpl_append_ast(trees, self->parsed, detail);
    size_t half = trees->length;
    ls_tpl_append_ast(trees, after, detail);
    return !trees->failed && trees->length == 2 * half && memcmp(trees->data, trees->data + half, half) == 0;
}

static bool check_invariant(const formatter *self) {
    tpl_engine *engine = self->engine;
    lockstep_template *after = ls_tpl_parse(engine, self->parsed->name, ls_buffer_text(self->out));
    bool same = after && same_trees(self, after);
    lockstep_template_free(after);
    // A result that does not parse is this failure too. One that is too large has no place, and stays.
    if (same || (!after && !engine->error.line)) return same;
    engine->failed = false;
    return ls_tpl_fail(engine, tpl_place_in(self->parsed, (tpl_span){self->first_edit, self->first_edit}),
                       LOCKSTEP_TEMPLATE_NO_CODE, "formatting would change what the template means");
}

// Returns NULL, or the reason for failing.
static const char *format_parsed(formatter *self, lockstep_text source) {
    if (!self->parsed) return "parse";
    ls_buffer_append(self->out, source.data, source.length - self->parsed->source.length);
    if (!rewrite(self)) return "html";
    return self->first_edit == NO_EDIT || check_invariant(self) ? NULL : "invariant";
}

bool lockstep_template_format(tpl_engine *engine, lockstep_text source, const lockstep_template_style *style,
                              lockstep_text *formatted) {
    ls_tpl_begin(engine);
    lockstep_template *parsed = ls_tpl_parse(engine, LS_TEXT(""), source);
    formatter self = {.engine = engine, .parsed = parsed, .out = &engine->result, .first_edit = NO_EDIT};
    if (style) self.style = *style;
    if (!self.style.spaces) self.style.spaces = DEFAULT_SPACES;
    const char *reason = format_parsed(&self, source);
    lockstep_template_free(parsed);
    if (ls_tpl_finish(engine, !reason, formatted)) return true;
    // A limit has a code, which only a failure to parse can carry.
    engine->error.reason = engine->error.code ? "parse" : reason;
    return false;
}
