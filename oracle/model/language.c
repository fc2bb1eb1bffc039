#include "model/language.h"

const language *const *languages = (const language *const[]){NULL};

const language *language_named(const char *name) {
    for (const language *const *row = languages; *row; row++)
        if (strcmp((*row)->name, name) == 0) return *row;
    return NULL;
}

const language *language_find(const char *name_or_path, ls_buffer *error) {
    const language *found = language_named(name_or_path);
    if (found) return found;
    ls_buffer_format(error, "'%s' is not one of the languages (", name_or_path);
    for (const language *const *row = languages; *row; row++)
        ls_buffer_format(error, "%s%s", (*row)->name, row[1] ? ", " : ")");
    return NULL;
}

void language_write(const language *self, json_writer *writer) {
    json_write_string(writer, "lang", self->name);
}

const language *language_read(const cJSON *object) {
    const char *name = json_member_string(object, "lang");
    return name ? language_named(name) : NULL;
}

const grammar *language_grammar(const language *self, const char *without, ls_arena *arena) {
    const char *error = NULL;
    return grammar_load(&(grammar_setup){.name = self->name, .without = without}, arena, &error);
}

bool language_has_op(const language *self, lockstep_text op) {
    for (const char *const *known = self->ops; known && *known; known++)
        if (ls_text_is(op, *known)) return true;
    return op.length == 0;
}
