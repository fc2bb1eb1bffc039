#include "model/language.h"

extern const language expr_language, fromjson_language, jsonnet_language, yaml_language, template_language;

const language *const languages[] = {
    &expr_language, &fromjson_language, &jsonnet_language, &yaml_language, &template_language, NULL,
};

const language *language_named(const char *name) {
    for (const language *const *row = languages; *row; row++)
        if (strcmp((*row)->name, name) == 0) return *row;
    return NULL;
}

bool language_has_op(const language *self, lockstep_text op) {
    for (const char *const *known = self->ops; known && *known; known++)
        if (ls_text_is(op, *known)) return true;
    return op.length == 0;
}
