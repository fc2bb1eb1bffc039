// What the recordings cannot show: all of a number's bits, offsets, ownership, and text that is not UTF-8.
#include "support/support.h"

#include "base/arena.h"

#include <lockstep/fromjson.h>

#include <math.h>

static ls_arena arena;

static lockstep_value accepted(lockstep_fromjson_dialect dialect, const char *text) {
    lockstep_value value;
    lockstep_fromjson_options options = {.dialect = dialect};
    assert_int_equal(lockstep_fromjson(&arena, text, strlen(text), &options, &value, NULL),
                     LOCKSTEP_FROMJSON_OK);
    return value;
}

static lockstep_text string_of(lockstep_value value) {
    assert_int_equal(value.kind, LOCKSTEP_KIND_STRING);
    return ls_text(value.as.string, value.length);
}

static void assert_number(lockstep_fromjson_dialect dialect, const char *text, double expected) {
    lockstep_value value = accepted(dialect, text);
    assert_int_equal(value.kind, LOCKSTEP_KIND_NUMBER);
    assert_string_equal(test_format("%a", value.as.number), test_format("%a", expected));
}

static void assert_rejected(lockstep_fromjson_dialect dialect, const char *text, size_t offset,
                            const char *message) {
    lockstep_value value = lockstep_value_boolean(true);
    lockstep_fromjson_error error;
    lockstep_fromjson_options options = {.dialect = dialect};
    assert_int_equal(lockstep_fromjson(&arena, text, strlen(text), &options, &value, &error),
                     LOCKSTEP_FROMJSON_INVALID);
    assert_string_equal(error.message, message);
    assert_int_equal(error.message_length, strlen(message));
    assert_int_equal(error.offset, offset);
    assert_int_equal(value.kind, LOCKSTEP_KIND_BOOLEAN);
}

TEST(integers_round_within_64_bits_and_truncate_beyond) {
    assert_number(LOCKSTEP_FROMJSON_LEGACY, "9223372036854775807", 0x1p63);
    assert_number(LOCKSTEP_FROMJSON_LEGACY, "18446744073709551615", 0x1.fffffffffffffp63);
    assert_number(LOCKSTEP_FROMJSON_LEGACY, "-18446744073709551615", -0x1.fffffffffffffp63);
    assert_number(LOCKSTEP_FROMJSON_LEGACY, "18446744073709551615.0", 0x1p64);
    assert_number(LOCKSTEP_FROMJSON_STRICT, "18446744073709551615", 0x1p64);
}

TEST(reads_the_other_forms_of_number) {
    assert_number(LOCKSTEP_FROMJSON_LEGACY, "010", 8);
    assert_number(LOCKSTEP_FROMJSON_LEGACY, "-010", -10);
    assert_number(LOCKSTEP_FROMJSON_LEGACY, "0XffffFFFFffffFFFF", -1);
    assert_number(LOCKSTEP_FROMJSON_LEGACY, ".5", 0.5);
    assert_number(LOCKSTEP_FROMJSON_LEGACY, "-0", 0.0);
    assert_number(LOCKSTEP_FROMJSON_LEGACY, "-0.0", -0.0);
    assert_number(LOCKSTEP_FROMJSON_LEGACY, "-Infinity", -INFINITY);
    assert_number(LOCKSTEP_FROMJSON_STRICT, "1e999", INFINITY);
}

TEST(dialects_merge_repeated_keys_differently) {
    const char *text = "{\"a\":1,\"A\":2,\"a\":3}";
    assert_true(lockstep_value_get(accepted(LOCKSTEP_FROMJSON_LEGACY, text), "a", 1)->as.number == 2);
    assert_true(lockstep_value_get(accepted(LOCKSTEP_FROMJSON_STRICT, text), "a", 1)->as.number == 1);
}

TEST(an_offset_counts_bytes_where_the_message_counts_units) {
    const char *text = "{\"a\":\n[\"é😀\", ?]}";
    assert_rejected(
        LOCKSTEP_FROMJSON_LEGACY, text, 17,
        "Unexpected character encountered while parsing value: ?. Path 'a[0]', line 2, position 8.");
    assert_rejected(LOCKSTEP_FROMJSON_NEXT, text, 17, "Error parsing fromJson");
    assert_rejected(LOCKSTEP_FROMJSON_STRICT, text, 17,
                    "Error parsing fromJson: '?' is an invalid start of a value. LineNumber: 1 | "
                    "BytePositionInLine: 11.");
}

TEST(no_text_is_an_error) {
    lockstep_value value;
    lockstep_fromjson_error error;
    assert_int_equal(lockstep_fromjson(&arena, NULL, 0, NULL, &value, &error), LOCKSTEP_FROMJSON_INVALID);
    assert_string_equal(error.message, "Error reading JToken from JsonReader. Path '', line 0, position 0.");
}

TEST(strings_point_into_the_text_only_if_it_is_lent) {
    char text[] = "'a\0b'";
    lockstep_value copied;
    lockstep_value borrowed;
    lockstep_fromjson_options lend = {.borrow_text = true};
    assert_int_equal(lockstep_fromjson(&arena, text, 5, NULL, &copied, NULL), LOCKSTEP_FROMJSON_OK);
    assert_int_equal(lockstep_fromjson(&arena, text, 5, &lend, &borrowed, NULL), LOCKSTEP_FROMJSON_OK);
    text[1] = 'x';
    assert_texts_equal(string_of(copied), LS_TEXT("a\0b"));
    assert_texts_equal(string_of(borrowed), LS_TEXT("x\0b"));
}

TEST(stray_bytes_pass_through_strings) {
    assert_text(string_of(accepted(LOCKSTEP_FROMJSON_LEGACY, "'\xFF\\n\xC3'")), "\xFF\n\xC3");
    assert_text(string_of(accepted(LOCKSTEP_FROMJSON_STRICT, "\"\xFF\\n\xC3\"")), "\xFF\n\xC3");
}

static int free_arena(__attribute__((unused)) void **state) {
    ls_arena_free(&arena);
    return 0;
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(integers_round_within_64_bits_and_truncate_beyond),
        cmocka_unit_test(reads_the_other_forms_of_number),
        cmocka_unit_test(dialects_merge_repeated_keys_differently),
        cmocka_unit_test(an_offset_counts_bytes_where_the_message_counts_units),
        cmocka_unit_test(no_text_is_an_error),
        cmocka_unit_test(strings_point_into_the_text_only_if_it_is_lent),
        cmocka_unit_test(stray_bytes_pass_through_strings),
    };
    return cmocka_run_group_tests(tests, NULL, free_arena);
}
