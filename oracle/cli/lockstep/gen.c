// lockstep gen: inputs from a language's grammar.
#include "cli/lockstep/features.h"
#include "cli/lockstep/sides.h"
#include "hunt/sample.h"

#include <unistd.h>

enum { DEFAULT_COUNT = 10, MAX_LENGTH = 1 << 20 };

static int describe(const arguments *given, const grammar *rules) {
    ls_buffer out = harness_buffer();
    if (flag_given(given, "dictionary")) {
        grammar_write_dictionary(rules, &out);
    } else {
        append_features(&out, rules, "\n");
        ls_buffer_append_string(&out, out.length ? "\n" : "");
    }
    return print(&out) ? EXIT_CLEAN : EXIT_SETUP;
}

static int run(arguments *given) {
    const language *lang = language_argument(given, 0);
    pair_setup common;
    if (!lang || !read_pair_setup(given, lang, &common)) return EXIT_SETUP;
    sample_setup setup = {
        .inputs = {lang, common.side.op, .context = common.side.context,
                   .without = flag_value(given, "without", NULL),
                   .grammar_folder = flag_value(given, "grammar", NULL)},
        .seed = 1,
        .count = DEFAULT_COUNT,
        .as_text = flag_given(given, "text"),
        .is_for_terminal = isatty(STDOUT_FILENO),
        .mutates = flag_given(given, "mutate"),
        .explains = flag_given(given, "why"),
    };
    uint64_t max_length = DEFAULT_MAX_INPUT_LENGTH;
    if ((given->word_count > 1 && !usage_problem(given, "unexpected '%s'", given->words[1])) ||
        !flag_count(given, "seed", 0, UINT64_MAX, &setup.seed) ||
        !flag_count(given, "count", 0, UINT64_MAX, &setup.count) ||
        !flag_count(given, "max-length", 1, MAX_LENGTH, &max_length))
        return EXIT_SETUP;
    setup.max_length = max_length;
    const grammar *rules = read_grammar(given, lang);
    if (!rules) return EXIT_SETUP;
    if (flag_given(given, "dictionary") || flag_given(given, "features")) return describe(given, rules);

    ls_buffer summary = harness_buffer();
    bool printed = sample_print(&setup, stdout, &summary);
    if (printed) fputs(ls_buffer_text(&summary).data, stderr);
    if (!printed) problem("%s", ls_buffer_text(&summary).data);
    ls_buffer_free(&summary);
    return printed ? EXIT_CLEAN : EXIT_SETUP;
}

const command gen_command = {
    .name = "gen",
    .usage = "LANG [OPTION...]",
    .summary = "Print inputs from a language's grammar",
    .details = "The cases go to stdout as JSON Lines, and the share that the C engine evaluates to stderr.\n"
               "The same seed gives the same cases.\n",
    .examples = "lockstep gen expr --count 1000 --seed 7 >cases.jsonl\n"
                "lockstep gen fromjson --without lenient --text\n",
    .flags = (const flag[]){{"count", "N", "How many (10)", 'n'},
                            {"seed", "N", "Picks the cases (1)", 0},
                            {"op", "OP", "Make inputs for this op, such as format", 0},
                            {"without", "A,B", "Leave out these features", 0},
                            {"max-length", "BYTES", "The longest case (24000)", 0},
                            {"mutate", NULL, "Pass each case through the mutator once", 0},
                            {"text", NULL, "Print each case's text form, to read", 0},
                            {"why", NULL, "Also list the commonest errors", 0},
                            {"grammar", "FOLDER", "Prefer the grammar files there to the built-in ones", 0},
                            {"features", NULL, "Only list the grammar's features", 0},
                            {"dictionary", NULL, "Only print a dictionary for libFuzzer and AFL++", 0},
                            {0}},
    .run = run,
};
