// A finding: one cause of difference between two sides. An entry of known.json is one too.
#ifndef LOCKSTEP_STORE_FINDING_H
#define LOCKSTEP_STORE_FINDING_H

#include "model/trial.h"

typedef enum finding_state { FINDING_NEW, FINDING_KNOWN, FINDING_FIXED } finding_state;

enum { FINDING_VARIANTS = 16 };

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
    LIST(uint64_t) covers; // digests of the cases that it stands for
    lapse_record lapse;
} finding;

static inline bool finding_is_lapse(const finding *self) {
    return self->lapse.requests.data != NULL;
}

typedef struct finding_list {
    finding *items;
    size_t count, capacity;
    ls_arena arena;
    ls_table places; // by id, of the first `indexed`
    size_t indexed;
} finding_list;

static inline finding_list finding_list_make(void) {
    return (finding_list){.arena = harness_arena()};
}

void finding_list_free(finding_list *self);

// Adds a copy. The address holds until the next is added.
finding *finding_list_add(finding_list *self, const finding *original);

// Adds one from its JSON form. Returns NULL, or what is wrong.
const char *finding_list_read(finding_list *self, const cJSON *object);

// The first with this id that is not fixed, and is between `identities` unless that is NULL; or NULL.
finding *finding_list_find(finding_list *self, const char *id, const char *const *identities);

// New ones first, then by language and pair; the shortest input first.
void finding_list_sort(finding_list *self);

const char *finding_state_name(finding_state state);

// Whether it is between these two identities, in either order.
bool finding_is_between(const finding *self, const char *const identities[2]);

// Keeps a copy of `text`, if it is new and among the shortest.
void finding_add_variant(finding *self, lockstep_text text, ls_arena *arena);

// Sorts `covers`, and drops repeats.
void finding_sort_covers(finding *self);

// `as_known` leaves out what belongs to one run, and calls the sides by their identities.
void finding_write(const finding *self, json_writer *writer, bool as_known);

#endif
