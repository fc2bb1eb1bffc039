// What the mutator's front ends for libFuzzer and AFL++ share. If a breeder cannot be set up, it says why
// and ends the program.
#ifndef LOCKSTEP_FUZZ_BREEDER_H
#define LOCKSTEP_FUZZ_BREEDER_H

#include "hunt/inputs.h"
#include "hunt/queue.h"

typedef struct breeder {
    inputs *inputs;
    queue *queue; // NULL outside a hunt
    fuzzer_mode mode;
    ls_random random;
} breeder;

typedef size_t byte_mutator(uint8_t *data, size_t size, size_t max_size);

// For the fuzz target `name`, which is LANG or LANG_TOPIC. `mutate_bytes` may be NULL.
breeder breeder_for_target(const char *name, byte_mutator *mutate_bytes);
breeder breeder_for_hunt(queue *shared, byte_mutator *mutate_bytes);
void breeder_free(breeder *self);

// A child of `parent`, valid until the next call. In a hunt it is seldom one that has been run before.
lockstep_text breeder_next(breeder *self, lockstep_text parent, size_t max_length);

#endif
