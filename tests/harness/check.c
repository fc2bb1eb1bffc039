// `lockstep oracles --check`, on an adapter that uses no kit, and on copies of it with one mistake each.
#include "harness/scene.h"

#include <string.h>

#define PLAIN_ADAPTER "tests/harness/plain_adapter.py"
#define ADAPTER "exec:python3 -E adapter.py" // -E, or PYTHONUNBUFFERED would hide a missing flush

static void write_adapter(const char *right, const char *wrong) {
    const char *source = test_format("%.*s", LS_PRINTF_TEXT(test_read(PLAIN_ADAPTER)));
    const char *at = strstr(source, right);
    assert_non_null(at);
    scene_begin();
    scene_write("adapter.py", test_format("%.*s%s%s", (int)(at - source), source, wrong, at + strlen(right)));
}

static test_outcome assert_caught(const char *right, const char *wrong, const char *rule, const char *fault) {
    write_adapter(right, wrong);
    // Only a silence needs the timeout, and only then is it worth keeping short.
    const char *timeout = strstr(fault, " 2 s") ? "2" : "60";
    test_outcome outcome = assert_exit(lockstep("oracles", "--check", ADAPTER, "--timeout", timeout), 1);
    assert_contains(outcome.out, test_format("FAIL  %s\n      %s", rule, fault));
    assert_contains(outcome.out, "It breaks 1 rule");
    return outcome;
}

TEST(a_plain_adapter_keeps_the_protocol_and_has_differences) {
    write_adapter("", "");
    assert_contains(assert_exit(lockstep("oracles", "--check", ADAPTER), 0).out, "It keeps the protocol");
    scene_write("inputs/nested.fromjson", "[1, {\"a\": \"\xC3\xA9\"}]");
    scene_write("inputs/null.fromjson", "null");
    scene_write("inputs/unclosed.fromjson", "{");
    scene_write("inputs/fraction.fromjson", "[true, 2.0]");
    assert_exit(lockstep("diff", "fromjson", "--impl", ADAPTER, "--against", "c", "--corpus", "inputs"), 1);
    assert_int_equal(last_diff()->runs.items[0].counts.agreed, 3);
    assert_int_equal(last_diff()->runs.items[0].counts.differing, 1);
}

TEST(lockstep_serve_keeps_the_protocol) {
    scene_begin();
    test_outcome outcome = assert_exit(lockstep("oracles", "--check", "exec:lockstep serve", "--json"), 0);
    assert_contains(outcome.out, "answers template");
    assert_contains(outcome.out, "exits at the end of its input");
}

TEST(mistakes_in_the_hello) {
    assert_caught("\"protocol\": 1", "\"protocol\": 2", "says hello", "its hello's \"protocol\" is not 1");
    assert_caught("[\"fromjson\"]", "[\"json\"]", "names a language", "none of [json] is known");
    assert_caught("\"lenient\"", "\"lax\"", "lacks only real features", "there is no feature 'lax'");
    test_outcome outcome = assert_caught("import sys", "import absent", "says hello", "it ended with exit");
    assert_contains(outcome.err, "No module named 'absent'");
}

TEST(mistakes_in_replies) {
    const char *rule = "answers fromjson";
    assert_caught("sys.stdout.flush()", "'id' in line or sys.stdout.flush()", rule, "no reply came in 2 s");
    assert_caught("\"id\": request[\"id\"]", "\"id\": 0", rule, "its reply does not have the \"id\" 1");
    assert_caught("\"json\": printed", "\"JSON\": printed", rule, "its \"ok\" replies have no \"json\"");
    assert_caught("!= \"fromjson\"", "!= \"json\"", rule, "it accepts no valid input");
    assert_caught("    try:", "    print('\\x1b[31m', flush=True)\n    try:", rule,
                  "its reply is not a JSON object in UTF-8: <U+001B>[31m");
}

TEST(dying_of_some_seeds_is_the_implementations_fault_and_of_all_the_adapters) {
    write_adapter("    try:", "    assert request['id'] not in (1, 8)\n    try:");
    assert_exit(lockstep("oracles", "--check", ADAPTER), 0);
    test_outcome outcome = assert_caught("request[\"lang\"]", "request['language']", "answers fromjson",
                                         "it accepts no valid input; its first answer is \"crash\"");
    assert_contains(outcome.err, "KeyError: 'language'");
}

TEST(mistakes_in_reading_requests) {
    const char *declined = "the status is not \"ok\" but \"unsupported\"";
    assert_caught("!= \"fromjson\"", "!= 'fromjson' or request['id'] == 99", "answers many requests in order",
                  declined);
    assert_caught("!= \"fromjson\"", "!= 'fromjson' or dict in map(type, request.values())",
                  "ignores unknown members", declined);
    assert_caught("sys.stdin.buffer", "iter(lambda: sys.stdin.buffer.readline(65536), b'')",
                  "reads a long line", "it ended with exit status 1");
    assert_caught("    try:", "    assert '\\0' not in request['input']\n    try:", "replies to awkward text",
                  "it ended");
    assert_caught("    try:", "    request['input'][0]\n    try:", "replies to an empty input", "it ended");
    assert_caught(" or \"input\" not in request", "", "replies to input_base64", "it ended");
    assert_caught(" or \"op\" in request", "", "declines an unknown op", "the status is not \"unsupported\"");
}

TEST(mistakes_at_the_end) {
    const char *last = "**answer(request)})\n";
    const char *rule = "exits at the end of its input";
    assert_caught(last, test_format("%sprint('bye')\n", last), rule, "it prints more than its replies");
    assert_caught(last, test_format("%ssys.exit(3)\n", last), rule, "it ended with exit status 3");
    assert_caught(last, test_format("%simport time\ntime.sleep(60)\n", last), rule,
                  "it still runs after 2 s");
}

TEST(only_adapters_can_be_checked) {
    scene_begin();
    assert_refused(lockstep("oracles", "--check", "cli:cat {file}"), "only exec:COMMAND or a named adapter");
    assert_refused(shell("LOCKSTEP_ORACLES=none lockstep oracles --check js"), "js is not installed");
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_plain_adapter_keeps_the_protocol_and_has_differences),
        cmocka_unit_test(lockstep_serve_keeps_the_protocol),
        cmocka_unit_test(mistakes_in_the_hello),
        cmocka_unit_test(mistakes_in_replies),
        cmocka_unit_test(dying_of_some_seeds_is_the_implementations_fault_and_of_all_the_adapters),
        cmocka_unit_test(mistakes_in_reading_requests),
        cmocka_unit_test(mistakes_at_the_end),
        cmocka_unit_test(only_adapters_can_be_checked),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
