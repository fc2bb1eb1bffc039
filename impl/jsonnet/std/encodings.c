// Strings as bytes, base64, digests and escapes.
#include "base/go_text.h"
#include "base/nettle_digest.h"
#include "base/utf8.h"
#include "jsonnet/std/members.h"
#include "jsonnet/std/support.h"

#include <nettle/base16.h>
#include <nettle/base64.h>

// ---- Bytes ----

static jn_value array_of_bytes(jn_vm *vm, lockstep_text bytes) {
    jn_array *array = jn_array_new(vm, bytes.length);
    for (size_t i = 0; i < bytes.length; i++)
        array->items[i] = jstd_ready_index((unsigned char)bytes.data[i]);
    return jn_array_value(array);
}

// Copies items as far as they are evaluated and are bytes, and returns how many.
static size_t copy_ready_bytes(char *restrict bytes, const jn_array *array) {
    size_t at = 0;
    for (; at < jn_count(array); at++) {
        // The sum has a whole number in its lowest bits. What is no number reads as NaN.
        double number = jn_as_number((jn_value){array->items[at].bits});
        uint8_t byte = (uint8_t)jn_number(number + 0x1p52).bits;
        if (jstd_ready_index(byte).bits != array->items[at].bits) break;
        bytes[at] = (char)byte;
    }
    return at;
}

jn_value jstd_encode_utf8(jn_vm *vm, const jn_argument *arguments) {
    return array_of_bytes(vm, jn_text(jn_need_string(vm, arguments[0].value)));
}

jn_value jstd_decode_utf8(jn_vm *vm, const jn_argument *arguments) {
    jn_array *array = jn_need_array(vm, arguments[0].value);
    jn_step(vm, jn_count(array));
    char *bytes = jn_scratch(vm, jn_count(array) + 1, 1);
    for (size_t i = copy_ready_bytes(bytes, array); i < jn_count(array); i++) {
        int byte = jstd_need_int(vm, jn_item(vm, array, i));
        if (byte < 0 || byte > 255) jn_raise(vm, "Bytes must be integers in range [0, 255], got %d", byte);
        bytes[i] = (char)byte;
    }
    return jn_string_from_bytes(vm, ls_text(bytes, jn_count(array)));
}

// ---- Base64 ----

static char need_base64_byte(jn_vm *vm, int value) {
    if (value < 0 || value > 255) {
        jn_raise(vm,
                 "base64 encountered invalid codepoint value in the array (must be 0 <= X <= 255), got %d",
                 value);
    }
    return (char)value;
}

// A string must lie within Latin-1, and yet it is its UTF-8 that is encoded.
static lockstep_text base64_input(jn_vm *vm, jn_value input) {
    if (jn_is_string(input)) {
        lockstep_text text = jn_text(jn_as_string(input));
        for (size_t at = ls_utf8_ascii_prefix(text); at < text.length;) {
            ls_rune rune = ls_utf8_decode(text.data + at, text.length - at);
            need_base64_byte(vm, (int)rune.code_point);
            at += rune.length;
        }
        return text;
    }
    jstd_require(vm, jn_is_array(input),
                 "base64 can only base64 encode strings / arrays of single bytes, got ", input);
    jn_array *array = jn_as_array(input);
    jn_step(vm, jn_count(array));
    char *bytes = jn_scratch(vm, jn_count(array) + 1, 1);
    for (size_t i = copy_ready_bytes(bytes, array); i < jn_count(array); i++) {
        jn_value item = jn_item(vm, array, i);
        jstd_require(vm, jn_is_number(item) && jstd_is_int(jn_as_number(item)),
                     "base64 encountered a non-integer value in the array, got ", item);
        bytes[i] = need_base64_byte(vm, (int)jn_as_number(item));
    }
    return ls_text(bytes, jn_count(array));
}

jn_value jstd_base64(jn_vm *vm, const jn_argument *arguments) {
    lockstep_text bytes = base64_input(vm, arguments[0].value);
    char *encoded = NULL;
    jn_value result = jn_string_allocate(vm, BASE64_ENCODE_RAW_LENGTH(bytes.length), &encoded);
    if (bytes.length > 0) base64_encode_raw(encoded, bytes.length, (const uint8_t *)bytes.data);
    return result;
}

static lockstep_text decode_base64(jn_vm *vm, jn_value input) {
    jstd_require(vm, jn_is_string(input), "base64DecodeBytes requires a string, got ", input);
    lockstep_text text = jn_text(jn_as_string(input));
    if (text.length % 4 != 0)
        jn_raise(vm, "input string appears not to be a base64 encoded string. Wrong length found (%zu)",
                 text.length);
    char *bytes = jn_scratch(vm, text.length / 4 * 3 + 1, 1);
    size_t length = 0;
    size_t fault = ls_go_decode_base64(text, bytes, &length);
    if (fault != SIZE_MAX) jn_raise(vm, "failed to decode: illegal base64 data at input byte %zu", fault);
    return ls_text(bytes, length);
}

