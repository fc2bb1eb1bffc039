// The toy language is nested lists of one-character atoms and strings, such as [a,["b"]].
#include "gen/mutator.h"
#include "base/utf8.h"
#include "toy.h"

enum { DRAWS = 30000, ROOMY = 200 };

static const char lists[] =
    "start = value\nvalue = 'n' | '<' value '>' | '[' value* % (',' | ';') ']'\ngap = '~'";

static const simplest_texts simplest[] = {{"value", (const char *const[]){"nil", NULL}}, {0}};

static void list_spans(void *engine, lockstep_text source, syntax *out) {
    (void)engine;
    size_t opened[ROOMY];
    size_t depth = 0;
    for (size_t at = 0; at < source.length; at++) {
        char byte = source.data[at];
        if (byte == '[') opened[depth++] = at;
        if (byte == ']' && depth-- > 0)
            syntax_add(out, opened[depth], at + 1, "value", depth ? SYNTAX_ITEM : 0);
        const char *close = byte == '"' ? memchr(source.data + at + 1, '"', source.length - at - 1) : NULL;
        if (close)
            syntax_add(out, at, (size_t)(close - source.data) + 1, "value", SYNTAX_LITERAL | SYNTAX_ITEM);
        if (close) at = (size_t)(close - source.data);
        if (ls_is_letter(byte) || ls_is_digit(byte))
            syntax_add(out, at, at + 1, "value", SYNTAX_LITERAL | (depth ? SYNTAX_ITEM : 0));
    }
}

// Requires each of `wanted` among the children of `parent`, once `donor` has been a parent.
static void expect_children(const char *donor, const char *parent, const char *const *wanted) {
    toy *rules = toy_open(lists, NULL, NULL);
    mutator *self = mutator_new(
        &(mutator_setup){rules->grammar, rules->generator, .spans = list_spans, .simplest = simplest},
        &harness_meter);
    mutator_mutate(self, &rules->random, ls_text_of(donor), ROOMY);
    uint64_t found = 0;
    for (int draw = 0; draw < DRAWS; draw++) {
        lockstep_text child = mutator_mutate(self, &rules->random, ls_text_of(parent), ROOMY);
        assert_true(child.data && child.length <= ROOMY && ls_utf8_is_valid(child) &&
                    !ls_text_is(child, parent));
        for (size_t i = 0; wanted[i]; i++) found |= (uint64_t)ls_text_is(child, wanted[i]) << i;
    }
    for (size_t i = 0; wanted[i]; i++)
        if (!(found >> i & 1)) fail_msg("%s never became %s", parent, wanted[i]);
    mutator_delete(self);
    toy_close(rules);
}

#define EXPECT_CHILDREN(donor, parent, ...)                                                                  \
    expect_children(donor, parent, (const char *const[]){__VA_ARGS__, NULL})

TEST(subtrees_are_replaced_spliced_wrapped_hoisted_and_copied) {
    EXPECT_CHILDREN("q", "[a,[b]]", "[a,n]", "[a,nil]", "[a,q]", "[a,<[b]>]", "[b]", "[[b],[b]]",
                    "[a,[[[b]]]]");
}

TEST(items_are_dropped_swapped_repeated_and_added) {
    EXPECT_CHILDREN("q", "[a,[b]]", "[[b]]", "[a]", "[[b],a]", "[a,a,[b]]", "[a,[b,n]]");
}

TEST(tokens_and_numbers_change) {
    EXPECT_CHILDREN("q", "[a,9]", "[a;9]", "[a,~9]", "[a9]", "[a,", "[a,10]", "[a,8]", "[a,-9]", "[a,255]");
}

TEST(strings_take_parts_of_each_other) {
    EXPECT_CHILDREN("q", "[\"xyž\",\"w\"]", "[\"xyž\",\"yž\"]", "[\"xyž\",\"XYŽ\"]", "[\"xyžw\",\"w\"]",
                    "[\"xyž\",\"wwwwwwww\"]");
}

TEST(a_subtree_is_uprooted) {
    toy *rules = toy_open(lists, NULL, NULL);
    mutator *self =
        mutator_new(&(mutator_setup){rules->grammar, rules->generator, .spans = list_spans}, &harness_meter);
    text_set made = {0};
    for (int draw = 0; draw < 100; draw++)
        text_set_add(&made, mutator_uproot(self, &rules->random, LS_TEXT("[a,[b,[c]]]")));
    assert_string_equal(text_set_take(&made), "[a,[b,[c]]]|[b,[c]]|[c]");
    mutator_delete(self);
    toy_close(rules);
}

TEST(sections_change_and_stay_well_formed) {
    EXPECT_CHILDREN("q", "a\n%%lockstep file f\n[b]", "a\n%%lockstep file f\nb", "n\n%%lockstep file f\n[b]");
    EXPECT_CHILDREN("q", "a\n%%lockstep options\n{\"x\":true}", "a\n%%lockstep options\n{\"x\":false}");
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(subtrees_are_replaced_spliced_wrapped_hoisted_and_copied),
        cmocka_unit_test(items_are_dropped_swapped_repeated_and_added),
        cmocka_unit_test(tokens_and_numbers_change),
        cmocka_unit_test(strings_take_parts_of_each_other),
        cmocka_unit_test(a_subtree_is_uprooted),
        cmocka_unit_test(sections_change_and_stay_well_formed),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
