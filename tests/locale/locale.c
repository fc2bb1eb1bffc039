// Every engine gives the same answers in a locale with a decimal comma.
#include "hunt/inputs.h"
#include "support/support.h"

#include <locale.h>
#include <stdlib.h>

// The test compiles its own locale, since a machine may have none but C.
static int make_locale(__attribute__((unused)) void **state) {
    const char *folder = test_folder();
    const char *characters = test_write(folder, "characters",
                                        LS_TEXT("<code_set_name> ASCII\n<escape_char> /\n"
                                                "CHARMAP\n<U0000>..<U007F> /x00\nEND CHARMAP\n"));
    const char *rules = test_write(folder, "rules",
                                   LS_TEXT("LC_NUMERIC\ndecimal_point \",\"\nthousands_sep \".\"\n"
                                           "grouping 3\nEND LC_NUMERIC\n"));
    // It exits with 1 for the categories that are left out.
    test_run("localedef", "-c", "-f", characters, "-i", rules, test_format("%s/comma", folder));
    return setenv("LOCPATH", folder, 1);
}

static void use_comma(bool comma) {
    assert_non_null(setlocale(LC_NUMERIC, comma ? "comma" : "C"));
    assert_string_equal(test_format("%.1f", 0.5), comma ? "0,5" : "0.5");
}

static inputs *open_inputs(const language *lang, const char *op) {
    ls_buffer error = harness_buffer();
    lockstep_text context =
        lang->has_context ? test_read(test_format("corpora/%s/context.json", lang->name)) : LS_TEXT("");
    inputs *opened = inputs_new(&(inputs_setup){lang, op, .context = context}, &error);
    if (!opened) fail_msg("%s", ls_buffer_text(&error).data);
    return opened;
}

// Long and large numbers, since only those reach the C library.
TEST(numbers_keep_their_point) {
    static const char *const cases[][3] = {
        {"expr", "format('{0} {1}', 1234.567890123456789, 1.5e300)", "1234.56789012346 1.5E+300"},
        {"fromjson", "1234.567890123456789", "1234.56789012346"},
        {"jsonnet", "'%s %.2f' % [1234.567890123456789, std.parseJson('1234.5000000000000001')]",
         "\"1234.5678901234569 1234.50\"\n"},
        {"yaml", "{1234.567890123456789: 1.5e-300}", "{\n   \"1234.5679\": 1.5000000000000001e-300\n}\n"},
        {"template", "{= 1234.567890123456789} {= number(1234.567, 2)}", "1234.567890123457 1,234.57"},
    };
    use_comma(true);
    ls_arena arena = harness_arena();
    for (size_t i = 0; i < LS_COUNT(cases); i++) {
        inputs *engine = open_inputs(language_named(cases[i][0]), NULL);
        assert_text(inputs_run(engine, ls_text_of(cases[i][1]), &arena, NULL).fields[FIELD_TEXT],
                    cases[i][2]);
        inputs_delete(engine);
    }
    ls_arena_free(&arena);
}

static void check_generated(const language *lang, const char *op) {
    inputs *source = open_inputs(lang, op);
    ls_arena arena = harness_arena();
    ls_random random = {0};
    for (int i = 0; i < 300; i++) {
        ls_arena_reset(&arena);
        lockstep_text text = ls_arena_text(&arena, inputs_generate(source, &random, 2000));
        use_comma(false);
        answer expected = inputs_run(source, text, &arena, NULL);
        use_comma(true);
        answer actual = inputs_run(source, text, &arena, NULL);
        assert_int_equal(actual.status, expected.status);
        for (size_t field = 0; field < FIELD_COUNT; field++)
            assert_texts_equal(actual.fields[field], expected.fields[field]);
    }
    ls_arena_free(&arena);
    inputs_delete(source);
}

TEST(generated_cases_have_the_same_answers) {
    for (const language *const *row = languages; *row; row++) {
        check_generated(*row, NULL);
        for (const char *const *op = (*row)->ops; op && *op; op++) check_generated(*row, *op);
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(numbers_keep_their_point),
        cmocka_unit_test(generated_cases_have_the_same_answers),
    };
    return cmocka_run_group_tests(tests, make_locale, NULL);
}
