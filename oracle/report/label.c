#include "report/label.h"

#include "model/engines.h"
#include "model/trial.h"

bool is_command_line(const char *name) {
    return strchr(side_identity(name), ':') != NULL;
}

// The last file that it names before its options and its input, or else its first word.
static lockstep_text program_of(const char *command) {
    lockstep_text chosen = ls_text(NULL, 0);
    for (const char *word = command; *(word += strspn(word, " '\"")) && !ls_is_one_of(*word, "-{");) {
        const char *end = word + strcspn(word, " '\"");
        const char *base = end;
        while (base > word && base[-1] != '/') base--;
        bool is_file =
            base > word || (base < end && ls_is_letter(*base) && memchr(base, '.', (size_t)(end - base)));
        bool is_setting = memchr(word, '=', (size_t)(end - word)) != NULL;
        if ((is_file || !chosen.length) && base < end && !is_setting)
            chosen = ls_text(base, (size_t)(end - base));
        word = end;
    }
    return chosen;
}

const char *label_of(const char *name, const char *own_name, ls_arena *arena) {
    name = side_identity(name);
    if (is_engine_name(name)) return arena_format(arena, "Lockstep's %s", name);
    if (!is_command_line(name)) return name;
    lockstep_text program = own_name ? ls_text_of(own_name) : program_of(strchr(name, ':') + 1);
    return program.length ? ls_arena_text(arena, program).data : name;
}
