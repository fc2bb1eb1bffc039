// A side is one implementation of one language, whatever its form: `c`, `recorded:js`, `exec:...`.
// Requests are sent ahead, and their answers are received in order. One thread at a time.
#ifndef LOCKSTEP_SIDES_SIDE_H
#define LOCKSTEP_SIDES_SIDE_H

#include "model/trial.h"
#include "store/corpus.h"

enum { SIDE_DEFAULT_TIMEOUT = 10 };

// How the message of a crash starts when the harness cut off an answer. It is no answer of the oracle's.
#define SIDE_FLOOD_MESSAGE "its reply is longer than 16 MiB"

// What it points to outlives the side.
typedef struct side_setup {
    const language *lang;
    lockstep_text context; // the named values for requests that bring none
    const char *op;        // the run's; NULL for the default
    double timeout;        // seconds for one case
    int jobs;              // how many cases a command runs at once
} side_setup;

typedef struct side side;

// One form. Its `open` embeds a `side` at the start of a larger, zeroed allocation of `size` bytes.
typedef struct side_kind {
    size_t size;
    bool (*open)(side *self, const char *argument);                // `argument` follows the form's colon
    bool (*receive)(side *self, ls_arena *arena, answer *out);     // for side_pending(self, 0)
    void (*flush)(side *self);                                     // optional: starts on what was sent
    bool (*add_cases)(side *self, lockstep_text op, corpus *into); // optional: those it has answers to
    void (*close)(side *self);                                     // also after a failed `open`
} side_kind;

// How a name selects a kind. One that ends in a colon takes an argument. Tables end with a row of zeros.
typedef struct side_form {
    const char *form;
    const side_kind *kind;
} side_form;

struct side {
    const side_kind *kind;
    side_setup setup; // the timeout may be changed between cases
    ls_arena arena;

    const char *name;              // as the user gave it
    const char *identity;          // the name without `recorded:`
    const char *declared_name;     // in its hello; NULL if it has none
    const char *version, *runtime; // NULL if unknown
    const char *lacks;             // grammar features that it declares it lacks, with commas; or NULL
    bool lacks_language;           // it opened, but cannot be asked
    bool is_engine;                // `c` or `c-next`
    bool is_recorded;              // it cannot answer a new case
    bool is_text_only;             // its answers have a status and a text, and nothing else to compare
    bool starts_per_case;
    bool may_always_fail; // set it if it is asked only about cases that may well kill it
    bool is_quiet;        // set it to keep failures of single cases off the console

    bool has_answered; // with anything but a failure that the harness had to report
    size_t failures;   // before that
    size_t restarts;
    LIST(const request *) pending;
    size_t first_pending;
};

// NULL, having said why, if it cannot be opened.
side *side_open(const char *name, const side_setup *setup);
void side_close(side *self);

// The name under which an oracle's stored answers are a side.
const char *side_recorded_name(const char *oracle, ls_arena *arena);

// A sentence for a side that lacks its language.
const char *side_lack(const side *self, ls_arena *arena);

// Whether a case that brings an answer has that of `c`, and this side is the reference.
bool side_takes_stand_in(const side *self, const corpus_case *fixture);

// `asked` stays valid until its answer is received. Nothing need happen before side_flush or side_receive.
void side_send(side *self, const request *asked);
void side_flush(side *self);

// A crash or a timeout is an answer. False means that the run was interrupted, or that the side has given
// up and said why; after that it can only be closed.
bool side_receive(side *self, ls_arena *arena, answer *out);

// Both at once, when nothing else is pending.
bool side_ask(side *self, const request *asked, ls_arena *arena, answer *out);

// For the kinds.

// Adds the fixtures of `op` that hold this side's answer, or a stand-in's. Says why when it fails.
bool side_add_fixtures(const side *self, lockstep_text op, corpus *into);

// Counts a crash or a timeout. False, having said why, if the side has done nothing else and must give up.
bool side_bear_failure(side *self, answer_status failure);

static inline size_t side_pending_count(const side *self) {
    return self->pending.count - self->first_pending;
}

static inline const request *side_pending(const side *self, size_t index) {
    return self->pending.items[self->first_pending + index];
}

extern const side_kind engine_side, recorded_side, adapter_side, exec_side, cli_side;

#endif
