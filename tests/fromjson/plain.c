// The quick reader changes no answer, and an arena can be reset.
#include "support/support.h"

#include "fromjson/reader.h"
#include "support/edits.h"

static void assert_same_value(lockstep_value a, lockstep_value b) {
    assert_true(a.kind == b.kind && a.keys == b.keys && a.tag == b.tag && a.length == b.length);
    if (a.kind == LOCKSTEP_KIND_BOOLEAN) assert_int_equal(a.as.boolean, b.as.boolean);
    if (a.kind == LOCKSTEP_KIND_NUMBER) assert_memory_equal(&a.as.number, &b.as.number, sizeof(double));
    if (a.kind == LOCKSTEP_KIND_STRING)
        assert_texts_equal(ls_text(a.as.string, a.length), ls_text(b.as.string, b.length));
    for (size_t i = 0; a.kind == LOCKSTEP_KIND_ARRAY && i < a.length; i++)
        assert_same_value(a.as.items[i], b.as.items[i]);
    for (size_t i = 0; a.kind == LOCKSTEP_KIND_OBJECT && i < a.length; i++) {
        const lockstep_member *member = &a.as.members[i];
        assert_texts_equal(ls_text(member->key, member->key_length),
                           ls_text(b.as.members[i].key, b.as.members[i].key_length));
        assert_ptr_equal(lockstep_value_get(a, member->key, member->key_length), &member->value);
        assert_same_value(member->value, b.as.members[i].value);
    }
}

#define WIDE                                                                                                 \
    "{\"a\":1,\"b\":2,\"c\":3,\"d\":4,\"e\":5,\"f\":6,\"g\":7,\"h\":8,\"i\":9,\"j\":0,\"k\":1,\"l\":2,"      \
    "\"m\":3,"                                                                                               \
    "\"n\":4,\"o\":5,\"p\":6,\"q\":7,\"a key that is longer than two vectors\":8}"
#define RECORD                                                                                               \
    "\n  {\n    \"id\": 12.5,\n    \"user\": {\"name\": \"x\", \"on\": true},\n    \"tags\": [null, "        \
    "false]\n  }"

static const char *const texts[] = {
    "[" RECORD "," RECORD "," RECORD "," RECORD "\n]\n",
    "[" WIDE "," WIDE "," WIDE "]",
    "{\"a\":{\"k\":1,\"l\":[]},\"b\":{\"k\":{},\"l\":2},\"c\":{\"k\":1},\"d\":{\"k\":1,\"l\":2,\"m\":\"the "
    "last of them\"}}",
    "[0,-1,-0.0,1e5,2.5E-3,123456789012345678,0.30000000000000004,9007199254740993.0,1.00000000000000000001]",
    "[\"a\\\"b\\\\\\/\\b\\f\\n\\r\\t\",\"\\u00e9\\ud83d\\ude00\",\"a string of é that is longer than two "
    "vectors\\n\",\"\"]",
};

static const char *const pieces[] = {
    "\"",       "\\",   ",",    ":",    " ",          "\n",       "\t",
    "{",        "}",    "[",    "]",    "0",          "9",        "-",
    ".",        "e",    "-0",   "'",    "/**/",       "\\u",      "\\ud800",
    "\\udc00",  "\\'",  "null", "true", "\"ID\": 1,", "\"a\":1,", "\"\\u0061\":1,",
    "\xC2\xA0", "\xFF", "99999"};

TEST(the_quick_reader_agrees_with_each_dialect) {
    ls_random random = {1};
    lockstep_arena *arena = lockstep_arena_new(NULL, NULL);
    size_t accepted = 0;
    for (size_t i = 0; i < 20000; i++) {
        lockstep_text text = test_edited(&random, texts[i % LS_COUNT(texts)], pieces, LS_COUNT(pieces));
        lockstep_fromjson_options options = {i % 2 ? LOCKSTEP_FROMJSON_STRICT : LOCKSTEP_FROMJSON_LEGACY,
                                             true};
        lockstep_value values[2];
        lockstep_fromjson_error errors[2];
        lockstep_fromjson_status status = fromjson_read(arena, text, &options, true, &values[0], &errors[0]);
        assert_int_equal(status, fromjson_read(arena, text, &options, false, &values[1], &errors[1]));
        if (status == LOCKSTEP_FROMJSON_OK) {
            accepted++;
            assert_same_value(values[0], values[1]);
        } else {
            assert_string_equal(errors[0].message, errors[1].message);
        }
        lockstep_arena_reset(arena);
        free((void *)text.data);
    }
    assert_between(accepted, 6000, 16000);
    lockstep_arena_free(arena);
}

static bool read_three_times(const lockstep_allocator *allocator, void *context) {
    const lockstep_text *text = context;
    lockstep_arena *arena = lockstep_arena_new(allocator, NULL);
    bool is_read = arena;
    for (int i = 0; is_read && i < 3; i++) {
        lockstep_value value;
        lockstep_fromjson_error error;
        is_read =
            lockstep_fromjson(arena, text->data, text->length, NULL, &value, &error) == LOCKSTEP_FROMJSON_OK;
        assert_true(is_read ? value.length == 201 : error.stop == LOCKSTEP_STOP_OUT_OF_MEMORY);
        lockstep_arena_reset(arena);
        // A reset that gets no memory keeps none, and is no failure.
        is_read &= arena->chunks != NULL;
    }
    lockstep_arena_free(arena);
    return is_read;
}

TEST(any_allocation_may_fail) {
    ls_buffer text = {0};
    ls_buffer_append_byte(&text, '[');
    for (int i = 0; i < 100; i++) ls_buffer_append_string(&text, RECORD "," WIDE ",");
    ls_buffer_format(&text, "\"\\n%0300d\"]", 0);
    lockstep_text whole = ls_buffer_text(&text);
    test_fail_each_allocation(read_three_times, &whole);
    ls_buffer_free(&text);
}

TEST(a_reset_renews_the_budget) {
    lockstep_arena *arena = lockstep_arena_new(NULL, &(lockstep_budget){.max_steps = 5});
    lockstep_value value;
    for (int i = 0; i < 3; i++) {
        assert_int_equal(lockstep_fromjson(arena, "[1,2,3]", 7, NULL, &value, NULL), LOCKSTEP_FROMJSON_OK);
        assert_int_equal(lockstep_fromjson(arena, "[1,2,3]", 7, NULL, &value, NULL),
                         LOCKSTEP_FROMJSON_STOPPED);
        lockstep_arena_reset(arena);
    }
    lockstep_arena_free(arena);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(the_quick_reader_agrees_with_each_dialect),
        cmocka_unit_test(any_allocation_may_fail),
        cmocka_unit_test(a_reset_renews_the_budget),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
