// What the stages of one parse share. They are, for each document of the stream (stream.c):
//
//   text to outline:   layout.c, with scalar.c and marks.c, pushes tokens into outline.c
//   outline to value:  evaluate.c, with resolve.c and mapping.c
//   value to JSON:     fault.c refuses what JSON cannot hold
//
// For an ordinary document, direct.c stands in for the first two.
//
// A function that returns false has left its reason here or in the meter.
#ifndef LOCKSTEP_YAML_JOB_H
#define LOCKSTEP_YAML_JOB_H

#include "base/arena.h"
#include "base/buffer.h"

// Go's bound on each of: open brackets, levels of indentation, and the depth of the JSON.
enum { YAML_MAX_DEPTH = 10000 };

enum { YAML_BYTES_PER_STEP = 64 };

typedef struct yaml_job {
    ls_meter *meter;
    ls_arena *arena; // lives as long as the result
    ls_buffer scratch;
    size_t expansion_left;
    bool tries_directly;

    bool failed;
    ls_buffer message;
    size_t line; // of the fault in its document, from 1; 0 for none
} yaml_job;

// Records a fault of the YAML reader, unless there is one already, and returns false.
__attribute__((cold, format(printf, 3, 4))) bool yaml_fail(yaml_job *self, size_t line, const char *format,
                                                           ...);

// Moves the scratch buffer's contents to the arena.
static inline bool yaml_keep_scratch(yaml_job *self, lockstep_text *out) {
    if (self->scratch.failed) return false;
    *out = ls_arena_text(self->arena, ls_buffer_text(&self->scratch));
    ls_buffer_clear(&self->scratch);
    return out->data != NULL;
}

// A growing stack on the meter. All zeros is empty.
#define YAML_STACK(type)                                                                                     \
    struct {                                                                                                 \
        type *items; /* NOLINT(bugprone-macro-parentheses) */                                                \
        size_t count, capacity;                                                                              \
    }

static inline bool yaml_stack_grow(ls_meter *meter, void *items_field, size_t *capacity, size_t needed,
                                   size_t item_size) {
    void *items = NULL;
    memcpy(&items, items_field, sizeof items);
    items = ls_reserve(meter, items, capacity, needed < 32 ? 32 : needed, item_size);
    if (items) memcpy(items_field, &items, sizeof items);
    return items != NULL;
}

// Whether there is now room for `extra` more items.
#define YAML_RESERVE(meter, stack, extra)                                                                    \
    (__builtin_expect((stack).count + (extra) <= (stack).capacity, 1) ||                                     \
     yaml_stack_grow((meter), &(stack).items, &(stack).capacity, (stack).count + (extra),                    \
                     sizeof *(stack).items))
#define YAML_PUSH(meter, stack, ...)                                                                         \
    (YAML_RESERVE(meter, stack, 1) && ((stack).items[(stack).count] = (__VA_ARGS__), (stack).count++, true))
#define YAML_TOP(stack) (&(stack).items[(stack).count - 1])
#define YAML_FREE(meter, stack) ls_free((meter), (stack).items, (stack).capacity * sizeof *(stack).items)

#endif
