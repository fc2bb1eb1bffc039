// Reads strict JSON into values. The first violation in document order decides the error.
#include "base/number.h"
#include "base/utf8.h"
#include "template/engine.h"
#include "template/escape.h"

#include <stdio.h>

typedef struct reader {
    lockstep_template_store *store;
    lockstep_text text; // the store's copy, which strings without escapes point into
    size_t at;
    ls_buffer members; // of the arrays and objects that are open
    ls_buffer decoded;
} reader;

static tpl_value refuse(const reader *self, tpl_code code, const char *problem) {
    size_t line = 0;
    size_t column = 0;
    ls_tpl_locate(self->text, self->at, &line, &column);
    char message[TPL_MESSAGE_SIZE];
    snprintf(message, sizeof message, "%s, at line %zu, column %zu of the JSON", problem, line, column);
    const char *copy = ls_arena_text(&self->store->arena, ls_text_of(message)).data;
    return copy ? ls_tpl_refusal(code, copy) : ls_tpl_exhaustion(self->store);
}

static tpl_value malformed(const reader *self, const char *problem) {
    return refuse(self, TPL_E(DATA_INVALID_JSON), problem);
}

// The terminator of the copy stands for the end: NUL is never valid where this is asked.
static char peek(const reader *self) {
    return self->text.data[self->at];
}

static bool take(reader *self, char wanted) {
    if (peek(self) != wanted) return false;
    self->at++;
    return true;
}

static void skip_space(reader *self) {
    while (tpl_is_space(peek(self))) self->at++;
}

static bool take_digits(reader *self) {
    size_t start = self->at;
    while (ls_is_digit(peek(self))) self->at++;
    return self->at > start;
}

static tpl_value read_number(reader *self) {
    size_t start = self->at;
    take(self, '-');
    bool valid = (take(self, '0') || take_digits(self)) && (!take(self, '.') || take_digits(self));
    if (valid && (take(self, 'e') || take(self, 'E'))) {
        if (!take(self, '+')) take(self, '-');
        valid = take_digits(self);
    }
    if (!valid) return malformed(self, "expected a digit");
    double number = 0;
    ls_number_parse(ls_text_slice(self->text, start, self->at), &number);
    tpl_value value = lockstep_template_number(number);
    if (!tpl_failed(value)) return value;
    self->at = start;
    return refuse(self, (tpl_code)value.length, value.as.string);
}

static bool read_escape(reader *self, bool *unpaired) {
    static const char letters[] = "\"\\/bfnrt";
    const char *letter = memchr(letters, self->text.data[self->at + 1], sizeof letters - 1);
    uint32_t code_point = letter ? (uint32_t)"\"\\/\b\f\n\r\t"[letter - letters] : 0;
    size_t length = letter ? 2 : ls_tpl_read_unicode_escape(self->text, self->at, &code_point);
    if (ls_is_high_surrogate(code_point) || ls_is_low_surrogate(code_point)) *unpaired = true;
    ls_buffer_append_code_point(&self->decoded, code_point);
    self->at += length;
    return length;
}

static lockstep_text read_plain_run(reader *self) {
    size_t start = self->at;
    const char *end = self->text.data + self->text.length;
    unsigned stops = 0;
    while (!stops) {
        ls_vector bytes = ls_vector_load_before(self->text.data + self->at, end);
        stops = ls_vector_bits((bytes < ' ') | (bytes == '"') | (bytes == '\\'));
        self->at += stops ? (size_t)__builtin_ctz(stops) : LS_VECTOR_SIZE;
    }
    return ls_text_slice(self->text, start, self->at);
}

