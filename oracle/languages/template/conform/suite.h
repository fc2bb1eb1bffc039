// A template conformance suite: case directories (CNF-2), file trees (CNF-16) and expression vectors
// (CNF-12).
#ifndef LOCKSTEP_LANGUAGES_TEMPLATE_CONFORM_SUITE_H
#define LOCKSTEP_LANGUAGES_TEMPLATE_CONFORM_SUITE_H

#include "languages/template/conform/check.h"
#include "languages/template/conform/tree.h"

// The group of the cases that `lockstep add` writes. Their answers are those of `c`, not of `spec`.
#define REGRESSIONS_GROUP "regressions"

typedef enum case_kind { CASE_DIRECTORY, CASE_TREE, CASE_VECTOR } case_kind;

typedef struct suite_case {
    case_kind kind;
    const char *id;     // group/name
    const char *source; // its directory, or the list that holds it
    const char *fault;  // why it cannot be run; NULL if it can
    const cJSON *rules; // an array of strings; NULL without a case.json

    request files; // `input.data` is NULL where the entry is a link
    link_list links;
    const char *delimiters;              // NULL for the default
    const answer *expected[CHECK_COUNT]; // NULL for a run that the case does not ask for

    const cJSON *vector;
} suite_case;

typedef struct suite {
    LIST(suite_case) cases;
    LIST(cJSON *) documents; // what the cases point into
    ls_arena arena;
} suite;

static inline suite suite_make(void) {
    return (suite){.arena = harness_arena()};
}

void suite_free(suite *self);

// Adds a suite's folder, a folder of groups, a group, a case directory, or a JSON list of trees or vectors.
// A malformed case is added with its fault. False, having said why, if `path` cannot be read.
bool suite_add_path(suite *self, const char *path);

// Adds the user's and the shipped corpora/template.
bool suite_add_corpora(suite *self);

bool is_case_directory(const char *folder);

// Whether `selector` is the case's id or its group.
bool suite_case_matches(const suite_case *self, const char *selector);

// For the readers. They return NULL, or what is wrong.
bool suite_add_list(suite *self, const char *path, const char *group);
const char *suite_read_rules(suite_case *into, const cJSON *object);
const char *suite_read_options(suite *self, suite_case *into, lockstep_text text);
const char *suite_read_result(suite *self, suite_case *into, check_kind run, const cJSON *result);

#endif
