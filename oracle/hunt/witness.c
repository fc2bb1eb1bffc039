#include "hunt/witness.h"

#include "base/file.h"

#include <fcntl.h>
#include <stdlib.h>
#include <sys/mman.h>
#include <unistd.h>

enum { MAX_BYTES = 64 << 10 }; // far above the longest input of a fuzzer

struct witness {
    uint32_t is_set, length;
    char input[MAX_BYTES];
};

witness *witness_attach(void) {
    const char *path = getenv(WITNESS_VARIABLE);
    int file = path ? open(path, O_RDWR | O_CREAT | O_CLOEXEC, 0600) : -1;
    if (file < 0) return NULL;
    void *mapped = posix_fallocate(file, 0, sizeof(witness)) == 0
                       ? mmap(NULL, sizeof(witness), PROT_READ | PROT_WRITE, MAP_SHARED, file, 0)
                       : MAP_FAILED;
    close(file);
    return mapped == MAP_FAILED ? NULL : mapped;
}

void witness_set(witness *self, lockstep_text input) {
    self->is_set = input.data != NULL;
    self->length = input.length < MAX_BYTES ? (uint32_t)input.length : MAX_BYTES;
    if (input.data) memcpy(self->input, input.data, self->length);
}

lockstep_text witness_read(const char *path, ls_arena *arena) {
    ls_buffer bytes = harness_buffer();
    bool is_whole = ls_file_read(path, sizeof(witness), &bytes) && bytes.length == sizeof(witness);
    const witness *read = is_whole ? ls_arena_copy(arena, bytes.data, sizeof *read) : NULL;
    ls_buffer_free(&bytes);
    return read && read->is_set && read->length <= MAX_BYTES ? ls_text(read->input, read->length)
                                                             : ls_text(NULL, 0);
}
