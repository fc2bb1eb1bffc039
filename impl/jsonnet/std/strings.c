// Taking strings apart, searching them and changing their case. std.equalsIgnoreCase follows the Unicode
// Consortium's simple case folding, as Go's tables have it, so that the same letters are equal.
#include "base/unicode.h"
#include "base/utf8.h"
#include "jsonnet/std/members.h"
#include "jsonnet/std/support.h"

#include <math.h>

// ---- Characters ----

uint32_t jstd_code_point_from(jn_vm *vm, double number) {
    if (number > 0x10FFFF) jstd_raise_number(vm, "Invalid unicode codepoint, got ", number);
    if (number < 0) jstd_raise_number(vm, "Codepoints must be >= 0, got ", number);
    bool is_character = number < 0xD800 || number >= 0xE000;
    return is_character ? (uint32_t)number : LS_REPLACEMENT_CHARACTER;
}

uint32_t jstd_code_point_of(jn_vm *vm, jn_value character) {
    jn_string *string = jn_need_string(vm, character);
    size_t length = jn_string_length(string);
    if (length != 1) jn_raise(vm, "codepoint takes a string of length 1, got length %zu", length);
    return ls_utf8_decode(string->data, string->cell.count).code_point;
}

jn_value jstd_char(jn_vm *vm, const jn_argument *arguments) {
    return jn_string_from_code_point(vm, jstd_code_point_from(vm, jn_need_number(vm, arguments[0].value)));
}

jn_value jstd_codepoint(jn_vm *vm, const jn_argument *arguments) {
    return jn_number(jstd_code_point_of(vm, arguments[0].value));
}

jn_value jstd_string_chars(jn_vm *vm, const jn_argument *arguments) {
    jn_array *elements = jstd_elements(vm, arguments[0].value);
    if (jn_is_array(arguments[0].value)) elements = jstd_take_between(vm, elements, 0, jn_count(elements));
    if (!jn_is_near_limit(vm)) return jn_array_value(elements);
    jn_array *relayed = jn_array_new(vm, jn_count(elements));
    for (size_t i = 0; i < jn_count(elements); i++)
        relayed->items[i] = jstd_relay(vm, elements->items[i], jn_is_string(arguments[0].value) ? 2 : 1);
    return jn_array_value(relayed);
}

jn_value jstd_is_empty(jn_vm *vm, const jn_argument *arguments) {
    return jn_boolean(jn_need_string(vm, arguments[0].value)->cell.count == 0);
}

// ---- Parts ----

static _Noreturn void refuse_substr(jn_vm *vm, const char *before, double number) {
    ls_buffer *message = jn_buffer_open(vm);
    ls_buffer_append_string(message, before);
    jstd_append_fixed(message, number, 6);
    jn_raise_buffer(vm, message);
}

static jn_string *need_substr_subject(jn_vm *vm, jn_value value) {
    jstd_require(vm, jn_is_string(value), "substr first parameter should be a string, got ", value);
    return jn_as_string(value);
}

jn_value jstd_substr(jn_vm *vm, const jn_argument *arguments) {
    jn_string *string = need_substr_subject(vm, arguments[0].value);
    jn_value start = arguments[1].value;
    jstd_require(vm, jn_is_number(start), "substr second parameter should be a number, got ", start);
    double from = jn_as_number(start);
    if (!isfinite(from) || from != floor(from))
        refuse_substr(vm, "substr second parameter should be an integer, got ", from);
    if (from < 0) refuse_substr(vm, "substr second parameter should be greater than zero, got ", from);

    jn_value size = arguments[2].value;
    jstd_require(vm, jn_is_number(size), "substr third parameter should be a number, got ", size);
    double count = jn_as_number(size);
    if (!jstd_is_int(count)) refuse_substr(vm, "substr third parameter should be an integer, got ", count);
    if (count < 0) jn_raise(vm, "substr third parameter should be greater than zero, got %d", (int)count);

    double length = (double)jn_string_length(string);
    return jstd_characters_between(vm, string, (size_t)fmin(from, length),
                                   (size_t)fmin(from + count, length));
}

static jn_value has_affix(jn_vm *vm, const jn_argument *arguments, bool at_end) {
    jn_value whole = arguments[0].value;
    size_t length = jn_is_string(whole) ? 0 : jstd_length_of(vm, whole);
    jn_value affix = jn_force_under(vm, arguments[1].lazy, 3);
    if (jn_is_string(whole) && jn_is_string(affix)) {
        lockstep_text text = jn_text(jn_as_string(whole));
        lockstep_text part = jn_text(jn_as_string(affix));
        jstd_charge_bytes(vm, part.length);
        return jn_boolean(at_end ? ls_text_ends_with(text, part) : ls_text_starts_with(text, part));
    }
    if (length >= jstd_length_of(vm, affix)) need_substr_subject(vm, whole);
    return jn_boolean(false);
}

