#include "toy.h"

#include "base/utf8.h"

static const char json[] = "text = ws value ws\n"
                           "value = %s\"true\" / list / number / string\n"
                           "list = \"[\" ws [value *(\",\" ws value)] \"]\"\n"
                           "number = [\"-\"] (\"0\" / %x31-39 *DIGIT) [\"e\" 1*3DIGIT]\n"
                           "string = DQUOTE *(%x20-21 / %x23-5B / %x5D-10FFFF / \"\\u\" 4HEXDIG) DQUOTE\n"
                           "ws = *(SP / LF)\n";

// Which of `texts`, with | between them, the grammar accepts.
static const char *accepted(const char *source, const char *texts) {
    toy *self = toy_open_file("toy.abnf", source, NULL);
    assert_null(self->error);
    const char *kept = toy_accepted(self, texts);
    toy_close(self);
    return kept;
}

TEST(each_form_means_what_the_rfcs_say) {
    static const char *const rows[][3] = {
        {"a = \"xY\"", "xy|XY|xY|x", "xy|XY|xY"},
        {"a = %s\"xY\" / %i\"z\"", "xy|xY|Z", "xY|Z"},
        {"a = %x41.62 / %d67 / %b1000100 / %X30-32", "Ab|AB|C|D|c|2|3", "Ab|C|D|2"},
        {"a = 2*3\"x\" / 2\"y\" / *1\"z\" / 3*\"w\"", "x|xx|xxx|xxxx|y|yy|z|zz|ww|www|wwwww",
         "xx|xxx|yy|z|www|wwwww"},
        {"a = 2(2\"x\" \"y\")", "xxy|xxyxxy|xxyxy", "xxyxxy"},
        {"a = \"x\" [\"y\" / \"z\"] (\"1\" / \"2\")", "x1|xz2|xyz1|x", "x1|xz2"},
        {"a = \"x\"\nb = \"y\"\nA =/ B", "x|y", "x|y"},
        {"a = \"x\" 0<anything> \";\" ; a comment", "x;|x", "x;"},
        {"a = ALPHA BIT DIGIT HEXDIG VCHAR WSP CRLF", "a19f~\t\r\n|a29f~ \r\n|a19g~ \r\n", "a19f~\t\r\n"},
        {"a = \"x\" LWSP \"y\"", "xy|x \r\n y|x\r\ny", "xy|x \r\n y"},
        {"a = char HEXDIG\nchar = \"q\"\ndigit = \"n\"", "q1|r1|qn", "q1"},
        {"a = DIGIT\nDIGIT =/ \"_\"", "1|_|a", "1|_"},
        {"a = start\nstart = \"x\" / \"y\" a", "x|yx", "x|yx"},
        // Above %xFF the terminals are characters, and otherwise octets.
        {"a = %xE9 / %x100-10FFFF", "\xC3\xA9|\xE9|\xF0\x9F\x98\x80|\xED\xA0\x80",
         "\xC3\xA9|\xF0\x9F\x98\x80"},
        {"a = %x80-FF", "\xC3\xA9|\xE9", "\xE9"},
    };
    for (size_t i = 0; i < LS_COUNT(rows); i++)
        assert_string_equal(accepted(rows[i][0], rows[i][1]), rows[i][2]);
}

TEST(it_is_read_as_an_rfc_lays_it_out) {
    const char *source = "\xEF\xBB\xBF      list = item *(\r\n"
                         "              \",\" ; between\r\n"
                         "              item )\r\n\r\n"
                         "Author                       Standards Track                    [Page 7]\r\n\f\r\n"
                         "RFC 9999                          Lists                    December 2017\r\n\r\n"
                         "   item\r\n\t= \"x\"\r\n"
                         "\t/ \"y\"";
    assert_string_equal(accepted(source, "x|x,y|x,"), "x|x,y");
}