jn_value jstd_base64_decode(jn_vm *vm, const jn_argument *arguments) {
    return jn_string_from_bytes(vm, decode_base64(vm, arguments[0].value));
}

jn_value jstd_base64_decode_bytes(jn_vm *vm, const jn_argument *arguments) {
    return array_of_bytes(vm, decode_base64(vm, arguments[0].value));
}

// ---- Digests ----

static jn_value digest(jn_vm *vm, jn_value input, const struct nettle_hash *hash) {
    lockstep_text text = jn_text(jn_need_string(vm, input));
    jn_step(vm, text.length / 8 + 8);
    uint8_t sum[SHA512_DIGEST_SIZE];
    ls_nettle_digest(hash, text, sum);
    char *hex = NULL;
    jn_value result = jn_string_allocate(vm, BASE16_ENCODE_LENGTH((size_t)hash->digest_size), &hex);
    base16_encode_update(hex, hash->digest_size, sum);
    return result;
}

jn_value jstd_md5(jn_vm *vm, const jn_argument *arguments) {
    return digest(vm, arguments[0].value, &nettle_md5);
}

jn_value jstd_sha1(jn_vm *vm, const jn_argument *arguments) {
    return digest(vm, arguments[0].value, &nettle_sha1);
}

jn_value jstd_sha256(jn_vm *vm, const jn_argument *arguments) {
    return digest(vm, arguments[0].value, &nettle_sha256);
}

jn_value jstd_sha512(jn_vm *vm, const jn_argument *arguments) {
    return digest(vm, arguments[0].value, &nettle_sha512);
}

jn_value jstd_sha3(jn_vm *vm, const jn_argument *arguments) {
    return digest(vm, arguments[0].value, &nettle_sha3_512);
}

// ---- Escapes, which take any value as its text ----

static lockstep_text text_under(jn_vm *vm, jn_value value, size_t frames) {
    if (jn_is_string(value)) return jn_text(jn_as_string(value));
    size_t mark = jn_enter(vm, frames);
    jn_value text = jn_to_string(vm, value);
    jn_leave(vm, mark);
    return jn_text(jn_as_string(text));
}

static jn_value quote(jn_vm *vm, lockstep_text text) {
    ls_buffer *out = jn_buffer_open(vm);
    jn_append_quoted(out, text);
    return jn_buffer_finish(vm, out);
}

jn_value jstd_escape_string_json(jn_vm *vm, const jn_argument *arguments) {
    return quote(vm, jn_text(jn_as_string(jn_to_string(vm, arguments[0].value))));
}

jn_value jstd_escape_string_python(jn_vm *vm, const jn_argument *arguments) {
    return quote(vm, text_under(vm, arguments[0].value, 1));
}

jn_value jstd_escape_string_bash(jn_vm *vm, const jn_argument *arguments) {
    lockstep_text text = text_under(vm, arguments[0].value, 10);
    jn_reach(vm, JSTD_FORMAT_FRAMES + 2);
    ls_buffer *out = jn_buffer_open(vm);
    ls_buffer_append_byte(out, '\'');
    jstd_append_replaced(vm, out, text, LS_TEXT("'"), LS_TEXT("'\"'\"'"));
    ls_buffer_append_byte(out, '\'');
    return jn_buffer_finish(vm, out);
}

jn_value jstd_escape_string_dollars(jn_vm *vm, const jn_argument *arguments) {
    lockstep_text text = text_under(vm, arguments[0].value, 3);
    ls_buffer *out = jn_buffer_open(vm);
    jstd_append_replaced(vm, out, text, LS_TEXT("$"), LS_TEXT("$$"));
    return jn_buffer_finish(vm, out);
}

jn_value jstd_escape_string_xml(jn_vm *vm, const jn_argument *arguments) {
    lockstep_text text = text_under(vm, arguments[0].value, 8);
    ls_buffer *out = jn_buffer_open(vm);
    for (size_t i = 0; i < text.length; i++) {
        switch (text.data[i]) {
        case '<': ls_buffer_append_string(out, "&lt;"); break;
        case '>': ls_buffer_append_string(out, "&gt;"); break;
        case '&': ls_buffer_append_string(out, "&amp;"); break;
        case '"': ls_buffer_append_string(out, "&quot;"); break;
        case '\'': ls_buffer_append_string(out, "&apos;"); break;
        default: ls_buffer_append_byte(out, text.data[i]);
        }
    }
    return jn_buffer_finish(vm, out);
}
