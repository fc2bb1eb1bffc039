// Two sides and the level at which they are compared.
#ifndef LOCKSTEP_SIDES_PAIR_H
#define LOCKSTEP_SIDES_PAIR_H

#include "sides/side.h"
#include "store/project.h"
#include "store/results.h"

typedef struct pair_setup {
    side_setup side;
    const char *names[2];
    bool has_level; // if not, it is `message` between an engine and its reference, and otherwise `value`
    compare_level level;
    bool has_max_skipped; // if not, it is DEFAULT_MAX_SKIPPED
    double max_skipped;
    relaxations relaxed;
    bool tests_one_voter; // `names[IMPL]`; the others only make up the majority
    side *shared_against; // that side, if another pair has it open; or NULL
} pair_setup;

typedef struct pair {
    side *sides[2];
    comparison how;
    const char *op;
    // The names in known.json: no `recorded:`, and an engine that stands in has its reference's name.
    const char *identities[2];
    int trusted; // the side that is, or is nearer to, the reference
    double max_skipped;
    bool shares_against; // another pair closes it
} pair;

// How `check` holds `impl`, one of its implementations, to its `against`, which may be NULL. A command runs
// one case on each core. Says why when it fails.
bool pair_setup_of_check(const project_check *check, const char *impl, ls_arena *arena, pair_setup *out);

// A recording cannot answer new inputs, so its oracle does, or else the engine that follows that. Any other
// side's name stays.
const char *live_side_for(const language *lang, const char *name);

// Says why when it fails. Close it either way. A side of an open pair may still lack the language.
bool pair_open(pair *self, const pair_setup *setup);
void pair_close(pair *self);

run_summary run_summary_of(const pair *sides);

// Whether both sides can answer any case. Says why not.
bool pair_is_live(const pair *self);

// Whether the C engine crashed or hung on this case, in a fuzzer. It must then not run in this process.
bool kills_engine(const pair *self, const trial *done);

// Starts both sides on `trials`, which stay in place until they are received.
void pair_send(pair *self, const trial *trials, size_t count);

// Fills in the answers and the outcome of the oldest trial sent. False as for side_receive.
bool pair_receive(pair *self, trial *next, ls_arena *arena);

// Both at once, when nothing else is pending.
bool pair_ask(pair *self, trial *trials, size_t count, ls_arena *arena);

// Sets the outcome of a trial that has both answers. Unlike compare_answers, it knows which side is the
// reference: where that one runs out of time, the case is skipped.
void pair_judge(pair *self, trial *next, ls_arena *arena);

// Moves the sides' lapses (sides/lapses.h) into findings, adding to those that `into` has already. Each there
// whose id is among `known`, which may be NULL, becomes known.
void pair_take_lapses(pair *self, finding_list *known, finding_list *into);

// The same at the end of a run, once the sides have been let end: they may fail at that too. Receive what is
// pending first, or a failure whose input was about to be singled out counts as a lapse.
void pair_finish(pair *self, finding_list *known, finding_list *into);

#endif
