// The flags that choose and set up implementations, which several commands share.
#ifndef LOCKSTEP_CLI_SIDES_H
#define LOCKSTEP_CLI_SIDES_H

#include "cli/lockstep/command.h"
#include "store/results.h"

// clang-format off
#define FLAG_IMPL {"impl", "X", "The implementation to test (c); `lockstep oracles` lists the forms", 0}
#define FLAG_IMPLS {"impl", "X...", "The implementation to test (c); several vote. `lockstep oracles` lists the forms", 0}
#define FLAG_LIVE_AGAINST {"against", "Y", "What to compare it with (the live reference oracle, or else c)", 0}
#define FLAG_COMPARE {"compare", "LEVEL", "status, value or message (message between c and its reference, else value)", 0}, \
    {"relax", "RULES...", "Let ulps=N, numbers, key-order, error-text or shared-crashes differ", 0}
#define FLAG_CORPUS \
    {"corpus", "PATH...", "A file, a folder of inputs, a repository or a recording; may be repeated", 0}, \
    {"library", "DIR...", "One more folder in which a corpus's imports are found; may be repeated", 'J'}
#define FLAG_KNOWN {"known", "FILE|none", "The accepted differences (corpora/LANG/known.json)", 0}
#define FLAG_MAX_SKIPPED {"max-skipped", "PERCENT", "Fail if more than this share of the cases is skipped (1)", 0}
#define FLAG_COMMAND_JOBS {"jobs", "N", "How many cases a cli: or contract: command runs at once (one for each core)", 0}
#define FLAG_JSON {"json", NULL, "Print JSON, for scripts", 0}
#define FLAGS_OF_SIDES \
    {"op", "OP", "What to ask for in place of evaluation, such as tokens or format", 0}, \
    {"timeout", "SECONDS", "How long one case may take (10)", 0}
// clang-format on

// These say why when they fail.

// Reads --op, --timeout, --jobs, --impl, --against, --compare, --relax, --without and --max-skipped. The name
// of `against` may be left NULL.
bool read_pair_setup(arguments *given, const language *lang, pair_setup *out);

bool read_jobs(const arguments *given, side_setup *out);

// Without --against: the live reference, or `c`, saying so, where that is not installed.
bool choose_live_reference(pair_setup *setup, ls_arena *arena);

// Adds each --corpus.
bool read_corpus_flags(arguments *given, corpus *into);

// Reads FILE ("-" for stdin) or -e TEXT as one case. It and `setup` get the op of --op, or else its own.
bool read_case_argument(arguments *given, size_t index, side_setup *setup, request *out);

// Opens one side that has the language.
side *open_serving(const char *name, const side_setup *setup);

// Writes the results into `folder`, prints them, and returns the exit status.
int conclude(const arguments *given, results *found, const char *folder);

#endif
