// Running another program to its end, within a time limit.
#ifndef LOCKSTEP_CAMPAIGN_CHILD_H
#define LOCKSTEP_CAMPAIGN_CHILD_H

#include "os/process.h"

// A command line or an environment, as it is put together. All zeros is empty.
typedef LIST(const char *) word_list;

#define WORDS(...) ((const char *const[]){__VA_ARGS__, NULL})

// `more` ends with NULL.
void words_add(word_list *self, const char *const *more);

// Moves the list into `arena`, ending with NULL.
const char *const *words_finish(word_list *self, ls_arena *arena);

typedef struct child_setup {
    process_setup program;
    double seconds;  // after that, or at an interrupt, it is asked to stop, and later killed
    const char *log; // a file that gets all that it prints; may be NULL
} child_setup;

typedef struct child_result {
    int status;             // the exit status, or minus the signal; 127 if it could not start
    lockstep_text out, err; // of a very long `err`, the end
} child_result;

child_result child_run(const child_setup *setup, ls_arena *arena);

// Its last few lines as one, to say why it failed.
const char *child_last_words(const child_result *self, ls_arena *arena);

// The path of the running program.
const char *child_path_of_lockstep(ls_arena *arena);

#endif
