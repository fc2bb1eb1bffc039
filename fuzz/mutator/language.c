// The table of languages for a fuzz target, in place of languages/table.c. It names only the target's own, so
// the other engines stay out of the program: libFuzzer goes through every coverage counter after each input.
#include "model/language.h"

extern const language LOCKSTEP_FUZZ_LANGUAGE;

void languages_install(void);
__attribute__((constructor)) void languages_install(void) {
    static const language *const table[] = {&LOCKSTEP_FUZZ_LANGUAGE, NULL};
    languages = table;
}
