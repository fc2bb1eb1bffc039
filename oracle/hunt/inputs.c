#include "hunt/inputs.h"

#include "gen/edit.h"

#include <stdlib.h>

enum {
    BROOD = 8, // children of one parent, which share its parse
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
    MAX_CONTEXT_PATHS = 10000,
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
    size_t context_paths;

    ls_buffer chosen; // by the fuzzer
    ls_buffer parent; // that, or what stands in for it
    ls_buffer child;
    size_t brood_left;
    ls_buffer accepted[ACCEPTED_PARENTS];
    size_t accepted_count;
};

static bool is_word(lockstep_text text) {
    for (size_t i = 0; i < text.length; i++)
        if (!ls_is_letter(text.data[i]) && text.data[i] != '_' && !(i && ls_is_digit(text.data[i])))
            return false;
    return text.length > 0;
}

static void append_step(ls_buffer *path, lockstep_text key) {
    if (is_word(key) || !path->length) {
        ls_buffer_format(path, "%s%.*s", path->length ? "." : "", LS_PRINTF_TEXT(key));
        return;
    }
    ls_buffer_append_string(path, "['");
    for (size_t i = 0; i < key.length; i++)
        ls_buffer_append_repeated(path, key.data[i], 1 + (key.data[i] == '\''));
    ls_buffer_append_string(path, "']");
}

// Fills the pools that docs/grammars.md lists.
static void offer_members(inputs *self, const cJSON *container, ls_buffer *path) {
    size_t length = path->length;
    size_t index = 0;
    for (const cJSON *value = container->child; value && self->context_paths++ < MAX_CONTEXT_PATHS;
         value = value->next) {
        if (cJSON_IsObject(container)) {
            lockstep_text key = json_text(value->string, &self->passing);
            if (!length) generator_offer(self->generator, "context_name", key);
            if (is_word(key)) generator_offer(self->generator, "context_word", key);
            generator_offer(self->generator, "context_key", key);
            append_step(path, key);
        } else {
            ls_buffer_format(path, "[%zu]", index++);
        }
        const char *pool = cJSON_IsString(value)   ? "context_string"
                           : cJSON_IsNumber(value) ? "context_number"
                           : cJSON_IsArray(value)  ? "context_array"
                                                   : "context_object";
        generator_offer(self->generator, "context_path", ls_buffer_text(path));
        if (!cJSON_IsBool(value) && !cJSON_IsNull(value))
            generator_offer(self->generator, pool, ls_buffer_text(path));
        if (cJSON_IsString(value))
            generator_offer(self->generator, "context_text", json_text(value->valuestring, &self->passing));
        offer_members(self, value, path);
        path->length = length;
    }
}

static void offer_context(inputs *self, lockstep_text json) {
    cJSON *context = json_parse(json, NULL);
    ls_buffer path = harness_buffer();
    if (cJSON_IsObject(context)) offer_members(self, context, &path);
    ls_buffer_free(&path);
    cJSON_Delete(context);
}

inputs *inputs_new(const inputs_setup *setup, ls_buffer *error) {
    inputs *self = harness_allocate(1, sizeof *self);
    self->language = setup->language;
    self->lasting = self->passing = harness_arena();
    self->chosen = self->parent = self->child = harness_buffer();
    self->op = ls_arena_text(&self->lasting, ls_text_of(setup->op));

    const char *problem = NULL;
    grammar_setup wanted = {
        .name = setup->language->name, .without = setup->without, .folder = setup->grammar_folder};
    self->grammar = grammar_load(&wanted, &self->lasting, &problem);
    engine_setup engine = {.next = setup->next,
                           .context = setup->context,
                           .budget = {.max_steps = MAX_STEPS, .max_bytes = MAX_BYTES}};
    if (setup->language->hunt_steps && !self->op.length)
        engine.budget.max_steps = setup->language->hunt_steps;
    if (self->grammar) self->engine = setup->language->open(&engine);
    engine.budget.max_steps = LIGHT_STEPS;
    if (self->engine) self->light_engine = setup->language->open(&engine);
    if (!self->engine) {
        ls_buffer_append_string(error, problem ? problem : "the context is not a usable JSON object");
        inputs_delete(self);
        return NULL;
    }
    self->generator = generator_new(self->grammar, setup->op, &harness_meter);
    offer_context(self, setup->context);
    mutator_setup parts = {
        self->grammar,       self->generator,          setup->op, setup->language->spans, self->engine,
        setup->mutate_bytes, setup->language->simplest};
    self->mutator = mutator_new(&parts, &harness_meter);
    return self;
}

void inputs_delete(inputs *self) {
    if (self->engine) {
        mutator_delete(self->mutator);
        generator_delete(self->generator);
        self->language->close(self->engine);
        self->language->close(self->light_engine);
    }
    for (size_t i = 0; i < self->accepted_count; i++) ls_buffer_free(&self->accepted[i]);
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

answer inputs_run(inputs *self, lockstep_text text, ls_arena *arena, request *asked) {
    request read = read_case(self, text, arena);
    if (asked) *asked = read;
    return self->language->run(self->engine, &read, arena);
}

lockstep_text inputs_generate(inputs *self, ls_random *random, size_t max_length) {
    lockstep_text text = generator_case(self->generator, random, max_length);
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
    answer given = self->language->run(self->light_engine, &asked, &self->passing);
    if (given.status == ANSWER_ERROR) return !random_chance(random, STAND_IN_PERCENT);
    if (given.status != ANSWER_OK || given.fields[FIELD_TEXT].length + given.fields[FIELD_JSON].length >
                                         SHORT_ANSWER * (1 + parent.length / SHORT_PARENT))
        return random_chance(random, HEAVY_PERCENT);
    if (parent.length <= 2 * SHORT_PARENT) keep_as_stand_in(self, random, parent);
    return true;
}

static void start_brood(inputs *self, ls_random *random) {
    lockstep_text parent = ls_buffer_text(&self->chosen);
    if (random_chance(random, UPROOTED_PERCENT)) parent = mutator_uproot(self->mutator, random, parent);
    if (!serves_as_parent(self, random, parent) && self->accepted_count)
        parent = ls_buffer_text(&self->accepted[ls_random_below(random, self->accepted_count)]);
    assign(&self->parent, parent);
    self->brood_left = BROOD;
}

lockstep_text inputs_breed(inputs *self, ls_random *random, lockstep_text parent, size_t max_length) {
    if (!ls_text_equal(parent, ls_buffer_text(&self->child)) &&
        !ls_text_equal(parent, ls_buffer_text(&self->chosen))) {
        assign(&self->chosen, parent);
        self->brood_left = 0;
    }
    if (!self->brood_left) {
        start_brood(self, random);
    } else if (self->child.length < SHORT_PARENT && random_chance(random, GRANDCHILD_PERCENT)) {
        assign(&self->parent, ls_buffer_text(&self->child));
    }
    self->brood_left--;

    assign(&self->child, random_chance(random, GENERATED_PERCENT)
                             ? inputs_generate(self, random, max_length)
                             : inputs_mutate(self, random, ls_buffer_text(&self->parent), max_length));
    return ls_buffer_text(&self->child);
}
