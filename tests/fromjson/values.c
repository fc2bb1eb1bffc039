// Building and searching values.
#include "support/support.h"

#include "base/arena.h"

#include <lockstep/fromjson.h>

static lockstep_member numbered(const char *key, size_t number) {
    return (lockstep_member){key, (uint32_t)strlen(key), .value = lockstep_value_number((double)number)};
}

// -1 if the key is missing.
static int number_at(lockstep_value object, const char *key) {
    const lockstep_value *found = lockstep_value_get(object, key, strlen(key));
    return found ? (int)found->as.number : -1;
}

TEST(names_each_kind) {
    assert_string_equal(lockstep_kind_name(lockstep_value_null().kind), "Null");
    assert_string_equal(lockstep_kind_name(lockstep_value_boolean(true).kind), "Boolean");
    assert_string_equal(lockstep_kind_name(lockstep_value_number(1).kind), "Number");
    assert_string_equal(lockstep_kind_name(lockstep_value_string("", 0).kind), "String");
    assert_string_equal(lockstep_kind_name(LOCKSTEP_KIND_ARRAY), "Array");
    assert_string_equal(lockstep_kind_name(LOCKSTEP_KIND_OBJECT), "Object");
}

TEST(copies_strings_and_lists) {
    lockstep_arena *arena = lockstep_arena_new(NULL, NULL);
    char text[] = "a\0b";
    lockstep_value item;
    lockstep_value array;
    assert_true(lockstep_value_string_copy(arena, text, 3, &item));
    assert_true(lockstep_value_array(arena, &item, 1, &array));
    text[0] = 'x';
    item = lockstep_value_null();
    assert_texts_equal(ls_text(array.as.items[0].as.string, array.as.items[0].length), LS_TEXT("a\0b"));
    assert_null(lockstep_value_get(array, "0", 1));
    lockstep_arena_free(arena);
    lockstep_arena_free(NULL);
}

TEST(refuses_lengths_that_dotnet_cannot_hold) {
    lockstep_arena *arena = lockstep_arena_new(NULL, NULL);
    size_t length = LOCKSTEP_VALUE_MAX_LENGTH + 1;
    lockstep_value value = lockstep_value_null();
    assert_false(lockstep_value_string_copy(arena, "", length, &value));
    assert_false(lockstep_value_array(arena, &value, length, &value));
    assert_false(lockstep_value_object(arena, NULL, length, LOCKSTEP_KEYS_EXACT, &value));
    assert_int_equal(lockstep_fromjson(arena, "", length, NULL, &value, NULL), LOCKSTEP_FROMJSON_TOO_LONG);
    assert_int_equal(value.kind, LOCKSTEP_KIND_NULL);
    lockstep_arena_free(arena);
}

TEST(even_empty_containers_have_their_own_identity) {
    lockstep_arena *arena = lockstep_arena_new(NULL, NULL);
    const char *text = "[[], [], {}, {}, 1]";
    lockstep_value list;
    assert_int_equal(lockstep_fromjson(arena, text, strlen(text), NULL, &list, NULL), LOCKSTEP_FROMJSON_OK);
    for (size_t i = 0; i < 5; i++) {
        for (size_t j = 0; j < 5; j++)
            assert_int_equal(lockstep_value_same(list.as.items[i], list.as.items[j]), i == j && i < 4);
    }
    lockstep_arena_free(arena);
}

// The sizes cross from scanned objects to indexed ones, both before and after repeats are merged.
TEST(a_repeated_key_keeps_its_first_place_and_last_value) {
    enum { MOST = 40 };
    lockstep_arena *arena = lockstep_arena_new(NULL, NULL);
    for (size_t count = 1; count <= MOST; count++) {
        lockstep_member members[2 * MOST];
        for (size_t i = 0; i < count; i++) {
            const char *accent = i % 2 ? "é" : "";
            members[2 * i] = numbered(test_format("key%s%zu", accent, i), i);
            members[2 * i + 1] = numbered(test_format("KEY%s%zu", *accent ? "É" : "", i), 100 + i);
        }
        lockstep_value merged;
        lockstep_value exact;
        assert_true(lockstep_value_object(arena, members, 2 * count, LOCKSTEP_KEYS_IGNORE_CASE, &merged));
        assert_true(lockstep_value_object(arena, members, 2 * count, LOCKSTEP_KEYS_EXACT, &exact));
        assert_int_equal(merged.length, count);
        assert_int_equal(exact.length, 2 * count);
        for (size_t i = 0; i < count; i++) {
            assert_ptr_equal(merged.as.members[i].key, members[2 * i].key);
            assert_int_equal(number_at(merged, members[2 * i + 1].key), 100 + i);
            assert_int_equal(number_at(exact, members[2 * i].key), i);
        }
        assert_int_equal(number_at(merged, "Key0"), 100);
        assert_int_equal(number_at(exact, "Key0"), -1);
        assert_int_equal(number_at(merged, ""), -1);
    }
    lockstep_arena_free(arena);
}

// '[' and '{' differ only in the bit that the hash ignores. A quadratic build would take minutes.
TEST(keys_that_all_collide_stay_distinct) {
    enum { BITS = 15, COUNT = 1 << BITS };
    ls_arena arena = {0};
    lockstep_member *members = ls_arena_array(&arena, COUNT, sizeof *members);
    for (size_t i = 0; i < COUNT; i++) {
        char *key = ls_arena_zeroed(&arena, BITS + 1, 1);
        for (int bit = 0; bit < BITS; bit++) key[bit] = i >> bit & 1 ? '[' : '{';
        members[i] = numbered(key, i);
        assert_int_equal(lockstep_key_hash(key, BITS), lockstep_key_hash(members[0].key, BITS));
    }
    for (lockstep_keys keys = LOCKSTEP_KEYS_IGNORE_CASE; keys <= LOCKSTEP_KEYS_EXACT; keys++) {
        lockstep_value object;
        assert_true(lockstep_value_object(&arena, members, COUNT, keys, &object));
        assert_int_equal(object.length, COUNT);
        for (size_t i = 0; i < COUNT; i += 7) assert_int_equal(number_at(object, members[i].key), i);
    }
    ls_arena_free(&arena);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(names_each_kind),
        cmocka_unit_test(copies_strings_and_lists),
        cmocka_unit_test(refuses_lengths_that_dotnet_cannot_hold),
        cmocka_unit_test(even_empty_containers_have_their_own_identity),
        cmocka_unit_test(a_repeated_key_keeps_its_first_place_and_last_value),
        cmocka_unit_test(keys_that_all_collide_stay_distinct),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
