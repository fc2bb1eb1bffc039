// Runs templates for the tests, with the result as one string.
#ifndef LOCKSTEP_TESTS_TEMPLATE_RIG_H
#define LOCKSTEP_TESTS_TEMPLATE_RIG_H

#include "support/support.h"

#include <lockstep/template.h>

// The entry is named "t".
typedef struct scene {
    const char *source;
    const char *data, *definitions, *environment; // JSON
    const char *files[12];                        // names and sources in turn
    lockstep_template_options options;
} scene;

// "CODE NAME:LINE:COLUMN" without the code's "E_", or why the budget stopped the work.
const char *describe_error(const lockstep_template_engine *engine);

// The output, or the error.
const char *play(const scene *self);

lockstep_template_found load_from_scene(void *context, lockstep_text name, lockstep_template_source *source);

// `head`, `count` times `middle`, and `tail`.
const char *repeat(const char *head, const char *middle, size_t count, const char *tail);

// After the source come the fields that follow it in order, or designated ones:
// CHECK("what it gives", "source", "{\"data\": 1}", .files = {"name", "source"})
#define CHECK(expected, ...) assert_string_equal(play(&(scene){.source = __VA_ARGS__}), expected)

#endif
