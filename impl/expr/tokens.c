// The token stream of @actions/expressions. It knows no grammar, and takes JavaScript's numbers.
#include "base/number.h"
#include "base/utf8.h"
#include "chars.h"
#include "engine.h"

typedef struct scanner {
    const char *at;
    const char *end;
    bool after_dot;
    bool after_target; // a dot here selects a property, and does not begin a number
} scanner;

// Longer spellings come first.
static const struct {
    lockstep_text spelling;
    const char *type;
} symbols[] = {
    {LS_TEXT_INIT("!="), "BANG_EQUAL"},  {LS_TEXT_INIT("=="), "EQUAL_EQUAL"},
    {LS_TEXT_INIT("<="), "LESS_EQUAL"},  {LS_TEXT_INIT(">="), "GREATER_EQUAL"},
    {LS_TEXT_INIT("&&"), "AND"},         {LS_TEXT_INIT("||"), "OR"},
    {LS_TEXT_INIT("("), "LEFT_PAREN"},   {LS_TEXT_INIT(")"), "RIGHT_PAREN"},
    {LS_TEXT_INIT("["), "LEFT_BRACKET"}, {LS_TEXT_INIT("]"), "RIGHT_BRACKET"},
    {LS_TEXT_INIT(","), "COMMA"},        {LS_TEXT_INIT("."), "DOT"},
    {LS_TEXT_INIT("!"), "BANG"},         {LS_TEXT_INIT("<"), "LESS"},
    {LS_TEXT_INIT(">"), "GREATER"},      {LS_TEXT_INIT("*"), "STAR"},
};

static unsigned base_of(char prefix) {
    switch (prefix | 0x20) {
    case 'x': return 16;
    case 'o': return 8;
    case 'b': return 2;
    default: return 0;
    }
}

static bool is_javascript_number(lockstep_text word) {
    unsigned base = word.length > 2 && word.data[0] == '0' ? base_of(word.data[1]) : 0;
    if (base == 0) {
        double value = 0;
        return ls_number_parse(word, &value) == word.length || ls_text_is(word, "+Infinity") ||
               ls_text_is(word, "-Infinity");
    }
    for (size_t i = 2; i < word.length; i++) {
        if ((unsigned)ls_hex_value(word.data[i]) >= base) return false;
    }
    return true;
}

static lockstep_text take_word(scanner *self, bool is_number) {
    const char *start = self->at;
    self->at = expr_word_end(start + 1, self->end, is_number, EXPR_SPACES_JAVASCRIPT);
    return ls_text(start, (size_t)(self->at - start));
}

static const char *type_of_word(lockstep_text word, bool after_dot) {
    if (!expr_is_name(word.data, word.length)) return NULL;
    if (after_dot) return "IDENTIFIER";
    if (ls_text_is(word, "true")) return "TRUE";
    if (ls_text_is(word, "false")) return "FALSE";
    if (ls_text_is(word, "null")) return "NULL";
    return ls_text_is(word, "NaN") || ls_text_is(word, "Infinity") ? "NUMBER" : "IDENTIFIER";
}

// Passes over one token, and returns its type; NULL if it is not valid.
static const char *scan(scanner *self) {
    char first = *self->at;
    if (first == '\'') {
        const char *end = expr_string_end(self->at, self->end);
        self->at = end != NULL ? end : self->end;
        return end != NULL ? "STRING" : NULL;
    }
    if (ls_is_digit(first) || first == '+' || first == '-' || (first == '.' && !self->after_target))
        return is_javascript_number(take_word(self, true)) ? "NUMBER" : NULL;
    lockstep_text rest = ls_text(self->at, (size_t)(self->end - self->at));
    for (size_t i = 0; i < LS_COUNT(symbols) && !ls_is_letter(first); i++) {
        if (ls_text_starts_with(rest, symbols[i].spelling)) {
            self->at += symbols[i].spelling.length;
            return symbols[i].type;
        }
    }
    return type_of_word(take_word(self, false), self->after_dot);
}

// The library counts a line break inside a string as a line, but lets the column run on, and gives
// both ends of a token the line on which it ends.
static void place(lockstep_expr_token *token, lockstep_text lexeme, lockstep_expr_position *position) {
    for (size_t i = 0; i < lexeme.length; i++) position->line += lexeme.data[i] == '\n';
    token->start = *position;
    position->column += (int)ls_utf8_utf16_length(lexeme);
    token->end = *position;
}

static bool tokenize(lockstep_expr_engine *engine, lockstep_text source, lockstep_expr_token *tokens,
                     size_t *count) {
    scanner self = {.at = source.data, .end = source.data + source.length};
    lockstep_expr_position position = {0, 0};
    // The end of the input starts where the last token or blank did, even on the line before.
    int last_start = 0;
    while (self.at < self.end) {
        const char *start = self.at;
        last_start = position.column;
        if (*start == ' ' || *start == '\t' || *start == '\r' || *start == '\n') {
            position.column++;
            if (*self.at++ == '\n') {
                position = (lockstep_expr_position){position.line + 1, 0};
                last_start = -1;
            }
            continue;
        }
        lockstep_expr_token *token = &tokens[(*count)++];
        token->type = scan(&self);
        token->span = (lockstep_expr_span){(size_t)(start - source.data), (size_t)(self.at - source.data)};
        if (token->type == NULL) return expr_fail_token(engine, "Unexpected symbol", source, token->span);
        place(token, ls_text_slice(source, token->span.start, token->span.end), &position);
        self.after_dot = strcmp(token->type, "DOT") == 0;
        self.after_target =
            *start == ')' || *start == ']' || *start == '*' || strcmp(token->type, "IDENTIFIER") == 0;
    }
    tokens[(*count)++] =
        (lockstep_expr_token){"EOF", {source.length, source.length}, {position.line, last_start}, position};
    return true;
}

lockstep_expr_status lockstep_expr_tokenize(lockstep_expr_engine *engine, const char *source, size_t length,
                                            const lockstep_expr_token **tokens, size_t *count) {
    expr_begin(engine);
    *tokens = NULL;
    *count = 0;
    lockstep_text text = ls_text(length > 0 ? source : "", length);
    if (!expr_check_source(engine, text, "ErrorExceededMaxLength")) return expr_failure(engine);
    lockstep_expr_token *list = ls_arena_array(&engine->arena, length + 1, sizeof *list);
    size_t found = 0;
    if (list == NULL || !tokenize(engine, text, list, &found)) return expr_failure(engine);
    *tokens = list;
    *count = found;
    return LOCKSTEP_EXPR_OK;
}
