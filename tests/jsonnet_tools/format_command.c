// lockstep-jsonnetfmt. Its output, messages and exit codes are those of go-jsonnet's command.
#include "support/support.h"

#include <sys/stat.h>
#include <unistd.h>

static const char *folder;

#define fmt(...)                                                                                             \
    test_run_in(folder, LS_TEXT("[1,2]"), (const char *const[]){"lockstep-jsonnetfmt", __VA_ARGS__, NULL})

static void assert_outcome(test_outcome outcome, int status, const char *out, const char *err) {
    assert_text(outcome.err, err);
    assert_text(outcome.out, out);
    assert_int_equal(outcome.status, status);
}

static lockstep_text contents(const char *name) {
    return test_read(test_format("%s/%s", folder, name));
}

static void set_the_scene(void) {
    folder = test_folder();
    test_write(folder, "tidy", LS_TEXT("{ a: 1 }\n"));
    test_write(folder, "untidy é", LS_TEXT("{a:1}\r\n"));
    test_write(folder, "broken", LS_TEXT("{a:"));
}

TEST(it_formats_a_file_stdin_or_an_argument) {
    set_the_scene();
    assert_outcome(fmt("untidy é"), 0, "{ a: 1 }\n", "");
    assert_outcome(fmt("-"), 0, "[1, 2]\n", "");
    assert_outcome(fmt("-ce", "--", "-1"), 0, "-1\n", "");
    assert_outcome(fmt("-o", "new/out", "-"), 0, "", "");
    assert_text(contents("new/out"), "[1, 2]\n");
}

TEST(options_reach_the_formatter) {
    const char *source = "local b=import'b',a=import'a'; # c\n\n\n\n{\n'a':[a{b:1}]}";
    assert_outcome(fmt("-en", "3", "--max-blank-lines", "+1", "--string-style", "d", "--comment-style", "h",
                       "--pad-arrays", "--no-pad-objects", "--no-pretty-field-names", "--no-sort-imports",
                       "--no-use-implicit-plus", source),
                   0, "local b = import \"b\", a = import \"a\";  # c\n\n{\n   \"a\": [ a + {b: 1} ],\n}\n",
                   "");
    assert_outcome(fmt("--pad-arrays", "--no-pad-arrays", "--no-pad-objects", "--pad-objects", "--indent",
                       "0", "-e", "[\n     {a:[1]}]"),
                   0, "[\n     { a: [1] },\n]\n", "");
}

TEST(test_exits_with_2_at_the_first_change) {
    set_the_scene();
    assert_outcome(fmt("--test", "tidy", "tidy"), 0, "", "");
    assert_outcome(fmt("--test", "tidy", "untidy é", "broken"), 2, "", "");
    assert_text(contents("untidy é"), "{a:1}\r\n");
}

TEST(next_lists_every_file_that_changes) {
    set_the_scene();
    assert_outcome(fmt("--next", "--test", "untidy é", "tidy", "-", "untidy é"), 2, "untidy é\nuntidy é\n",
                   "");
    assert_outcome(fmt("--next", "-i", "--test", "tidy", "untidy é"), 2, "untidy é\n", "");
    assert_outcome(fmt("--next", "--test", "untidy é"), 0, "", "");
    assert_contains(fmt("--next", "--version").out, "v0.22.0");
}

TEST(in_place_rewrites_only_what_changes) {
    set_the_scene();
    const char *tidy = test_format("%s/tidy", folder), *untidy = test_format("%s/untidy é", folder);
    struct stat before, after;
    assert_int_equal(
        stat(tidy, &before) | chmod(untidy, 0640) | symlink(untidy, test_format("%s/link", folder)), 0);
    assert_outcome(fmt("-i", "tidy", "link", "broken"), 1, "", "broken:1:4 Unexpected end of file\n");
    assert_text(contents("untidy é"), "{ a: 1 }\n");
    assert_text(contents("broken"), "{a:");
    assert_int_equal(stat(tidy, &after), 0);
    assert_int_equal(after.st_ino, before.st_ino);
    assert_int_equal(stat(untidy, &after), 0);
    assert_int_equal(after.st_mode & 0777, 0640);
}

