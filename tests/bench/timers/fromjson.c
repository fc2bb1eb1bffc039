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

static void load(void *context, bool prints) {
    const lockstep_text *text = context;
    lockstep_arena *arena = lockstep_arena_new(NULL, NULL);
    lockstep_value value = lockstep_value_null();
    timer_require(arena && lockstep_fromjson(arena, text->data, text->length, NULL, &value, NULL) ==
                               LOCKSTEP_FROMJSON_OK,
                  "reading JSON");
    if (prints) print_value(value);
    lockstep_arena_free(arena);
}

int main(int argc, char **argv) {
    (void)argc;
    lockstep_text text = timer_input(argv, 1);
    timer_run(load, &text);
    return 0;
}
