// A template's syntax, in the rules of gen/grammars/template.grammar.
#ifndef LOCKSTEP_LANGUAGES_TEMPLATE_SPANS_H
#define LOCKSTEP_LANGUAGES_TEMPLATE_SPANS_H

#include "gen/syntax.h"

#include <lockstep/template.h>

// `source` is a template, or one of a case's JSON files.
void template_spans(lockstep_template_engine *engine, lockstep_text source, syntax *out);

#endif
