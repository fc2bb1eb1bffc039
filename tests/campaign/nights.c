#include "campaign/nights.h"

#include "report/report.h"

#include <stdlib.h>

void begin_checkout(const char *toy) {
    scene_begin();
    setenv("LOCKSTEP_DATA", scene_path("data"), 1);
    setenv("LLVM_PROFILE_FILE", scene_path("profile"), 1);
    // A stack with names takes far longer than all else.
    setenv("ASAN_SYMBOLIZER_PATH", "", 1);
    setenv("UBSAN_SYMBOLIZER_PATH", "", 1);
    unsetenv("TOY_FAULTS");
    unsetenv("TOY_MUTATOR_FAULTS");
    scene_write("data/fuzz/targets/expr.c", "");
    scene_write("data/fuzz/targets/yaml.c", "");
    scene_write("data/impl/expr/expr.c", "");
    scene_write("data/corpora/expr/context.json", "{}");
    scene_write("data/corpora/expr/seeds/a.expr", "1 && 2");
    scene_write("data/corpora/expr/seeds/b.expr", "startsWith('a.*', 'a')");
    scene_write("data/corpora/expr/seeds/c.expr", "3");
    scene_write("data/corpora/yaml/seeds/a.yaml", "a");
    scene_write("data/oracle/adapters/act/adapter.json",
                "{\"name\": \"act\", \"description\": \"A mock\", \"install\": \"write it\", "
                "\"languages\": [\"expr\"], \"command\": [\"sh\", \"{home}/adapter\"]}");
    if (toy)
        assert_exit(
            shell(test_format("for kind in sanitize fuzz-coverage; do mkdir -p build/$kind/fuzz; "
                              "for name in expr yaml; do ln -s '%s' build/$kind/fuzz/fuzz-$name; done; done",
                              toy)),
            0);
}

void install_oracle(const char *command) {
    scene_write("oracles/act/ready", "");
    scene_write("oracles/act/adapter", command + strlen("exec:"));
}

void begin_project(void) {
    scene_begin();
    unsetenv("LOCKSTEP_DATA");
    scene_write(
        "lockstep.json",
        "{\"implementations\": {\"mine\": {\"command\": \"exec:exec sh mine.sh\"}}, \"checks\": "
        "[{\"lang\": \"expr\", \"impl\": [\"mine\"], \"against\": \"c\", \"corpus\": [\"inputs\"]}]}");
}

void set_faults(const char *faults) {
    scene_write("mine.sh", test_format("%s %s", faulty("none", "no such input") + strlen("exec:"), faults));
}

void restore_format_1(void) {
    assert_exit(shell("mkdir -p out && cp -r '" CAMPAIGN_TESTS "/format-1' out/state"), 0);
}

static int compare_words(const void *left, const void *right) {
    return strcmp(*(const char *const *)left, *(const char *const *)right);
}

lockstep_text reported(void) {
    const finding_list *findings = &scene_results("out/report")->findings;
    const char *words[32];
    assert_between(findings->count, 0, LS_COUNT(words));
    for (size_t i = 0; i < findings->count; i++)
        words[i] = test_format("%s:%s", findings->items[i].minimal.asked.input.data,
                               report_state_name(report_state_of(&findings->items[i])));
    qsort((void *)words, findings->count, sizeof *words, compare_words);
    const char *all = "";
    for (size_t i = 0; i < findings->count; i++) all = test_format("%s%s%s", all, i ? " " : "", words[i]);
    return ls_text_of(all);
}

lockstep_text report_file(const char *name) {
    return test_read(scene_path(test_format("out/report/%s", name)));
}

size_t count_of(lockstep_text text, const char *part) {
    size_t count = 0;
    for (size_t at = 0; (at = ls_text_find(text, at, ls_text_of(part))) < text.length; at++) count++;
    return count;
}
