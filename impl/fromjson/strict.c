// The newer engine's strict mode: RFC 8259, with the messages of .NET 8's System.Text.Json.
#include "base/number.h"
#include "base/utf8.h"
#include "object.h"
#include "reader.h"

enum { MAX_DEPTH = 100 };

static const char *read_value(fromjson_reader *self, const char *at, int depth, lockstep_value *out);

// ---- Messages ----

static ls_buffer *begin_message(fromjson_reader *self, const char *at) {
    ls_buffer *out = fromjson_reject(self, at);
    ls_buffer_append_string(out, "Error parsing fromJson: ");
    return out;
}

static const char *end_message(fromjson_reader *self, const char *rest) {
    size_t line = 0;
    const char *line_start = self->start;
    for (const char *byte = self->start; byte < self->invalid_at; byte++) {
        if (*byte != '\n') continue;
        line++;
        line_start = byte + 1;
    }
    ls_buffer_format(&self->scratch, "%s LineNumber: %zu | BytePositionInLine: %td.", rest, line,
                     self->invalid_at - line_start);
    return NULL;
}

static const char *fail(fromjson_reader *self, const char *at, const char *problem) {
    begin_message(self, at);
    return end_message(self, problem);
}

static const char *fail_quoting(fromjson_reader *self, const char *at, char byte, const char *problem) {
    bool printable = byte >= ' ' && byte <= '~';
    ls_buffer_format(begin_message(self, at), printable ? "'%c' " : "'0x%02X' ", (unsigned char)byte);
    return end_message(self, problem);
}

static const char *fail_on(fromjson_reader *self, const char *at, const char *problem) {
    return fail_quoting(self, at, *at, problem);
}

// ---- Strings ----

static const char *check_escape(fromjson_reader *self, const char *at) {
    if (at == self->end) return at;
    if (fromjson_unescape(*at)) return at + 1;
    if (*at != 'u')
        return fail_on(self, at,
                       "is an invalid escapable character within a JSON string. The string should be "
                       "correctly escaped.");
    uint32_t unit = 0;
    size_t digits = fromjson_read_hex4(self, at + 1, &unit);
    at += 1 + digits;
    if (digits == 4 || at == self->end) return at;
    return fail_on(
        self, at,
        "is not a hex digit following '\\u' within a JSON string. The string should be correctly escaped.");
}

// Checks the string that opens at `at`, and gives what lies between its quotes.
static const char *check_string(fromjson_reader *self, const char *at, lockstep_text *body) {
    const char *first = ++at;
    while (at < self->end && *at != '"') {
        if ((unsigned char)*at < ' ')
            return fail_on(self, at,
                           "is invalid within a JSON string. The string should be correctly escaped.");
        at = *at == '\\' ? check_escape(self, at + 1) : at + 1;
        if (!at) return NULL;
    }
    if (at == self->end) return fail(self, at, "Expected end of string, but instead reached end of data.");
    *body = ls_text(first, (size_t)(at - first));
    return at + 1;
}

// .NET finds a lone surrogate only when it decodes, and that error has no position.
static const char *fail_surrogate(fromjson_reader *self, const char *at, bool has_unit, uint32_t unit) {
    ls_buffer *out = fromjson_reject(self, at);
    ls_buffer_append_string(out, "Unexpected error parsing fromJson: Cannot read ");
    if (has_unit) {
        ls_buffer_format(out, "invalid UTF-16 JSON text as string. Invalid surrogate value: '0x%02X'.",
                         (unsigned)unit);
    } else {
        ls_buffer_append_string(out, "incomplete UTF-16 JSON text as string with missing low surrogate.");
    }
    return NULL;
}

// `at` is at the backslash of a checked escape.
static const char *decode_escape(fromjson_reader *self, const char *at) {
    if (at[1] != 'u') {
        ls_buffer_append_byte(&self->scratch, fromjson_unescape(at[1]));
        return at + 2;
    }
    uint32_t character = 0;
    fromjson_read_hex4(self, at + 2, &character);
    if (ls_is_low_surrogate(character)) return fail_surrogate(self, at, true, character);
    if (ls_is_high_surrogate(character)) {
        at += 6;
        if (at[0] != '\\' || at[1] != 'u') return fail_surrogate(self, at, false, 0);
        uint32_t low = 0;
        fromjson_read_hex4(self, at + 2, &low);
        if (!ls_is_low_surrogate(low)) return fail_surrogate(self, at, true, low);
        character = ls_join_surrogates(character, low);
    }
    ls_buffer_append_code_point(&self->scratch, character);
    return at + 6;
}

