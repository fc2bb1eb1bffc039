// Short ways to ask the workflow engine things. Every text lasts until the program exits.
#ifndef LOCKSTEP_TESTS_WORKFLOW_RIG_H
#define LOCKSTEP_TESTS_WORKFLOW_RIG_H

#include "support/support.h"

#include <lockstep/workflow.h>

// The one job `a`, with these members after its `runs-on`, with these steps, or with this matrix.
#define JOB(members) "jobs: {a: {runs-on: u, " members "}}"
#define STEPS(steps) JOB("steps: [" steps "]")
#define MATRIX(vectors) JOB("strategy: {matrix: {" vectors "}}")

typedef struct question {
    const char *text;
    const char *const *files; // names and texts in turn, ending with NULL; may be NULL
    lockstep_workflow_view view;
    lockstep_workflow_job_status job_status;
    lockstep_workflow_options options;
} question;

#define FILES(...) ((const char *const[]){__VA_ARGS__, NULL})

// A lockstep_workflow_reader of such a list. A text of "?" leaves the call unchecked.
bool read_listed(void *files, lockstep_text name, lockstep_text *text);

// The JSON, with ' for each ", or else the error's full message.
lockstep_text ask(question asked);

#define matrices_of(source) ask((question){.text = (source), .view = LOCKSTEP_WORKFLOW_MATRIX})
#define plan_of(source) ask((question){.text = (source), .view = LOCKSTEP_WORKFLOW_PLAN})
#define assert_loads(source) assert_contains(matrices_of(source), "{'a':[")

// `format` for each number from 0 up to `count`, which it may use once as %zu.
const char *repeated(const char *format, size_t count);

#endif
