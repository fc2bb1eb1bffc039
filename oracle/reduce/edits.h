// The reducer's moves. A pass proposes edits to one text, the boldest first.
#ifndef LOCKSTEP_REDUCE_EDITS_H
#define LOCKSTEP_REDUCE_EDITS_H

#include "model/language.h"

typedef struct edit {
    size_t start, end;
    lockstep_text replacement;
    bool may_grow; // a literal in place of a name or a call is plainer, even if it is longer
} edit;

typedef struct draft {
    const language *lang;
    void *parser;
    const request *whole; // NULL unless `text` is its input
    lockstep_text text;
    syntax tree;
    LIST(edit) edits;
    ls_arena arena; // for replacements
} draft;

typedef void edit_pass(draft *self);

static inline void propose(draft *self, size_t start, size_t end, lockstep_text replacement) {
    *LIST_ADD(&self->edits) = (edit){start, end, .replacement = replacement};
}

static inline edit *last_edit(draft *self) {
    return &self->edits.items[self->edits.count - 1];
}

static inline void propose_cut(draft *self, size_t start, size_t end) {
    propose(self, start, end, LS_TEXT(""));
}

// Frees `text`.
static inline void propose_whole(draft *self, ls_buffer *text) {
    propose(self, 0, self->text.length, arena_take(&self->arena, text));
}

// Along the syntax tree (edit_tree.c).
edit_pass hoist_children, drop_items, use_simplest, use_simplest_alike, use_values, inline_names,
    swap_neighbours, rename_names;

// Of tokens and characters (edit_text.c), which need no tree.
edit_pass drop_lines, drop_gaps, keep_one_piece, drop_tokens, drop_brackets, drop_characters, drop_everywhere,
    simplify_tokens, simplify_characters, lower_numbers;

// Of two literals at once (edit_pairs.c).
edit_pass shorten_in_pairs;

// Proposes runs of `count` pieces to cut, long runs first. Piece i lies from starts[i] to ends[i].
void propose_runs(draft *self, const size_t *starts, const size_t *ends, size_t count);

#endif
