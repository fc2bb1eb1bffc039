// The lenient reader's space, comments, strings, words and names.
#include "base/unicode.h"
#include "base/utf8.h"
#include "lenient.h"
#include "unicode.h"

static bool is_space_or_nul(const char *at, const char *end) {
    return *at == '\0' || ls_is_unicode_space(fromjson_decode(&at, end));
}

const char *lenient_skip_wide_space(const char *at, const char *end) {
    while (at < end && is_space_or_nul(at, end)) fromjson_decode(&at, end);
    return at;
}

const char *lenient_read_comment(const lenient_scope *scope, const char *at, lockstep_value *out) {
    static const char cut_short[] = "Unexpected end while parsing comment";
    const char *end = scope->reader->end;
    if (lenient_units_left(scope->reader, at + 1, 2) < 2) return lenient_fail(scope, at + 1, cut_short);
    if (at[1] != '/' && at[1] != '*')
        return lenient_fail_on(scope, at + 1, "Error parsing comment. Expected: *, got ");

    const char *body = at + 2;
    const char *close = body;
    if (at[1] == '/') {
        while (close < end && *close != '\r' && *close != '\n') close++;
    } else {
        while (end - close >= 2 && (close[0] != '*' || close[1] != '/')) close++;
        if (end - close < 2) return lenient_fail(scope, end, cut_short);
    }
    *out = lockstep_value_string(body, (size_t)(close - body));
    return at[1] == '/' ? close : close + 2;
}

// ---- Strings ----

static const char *fail_unterminated(const lenient_scope *scope, const char *open) {
    return lenient_report(
        scope, scope->reader->end,
        (lenient_problem){.before = "Unterminated string. Expected delimiter: ", .quoted = ls_text(open, 1)});
}

// `at` is past "\u". Json.NET wants a fifth character before it looks at the four.
static const char *read_unit(const lenient_scope *scope, const char *at, uint32_t *unit) {
    const fromjson_reader *reader = scope->reader;
    if (fromjson_read_hex4(reader, at, unit) == 4 && at + 4 < reader->end) return at + 4;
    if (lenient_units_left(reader, at, 5) < 5)
        return lenient_fail(scope, at, "Unexpected end while parsing Unicode escape sequence");
    return lenient_report(scope, at,
                          (lenient_problem){.before = "Invalid Unicode escape sequence: \\u",
                                            .quoted = ls_text(at, (size_t)(reader->end - at)),
                                            .quoted_units = 4});
}

// A surrogate without its partner is appended as U+FFFD.
static const char *read_unicode_escape(const lenient_scope *scope, const char *at) {
    fromjson_reader *reader = scope->reader;
    uint32_t character = 0;
    at = read_unit(scope, at, &character);
    while (at && ls_is_high_surrogate(character) && reader->end - at > 2 && at[0] == '\\' && at[1] == 'u') {
        uint32_t high = character;
        at = read_unit(scope, at + 2, &character);
        if (!at) return NULL;
        if (ls_is_low_surrogate(character)) {
            character = ls_join_surrogates(high, character);
        } else {
            ls_buffer_append_code_point(&reader->scratch, high);
        }
    }
    if (at) ls_buffer_append_code_point(&reader->scratch, character);
    return at;
}

// `at` is past the backslash.
static const char *read_escape(const lenient_scope *scope, const char *at) {
    if (*at == 'u') return read_unicode_escape(scope, at + 1);
    char character = fromjson_unescape(*at);
    if (*at == '\'') character = *at;
    if (!character) {
        return lenient_report(scope, at,
                              (lenient_problem){.before = "Bad JSON escape sequence: \\",
                                                .quoted = ls_text(at, (size_t)(scope->reader->end - at)),
                                                .quoted_units = 1,
                                                .overshoot = 1});
    }
    ls_buffer_append_byte(&scope->reader->scratch, character);
    return at + 1;
}

const char *lenient_read_escaped_string(const lenient_scope *scope, const char *at, lockstep_value *out) {
    fromjson_reader *reader = scope->reader;
    const char *open = at++;
    reader->scratch.length = 0;
    while (at) {
        const char *stop = fromjson_skip_plain(at, reader->end, *open);
        if (stop == reader->end || (*stop == '\\' && stop + 1 == reader->end))
            return fail_unterminated(scope, open);
        ls_buffer_append(&reader->scratch, at, (size_t)(stop - at));
        if (*stop == *open) return fromjson_keep_scratch(reader, out) ? stop + 1 : NULL;
        at = read_escape(scope, stop + 1);
    }
    return NULL;
}

// ---- Words and names ----

static bool ends_word(const lenient_scope *scope, const char *at) {
    const fromjson_reader *reader = scope->reader;
    switch (fromjson_peek(reader, at)) {
    case FROMJSON_END:
    case ',':
    case ']':
    case '}': return true;
    case ')': return scope->kind == LENIENT_CONSTRUCTOR;
    case '/': return fromjson_peek(reader, at + 1) == '*' || fromjson_peek(reader, at + 1) == '/';
    default: return is_space_or_nul(at, reader->end);
    }
}

const char *lenient_read_word(const lenient_scope *scope, const char *at, lockstep_text word,
                              const char *complaint) {
    size_t matched = fromjson_match(scope->reader, at, word);
    if (matched == word.length && ends_word(scope, at + matched)) return at + matched;
    size_t left = lenient_units_left(scope->reader, at, word.length);
    if (left == word.length) return lenient_fail(scope, at + matched, complaint);
    return lenient_report(scope, at,
                          (lenient_problem){.before = "Unexpected end when reading JSON", .overshoot = left});
}

// Skips letters and digits; in a key, also '_' and '$'.
static const char *skip_name(const char *at, const char *end, bool is_key) {
    for (const char *next = at; at < end; at = next) {
        uint32_t character = fromjson_decode(&next, end);
        fromjson_category category = fromjson_category_of(character);
        bool key_sign = is_key && (character == '_' || character == '$');
        if (category != FROMJSON_LETTER && category != FROMJSON_DIGIT && !key_sign) break;
    }
    return at;
}

const char *lenient_read_bare_key(const lenient_scope *scope, const char *at, lockstep_value *out) {
    const char *end = scope->reader->end;
    const char *after = skip_name(at, end, true);
    if (after == at) return lenient_fail_on(scope, at, "Invalid property identifier character: ");
    if (after == end) return lenient_fail(scope, end, "Unexpected end while parsing unquoted property name");
    if (*after != ':' && !is_space_or_nul(after, end))
        return lenient_fail_on(scope, after, "Invalid JavaScript property identifier character: ");
    *out = lockstep_value_string(at, (size_t)(after - at));
    return after;
}

const char *lenient_read_constructor_name(const lenient_scope *scope, const char *at, lockstep_value *out) {
    const char *end = scope->reader->end;
    at = lenient_read_word(scope, at, LS_TEXT("new"), "Unexpected content while parsing JSON");
    if (!at) return NULL;
    const char *name = lenient_skip_space(at, end);
    at = skip_name(name, end, false);
    if (at == end) return lenient_fail(scope, end, "Unexpected end while parsing constructor");
    *out = lockstep_value_string(name, (size_t)(at - name));
    at = lenient_skip_space(at, end);
    if (fromjson_peek(scope->reader, at) == '(') return at + 1;
    return lenient_fail_on(scope, at, "Unexpected character while parsing constructor: ");
}
