// Scans a source for tags, and links those of each if and loop.
#include "base/file.h"
#include "base/utf8.h"
#include "template/expression.h"
#include "template/quick.h"
#include "template/tags.h"
#include "template/text.h"

typedef struct scanner {
    tpl_parser parser;
    ls_buffer branches; // for each open construct, the position of the tag that began its current branch
    ls_buffer escapes;  // the offset of each backslash that is dropped
} scanner;

typedef struct wrapper {
    const char *opener, *end;
} wrapper;

static const wrapper wrappers[] = {{"\"", "\""}, {"'", "'"}, {"/*", "*/"}, {"<!--", "-->"}};

static bool starts_with(const tpl_parser *parser, uint32_t at, const char *prefix) {
    return strncmp(parser->source + at, prefix, strlen(prefix)) == 0;
}

// ---- Nesting ----

// The tag that began the innermost branch, or NULL if nothing is open.
static tpl_tag *open_branch(const scanner *self) {
    if (!self->branches.length) return NULL;
    const uint32_t *end = (const uint32_t *)(self->branches.data + self->branches.length);
    return &self->parser.parsed->tags[end[-1]];
}

static bool check_nesting(scanner *self, const tpl_tag *tag) {
    if (tag->kind != TAG_ELSE_IF && tag->kind != TAG_ELSE && tag->kind != TAG_CLOSE) return true;
    tpl_parser *parser = &self->parser;
    const tpl_tag *branch = open_branch(self);
    if (!branch)
        return ls_tpl_reject(
            parser, tag->kind == TAG_CLOSE ? TPL_E(PARSE_UNEXPECTED_CLOSE) : TPL_E(PARSE_ELSE_OUTSIDE_BLOCK),
            tag->span, "no if or loop is open here");
    if (tag->kind == TAG_ELSE_IF && parser->parsed->tags[branch->opener].kind != TAG_IF)
        return ls_tpl_reject(parser, TPL_E(PARSE_ELSEIF_NOT_IN_IF), tag->span,
                             "only an if can have an else-if");
    if (tag->kind == TAG_CLOSE || branch->kind != TAG_ELSE) return true;
    return ls_tpl_reject(parser,
                         tag->kind == TAG_ELSE ? TPL_E(PARSE_DUPLICATE_ELSE) : TPL_E(PARSE_ELSEIF_AFTER_ELSE),
                         tag->span, "the else must be the last branch");
}

static bool add_tag(scanner *self, tpl_tag *tag) {
    lockstep_template *parsed = self->parser.parsed;
    ls_meter *meter = &self->parser.engine->meter;
    uint32_t position = (uint32_t)parsed->tag_count;
    tpl_tag *tags = ls_reserve(meter, parsed->tags, &parsed->tag_capacity, position + 1, sizeof *tags);
    if (!tags) return false;
    parsed->tags = tags;

    bool continues = tag->kind == TAG_ELSE_IF || tag->kind == TAG_ELSE;
    tag->opener = position;
    if (continues || tag->kind == TAG_CLOSE) {
        tpl_tag *branch = open_branch(self);
        self->branches.length -= sizeof position;
        branch->next = tags[branch->opener].close = position;
        tag->opener = branch->opener;
        tag->ends_loop_body = branch->kind == TAG_LOOP;
    }
    if (continues || tpl_opens_construct(tag->kind))
        ls_buffer_append(&self->branches, &position, sizeof position);

    // Long names and paths take time to look up, so the cost follows the bytes.
    tag->cost = tag->kind == TAG_COMMENT ? 1 : 1 + (tag->body.end - tag->body.start) / 2;
    tags[parsed->tag_count++] = *tag;
    return tpl_spend(meter, tag->span.end - (position ? tags[position - 1].span.end : 0));
}

// ---- Scanning ----

// `tag` has been recognised, and begins at `start`.
static bool read_tag(scanner *self, tpl_tag *tag, uint32_t start, const wrapper *around) {
    tpl_parser *parser = &self->parser;
    parser->open_at = tag->body.start - 1;
    parser->closer_length = around ? 2 : 1;
    tag->span = (tpl_span){start, tag->sigil.end};
    tag->tokens.start = (uint32_t)parser->parsed->token_count;
    if (!check_nesting(self, tag) || !ls_tpl_read_body(parser, tag)) return false;
    tag->tokens.end = (uint32_t)parser->parsed->token_count;
    tag->body.end = parser->at - parser->closer_length;
    if (around) {
        parser->at = tpl_skip_blanks(parser, parser->at);
        if (!starts_with(parser, parser->at, around->end))
            return ls_tpl_reject(parser, TPL_E(PARSE_INVALID_WRAPPER), tag->span,
                                 "a tag that opens with %s must end with %s", around->opener, around->end);
        parser->at += (uint32_t)strlen(around->end);
    }
    tag->span.end = parser->at;
    return add_tag(self, tag);
}

// The wrapper of the tag that begins at `at`, or NULL if no wrapped tag does.
static const wrapper *recognise_wrapped(const tpl_parser *parser, uint32_t at, tpl_tag *tag) {
    for (const wrapper *around = wrappers; around < wrappers + LS_COUNT(wrappers); around++) {
        if (*around->opener != parser->source[at] || !starts_with(parser, at, around->opener)) continue;
        at = tpl_skip_blanks(parser, at + (uint32_t)strlen(around->opener));
        return parser->source[at] == parser->open && ls_tpl_recognise_tag(parser, at + 1, tag) ? around
                                                                                               : NULL;
    }
    return NULL;
}

