#include "mutator/breeder.h"

#include "hunt/witness.h"
#include "targets/target.h"

#include <stdio.h>
#include <stdlib.h>

enum { TRIES_FOR_FRESH = 8 };

static const language *require_language(const char *name) {
    ls_buffer error = harness_buffer();
    const language *found = language_find(name, &error);
    if (found) return found;
    fprintf(stderr, "%s\n", ls_buffer_text(&error).data);
    exit(2);
}

static inputs *require_inputs(const inputs_setup *setup) {
    ls_buffer error = harness_buffer();
    inputs *made = inputs_new(setup, &error);
    if (made) return made;
    fprintf(stderr, "%s\n", ls_buffer_text(&error).data);
    exit(2);
}

// A target's mutator works through a copy of its language, which tells the witness what the engine is given.
static struct {
    witness *sees;
    const language *real;
    language copy;
} watched;

static answer watched_run(void *engine, const request *asked, ls_arena *arena) {
    request bare = *asked;
    bare.op.length = 0; // a target has its own
    ls_buffer text = harness_buffer();
    request_append_text(&bare, &text);
    witness_set(watched.sees, ls_buffer_text(&text));
    ls_buffer_free(&text);
    return watched.real->run(engine, asked, arena);
}

static void watched_spans(void *engine, lockstep_text source, syntax *out) {
    witness_set(watched.sees, source);
    watched.real->spans(engine, source, out);
}

static const language *watch(const language *real) {
    if (!(watched.sees = witness_attach())) return real;
    watched.real = real;
    watched.copy = *real;
    if (real->run) watched.copy.run = watched_run;
    if (real->spans) watched.copy.spans = watched_spans;
    return &watched.copy;
}

breeder breeder_for_target(const char *name, byte_mutator *mutate_bytes) {
    ls_arena arena = harness_arena();
    size_t length = strcspn(name, "_");
    const char *topic = name + length + (name[length] != '\0');
    inputs_setup setup = {watch(require_language(ls_arena_text(&arena, ls_text(name, length)).data)),
                          .mutate_bytes = mutate_bytes};
    if (*topic && language_has_op(setup.language, ls_text_of(topic))) setup.op = topic;
    setup.context = fuzz_default_context(setup.language->name);
    ls_arena_free(&arena);
    return (breeder){.inputs = require_inputs(&setup)};
}

breeder breeder_for_hunt(queue *shared, byte_mutator *mutate_bytes) {
    inputs_setup setup = {
        .language = require_language(shared->language),
        .op = shared->op[0] ? shared->op : NULL,
        .next = shared->next,
        .context = ls_text(shared->context, shared->context_length),
        .without = shared->without[0] ? shared->without : NULL,
        .mutate_bytes = mutate_bytes,
    };
    return (breeder){.inputs = require_inputs(&setup), .queue = shared, .mode = shared->mode};
}

void breeder_free(breeder *self) {
    inputs_delete(self->inputs);
    queue_release(self->queue);
}

static lockstep_text breed(breeder *self, lockstep_text parent, size_t max_length) {
    for (int tries = 1;; tries++) {
        lockstep_text child = self->mode == FUZZER_GENERATE
                                  ? inputs_generate(self->inputs, &self->random, max_length)
                                  : inputs_breed(self->inputs, &self->random, parent, max_length);
        if (!self->queue || tries == TRIES_FOR_FRESH || !queue_has_seen(self->queue, queue_hash(child)))
            return child;
    }
}

lockstep_text breeder_next(breeder *self, lockstep_text parent, size_t max_length) {
    if (watched.sees) witness_set(watched.sees, parent);
    lockstep_text child = breed(self, parent, max_length);
    if (watched.sees) witness_set(watched.sees, ls_text(NULL, 0));
    return child;
}
