// The workflow and action files of a repository, and the cases that `expr` takes from them.
#ifndef LOCKSTEP_LANGUAGES_ACTIONS_REPOSITORY_H
#define LOCKSTEP_LANGUAGES_ACTIONS_REPOSITORY_H

#include "store/corpus.h"

#include <lockstep/workflow.h>

extern const corpus_reader expression_reader;

// For a file in a folder such as .github/workflows, the length of the start of `path` that is the
// repository's top, with its slash. Otherwise SIZE_MAX.
size_t repository_top_length(const char *path);

// Other programs' YAML has `jobs` and ${{ }} too. `root` may be NULL.
static inline bool is_shaped_as_workflow(const lockstep_workflow_node *root) {
    return lockstep_workflow_node_get(root, "on") && lockstep_workflow_node_get(root, "jobs");
}

// Says so and returns false if `text` is in UTF-16.
bool refuse_utf16(const char *path, lockstep_text text);

#endif
