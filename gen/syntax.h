// A source text's syntax as nested spans: all that the mutator and the reducer know of a language.
//
// A descriptor's `spans` function calls syntax_add for each node and token, in any order. Nesting is
// worked out from the positions. See docs/grammars.md.
#ifndef LOCKSTEP_GEN_SYNTAX_H
#define LOCKSTEP_GEN_SYNTAX_H

#include "base/buffer.h"

enum {
    // An element of a list (argument, member, statement, binding), without its separator. It can be
    // dropped or repeated, with the text between it and a neighbouring item.
    SYNTAX_ITEM = 1 << 0,
    // A name that the input chose (variable, key, anchor). Equal names of one rule can be renamed together.
    SYNTAX_NAME = 1 << 1,
    SYNTAX_LITERAL = 1 << 2,
    // One token of the lexer. Tokens stand apart from the tree: they are nobody's parent or child.
    SYNTAX_TOKEN = 1 << 3,
    // With SYNTAX_ITEM: its list has no separators, so what lies between it and a neighbour is not its own.
    SYNTAX_UNSEPARATED = 1 << 4,
};

enum { SYNTAX_NO_PARENT = -1 };

typedef struct syntax_span {
    size_t start, end; // bytes
    // The category: a constant string that names a rule of the language's grammar. Spans of one rule
    // can stand in for each other. NULL if nothing can.
    const char *rule;
    unsigned flags;

    // Set by syntax_finish. The descendants of node i are those from i + 1 to just before `after`.
    int parent;
    size_t after;
} syntax_span;

// All zeros is empty.
typedef struct syntax {
    const syntax_span *nodes; // in source order, parents first
    size_t node_count;
    const syntax_span *tokens; // in source order
    size_t token_count;
    ls_buffer storage;
} syntax;

// What the reducer and the mutator try in place of a span of one rule.
typedef struct simplest_texts {
    const char *rule;
    const char *const *texts; // the simplest first, ending with NULL
} simplest_texts;

// Of two nodes with the same extent, the one added first is the parent.
void syntax_add(syntax *self, size_t start, size_t end, const char *rule, unsigned flags);

// Sorts and links what was added, leaving out spans that are empty, cross another or leave `source`.
// If no token was added, it cuts `source` into words, numbers, quoted strings and single marks.
void syntax_finish(syntax *self, lockstep_text source);

// Where the word, number, quoted string or single character at `start` ends.
size_t syntax_plain_token_end(lockstep_text source, size_t start);

// The bytes to cut in order to drop the SYNTAX_ITEM node `index` together with one separator.
void syntax_item_extent(const syntax *self, size_t index, size_t *start, size_t *end);

void syntax_clear(syntax *self);
void syntax_free(syntax *self);

static inline lockstep_text syntax_text(const syntax_span *span, lockstep_text source) {
    return ls_text_slice(source, span->start, span->end);
}

#endif
