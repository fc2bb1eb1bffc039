#include "model/engines.h"

bool is_engine_name(const char *name) {
    return strcmp(name, ENGINE_NAME) == 0 || strcmp(name, NEXT_ENGINE_NAME) == 0;
}

const char *oracle_followed_by(const language *lang, const char *name) {
    if (strcmp(name, ENGINE_NAME) == 0) return lang->reference;
    return strcmp(name, NEXT_ENGINE_NAME) == 0 ? lang->next_reference : NULL;
}

const char *engine_following(const language *lang, const char *oracle) {
    if (!lang->run) return NULL;
    if (is_reference_name(lang, oracle)) return ENGINE_NAME;
    return lang->next_reference && strcmp(oracle, lang->next_reference) == 0 ? NEXT_ENGINE_NAME : NULL;
}

const char *reference_for(const language *lang, const char *name) {
    const char *followed = oracle_followed_by(lang, name);
    return followed ? followed : lang->reference;
}

bool is_reference_name(const language *lang, const char *identity) {
    return lang->reference && strcmp(identity, lang->reference) == 0;
}