static tpl_value read_string(reader *self) {
    size_t start = self->at++;
    lockstep_text run = read_plain_run(self);
    if (take(self, '"')) return tpl_string(run, HOME_LASTING);
    bool unpaired = false;
    ls_buffer_clear(&self->decoded);
    ls_buffer_append_text(&self->decoded, run);
    while (peek(self) == '\\') {
        if (!read_escape(self, &unpaired)) return malformed(self, "an invalid escape");
        ls_buffer_append_text(&self->decoded, read_plain_run(self));
    }
    if (self->decoded.failed) return ls_tpl_exhaustion(self->store);
    if (!take(self, '"'))
        return malformed(self, self->at < self->text.length ? "a control character in a string"
                                                            : "a string is not closed");
    if (!unpaired) return lockstep_template_string(self->store, ls_buffer_text(&self->decoded));
    self->at = start;
    return refuse(self, TPL_E(DATA_INVALID_UTF8), "an unpaired surrogate in a string");
}

static tpl_value read_key(reader *self) {
    skip_space(self);
    if (peek(self) != '"') return malformed(self, "expected a key in double quotes");
    tpl_value key = read_string(self);
    skip_space(self);
    return tpl_failed(key) || take(self, ':') ? key : malformed(self, "expected ':'");
}

static tpl_value read_value(reader *self, int level);

static tpl_value read_container(reader *self, int level, char closer) {
    if (level > TPL_MAX_DEPTH) return refuse(self, TPL_E(DATA_DEPTH), "over 64 levels of arrays and objects");
    self->at++;
    size_t base = self->members.length;
    size_t length = 0;
    skip_space(self);
    for (; !take(self, closer); length++) {
        if (length && !take(self, ','))
            return malformed(self, closer == '}' ? "expected ',' or '}'" : "expected ',' or ']'");
        if (closer == '}') {
            tpl_value key = read_key(self);
            if (tpl_failed(key)) return key;
            ls_buffer_append(&self->members, &key, sizeof key);
        }
        tpl_value member = read_value(self, level + 1);
        if (tpl_failed(member)) return member;
        ls_buffer_append(&self->members, &member, sizeof member);
        if (self->members.failed) return ls_tpl_exhaustion(self->store);
        skip_space(self);
    }
    const tpl_value *members = length ? (const tpl_value *)(self->members.data + base) : NULL;
    self->members.length = base;
    return closer == '}' ? lockstep_template_map(self->store, members, length)
                         : lockstep_template_list(self->store, members, length);
}

static bool take_word(reader *self, lockstep_text word) {
    if (!ls_text_starts_with(ls_text_slice(self->text, self->at, self->text.length), word)) return false;
    self->at += word.length;
    return true;
}

static tpl_value read_value(reader *self, int level) {
    if (!ls_meter_step(self->store->arena.meter, 1)) return ls_tpl_exhaustion(self->store);
    skip_space(self);
    char first = peek(self);
    if (first == '"') return read_string(self);
    if (first == '-' || ls_is_digit(first)) return read_number(self);
    if (first == '{') return read_container(self, level, '}');
    if (first == '[') return read_container(self, level, ']');
    if (take_word(self, LS_TEXT("true"))) return tpl_bool(true);
    if (take_word(self, LS_TEXT("false"))) return tpl_bool(false);
    return take_word(self, LS_TEXT("null")) ? TPL_NULL_VALUE : malformed(self, "expected a value");
}

static tpl_value read_document(reader *self) {
    self->at = ls_utf8_valid_prefix(self->text);
    if (self->at < self->text.length) return refuse(self, TPL_E(DATA_INVALID_UTF8), "invalid UTF-8");
    self->at = 0;
    tpl_value value = read_value(self, 1);
    skip_space(self);
    return tpl_failed(value) || self->at == self->text.length ? value
                                                              : malformed(self, "text after the document");
}

tpl_value lockstep_template_from_json(lockstep_template_store *store, lockstep_text json) {
    if (json.length > INT32_MAX) return ls_tpl_refusal(TPL_E(RUNTIME_LIMIT), "the JSON is 2 GiB or longer");
    ls_meter *meter = store->arena.meter;
    reader self = {store, ls_arena_text(&store->arena, ls_utf8_skip_bom(json)), 0, ls_buffer_make(meter),
                   ls_buffer_make(meter)};
    tpl_value value = self.text.data ? read_document(&self) : ls_tpl_exhaustion(store);
    ls_buffer_free(&self.members);
    ls_buffer_free(&self.decoded);
    return value;
}
