// The engine's state, and how its parts report an error.
//
// A part that fails either records the language's error with ls_tpl_fail, or just returns because the
// meter has stopped. The entry point's ls_tpl_finish then turns the meter's reason into the error.
#ifndef LOCKSTEP_TEMPLATE_ENGINE_H
#define LOCKSTEP_TEMPLATE_ENGINE_H

#include "base/table.h"
#include "template/tree.h"

enum { TPL_MESSAGE_SIZE = 256 };

typedef struct tpl_host_function {
    lockstep_template_function *function;
    void *data;
} tpl_host_function;

// A name that the loader has answered.
typedef struct tpl_loaded {
    lockstep_template *parsed; // NULL if it has no source that parses
    uint64_t version;
} tpl_loaded;

typedef struct lockstep_template_engine {
    ls_meter meter;
    lockstep_template_limits limits;
    lockstep_template_loader loader;
    char open, close;
    bool runs_slowly; // without quick.c, so that tests can check that it changes nothing

    ls_arena lasting;   // holds these two tables
    ls_table functions; // of tpl_host_function
    ls_table loaded;    // of tpl_loaded

    // Working memory, kept between calls so that an everyday render allocates nothing.
    ls_buffer result;
    ls_buffer text;  // the string that is being built
    ls_buffer stack; // of values: arguments and the members of literals
    ls_arena work;   // what lasts one call
    lockstep_template_store scratch;

    bool failed;
    lockstep_template_error error;
    ls_buffer error_name;
    char message[TPL_MESSAGE_SIZE];
} tpl_engine;

// Every entry point begins with the one and returns through the other. `result` may be NULL, and
// otherwise gets the engine's result buffer.
void ls_tpl_begin(tpl_engine *self);
bool ls_tpl_finish(tpl_engine *self, bool succeeded, lockstep_text *result);

// The place of an error. With no `source`, only the name is known.
typedef struct tpl_place {
    lockstep_text name, source;
    tpl_span span;
} tpl_place;

static inline tpl_place tpl_place_in(const lockstep_template *parsed, tpl_span span) {
    return (tpl_place){parsed->name, parsed->source, span};
}

// Each records an error, unless the call already has one, and returns false.
__attribute__((format(printf, 4, 5), cold)) bool ls_tpl_fail(tpl_engine *self, tpl_place place, tpl_code code,
                                                             const char *format, ...);
__attribute__((format(printf, 4, 0), cold)) bool
ls_tpl_vfail(tpl_engine *self, tpl_place place, tpl_code code, const char *format, va_list arguments);
bool ls_tpl_fail_stopped(tpl_engine *self, tpl_place place);
bool ls_tpl_fail_with(tpl_engine *self, tpl_place place, tpl_value failure);

// Says of the error that is about to be recorded that it is this engine's choice, not the language's.
static inline void tpl_mark_unspecified(tpl_engine *self) {
    if (!self->failed) self->error.unspecified = true;
}

// The start of a user's text, for a "%.*s" in a message.
int ls_tpl_quoted_length(lockstep_text text);
#define TPL_QUOTED(text) ls_tpl_quoted_length(text), ((text).data ? (text).data : "")

void ls_tpl_locate(lockstep_text source, size_t offset, size_t *line, size_t *column);

#endif
