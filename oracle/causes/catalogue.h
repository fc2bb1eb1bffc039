// The patterns of a run's findings, known or new, arranged for looking a case up.
#ifndef LOCKSTEP_CAUSES_CATALOGUE_H
#define LOCKSTEP_CAUSES_CATALOGUE_H

#include "causes/outline.h"
#include "causes/probe.h"
#include "store/finding.h"

#define NO_FINDING SIZE_MAX

// One pattern of one finding.
typedef struct form {
    size_t finding;
    bool is_accepted;
    pattern shape;
    outline lines;
    bool is_spread; // its relatives are remembered (merge_relatives.c)
} form;

typedef struct catalogue {
    probe *oracle;
    size_t known_count; // the findings before this one are accepted
    text_list words;    // the grammar's
    LIST(form) forms;
    ls_table by_outline;
    ls_arena arena;

    // Of the case that catalogue_read last saw.
    const observation *current;
    syntax tree;
    outline lines;
} catalogue;

static inline catalogue catalogue_make(probe *oracle, size_t known_count) {
    return (catalogue){oracle, known_count, .arena = harness_arena()};
}

void catalogue_free(catalogue *self);

// Sets `tree` and `lines` to those of `seen`.
void catalogue_read(catalogue *self, const observation *seen);

// It borrows `shape`'s parts.
void catalogue_add(catalogue *self, size_t index, const pattern *shape);

// Notes that cases with this outline, which fail as `seen` does, reduce to a finding.
void catalogue_remember(catalogue *self, const observation *seen, size_t index);

// The finding that a differing case is an instance of, or NO_FINDING.
size_t catalogue_find(catalogue *self, const observation *seen);

// Whether any finding fails alike.
bool catalogue_has_failure(const catalogue *self, const failure *fails);

#endif
