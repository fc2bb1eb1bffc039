// The real fuzzers around the real hunters, as a hunt's supervisor sees them.
#include "base/file.h"
#include "hunt/queue.h"
#include "os/clock.h"
#include "os/files.h"
#include "support/support.h"

#include <signal.h>
#include <stdlib.h>
#include <time.h>
#include <unistd.h>

enum { PATIENCE_SECONDS = 60, CASES = 1500 };

static const fuzzer_engine engines[] = {
    FUZZER_LIBFUZZER,
#ifdef HAS_AFL
    FUZZER_AFL,
#endif
};

static fuzzer_setup setup_for(fuzzer_engine engine, fuzzer_mode mode) {
    return (fuzzer_setup){engine,
                          mode,
                          language_named("fromjson"),
                          .max_length = 24,
                          .corpus = test_format("%s/corpus", test_folder()),
                          .folder = LOCKSTEP_BIN_DIR};
}

static fuzzer_state await(fuzzer *child, fuzzer_case *out) {
    double deadline = clock_seconds() + PATIENCE_SECONDS;
    fuzzer_state state = FUZZER_EMPTY;
    while ((state = fuzzer_next(child, out)) == FUZZER_EMPTY && clock_seconds() < deadline)
        sleep_seconds(0.002);
    return state;
}

static fuzzer_case take(fuzzer *child) {
    fuzzer_case next;
    if (await(child, &next) != FUZZER_CASE) fail_msg("no case came: %s", fuzzer_failure(child));
    return next;
}

static void take_until(fuzzer *child, const char *part) {
    double deadline = clock_seconds() + PATIENCE_SECONDS;
    for (fuzzer_case next = take(child); !memmem(next.text.data, next.text.length, part, strlen(part));
         next = take(child))
        if (clock_seconds() > deadline) fail_msg("no case held %s", part);
}

static void check_cases(fuzzer_setup setup) {
    fuzzer *child = fuzzer_start(&setup);
    void *engine = setup.language->open(&(engine_setup){0});
    hash_set *seen = harness_allocate(1, sizeof *seen);
    ls_arena arena = harness_arena();
    size_t accepted = 0;
    for (int i = 0; i < CASES; i++) {
        fuzzer_case next = take(child);
        assert_true(next.text.length <= setup.max_length && hash_set_add(seen, queue_hash(next.text)));
        answer expected = setup.language->run(engine, &next.asked, &arena);
        assert_int_equal(next.given.status, expected.status);
        for (int field = 0; field < FIELD_COUNT; field++) {
            assert_true(!next.given.fields[field].data == !expected.fields[field].data);
            assert_texts_equal(next.given.fields[field], expected.fields[field]);
        }
        accepted += next.given.status == ANSWER_OK;
    }
    assert_true(setup.mode == FUZZER_BYTES ? accepted < CASES / 2 : accepted > CASES / 2);
    fuzzer_progress figures = fuzzer_read_progress(child);
    assert_true(figures.runs >= CASES && figures.edges > 100 && figures.corpus_size > 5);
    fuzzer_stop(child);

    assert_non_null(path_list(setup.corpus, &arena)[5]);
    assert_null(path_list(test_format("%s/..", setup.corpus), &arena)[1]);
    ls_arena_free(&arena);
    free(seen);
    setup.language->close(engine);
}

TEST(fresh_cases_arrive_with_the_engines_answers) {
    for (size_t i = 0; i < LS_COUNT(engines); i++)
        for (fuzzer_mode mode = FUZZER_STRUCTURED; mode <= FUZZER_GENERATE; mode++)
            check_cases(setup_for(engines[i], mode));
}

TEST(the_users_sanitizer_options_do_not_stop_a_fuzzer) {
    const char *names[] = {"ASAN_OPTIONS", "LSAN_OPTIONS", "MSAN_OPTIONS", "UBSAN_OPTIONS"};
    for (size_t i = 0; i < LS_COUNT(names); i++) setenv(names[i], "detect_leaks=0", 1);
    for (size_t i = 0; i < LS_COUNT(engines); i++) {
        fuzzer_setup setup = setup_for(engines[i], FUZZER_STRUCTURED);
        fuzzer *child = fuzzer_start(&setup);
        take(child);
        fuzzer_stop(child);
    }
    for (size_t i = 0; i < LS_COUNT(names); i++) unsetenv(names[i]);
}

