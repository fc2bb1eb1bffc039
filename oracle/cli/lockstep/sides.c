#include "cli/lockstep/sides.h"

#include "model/engines.h"
#include "os/files.h"
#include "report/show.h"
#include "sides/adapters.h"

#include <stdlib.h>
#include <unistd.h>

enum { MAX_JOBS = 256 };

static bool read_max_skipped(const arguments *given, pair_setup *out) {
    const char *text = flag_value(given, "max-skipped", NULL);
    out->has_max_skipped = text != NULL;
    out->max_skipped = DEFAULT_MAX_SKIPPED;
    if (!text) return true;
    char *end = NULL;
    out->max_skipped = strtod(text, &end);
    return (end > text && !end[*end == '%'] && out->max_skipped >= 0 && out->max_skipped <= 100) ||
           usage_problem(given, "--max-skipped takes a percentage from 0 to 100, not '%s'", text);
}

bool read_jobs(const arguments *given, side_setup *out) {
    uint64_t jobs = (uint64_t)sysconf(_SC_NPROCESSORS_ONLN);
    bool is_read = flag_count(given, "jobs", 1, MAX_JOBS, &jobs);
    out->jobs = (int)jobs;
    return is_read;
}

bool read_pair_setup(arguments *given, const language *lang, pair_setup *out) {
    const char *level = flag_value(given, "compare", NULL);
    *out = (pair_setup){.side = {lang, .op = flag_value(given, "op", NULL), .timeout = SIDE_DEFAULT_TIMEOUT},
                        .names = {flag_value(given, "impl", ENGINE_NAME), flag_value(given, "against", NULL)},
                        .has_level = level != NULL};
    if (level && !level_named(level, &out->level))
        return usage_problem(given, "--compare takes status, value or message, not '%s'", level);
    if (out->side.op && !language_has_op(lang, ls_text_of(out->side.op)))
        return usage_problem(given, "%s has no op '%s'", lang->name, out->side.op);
    if (!pair_setup_set_impls(out, flag_values(given, "impl")) || !read_jobs(given, &out->side) ||
        !read_max_skipped(given, out))
        return false;
    out->side.without = flag_value(given, "without", NULL);
    for (const char *const *rules = flag_values(given, "relax"); *rules; rules++) {
        const char *fault = relaxations_add(&out->relaxed, *rules, &given->arena);
        if (fault) return usage_problem(given, "--relax: %s", fault);
    }
    return flag_seconds(given, "timeout", &out->side.timeout) &&
           corpus_context(lang, &given->arena, &out->side.context);
}

bool choose_live_reference(pair_setup *setup, ls_arena *arena) {
    if (setup->names[AGAINST]) return true;
    const language *lang = setup->side.lang;
    const char *impl = setup->side.voters ? "" : setup->names[IMPL];
    const char *oracle = reference_for(lang, impl);
    if (!oracle && setup->side.voters) {
        setup->names[AGAINST] = MAJORITY_SIDE;
        return true;
    }
    if (!oracle && lang->grammar_path && !is_engine_name(impl)) {
        setup->names[AGAINST] = GRAMMAR_SIDE;
        return true;
    }
    if (!oracle)
        return problem("%s has no reference, so name %s", lang->name,
                       lang->grammar_path ? "an implementation with --impl"
                                          : "both sides, with --impl and --against");
    bool is_live = adapter_is_installed(oracle);
    setup->names[AGAINST] = is_live && strcmp(impl, oracle) != 0 ? oracle : ENGINE_NAME;
    if (is_live) return true;
    const char *lack =
        arena_format(arena, adapter_exists(oracle) ? "%s is not installed" : "%s is no live oracle", oracle);
    if (strcmp(impl, ENGINE_NAME) == 0)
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
    if (path) text = corpus_case_text(setup->lang, text);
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
    return print(&out) && written ? results_exit_status(found) : EXIT_SETUP;
}