TEST(a_file_keeps_its_hard_links) {
    set_the_scene();
    assert_int_equal(link(test_format("%s/untidy é", folder), test_format("%s/link", folder)), 0);
    assert_outcome(fmt("-i", "untidy é"), 0, "", "");
    assert_text(contents("link"), "{ a: 1 }\n");
    assert_outcome(fmt("-o", "link", "-e", "1"), 0, "", "");
    assert_text(contents("untidy é"), "1\n");
}

TEST(a_write_that_fails_leaves_the_file_whole) {
    set_the_scene();
    const char *source = test_format("[\"%5000s\"]", "");
    test_write(folder, "large", ls_text_of(source));
    // A coverage build's profile would meet the limit too.
    const char *script =
        "trap '' XFSZ; ulimit -f 1; LLVM_PROFILE_FILE=/dev/null lockstep-jsonnetfmt -i large";
    assert_outcome(test_run_in(folder, LS_TEXT(""), (const char *const[]){"sh", "-c", script, NULL}), 1, "",
                   "write large: file too large\n");
    assert_text(contents("large"), source);
    assert_outcome(test_run("sh", "-c", "lockstep-jsonnetfmt -e 1 >/dev/full"), 1, "",
                   "write /dev/stdout: no space left on device\n");
}

TEST(failures_are_named) {
    set_the_scene();
    assert_outcome(fmt("absent"), 1, "", "Opening input file: absent: no such file or directory\n");
    assert_outcome(fmt("."), 1, "", "Reading input file: .: is a directory\n");
    assert_outcome(fmt("-e", "1 +"), 1, "", "<cmdline>:1:4 Unexpected end of file\n");
    assert_outcome(fmt("-o", ".", "-e", "1"), 1, "", "open .: is a directory\n");
    assert_outcome(fmt("a", "b"), 1, "", "ERROR: only one filename is allowed\n");
    assert_outcome(fmt("-e", "1", "2"), 1, "", "ERROR: only one code is allowed\n");
    assert_outcome(fmt("-i", "-"), 1, "", "ERROR: cannot use --in-place with stdin\n");
    assert_outcome(fmt("-ie", "1"), 1, "", "ERROR: cannot use --in-place with --exec\n");
    assert_outcome(fmt("--ind"), 1, "", "ERROR: unrecognized argument: --ind\n");
    assert_outcome(fmt("-e", "-1"), 1, "", "ERROR: unrecognized argument: -1\n");
    assert_outcome(fmt("-n"), 1, "", "Expected another commandline argument.\n");
    assert_outcome(fmt("-n2", "a"), 1, "", "ERROR: invalid --indent value: -2\n");
    assert_outcome(fmt("-n", " 2"), 1, "", "Invalid integer \" 2\"\n");
    assert_outcome(fmt("--max-blank-lines", "-1"), 1, "", "ERROR: invalid --max-blank-lines value: -1\n");
    assert_outcome(fmt("--string-style", "x"), 1, "", "ERROR: invalid --string-style value: x\n");
    assert_outcome(fmt("--comment-style", ""), 1, "", "ERROR: invalid --comment-style value: \n");
    assert_outcome(fmt("-o", ""), 1, "", "ERROR: -o argument was empty string\n");
    assert_contains(fmt("--test").err, "ERROR: must give filename\n\nUsage: ");
    assert_outcome(
        fmt("-e", test_format("%s1", (char *)memset((char *)test_format("%2000s", ""), '!', 2000))), 1, "",
        "ERROR: <cmdline>: the program is nested too deeply to format\n");
}

TEST(it_describes_itself) {
    assert_contains(fmt("-h").out, "--no-sort-imports");
    assert_contains(fmt("--version").out, "Jsonnet reformatter v0.21.0");
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(it_formats_a_file_stdin_or_an_argument),
        cmocka_unit_test(options_reach_the_formatter),
        cmocka_unit_test(test_exits_with_2_at_the_first_change),
        cmocka_unit_test(next_lists_every_file_that_changes),
        cmocka_unit_test(in_place_rewrites_only_what_changes),
        cmocka_unit_test(a_file_keeps_its_hard_links),
        cmocka_unit_test(a_write_that_fails_leaves_the_file_whole),
        cmocka_unit_test(failures_are_named),
        cmocka_unit_test(it_describes_itself),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
