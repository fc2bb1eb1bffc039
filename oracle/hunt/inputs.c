#include "hunt/inputs.h"

#include "gen/edit.h"
#include "gen/parser.h"
#include "store/corpus.h"

#include <stdlib.h>

enum {
    CHILDREN_PER_PARENT = 8, // which share its parse
    ACCEPTED_PARENTS = 256,
    GENERATED_PERCENT = 35,
    GRANDCHILD_PERCENT = 25,
    UPROOTED_PERCENT = 50,
    STAND_IN_PERCENT = 75, // of rejected parents
    // A corpus fills with inputs that are long or laborious. They cover loops more often, but are slow
    // on both sides, and so are their children: they seldom serve as parents.
    SHORT_PARENT = 160,
    SHORT_ANSWER = 1000,
    LIGHT_STEPS = 20000,
    HEAVY_PERCENT = 2,
    WHOLE_SAMPLE_PERCENT = 30,
    // An input that needs more would take the time of thousands, here and in the other implementation.
    MAX_STEPS = 1000000,
    MAX_BYTES = 64 << 20,
};

struct inputs {
    const language *language;
    lockstep_text op;
    void *engine;
    void *light_engine; // under LIGHT_STEPS
    ls_arena lasting, passing;
    const grammar *grammar;
    generator *generator;
    mutator *mutator;
    parser *parser; // of a language with a grammar and no engine
    corpus samples; // of one with neither

    ls_buffer chosen; // by the fuzzer
    ls_buffer parent; // that, or what stands in for it
    ls_buffer child;
    size_t children_left;
    ls_buffer accepted[ACCEPTED_PARENTS];
    size_t accepted_count;
};

static bool open_engines(inputs *self, const inputs_setup *setup) {
    engine_setup engine = {.next = setup->next,
                           .context = setup->context,
                           .budget = {.max_steps = MAX_STEPS, .max_bytes = MAX_BYTES}};
    if (self->language->hunt_steps && !self->op.length) engine.budget.max_steps = self->language->hunt_steps;
    self->engine = language_open(self->language, engine);
    engine.budget.max_steps = LIGHT_STEPS;
    if (self->engine && self->language->run) self->light_engine = language_open(self->language, engine);
    return self->engine != NULL;
}

// With no engine the grammar tells which inputs are valid, and with no grammar the samples are the supply.
static const char *open_substitutes(inputs *self) {
    const language *lang = self->language;
    if (lang->grammar_path) {
        const grammar *whole = language_grammar(lang, NULL, &self->lasting);
        self->parser = whole ? parser_new(whole, &harness_meter) : NULL;
        return self->parser ? NULL : "the grammar can no longer be read";
    }
    for (const char *const *path = lang->seeds; path && *path; path++)
        if (!corpus_add_path(&self->samples, *path)) return "the samples cannot be read";
    return self->samples.cases.count ? NULL : "there is neither a grammar nor a sample";
}

static void add_quick_spans(void *reader, lockstep_text source, syntax *out) {
    parser_quick_spans(reader, source, out);
}

inputs *inputs_new(const inputs_setup *setup, ls_buffer *error) {
    inputs *self = harness_allocate(1, sizeof *self);
    self->language = setup->language;
    self->lasting = self->passing = harness_arena();
    self->chosen = self->parent = self->child = harness_buffer();
    self->op = ls_arena_text(&self->lasting, ls_text_of(setup->op));
    self->samples = corpus_make(setup->language, LS_TEXT(""));

    const char *problem = NULL;
    grammar_setup wanted = language_grammar_setup(setup->language, setup->without);
    wanted.folder = setup->grammar_folder;
    self->grammar = grammar_load(&wanted, &self->lasting, &problem);
    if (!problem && !open_engines(self, setup)) problem = "the context is not a usable JSON object";
    if (!problem && !self->language->run) problem = open_substitutes(self);
    if (problem) {
        ls_buffer_append_string(error, problem);
        inputs_delete(self);
        return NULL;
    }
    self->generator = language_generator(self->grammar, setup->op, setup->context);
    mutator_setup parts = {
        self->grammar,       self->generator,          setup->op, setup->language->spans, self->engine,
        setup->mutate_bytes, setup->language->simplest};
    if (self->parser) {
        parts.spans = add_quick_spans;
        parts.engine = self->parser;
    }
    self->mutator = mutator_new(&parts, &harness_meter);
    return self;
}

void inputs_delete(inputs *self) {
    if (self->mutator) mutator_delete(self->mutator);
    if (self->generator) generator_delete(self->generator);
    if (self->parser) parser_delete(self->parser);
    if (self->engine) self->language->close(self->engine);
    if (self->light_engine) self->language->close(self->light_engine);
    for (size_t i = 0; i < self->accepted_count; i++) ls_buffer_free(&self->accepted[i]);
    corpus_free(&self->samples);
    ls_buffer_free(&self->chosen);
    ls_buffer_free(&self->parent);
    ls_buffer_free(&self->child);
    ls_arena_free(&self->passing);
    ls_arena_free(&self->lasting);
    free(self);
}

const grammar *inputs_grammar(const inputs *self) {
    return self->grammar;
}

static request read_case(const inputs *self, lockstep_text text, ls_arena *arena) {
    request read = request_from_text(text, arena);
    read.op = self->op;
    return read;
}

