// A side is one implementation of one language, whatever its form: `c`, `recorded:js`, `exec:...`.
// Requests are sent ahead, and their answers are received in order. One thread at a time.
#ifndef LOCKSTEP_SIDES_SIDE_H
#define LOCKSTEP_SIDES_SIDE_H

#include "model/trial.h"
#include "sides/lapses.h"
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
    const char *without;   // features whose cases the user leaves out, with commas; may be NULL
    // The implementations under test, ending with NULL, if there are several. Otherwise NULL.
    const char *const *voters;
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
    // Optional: NULL, or a lasting sentence on why this form cannot be given the case, which is then left
    // out.
    const char *(*cannot_take)(side *self, const request *asked);
    void (*finish)(side *self); // optional: lets it end by itself, to see whether it ends well
} side_kind;

// How a name selects a kind. One that ends in a colon takes an argument. Tables end with a row of zeros.
typedef struct side_form {
    const char *form;
    const side_kind *kind;
} side_form;

// Outside the kinds its members are only read. Ask them what a side is and can do, and never its name.
struct side {
    const side_kind *kind;
    side_setup setup;
    double full_timeout; // the user's; `setup.timeout` may be less for a while
    ls_arena arena;

    const char *name;              // as the user gave it; for a command of the project's, its name there
    const char *folder;            // in which its command runs; NULL for the working folder
    const char *identity;          // the name without `recorded:`
    const char *declared_name;     // in its hello; NULL if it has none
    const char *version, *runtime; // NULL if unknown
    const char *lacks;             // grammar features that it declares it lacks, with commas; or NULL
    const char *ops;               // those that it declares it answers, with commas; NULL for all
    const char *follows;           // an engine's oracle; NULL for any other side
    const char *stand_in;          // the engine that follows this oracle; NULL if none does
    bool is_projects;              // the project file names it
    bool lacks_language;           // it opened, but cannot be asked
    bool is_reference;             // the language's reference, live or recorded
    bool is_engine;                // it runs in this process
    bool is_next;                  // the engine that follows `next_reference`
    bool is_majority;              // it answers as most of the voters do
    bool is_recorded;              // it cannot answer a new case
    bool is_text_only;             // its answers have a status, and a text or a message
    bool starts_per_case;
    bool may_always_fail; // set it if it is asked only about cases that may well kill it
    bool is_quiet;        // see side_set_quiet

    bool has_answered; // with anything but a failure that the harness had to report
    size_t failures;   // before that
    size_t restarts;
    lapse_list lapses;

    LIST(const char *) sent; // for each request, why it is left out; or NULL, if it is among `pending`
    size_t first_sent;
    LIST(const request *) pending;
    size_t first_pending;
};

// A name from the project file serves too. NULL, having said why, if it cannot be opened.
side *side_open(const char *name, const side_setup *setup);

// Lets it end by itself, to see whether it ends well. What goes wrong is among its lapses.
void side_finish(side *self);

// Lapses that nobody has taken (sides/pair.h) are noted on the console, and fail the command.
void side_close(side *self);

// These return the old setting. A timeout is cut to the user's, and holds for requests that start from now
// on.
double side_set_timeout(side *self, double seconds);
bool side_set_quiet(side *self, bool is_quiet); // keeps failures of single cases off the console

// NULL, or why the case is left out for this side, which then answers without being asked: `unsupported`,
// with `is_left_out`. It has declared that it lacks the op or a feature, or its form cannot take the case.
const char *side_leaves_out(side *self, const request *asked);

// Whether a side may lack `feature` in every language, whatever its grammar says.
bool is_common_feature(lockstep_text feature);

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

// How many answers are still to be received.
static inline size_t side_pending_count(const side *self) {
    return self->sent.count - self->first_sent;
}

// Tells the majority when two of its voters agree.
void majority_compare_as(side *base, const comparison *how);

// For the kinds.

// Adds the fixtures of `op` that hold this side's answer, or a stand-in's. Says why when it fails.
bool side_add_fixtures(const side *self, lockstep_text op, corpus *into);

// Counts a crash or a timeout. False, having said why, if the side has done nothing else and must give up.
bool side_bear_failure(side *self, answer_status failure);

// The requests that wait for the kind, the oldest first.
static inline size_t side_queue_length(const side *self) {
    return self->pending.count - self->first_pending;
}

static inline const request *side_pending(const side *self, size_t index) {
    return self->pending.items[self->first_pending + index];
}

// How long to wait when a request that hung is tried again, only to see whether it can be answered quickly.
static inline double side_retry_timeout(const side *self) {
    double timeout = self->setup.timeout;
    return timeout < 1 ? timeout : timeout < 4 ? 1 : timeout / 4;
}

extern const side_kind engine_side, recorded_side, adapter_side, exec_side, cli_side, majority_side;

#endif
