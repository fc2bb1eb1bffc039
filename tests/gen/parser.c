#include "toy.h"

static const char lists[] = "text = ws value ws\n"
                            "value = list / number / string\n"
                            "list = \"[\" [value *(\",\" value)] \"]\"\n"
                            "number = whole [\".\" 1*DIGIT]\n"
                            "whole = \"0\" / %x31-39 *DIGIT\n"
                            "string = DQUOTE *ALPHA DQUOTE\n"
                            "ws = *SP\n";

TEST(left_recursion_ambiguity_and_empty_cycles_are_parsed) {
    static const char *const rows[][3] = {
        {"e = e \"+\" e / \"1\"", "1|1+1+1|1+|+1", "1|1+1+1"},
        {"a = b \"x\" / \"y\"\nb = [c] a\nc = \"z\"", "y|yxx|zyx|zzyx|zzyxx", "y|yxx|zyx|zzyxx"},
        {"a = a / a a / \"x\" / \"\"", "x|xxx|xy", "x|xxx"},
        {"a = *(*\"x\" [\"y\"]) \"z\"", "z|xxyyxz|xx", "z|xxyyxz"},
        {"a = *\"x\" \"x\" \"x\"", "x|xx|xxxx", "xx|xxxx"},
        {"p = \"a\" p \"a\" / \"b\" p \"b\" / \"\"", "abba|abab|aaaaaa|aaa", "abba|aaaaaa"},
        {"a = 3*4[\"x\"] \"y\"", "y|xxxxy|xxxxxy", "y|xxxxy"},
    };
    for (size_t i = 0; i < LS_COUNT(rows); i++) {
        toy *self = toy_open_file("toy.abnf", rows[i][0], NULL);
        assert_string_equal(toy_accepted(self, rows[i][1]), rows[i][2]);
        toy_close(self);
    }
}

// Random grammars over two letters, against a recogniser that tries every split.

enum { RULES = 3, ALTERNATIVES = 2, PARTS = 3, LONGEST = 5 };

// A part is a letter, a rule's number or a blank; a capital or a number from RULES on is the same, repeated.
typedef struct tiny {
    char parts[RULES][ALTERNATIVES][PARTS];
    unsigned ends[RULES][LONGEST + 1]; // by start: a bit for each offset at which the rule can end
} tiny;

static unsigned ends_of_part(const tiny *self, char part, const char *text, unsigned starts) {
    bool repeats = part == 'A' || part == 'B' || (ls_is_digit(part) && part >= '0' + RULES);
    unsigned ends = repeats || part == ' ' ? starts : 0;
    for (size_t at = 0; at <= strlen(text) && part != ' '; at++) {
        if (!((repeats ? ends : starts) >> at & 1)) continue;
        ends |= ls_is_digit(part) ? self->ends[(part - '0') % RULES][at]
                                  : (unsigned)(text[at] == ls_to_lower(part)) << (at + 1);
    }
    return ends;
}

static bool tiny_accepts(tiny *self, const char *text) {
    memset(self->ends, 0, sizeof self->ends);
    for (bool changed = true; changed;) {
        changed = false;
        for (size_t i = 0; i < RULES * ALTERNATIVES * (strlen(text) + 1); i++) {
            size_t rule = i % RULES, alternative = i / RULES % ALTERNATIVES, start = i / RULES / ALTERNATIVES;
            unsigned ends = 1U << start;
            for (size_t k = 0; k < PARTS; k++)
                ends = ends_of_part(self, self->parts[rule][alternative][k], text, ends);
            changed |= (ends & ~self->ends[rule][start]) != 0;
            self->ends[rule][start] |= ends;
        }
    }
    return self->ends[0][0] >> strlen(text) & 1;
}

static const char *draw_tiny(tiny *self, ls_random *random) {
    static const char choices[] = "aabbAB012012345     ";
    const char *source = "";
    for (size_t i = 0; i < RULES * ALTERNATIVES * PARTS; i++) {
        size_t rule = i / PARTS / ALTERNATIVES;
        char part = choices[ls_random_below(random, strlen(choices))];
        self->parts[rule][i / PARTS % ALTERNATIVES][i % PARTS] = part;
        if (i % PARTS == 0)
            source = i / PARTS % ALTERNATIVES ? test_format("%s /", source)
                                              : test_format("%s\nr%zu =", source, rule);
        source = part == ' ' ? test_format("%s \"\"", source)
                 : ls_is_digit(part)
                     ? test_format("%s %sr%d", source, part >= '0' + RULES ? "*" : "", (part - '0') % RULES)
                     : test_format("%s %s\"%c\"", source, part < 'a' ? "*" : "", part);
    }
    return source;
}

TEST(random_grammars_accept_what_an_exhaustive_recogniser_does) {
    ls_random random = {1};
    size_t outcomes[2] = {0};
    for (int i = 0; i < 300; i++) {
        tiny rules;
        const char *source = draw_tiny(&rules, &random);
        toy *self = toy_open_file("toy.abnf", source, NULL);
        for (unsigned code = 1; self->grammar && code < 2U << LONGEST; code++) {
            char text[LONGEST + 1] = "";
            for (unsigned rest = code, at = 0; rest > 1; rest /= 2) text[at++] = "ab"[rest % 2];
            bool accepts = tiny_accepts(&rules, text);
            if (parser_check(toy_parser(self), ls_text_of(text)).status !=
                (accepts ? PARSE_ACCEPTED : PARSE_REJECTED))
                fail_msg("'%s' with%s", text, source);
            outcomes[accepts]++;
        }
        toy_close(self);
    }
    assert_true(outcomes[false] > 2000 && outcomes[true] > 2000);
}

