// Lints the input, and checks that each problem is in the report, in order, and lies in its file. An
// input of odd length is for `c-next`.
#include "model/request.h"
#include "targets/target.h"

#include <lockstep/jsonnet_lint.h>

#include <assert.h>

static bool find_file(void *context, lockstep_text from, lockstep_text path, lockstep_jsonnet_import *found) {
    (void)from;
    const request_file *file = request_find_file(context, path);
    *found = (lockstep_jsonnet_import){path, file ? file->text : LS_TEXT(""), LS_TEXT("no such file")};
    return file;
}

static void check_problems(const request *asked, const lockstep_jsonnet_linted *result) {
    assert(!result->problem_count == !result->report.length);
    const char *at = result->report.data, *end = at + result->report.length;
    for (const lockstep_jsonnet_problem *problem = result->problems; at < end; problem++) {
        const request_file *file = request_find_file(asked, problem->file);
        lockstep_jsonnet_range range = problem->range;
        assert(range.line > 0 && range.line <= range.end_line && problem->quote_begin <= problem->quote_end);
        assert(range.end_line + range.end_column <= (file ? file->text : asked->input).length + 2);
        at = memmem(at, (size_t)(end - at), problem->message.data, problem->message.length);
        assert(at && problem->quote_end <= result->report.length);
        at = problem + 1 < result->problems + result->problem_count ? at + problem->message.length : end;
    }
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size) {
    ls_arena arena = harness_arena();
    request asked = request_from_text(ls_text((const char *)data, size), &arena);
    lockstep_jsonnet_lint_options options = {.budget = {.max_steps = 1000000, .max_bytes = 64 << 20},
                                             .importer = {find_file, &asked},
                                             .next = size % 2};
    const lockstep_jsonnet_linted *result =
        lockstep_jsonnet_lint(&(lockstep_jsonnet_lint_file){.source = asked.input}, 1, &options);
    check_problems(&asked, result);
    lockstep_jsonnet_linted_free(result);
    ls_arena_free(&arena);
    return 0;
}
