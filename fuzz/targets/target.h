// What a fuzz target defines, and what it may use. It reads no file, so that it can run anywhere.
#ifndef LOCKSTEP_FUZZ_TARGET_H
#define LOCKSTEP_FUZZ_TARGET_H

#include <lockstep/base.h>

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size);

// A compiled-in copy of corpora/`language_name`/context.json; empty if there is none.
lockstep_text fuzz_default_context(const char *language_name);

#endif
