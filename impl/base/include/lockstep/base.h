// What every Lockstep engine shares: text, the allocator and the budget.
//
// In every struct here, all zeros is a valid value and means "the default".
#ifndef LOCKSTEP_BASE_H
#define LOCKSTEP_BASE_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

#ifdef __cplusplus
extern "C" {
#endif

// Borrowed bytes. NUL is data, and no terminator is promised unless a function says so.
typedef struct lockstep_text {
    const char *data;
    size_t length;
} lockstep_text;

// The one route to memory. With a NULL `resize`, an engine uses realloc and free.
typedef struct lockstep_allocator {
    // Allocates when `block` is NULL, frees when `new_size` is 0 (the result is then ignored), and
    // otherwise resizes. Blocks are aligned as malloc's are. On failure it returns NULL and leaves
    // `block` as it was.
    void *(*resize)(void *context, void *block, size_t old_size, size_t new_size);
    void *context;
} lockstep_allocator;

// What one piece of work may spend. These bounds are the embedder's; a limit that the language
// itself defines is an option of its engine, and gives the reference's error.
typedef struct lockstep_budget {
    size_t max_depth;   // nesting; 0 is the engine's default, which fits a 512 KB stack
    uint64_t max_steps; // units of work, each of roughly constant time; 0 is no bound
    size_t max_bytes;   // memory held at one time; 0 is no bound

    // Polled every few thousand steps on the working thread. Returning true ends the work.
    bool (*is_cancelled)(void *context);
    void *cancel_context;
} lockstep_budget;

// Why work ended before the language gave an answer.
typedef enum lockstep_stop {
    LOCKSTEP_STOP_NONE,
    LOCKSTEP_STOP_OUT_OF_MEMORY,
    LOCKSTEP_STOP_DEPTH,
    LOCKSTEP_STOP_STEPS,
    LOCKSTEP_STOP_BYTES,
    LOCKSTEP_STOP_CANCELLED,
} lockstep_stop;

// A constant phrase for a person, such as "out of memory".
const char *lockstep_stop_message(lockstep_stop stop);

#ifdef __cplusplus
}
#endif

#endif
