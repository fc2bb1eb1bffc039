#include "support/support.h"

#include "base/display.h"
#include "base/file.h"
#include "base/random.h"
#include "base/utf8.h"

#include <errno.h>
#include <sys/stat.h>
#include <unistd.h>

TEST(every_code_point_survives_encoding) {
    for (uint32_t c = 0; c <= 0x110000; c++) {
        char bytes[LS_UTF8_MAX];
        size_t length = ls_utf8_encode(c, bytes);
        ls_rune rune = ls_utf8_decode(bytes, length);
        bool encodable = c < 0x110000 && !ls_is_high_surrogate(c) && !ls_is_low_surrogate(c);
        if (!rune.valid || rune.length != length || rune.code_point != (encodable ? c : 0xFFFD))
            fail_msg("U+%04X", c);
    }
}

TEST(ill_formed_bytes_are_not_valid) {
    const char *tails[] = {"\x80",         "\xC0\x80",         "\xE0\x9F\xBF",
                           "\xED\xA0\x80", "\xF4\x90\x80\x80", "\xE2\x82"};
    for (size_t i = 0; i < LS_COUNT(tails); i++)
        assert_int_equal(ls_utf8_valid_prefix(ls_text_of(test_format("12345678é%s", tails[i]))), 10);
    assert_int_equal(ls_utf8_count(LS_TEXT("aé😀\xFF")), 4);
    assert_int_equal(ls_utf8_utf16_length(LS_TEXT("aé😀\xFF")), 5);
}

TEST(long_texts_are_checked_as_their_characters_are) {
    static const uint32_t edges[] = {'a', 0x80, 0x7FF, 0x800, 0xD7FF, 0xE000, 0xFFFF, 0x10000, 0x10FFFF};
    ls_random random = {1};
    for (size_t i = 0; i < 100000; i++) {
        char bytes[80];
        size_t length = 0;
        while (length < i % 70 + 1)
            length += ls_utf8_encode(edges[ls_random_below(&random, LS_COUNT(edges))], bytes + length);
        char *changed = &bytes[ls_random_below(&random, length)];
        *changed = (char)(i % 2 ? ls_random_next(&random)
                                : (unsigned char)*changed + ls_random_below(&random, 3) - 1);
        size_t valid = 0;
        for (ls_rune rune; valid < length && (rune = ls_utf8_decode(bytes + valid, length - valid)).valid;)
            valid += rune.length;
        assert_int_equal(ls_utf8_valid_prefix(ls_text(bytes, length)), valid);
    }
}

TEST(displayed_text_cannot_drive_a_terminal) {
    ls_buffer out = {0};
    ls_display_append_caret(&out, LS_TEXT("first\n\x1B[2J\0日\xFF here\nlast"), 16);
    assert_text(ls_buffer_text(&out), "<U+001B>[2J<U+0000>日<FF> here\n"
                                      "                          ^\n");
    ls_buffer_clear(&out);
    ls_display_append_lines(&out, LS_TEXT("a\r\n\t\x1B\n"));
    assert_text(ls_buffer_text(&out), "a\\r\n\t<U+001B>\n");
    ls_buffer_free(&out);
}

TEST(replacing_keeps_permissions_and_links) {
    const char *folder = test_folder();
    const char *target = test_write(folder, "a/b/target", LS_TEXT("old"));
    const char *link = test_format("%s/link", folder);
    assert_true(chmod(target, 0640) == 0 && symlink(target, link) == 0);
    assert_true(ls_file_replace(link, LS_TEXT("n\0w")));
    assert_texts_equal(test_read(target), LS_TEXT("n\0w"));
    struct stat status;
    assert_true(stat(target, &status) == 0 && (status.st_mode & 0777) == 0640);
}

TEST(an_endless_file_is_refused) {
    ls_buffer out = {0};
    assert_false(ls_file_read("/dev/zero", 1000, &out));
    assert_int_equal(errno, EFBIG);
    ls_buffer_free(&out);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(every_code_point_survives_encoding),
        cmocka_unit_test(ill_formed_bytes_are_not_valid),
        cmocka_unit_test(long_texts_are_checked_as_their_characters_are),
        cmocka_unit_test(displayed_text_cannot_drive_a_terminal),
        cmocka_unit_test(replacing_keeps_permissions_and_links),
        cmocka_unit_test(an_endless_file_is_refused),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
