// Separate evaluators on separate threads. `make test-threads` runs this under ThreadSanitizer.
#include "support/support.h"

#include <lockstep/jsonnet.h>

#include <pthread.h>
#include <stdatomic.h>
#include <stdio.h>

enum { THREADS = 4, ROUNDS = 6 };

// It imports, collects garbage, changes stacks, calls out, and uses the parts of std that have tables.
static const char program[] =
    "local lib = import 'lib.libsonnet';"
    "local depth(n) = if n == 0 then 0 else 1 + depth(n - 1);"
    "local o = std.foldl(function(o, i) o {['k%d' % i]: [i]}, std.range(1, 2000), lib);"
    "assert std.length(std.manifestYamlDoc(o)) > 0 && std.parseYaml('a: [1]') == std.parseJson('{\"a\": "
    "[1]}');"
    "assert std.md5(std.asciiUpper('a')) != std.sha256(std.base64('b')) && std.type(std) == 'object';"
    "depth(3000) + std.length(std.sort(std.objectFields(o))) + std.native('id')() + std.extVar('id')";

typedef struct worker {
    pthread_t thread;
    const char *folder;
    int id;
    int right;
} worker;

static void give_id(void *context, const lockstep_jsonnet_value *arguments, lockstep_jsonnet_call *call) {
    (void)arguments;
    lockstep_jsonnet_return(
        call, &(lockstep_jsonnet_value){LOCKSTEP_JSONNET_TYPE_NUMBER, .number = ((worker *)context)->id});
}

static void *work(void *context) {
    worker *self = context;
    lockstep_jsonnet_files *files = lockstep_jsonnet_files_new(NULL, self->folder);
    lockstep_jsonnet_files_add_library(files, ls_text_of(self->folder));
    lockstep_jsonnet *jsonnet = lockstep_jsonnet_new(
        &(lockstep_jsonnet_options){.max_stack = 3500, .importer = lockstep_jsonnet_files_importer(files)});
    char text[32];
    snprintf(text, sizeof text, "%d * 10", self->id);
    lockstep_jsonnet_bind(jsonnet, LOCKSTEP_JSONNET_EXT_CODE, LS_TEXT("id"), ls_text_of(text));
    lockstep_jsonnet_define(jsonnet, "id", NULL, give_id, self);
    snprintf(text, sizeof text, "%d\n", 5001 + 11 * self->id);
    for (int round = 0; round < ROUNDS; round++) {
        self->right +=
            ls_text_is(lockstep_jsonnet_evaluate(jsonnet, LS_TEXT(""), ls_text_of(program), 0)->text, text);
        self->right +=
            ls_text_is(lockstep_jsonnet_evaluate(jsonnet, LS_TEXT(""), LS_TEXT("{a: self.a}"), 0)->message,
                       "max stack frames exceeded.");
    }
    lockstep_jsonnet_delete(jsonnet);
    lockstep_jsonnet_files_delete(files);
    return NULL;
}

TEST(evaluators_share_nothing) {
    const char *folder = test_folder();
    test_write(folder, "lib.libsonnet", LS_TEXT("{assert self.a == 1, a: 1}"));
    worker workers[THREADS];
    for (int i = 0; i < THREADS; i++) {
        workers[i] = (worker){.folder = folder, .id = i};
        assert_int_equal(pthread_create(&workers[i].thread, NULL, work, &workers[i]), 0);
    }
    for (int i = 0; i < THREADS; i++) {
        pthread_join(workers[i].thread, NULL);
        assert_int_equal(workers[i].right, 2 * ROUNDS);
    }
}

static bool is_set(void *flag) {
    return atomic_load((atomic_bool *)flag);
}

static void *loop_for_ever(void *jsonnet) {
    return (void *)lockstep_jsonnet_evaluate(jsonnet, LS_TEXT(""), LS_TEXT("local f() = f() tailstrict; f()"),
                                             0);
}

TEST(another_thread_can_cancel) {
    atomic_bool cancelled = false;
    lockstep_jsonnet *jsonnet = lockstep_jsonnet_new(
        &(lockstep_jsonnet_options){.budget = {.is_cancelled = is_set, .cancel_context = &cancelled}});
    pthread_t thread;
    assert_int_equal(pthread_create(&thread, NULL, loop_for_ever, jsonnet), 0);
    atomic_store(&cancelled, true);
    void *result = NULL;
    pthread_join(thread, &result);
    assert_int_equal(((const lockstep_jsonnet_result *)result)->stop, LOCKSTEP_STOP_CANCELLED);

    // An evaluator may move from one thread to another.
    atomic_store(&cancelled, false);
    assert_text(lockstep_jsonnet_evaluate(jsonnet, LS_TEXT(""), LS_TEXT("1"), 0)->text, "1\n");
    lockstep_jsonnet_delete(jsonnet);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(evaluators_share_nothing),
        cmocka_unit_test(another_thread_can_cancel),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
