// A finding: one cause of difference between two sides. An entry of known.json is one too.
#ifndef LOCKSTEP_STORE_FINDING_H
#define LOCKSTEP_STORE_FINDING_H

#include "store/agreed.h"
#include "store/ballot.h"
#include "store/pattern.h"

typedef enum finding_state { FINDING_NEW, FINDING_KNOWN, FINDING_FIXED } finding_state;

enum { FINDING_VARIANTS = 16, FINDING_EXAMPLES = 10 };

// One of the inputs that a finding stands for.
typedef struct input_example {
    lockstep_text input; // cut if it is long
    const char *file;    // may be NULL
    size_t line;
} input_example;

// A case with both its answers, that was put down to `causes` findings. It is known only if all of them are.
typedef struct covered_case {
    uint64_t digest;
    uint32_t causes;
} covered_case;

// The evidence for a failure that no single input repeats (sides/lapses.h). Such a finding is flaky, its
// count is that of the failures, and its case is only the request that was open at the first.
typedef struct lapse_record {
    lockstep_text requests; // the protocol's lines that led to it; `data` is NULL in any other finding
    uint64_t answered;      // how many requests that process had answered
    int side;               // the one that failed
} lapse_record;

// Its texts are in the arena of the list that holds it.
typedef struct finding {
    const char *id; // letters, digits and dashes
    const language *lang;
    finding_state state;
    const char *names[2];      // the sides as they were given
    const char *identities[2]; // and as known.json calls them
    int trusted;               // see `pair`
    trial minimal;             // its outcome is the class; its file and line are the original's
    bool is_confirmed;         // both answers are the sides' own, not a stand-in's
    uint64_t count;            // the inputs that it stands for; 0, written as 1, if only the reducer met it
    lockstep_text original;    // the text form of the case that it was reduced from
    double found_after;        // seconds into a hunt; 0 elsewhere
    const char *reason;        // why it is accepted; NULL if it is new
    const char *source;        // the known.json that lists it; NULL if it is new
    lockstep_text variants[FINDING_VARIANTS]; // its minimal forms, as text, the shortest first
    size_t variant_count;

    const char *title;       // one line; may be NULL
    const pattern *patterns; // that of the minimal case first; none if it was not reduced
    size_t pattern_count;
    lockstep_text nearest; // an input like the minimal one, on which the sides agree; `data` may be NULL
    bool is_in_corpus;     // an input of the user's own corpus shows it
    input_example examples[FINDING_EXAMPLES];
    size_t example_count;
    LIST(covered_case) covers;
    lapse_record lapse;
    ballot votes;

    // Only the nightly campaign sets these.
    const char *first_seen; // the time of the night that first reported it
    const char *jobs;       // those that have met it, with commas between
    bool is_old;            // it was open before tonight
} finding;

// What a fuzz target's crash is a finding against.
#define EXPECTED_SIDE "expected"

// Whether it was open and is now fixed. Unlike a known entry that is fixed, it leaves nothing to do.
static inline bool finding_is_mended(const finding *self) {
    return self->is_old && self->state == FINDING_FIXED;
}

static inline bool finding_is_lapse(const finding *self) {
    return self->lapse.requests.data != NULL;
}

typedef struct finding_list {
    finding *items;
    size_t count, capacity;
    ls_arena arena;
    ls_table places; // by id, of the first `indexed`
    size_t indexed;

    agreed_list agreed; // the cases that agreed in the runs that found them
    ls_buffer inputs;   // those that differed, as the lines of INPUTS_FILE
} finding_list;

static inline finding_list finding_list_make(void) {
    return (finding_list){.arena = harness_arena(), .inputs = harness_buffer()};
}

void finding_list_free(finding_list *self);

// Adds a copy. The address holds until the next is added.
finding *finding_list_add(finding_list *self, const finding *original);

// Adds a copy of all that `more` holds.
void finding_list_add_all(finding_list *self, const finding_list *more);

// The later ones move up.
void finding_list_remove(finding_list *self, finding *removed);

// Adds one from its JSON form. Returns NULL, or what is wrong.
const char *finding_list_read(finding_list *self, const cJSON *object);

// The first with this id that is not fixed, and is between `identities` unless that is NULL; or NULL.
finding *finding_list_find(finding_list *self, const char *id, const char *const *identities);

// New ones first, then by language, standing in a vote, and pair. Within those, what the user's corpus shows
// goes first, and what needs an exotic input last. Findings that are alike stand together, those with the
// most inputs first.
void finding_list_sort(finding_list *self);

const char *finding_state_name(finding_state state);

static inline bool finding_is_between(const finding *self, const char *const identities[2]) {
    return are_same_pair(self->identities, identities);
}

// Whether it has this id, or is shown under it.
static inline bool finding_goes_by(const finding *self, const char *id) {
    return strcmp(self->id, id) == 0 || (self->votes.same_id && strcmp(self->votes.same_id, id) == 0);
}

// Whether `self` is another implementation's finding with the cause of `shown`, which is shown for both.
bool finding_follows(const finding *self, const finding *shown);

// Keeps a copy of `text`, if it is new and among the shortest.
void finding_add_variant(finding *self, lockstep_text text, ls_arena *arena);

// Keeps a copy, unless it has one for that example. `is_first` puts it before the others.
void finding_add_pattern(finding *self, const pattern *added, bool is_first, ls_arena *arena);

// Keeps a copy if there is room.
void finding_add_example(finding *self, const input_example *added, ls_arena *arena);

// Gives it its sides in the other order.
void finding_swap_sides(finding *self, ls_arena *arena);

// Adds the cases and patterns of `more`, which has the same cause and pair. Returns whether any was new.
bool finding_absorb(finding *self, const finding *more, ls_arena *arena);

// Sorts `covers`, and drops repeats.
void finding_sort_covers(finding *self);

// `as_known` leaves out what belongs to one run, and calls the sides by their identities.
void finding_write(const finding *self, json_writer *writer, bool as_known);

#endif