static bool decode_string(fromjson_reader *self, lockstep_text body, lockstep_value *out) {
    *out = lockstep_value_string(body.data, body.length);
    if (!memchr(body.data, '\\', body.length)) return true;
    const char *end = body.data + body.length;
    self->scratch.length = 0;
    for (const char *at = body.data; at;) {
        const char *stop = fromjson_skip_plain(at, end, '"');
        ls_buffer_append(&self->scratch, at, (size_t)(stop - at));
        if (stop == end) return fromjson_keep_scratch(self, out);
        at = decode_escape(self, stop);
    }
    return false;
}

// ---- Numbers and words ----

static const char BAD_NUMBER_END[] = "is an invalid end of a number. Expected a delimiter.";
static const char NO_DIGIT_AFTER_SIGN[] = "is invalid within a number, immediately after a sign character "
                                          "('+' or '-'). Expected a digit ('0'-'9').";

static const char *read_digits(fromjson_reader *self, const char *at, const char *complaint) {
    if (at == self->end)
        return fail(self, at, "Expected a digit ('0'-'9'), but instead reached end of data.");
    return ls_is_digit(*at) ? fromjson_skip_digits(self, at) : fail_on(self, at, complaint);
}

// Sets `*complaint` to what is said if the number is not followed by a delimiter.
static const char *check_number(fromjson_reader *self, const char *at, const char **complaint) {
    const char *digits = at + (*at == '-');
    at = read_digits(self, digits, NO_DIGIT_AFTER_SIGN);
    if (!at) return NULL;
    if (*digits == '0' && at > digits + 1) {
        ls_buffer_format(begin_message(self, digits + 1), "Invalid leading zero before '%c'.", digits[1]);
        return end_message(self, "");
    }
    if (fromjson_peek(self, at) == '.') {
        at = read_digits(self, at + 1,
                         "is invalid within a number, immediately after a decimal point ('.'). Expected a "
                         "digit ('0'-'9').");
        if (!at) return NULL;
        *complaint = "is an invalid end of a number. Expected 'E' or 'e'.";
    }
    if (fromjson_peek(self, at) != 'e' && fromjson_peek(self, at) != 'E') return at;
    at++;
    if (fromjson_peek(self, at) == '+' || fromjson_peek(self, at) == '-') at++;
    *complaint = BAD_NUMBER_END;
    return read_digits(self, at, NO_DIGIT_AFTER_SIGN);
}

static const char *read_number(fromjson_reader *self, const char *at, int depth, lockstep_value *out) {
    static const char delimiters[] = ",}] \n\r\t/";
    const char *complaint = BAD_NUMBER_END;
    const char *after = check_number(self, at, &complaint);
    if (!after) return NULL;
    if (after == self->end && depth > 0) return fail_quoting(self, after, after[-1], BAD_NUMBER_END);
    if (after < self->end && !memchr(delimiters, *after, sizeof delimiters - 1))
        return fail_on(self, after, complaint);
    *out = lockstep_value_number(0);
    ls_number_parse(ls_text(at, (size_t)(after - at)), &out->as.number);
    return after;
}

static const char *read_word(fromjson_reader *self, const char *at, lockstep_text word) {
    size_t matched = fromjson_match(self, at, word);
    if (matched == word.length) return at + matched;
    ls_buffer *out = begin_message(self, at + matched);
    ls_buffer_append_byte(out, '\'');
    ls_buffer_append(out, at, (size_t)(self->end - at));
    ls_buffer_format(out, "' is an invalid JSON literal. Expected the literal '%s'.", word.data);
    return end_message(self, "");
}

// ---- Containers ----

// Finds the next token within a container, where there must be one.
static const char *next_token(fromjson_reader *self, const char *at) {
    at = fromjson_skip_json_space(at, self->end);
    if (at < self->end) return at;
    return fail(self, at,
                "Expected depth to be zero at the end of the JSON payload. There is an open JSON object or "
                "array that should be closed.");
}

static const char *fail_separator(fromjson_reader *self, const char *at) {
    return fail_on(self, at,
                   *at == ']' || *at == '}' ? "is invalid without a matching open."
                                            : "is invalid after a value. Expected either ',', '}', or ']'.");
}

// After a bracket or a colon, .NET takes a slash for a bad separator rather than a bad value.
static const char *first_token(fromjson_reader *self, const char *at) {
    at = next_token(self, at);
    return at && *at == '/' ? fail_separator(self, at) : at;
}

