// Works out each line's level from the HTML elements and template constructs that are open at its start.
#ifndef LOCKSTEP_TEMPLATE_INDENT_H
#define LOCKSTEP_TEMPLATE_INDENT_H

#include "template/engine.h"

typedef struct tpl_line {
    tpl_span indentation;
    int32_t level;
    int32_t frozen; // not 0 if the line is to be left as it is
    bool outdented;
} tpl_line;

// The lines are in the engine's work arena. On unbalanced HTML the error has no code.
bool ls_tpl_find_levels(tpl_engine *engine, const lockstep_template *parsed, bool flat_blocks,
                        const tpl_line **lines, size_t *count);

#endif
