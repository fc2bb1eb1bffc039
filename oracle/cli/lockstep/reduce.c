// lockstep reduce: the smallest input that shows the same divergence.
#include "causes/shrink.h"
#include "cli/lockstep/sides.h"
#include "os/clock.h"
#include "report/show.h"

#include <unistd.h>

enum { DEFAULT_SECONDS = 300 };

static int print_result(const arguments *given, const probe *oracle, const trial *smallest) {
    ls_buffer out = harness_buffer();
    if (flag_given(given, "json")) {
        json_writer writer = {.out = &out};
        json_open(&writer, NULL, '{');
        request_write(&smallest->asked, &writer);
        json_write_string(&writer, "class", verdict_name(smallest->outcome));
        json_write_number(&writer, "oracle_calls", (double)oracle->calls + 1);
        json_open(&writer, "answers", '{');
        answer_write(&smallest->answers[IMPL], &writer, "impl");
        answer_write(&smallest->answers[AGAINST], &writer, "against");
        json_close(&writer, '}');
        json_close(&writer, '}');
        ls_buffer_append_byte(&out, '\n');
    } else if (isatty(STDOUT_FILENO)) {
        side *const *sides = oracle->live.sides;
        show_answers(&out, &smallest->asked, (const char *[]){sides[IMPL]->name, sides[AGAINST]->name},
                     smallest->answers, 2, true);
    } else {
        corpus_append_case_file(oracle->live.how.lang, &smallest->asked, &out);
        return print_exactly(&out) ? EXIT_CLEAN : EXIT_SETUP;
    }
    return print(&out) ? EXIT_CLEAN : EXIT_SETUP;
}

static int shrink_and_print(arguments *given, probe *oracle, const request *asked) {
    pair *live = &oracle->live;
    trial original = {.asked = *asked};
    if (!pair_is_live(live) || !pair_ask(live, &original, 1, &given->arena)) return EXIT_SETUP;
    if (!verdict_differs(original.outcome)) {
        problem("there is nothing to reduce: %s and %s %s at the %s level", live->sides[IMPL]->name,
                live->sides[AGAINST]->name,
                original.outcome == VERDICT_AGREED ? "agree" : "cannot be compared",
                level_name(live->how.level));
        return EXIT_SETUP;
    }
    if (oracle->stand_in >= 0) note("%s stands in for the recording", oracle->engine->name);
    shrinking job = {probe_adopt(oracle, &original), .least_batch = 1};
    if (job.best) shrink(oracle, &job);
    job.is_loose = true;
    if (job.best && job.best->done.outcome != VERDICT_TIMEOUT) shrink(oracle, &job);
    bool is_whole = !oracle->has_failed;
    if (!is_whole) note("stopped early; this is the smallest so far");
    int status = print_result(given, oracle, job.best ? &job.best->done : &original);
    return is_whole ? status : EXIT_SETUP;
}

static int run(arguments *given) {
    const language *lang = language_argument(given, 0);
    pair_setup setup;
    request asked;
    double seconds = DEFAULT_SECONDS;
    if (!lang || !read_pair_setup(given, lang, &setup) ||
        !read_case_argument(given, 1, &setup.side, &asked) || !flag_seconds(given, "seconds", &seconds) ||
        !choose_live_reference(&setup, &given->arena))
        return EXIT_SETUP;
    catch_interrupts();
    pair sides;
    probe oracle = {0};
    int status = EXIT_SETUP;
    if (pair_open(&sides, &setup) && probe_open(&oracle, &sides)) {
        probe_begin(&oracle, seconds);
        status = shrink_and_print(given, &oracle, &asked);
    }
    probe_close(&oracle);
    pair_close(&sides);
    return status;
}

const command reduce_command = {
    .name = "reduce",
    .usage = "LANG (FILE | -e TEXT) [OPTION...]",
    .summary = "Shrink an input on which two implementations differ",
    .details = "The smallest input goes to stdout, byte for byte; a terminal gets it with both answers.\n",
    .examples = "lockstep reduce expr big.expr --impl js >small.expr\n",
    .flags = (const flag[]){{"text", "TEXT", "The case itself", 'e'},
                            FLAG_IMPL,
                            FLAG_LIVE_AGAINST,
                            FLAG_COMPARE,
                            {"seconds", "N", "Stop after this long (300)", 0},
                            FLAG_COMMAND_JOBS,
                            FLAGS_OF_SIDES,
                            FLAG_JSON,
                            {0}},
    .run = run,
};