// Goes on from the end of a value to the next entry, or to the closing bracket.
static const char *next_entry(fromjson_reader *self, const char *at, char close) {
    at = next_token(self, at);
    if (!at || *at == close) return at;
    if (*at != ',') return fail_separator(self, at);
    const char *entry = fromjson_skip_json_space(at + 1, self->end);
    if (entry == self->end) {
        return fail(self, entry == at + 1 ? at : entry,
                    "Expected start of a property name or value, but instead reached end of data.");
    }
    if (*entry != close) return entry;
    ls_buffer_format(begin_message(self, entry), "The JSON %s contains a trailing comma at the end ",
                     close == ']' ? "array" : "object");
    return end_message(self, "which is not supported in this mode. Change the reader options.");
}

static const char *read_key(fromjson_reader *self, const char *at, lockstep_member *member) {
    if (*at != '"') return fail_on(self, at, "is an invalid start of a property name. Expected a '\"'.");
    lockstep_text body;
    at = check_string(self, at, &body);
    if (!at) return NULL;
    at = fromjson_skip_json_space(at, self->end);
    if (at == self->end) return fail(self, at, "Expected a value, but instead reached end of data.");
    if (*at != ':') return fail_on(self, at, "is invalid after a property name. Expected a ':'.");
    lockstep_value key;
    if (!decode_string(self, body, &key)) return NULL;
    *member = (lockstep_member){.key = key.as.string, .key_length = key.length};
    return first_token(self, at + 1);
}

static const char *read_entry(fromjson_reader *self, const char *at, int depth, bool has_key) {
    lockstep_member member;
    if (has_key) at = read_key(self, at, &member);
    if (at) at = read_value(self, at, depth, &member.value);
    if (!at) return NULL;
    bool pushed = has_key ? fromjson_push(self, &member, sizeof member)
                          : fromjson_push(self, &member.value, sizeof member.value);
    return pushed ? at : NULL;
}

static const char *read_container(fromjson_reader *self, const char *at, int depth, lockstep_value *out) {
    bool object = *at == '{';
    if (depth == MAX_DEPTH) {
        ls_buffer_format(begin_message(self, at),
                         "The maximum configured depth of %d has been exceeded. Cannot read next JSON ",
                         MAX_DEPTH);
        return end_message(self, object ? "object." : "array.");
    }
    if (!ls_meter_enter(self->meter)) return NULL;
    char close = object ? '}' : ']';
    size_t mark = self->pending.length;
    at = first_token(self, at + 1);
    while (at && *at != close) {
        at = read_entry(self, at, depth + 1, object);
        if (at) at = next_entry(self, at, close);
    }
    ls_meter_leave(self->meter);
    if (!at) return NULL;

    size_t count = 0;
    const void *entries = fromjson_pop(self, mark, object ? sizeof(lockstep_member) : sizeof *out, &count);
    bool made = object ? fromjson_object(self->arena, entries, count, LOCKSTEP_KEYS_IGNORE_CASE,
                                         FROMJSON_FIRST_WINS, out)
                       : lockstep_value_array(self->arena, entries, count, out);
    return made ? at + 1 : NULL;
}

static const char *read_value(fromjson_reader *self, const char *at, int depth, lockstep_value *out) {
    if (!ls_meter_step(self->meter, 1)) return NULL;
    lockstep_text body;
    switch (*at) {
    case '"': at = check_string(self, at, &body); return at && decode_string(self, body, out) ? at : NULL;
    case '{':
    case '[': return read_container(self, at, depth, out);
    case 't':
    case 'f':
        *out = lockstep_value_boolean(*at == 't');
        return read_word(self, at, *at == 't' ? LS_TEXT("true") : LS_TEXT("false"));
    case 'n': *out = lockstep_value_null(); return read_word(self, at, LS_TEXT("null"));
    default:
        if (*at == '-' || ls_is_digit(*at)) return read_number(self, at, depth, out);
        return fail_on(self, at, "is an invalid start of a value.");
    }
}

const char *fromjson_read_strict(fromjson_reader *self, lockstep_value *out) {
    const char *at = fromjson_skip_json_space(self->start, self->end);
    if (at == self->end) {
        return fail(self, at,
                    "The input does not contain any JSON tokens. Expected the input to start with a valid "
                    "JSON token, when isFinalBlock is true.");
    }
    at = read_value(self, at, 0, out);
    if (!at) return NULL;
    at = fromjson_skip_json_space(at, self->end);
    return at == self->end ? at
                           : fail_on(self, at, "is invalid after a single JSON value. Expected end of data.");
}
