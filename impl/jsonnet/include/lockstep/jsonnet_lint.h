// The Jsonnet linter, which finds the problems that go-jsonnet's `jsonnet-lint` finds, in its words.
//
//     const lockstep_jsonnet_linted *result = lockstep_jsonnet_lint(&file, 1, NULL);
//     fwrite(result->report.data, 1, result->report.length, stderr);
//     lockstep_jsonnet_linted_free(result);
//
// Calls share nothing, so any number of threads may lint at once.
#ifndef LOCKSTEP_JSONNET_LINT_H
#define LOCKSTEP_JSONNET_LINT_H

#include <lockstep/jsonnet.h>

#ifdef __cplusplus
extern "C" {
#endif

typedef struct lockstep_jsonnet_lint_file {
    lockstep_text path; // appears in problems, and its imports start from there
    lockstep_text source;
} lockstep_jsonnet_lint_file;

// All zeros gives the defaults.
typedef struct lockstep_jsonnet_lint_options {
    lockstep_allocator allocator;
    lockstep_budget budget;             // depth is at most 1,000
    lockstep_jsonnet_importer importer; // without one, every import is a problem
    bool next;                          // follow go-jsonnet v0.22.0
} lockstep_jsonnet_lint_options;

typedef enum lockstep_jsonnet_problem_kind {
    LOCKSTEP_JSONNET_PROBLEM_STATIC, // of syntax or scope; the file is not checked further
    LOCKSTEP_JSONNET_PROBLEM_IMPORT, // a file that is missing, or has a static error
    LOCKSTEP_JSONNET_PROBLEM_UNUSED,
    LOCKSTEP_JSONNET_PROBLEM_TYPE,
    LOCKSTEP_JSONNET_PROBLEM_LOOP,
} lockstep_jsonnet_problem_kind;

typedef struct lockstep_jsonnet_problem {
    lockstep_jsonnet_problem_kind kind;
    lockstep_text file;
    lockstep_jsonnet_range range; // known even where go-jsonnet, and so the report, gives no place
    lockstep_text message;        // terminated

    // Where the report quotes the source of `range`, in bytes of the report. Both are 0 if it does not.
    size_t quote_begin, quote_end;
} lockstep_jsonnet_problem;

// Later releases may add members at the end.
typedef struct lockstep_jsonnet_linted {
    lockstep_stop stop; // unless this is LOCKSTEP_STOP_NONE, there is no answer and the rest is empty
    const lockstep_jsonnet_problem *problems;
    size_t problem_count;
    lockstep_text report; // every problem with its lines of source, as the command prints them; terminated
} lockstep_jsonnet_linted;

// Checks `count` files. What they import is read for its types, and for its own imports. `options` may be
// NULL. The result is never NULL, even when memory runs out, and borrows nothing.
const lockstep_jsonnet_linted *lockstep_jsonnet_lint(const lockstep_jsonnet_lint_file *files, size_t count,
                                                     const lockstep_jsonnet_lint_options *options);

void lockstep_jsonnet_linted_free(const lockstep_jsonnet_linted *result);

#ifdef __cplusplus
}
#endif

#endif
