#include "conform/sides.h"
#include "harness/files.h"
#include "projects/readers.h"

bool claims_yaml(const char *path, bool is_folder) {
    return !is_folder && (path_ends_with(path, ".yml") || path_ends_with(path, ".yaml"));
}

static bool read_yaml(corpus *into, const corpus_source *from) {
    for (size_t i = 0; i < from->count; i++)
        if (!corpus_add_text_form(into, from->paths[i])) return false;
    return true;
}

static bool claims_template(const char *path, bool is_folder) {
    return is_folder ? is_case_directory(path) : path_ends_with(path, "-cases.json");
}

static bool read_template(corpus *into, const corpus_source *from) {
    for (size_t i = 0; i < from->count; i++)
        if (!corpus_add_template_cases(into, from->paths[i])) return false;
    return true;
}

const corpus_reader *corpus_reader_of(const language *lang) {
    static const corpus_reader yaml_reader = {"yaml", claims_yaml, .read = read_yaml};
    static const corpus_reader template_reader = {"template", claims_template, .read = read_template};
    static const corpus_reader *const readers[] = {&workflow_reader, &jsonnet_reader, &yaml_reader,
                                                   &template_reader};
    for (size_t i = 0; i < LS_COUNT(readers); i++)
        if (strcmp(readers[i]->language, lang->name) == 0) return readers[i];
    return NULL;
}
