// Which cases a side has declared that it lacks.
#include "base/utf8.h"
#include "sides/side.h"

static bool has_bad_utf8(const request *asked) {
    for (size_t i = 0; i < asked->file_count; i++)
        if (!ls_utf8_is_valid(asked->files[i].text)) return true;
    return !ls_utf8_is_valid(asked->input);
}

static bool has_files(const request *asked) {
    return asked->file_count > 0;
}

static bool has_options(const request *asked) {
    return asked->options.length > 0;
}

static bool has_context(const request *asked) {
    return asked->context.length > 0;
}

static const struct {
    const char *name;
    bool (*is_in)(const request *asked);
} common_features[] = {
    {"files", has_files}, {"options", has_options}, {"context", has_context}, {"bad_utf8", has_bad_utf8}};

// The feature text:WORD is in any input that holds WORD, and option:NAME in any case that has that option.
static lockstep_text after(lockstep_text feature, lockstep_text prefix) {
    return ls_text_starts_with(feature, prefix) ? ls_text_slice(feature, prefix.length, feature.length)
                                                : LS_TEXT("");
}

static lockstep_text word_of(lockstep_text feature) {
    return after(feature, LS_TEXT("text:"));
}

static lockstep_text option_of(lockstep_text feature) {
    return after(feature, LS_TEXT("option:"));
}

static bool has_option(const request *asked, lockstep_text name) {
    if (!has_options(asked)) return false;
    ls_arena arena = harness_arena();
    bool is_there =
        json_member(json_parse_in(&arena, asked->options), ls_arena_text(&arena, name).data) != NULL;
    ls_arena_free(&arena);
    return is_there;
}

bool is_common_feature(lockstep_text feature) {
    for (size_t i = 0; i < LS_COUNT(common_features); i++)
        if (ls_text_is(feature, common_features[i].name)) return true;
    return word_of(feature).length > 0 || option_of(feature).length > 0;
}

static bool uses_feature(const language *lang, const request *asked, lockstep_text feature) {
    if (word_of(feature).length) return ls_text_holds(asked->input, word_of(feature));
    if (option_of(feature).length) return has_option(asked, option_of(feature));
    for (size_t i = 0; i < LS_COUNT(common_features); i++)
        if (ls_text_is(feature, common_features[i].name)) return common_features[i].is_in(asked);
    return lang->uses_feature && lang->uses_feature(asked, feature);
}

// A hello lists an op as OP, or for one language as LANG:OP.
static bool lists_op(const side *self, lockstep_text op) {
    lockstep_text lang = ls_text_of(self->setup.lang->name);
    const char *rest = self->ops;
    for (lockstep_text word; words_next(&rest, &word);) {
        if (word.length > lang.length && word.data[lang.length] == ':' && ls_text_starts_with(word, lang))
            word = ls_text_slice(word, lang.length + 1, word.length);
        if (ls_text_equal(word, op)) return true;
    }
    return false;
}

static bool uses_any_feature(const language *lang, const request *asked, const char *features) {
    for (lockstep_text feature; words_next(&features, &feature);)
        if (uses_feature(lang, asked, feature)) return true;
    return false;
}

const char *side_leaves_out(side *self, const request *asked) {
    if (self->ops && !lists_op(self, asked->op.length ? asked->op : LS_TEXT(DEFAULT_OP_NAME)))
        return "its hello does not list this op";
    if (uses_any_feature(self->setup.lang, asked, self->lacks))
        return "its hello says that it lacks what this uses";
    if (uses_any_feature(self->setup.lang, asked, self->setup.without))
        return "it uses a feature that the run goes without";
    return self->kind->cannot_take ? self->kind->cannot_take(self, asked) : NULL;
}