// Only a child of the case can hold its word and differ from it.
TEST(the_corpus_and_favored_cases_are_run_and_bred_from) {
    for (size_t i = 0; i < LS_COUNT(engines); i++) {
        fuzzer_setup setup = setup_for(engines[i], FUZZER_STRUCTURED);
        test_write(setup.corpus, "seed", LS_TEXT("[\"from the corpus\"]"));
        fuzzer *child = fuzzer_start(&setup);
        take_until(child, "from the corpus");
        sleep_seconds(1.1); // libFuzzer rereads by whole seconds
        fuzzer_favor(child, LS_TEXT("[\"a favorite\"]"));
        take_until(child, "a favorite");
        take_until(child, "a favorite");
        fuzzer_stop(child);
    }
}

TEST(a_child_that_dies_is_replaced) {
    fuzzer_setup setup = setup_for(FUZZER_LIBFUZZER, FUZZER_STRUCTURED);
    fuzzer *child = fuzzer_start(&setup);
    take(child);
    long id = strtol(test_read(test_format("/proc/self/task/%d/children", getpid())).data, NULL, 10);
    assert_true(id > 1 && kill((pid_t)id, SIGKILL) == 0);
    uint64_t runs = fuzzer_read_progress(child).runs;
    while (fuzzer_read_progress(child).runs < runs + CASES) take(child);
    fuzzer_stop(child);
}

TEST(the_input_that_a_child_died_on_is_reported_and_not_run_again) {
    for (int age = 0; age <= QUEUE_TIMEOUT_SECONDS; age += QUEUE_TIMEOUT_SECONDS) {
        fuzzer_setup setup = setup_for(FUZZER_LIBFUZZER, FUZZER_STRUCTURED);
        int descriptor = -1;
        queue *shared = queue_create(&setup, &descriptor);
        shared->is_running = true;
        shared->started = time(NULL) - age;
        shared->input[shared->input_length++] = '7';
        const char *variable = test_format(QUEUE_VARIABLE "=/proc/%d/fd/%d", getpid(), descriptor);
        const char *program = LOCKSTEP_BIN_DIR "/lockstep-hunter-libfuzzer";
        assert_int_equal(
            test_run("env", variable, program, test_write(setup.corpus, "fatal", LS_TEXT("7"))).status, 0);

        ls_arena arena = harness_arena();
        lockstep_text text;
        answer given;
        assert_true(queue_pop(shared, &arena, &text, &given));
        assert_text(text, "7");
        assert_int_equal(given.status, age ? ANSWER_TIMEOUT : ANSWER_CRASH);
        assert_false(shared->runs || queue_pop(shared, &arena, &text, &given));
        ls_arena_free(&arena);
        queue_release(shared);
        close(descriptor);
    }
}

TEST(records_survive_the_end_of_the_ring) {
    fuzzer_setup setup = setup_for(FUZZER_LIBFUZZER, FUZZER_STRUCTURED);
    int descriptor = -1;
    queue *shared = queue_create(&setup, &descriptor);
    ls_arena arena = harness_arena();
    for (uint64_t room = 1; room < 80; room++) {
        shared->queued = shared->taken = QUEUE_RING_BYTES - room;
        answer given = answer_saying(ANSWER_ERROR, "a message");
        assert_true(queue_push(shared, LS_TEXT("an input"), &given));
        lockstep_text text;
        assert_true(queue_pop(shared, &arena, &text, &given));
        assert_text(text, "an input");
        assert_text(given.fields[FIELD_MESSAGE], "a message");
    }
    ls_arena_free(&arena);
    queue_release(shared);
    close(descriptor);
}

static void expect_failure(fuzzer_setup setup, const char *part) {
    fuzzer *child = fuzzer_start(&setup);
    fuzzer_case next;
    assert_int_equal(await(child, &next), FUZZER_FAILED);
    assert_contains(ls_text_of(fuzzer_failure(child)), part);
    fuzzer_stop(child);
}

TEST(a_failure_to_start_names_its_cause) {
    fuzzer_setup setup = setup_for(FUZZER_LIBFUZZER, FUZZER_STRUCTURED);
    setup.language = language_named("expr");
    setup.context = LS_TEXT("[");
    expect_failure(setup, "the context is not a usable JSON object");
    setup.corpus = test_write(test_folder(), "file", LS_TEXT(""));
    expect_failure(setup, setup.corpus);
    setup.folder = test_folder();
    expect_failure(setup, "install clang");
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(fresh_cases_arrive_with_the_engines_answers),
        cmocka_unit_test(the_users_sanitizer_options_do_not_stop_a_fuzzer),
        cmocka_unit_test(the_corpus_and_favored_cases_are_run_and_bred_from),
        cmocka_unit_test(a_child_that_dies_is_replaced),
        cmocka_unit_test(the_input_that_a_child_died_on_is_reported_and_not_run_again),
        cmocka_unit_test(records_survive_the_end_of_the_ring),
        cmocka_unit_test(a_failure_to_start_names_its_cause),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
