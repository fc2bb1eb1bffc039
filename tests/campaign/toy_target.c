// Stands in for a fuzz target. TOY_FAULTS lists the bytes on which it fails, each in a place of its own.
#include <stdint.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size);

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size) {
    const char *faults = getenv("TOY_FAULTS");
    for (size_t i = 0; i < size && faults; i++) {
        if (!data[i] || !strchr(faults, data[i])) continue;
        fprintf(stderr, "property failed: byte != %d\n", data[i]);
        abort();
    }
    return 0;
}
