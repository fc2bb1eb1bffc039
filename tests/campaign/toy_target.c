// Stands in for a fuzz target. TOY_FAULTS lists the bytes on which it fails, each in a place of its own.
#include <stdint.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

int LLVMFuzzerInitialize(int *count, char ***words);
int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size);

enum { MAX_WORDS = 64 };

// libFuzzer's shortest time is over a second, so a run with a time limit gets a count of inputs too.
int LLVMFuzzerInitialize(int *count, char ***words) {
    static char *more[MAX_WORDS];
    int is_timed = 0;
    for (int i = 0; i < *count && i < MAX_WORDS - 2; i++)
        is_timed |= !!strstr(more[i] = (*words)[i], "-max_total_time=");
    if (!is_timed || *count >= MAX_WORDS - 2) return 0;
    more[(*count)++] = "-runs=100";
    *words = more;
    return 0;
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size) {
    const char *faults = getenv("TOY_FAULTS");
    for (size_t i = 0; i < size && faults; i++) {
        if (!data[i] || !strchr(faults, data[i])) continue;
        fprintf(stderr, "property failed: byte != %d\n", data[i]);
        abort();
    }
    return 0;
}