static bool scan(scanner *self) {
    static const bool may_begin[256] = {
        ['\\'] = true, ['"'] = true, ['\''] = true, ['/'] = true, ['<'] = true};
    tpl_parser *parser = &self->parser;
    for (uint32_t at = 0; at < parser->length;) {
        char c = parser->source[at];
        const wrapper *around = NULL;
        tpl_tag tag;
        if (c != parser->open && !may_begin[(unsigned char)c]) {
            at++;
        } else if (c == '\\' && ls_tpl_recognise_tag(parser, at + 1, &tag)) {
            ls_buffer_append(&self->escapes, &at, sizeof at);
            at += 2;
        } else if (ls_tpl_recognise_tag(parser, at, &tag) || (around = recognise_wrapped(parser, at, &tag))) {
            if (!read_tag(self, &tag, at, around)) return false;
            at = parser->at;
        } else {
            at++;
        }
    }
    return true;
}

static bool add_end(scanner *self) {
    uint32_t length = self->parser.length;
    return add_tag(self, &(tpl_tag){.kind = TAG_END, .span = {length, length}});
}

static bool read_file(scanner *self) {
    tpl_parser *parser = &self->parser;
    if (!scan(self)) return false;
    const tpl_tag *branch = open_branch(self);
    if (branch)
        return ls_tpl_reject(parser, TPL_E(PARSE_UNCLOSED_BLOCK), parser->parsed->tags[branch->opener].span,
                             "this tag has no %c/%c to close it", parser->open, parser->close);
    return add_end(self) &&
           ls_tpl_attach_texts(parser->parsed, (const uint32_t *)self->escapes.data,
                               self->escapes.length / sizeof(uint32_t), &parser->engine->text);
}

static bool read_bare_expression(scanner *self) {
    tpl_parser *parser = &self->parser;
    tpl_span whole = {0, parser->length};
    ls_tpl_lexer_start(parser);
    tpl_tag echo = {.kind = TAG_ECHO, .expr = ls_tpl_parse_expression(parser), .span = whole, .body = whole};
    return echo.expr && ls_tpl_expect(parser, TOKEN_EOF, "the end") && add_tag(self, &echo) && add_end(self);
}

// ---- Templates ----

void lockstep_template_free(lockstep_template *parsed) {
    if (!parsed) return;
    ls_meter *meter = parsed->arena.meter;
    ls_free(meter, parsed->tags, parsed->tag_capacity * sizeof *parsed->tags);
    ls_free(meter, parsed->tokens, parsed->token_capacity * sizeof *parsed->tokens);
    ls_free(meter, parsed->variables, parsed->variable_capacity * sizeof *parsed->variables);
    ls_arena_free(&parsed->arena);
    ls_free(meter, parsed, sizeof *parsed);
}

static bool fill_template(tpl_engine *engine, lockstep_template *parsed, lockstep_text name,
                          lockstep_text source, bool (*read)(scanner *)) {
    if (source.length > LS_FILE_LIMIT)
        return ls_tpl_fail(engine, (tpl_place){.name = name}, TPL_E(RUNTIME_LIMIT),
                           "the source is over 256 MiB");
    parsed->name = ls_arena_text(&parsed->arena, name);
    parsed->source = ls_tpl_keep_text(parsed, source);
    if (!parsed->name.data || !parsed->source.data) return false;
    scanner self = {.parser = {.engine = engine,
                               .parsed = parsed,
                               .source = parsed->source.data,
                               .length = (uint32_t)source.length,
                               .open = engine->open,
                               .close = engine->close},
                    .branches = ls_buffer_make(&engine->meter),
                    .escapes = ls_buffer_make(&engine->meter)};
    uint32_t valid = (uint32_t)ls_utf8_valid_prefix(source);
    bool succeeded = valid == source.length ? read(&self)
                                            : ls_tpl_reject(&self.parser, TPL_E(LEX_INVALID_UTF8),
                                                            (tpl_span){valid, valid + 1}, "invalid UTF-8");
    ls_buffer_free(&self.branches);
    ls_buffer_free(&self.escapes);
    return succeeded;
}

static lockstep_template *parse_with(tpl_engine *engine, lockstep_text name, lockstep_text source,
                                     bool (*read)(scanner *)) {
    lockstep_template *parsed = ls_allocate(&engine->meter, sizeof *parsed);
    if (parsed) *parsed = (lockstep_template){.arena = ls_arena_make(&engine->meter)};
    if (parsed && fill_template(engine, parsed, name, source, read) && !engine->meter.stop) {
        ls_tpl_plan_quick_runs(parsed);
        return parsed;
    }
    lockstep_template_free(parsed);
    ls_tpl_fail_stopped(engine, (tpl_place){.name = name});
    return NULL;
}

lockstep_template *ls_tpl_parse(tpl_engine *engine, lockstep_text name, lockstep_text source) {
    lockstep_text unmarked = ls_utf8_skip_bom(source);
    lockstep_template *parsed = parse_with(engine, name, unmarked, read_file);
    // Whether this one column counts the mark is open.
    if (unmarked.length < source.length && engine->error.code == TPL_E(LEX_INVALID_UTF8) &&
        engine->error.line == 1)
        engine->error.unspecified = true;
    return parsed;
}

lockstep_template *ls_tpl_parse_bare(tpl_engine *engine, lockstep_text source) {
    return parse_with(engine, LS_TEXT(""), source, read_bare_expression);
}

bool lockstep_template_parse(tpl_engine *engine, lockstep_text name, lockstep_text source,
                             lockstep_template **parsed) {
    ls_tpl_begin(engine);
    *parsed = ls_tpl_parse(engine, name, source);
    return ls_tpl_finish(engine, *parsed, NULL);
}
