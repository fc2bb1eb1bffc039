// lockstep-jsonnet-lint. Its messages and exit codes are those of go-jsonnet's command.
#include "support/support.h"

#include <fcntl.h>
#include <stdlib.h>
#include <unistd.h>

static const char *folder;

#define run(...) test_run_in(folder, LS_TEXT("!1"), (const char *const[]){__VA_ARGS__, NULL})
#define lint(...) run("lockstep-jsonnet-lint", __VA_ARGS__)

static void assert_says(test_outcome outcome, int status, const char *err) {
    assert_text(outcome.err, err);
    assert_text(outcome.out, "");
    assert_int_equal(outcome.status, status);
}

static void set_the_scene(void) {
    folder = test_folder();
    test_write(folder, "main", LS_TEXT("-(import 'lib')\n"));
    test_write(folder, "unused é", LS_TEXT("local a = 1; 2\r\n"));
    test_write(folder, "broken", LS_TEXT("{"));
    test_write(folder, "good/lib", LS_TEXT("1"));
    test_write(folder, "bad/lib", LS_TEXT("'s'"));
}

TEST(static_errors_come_first_and_then_each_file) {
    set_the_scene();
    assert_says(lint("unused é", "--", "broken"), 2,
                "broken:1:2 Unexpected: end of file while parsing field definition\n\n{\n\n\n"
                "unused é:1:7-12 Unused variable: a\n\nlocal a = 1; 2\r\n\n\nProblems found!\n");
}

TEST(next_checks_each_file_on_its_own) {
    set_the_scene();
    test_write(folder, "newer",
               LS_TEXT("[std.clamp(1_0, 2, max=3), std.isNull(std.manifestJsonEx(1, '', '', ''))]"));
    assert_says(lint("--next", "newer"), 0, "");
    test_write(folder, "first", LS_TEXT("import 'main'"));
    const char *missing =
        "main:1:3-15 couldn't open import \"lib\": no match locally or in the Jsonnet library "
        "paths\n\n-(import 'lib')\n\n\n";
    assert_says(
        lint("--next", "first", "unused é", "main", "broken"), 2,
        test_format("broken:1:2 Unexpected: end of file while parsing field definition\n\n{\n\n\n"
                    "%sunused é:1:7-12 Unused variable: a\n\nlocal a = 1; 2\r\n\n\n%sProblems found!\n",
                    missing, missing));
}

TEST(the_last_library_folder_wins_and_then_the_first_of_the_variable) {
    set_the_scene();
    assert_contains(lint("main").err, "main:1:3-15 couldn't open import \"lib\"");
    assert_says(lint("-J", "bad", "--jpath", "good", "main"), 0, "");
    assert_contains(lint("-J", "good", "-J", "bad", "main").err, "Operand is not a number");
    assert_says(run("env", "JSONNET_PATH=:good:bad", "lockstep-jsonnet-lint", "main"), 0, "");
    assert_says(run("env", "JSONNET_PATH=bad", "lockstep-jsonnet-lint", "-J", "good", "main"), 0, "");
}

// Go's command crashes on the first, and looks for a file called - in the second.
TEST(it_takes_files_that_import_each_other_and_stdin) {
    set_the_scene();
    assert_says(lint("-J", "good", "main", "good/lib"), 0, "");
    assert_contains(lint("-").err, "<stdin>:1:1-3 Operand is not a boolean");
}

TEST(a_terminal_gets_colour_and_none_of_the_files_controls) {
    set_the_scene();
    test_write(folder, "controls", LS_TEXT("!1 // \x1b[2J"));
    int terminal = posix_openpt(O_RDWR | O_NOCTTY);
    assert_true(terminal >= 0 && grantpt(terminal) == 0 && unlockpt(terminal) == 0);
    const char *script = "NO_COLOR= TERM=xterm lockstep-jsonnet-lint controls 2>\"$0\"";
    assert_says(run("sh", "-c", script, ptsname(terminal)), 2, "");
    char shown[400];
    size_t length = 0;
    for (ssize_t count; (count = read(terminal, shown + length, sizeof shown - length)) > 0;)
        length += (size_t)count;
    assert_contains(ls_text(shown, length), "\x1b[31m!1\x1b[0m // <U+001B>[2J");
    close(terminal);
}

TEST(failures_are_named) {
    set_the_scene();
    assert_says(lint("absent"), 1, "ERROR: open absent: no such file or directory\n");
    assert_says(lint("good"), 1, "ERROR: read good: is a directory\n");
    assert_says(lint("-e", "1"), 1, "ERROR: unrecognized argument: -e\n");
    assert_says(lint("-J", ""), 1, "ERROR: -J argument was empty string\n");
    assert_contains(lint("-J", "good").err, "ERROR: file not provided\n\nUsage: ");
    assert_contains(lint("--help").out, "JSONNET_PATH");
    assert_contains(lint("-v").out, "Jsonnet linter v0.21.0");
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(static_errors_come_first_and_then_each_file),
        cmocka_unit_test(next_checks_each_file_on_its_own),
        cmocka_unit_test(the_last_library_folder_wins_and_then_the_first_of_the_variable),
        cmocka_unit_test(it_takes_files_that_import_each_other_and_stdin),
        cmocka_unit_test(a_terminal_gets_colour_and_none_of_the_files_controls),
        cmocka_unit_test(failures_are_named),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
