// Lists tokens: a template's for highlighting, and a bare expression's as the lexer names them.
#include "base/number.h"
#include "template/engine.h"
#include "template/escape.h"

static const char *classify(tpl_token_type previous, tpl_token_type type, tpl_token_type next) {
    switch (type) {
    case TOKEN_STRING: return "string";
    case TOKEN_NUMBER: return "number";
    case TOKEN_NULL:
    case TOKEN_TRUE:
    case TOKEN_FALSE:
    case TOKEN_IN:
    case TOKEN_KEYWORD: return "keyword";
    case TOKEN_IDENT: return next == TOKEN_LPAREN || previous == TOKEN_PIPE ? "function" : "variable";
    case TOKEN_DOT_IDENT: return next == TOKEN_LPAREN ? "function" : "property";
    case TOKEN_DOT_INDEX: return "property";
    case TOKEN_TARGET: return "variable";
    case TOKEN_WORD: return "path";
    default: return "operator";
    }
}

static lockstep_template_token *list_tag(lockstep_template_token *out, const tpl_token *tokens,
                                         const tpl_tag *tag) {
    if (tag->kind == TAG_COMMENT) {
        *out++ = (lockstep_template_token){tag->span.start, tag->span.end, "comment"};
        return out;
    }
    *out++ = (lockstep_template_token){tag->span.start, tag->body.start, "delimiter"};
    *out++ = (lockstep_template_token){tag->sigil.start, tag->sigil.end, "keyword"};
    for (uint32_t i = tag->tokens.start; i < tag->tokens.end; i++) {
        const char *type = classify(i > tag->tokens.start ? tokens[i - 1].type : TOKEN_EOF, tokens[i].type,
                                    i + 1 < tag->tokens.end ? tokens[i + 1].type : TOKEN_EOF);
        *out++ = (lockstep_template_token){tokens[i].span.start, tokens[i].span.end, type};
    }
    *out++ = (lockstep_template_token){tag->body.end, tag->span.end, "delimiter"};
    return out;
}

bool lockstep_template_tokens(tpl_engine *engine, const lockstep_template *parsed,
                              const lockstep_template_token **tokens, size_t *count) {
    ls_tpl_begin(engine);
    lockstep_template_token *list =
        ls_arena_array(&engine->work, parsed->token_count + 3 * parsed->tag_count, sizeof *list);
    *tokens = list;
    *count = 0;
    for (const tpl_tag *tag = parsed->tags; list && tag->kind != TAG_END; tag++)
        *count = (size_t)(list_tag(list + *count, parsed->tokens, tag) - list);
    return ls_tpl_finish(engine, list, NULL);
}

bool lockstep_template_tokens_json(tpl_engine *engine, const lockstep_template *parsed, lockstep_text *json) {
    const lockstep_template_token *tokens = NULL;
    size_t count = 0;
    bool listed = lockstep_template_tokens(engine, parsed, &tokens, &count);
    ls_buffer *out = &engine->result;
    ls_buffer_append_byte(out, '[');
    for (size_t i = 0; i < count; i++) {
        ls_buffer_append_string(out, i ? ",[" : "[");
        ls_number_append_integer(out, (int64_t)tokens[i].start);
        ls_buffer_append_byte(out, ',');
        ls_number_append_integer(out, (int64_t)tokens[i].end);
        ls_buffer_append_string(out, ",\"");
        ls_buffer_append_string(out, tokens[i].type);
        ls_buffer_append_string(out, "\"]");
    }
    ls_buffer_append_byte(out, ']');
    return ls_tpl_finish(engine, listed, json);
}

bool lockstep_template_expression_tokens(tpl_engine *engine, lockstep_text source, lockstep_text *json) {
#define NAME(name, spelling) #name,
    static const char *const names[] = {TPL_TOKENS(NAME)};
#undef NAME
    ls_tpl_begin(engine);
    lockstep_template *parsed = ls_tpl_parse_bare(engine, source);
    if (!parsed) return ls_tpl_finish(engine, false, json);
    ls_buffer *out = &engine->result;
    for (size_t i = 0; i < parsed->token_count; i++) {
        ls_buffer_format(out, "%c{\"type\":\"%s\",\"value\":", i ? ',' : '[', names[parsed->tokens[i].type]);
        ls_tpl_append_json_string(out, tpl_source_text(parsed, parsed->tokens[i].span), false);
        ls_buffer_append_byte(out, '}');
    }
    ls_buffer_append_byte(out, ']');
    lockstep_template_free(parsed);
    return ls_tpl_finish(engine, true, json);
}