jn_value jstd_starts_with(jn_vm *vm, const jn_argument *arguments) {
    return has_affix(vm, arguments, false);
}

jn_value jstd_ends_with(jn_vm *vm, const jn_argument *arguments) {
    return has_affix(vm, arguments, true);
}

// ---- Searching ----

static bool is_member(jn_vm *vm, jn_value container, jn_value wanted) {
    if (jn_is_array(container)) return jstd_index_of(vm, jn_as_array(container), wanted) != SIZE_MAX;
    if (!jn_is_string(container)) jn_raise(vm, "std.member first argument must be an array or a string");
    lockstep_text part = jn_text(jn_need_string(vm, wanted));
    lockstep_text text = jn_text(jn_as_string(container));
    jstd_charge_bytes(vm, text.length);
    return part.length == 0 || ls_text_find(text, 0, part) < text.length;
}

jn_value jstd_member(jn_vm *vm, const jn_argument *arguments) {
    return jn_boolean(is_member(vm, arguments[0].value, arguments[1].value));
}

// The match after the one at `at`, which came `gap` bytes after the one before (0 if none did). A short gap
// is the pattern's period, and checking only one more of those keeps the time linear.
static size_t next_match(lockstep_text text, lockstep_text part, size_t at, size_t gap) {
    if (gap > 0 && gap <= part.length / 2 &&
        ls_text_starts_with(ls_text_slice(text, at + part.length, text.length),
                            ls_text_slice(part, part.length - gap, part.length)))
        return at + gap;
    return ls_text_find(text, at + 1, part);
}

// Matches may overlap.
jn_value jstd_find_substr(jn_vm *vm, const jn_argument *arguments) {
    jn_value pattern = arguments[0].value;
    jstd_require(vm, jn_is_string(pattern), "findSubstr first parameter should be a string, got ", pattern);
    jn_value subject = jn_force_under(vm, arguments[1].lazy, 5);
    jstd_require(vm, jn_is_string(subject), "findSubstr second parameter should be a string, got ", subject);
    lockstep_text part = jn_text(jn_as_string(pattern));
    lockstep_text text = jn_text(jn_as_string(subject));
    jstd_charge_bytes(vm, text.length);

    if (part.length > 0 && jn_string_length(jn_as_string(pattern)) <= jn_string_length(jn_as_string(subject)))
        jn_reach(vm, 7);
    jn_array *places = jn_array_with_room(vm, 0);
    size_t counted = 0;
    size_t index = 0;
    for (size_t at = part.length ? ls_text_find(text, 0, part) : text.length; at < text.length;) {
        size_t gap = jn_count(places) > 0 ? at - counted : 0;
        index += ls_utf8_count(ls_text_slice(text, counted, at));
        jn_array_push(vm, places, jstd_ready_index(index));
        counted = at;
        at = next_match(text, part, at, gap);
    }
    return jn_array_value(places);
}

void jstd_append_replaced(jn_vm *vm, ls_buffer *out, lockstep_text text, lockstep_text from,
                          lockstep_text to) {
    jstd_charge_bytes(vm, text.length);
    size_t copied = 0;
    for (size_t at = 0; (at = ls_text_find(text, copied, from)) < text.length; copied = at + from.length) {
        ls_buffer_append_text(out, ls_text_slice(text, copied, at));
        ls_buffer_append_text(out, to);
        jn_buffer_check(vm, out);
    }
    ls_buffer_append_text(out, ls_text_slice(text, copied, text.length));
}

jn_value jstd_str_replace(jn_vm *vm, const jn_argument *arguments) {
    lockstep_text text = jn_text(jn_need_string(vm, arguments[0].value));
    lockstep_text from = jn_text(jn_need_string(vm, arguments[1].value));
    lockstep_text to = jn_text(jn_need_string(vm, arguments[2].value));
    if (from.length == 0) jn_raise(vm, "'from' string must not be zero length.");
    jstd_charge_bytes(vm, text.length);
    if (ls_text_find(text, 0, from) == text.length) return arguments[0].value;
    ls_buffer *out = jn_buffer_open(vm);
    jstd_append_replaced(vm, out, text, from, to);
    return jn_buffer_finish(vm, out);
}

