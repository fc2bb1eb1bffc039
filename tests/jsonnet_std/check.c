#include "check.h"

void check_outcome(const char *source, lockstep_jsonnet_status status, const char *expected, const char *file,
                   int line) {
    lockstep_jsonnet *jsonnet = lockstep_jsonnet_new(NULL);
    const lockstep_jsonnet_result *result = lockstep_jsonnet_evaluate(
        jsonnet, LS_TEXT("test"), ls_text_of(test_format("std.toString(%s)", source)),
        LOCKSTEP_JSONNET_STRING);
    test_assert_text(result->status == LOCKSTEP_JSONNET_OK ? result->text : result->message,
                     ls_text_of(expected), file, line);
    assert_int_equal(result->status, status);
    lockstep_jsonnet_delete(jsonnet);
}

ending ending_of(const char *source, const lockstep_jsonnet_options *options) {
    lockstep_jsonnet *jsonnet = lockstep_jsonnet_new(options);
    if (!jsonnet) return (ending){LOCKSTEP_JSONNET_STOPPED, LOCKSTEP_STOP_OUT_OF_MEMORY, false};
    const lockstep_jsonnet_result *result =
        lockstep_jsonnet_evaluate(jsonnet, LS_TEXT("test"), ls_text_of(source), LOCKSTEP_JSONNET_JSON);
    ending ended = {result->status, result->stop, ls_text_is(result->message, "max stack frames exceeded.")};
    lockstep_jsonnet_delete(jsonnet);
    return ended;
}
