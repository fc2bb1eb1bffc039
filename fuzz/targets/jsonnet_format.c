// Formats the input, which must keep the value of a program that has one. An input of odd length is for
// `c-next`.
#include "jsonnet/syntax/lexer.h"
#include "languages/jsonnet/tools.h"
#include "targets/target.h"

#include <assert.h>

static const lockstep_budget budget = {.max_steps = 300000, .max_bytes = 64 << 20};

static answer run(const request *asked, bool next, ls_arena *arena) {
    static const language *jsonnet;
    static jsonnet_engine *engine;
    if (!jsonnet) engine = (jsonnet = language_named("jsonnet"))->open(&(engine_setup){.budget = budget});
    engine->next = next;
    return jsonnet->run(engine, asked, arena);
}

// Does it have a carriage return, or nothing after its first indentation?
static bool is_fragile_block(lockstep_text block) {
    const char *first = memchr(block.data, '\n', block.length);
    first += strspn(first, "\n");
    return first[strspn(first, " \t")] == '\n' || memchr(block.data, '\r', block.length);
}

typedef enum damage { NONE, MAY_NOT_PARSE, MAY_CHANGE } damage;

// go-jsonnet's formatter damages some programs, and so this one does. docs/jsonnet-format.md lists them.
static damage expected_damage(lockstep_text source, const lockstep_jsonnet_format_options *options) {
    if (options->strip == LOCKSTEP_JSONNET_STRIP_ALL_BUT_COMMENTS) return MAY_CHANGE;
    damage worst = NONE;
    jast_lexer lexer;
    uint8_t before = JAST_TOKEN_END, earlier = JAST_TOKEN_END;
    for (jast_lexer_start(&lexer, source, options->next); lexer.token.kind > JAST_TOKEN_INVALID;
         jast_lexer_advance(&lexer)) {
        jast_token token = lexer.token;
        bool ends_operand = before == JAST_TOKEN_NAME || before == JAST_TOKEN_NUMBER ||
                            before == JAST_TOKEN_STRING || before == JAST_TOKEN_CLOSE_BRACE ||
                            before == JAST_TOKEN_CLOSE_BRACKET || before == JAST_TOKEN_CLOSE_PAREN ||
                            before == JAST_TOKEN_DOLLAR || before >= JAST_TOKEN_FALSE;
        if (options->explicit_plus && ends_operand && token.kind == JAST_TOKEN_OPEN_BRACE) return MAY_CHANGE;
        if (token.kind == JAST_TOKEN_STRING && token.detail == JAST_TEXT_BLOCK &&
            is_fragile_block(ls_text_slice(source, token.range.begin, token.range.end)))
            return MAY_CHANGE;
        bool is_colon = token.kind == JAST_TOKEN_OPERATOR && token.detail >= JAST_SIGN_COLON;
        if ((before == JAST_TOKEN_NUMBER &&
             (token.kind == JAST_TOKEN_DOT || token.kind == JAST_TOKEN_OPEN_BRACKET)) ||
            (before == JAST_TOKEN_DOLLAR && is_colon) ||
            (earlier == JAST_TOKEN_STRING && before == JAST_TOKEN_CLOSE_BRACKET &&
             (token.kind == JAST_TOKEN_OPERATOR || token.kind == JAST_TOKEN_OPEN_PAREN)))
            worst = MAY_NOT_PARSE;
        earlier = before;
        before = token.kind;
    }
    return worst;
}

static void check_format(request asked, bool next, ls_arena *arena) {
    lockstep_jsonnet_format_options options = {.next = next};
    if (!jsonnet_read_format_options(asked.options, &options)) return;
    asked.op = LS_TEXT("format");
    answer formatted = run(&asked, next, arena);
    asked.op = LS_TEXT("");
    answer before = run(&asked, next, arena);
    if (formatted.status == ANSWER_ERROR) assert(before.status != ANSWER_OK);
    if (formatted.status != ANSWER_OK || before.status != ANSWER_OK) return;
    damage expected = expected_damage(asked.input, &options);
    if (expected == MAY_CHANGE) return;
    asked.input = formatted.fields[FIELD_TEXT];
    answer after = run(&asked, next, arena);
    if (expected == MAY_NOT_PARSE && ls_text_is(after.fields[FIELD_STAGE], "parse")) return;
    assert(after.status == ANSWER_LIMIT ||
           ls_text_equal(after.fields[FIELD_TEXT], before.fields[FIELD_TEXT]));
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size) {
    ls_arena arena = harness_arena();
    check_format(request_from_text(ls_text((const char *)data, size), &arena), size % 2, &arena);
    ls_arena_free(&arena);
    return 0;
}
