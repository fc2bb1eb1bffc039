// std.parseJson, with the messages of Go's encoding/json. Open collections wait in an array, not on the
// C stack.
#include "base/go_number.h"
#include "base/go_text.h"
#include "base/utf8.h"
#include "jsonnet/std/members.h"
#include "jsonnet/std/support.h"

#include <math.h>

enum { MAX_NESTING = 10000 };

typedef struct reader {
    jn_vm *vm;
    const char *at, *end;
    lockstep_text huge_number; // the first one out of range, which matters only if all else is valid
    jn_array *open;            // each open collection, and after an object the name that awaits a value
    size_t height;             // how much of `open` is in use
    size_t nesting;
} reader;

// Inside a token, Go reads the end of the text as a space.
static char peek(const reader *self) {
    return self->at < self->end ? *self->at : ' ';
}

static _Noreturn void refuse_byte(const reader *self, const char *where) {
    char character[LS_UTF8_MAX];
    ls_buffer *quoted = jn_buffer_open(self->vm);
    ls_go_append_quoted(quoted, ls_text(character, ls_utf8_encode((unsigned char)peek(self), character)));
    jn_buffer_check(self->vm, quoted);
    lockstep_text shown = ls_text(quoted->data + 1, quoted->length - 2);
    if (peek(self) == '"') shown = LS_TEXT("\"");
    if (peek(self) == '\'') shown = LS_TEXT("\\'");
    ls_buffer *message = jn_buffer_open(self->vm);
    ls_buffer_format(message, "failed to parse JSON: invalid character '%.*s' %s", LS_PRINTF_TEXT(shown),
                     where);
    jn_raise_buffer(self->vm, message);
}

static _Noreturn void refuse(const reader *self, const char *where) {
    if (self->at == self->end) jn_raise(self->vm, "failed to parse JSON: unexpected end of JSON input");
    refuse_byte(self, where);
}

static inline void skip_space(reader *self) {
    while (self->at < self->end &&
           (*self->at == ' ' || *self->at == '\n' || *self->at == '\t' || *self->at == '\r'))
        self->at++;
}

static inline bool take(reader *self, char wanted) {
    if (peek(self) != wanted) return false;
    self->at++;
    return true;
}

// ---- Scalars ----

static jn_value read_word(reader *self, const char *word, jn_value value) {
    for (const char *letter = word; *letter; letter++) {
        if (take(self, *letter)) continue;
        char storage[48];
        ls_buffer where = ls_buffer_over(NULL, storage, sizeof storage);
        ls_buffer_format(&where, "in literal %s (expecting '%c')", word, *letter);
        refuse_byte(self, ls_buffer_text(&where).data);
    }
    return value;
}

static void read_digits(reader *self, const char *where) {
    if (!ls_is_digit(peek(self))) refuse_byte(self, where);
    while (ls_is_digit(peek(self))) self->at++;
}

static jn_value read_number(reader *self) {
    const char *start = self->at;
    take(self, '-');
    if (!take(self, '0')) read_digits(self, "in numeric literal");
    if (take(self, '.')) read_digits(self, "after decimal point in numeric literal");
    if (take(self, 'e') || take(self, 'E')) {
        if (!take(self, '+')) take(self, '-');
        read_digits(self, "in exponent of numeric literal");
    }
    lockstep_text text = ls_text(start, (size_t)(self->at - start));
    double number = 0;
    ls_go_number_parse(text, &number);
    if (isinf(number) && !self->huge_number.data) self->huge_number = text;
    return jn_number(number);
}

static uint32_t read_unit(reader *self) {
    uint32_t unit = 0;
    size_t digits = ls_read_hex4(self->at, (size_t)(self->end - self->at), &unit);
    self->at += digits;
    if (digits < 4) refuse_byte(self, "in \\u hexadecimal character escape");
    return unit;
}

// After the backslash. Half of a surrogate pair is written as U+FFFD.
static uint32_t read_escape(reader *self) {
    static const char letters[] = "\"\\/bfnrt";
    const char *letter = memchr(letters, peek(self), sizeof letters - 1);
    if (letter) {
        self->at++;
        return (unsigned char)"\"\\/\b\f\n\r\t"[letter - letters];
    }
    if (!take(self, 'u')) refuse_byte(self, "in string escape code");
    uint32_t unit = read_unit(self);
    const char *after = self->at;
    if (ls_is_high_surrogate(unit) && take(self, '\\') && take(self, 'u')) {
        uint32_t low = read_unit(self);
        if (ls_is_low_surrogate(low)) return ls_join_surrogates(unit, low);
    }
    self->at = after;
    return unit;
}

