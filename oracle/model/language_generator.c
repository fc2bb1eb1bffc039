// Fills a generator's pools with the names, texts and paths of a context. docs/grammars.md lists them.
#include "model/language.h"

enum { MAX_PATHS = 10000, MAX_STEP_LENGTH = 1000 };

typedef struct context_walk {
    const grammar *grammar;
    generator *generator;
    ls_arena arena;
    ls_buffer path;
    size_t paths;
} context_walk;

static bool is_word(lockstep_text text) {
    for (size_t i = 0; i < text.length; i++)
        if (!ls_is_letter(text.data[i]) && text.data[i] != '_' && !(i && ls_is_digit(text.data[i])))
            return false;
    return text.length > 0;
}

// The grammar says how a step is written. False if it has no way to write this one.
static bool append_step(context_walk *self, const char *rule, lockstep_text step) {
    piece_order order = {.rule = grammar_find(self->grammar, rule), .max_length = MAX_STEP_LENGTH};
    if (!order.rule) order.rule = grammar_find(self->grammar, arena_format(&self->arena, "common.%s", rule));
    generator_begin(self->generator, 0);
    generator_push(self->generator, "step", step);
    lockstep_text written =
        order.rule ? generator_piece(self->generator, &(ls_random){0}, &order) : (lockstep_text){0};
    ls_buffer_append_text(&self->path, written);
    return written.data != NULL;
}

static bool offer_key(context_walk *self, lockstep_text key) {
    bool is_top = !self->path.length;
    if (is_top) generator_offer(self->generator, "context_name", key);
    if (is_word(key)) generator_offer(self->generator, "context_word", key);
    generator_offer(self->generator, "context_key", key);
    return append_step(self, is_top ? "step_name" : is_word(key) ? "step_word" : "step_key", key);
}

static void offer_members(context_walk *self, const cJSON *container) {
    size_t length = self->path.length;
    size_t index = 0;
    for (const cJSON *value = container->child; value && self->paths++ < MAX_PATHS; value = value->next) {
        bool has_path =
            cJSON_IsObject(container)
                ? offer_key(self, json_text(value->string, &self->arena))
                : append_step(self, "step_index", ls_text_of(arena_format(&self->arena, "%zu", index++)));
        if (!has_path) continue;
        const char *pool = cJSON_IsString(value)   ? "context_string"
                           : cJSON_IsNumber(value) ? "context_number"
                           : cJSON_IsArray(value)  ? "context_array"
                                                   : "context_object";
        generator_offer(self->generator, "context_path", ls_buffer_text(&self->path));
        if (!cJSON_IsBool(value) && !cJSON_IsNull(value))
            generator_offer(self->generator, pool, ls_buffer_text(&self->path));
        if (cJSON_IsString(value))
            generator_offer(self->generator, "context_text", json_text(value->valuestring, &self->arena));
        offer_members(self, value);
        self->path.length = length;
    }
}

generator *language_generator(const grammar *rules, const char *op, lockstep_text context) {
    context_walk walk = {rules, generator_new(rules, op, &harness_meter), harness_arena(),
                         .path = harness_buffer()};
    cJSON *values = json_parse(context, NULL);
    if (cJSON_IsObject(values)) offer_members(&walk, values);
    generator_begin(walk.generator, 0);
    cJSON_Delete(values);
    ls_buffer_free(&walk.path);
    ls_arena_free(&walk.arena);
    return walk.generator;
}
