// lockstep hunt: differential fuzzing of two implementations.
#include "cli/lockstep/features.h"
#include "cli/lockstep/runs.h"
#include "cli/lockstep/sides.h"
#include "os/clock.h"
#include "os/files.h"
#include "store/paths.h"

#include <unistd.h>

enum { DEFAULT_SECONDS = 60 };

static bool read_choice(const arguments *given, const char *name, const char *const *choices, int *chosen) {
    const char *value = flag_value(given, name, choices[0]);
    for (*chosen = 0; choices[*chosen]; ++*chosen)
        if (strcmp(choices[*chosen], value) == 0) return true;
    return usage_problem(given, "--%s does not take '%s'", name, value);
}

// Such as lockstep-out/hunt-expr-js, so that each hunt resumes its own findings.
static const char *default_folder(arguments *given, const pair_setup *sides, ls_arena *arena) {
    ls_buffer name = harness_buffer();
    ls_buffer_append_string(&name, OUT_FOLDER "/hunt");
    append_as_file_name(&name, sides->side.lang->name);
    append_as_file_name(&name, sides->side.op);
    append_impls_as_file_name(&name, flag_values(given, "impl"));
    append_as_file_name(&name, flag_value(given, "against", NULL));
    return arena_take(arena, &name).data;
}

static bool read_setup(arguments *given, const language *lang, hunt_setup *out) {
    *out = (hunt_setup){.known = flag_value(given, "known", NULL),
                        .seconds = DEFAULT_SECONDS,
                        .reduces = !flag_given(given, "no-reduce")};
    int engine = 0;
    int mode = 0;
    if (!read_pair_setup(given, lang, &out->sides) || !flag_seconds(given, "seconds", &out->seconds) ||
        !flag_count(given, "max-inputs", 1, UINT64_MAX, &out->max_inputs) ||
        !flag_count(given, "max-findings", 1, UINT32_MAX, &out->max_findings) ||
        !read_choice(given, "engine", fuzzer_engine_names, &engine) ||
        !read_choice(given, "mutator", (const char *const[]){"structured", "bytes", "generate", NULL},
                     &mode) ||
        !choose_live_reference(&out->sides, &given->arena))
        return false;
    out->fuzzing.engine = (fuzzer_engine)engine;
    out->fuzzing.mode = (fuzzer_mode)mode;
    return read_hunt_flags(given, flag_value(given, "out", default_folder(given, &out->sides, &given->arena)),
                           out);
}

static bool read_seeds(arguments *given, corpus *into) {
    return read_corpus_flags(given, into) &&
           (flag_given(given, "no-seeds") ||
            (corpus_add_folders(into, "seeds") && corpus_add_folders(into, "regressions")));
}

static int hunt(const arguments *given, const hunt_setup *setup, corpus *seeds) {
    bool is_fresh = !path_exists(setup->folder);
    if (!claim_folder(setup->folder) || !results_may_go_in(setup->folder, true)) return EXIT_SETUP;
    catch_interrupts();
    results found = results_make();
    bool is_whole = hunt_run(setup, seeds, &found);
    int status = EXIT_SETUP;
    if (found.runs.count && (is_whole || found.findings.count))
        status = conclude(given, &found, setup->folder);
    uint64_t compared = 0;
    for (size_t i = 0; i < found.runs.count; i++) compared += tally_compared(&found.runs.items[i].counts);
    if (is_whole && !compared) is_whole = problem("nothing was compared");
    if (is_fresh && !found.runs.count) (void)rmdir(setup->folder);
    results_free(&found);
    return is_whole ? status : EXIT_SETUP;
}

static int run(arguments *given) {
    const language *lang = language_argument(given, 0);
    hunt_setup setup;
    if (!lang || (given->word_count > 1 && !usage_problem(given, "a hunt is of one language")) ||
        !read_setup(given, lang, &setup) || !read_grammar(given, lang))
        return EXIT_SETUP;
    corpus seeds = corpus_make(lang, setup.sides.side.context);
    int status = read_seeds(given, &seeds) ? hunt(given, &setup, &seeds) : EXIT_SETUP;
    corpus_free(&seeds);
    return status;
}

const command hunt_command = {
    .name = "hunt",
    .usage = "LANG [OPTION...]",
    .summary = "Fuzz implementations for inputs on which they differ",
    .details =
        "Findings are reduced, grouped by cause and saved as they come. Ctrl-C ends the hunt and "
        "keeps them;\n"
        "a hunt with the same --out goes on from there. With several --impl, each finding shows who sides\n"
        "with whom; in a language with no reference, the majority is taken to be right.\n",
    .examples = "lockstep hunt expr --impl js --seconds 300\n"
                "lockstep hunt jsonnet --impl cpp-jsonnet --impl jrsonnet --impl rsjsonnet\n"
                "lockstep hunt jsonnet --impl 'cli:my-jsonnet {file}'\n",
    .flags = (const flag[]){FLAG_IMPLS,
                            FLAG_LIVE_AGAINST,
                            {"seconds", "N", "How long to fuzz (60)", 0},
                            {"jobs", "N", "How many fuzzers to run (one for two cores)", 0},
                            {"seed", "N", "The fuzzer's seed (random)", 0},
                            {"no-seeds", NULL, "Start without the language's seeds and fixtures", 0},
                            FLAG_CORPUS,
                            FLAG_COMPARE,
                            FLAG_KNOWN,
                            FLAG_MAX_SKIPPED,
                            {"out", "DIR", "Where findings and the corpus go (lockstep-out/hunt-LANG-X)", 0},
                            {"engine", "NAME", "libfuzzer or afl (libfuzzer)", 0},
                            {"mutator", "NAME", "structured, bytes or generate (structured)", 0},
                            {"without", "A,B", "Grammar features to leave out", 0},
                            {"max-inputs", "N", "Stop after comparing this many", 0},
                            {"max-findings", "N", "Stop after this many new findings", 0},
                            {"no-reduce", NULL, "Only keep one input for each way of failing", 0},
                            FLAGS_OF_SIDES,
                            FLAG_JSON,
                            {0}},
    .run = run,
};
