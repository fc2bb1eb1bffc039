// What the project ships in corpora/.
#include "harness/scene.h"
#include "os/files.h"
#include "store/known.h"

TEST(the_engines_give_every_fixtures_answer) {
    for (const language *const *lang = languages; *lang; lang++) {
        const char *folder = test_format("corpora/%s/regressions", (*lang)->name);
        if (!path_exists(folder)) continue;
        scene_begin();
        assert_exit(test_run("lockstep", "diff", (*lang)->name, "--corpus", folder, "--known", "none",
                             "--out", scene_path("out")),
                    0);
        assert_int_equal(scene_results("out")->runs.items[0].counts.skipped, 0);
    }
}

// After its YAML writer has dropped an error, go-jsonnet runs in the wrong frame. The engine gives that
// error.
static bool is_corrupted_reference(const finding *entry, int ours) {
    return strcmp(entry->identities[!ours], "go-jsonnet") == 0 &&
           entry->minimal.answers[ours].status == ANSWER_ERROR &&
           ls_text_holds(entry->minimal.asked.input, LS_TEXT("std.manifestYaml"));
}

// Go forces the arguments of its set functions in a random order. In an endless recursion it draws again at
// each level, so it looks steady: it comes to the one that fails, where the engine overflows.
static bool is_chance_in_recursion(const finding *entry, int ours) {
    return entry->minimal.outcome == VERDICT_MESSAGE &&
           ls_text_holds(entry->minimal.answers[ours].fields[FIELD_MESSAGE], LS_TEXT("max stack frames")) &&
           ls_text_holds(entry->minimal.asked.input, LS_TEXT("std.setDiff("));
}

TEST(only_a_references_crashes_and_whims_are_accepted_in_an_engine) {
    finding_list entries = finding_list_make();
    for (const language *const *lang = languages; *lang; lang++)
        assert_true(known_load(*lang, NULL, &entries));
    assert_true(entries.count > 0);
    for (const finding *entry = entries.items; entry < LIST_END(&entries); entry++) {
        if (!entry->is_confirmed) fail_msg("%s is not confirmed", entry->id);
        for (int i = IMPL; i <= AGAINST; i++) {
            bool is_ours =
                strcmp(entry->identities[i], "c") == 0 || strcmp(entry->identities[i], "c-next") == 0;
            if (is_ours && entry->minimal.outcome != VERDICT_FLAKY &&
                entry->minimal.answers[!i].status < ANSWER_CRASH && !is_corrupted_reference(entry, i) &&
                !is_chance_in_recursion(entry, i))
                fail_msg("%s accepts a wrong answer of an engine", entry->id);
        }
    }
    finding_list_free(&entries);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(the_engines_give_every_fixtures_answer),
        cmocka_unit_test(only_a_references_crashes_and_whims_are_accepted_in_an_engine),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
