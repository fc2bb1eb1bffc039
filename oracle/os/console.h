// Talking to the person who runs a command. Messages go to stderr, from any thread, and show users' text as
// text.
#ifndef LOCKSTEP_OS_CONSOLE_H
#define LOCKSTEP_OS_CONSOLE_H

#include "model/memory.h"

// Says why the run cannot go on. Returns false, for the caller to pass up.
__attribute__((format(printf, 1, 2))) bool problem(const char *format, ...);

// The same for a failed system call: "cannot VERB PATH: " and the cause in errno.
bool file_problem(const char *verb, const char *path);

__attribute__((format(printf, 1, 2))) void note(const char *format, ...);

// Shows the last lines of a child's log, indented; or appends them.
void note_log(lockstep_text log);
void append_log(ls_buffer *out, lockstep_text log);

// On a terminal, one line that the next output replaces. Elsewhere it is logged every half minute, or as
// often as $LOCKSTEP_PROGRESS_SECONDS says. Call it as often as you like.
__attribute__((format(printf, 1, 2))) void progress(const char *format, ...);
void progress_clear(void);

// Writes `text` to stdout, and frees it. Says why when it fails. What a CI server would take for a command
// (model/log_commands.h) has one character escaped as in JSON, so JSON keeps its value.
bool print(ls_buffer *text);

// The same for data that must arrive byte for byte.
bool print_exactly(ls_buffer *text);

// 38376 as "38,376".
typedef struct grouped_digits {
    char text[28];
} grouped_digits;
grouped_digits grouped(uint64_t number);

#endif
