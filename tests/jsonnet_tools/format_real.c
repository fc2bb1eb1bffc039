// Formats every file of the real code bases (LOCKSTEP_REAL), with each option changed in turn, beside the
// live go-jsonnet. It is skipped without either.
#include "sides/side.h"
#include "support/support.h"

#include <stdio.h>
#include <stdlib.h>
#include <unistd.h>

static side *ours, *theirs;

static const char *const option_sets[] = {
    "",
    "{\"indent\":4}",
    "{\"indent\":0}",
    "{\"max_blank_lines\":1}",
    "{\"max_blank_lines\":0}",
    "{\"string_style\":\"d\"}",
    "{\"string_style\":\"l\"}",
    "{\"comment_style\":\"h\"}",
    "{\"comment_style\":\"l\"}",
    "{\"pad_arrays\":true}",
    "{\"pad_objects\":false}",
    "{\"pretty_field_names\":false}",
    "{\"sort_imports\":false}",
    "{\"use_implicit_plus\":false}",
};

static void compare(const char *path) {
    request asked = {.input = test_read(path), .op = LS_TEXT("format")};
    for (size_t i = 0; i < LS_COUNT(option_sets); i++) {
        asked.options = ls_text_of(option_sets[i]);
        ls_arena arena = harness_arena();
        answer actual, expected;
        assert_true(side_ask(ours, &asked, &arena, &actual));
        assert_true(side_ask(theirs, &asked, &arena, &expected));
        answer_field field = expected.status == ANSWER_OK ? FIELD_TEXT : FIELD_MESSAGE;
        if (expected.status > ANSWER_ERROR || actual.status != expected.status ||
            !ls_text_equal(actual.fields[field], expected.fields[field]))
            fail_msg("%s differs, with the options %s", path, option_sets[i]);
        ls_arena_free(&arena);
    }
}

TEST(every_file_has_gos_bytes) {
    static const char *const bases[] = {"kube-prometheus", "tempo", "grafonnet-lib"};
    for (size_t i = 0; i < LS_COUNT(bases); i++) {
        const char *folder = test_format("%s/%s/", getenv("LOCKSTEP_REAL"), bases[i]);
        lockstep_text paths = test_run("find", folder, "-type", "f", "(", "-name", "*.jsonnet", "-o", "-name",
                                       "*.libsonnet", ")", "-print0")
                                  .out;
        size_t count = 0;
        for (size_t at = 0; at < paths.length; at += strlen(paths.data + at) + 1, count++)
            compare(paths.data + at);
        assert_true(count > 0);
        printf("%s: %zu files\n", bases[i], count);
    }
}

int main(void) {
    side_setup setup = {.lang = language_named("jsonnet"), .op = "format", .timeout = 60, .jobs = 1};
    const char *real = getenv("LOCKSTEP_REAL");
    if (!real || access(real, R_OK) != 0 || !(theirs = side_open("go-jsonnet", &setup))) return TEST_SKIPPED;
    ours = side_open("c", &setup);
    const struct CMUnitTest tests[] = {cmocka_unit_test(every_file_has_gos_bytes)};
    int failures = cmocka_run_group_tests(tests, NULL, NULL);
    side_close(ours);
    side_close(theirs);
    return failures;
}
