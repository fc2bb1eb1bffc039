// Writing case directories: their expected files anew, and a whole one for a finding.
#ifndef LOCKSTEP_LANGUAGES_TEMPLATE_CONFORM_UPDATE_H
#define LOCKSTEP_LANGUAGES_TEMPLATE_CONFORM_UPDATE_H

#include "languages/template/conform/sides.h"

typedef enum update_result {
    UPDATE_UNCHANGED,
    UPDATE_WRITTEN,
    UPDATE_REFUSED,
    UPDATE_BROKE_OFF
} update_result;

// The expected file of a kind such as "ast", or NULL.
const char *update_file_of_kind(const char *kind);

// Writes the expected file `name` from `source`'s answers, if the case should have it and it is not right
// already. Says why when it refuses or breaks off.
update_result update_case(side *source, suite_case *each, const char *name, ls_arena *arena);

// Makes the case directory `folder` of one request and its right answer; the C engine gives the answers to
// the other runs. UPDATE_REFUSED, in silence, means that upstream's layout cannot hold this case.
update_result update_add_case(const char *folder, const request *asked, const answer *right);

#endif
