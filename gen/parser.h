// Parses a text with any grammar, left recursion and ambiguity included. This gives a language that has no
// engine its syntax spans, its coverage, and a side that accepts exactly what the grammar describes.
//
//     parser *reader = parser_new(rules, meter);
//     if (parser_check(reader, text).status == PARSE_ACCEPTED) ...
#ifndef LOCKSTEP_GEN_PARSER_H
#define LOCKSTEP_GEN_PARSER_H

#include "gen/grammar.h"
#include "gen/syntax.h"

typedef struct parser parser;

// `rules` and `meter` outlive it. NULL if the grammar is too large. One parser serves one thread at a time.
parser *parser_new(const grammar *rules, ls_meter *meter);
void parser_delete(parser *self);

// False if the grammar has directives whose texts depend on what came before, such as pools and counters.
// The parser then lets through more than the grammar can produce.
bool parser_is_exact(const parser *self);

typedef enum parse_status {
    PARSE_ACCEPTED,
    PARSE_REJECTED,
    PARSE_TOO_HARD, // it would take more than some seconds, or 400 MB
} parse_status;

typedef struct parse_result {
    parse_status status;
    size_t
        offset; // of the first byte that no reading of the grammar takes; the length if the text ends early
} parse_result;

parse_result parser_check(parser *self, lockstep_text text);

// The same, with a small budget. It also adds one to a counter for each terminal that it passes, by the
// place that its rule was called from, and for each way of being rejected. `count` is a power of two.
parse_result parser_cover(parser *self, lockstep_text text, uint8_t *counters, size_t count);

// Adds the nodes of `source`, whose rules grammar_find knows. A text with a few slips gets the nodes that
// it would have without them, and any other those of plain_spans.
void parser_spans(parser *self, lockstep_text source, syntax *out);

// The same without mending, which takes tens of searches. It is for the mutator, which asks all the time.
void parser_quick_spans(parser *self, lockstep_text source, syntax *out);

// Adds lines, brackets and tokens, in the rules of plain.grammar. A text above MAX_TREE_BYTES, whose tree
// would take a hundred times its size, only gets runs of lines.
enum { MAX_TREE_BYTES = 256 << 10 };
void plain_spans(lockstep_text source, syntax *out);

// The rule of plain.grammar for the first character of `text`, such as "plain.digit". `text` is not empty.
const char *plain_kind_of(lockstep_text text);

// The shortest texts of each rule's alternatives, in `arena`, ending with a row of zeros.
const simplest_texts *grammar_simplest(const grammar *rules, ls_arena *arena);

#endif
