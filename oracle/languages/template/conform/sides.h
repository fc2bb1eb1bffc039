// How template cases and template commands enter the harness.
#ifndef LOCKSTEP_LANGUAGES_TEMPLATE_CONFORM_SIDES_H
#define LOCKSTEP_LANGUAGES_TEMPLATE_CONFORM_SIDES_H

#include "languages/template/conform/suite.h"
#include "sides/side.h"

extern const corpus_reader template_reader;
extern const side_kind contract_side, spec_side;
extern const side_form template_forms[];

// Adds every run of the cases at `path`, with its expected answer. NULL is the user's and the shipped cases.
// Another language's corpus gets none.
bool corpus_add_template_cases(corpus *into, const char *path);

// The links that a `contract:` side makes beside the files of each request, from now on. It borrows them.
void contract_set_links(side *self, link_list links);

#endif
