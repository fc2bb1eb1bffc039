// The generated tables, and text compared without case.
#include "support/support.h"

#include "base/random.h"
#include "base/utf8.h"

#include <lockstep/fromjson.h>

#include <stdlib.h>

static void assert_generated(const char *table, const char *data, const char *committed) {
    test_outcome outcome = test_run(TABLES_COMMAND, table, data);
    assert_int_equal(outcome.status, 0);
    assert_texts_equal(test_read(committed), outcome.out);
}

TEST(the_committed_tables_are_up_to_date) {
    assert_generated("fold", "gen/tables/ordinal-fold.tsv", "impl/fromjson/fold_table.inc");
    assert_generated("fold", "gen/tables/simple-fold.tsv", "impl/jsonnet/std/fold_table.inc");
    assert_generated("categories", "gen/tables/categories.tsv", "impl/fromjson/category_table.inc");
    assert_generated("flags", "gen/tables/collation.tsv", "impl/workflow/collation_table.inc");
}

TEST(the_generator_names_a_bad_row) {
    const char *path = test_write(test_folder(), "bad.tsv", LS_TEXT("0061\t0041\nb B\n"));
    test_outcome outcome = test_run(TABLES_COMMAND, "fold", path);
    assert_int_equal(outcome.status, 1);
    assert_contains(outcome.err, "'b B'");
}

TEST(every_code_point_folds_as_the_data_says) {
    const char *rows = test_read("gen/tables/ordinal-fold.tsv").data;
    uint32_t code_point = 0;
    size_t count = 0;
    for (char *end = NULL; *rows; rows = end + 1, count++) {
        uint32_t from = (uint32_t)strtoul(rows, &end, 16);
        uint32_t to = (uint32_t)strtoul(end, &end, 16);
        for (; code_point < from; code_point++) assert_int_equal(lockstep_fold(code_point), code_point);
        assert_int_equal(lockstep_fold(code_point++), to);

        char lower[LS_UTF8_MAX];
        char upper[LS_UTF8_MAX];
        assert_int_equal(lockstep_key_hash(lower, ls_utf8_encode(from, lower)),
                         lockstep_key_hash(upper, ls_utf8_encode(to, upper)));
    }
    for (; code_point <= 0x10FFFF; code_point++) assert_int_equal(lockstep_fold(code_point), code_point);
    assert_int_equal(count, 1448);
}

static int compare(const char *a, const char *b) {
    return lockstep_fold_compare(a, strlen(a), b, strlen(b));
}

TEST(orders_by_upper_case) {
    assert_int_equal(compare("Straße", "STRAßE"), 0);
    assert_int_not_equal(compare("ß", "SS"), 0);
    assert_int_not_equal(compare("ı", "I"), 0);
    assert_true(compare("_", "a") > 0);
    assert_true(compare("é", "Ê") < 0);
    assert_true(compare("", "a") < 0);
    assert_true(compare("ab", "A") > 0);
    assert_int_not_equal(compare("\xFE", "\xFF"), 0);
}

enum { LONGEST_SAMPLE = 14 };

// A text, and for each character a letter that stands for all its cases.
typedef struct sample {
    char text[LONGEST_SAMPLE * LS_UTF8_MAX];
    size_t length;
    char letters[LONGEST_SAMPLE + 1];
} sample;

static sample make_sample(ls_random *random, size_t longest, size_t letters) {
    // The second pair differs in length, and the last two are not UTF-8.
    static const char *const cases[][2] = {
        {"a", "A"}, {"ⱥ", "Ⱥ"}, {"𐐨", "𐐀"}, {"\x80", "\x80"}, {"\xFF", "\xFF"}};
    sample made = {0};
    size_t count = ls_random_below(random, longest + 1);
    for (size_t i = 0; i < count; i++) {
        size_t letter = ls_random_below(random, letters);
        lockstep_text character = ls_text_of(cases[letter][ls_random_below(random, 2)]);
        memcpy(made.text + made.length, character.data, character.length);
        made.length += character.length;
        made.letters[i] = (char)('a' + letter);
    }
    return made;
}

TEST(searches_agree_with_the_c_library) {
    ls_random random = {1};
    for (size_t round = 0; round < 60000; round++) {
        size_t letters = 2 + round % 4;
        sample a = make_sample(&random, LONGEST_SAMPLE, letters);
        sample b = make_sample(&random, 7, letters);
        lockstep_text whole = ls_text_of(a.letters);
        lockstep_text part = ls_text_of(b.letters);
        assert_int_equal(lockstep_fold_contains(a.text, a.length, b.text, b.length),
                         strstr(a.letters, b.letters) != NULL);
        assert_int_equal(lockstep_fold_starts_with(a.text, a.length, b.text, b.length),
                         ls_text_starts_with(whole, part));
        assert_int_equal(lockstep_fold_ends_with(a.text, a.length, b.text, b.length),
                         ls_text_ends_with(whole, part));
        assert_int_equal(lockstep_fold_equal(a.text, a.length, b.text, b.length), ls_text_equal(whole, part));
    }
}

// A search that restarted at each character would take minutes.
TEST(searches_a_repetitive_text) {
    const size_t half = 300000;
    ls_buffer text = {0};
    ls_buffer_append_repeated(&text, 'a', 2 * half);
    ls_buffer_append_byte(&text, 'b');
    assert_true(lockstep_fold_contains(text.data, text.length, text.data + half, half + 1));
    assert_false(lockstep_fold_contains(text.data, text.length - 1, text.data + half, half + 1));
    ls_buffer_free(&text);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(the_committed_tables_are_up_to_date),
        cmocka_unit_test(the_generator_names_a_bad_row),
        cmocka_unit_test(every_code_point_folds_as_the_data_says),
        cmocka_unit_test(orders_by_upper_case),
        cmocka_unit_test(searches_agree_with_the_c_library),
        cmocka_unit_test(searches_a_repetitive_text),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