// ---- Splitting ----

static jn_value split(jn_vm *vm, jn_string *string, lockstep_text separator, size_t cuts) {
    lockstep_text text = jn_text(string);
    jstd_charge_bytes(vm, text.length);
    jn_array *pieces = jn_array_with_room(vm, 4);
    size_t begin = 0;
    for (size_t at = 0; cuts > 0 && (at = ls_text_find(text, begin, separator)) < text.length; cuts--) {
        jn_array_push(vm, pieces, jn_ready(jn_string_slice(vm, string, begin, at)));
        begin = at + separator.length;
    }
    jn_array_push(vm, pieces, jn_ready(jn_string_slice(vm, string, begin, text.length)));
    return jn_array_value(pieces);
}

static jn_string *need_split_subject(jn_vm *vm, jn_value value) {
    jstd_require(vm, jn_is_string(value), "std.split first parameter must be a String, got ", value);
    return jn_as_string(value);
}

jn_value jstd_split(jn_vm *vm, const jn_argument *arguments) {
    jn_string *string = need_split_subject(vm, arguments[0].value);
    jn_value separator = jn_force_under(vm, arguments[1].lazy, 5);
    jstd_require(vm, jn_is_string(separator), "std.split second parameter must be a String, got ", separator);
    if (jn_as_string(separator)->cell.count == 0)
        jn_raise(vm, "std.split second parameter must have length 1 or greater, got 0");
    return split(vm, string, jn_text(jn_as_string(separator)), SIZE_MAX);
}

// Checks the arguments of splitLimit or splitLimitR, and returns the most cuts to make.
static size_t split_limit(jn_vm *vm, const jn_argument *arguments, const char *name) {
    jn_need_string(vm, arguments[0].value);
    jn_string *separator = jn_need_string(vm, arguments[1].value);
    int limit = jstd_need_int(vm, arguments[2].value);
    if (limit < -1) jn_raise(vm, "std.%s third parameter should be -1 or non-negative, got %d", name, limit);
    if (separator->cell.count == 0)
        jn_raise(vm, "std.%s second parameter should have length 1 or greater, got 0", name);
    return limit < 0 ? SIZE_MAX : (size_t)limit;
}

jn_value jstd_split_limit(jn_vm *vm, const jn_argument *arguments) {
    size_t cuts = split_limit(vm, arguments, "splitLimit");
    return split(vm, jn_as_string(arguments[0].value), jn_text(jn_as_string(arguments[1].value)), cuts);
}

static lockstep_text reversed_bytes(jn_vm *vm, lockstep_text text) {
    char *bytes = jn_scratch(vm, text.length + 1, 1);
    for (size_t i = 0; i < text.length; i++) bytes[i] = text.data[text.length - 1 - i];
    return ls_text(bytes, text.length);
}

// Searching reversed copies forwards keeps the time linear.
jn_value jstd_split_limit_r(jn_vm *vm, const jn_argument *arguments) {
    size_t cuts = split_limit(vm, arguments, "splitLimitR");
    jn_string *string = jn_as_string(arguments[0].value);
    lockstep_text text = reversed_bytes(vm, jn_text(string));
    lockstep_text separator = reversed_bytes(vm, jn_text(jn_as_string(arguments[1].value)));
    jn_array *pieces = jn_array_with_room(vm, 4);
    size_t taken = 0;
    for (size_t at = 0; cuts > 0 && (at = ls_text_find(text, taken, separator)) < text.length; cuts--) {
        jn_array_push(vm, pieces,
                      jn_ready(jn_string_slice(vm, string, text.length - at, text.length - taken)));
        taken = at + separator.length;
    }
    jn_array_push(vm, pieces, jn_ready(jn_string_slice(vm, string, 0, text.length - taken)));
    return jstd_reverse(vm, &(jn_argument){.value = jn_array_value(pieces)});
}

jn_value jstd_resolve_path(jn_vm *vm, const jn_argument *arguments) {
    jn_string *path = need_split_subject(vm, arguments[0].value);
    jn_value name = jn_force_under(vm, arguments[1].lazy, 3);
    jstd_charge_bytes(vm, path->cell.count);
    size_t folder = path->cell.count;
    while (folder > 0 && path->data[folder - 1] != '/') folder--;
    if (jn_is_null(name)) return jn_string_slice(vm, path, 0, folder ? folder - 1 : 0);
    return jn_string_concat(vm, jn_as_string(jn_string_slice(vm, path, 0, folder)), jn_need_string(vm, name));
}

