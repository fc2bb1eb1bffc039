#include "support/support.h"

#include "base/vector.h"

#include <stdlib.h>

TEST(both_ways_gather_every_pattern_of_bits) {
    for (unsigned bits = 0; bits <= LS_VECTOR_ALL; bits++) {
        char bytes[LS_VECTOR_SIZE];
        for (size_t i = 0; i < sizeof bytes; i++) bytes[i] = bits >> i & 1 ? '\xE9' : 'a';
        ls_matches matches = ls_vector_load(bytes) >= 0x80;
        assert_int_equal(ls_vector_bits(matches), bits);
        assert_int_equal(ls_vector_bits_portably(matches), bits);
    }
}

TEST(a_load_stops_at_the_end) {
    static const char letters[] = "abcdefghijklmnopqrst";
    for (size_t count = 1; count < sizeof letters; count++) {
        char *exact = memcpy(malloc(count), letters, count);
        char expected[sizeof letters] = {0};
        char loaded[LS_VECTOR_SIZE];
        memcpy(expected, letters, count);
        ls_vector_store(loaded, ls_vector_load_before(exact, exact + count));
        assert_memory_equal(loaded, expected, sizeof loaded);
        assert_int_equal(ls_vector_bits(ls_vector_load_before(exact + count, exact + count) == 0),
                         LS_VECTOR_ALL);
        free(exact);
    }
}

TEST(short_texts_differ_at_any_byte) {
    static const char letters[] = "abcdefghijklmnopqrst";
    for (size_t count = 0; count < sizeof letters; count++) {
        for (size_t changed = 0; changed <= count; changed++) {
            char other[sizeof letters];
            memcpy(other, letters, sizeof other);
            other[changed] = '!';
            assert_int_equal(ls_same_short_bytes(letters, other, count), changed == count);
        }
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(both_ways_gather_every_pattern_of_bits),
        cmocka_unit_test(a_load_stops_at_the_end),
        cmocka_unit_test(short_texts_differ_at_any_byte),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