// A text that is too hard to parse counts as valid, since the sides may well be able to answer it.
static answer ask_grammar(inputs *self, lockstep_text input, coverage_map map) {
    uint8_t unread = 0;
    if (!map.count) map = (coverage_map){&unread, 1};
    map.counters[0] = 1; // a fuzzer refuses to run a target that shows no coverage at all
    bool is_rejected =
        self->parser && parser_cover(self->parser, input, map.counters, map.count).status == PARSE_REJECTED;
    return is_rejected ? answer_saying(ANSWER_ERROR, "not in the grammar") : (answer){.status = ANSWER_OK};
}

answer inputs_cover(inputs *self, lockstep_text text, ls_arena *arena, coverage_map map) {
    request read = read_case(self, text, arena);
    return self->language->run ? self->language->run(self->engine, &read, arena)
                               : ask_grammar(self, read.input, map);
}

answer inputs_run(inputs *self, lockstep_text text, ls_arena *arena, request *asked) {
    if (asked) *asked = read_case(self, text, arena);
    return inputs_cover(self, text, arena, (coverage_map){0});
}

// A few whole lines of a sample, or all of it. Short inputs show one thing each, and reduce quickly.
static lockstep_text draw_excerpt(const inputs *self, ls_random *random, size_t max_length) {
    lockstep_text text =
        self->samples.cases.items[ls_random_below(random, self->samples.cases.count)].asked.input;
    if (text.length <= SHORT_PARENT ||
        (text.length < max_length && random_chance(random, WHOLE_SAMPLE_PERCENT)))
        return text;
    size_t start = ls_random_below(random, text.length);
    size_t end = start + ls_random_below(random, SHORT_PARENT);
    for (size_t room = max_length / 2; start > 0 && text.data[start - 1] != '\n' && room; room--) start--;
    while (end < text.length && text.data[end] != '\n' && end - start < max_length) end++;
    return ls_text_slice(text, start, end < text.length ? end : text.length);
}

lockstep_text inputs_generate(inputs *self, ls_random *random, size_t max_length) {
    lockstep_text text =
        self->samples.cases.count
            ? mutator_mutate(self->mutator, random, draw_excerpt(self, random, max_length), max_length)
            : generator_case(self->generator, random, max_length);
    return text.data ? text : LS_TEXT("");
}

lockstep_text inputs_mutate(inputs *self, ls_random *random, lockstep_text parent, size_t max_length) {
    lockstep_text child = mutator_mutate(self->mutator, random, parent, max_length);
    return child.data ? child : inputs_generate(self, random, max_length);
}

static void assign(ls_buffer *buffer, lockstep_text text) {
    ls_buffer_clear(buffer);
    ls_buffer_append_text(buffer, text);
}

static void keep_as_stand_in(inputs *self, ls_random *random, lockstep_text parent) {
    bool has_room = self->accepted_count < ACCEPTED_PARENTS;
    size_t slot = has_room ? self->accepted_count++ : ls_random_below(random, ACCEPTED_PARENTS);
    self->accepted[slot].meter = &harness_meter;
    assign(&self->accepted[slot], parent);
}

static bool serves_as_parent(inputs *self, ls_random *random, lockstep_text parent) {
    if (ls_random_below(random, parent.length) >= SHORT_PARENT) return false;
    ls_arena_reset(&self->passing);
    request asked = read_case(self, parent, &self->passing);
    answer given = self->light_engine ? self->language->run(self->light_engine, &asked, &self->passing)
                                      : ask_grammar(self, asked.input, (coverage_map){0});
    if (given.status == ANSWER_ERROR) return !random_chance(random, STAND_IN_PERCENT);
    if (given.status != ANSWER_OK || given.fields[FIELD_TEXT].length + given.fields[FIELD_JSON].length >
                                         SHORT_ANSWER * (1 + parent.length / SHORT_PARENT))
        return random_chance(random, HEAVY_PERCENT);
    if (parent.length <= 2 * SHORT_PARENT) keep_as_stand_in(self, random, parent);
    return true;
}

static void choose_parent(inputs *self, ls_random *random) {
    lockstep_text parent = ls_buffer_text(&self->chosen);
    if (random_chance(random, UPROOTED_PERCENT)) parent = mutator_uproot(self->mutator, random, parent);
    if (!serves_as_parent(self, random, parent) && self->accepted_count)
        parent = ls_buffer_text(&self->accepted[ls_random_below(random, self->accepted_count)]);
    assign(&self->parent, parent);
    self->children_left = CHILDREN_PER_PARENT;
}

lockstep_text inputs_breed(inputs *self, ls_random *random, lockstep_text parent, size_t max_length) {
    if (!ls_text_equal(parent, ls_buffer_text(&self->child)) &&
        !ls_text_equal(parent, ls_buffer_text(&self->chosen))) {
        assign(&self->chosen, parent);
        self->children_left = 0;
    }
    if (!self->children_left) {
        choose_parent(self, random);
    } else if (self->child.length < SHORT_PARENT && random_chance(random, GRANDCHILD_PERCENT)) {
        assign(&self->parent, ls_buffer_text(&self->child));
    }
    self->children_left--;

    assign(&self->child, random_chance(random, GENERATED_PERCENT)
                             ? inputs_generate(self, random, max_length)
                             : inputs_mutate(self, random, ls_buffer_text(&self->parent), max_length));
    return ls_buffer_text(&self->child);
}
