#include "model/language.h"

extern const language_loader users_languages;
extern const language expr_language, fromjson_language, workflow_language, jsonnet_language, yaml_language,
    template_language;

static const language *const table[] = {
    &expr_language,
    &fromjson_language,
    &workflow_language,
    &jsonnet_language,
    &yaml_language,
    &template_language,
    NULL,
};

// Hands the table down before `main`, so that the layers below name no language. The build links this
// function by its name.
void languages_install(void);
__attribute__((constructor)) void languages_install(void) {
    languages = table;
    languages_loader = &users_languages;
}
