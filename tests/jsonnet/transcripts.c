// Replays the shell sessions in transcripts/. A line that starts with "$ " is a command, and the lines up to
// the next are what it prints, on stdout and stderr together, then [status] unless that is 0. Each file runs
// in a folder of its own. Lines that start with "## " are comments.
//
// The answers in command.txt and language.txt are those of go-jsonnet v0.21.0, and those in next.txt of
// v0.22.0. To hold them to that, name the jsonnet commands in LOCKSTEP_GO_JSONNET and
// LOCKSTEP_GO_JSONNET_NEXT.
#include "support/support.h"

#include <stdlib.h>

// `e` gives a value on one line. For an error it gives the message and, outside <std>, the innermost frames.
static const char functions[] =
    "exec 2>&1\n"
    "jsonnet() { \"$0\" $flag \"$@\"; }\n"
    "e() { c=$1; shift; jsonnet -t 0 \"$@\" -e -- \"$c\" 2>error | tr -s ' \\n' ' ' | sed 's/ $/\\n/'\n"
    "      grep -v -e '^.<std>' -e '^$' error | head -n 4; }\n";

static void replay(const char *name, const char *program, const char *flag) {
    const char *folder = test_folder();
    const char *at = test_read(test_format("tests/jsonnet/transcripts/%s.txt", name)).data;
    size_t count = 0;
    size_t wrong = 0;
    while (*at) {
        const char *line = at;
        at = strchr(at, '\n') + 1;
        if (strncmp(line, "$ ", 2) != 0) continue;
        const char *expected = at;
        while (*at && strncmp(at, "$ ", 2) != 0 && strncmp(at, "## ", 3) != 0) at = strchr(at, '\n') + 1;
        const char *script =
            test_format("flag=%s\n%s%.*s", flag, functions, (int)(expected - line - 2), line + 2);
        test_outcome outcome =
            test_run_in(folder, LS_TEXT(""), (const char *const[]){"sh", "-c", script, program, NULL});
        const char *status = outcome.status ? test_format("[%d]\n", outcome.status) : "";
        const char *actual = test_format("%.*s%s", LS_PRINTF_TEXT(outcome.out), status);
        count++;
        if (ls_text_is(ls_text(expected, (size_t)(at - expected)), actual)) continue;
        print_error("%.*sbut %s prints\n%s", (int)(at - line), line, program, actual);
        wrong++;
    }
    assert_true(count > 20);
    assert_int_equal(wrong, 0);
}

TEST(every_flag_works_as_in_go) {
    replay("command", "lockstep-jsonnet", "");
}

TEST(the_corners_of_the_language_are_gos) {
    replay("language", "lockstep-jsonnet", "");
}

TEST(what_go_lacks_works) {
    replay("additions", "lockstep-jsonnet", "");
}

TEST(go_gives_the_recorded_answers) {
    const char *go = getenv("LOCKSTEP_GO_JSONNET");
    if (!go) skip();
    replay("command", go, "");
    replay("language", go, "");
}

TEST(next_follows_the_newer_go) {
    replay("next", "lockstep-jsonnet", "--next");
}

TEST(the_newer_go_gives_the_recorded_answers) {
    const char *go = getenv("LOCKSTEP_GO_JSONNET_NEXT");
    if (!go) skip();
    replay("next", go, "");
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(every_flag_works_as_in_go),
        cmocka_unit_test(the_corners_of_the_language_are_gos),
        cmocka_unit_test(what_go_lacks_works),
        cmocka_unit_test(go_gives_the_recorded_answers),
        cmocka_unit_test(next_follows_the_newer_go),
        cmocka_unit_test(the_newer_go_gives_the_recorded_answers),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
