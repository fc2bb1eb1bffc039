// What templates add to the harness: conformance cases as a corpus, and two forms of implementation.
#include "languages/template/conform/sides.h"
#include "os/files.h"

static bool claims_template(const char *path, bool is_folder) {
    return is_folder ? is_case_directory(path) : path_ends_with(path, "-cases.json");
}

static bool read_template(corpus *into, const corpus_source *from) {
    for (size_t i = 0; i < from->count; i++)
        if (!corpus_add_template_cases(into, from->paths[i])) return false;
    return true;
}

const corpus_reader template_reader = {claims_template, .read = read_template};

const side_form template_forms[] = {{"contract:", &contract_side}, {"spec", &spec_side}, {0}};
