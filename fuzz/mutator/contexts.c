#include "gen/grammar.h"
#include "targets/target.h"

extern const named_text embedded_contexts[];

lockstep_text fuzz_default_context(const char *language_name) {
    const named_text *row = embedded_contexts;
    while (row->name && strcmp(row->name, language_name) != 0) row++;
    return row->text;
}
