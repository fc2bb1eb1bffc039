#include "cli/lockstep/sides.h"

#include "os/files.h"
#include "report/show.h"
#include "sides/adapters.h"

#include <unistd.h>

enum { MAX_JOBS = 256 };

bool read_pair_setup(arguments *given, const language *lang, pair_setup *out) {
    const char *level = flag_value(given, "compare", NULL);
    uint64_t jobs = (uint64_t)sysconf(_SC_NPROCESSORS_ONLN);
    *out = (pair_setup){.side = {lang, .op = flag_value(given, "op", NULL), .timeout = SIDE_DEFAULT_TIMEOUT},
                        .names = {flag_value(given, "impl", "c"), flag_value(given, "against", NULL)},
                        .has_level = level != NULL};
    if (level && !level_named(level, &out->level))
        return usage_problem(given, "--compare takes status, value or message, not '%s'", level);
    if (out->side.op && !language_has_op(lang, ls_text_of(out->side.op)))
        return usage_problem(given, "%s has no op '%s'", lang->name, out->side.op);
    if (!flag_count(given, "jobs", 1, MAX_JOBS, &jobs)) return false;
    out->side.jobs = (int)jobs;
    return flag_seconds(given, "timeout", &out->side.timeout) &&
           corpus_context(lang, &given->arena, &out->side.context);
}

bool choose_live_reference(pair_setup *setup, ls_arena *arena) {
    if (setup->names[AGAINST]) return true;
    const language *lang = setup->side.lang;
    const char *impl = setup->names[IMPL];
    const char *oracle =
        strcmp(impl, "c-next") == 0 && lang->next_reference ? lang->next_reference : lang->reference;
    bool is_live = adapter_is_installed(oracle);
    setup->names[AGAINST] = is_live && strcmp(impl, oracle) != 0 ? oracle : "c";
    if (is_live) return true;
    const char *lack =
        arena_format(arena, adapter_exists(oracle) ? "%s is not installed" : "%s is no live oracle", oracle);
    if (strcmp(impl, "c") == 0)
        return problem("%s, so name an implementation with --impl; see `lockstep oracles`", lack);
    note("%s, so c stands in for it", lack);
    return true;
}

bool read_corpus_flags(arguments *given, corpus *into) {
    into->libraries = flag_values(given, "library");
    for (const char *const *path = flag_values(given, "corpus"); *path; path++)
        if (!corpus_add_path(into, *path)) return false;
    return true;
}

bool read_case_argument(arguments *given, size_t index, side_setup *setup, request *out) {
    lockstep_text text = ls_text_of(flag_value(given, "text", NULL));
    if (given->word_count != index + !text.data) return usage_problem(given, "give one FILE, or -e TEXT");
    const char *path = text.data ? NULL : given->words[index];
    if (path && !read_file(strcmp(path, "-") == 0 ? "/dev/stdin" : path, &given->arena, &text)) return false;
    *out = request_from_text(text, &given->arena);
    if (request_ignored_sections(text, out))
        note("the %%%%lockstep sections are malformed, so all of the text is the input");
    if (setup->op) out->op = ls_text_of(setup->op);
    if (out->op.length) setup->op = ls_arena_text(&given->arena, out->op).data;
    return true;
}

side *open_serving(const char *name, const side_setup *setup) {
    side *opened = side_open(name, setup);
    if (!opened || !opened->lacks_language) return opened;
    problem("%s", side_lack(opened, &opened->arena));
    side_close(opened);
    return NULL;
}

int conclude(const arguments *given, results *found, const char *folder) {
    bool written = results_write(found, folder);
    ls_buffer out = harness_buffer();
    if (flag_given(given, "json")) {
        results_append_json(found, &out);
    } else {
        show_results(&out, found, written ? folder : NULL);
    }
    if (!print(&out) || !written) return EXIT_SETUP;
    return results_count(found, FINDING_NEW) + results_count(found, FINDING_FIXED) ? EXIT_FOUND : EXIT_CLEAN;
}
