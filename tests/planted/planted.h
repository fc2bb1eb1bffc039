// Included ahead of each source file that has a planted fault. The environment sets up a faulty build:
//
//   LOCKSTEP_PLANTED           the faults that are on, with commas between them
//   LOCKSTEP_PLANTED_CALLS     a file of 8 bytes, in which `lockstep serve` counts its requests
//   LOCKSTEP_PLANTED_LANGUAGE  the engine that answers, whatever language a request names
//   LOCKSTEP_PLANTED_ALIAS     one more language for the hello to name
#include <fcntl.h>
#include <signal.h>
#include <stdbool.h>
#include <stdint.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>
#include <sys/prctl.h>
#include <unistd.h>

static inline bool planted_is_on(const char *name) {
    for (const char *at = getenv("LOCKSTEP_PLANTED"); at && *at; at += *at == ',') {
        size_t length = strcspn(at, ",");
        if (length == strlen(name) && memcmp(at, name, length) == 0) return true;
        at += length;
    }
    return false;
}

// Each place looks its fault up once.
#define PLANTED(name)                                                                                        \
    __extension__({                                                                                          \
        static int planted_state = -1;                                                                       \
        if (planted_state < 0) planted_state = planted_is_on(name);                                          \
        planted_state == 1;                                                                                  \
    })

// Dies without a word or a core file, so that nothing tells one such crash from another.
static inline void planted_crash(void) {
    prctl(PR_SET_DUMPABLE, 0);
    signal(SIGSEGV, SIG_DFL);
    raise(SIGSEGV);
}

// The count is in a shared mapping, so it outlives a crash and adds up over processes.
static inline void planted_count_call(void) {
    static uint64_t unshared, *calls;
    if (!calls) {
        const char *path = getenv("LOCKSTEP_PLANTED_CALLS");
        calls = path ? mmap(NULL, sizeof *calls, PROT_WRITE, MAP_SHARED, open(path, O_RDWR), 0) : &unshared;
        if (calls == MAP_FAILED) abort();
    }
    __atomic_add_fetch(calls, 1, __ATOMIC_RELAXED);
}
