// `grammar`: the language's grammar as an implementation, which accepts exactly what it describes. It has
// no output, so only its status is compared.
#include "base/utf8.h"
#include "gen/parser.h"
#include "languages/user/user.h"
#include "os/console.h"

typedef struct grammar_state {
    side base;
    parser *parser;
} grammar_state;

static bool open_grammar(side *base, const char *name) {
    (void)name;
    grammar_state *self = (grammar_state *)base;
    const language *lang = base->setup.lang;
    // What a grammar marks as invalid is there to be generated, and is no part of the language.
    const grammar *rules = lang->grammar_path ? language_grammar(lang, "invalid", &base->arena) : NULL;
    if (!rules || !(self->parser = parser_new(rules, &harness_meter)))
        return problem("%s has no grammar to hold an implementation to; name another with --against",
                       lang->path);
    return parser_is_exact(self->parser) ||
           problem(
               "%s cannot be a side: with pools, counters, <nl>, <json> or <replace>, what it describes is "
               "not exact",
               lang->grammar_path);
}

// Naming what it met keeps the reducer from slipping between an input that ends early and one with a stray
// digit.
static answer rejection(lockstep_text text, size_t offset, ls_arena *arena) {
    size_t line = 1;
    size_t line_start = 0;
    for (size_t at = 0; at < offset; at++) {
        line += text.data[at] == '\n';
        if (text.data[at] == '\n') line_start = at + 1;
    }
    size_t column = 1 + ls_utf8_count(ls_text_slice(text, line_start, offset));
    const char *found = offset < text.length
                            ? strchr(plain_kind_of(ls_text_slice(text, offset, text.length)), '.') + 1
                            : "end";
    answer given = answer_saying(
        ANSWER_ERROR, arena_format(arena, "the grammar allows no %s at %zu:%zu", found, line, column));
    given.fields[FIELD_STAGE] = LS_TEXT("parse");
    return given;
}

static bool receive(side *base, ls_arena *arena, answer *out) {
    lockstep_text text = side_pending(base, 0)->input;
    parse_result result = parser_check(((grammar_state *)base)->parser, text);
    *out =
        result.status == PARSE_ACCEPTED ? (answer){ANSWER_OK, .fields[FIELD_KIND] = LS_TEXT(KIND_OF_NO_VALUE)}
        : result.status == PARSE_REJECTED ? rejection(text, result.offset, arena)
                                          : answer_saying(ANSWER_LIMIT, "too long or too ambiguous to parse");
    return true;
}

static void close_grammar(side *base) {
    grammar_state *self = (grammar_state *)base;
    if (self->parser) parser_delete(self->parser);
}

const side_kind grammar_side = {sizeof(grammar_state), open_grammar, receive, .close = close_grammar};
