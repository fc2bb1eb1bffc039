// What is remarkable about a case. In a minimal one, whatever is left is needed, so its traits tell apart
// causes that have one symptom.
#ifndef LOCKSTEP_CAUSES_TRAITS_H
#define LOCKSTEP_CAUSES_TRAITS_H

#include "gen/grammar.h"
#include "sides/pair.h"

typedef enum trait_kind {
    TRAIT_CALL = 1 << 0,          // a function that is called
    TRAIT_ODDITY = 1 << 1,        // the rarest class of unusual character or number in it
    TRAIT_SYNTAX = 1 << 2,        // an operator or a keyword
    TRAIT_LESSER_ODDITY = 1 << 3, // any other, which is often there just to match the rarest
    TRAIT_COMPLAINT = 1 << 4,     // the sort of token that a parser refused
    TRAIT_ALL = (1 << 5) - 1,
} trait_kind;

typedef struct trait {
    trait_kind kind;
    lockstep_text name;
} trait;

// Sorted, each once. It borrows from the case.
typedef struct traits {
    trait *items;
    size_t count, capacity;
    unsigned kinds;
} traits;

typedef struct trait_reader {
    const language *lang;
    void *parser;
    text_list words; // the grammar's; any other is a name that the input chose
    syntax tree;
    ls_arena arena;
} trait_reader;

void trait_reader_open(trait_reader *self, const language *lang, void *parser);
void trait_reader_close(trait_reader *self);

// Replaces what `out` holds.
void traits_read(trait_reader *reader, const trial *done, traits *out);

void traits_append(const traits *self, unsigned kinds, ls_buffer *out);

// Whether `self` calls every function that `other` does.
bool traits_have_calls_of(const traits *self, const traits *other);

// One of 64 bits for each trait, so that a subset can be seen quickly, if not surely.
uint64_t traits_sketch(const traits *self, unsigned kinds);

#endif
