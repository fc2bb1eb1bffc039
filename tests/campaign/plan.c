// A night's jobs, and the causes of crashes.
#include "campaign/plan.h"
#include "campaign/crash_log.h"
#include "campaign/nights.h"

#include <stdlib.h>

static lockstep_text command_of(const plan *all, const char *name) {
    const char *words = "";
    for (const job *next = all->jobs.items; next < LIST_END(&all->jobs); next++)
        for (const char *const *word = next->arguments; strcmp(next->name, name) == 0 && *word; word++)
            words = test_format("%s%s%s", words, *words ? " " : "", *word);
    return ls_text_of(words);
}

TEST(locksteps_jobs_follow_from_the_installed_oracles) {
    scene_begin();
    const char *const oracles[] = {"runner", "runner-next"};
    for (size_t i = 0; i < LS_COUNT(oracles); i++)
        scene_write(test_format("oracles/%s/ready", oracles[i]), "");
    plan all = plan_make("hunt-workflow-runner, hunt-expr-runner-next drift-expr-runner engines-expr-*");
    assert_true(plan_lockstep(&all, "build"));
    assert_int_equal(all.jobs.count, 4);
    assert_text(command_of(&all, "hunt-workflow-runner"), "hunt workflow --impl c --against runner");
    assert_text(command_of(&all, "hunt-expr-runner-next"), "hunt expr --impl c-next --against runner-next");
    assert_text(command_of(&all, "drift-expr-runner"),
                "diff expr --impl runner --against recorded:runner --compare message");
    assert_contains(command_of(&all, "engines-expr-runner"),
                    "diff expr --impl runner-next --against runner --corpus ");
    plan_free(&all);
}

TEST(a_hunt_compares_as_its_check_does) {
    scene_begin();
    scene_write(
        "lockstep.json",
        "{\"checks\": [{\"name\": \"a\", \"lang\": \"jsonnet\", \"op\": \"format\", \"impl\": [\"cli:x\"], "
        "\"against\": \"recorded:go-jsonnet\", \"corpus\": [\".\"], \"compare\": \"status\", \"timeout\": 3, "
        "\"max_skipped\": 5, \"relax\": [\"ulps=4\"], \"without\": [\"files\"]}]}");
    project own;
    assert_true(project_read(scene_path("lockstep.json"), "", &own));
    plan all = plan_make("");
    assert_true(plan_project(&all, &own));
    assert_text(command_of(&all, "check-a"), "check a");
    assert_text(
        command_of(&all, "hunt-a"),
        "hunt jsonnet --impl=cli:x --against=c --op=format --without=files --relax=ulps=4 --compare=status "
        "--max-skipped=5 --timeout=3 --corpus=.");
    plan_free(&all);
    project_free(&own);
}

TEST(shards_share_out_every_job_and_none_is_idle) {
    for (size_t total = 1; total < 12; total++) {
        for (size_t count = 1; count < 8; count++) {
            plan all = plan_make("");
            size_t diffs = total / 2;
            for (size_t i = 0; i < total; i++)
                *LIST_ADD(&all.jobs) = (job){test_format("%zu", i), .kind = i < diffs ? JOB_DIFF : JOB_HUNT};
            size_t dealt[12] = {0};
            for (size_t index = 1, size = 0; index <= count; index++) {
                const job *share = plan_share(&all, index, count, &size);
                assert_between(size, 1, total / count + 2);
                assert_int_equal(share[size - 1].kind, JOB_HUNT);
                for (size_t i = 0; i < size; i++) dealt[strtoul(share[i].name, NULL, 10)]++;
            }
            for (size_t i = 0; i < total; i++)
                assert_between(dealt[i], 1, i < diffs ? 1 : (count + total - diffs - 1) / (total - diffs));
            plan_free(&all);
        }
    }
}

#define STACK                                                                                                \
    "    #0 0x55 in __asan_memcpy (/b/fuzz-expr+0xe2) (BuildId: 3f)\n"                                       \
    "    #1 0x56 in take /a b/impl/base/text.c:10:5\n"                                                       \
    "    #2 0x57 in expr_parse /a b/build/../impl/expr/parse.c:20\n\n"                                       \
    "0x6020 is located 0 bytes to the right of 1-byte region\n"                                              \
    "    #1 0x58 in ls_allocate /a b/impl/expr/meter.c:3:1\n"

static lockstep_text cause_of(const char *log) {
    ls_arena arena = harness_arena();
    crash found = crash_from_log(ls_text_of(log), &arena);
    const char *cause = test_format("%s", found.cause ? found.cause : "none");
    ls_arena_free(&arena);
    return ls_text_of(cause);
}

TEST(a_cause_is_the_kind_and_the_first_stack_without_what_is_chance) {
    assert_text(
        cause_of("INFO: Seed: 1\n==7==ERROR: AddressSanitizer: heap-buffer-overflow on address 0x60\n" STACK),
        "heap-buffer-overflow in take < expr_parse");
    assert_text(cause_of("==7==ERROR: LeakSanitizer: detected memory leaks\n\nDirect leak:\n" STACK),
                "detected memory leaks in expr_parse");
    assert_text(cause_of("==7==ERROR: AddressSanitizer: stack-overflow on address 0x60\n" STACK),
                "stack-overflow");
    assert_text(cause_of("a.c:1:2: runtime error: shift exponent -64 of 1e+30 is bad for 'int32_t'\n"),
                "shift exponent N of N is bad for 'int32_t'");
    assert_text(
        cause_of("fuzz: a.c:1: f: Assertion `a < 2' failed.\n==7== ERROR: libFuzzer: deadly signal\n" STACK),
        "Assertion `a < 2' failed in take < expr_parse");
    assert_text(cause_of("Done 10 runs"), "none");
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(locksteps_jobs_follow_from_the_installed_oracles),
        cmocka_unit_test(a_hunt_compares_as_its_check_does),
        cmocka_unit_test(shards_share_out_every_job_and_none_is_idle),
        cmocka_unit_test(a_cause_is_the_kind_and_the_first_stack_without_what_is_chance),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
