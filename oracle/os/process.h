// Child processes. Each leads its own process group, so that stopping it stops what it started, and is
// killed when the thread that started it ends. What is left when the program ends falls to os/sweeper.h.
#ifndef LOCKSTEP_OS_PROCESS_H
#define LOCKSTEP_OS_PROCESS_H

#include "model/memory.h"

#include <sys/types.h>

// All zeros is no process.
typedef struct process {
    pid_t id;
    int input, output, log; // our non-blocking ends of its stdin, stdout and stderr; -1 once closed
    _Atomic(pid_t) *place;  // where the sweeper finds its group
} process;

typedef struct process_setup {
    const char *const *arguments;   // ending with NULL; the first is looked up in PATH
    const char *folder;             // NULL for this one
    const char *const *environment; // NAME=VALUE settings that come before ours, ending with NULL; or NULL
} process_setup;

// False, with the cause in errno, if it cannot start.
bool process_start(process *self, const process_setup *setup);

// The same, but the program gets the same addresses each time, where the system allows that.
bool process_start_repeatably(process *self, const process_setup *setup);

// Appends what `*descriptor` has ready, and closes it at its end. False if nothing came.
bool process_read(int *descriptor, ls_buffer *out);

// The same for its stderr, of which `log` keeps the first and the last few kilobytes.
void process_read_log(process *self, ls_buffer *log);

// Writes what fits, and returns how much. If nobody reads any more, it closes `input` and takes it all.
size_t process_write(process *self, lockstep_text bytes);

void process_close(int *descriptor);

// Whether it has ended. It must still be stopped.
bool process_has_ended(const process *self);

// Waits up to `seconds` for that. `log` may be NULL.
bool process_wait(process *self, double seconds, ls_buffer *log);

// Closes its input, gives it `grace` seconds to end, and kills its group. Returns its wait status.
// `log` may be NULL.
int process_stop(process *self, double grace, ls_buffer *log);

// A wait status in words, such as "exit status 3".
const char *process_describe(int status, ls_arena *arena);

#endif
