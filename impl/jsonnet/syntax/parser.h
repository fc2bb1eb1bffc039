// Parses Jsonnet as go-jsonnet does, with its messages and their ranges.
#ifndef LOCKSTEP_JSONNET_SYNTAX_PARSER_H
#define LOCKSTEP_JSONNET_SYNTAX_PARSER_H

#include "base/arena.h"
#include "jsonnet/syntax/tree.h"

// Every walker of the tree must fit this many levels in a 512 KB stack.
enum { JAST_MAX_DEPTH = 1000 };

typedef struct jast_source {
    lockstep_text name; // for messages; may be empty
    lockstep_text text;
    bool next; // read it as go-jsonnet v0.22.0 does
} jast_source;

// go-jsonnet prints this as the place (see place.h), a space, and the message.
typedef struct jast_error {
    lockstep_text message; // in the arena; `data` is NULL when the meter stopped the work instead
    jast_range range;
} jast_error;

// Returns the tree, or NULL with `error` set. The arena must have a meter, which pays for memory and
// steps. Nesting beyond `max_depth` (0, or anything above JAST_MAX_DEPTH, means JAST_MAX_DEPTH) stops
// it with LOCKSTEP_STOP_DEPTH, and a text of 2 GB with LOCKSTEP_STOP_BYTES.
jast_node *jast_parse(ls_arena *arena, jast_source source, size_t max_depth, jast_error *error);

#endif
