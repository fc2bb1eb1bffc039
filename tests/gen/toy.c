#include "toy.h"

#include <stdlib.h>

static toy *open_as(grammar_setup setup, const char *op) {
    toy *self = harness_allocate(1, sizeof *self);
    self->arena = harness_arena();
    self->grammar = grammar_load(&setup, &self->arena, &self->error);
    if (self->grammar) self->generator = generator_new(self->grammar, op, &harness_meter);
    return self;
}

toy *toy_open(const char *source, const char *without, const char *op) {
    const char *folder = test_folder();
    test_write(folder, "toy.grammar", ls_text_of(source));
    return open_as((grammar_setup){.name = "toy", .without = without, .folder = folder}, op);
}

toy *toy_open_file(const char *name, const char *source, const char *without) {
    return open_as((grammar_setup){.without = without, .path = name, .text = ls_text_of(source)}, NULL);
}

parser *toy_parser(toy *self) {
    if (!self->parser) self->parser = parser_new(self->grammar, &harness_meter);
    return self->parser;
}

const char *toy_accepted(toy *self, const char *texts) {
    const char *kept = "";
    for (; *texts; texts += *texts == '|') {
        lockstep_text text = ls_text(texts, strcspn(texts, "|"));
        if (parser_check(toy_parser(self), text).status == PARSE_ACCEPTED)
            kept = test_format("%s%s%.*s", kept, *kept ? "|" : "", LS_PRINTF_TEXT(text));
        texts += text.length;
    }
    return kept;
}

void toy_close(toy *self) {
    if (self->parser) parser_delete(self->parser);
    if (self->generator) generator_delete(self->generator);
    ls_arena_free(&self->arena);
    free(self);
}

void text_set_add(text_set *self, lockstep_text text) {
    for (size_t i = 0; i < self->texts.count; i++)
        if (ls_text_is(text, self->texts.items[i])) return;
    *LIST_ADD(&self->texts) = test_format("%.*s", LS_PRINTF_TEXT(text));
}

static int compare_strings(const void *left, const void *right) {
    return strcmp(*(const char *const *)left, *(const char *const *)right);
}

const char *text_set_take(text_set *self) {
    if (!self->texts.count) return "";
    qsort((void *)self->texts.items, self->texts.count, sizeof(const char *), compare_strings);
    const char *joined = self->texts.items[0];
    for (size_t i = 1; i < self->texts.count; i++)
        joined = test_format("%s|%s", joined, self->texts.items[i]);
    free((void *)self->texts.items);
    *self = (text_set){0};
    return joined;
}
