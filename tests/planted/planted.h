// Included ahead of each source file that has a planted fault. LOCKSTEP_PLANTED names the one that is on.
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

static const char *planted_name;

__attribute__((constructor)) static void read_planted_name(void) {
    planted_name = getenv("LOCKSTEP_PLANTED");
}

#define PLANTED(name) (planted_name && planted_name[0] == (name)[0] && strcmp(planted_name, (name)) == 0)
