// Reusable workflows. Each expected text is the runner's answer.
#include "rig.h"

#define CALL(members) "jobs: {a: {uses: ./w.yml, " members "}}"
#define CALLED(declarations) "on: {workflow_call: {" declarations "}}\n" JOB("")
#define IN_CALL "In main.yml (Line: 1, Col: 18): Error from called workflow "

static const char loads[] = "{'a':[null]}";

static lockstep_text call(const char *caller, const char *called) {
    return ask((question){caller, .files = FILES("w.yml", called)});
}

TEST(a_called_files_error_names_its_caller) {
    assert_text(call(CALL(""), "nope: 1"), IN_CALL "w.yml (Line: 1, Col: 1): Unexpected value 'nope'");
    assert_text(ask((question){CALL(""), .files = FILES("other.yml", "")}), IN_CALL "w.yml: File not found");
    // An error that seems to name the caller already gets no such words, and controls are not seen.
    assert_text(ask((question){"jobs: {a: {uses: \"\\amain.yml\"}}", .files = FILES("other.yml", "")}),
                "\amain.yml: File not found");
    assert_text(matrices_of(CALL("")), loads);
    assert_text(call(CALL(""), "?"), loads);
}

TEST(it_must_be_callable) {
    assert_text(call(CALL(""), "on: workflow_call\n" JOB("")), loads);
    assert_text(call(CALL(""), "on: [push, workflow_call, 1]\n" JOB("")), loads);
    assert_text(call(CALL(""), "on: push\n" JOB("")), IN_CALL
                "w.yml (Line: 1, Col: 5): workflow_call key is not defined in the referenced workflow.");
    assert_text(
        call(CALL(""), "on: [1]\n" JOB("")),
        "Unexpected type 'NumberToken' encountered while reading 'Reference workflow on value 1'. The type "
        "'StringToken' was expected.");
    assert_contains(call(CALL(""), "on: [[]]\n" JOB("")), "ObjectTemplating.Tokens.SequenceToken'.");
}

TEST(inputs_and_secrets_must_match_their_declarations) {
    const char *called = CALLED("inputs: {n: {type: number, required: true}, s: {type: string, default: 1},"
                                "b: {type: boolean, required: false}}, secrets: {t: {required: true}, u: ~}");
    assert_text(call(CALL("with: {N: 1, s: true, b: '${{ 1 }}'}, secrets: inherit"), called), loads);
    assert_text(call(CALL("with: {n: 1}, secrets: {t: x}"), called), loads);
    assert_text(call(CALL(""), called),
                "main.yml (Line: 1, Col: 18): Input n is required, but not provided while calling.");
    assert_text(call(CALL("with: {n: '1'}"), called), "main.yml (Line: 1, Col: 37): Unexpected value '1'");
    assert_contains(call(CALL("with: {n: 1, x: 1}"), called),
                    "Invalid input, x is not defined in the referenced workflow.");
    assert_contains(call(CALL("with: {n: 1}"), called),
                    "Secret t is required, but not provided while calling.");
    assert_contains(call(CALL("with: {n: 1}, secrets: {t: x, v: x}"), called),
                    "Invalid secret, v is not defined");
    assert_text(call(CALL(""), CALLED("inputs: {b: {type: boolean, default: 1}}")),
                IN_CALL "w.yml (Line: 1, Col: 59): Unexpected value '1'");
}

TEST(it_may_not_ask_for_more_than_its_caller_has) {
    assert_text(call(CALL("permissions: write-all"), "permissions: read-all\n" JOB("")), loads);
    assert_text(
        call(CALL(""), "permissions: write-all\n" JOB("")),
        "main.yml (Line: 1, Col: 8): Error calling workflow './w.yml@HEAD'. The workflow is requesting "
        "'id-token: write', but is only allowed 'id-token: none'.");
    assert_contains(
        call("permissions: {issues: read}\n" CALL(""),
             JOB("permissions: {issues: write, checks: read, pages: none}")),
        "The nested job 'a' is requesting 'checks: read, issues: write', but is only allowed 'checks: none, "
        "issues: read'.");
    // What a file asks for is the most for the files that it calls.
    const char *inner = JOB("permissions: {models: read}");
    const char *const *files =
        FILES("w.yml", "permissions: {}\njobs: {b: {uses: o/r/x@v}}", "o/r/x@v", inner);
    assert_contains(ask((question){CALL(""), .files = files}),
                    "w.yml (Line: 2, Col: 8): Error calling workflow 'o/r/x@v'.");
}

TEST(a_local_path_lies_in_its_callers_repository) {
    const char *const remote[] = {"o/r/x.yml@v1", "/r/x@v", "o//x@v", "o/r@v", "o/r/x"};
    for (size_t i = 0; i < LS_COUNT(remote); i++) {
        assert_contains(ask((question){test_format("jobs: {a: {uses: %s}}", remote[i]),
                                       .files = FILES(remote[i], CALL(""))}),
                        i == 0 ? "workflow o/r/w.yml@v1: File not found" : "workflow w.yml: File not found");
    }
}

TEST(calls_are_limited_in_depth_files_and_memory) {
    assert_text(call(CALL(""), CALL("")), "Nested reusable workflow depth exceeded 9.");
    const char *files[2 * LOCKSTEP_WORKFLOW_MAX_FILES + 1] = {0};
    const char *jobs = "a: {runs-on: u}";
    for (size_t i = 0; i < LOCKSTEP_WORKFLOW_MAX_FILES; i++) {
        files[2 * i] = test_format("%zu", i);
        files[2 * i + 1] = JOB("");
        jobs = test_format("%s, j%zu: {uses: ./%zu}", jobs, i, i);
        if (i >= 49)
            assert_contains(ask((question){test_format("jobs: {%s}", jobs), .files = files}),
                            i == 49 ? "{'a':[null]," : "The maximum file count of 51 has been exceeded");
    }
    const char *large = test_format("name: %s\n" JOB(""), repeated("x", 100000));
    assert_contains(call(test_format("jobs: {%s}", repeated("j%zu: {uses: ./w.yml},", 52)), large),
                    "'j51':[null]");
    assert_contains(call(test_format("jobs: {%s}", repeated("j%zu: {uses: ./w.yml},", 53)), large),
                    "Error from called workflow w.yml: Maximum object size exceeded");
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_called_files_error_names_its_caller),
        cmocka_unit_test(it_must_be_callable),
        cmocka_unit_test(inputs_and_secrets_must_match_their_declarations),
        cmocka_unit_test(it_may_not_ask_for_more_than_its_caller_has),
        cmocka_unit_test(a_local_path_lies_in_its_callers_repository),
        cmocka_unit_test(calls_are_limited_in_depth_files_and_memory),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
