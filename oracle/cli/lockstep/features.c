#include "cli/lockstep/features.h"

#include "os/files.h"

void append_features(ls_buffer *out, const grammar *rules, const char *between) {
    text_list features = grammar_features(rules);
    for (size_t i = 0; i < features.count; i++)
        ls_buffer_format(out, "%s%.*s", i ? between : "", LS_PRINTF_TEXT(features.items[i]));
}

// An adapter may name features of several languages, but from a user an unknown one is a slip.
static const char *unknown_among(const grammar *rules, const char *without, ls_arena *arena) {
    text_list features = grammar_features(rules);
    for (const char *name = without; name && *(name += strspn(name, ", ")); name += strcspn(name, ", ")) {
        lockstep_text wanted = ls_text(name, strcspn(name, ", "));
        if (text_list_find(features, wanted) < features.count || is_common_feature(wanted)) continue;
        ls_buffer known = harness_buffer();
        append_features(&known, rules, ", ");
        return arena_format(arena, "there is no feature '%.*s'; there are: %s, text:WORD and option:NAME",
                            LS_PRINTF_TEXT(wanted), arena_take(arena, &known).data);
    }
    return NULL;
}

const char *unknown_feature(const language *lang, const char *without, ls_arena *arena) {
    const grammar *rules = without ? language_grammar(lang, NULL, arena) : NULL;
    return rules ? unknown_among(rules, without, arena) : NULL;
}

const grammar *read_grammar(arguments *given, const language *lang) {
    const char *without = flag_value(given, "without", NULL);
    const char *folder = flag_value(given, "grammar", NULL);
    if (folder && !path_is_folder(folder)) {
        usage_problem(given, "--grammar takes a folder, and %s is not one", folder);
        return NULL;
    }
    if (folder && lang->path) {
        usage_problem(given, "--grammar is for the built-in languages");
        return NULL;
    }
    const char *error = NULL;
    grammar_setup wanted = language_grammar_setup(lang, without);
    wanted.folder = folder;
    const grammar *rules = grammar_load(&wanted, &given->arena, &error);
    if (!rules) problem("%s", error);
    const char *fault = rules ? unknown_among(rules, without, &given->arena) : NULL;
    return !fault || usage_problem(given, "%s", fault) ? rules : NULL;
}
