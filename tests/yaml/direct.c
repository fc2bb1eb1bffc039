// The quick reader changes no answer.
#include "support/support.h"

#include "support/edits.h"
#include "yaml/direct.h"

static bool collect(void *buffer, const char *bytes, size_t length) {
    ls_buffer_append(buffer, bytes, length);
    return true;
}

static void describe(lockstep_text text, const lockstep_yaml_options *options, bool directly,
                     ls_buffer *out) {
    lockstep_yaml *yaml = yaml_parse(text, options, directly);
    const lockstep_yaml_error *error = lockstep_yaml_failure(yaml);
    if (error) {
        ls_buffer_format(out, "%zu %s", error->line, error->message.data);
    } else {
        lockstep_yaml_write_json(lockstep_yaml_root(yaml), collect, out, NULL);
    }
    lockstep_yaml_delete(yaml);
}

// Returns whether it is a value.
static bool assert_same_answer(lockstep_text text, const lockstep_yaml_options *options) {
    ls_buffer quick = {0};
    ls_buffer full = {0};
    describe(text, options, true, &quick);
    describe(text, options, false, &full);
    if (!ls_text_equal(ls_buffer_text(&quick), ls_buffer_text(&full)))
        fail_msg("%.*s\ngives %s\nand not %s", LS_PRINTF_TEXT(text), quick.data, full.data);
    bool is_value = !ls_is_digit(full.data[0]);
    ls_buffer_free(&quick);
    ls_buffer_free(&full);
    return is_value;
}

static const char *const texts[] = {
    "--- # first\nname: a b  # note\non:\n  push:\n\njobs:\n- id: 1\n  run: x:y#z\n-\n  - 2.5\n  - - "
    "no\n-\nlast:\n",
    "a: |\n  one\n\n   two\nb: >-\n  three\n  four\n# c\nc: five\n  six\nd: \"se\\tven\n  eight\"\n'e' : "
    "'it''s'\n",
    "- [1, 'two', {a: b, \"c\":[d e]}, ]\n- {\n  é: -1, # one\n  y: [\n~]}\n- \"k\": v\n  z: []\n- .5\n",
    "base: &base\n  a: 1\n  b: [x]\nmore: &more {a: 2, c: 3}\nlist: &l\n- &s text\n- *s\none:\n  <<: *base\n "
    " a: 0\n"
    "two:\n  b: 0\n  <<: [*more, *base]\n  c: [*l]\n",
    "\xEF\xBB\xBFk: !Ref 1\nl: !If [!!str no, !x {m: 2}, !y 'z']\nm: &t !Join\n  - !Sub |\n    x\n  - 3\no: "
    "*t\n",
    "  long key number one: 1\n  long key number two: 2\n  l: 3\n  1: 4\n---\nplain\ntext\n---\n\"quoted\"\n",
};

static const char *const pieces[] = {"\n",       "\n",    "\n ",  "\n  ",   " ",    "  ",  ":",
                                     ": ",       "- ",    "-",    "#",      " #",   "\t",  "\"",
                                     "'",        "\\",    "[",    "]",      "{",    "}",   ",",
                                     "?",        "? ",    "|",    ">+",     "&s ",  "&n ", "*s",
                                     "*base",    "*l",    "<<: ", "!!str ", "!t ",  "!",   "\xEF\xBB\xBF",
                                     "\n---",    "\n...", "%",    ".inf",   "null", "0",   "\r",
                                     "\xC2\x85", "é",     "a: "};

TEST(edited_documents_are_read_alike) {
    ls_random random = {1};
    size_t values = 0;
    for (size_t i = 0; i < 30000; i++) {
        lockstep_text text = test_edited(&random, texts[i % LS_COUNT(texts)], pieces, LS_COUNT(pieces));
        values += assert_same_answer(text, &(lockstep_yaml_options){.next = i % 2});
        free((void *)text.data);
    }
    assert_between(values, 12000, 27000);
}

TEST(ordinary_documents_need_no_second_reading) {
    for (size_t i = 0; i < LS_COUNT(texts); i++) {
        ls_meter meter;
        ls_meter_init(&meter, NULL, NULL, SIZE_MAX);
        ls_arena arena = ls_arena_make(&meter);
        yaml_job job = {.meter = &meter, .arena = &arena, .expansion_left = SIZE_MAX};
        yaml_stream stream = {.source = ls_text_of(texts[i])};
        yaml_values values = {0};
        for (yaml_document document; yaml_stream_next(&stream, &job, &document);)
            assert_true(yaml_read_directly(&job, &document, &values));
        YAML_FREE(&meter, values);
        ls_buffer_free(&job.scratch);
        ls_arena_free(&arena);
    }
}

TEST(aliases_reach_their_limits_at_the_same_point) {
    size_t values = 0;
    for (size_t limit = 1; limit < 4000; limit++)
        values += assert_same_answer(
            LS_TEXT("x: &x\n  <<: []\n  k: &n {k: 1}\nw: &y\n  <<: [*x]\n  m: *n\nz: [*y, *y]\n"),
            &(lockstep_yaml_options){.max_expansion = limit});
    assert_between(values, 1, 3998);

    ls_buffer text = {0};
    ls_buffer_append_string(
        &text, "- &a [0,0,0,0,0,0,0,0,0,0,0,0,0,0,0,0,0,0,0,0]\n- &b [*a,*a,*a,*a,*a,*a,*a,*a]\n");
    values = 0;
    for (int uses = 0; uses < 100; uses++) {
        ls_buffer_append_string(&text, "- *b\n");
        values += assert_same_answer(ls_buffer_text(&text), NULL);
    }
    assert_between(values, 10, 90);
    ls_buffer_free(&text);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(edited_documents_are_read_alike),
        cmocka_unit_test(ordinary_documents_need_no_second_reading),
        cmocka_unit_test(aliases_reach_their_limits_at_the_same_point),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
