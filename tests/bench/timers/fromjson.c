// usage: time-fromjson FILE
#include "timer.h"

#include <lockstep/fromjson.h>

static void print_value(lockstep_value value) {
    bool is_object = value.kind == LOCKSTEP_KIND_OBJECT;
    switch (value.kind) {
    case LOCKSTEP_KIND_NULL: fputs("null", stdout); return;
    case LOCKSTEP_KIND_BOOLEAN: fputs(value.as.boolean ? "true" : "false", stdout); return;
    case LOCKSTEP_KIND_NUMBER: printf("%.17g", value.as.number); return;
    case LOCKSTEP_KIND_STRING: timer_print_string(ls_text(value.as.string, value.length)); return;
    default: putchar(is_object ? '{' : '[');
    }
    for (size_t i = 0; i < value.length; i++) {
        if (i) putchar(',');
        if (is_object) {
            timer_print_string(ls_text(value.as.members[i].key, value.as.members[i].key_length));
            putchar(':');
        }
        print_value(is_object ? value.as.members[i].value : value.as.items[i]);
    }
    putchar(is_object ? '}' : ']');
}

typedef struct job {
    lockstep_text text;
    lockstep_arena *arena;
} job;

// As simdjson's parser does, the arena keeps its memory between rounds, and owns the strings.
static void load(void *context, bool prints) {
    const job *self = context;
    lockstep_arena_reset(self->arena);
    lockstep_value value = lockstep_value_null();
    timer_require(lockstep_fromjson(self->arena, self->text.data, self->text.length, NULL, &value, NULL) ==
                      LOCKSTEP_FROMJSON_OK,
                  "reading JSON");
    if (prints) print_value(value);
}

int main(int argc, char **argv) {
    (void)argc;
    job self = {timer_input(argv, 1), lockstep_arena_new(NULL, NULL)};
    timer_require(self.arena, "allocating");
    timer_run(load, &self);
    lockstep_arena_free(self.arena);
    return 0;
}