TEST(a_fault_is_named_with_its_line) {
    static const char *const rows[][2] = {
        {"; nothing\n", "toy.abnf: it has no rule"},
        {"a = b\n\nb = <any letter>", "toy.abnf:3: <any letter> is prose"},
        {"a = \"x\"\nb = \"y\"\n  / missing", "toy.abnf:3: there is no rule 'missing'"},
        {"a = b / \"x\"\nb = c\nc = \"(\" c \")\"", "toy.abnf:3: 'c' cannot end"},
        {"a = \"x\"\nA = \"y\"", "toy.abnf:2: 'a' is already a rule"},
        {"a = \"x\"\nb =/ \"y\"", "toy.abnf:2: there is no rule 'b' for =/ to add to"},
        {"a = (\"x\"\nb = \"y\"", "toy.abnf:1: this group has no ')'"},
        {"a = \"x\" /\nb = \"y\"", "toy.abnf:1: this alternative is empty"},
        {"a = \"x\")", "toy.abnf:1: unexpected ')'"},
        {"a = \"x\" | \"y\"", "ABNF puts '/' between alternatives"},
        {"a = \xE2\x80\x9Cx\xE2\x80\x9D", "unexpected U+201C"},
        {"\xFF\xFE"
         "a",
         "a grammar is UTF-8 text"},
        {"a = \"x\n\"", "toy.abnf:1: this text is not closed"},
        {"a = %x39-30", "this range is empty"},
        {"a = 3*2\"x\"", "this range is empty"},
        {"a = %q1", "expected b, d, x, i or s"},
        {"a = %b2", "expected a digit of base 2"},
        {"a = %xD800", "UTF-8 cannot hold U+D800"},
        {"a = 99999999999\"x\"", "this number is above"},
        {"The grammar follows.", "toy.abnf:1: expected a rule"},
    };
    for (size_t i = 0; i < LS_COUNT(rows); i++) {
        toy *self = toy_open_file("toy.abnf", rows[i][0], NULL);
        assert_null(self->grammar);
        assert_contains(ls_text_of(self->error), rows[i][1]);
        toy_close(self);
    }
}

TEST(without_near_misses_every_input_is_valid_and_the_ends_come_up) {
    static const char *const wanted[] = {"true", "[]", "-0", "E999", "\\u0000", "\\uffff", "\xF4\x8F\xBF\xBF",
                                         "[[",   ",\n"};
    bool seen[LS_COUNT(wanted)] = {0};
    toy *self = toy_open_file("toy.abnf", json, "invalid");
    for (int i = 0; i < 20000; i++) {
        lockstep_text text = generator_case(self->generator, &self->random, 2000);
        assert_int_equal(parser_check(toy_parser(self), text).status, PARSE_ACCEPTED);
        for (size_t k = 0; k < LS_COUNT(wanted); k++) seen[k] |= ls_text_holds(text, ls_text_of(wanted[k]));
    }
    for (size_t k = 0; k < LS_COUNT(wanted); k++)
        if (!seen[k]) fail_msg("no input holds %s", wanted[k]);
    toy_close(self);
}

TEST(near_misses_are_a_minority_and_lie_just_outside) {
    static const char *const wanted[] = {",]", "TRUE", "\x1F", "--", "[,", "\xEF\xBB\xBF["};
    bool seen[LS_COUNT(wanted)] = {0};
    size_t rejected = 0;
    toy *self = toy_open_file("toy.abnf", json, "bad_utf8");
    for (int i = 0; i < 50000; i++) {
        lockstep_text text = generator_case(self->generator, &self->random, 2000);
        assert_true(ls_utf8_is_valid(text));
        if (parser_check(toy_parser(self), text).status == PARSE_ACCEPTED) continue;
        rejected++;
        for (size_t k = 0; k < LS_COUNT(wanted); k++) seen[k] |= ls_text_holds(text, ls_text_of(wanted[k]));
    }
    assert_between(rejected, 7500, 17500);
    for (size_t k = 0; k < LS_COUNT(wanted); k++)
        if (!seen[k]) fail_msg("no near miss holds %s", wanted[k]);
    toy_close(self);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(each_form_means_what_the_rfcs_say),
        cmocka_unit_test(it_is_read_as_an_rfc_lays_it_out),
        cmocka_unit_test(a_fault_is_named_with_its_line),
        cmocka_unit_test(without_near_misses_every_input_is_valid_and_the_ends_come_up),
        cmocka_unit_test(near_misses_are_a_minority_and_lie_just_outside),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
