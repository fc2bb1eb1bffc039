// A workflow file on disk, the reusable workflows that it calls, and messages that point into them.
#ifndef LOCKSTEP_CLI_WORKFLOW_FILES_H
#define LOCKSTEP_CLI_WORKFLOW_FILES_H

#include "base/buffer.h"
#include "base/table.h"

#include <lockstep/workflow.h>

typedef struct workflow_files {
    ls_arena arena;
    lockstep_workflow_source source;
    const char *root;      // where `./PATH` is looked for; a real path with a slash at its end, or NULL
    bool is_in_repository; // the file lies in root/.github/workflows, so a missing PATH is an error
    ls_table called;       // of lockstep_text, by name
    ls_table reported;     // the errors that were shown
} workflow_files;

// `path` is "-" for standard input. On failure the cause is in errno. Close `self` either way.
bool workflow_files_open(workflow_files *self, const char *path);
void workflow_files_close(workflow_files *self);

// Appends FILE:LINE:COLUMN: error: MESSAGE and the line with a caret, unless that very error was shown.
void workflow_files_report(workflow_files *self, const lockstep_workflow_error *error, ls_buffer *err);

#endif