// ---- Stripping ----

// `unwanted` is a string or an array of characters, or absent for white space.
static bool is_unwanted(jn_vm *vm, jn_value unwanted, uint32_t code_point) {
    if (jn_is_absent(unwanted)) return ls_is_unicode_space(code_point);
    if (!jn_is_string(unwanted) || code_point >= 0x80)
        return is_member(vm, unwanted, jn_string_from_code_point(vm, code_point));
    lockstep_text text = jn_text(jn_as_string(unwanted));
    jstd_charge_bytes(vm, text.length);
    return text.length > 0 && memchr(text.data, (int)code_point, text.length) != NULL;
}

static jn_value strip(jn_vm *vm, jn_value subject, jn_value unwanted, bool left, bool right) {
    jn_string *string = jn_need_string(vm, subject);
    size_t begin = 0;
    size_t end = string->cell.count;
    while (left && begin < end) {
        ls_rune rune = ls_utf8_decode(string->data + begin, end - begin);
        if (!is_unwanted(vm, unwanted, rune.code_point)) break;
        begin += rune.length;
    }
    while (right && begin < end) {
        size_t last = end - 1;
        while (ls_utf8_is_continuation(string->data[last])) last--;
        if (!is_unwanted(vm, unwanted, ls_utf8_decode(string->data + last, end - last).code_point)) break;
        end = last;
    }
    jn_step(vm, string->cell.count - (end - begin));
    return jn_string_slice(vm, string, begin, end);
}

jn_value jstd_lstrip_chars(jn_vm *vm, const jn_argument *arguments) {
    return strip(vm, arguments[0].value, arguments[1].value, true, false);
}

jn_value jstd_rstrip_chars(jn_vm *vm, const jn_argument *arguments) {
    return strip(vm, arguments[0].value, arguments[1].value, false, true);
}

jn_value jstd_strip_chars(jn_vm *vm, const jn_argument *arguments) {
    return strip(vm, arguments[0].value, arguments[1].value, true, true);
}

jn_value jstd_trim(jn_vm *vm, const jn_argument *arguments) {
    return strip(vm, arguments[0].value, JN_ABSENT, true, true);
}

// ---- Case ----

// An array of characters serves as a string.
static lockstep_text text_of_characters(jn_vm *vm, jn_value value) {
    if (jn_is_string(value)) return jn_text(jn_as_string(value));
    jn_array *characters = jstd_elements(vm, value);
    ls_buffer *out = jn_buffer_open(vm);
    for (size_t i = 0; i < jn_count(characters); i++)
        ls_buffer_append_code_point(out, jstd_code_point_of(vm, jstd_item_under(vm, characters, i, 9)));
    return jn_text(jn_as_string(jn_buffer_finish(vm, out)));
}

static jn_value switch_case(jn_vm *vm, jn_value subject, char first_letter) {
    lockstep_text text = text_of_characters(vm, subject);
    char *bytes = NULL;
    jn_value result = jn_string_allocate(vm, text.length, &bytes);
    for (size_t i = 0; i < text.length; i++)
        bytes[i] = (char)(text.data[i] ^ ((unsigned char)(text.data[i] - first_letter) < 26 ? 0x20 : 0));
    return result;
}

jn_value jstd_ascii_upper(jn_vm *vm, const jn_argument *arguments) {
    return switch_case(vm, arguments[0].value, 'a');
}

jn_value jstd_ascii_lower(jn_vm *vm, const jn_argument *arguments) {
    return switch_case(vm, arguments[0].value, 'A');
}

// Unicode's simple case folding, to the lowest code point of each class.
static const ls_fold_run fold_runs[] = {
#include "jsonnet/std/fold_table.inc"
};

static uint32_t take_folded(lockstep_text *text) {
    ls_rune rune = ls_utf8_decode(text->data, text->length);
    *text = ls_text_slice(*text, rune.length, text->length);
    return ls_fold_by(fold_runs, LS_COUNT(fold_runs), rune.code_point);
}

jn_value jstd_equals_ignore_case(jn_vm *vm, const jn_argument *arguments) {
    lockstep_text left = jn_text(jn_need_string(vm, arguments[0].value));
    lockstep_text right = jn_text(jn_need_string(vm, arguments[1].value));
    while (left.length > 0 && right.length > 0) {
        jn_step(vm, 1);
        if (take_folded(&left) != take_folded(&right)) return jn_boolean(false);
    }
    return jn_boolean(left.length == right.length);
}
