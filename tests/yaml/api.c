// The public functions.
#include "read.h"

#include <stdlib.h>

static lockstep_yaml *parse(const char *text) {
    return lockstep_yaml_parse(text, strlen(text), NULL);
}

static const lockstep_yaml_value *member(const lockstep_yaml_value *object, const char *key) {
    return lockstep_yaml_find(object, key, strlen(key));
}

TEST(each_kind_has_its_accessor) {
    lockstep_yaml *yaml =
        parse("{s: \"a\\0b\", z: ~, b: yes, f: 1.5, i: -2, u: 0x8000000000000000, a: [[]]}");
    const lockstep_yaml_value *root = lockstep_yaml_root(yaml);
    assert_null(lockstep_yaml_failure(yaml));
    assert_int_equal(lockstep_yaml_kind_of(root), LOCKSTEP_YAML_OBJECT);
    assert_int_equal(lockstep_yaml_kind_of(member(root, "z")), LOCKSTEP_YAML_NULL);
    assert_int_equal(lockstep_yaml_kind_of(member(root, "b")), LOCKSTEP_YAML_BOOLEAN);
    assert_int_equal(lockstep_yaml_kind_of(member(root, "u")), LOCKSTEP_YAML_NUMBER);
    assert_int_equal(lockstep_yaml_kind_of(member(root, "s")), LOCKSTEP_YAML_STRING);
    assert_int_equal(lockstep_yaml_kind_of(member(root, "a")), LOCKSTEP_YAML_ARRAY);
    assert_true(lockstep_yaml_boolean(member(root, "b")));
    assert_true(lockstep_yaml_number(member(root, "f")) == 1.5);
    assert_true(lockstep_yaml_number(member(root, "i")) == -2);
    assert_true(lockstep_yaml_number(member(root, "u")) == 0x1p63);
    assert_texts_equal(lockstep_yaml_string(member(root, "s")), LS_TEXT("a\0b"));
    assert_int_equal(lockstep_yaml_count(root), 7);
    assert_text(lockstep_yaml_key(root, 0), "a");
    assert_ptr_equal(lockstep_yaml_item(root, 6), member(root, "z"));
    assert_int_equal(lockstep_yaml_depth(root), 3);
    lockstep_yaml_delete(yaml);
}

TEST(the_wrong_question_has_an_empty_answer) {
    lockstep_yaml *yaml = parse("[text, {a: 1}]");
    const lockstep_yaml_value *array = lockstep_yaml_root(yaml);
    const lockstep_yaml_value *text = lockstep_yaml_item(array, 0);
    const lockstep_yaml_value *object = lockstep_yaml_item(array, 1);
    assert_false(lockstep_yaml_boolean(text));
    assert_true(lockstep_yaml_number(text) == 0);
    assert_int_equal(lockstep_yaml_count(text), 0);
    assert_text(lockstep_yaml_string(array), "");
    assert_text(lockstep_yaml_key(array, 0), "");
    assert_text(lockstep_yaml_key(object, 1), "");
    assert_null(lockstep_yaml_item(array, 2));
    assert_null(member(array, "a"));
    assert_null(member(object, "b"));
    lockstep_yaml_delete(yaml);
    lockstep_yaml_delete(NULL);
}

TEST(a_stream_differs_from_a_sequence) {
    lockstep_yaml *stream = parse("---\na");
    lockstep_yaml *sequence = parse("--- [a]");
    assert_true(lockstep_yaml_is_stream(stream));
    assert_false(lockstep_yaml_is_stream(sequence));
    lockstep_yaml_delete(stream);
    lockstep_yaml_delete(sequence);
}

TEST(next_starts_a_document_at_every_marker) {
    static const struct {
        const char *text;
        size_t documents; // 0 for no stream
    } cases[] = {{"--- [a]", 1}, {"a\n---\tb\n--- c", 3}, {"a\n---\n", 2}, {"\n---\r\na", 2}, {"---a", 0},
                 {"", 0}};
    for (size_t i = 0; i < LS_COUNT(cases); i++) {
        lockstep_yaml *yaml =
            lockstep_yaml_parse(cases[i].text, strlen(cases[i].text), &(lockstep_yaml_options){.next = true});
        assert_int_equal(lockstep_yaml_is_stream(yaml), cases[i].documents > 0);
        assert_int_equal(lockstep_yaml_count(lockstep_yaml_root(yaml)), cases[i].documents);
        lockstep_yaml_delete(yaml);
    }
}

TEST(the_result_outlives_the_text) {
    char *text = strdup("key: value");
    lockstep_yaml *yaml = parse(text);
    memset(text, 'x', strlen(text));
    free(text);
    assert_text(lockstep_yaml_string(member(lockstep_yaml_root(yaml), "key")), "value");
    lockstep_yaml_delete(yaml);
    assert_text(read_text(ls_text(NULL, 0), NULL).text, "null");
}

TEST(an_error_has_its_line_in_the_whole_text) {
    assert_int_equal(read_text(LS_TEXT("a: 1\n---\nb: 2\nc: @"), NULL).line, 4);
    assert_int_equal(read_text(LS_TEXT("a:\r\n  b: 1\r\n c: 2"), NULL).line, 3);
    assert_int_equal(read_text(LS_TEXT("a: 1\nb: !!int c"), NULL).line, 2);
    assert_int_equal(read_text(LS_TEXT("a: 1\nb: \0"), NULL).line, 2);
    assert_int_equal(read_text(LS_TEXT("a: .inf"), NULL).line, 0);
}

TEST(invalid_bytes_are_replaced) {
    assert_text(read_text(LS_TEXT("a\xFF\xE2\x82"), NULL).text, "\"a\uFFFD\uFFFD\uFFFD\"");
}

static bool refuse(void *calls, const char *bytes, size_t length) {
    (void)bytes;
    (void)length;
    ++*(int *)calls;
    return false;
}

TEST(a_sink_can_end_the_writing) {
    lockstep_yaml *yaml = parse(test_format("[a%9000s, b%9000s]", "a", "b"));
    int calls = 0;
    assert_int_equal(lockstep_yaml_write_json(lockstep_yaml_root(yaml), refuse, &calls, NULL),
                     LOCKSTEP_STOP_CANCELLED);
    assert_int_equal(calls, 1);
    lockstep_yaml_delete(yaml);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(each_kind_has_its_accessor),
        cmocka_unit_test(the_wrong_question_has_an_empty_answer),
        cmocka_unit_test(a_stream_differs_from_a_sequence),
        cmocka_unit_test(next_starts_a_document_at_every_marker),
        cmocka_unit_test(the_result_outlives_the_text),
        cmocka_unit_test(an_error_has_its_line_in_the_whole_text),
        cmocka_unit_test(invalid_bytes_are_replaced),
        cmocka_unit_test(a_sink_can_end_the_writing),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