static lockstep_text read_plain_run(reader *self) {
    const char *start = self->at;
    const char *at = start;
    while (at < self->end && *at != '"' && *at != '\\' && (unsigned char)*at >= ' ') at++;
    self->at = at;
    return ls_text(start, (size_t)(at - start));
}

// After the opening quote.
static jn_value read_string(reader *self) {
    lockstep_text run = read_plain_run(self);
    if (take(self, '"')) return jn_string_from(self->vm, run);
    ls_buffer *out = jn_buffer_open(self->vm);
    for (;; run = read_plain_run(self)) {
        ls_buffer_append_text(out, run);
        if (take(self, '"')) return jn_buffer_finish(self->vm, out);
        if (!take(self, '\\')) refuse(self, "in string literal");
        ls_buffer_append_code_point(out, read_escape(self));
    }
}

// ---- Collections ----

static void push(reader *self, jn_value value) {
    if (self->height == jn_count(self->open)) jn_array_push(self->vm, self->open, jn_ready(value));
    self->open->items[self->height++] = jn_ready(value);
}

static jn_value top(const reader *self) {
    return (jn_value){self->open->items[self->height - 1].bits};
}

static jn_value pop(reader *self) {
    jn_value value = top(self);
    self->height--;
    return value;
}

static void read_name(reader *self) {
    skip_space(self);
    if (!take(self, '"')) refuse(self, "looking for beginning of object key string");
    push(self, read_string(self));
    skip_space(self);
    if (!take(self, ':')) refuse(self, "after object key");
}

static jn_value open_collection(reader *self) {
    if (self->nesting == MAX_NESTING) refuse(self, "exceeded max depth");
    bool is_array = *self->at++ == '[';
    jn_value collection = is_array ? jn_array_value(jn_array_with_room(self->vm, 0))
                                   : jn_object_value(jn_object_new(self->vm, 4));
    skip_space(self);
    if (take(self, is_array ? ']' : '}')) return collection;
    self->nesting++;
    push(self, collection);
    if (!is_array) read_name(self);
    return JN_ABSENT;
}

// Returns a whole value, or JN_ABSENT after opening a collection that has some.
static jn_value begin_value(reader *self) {
    skip_space(self);
    switch (peek(self)) {
    case '[':
    case '{': return open_collection(self);
    case '"': self->at++; return read_string(self);
    case 't': return read_word(self, "true", jn_boolean(true));
    case 'f': return read_word(self, "false", jn_boolean(false));
    case 'n': return read_word(self, "null", JN_NULL);
    default:
        if (peek(self) != '-' && !ls_is_digit(peek(self))) refuse(self, "looking for beginning of value");
        return read_number(self);
    }
}

// Adds `value` to the innermost collection. Returns that if it ends here, and otherwise JN_ABSENT.
static jn_value add_value(reader *self, jn_value value) {
    skip_space(self);
    if (jn_is_array(top(self))) {
        jn_array_push(self->vm, jn_as_array(top(self)), jn_ready(value));
        if (take(self, ',')) return JN_ABSENT;
        if (!take(self, ']')) refuse(self, "after array element");
    } else {
        jn_string *name = jn_as_string(pop(self));
        jn_object_put(self->vm, jn_as_object(top(self)), name, jn_ready(value));
        if (take(self, ',')) {
            read_name(self);
            return JN_ABSENT;
        }
        if (!take(self, '}')) refuse(self, "after object key:value pair");
    }
    self->nesting--;
    return pop(self);
}

jn_value jstd_parse_json(jn_vm *vm, const jn_argument *arguments) {
    lockstep_text text = jn_text(jn_need_string(vm, arguments[0].value));
    jn_step(vm, text.length / 8);
    reader self = {
        .vm = vm, .at = text.data, .end = text.data + text.length, .open = jn_array_with_room(vm, 16)};
    jn_value value = JN_ABSENT;
    while (jn_is_absent(value) || self.nesting > 0)
        value = jn_is_absent(value) ? begin_value(&self) : add_value(&self, value);
    skip_space(&self);
    if (self.at < self.end) refuse(&self, "after top-level value");
    if (self.huge_number.data) {
        jn_raise_about(vm, "failed to parse JSON: json: cannot unmarshal number ", self.huge_number,
                       " into Go value of type float64");
    }
    return value;
}
