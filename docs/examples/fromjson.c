#include <lockstep/fromjson.h>

#include <stdio.h>
#include <string.h>

static void show_os(lockstep_arena *arena, const char *text) {
    lockstep_value matrix;
    lockstep_fromjson_error error;
    if (lockstep_fromjson(arena, text, strlen(text), NULL, &matrix, &error) != LOCKSTEP_FROMJSON_OK) {
        puts(error.message);
        return;
    }
    const lockstep_value *os = lockstep_value_get(matrix, "os", 2);
    if (os && os->kind == LOCKSTEP_KIND_STRING) printf("%.*s\n", (int)os->length, os->as.string);
}

int main(void) {
    lockstep_arena *arena = lockstep_arena_new(NULL, &(lockstep_budget){.max_bytes = 1 << 20});
    if (!arena) return 1;
    show_os(arena, "{OS: 'ubuntu-24.04', /* not JSON */ node: [20, 22,]}");
    show_os(arena, "{\"os\": linux}");
    lockstep_arena_free(arena);
    return 0;
}
