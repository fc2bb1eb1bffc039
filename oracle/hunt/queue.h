// The memory that a hunt's supervisor shares with one fuzzer child. It outlasts the child, so that one
// that crashes can be replaced without losing or repeating anything.
#ifndef LOCKSTEP_HUNT_QUEUE_H
#define LOCKSTEP_HUNT_QUEUE_H

#include "hunt/fuzzer.h"

#include <limits.h>
#include <stdatomic.h>
#include <sys/types.h>

// The child finds the memory under the path in this variable.
#define QUEUE_VARIABLE "LOCKSTEP_QUEUE"

// A corpus file with this name, and then its hash, was favoured.
#define FAVORED_PREFIX "favored-"

enum {
    QUEUE_TIMEOUT_SECONDS = 10, // for one run of the C engine
    QUEUE_MAX_INPUT = 1 << 20,  // AFL++'s own limit
    QUEUE_RING_BYTES = 16 << 20,
    QUEUE_SEEN_WORDS = 1 << 22,
    QUEUE_SET_SLOTS = 1 << 14,
    QUEUE_NOT_FOUND = -1,
};

// Hashes of texts. It takes no more once it is half full. One process adds, and any may look.
typedef struct hash_set {
    _Atomic uint64_t slots[QUEUE_SET_SLOTS];
    size_t count;
} hash_set;

bool hash_set_add(hash_set *self, uint64_t hash);
int hash_set_find(const hash_set *self, uint64_t hash); // its slot, or QUEUE_NOT_FOUND

typedef struct queue {
    // Written once, by the supervisor.
    uint64_t layout;
    pid_t supervisor;
    fuzzer_mode mode;
    bool next;
    char language[PATH_MAX], op[64], without[4096], corpus[PATH_MAX];
    size_t max_length, context_length;

    // The supervisor's.
    _Atomic bool closing;
    _Atomic uint64_t taken; // bytes of the ring
    hash_set favored;

    // The child's.
    _Atomic uint64_t queued;
    _Atomic uint64_t runs, limited;
    _Atomic size_t edges, corpus_size; // with AFL++
    int64_t rejections_allowed;
    bool is_running; // still set at the start of a run, it says that the last one died
    time_t started;
    size_t input_length;
    char input[QUEUE_MAX_INPUT];
    hash_set fatal;
    size_t seen_count;
    uint64_t seen[QUEUE_SEEN_WORDS]; // a Bloom filter
    char ring[QUEUE_RING_BYTES];

    char context[];
} queue;

// For the supervisor. NULL, with errno, on failure. Keep `*descriptor` open while children may attach.
queue *queue_create(const fuzzer_setup *setup, int *descriptor);

// For the child. NULL outside a hunt. If the memory is unusable it says why and exits.
queue *queue_attach(void);

void queue_release(queue *self);

uint64_t queue_hash(lockstep_text text);

// A text that was noted is always found, until tens of millions have been. One that was not may be.
bool queue_has_seen(const queue *self, uint64_t hash);
void queue_note_seen(queue *self, uint64_t hash);

// Sleeps while the supervisor has plenty to do.
void queue_await_demand(const queue *self);

// False if the answer is too large.
bool queue_push(queue *self, lockstep_text text, const answer *given);

// False if it is empty. The texts are copied to `arena`.
bool queue_pop(queue *self, ls_arena *arena, lockstep_text *text, answer *given);

// Writes a corpus file named `prefix` and the text's hash. A failure only costs the fuzzer a hint.
void queue_save_in_corpus(const queue *self, const char *prefix, lockstep_text text);

#endif
