#include "harness/misbehaviour.h"

#include "os/files.h"

#include <stdlib.h>

// A command is started for each input, so it gets fewer.
enum { ADAPTER_INPUTS = 400, COMMAND_INPUTS = 24 };

static const struct {
    const char *fault;
    bool suits_command;
} kinds[] = {{"", true},     {"accept", true},   {"abort", true},        {"hang", true},  {"flood", true},
             {"die", false}, {"garbage", false}, {"unsupported", false}, {"limit", false}};

static unsigned seed;

static int draw(int least, int most) {
    return least + rand_r(&seed) % (most - least + 1);
}

// Rarely is once in the whole run. Each hang costs a second, so those are only ever a few.
static const char *draw_trigger(const char *fault, bool is_often, int inputs) {
    if (!is_often) return test_format("@%d", draw(1, inputs / 2));
    return test_format("%%%d",
                       strcmp(fault, "hang") == 0 ? draw(inputs / 2, inputs - 4) : draw(3, inputs / 4));
}

static void try_one(scenario *run, const char *fault, bool is_command, bool is_often) {
    scene_begin();
    setenv("MOCK_WITNESS", "misdeeds", 1);
    int inputs = is_command ? COMMAND_INPUTS : ADAPTER_INPUTS;
    const char *impl = (is_command ? faulty_command : faulty)(fault, draw_trigger(fault, is_often, inputs));
    const char *run_seed = test_format("%d", draw(1, 1000000));
    test_outcome outcome = run(impl, strcmp(fault, "hang") == 0 ? "1" : "60", run_seed, inputs);

    assert_int_equal(path_exists(scene_path("misdeeds")), *fault != '\0');
    // One skip among hundreds is within the stated share, but must be counted.
    bool is_one_skip = !is_often && (strcmp(fault, "unsupported") == 0 || strcmp(fault, "limit") == 0);
    int expected = *fault && !is_one_skip ? EXIT_FOUND : EXIT_CLEAN;
    if (outcome.status != expected) print_error("with %s and the seed %s:\n", impl, run_seed);
    assert_exit(outcome, expected);
    if (is_one_skip) assert_int_equal(scene_results("out")->runs.items[0].counts.skipped, 1);
}

void assert_verdicts_are_right(scenario *run) {
    const char *chosen = getenv("LOCKSTEP_TEST_SEED");
    seed = chosen ? (unsigned)strtoul(chosen, NULL, 10) : 1;
    for (size_t i = 0; i < LS_COUNT(kinds); i++)
        for (int is_command = 0; is_command <= kinds[i].suits_command; is_command++)
            for (int is_often = 0; is_often <= 1; is_often++)
                try_one(run, kinds[i].fault, is_command, is_often);
}
