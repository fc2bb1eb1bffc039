#include "model/language.h"

const language *const *languages = (const language *const[]){NULL};
const language_loader *languages_loader;

const language *language_named(const char *name) {
    for (const language *const *row = languages; *row; row++)
        if (strcmp((*row)->name, name) == 0) return *row;
    return NULL;
}

static const char *const output_names[] = {[OUTPUT_BYTES] = "bytes",
                                           [OUTPUT_LINE] = "line",
                                           [OUTPUT_JSON] = "json",
                                           [OUTPUT_JSON_OF_DOUBLES] = "json-doubles",
                                           [OUTPUT_IGNORED] = "none"};

bool output_form_named(const char *name, output_form *out) {
    for (size_t i = 0; i < LS_COUNT(output_names); i++) {
        if (strcmp(name, output_names[i]) != 0) continue;
        *out = (output_form)i;
        return true;
    }
    return false;
}

bool language_is_path(const char *word) {
    return !language_named(word) && languages_loader && languages_loader->claims(word);
}

const language *language_find(const char *name_or_path, ls_buffer *error) {
    if (language_is_path(name_or_path)) return languages_loader->find(name_or_path, error);
    const language *found = language_named(name_or_path);
    if (found) return found;
    if (*name_or_path) ls_buffer_format(error, "'%s' is not one of the languages (", name_or_path);
    if (!*name_or_path) ls_buffer_append_string(error, "name a language (");
    for (const language *const *row = languages; *row; row++)
        ls_buffer_format(error, "%s%s", (*row)->name, row[1] ? ", " : "), or a path such as ./my.abnf");
    return NULL;
}

void language_write(const language *self, json_writer *writer) {
    json_write_string(writer, "lang", self->name);
    if (!self->path) return;
    json_open(writer, "language", '{');
    json_write_string(writer, "path", self->path);
    json_write_string(writer, "file_ending", self->file_ending);
    json_write_string(writer, "compare", output_names[self->output]);
    json_close(writer, '}');
}

const language *language_read(const cJSON *object) {
    const char *name = json_member_string(object, "lang");
    const cJSON *stored = json_member(object, "language");
    if (!name) return NULL;
    const language *built_in = stored ? NULL : language_named(name);
    return built_in || !languages_loader ? built_in : languages_loader->restore(name, stored);
}

grammar_setup language_grammar_setup(const language *self, const char *without) {
    grammar_setup setup = {self->name, without, .path = self->grammar_path, .start = self->grammar_start};
    if (self->path && !self->grammar_path) {
        setup.path = "samples.grammar";
        setup.text = LS_TEXT("start = " PLAIN_GRAMMAR ".start");
    }
    return setup;
}

const grammar *language_grammar(const language *self, const char *without, ls_arena *arena) {
    const char *error = NULL;
    grammar_setup setup = language_grammar_setup(self, without);
    return grammar_load(&setup, arena, &error);
}

void language_parse(const language *self, void *parser, lockstep_text source, syntax *out) {
    syntax_clear(out);
    if (self->spans) self->spans(parser, source, out);
    syntax_finish(out, source);
}

const char *const *texts_of_rule(const simplest_texts *table, const char *rule) {
    static const char *const none[] = {NULL};
    for (; table && table->rule && rule; table++)
        if (strcmp(table->rule, rule) == 0) return table->texts;
    return none;
}

bool is_simplest_text(const language *lang, lockstep_text text) {
    for (const simplest_texts *row = lang->simplest; row && row->rule; row++)
        for (const char *const *simple = row->texts; *simple; simple++)
            if (ls_text_is(text, *simple)) return true;
    return false;
}

bool language_has_op(const language *self, lockstep_text op) {
    for (const char *const *known = self->ops; known && *known; known++)
        if (ls_text_is(op, *known)) return true;
    return op.length == 0;
}
