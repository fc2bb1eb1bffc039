// The results of several runs, merged for a reader, and the three forms in which they are written.
#ifndef LOCKSTEP_REPORT_REPORT_H
#define LOCKSTEP_REPORT_REPORT_H

#include "store/results.h"

#include <time.h>

// A reader is shown one more state than is stored: a new finding that an earlier night has reported is open.
enum { STATE_OPEN = FINDING_FIXED + 1, STATE_COUNT };

size_t report_state_of(const finding *found);
const char *report_state_name(size_t state);

typedef struct report_finding {
    const finding *found;
    uint64_t count;             // the inputs that it stands for, over all runs
    const char *command;        // a shell command that shows both answers
    const char *const *parties; // for each party of its vote, the members' labels
    // Another implementation's finding with the same cause, which is shown for both, and its pair; or NULL.
    const struct report_finding *leader;
    const struct report_pair *leaders_pair;
} report_finding;

// All runs of one pair of implementations on one language and op.
typedef struct report_pair {
    const language *lang;
    const char *op;                     // NULL for the default
    const char *names[2], *versions[2]; // without `recorded:`; a version may be NULL
    const char *own_names[2];
    const char *labels[2]; // names for a reader elsewhere: never a command line
    tally counts;
    double seconds;
    LIST(run_summary) hunts;       // the runs that have a timeline
    LIST(report_finding) findings; // new, then open, fixed and known
    size_t states[STATE_COUNT];
    size_t mended; // of the fixed: see finding_is_mended
} report_pair;

typedef struct engine_coverage {
    const char *name;
    double percent; // of its lines
} engine_coverage;

typedef struct night {
    time_t time;
    uint64_t corpus; // how many inputs it kept
    uint64_t states[STATE_COUNT];
    const engine_coverage *coverage;
    size_t coverage_count;
} night;

typedef struct report {
    const char *title;
    LIST(report_pair) pairs;
    const language *const *languages; // of the pairs, the built-in ones first, ending with NULL
    tally counts;
    size_t states[STATE_COUNT];
    size_t mended;               // of the fixed: see finding_is_mended
    size_t repeats[STATE_COUNT]; // of those: findings that have a leader
    bool was_interrupted;
    LIST(const char *) shortfalls; // for each run that proves too little, a sentence
    time_t time;                   // of the newest findings.json
    LIST(night) nights;            // the earliest first

    LIST(results) sources;
    LIST(const char *) paths; // of the sources, resolved
    ls_arena arena;
} report;

static inline report report_make(const char *title) {
    return (report){.title = title, .arena = harness_arena()};
}

void report_free(report *self);

// These say why when they fail.

// Adds a findings.json, a folder that has one, or all such folders below `path`; and each nights.jsonl that
// it meets on the way.
bool report_add(report *self, const char *path);
bool report_add_nights(report *self, const char *path);

// Merges what was added. Call it once, before any of the functions below.
void report_merge(report *self);

void report_append_page(const report *self, ls_buffer *out);
void report_append_summary(const report *self, ls_buffer *out);
void report_append_junit(const report *self, ls_buffer *out);

// Those three. The table ends with a row of zeros.
typedef struct report_form {
    const char *name, *file;
    void (*append)(const report *self, ls_buffer *out);
    bool is_markup;
} report_form;
extern const report_form report_forms[];

// One of them, with nothing in it that a CI server would take for a command.
lockstep_text report_text(const report *self, const report_form *form, ls_arena *arena);

// Markdown for the issue tracker of the implementation at fault. Unless it `stays_here`, it holds no command
// that runs only on this machine.
void report_append_issue(const report_pair *sides, const report_finding *each, bool stays_here,
                         ls_buffer *out);

// A finding's title, with code between backticks; or else its class, in words.
const char *report_title(const finding *found);

// In words: what the report comes to, as "3 new findings"; a pair's language and op; its agreement, which is
// rounded down, so that 100% means all; and a finding's class.
const char *report_headline(const report *self, ls_arena *arena);
const char *report_subject(const report_pair *sides, ls_arena *arena);
const char *report_agreement(const tally *counts, ls_arena *arena);
const char *report_explain_class(verdict outcome);

// What a fixed finding asks of the reader.
const char *report_explain_fixed(const finding *found);

// What must be shown with an agreement: "12", the skipped cases, or "12, and 3 left out".
const char *report_uncompared(const tally *counts, ls_arena *arena);

// Plain words, with none of the user's, on a finding that is a lapse.
const char *report_explain_lapse(const report_finding *each, ls_arena *arena);

// The parts of a case, each with a label; the input comes first. `count` is set.
const request_file *report_parts(const request *asked, ls_arena *arena, size_t *count);

// A finding's answer from the side that is `sides->names[index]`.
const answer *report_answer(const report_pair *sides, const finding *found, int index);

#endif
