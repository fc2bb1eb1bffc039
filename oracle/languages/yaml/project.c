#include "languages/yaml/project.h"

#include "os/files.h"

bool claims_yaml(const char *path, bool is_folder) {
    return !is_folder && (path_ends_with(path, ".yml") || path_ends_with(path, ".yaml"));
}

static bool read_yaml(corpus *into, const corpus_source *from) {
    for (size_t i = 0; i < from->count; i++)
        if (!corpus_add_text_form(into, from->paths[i])) return false;
    return true;
}

const corpus_reader yaml_reader = {claims_yaml, .read = read_yaml};
