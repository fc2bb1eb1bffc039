// What the mutator's files share.
//
// A mutation works on `source`, which is the parent's input or one of its sections. It sets `start` and
// `end`, appends what replaces those bytes to `piece`, and returns true; or it returns false.
#ifndef LOCKSTEP_GEN_MUTATION_H
#define LOCKSTEP_GEN_MUTATION_H

#include "gen/edit.h"
#include "gen/mutator.h"
#include "gen/tree.h"

enum { DONORS_PER_RULE = 64 };

// What is known of one of the spans' categories.
typedef struct category {
    const char *name;
    const grammar_rule *rule;          // may be NULL
    ls_buffer donors[DONORS_PER_RULE]; // subtrees of earlier parents, moved to column 0
    size_t donor_count;
} category;

struct mutator {
    mutator_setup setup;
    ls_meter *meter;
    ls_random *random;
    size_t max_length;
    const grammar_rule *gap, *number, *natural, *unicode, *control, *text_piece, *json;
    bool allows_bad_utf8, op_has_gaps;
    ls_buffer categories;

    ls_buffer parent;
    lockstep_text source; // within `parent`; its `data` is NULL until it has been parsed
    bool source_is_json;
    syntax tree;

    size_t start, end;
    ls_buffer piece, child;
};

static inline size_t mutator_below(mutator *self, size_t bound) {
    return ls_random_below(self->random, bound);
}

// Selects `span` as what is replaced, and gives its text.
static inline lockstep_text mutator_select(mutator *self, const syntax_span *span) {
    self->start = span->start;
    self->end = span->end;
    return syntax_text(span, self->source);
}

// A random node that has all of `flags`, or NULL.
const syntax_span *mutator_pick_node(mutator *self, unsigned flags);

// Appends a small piece of `rule`, which may be NULL.
bool mutator_append_generated(mutator *self, const grammar_rule *rule);

// A count near one of the grammar's limits, or near a small power of two.
size_t mutator_draw_count(mutator *self);

// mutate_tree.c
void mutator_collect_donors(mutator *self);
bool mutate_regenerate(mutator *self);
bool mutate_splice(mutator *self);
bool mutate_simplify(mutator *self);
bool mutate_copy(mutator *self);
bool mutate_wrap(mutator *self);
bool mutate_hoist(mutator *self);
bool mutate_deepen(mutator *self);
bool mutate_list(mutator *self);

// mutate_text.c
bool mutate_number(mutator *self);
bool mutate_echo(mutator *self);
bool mutate_stretch(mutator *self);
bool mutate_literal(mutator *self);
bool mutate_sibling(mutator *self);
bool mutate_gap(mutator *self);
bool mutate_token(mutator *self);
bool mutate_bytes(mutator *self);
bool mutate_json(mutator *self);

#endif
