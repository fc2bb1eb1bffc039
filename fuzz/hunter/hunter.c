#include "hunter/hunter.h"

#include "base/utf8.h"

#include <stdio.h>
#include <stdlib.h>
#include <time.h>

enum {
    // Rejected inputs mostly agree, so they get at most half of the other side's time. The allowance
    // saves up to this much, which lets a corpus through whole.
    MAX_REJECTIONS_ALLOWED = 2000,
    RUNS_PER_FREE_REJECTION = 64, // so that a hunt in which nothing is accepted still moves
};

// A fuzz target has nowhere else to keep its state.
static struct {
    breeder breeder;
    ls_arena arena;
    bool allows_bad_utf8;
} hunter;

breeder *hunter_open(byte_mutator *mutate_bytes) {
    queue *shared = queue_attach();
    if (!shared) {
        fputs("This program is a part of `lockstep hunt`, which starts it.\n", stderr);
        exit(2);
    }
    hunter.breeder = breeder_for_hunt(shared, mutate_bytes);
    hunter.arena = harness_arena();
    hunter.allows_bad_utf8 = shared->mode == FUZZER_BYTES ||
                             grammar_uses_feature(inputs_grammar(hunter.breeder.inputs), "bad_utf8");
    if (!shared->runs) shared->rejections_allowed = MAX_REJECTIONS_ALLOWED;
    return &hunter.breeder;
}

static void report_death(queue *shared) {
    lockstep_text text = ls_text(shared->input, shared->input_length);
    answer given = time(NULL) - shared->started >= QUEUE_TIMEOUT_SECONDS - 1
                       ? answer_saying(ANSWER_TIMEOUT, "the C engine did not answer in time")
                       : answer_saying(ANSWER_CRASH, "the C engine crashed");
    hash_set_add(&shared->fatal, queue_hash(text));
    queue_note_seen(shared, queue_hash(text));
    queue_push(shared, text, &given);
    shared->is_running = false;
}

static answer run_engine(queue *shared, lockstep_text text, coverage_map grammar_coverage) {
    shared->input_length = text.length;
    if (text.length) memcpy(shared->input, text.data, text.length);
    shared->started = time(NULL);
    shared->runs++;
    shared->is_running = true;
    ls_arena_reset(&hunter.arena);
    answer given = inputs_cover(hunter.breeder.inputs, text, &hunter.arena, grammar_coverage);
    shared->is_running = false;
    return given;
}

static bool is_worth_asking(queue *shared, answer_status status) {
    if (shared->mode == FUZZER_BYTES) return true;
    if (status == ANSWER_OK) {
        shared->rejections_allowed += shared->rejections_allowed < MAX_REJECTIONS_ALLOWED;
        return true;
    }
    if (shared->rejections_allowed == 0) return shared->runs % RUNS_PER_FREE_REJECTION == 0;
    shared->rejections_allowed--;
    return true;
}

hunter_run hunter_try(lockstep_text text, coverage_map grammar_coverage) {
    queue *shared = hunter.breeder.queue;
    if (shared->is_running) report_death(shared);
    uint64_t hash = queue_hash(text);
    if (hash_set_find(&shared->fatal, hash) != QUEUE_NOT_FOUND || text.length > shared->max_length ||
        (!hunter.allows_bad_utf8 && !ls_utf8_is_valid(text)))
        return (hunter_run){.favored_slot = QUEUE_NOT_FOUND};

    hunter_run run = {hash_set_find(&shared->favored, hash), queue_has_seen(shared, hash)};
    answer given = run_engine(shared, text, grammar_coverage);
    bool is_skipped = given.status == ANSWER_LIMIT || given.status == ANSWER_UNSUPPORTED;
    if (run.is_repeat || (!is_skipped && !is_worth_asking(shared, given.status))) return run;
    queue_note_seen(shared, hash);
    if (is_skipped || !queue_push(shared, text, &given)) shared->limited++;
    return run;
}
