// Checking a suite itself: the files of each case (CNF-15), and the rules that its cases name (CNF-3).
#ifndef LOCKSTEP_LANGUAGES_TEMPLATE_CONFORM_AUDIT_H
#define LOCKSTEP_LANGUAGES_TEMPLATE_CONFORM_AUDIT_H

#include "languages/template/conform/suite.h"

// NULL, or what is wrong with a case. In a partial suite a file may be missing.
const char *audit_case(const suite_case *each, bool is_partial, ls_arena *arena);

// Whether a case that renders to `render` has an AST, tokens and format results.
bool audit_wants_ast(const answer *render);

// The rule that lists an error code, or NULL.
const char *audit_rule_of_code(lockstep_text code);

// Appends how many of the rules, functions and error codes the cases cover, and names the others.
// Returns whether they cover all.
bool audit_coverage(const suite *cases, ls_buffer *out);

#endif