TEST(what_a_grammar_file_generates_is_parsed) {
    toy *self = toy_open_file(
        "toy.grammar",
        "start = item{1,3} % ', '\n"
        "item = <int -20 300> | <anycase 'key' [x-z]> | '\"' <json common.any_text> '\"'\n"
        "  | <replace \"'\" \"''\" \"it's\" [&-(]> | <scope <bind v <fresh 'v'>> '=' <last v>>\n"
        "  | <count n 1 3> '('{n} start ')'{n} | <indent '  ' ':' <nl> item> | two('x' | 'y')\n"
        "two(T) = T T",
        "invalid");
    assert_false(parser_is_exact(toy_parser(self)));
    for (int i = 0; i < 5000; i++) {
        lockstep_text text = generator_case(self->generator, &self->random, 2000);
        if (parser_check(toy_parser(self), text).status != PARSE_ACCEPTED) fail_msg("%s", text.data);
    }
    assert_string_equal(toy_accepted(self, "300|301|-20|-21|007|-0|it''s''|it's'"), "300|-20|it''s''");
    toy_close(self);
}

// The nodes as rule{text}, with * before an item that has separators and + before one that has none.
static const char *show_nodes(syntax *tree, const char *text) {
    syntax_finish(tree, ls_text_of(text));
    const char *shown = "";
    for (const syntax_span *node = tree->nodes; node < tree->nodes + tree->node_count; node++) {
        const char *mark = node->flags & SYNTAX_UNSEPARATED ? "+" : node->flags & SYNTAX_ITEM ? "*" : "";
        shown = test_format("%s%s%s%s{%.*s}", shown, *shown ? " " : "", mark, node->rule ? node->rule : "",
                            LS_PRINTF_TEXT(syntax_text(node, ls_text_of(text))));
    }
    syntax_free(tree);
    return shown;
}

TEST(spans_collapse_chains_and_survive_slips) {
    static const char *const rows[][2] = {
        {"[0,1.5]", "text{[0,1.5]} value{[0,1.5]} list{[0,1.5]} +{0,1.5} *value{0} number{0} *value{1.5} "
                    "number{1.5} whole{1} +{.5} +DIGIT{5}"},
        {"\"a\x01\"", "text{\"a\x01\"} value{\"a\x01\"} string{\"a\x01\"} +ALPHA{a} +plain.stray{\x01} "
                      "plain.control{\x01}"},
        {"[0", "text{[0} value{[0} list{[0} +value{0} number{0}"},
        {"0;", "text{0} value{0} number{0} +plain.stray{;} plain.mark{;}"},
        {"f(a, 1)\n;;;;;",
         "*plain.line{f(a, 1)} plain.value{f} plain.word{f} plain.value{(a, 1)} plain.group{(a, 1)} "
         "*plain.line{a} plain.value{a} plain.word{a} *plain.line{1} plain.value{1} plain.number{1} "
         "*plain.line{;;;;;}"},
    };
    toy *self = toy_open_file("toy.abnf", lists, NULL);
    for (size_t i = 0; i < LS_COUNT(rows); i++) {
        syntax tree = {0};
        parser_spans(toy_parser(self), ls_text_of(rows[i][0]), &tree);
        assert_string_equal(show_nodes(&tree, rows[i][0]), rows[i][1]);
    }
    toy_close(self);
}

TEST(the_simplest_texts_are_each_alternatives_shortest) {
    toy *self = toy_open_file("toy.abnf", lists, NULL);
    const simplest_texts *row = grammar_simplest(self->grammar, &self->arena);
    while (strcmp(row->rule, "value") != 0) row++;
    const char *joined = "";
    for (const char *const *text = row->texts; *text; text++) joined = test_format("%s %s", joined, *text);
    assert_string_equal(joined, " 0 [] \"\"");
    toy_close(self);
}

TEST(depth_needs_no_stack_and_ambiguity_has_a_budget) {
    ls_buffer text = harness_buffer();
    ls_buffer_append_repeated(&text, '[', 100000);
    ls_buffer_append_repeated(&text, ']', 100000);
    toy *self = toy_open_file("toy.abnf", lists, NULL);
    syntax tree = {0};
    parser_spans(toy_parser(self), ls_buffer_text(&text), &tree);
    syntax_finish(&tree, ls_buffer_text(&text));
    assert_string_equal(tree.nodes[tree.node_count - 1].rule, "list");
    syntax_free(&tree);
    toy_close(self);

    self = toy_open_file("toy.abnf", "a = a a / \"[\"", NULL);
    uint8_t counters[1] = {0};
    assert_int_equal(parser_cover(toy_parser(self), ls_buffer_text(&text), counters, 1).status,
                     PARSE_TOO_HARD);
    toy_close(self);
    ls_buffer_free(&text);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(left_recursion_ambiguity_and_empty_cycles_are_parsed),
        cmocka_unit_test(random_grammars_accept_what_an_exhaustive_recogniser_does),
        cmocka_unit_test(what_a_grammar_file_generates_is_parsed),
        cmocka_unit_test(spans_collapse_chains_and_survive_slips),
        cmocka_unit_test(the_simplest_texts_are_each_alternatives_shortest),
        cmocka_unit_test(depth_needs_no_stack_and_ambiguity_has_a_budget),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
