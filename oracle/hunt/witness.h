// The mutator parses and runs inputs too, and a fuzzer does not know which one it is at. So the mutator keeps
// that input in a file that it maps into memory, where it can be read once the fuzzer has died.
#ifndef LOCKSTEP_HUNT_WITNESS_H
#define LOCKSTEP_HUNT_WITNESS_H

#include "model/memory.h"

// It names the file.
#define WITNESS_VARIABLE "LOCKSTEP_FUZZ_WITNESS"

typedef struct witness witness;

// NULL if the variable is not set, or the file cannot be made. It lasts as long as the program.
witness *witness_attach(void);

// A text whose `data` is NULL says that the mutator is at rest.
void witness_set(witness *self, lockstep_text input);

// What was set last. Its `data` is NULL if there is no such file.
lockstep_text witness_read(const char *path, ls_arena *arena);

#endif
