// The two searches that the runner makes by the rules of a language (.NET's default, with ICU) and not
// byte for byte. Characters such as NUL and the soft hyphen do not count, and no match cuts a letter
// from its accent. So `${{` is found in "$\0{{", but not in "${{\u0301".
#ifndef LOCKSTEP_WORKFLOW_COLLATION_H
#define LOCKSTEP_WORKFLOW_COLLATION_H

#include <lockstep/base.h>

// Where `${{` first begins at or after `from`, or else the text's length.
size_t wf_find_opener(lockstep_text text, size_t from);

// A letter with an accent is not taken for the two written apart, though ICU would.
bool wf_collated_starts_with(lockstep_text text, lockstep_text prefix);

#endif
