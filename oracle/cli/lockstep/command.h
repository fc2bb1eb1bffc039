// A subcommand of `lockstep`. It declares its flags once, for parsing and for --help.
#ifndef LOCKSTEP_CLI_COMMAND_H
#define LOCKSTEP_CLI_COMMAND_H

#include "os/console.h"
#include "sides/panel.h"

typedef struct flag {
    const char *name;
    // What --help calls its argument; NULL if it takes none. It may be repeated only if this ends with "...".
    const char *value;
    const char *help;
    char letter; // its short form, or 0
} flag;

typedef struct flag_use {
    const flag *used;
    const char *value;
} flag_use;

typedef struct arguments {
    const struct command *of;
    char *const *words; // those that are not flags
    size_t word_count;
    LIST(flag_use) uses;
    ls_arena arena; // lasts as long as the command
} arguments;

typedef struct command {
    const char *name;
    const char *usage;    // what follows the name
    const char *summary;  // one line
    const char *details;  // paragraphs, ending with a line break; may be NULL
    const char *examples; // lines, each ending with a line break
    const flag *flags;    // ending with a row of zeros
    int (*run)(arguments *given);
} command;

// Parses, and runs the command or shows its help. `words[0]` is its name. Returns the exit status.
int command_main(const command *self, int count, char **words);

// Says what is wrong and where help is. Returns false.
__attribute__((format(printf, 2, 3))) bool usage_problem(const arguments *given, const char *format, ...);

// The value given, "" for a flag without one, or `otherwise`.
const char *flag_value(const arguments *given, const char *name, const char *otherwise);

static inline bool flag_given(const arguments *given, const char *name) {
    return flag_value(given, name, NULL) != NULL;
}

// The same as a full path, which holds in any working folder; NULL if both are.
const char *flag_path(arguments *given, const char *name, const char *otherwise);

// Every value given, ending with NULL.
const char *const *flag_values(arguments *given, const char *name);

// These leave `*out` alone if the flag is absent, and say why if its value is wrong.
bool flag_count(const arguments *given, const char *name, uint64_t least, uint64_t most, uint64_t *out);
bool flag_seconds(const arguments *given, const char *name, double *out);

// NULL, having said why, if the word, or the one at `index`, is missing or is no language.
const language *language_of_word(const arguments *given, const char *word);
const language *language_argument(const arguments *given, size_t index);

#endif
