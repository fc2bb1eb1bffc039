// The cross-language fixtures of actions/languageservices.
#include "job.h"

#include "base/utf8.h"

#include <glob.h>

static lockstep_value member(lockstep_value object, const char *key) {
    const lockstep_value *found = lockstep_value_get(object, key, strlen(key));
    return found ? *found : lockstep_value_null();
}

static lockstep_text text_of(lockstep_value string) {
    assert_int_equal(string.kind, LOCKSTEP_KIND_STRING);
    return ls_text(string.as.string, string.length);
}

static lockstep_text key_of(const lockstep_member *entry) {
    return ls_text(entry->key, entry->key_length);
}

static bool deeply_equal(lockstep_value a, lockstep_value b) {
    if (a.kind != b.kind || a.length != b.length) return false;
    if (a.kind == LOCKSTEP_KIND_BOOLEAN) return a.as.boolean == b.as.boolean;
    if (a.kind == LOCKSTEP_KIND_NUMBER) return a.as.number == b.as.number;
    if (a.kind == LOCKSTEP_KIND_STRING) return ls_text_equal(text_of(a), text_of(b));
    for (size_t i = 0; i < a.length; i++) {
        bool same = a.kind == LOCKSTEP_KIND_ARRAY
                        ? deeply_equal(a.as.items[i], b.as.items[i])
                        : ls_text_equal(key_of(&a.as.members[i]), key_of(&b.as.members[i])) &&
                              deeply_equal(a.as.members[i].value, b.as.members[i].value);
        if (!same) return false;
    }
    return true;
}

// A fixture gives only a part of some messages.
static bool is_expected_error(const lockstep_expr_error *error, lockstep_value expected) {
    bool evaluating = ls_text_is(text_of(member(expected, "kind")), "evaluation");
    lockstep_text part = text_of(member(expected, "value"));
    return error->status == (evaluating ? LOCKSTEP_EXPR_EVAL_ERROR : LOCKSTEP_EXPR_PARSE_ERROR) &&
           memmem(error->message.data, error->message.length, part.data, part.length);
}

static bool passes(lockstep_expr_engine *engine, lockstep_value fixture) {
    lockstep_expr_context *context = lockstep_expr_context_new(NULL);
    assert_true(lockstep_expr_context_set_values(context, member(fixture, "contexts")));
    lockstep_text source = text_of(member(fixture, "expr"));
    lockstep_value value;
    lockstep_expr_status status = lockstep_expr_run(engine, context, source.data, source.length, &value);
    lockstep_expr_context_free(context);

    lockstep_value result = member(fixture, "result");
    if (result.kind == LOCKSTEP_KIND_NULL)
        return is_expected_error(lockstep_expr_engine_error(engine), member(fixture, "err"));
    // The fixtures take an empty expression to be null.
    return (status == LOCKSTEP_EXPR_OK || status == LOCKSTEP_EXPR_EMPTY) &&
           ls_text_is(text_of(member(result, "kind")), lockstep_kind_name(value.kind)) &&
           deeply_equal(value, member(result, "value"));
}

static void assert_failures(lockstep_expr_dialect dialect, const char *expected) {
    job self = job_open((lockstep_expr_options){.dialect = dialect});
    glob_t files = {0};
    assert_int_equal(
        glob(test_format("%s/*.json", test_suite_path("actions/languageservices")), 0, NULL, &files), 0);
    ls_buffer failures = {0};
    size_t total = 0;
    for (size_t f = 0; f < files.gl_pathc; f++) {
        lockstep_value groups = job_json(&self, ls_utf8_skip_bom(test_read(files.gl_pathv[f])));
        for (size_t g = 0; g < groups.length; g++) {
            const lockstep_member *group = &groups.as.members[g];
            for (size_t i = 0; i < group->value.length; i++, total++) {
                if (!passes(self.engine, group->value.as.items[i]))
                    ls_buffer_format(&failures, "%s %.*s %zu\n", basename(files.gl_pathv[f]),
                                     LS_PRINTF_TEXT(key_of(group)), i);
            }
        }
    }
    assert_int_equal(total, 1020);
    assert_text(ls_buffer_text(&failures), expected);
    ls_buffer_free(&failures);
    globfree(&files);
    job_close(&self);
}

TEST(only_those_fail_that_the_runner_fails) {
    assert_failures(LOCKSTEP_EXPR_RUNNER, "case.json case 27\n"
                                          "coerce_string.json number 10\n"
                                          "coerce_string.json number 11\n"
                                          "format.json format 19\n"
                                          "format.json format 20\n"
                                          "tojson.json basics 4\n");
}

TEST(the_newer_engine_passes_those_on_negative_zero_too) {
    assert_failures(LOCKSTEP_EXPR_RUNNER_NEXT, "case.json case 27\n");
}

int main(void) {
    if (!test_suite_path("actions/languageservices")) return TEST_SKIPPED;
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(only_those_fail_that_the_runner_fails),
        cmocka_unit_test(the_newer_engine_passes_those_on_negative_zero_too),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
