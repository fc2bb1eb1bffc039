// std.format and the % operator. The whole format is read before any value is used, so its own faults
// come first; after that, each value, width and precision is evaluated only when it is needed.
#include "base/utf8.h"
#include "jsonnet/std/format_number.h"
#include "jsonnet/std/manifest.h"
#include "jsonnet/std/members.h"
#include "jsonnet/std/support.h"

#include <math.h>

// How far below the format Go evaluates a value, and starts to pad it.
enum { VALUE_FRAMES = 17, LEFT_VALUE_FRAMES = 12, WIDTH_FRAMES = 12, PADDING_FRAMES = 9 };

// How far down it reads a format. Each character of a key, of the flags and of a number takes one more.
enum {
    PLAIN_TEXT_FRAMES = 9,
    ITEM_FRAMES = 9,
    LONE_PERCENT_FRAMES = 11,
    KEY_FRAMES = 30,
    FLAG_FRAMES = 25,
    WIDTH_DIGIT_FRAMES = 22,
    PRECISION_DIGIT_FRAMES = 20,
};

// A format is nearly always a string. Go also takes an array as one, and evaluates each item as it gets
// there.
typedef struct source {
    const char *bytes;
    jn_array *items;
    size_t length;
} source;

// A width or a precision.
typedef struct amount {
    enum { AMOUNT_NONE, AMOUNT_WRITTEN, AMOUNT_STAR } kind;
    double written;
    size_t digits;
} amount;

// %[(key)][flags][width][.precision][h|l|L]conversion
typedef struct directive {
    size_t begin, end;
    size_t key_begin, key_end; // both 0 without a key
    amount width, precision;
    bool left, zero;
    jstd_number_style style; // whose conversion may also be c, s or %
} directive;

typedef struct job {
    jn_vm *vm;
    source format;
    ls_buffer *out;
    jn_object *fields;     // the values, if they are an object
    const jn_array *array; // or if they are an array
    jn_value single;       // or else
    size_t count, used;
} job;

// ---- Reading the format ----

static source source_of(jn_vm *vm, jn_value format) {
    if (jn_is_string(format))
        return (source){jn_as_string(format)->data, NULL, jn_as_string(format)->cell.count};
    jn_array *items = jstd_elements(vm, format);
    return (source){NULL, items, jn_count(items)};
}

static inline void append_source(const job *self, ls_buffer *out, size_t begin, size_t end) {
    if (!self->format.items) {
        ls_buffer_append(out, self->format.bytes + begin, end - begin);
        return;
    }
    for (size_t i = begin; i < end; i++) {
        jstd_append_under(self->vm, out, jn_item(self->vm, self->format.items, i), 7);
    }
}

// Only an item that is one ASCII character can be part of a directive.
static char item_as_byte(const job *self, size_t at, size_t frames) {
    jn_value item = jstd_item_under(self->vm, self->format.items, at, frames);
    return jn_is_string(item) && jn_as_string(item)->cell.count == 1 ? jn_as_string(item)->data[0] : '?';
}

static inline char peek(const job *self, size_t at) {
    if (at >= self->format.length) jn_raise(self->vm, "Truncated format code.");
    return self->format.items ? item_as_byte(self, at, ITEM_FRAMES) : self->format.bytes[at];
}

// The length of the format if there is none. Go turns each item before it into text, which can fail.
static size_t find_percent(const job *self, size_t at) {
    size_t length = self->format.length;
    if (!self->format.items) {
        const char *percent = at < length ? memchr(self->format.bytes + at, '%', length - at) : NULL;
        return percent ? (size_t)(percent - self->format.bytes) : length;
    }
    ls_buffer *unused = jn_buffer_open(self->vm);
    for (; at < length && item_as_byte(self, at, ITEM_FRAMES - (at == 0)) != '%'; at++)
        append_source(self, unused, at, at + 1);
    jn_buffer_close(self->vm, unused);
    return at;
}

static size_t read_key(const job *self, size_t at, directive *out) {
    size_t frames = KEY_FRAMES;
    jn_reach(self->vm, frames);
    for (out->key_begin = at; peek(self, at) != ')'; at++)
        if (!ls_utf8_is_continuation(peek(self, at))) jn_reach(self->vm, ++frames);
    out->key_end = at;
    return at + 1;
}

static size_t read_flags(const job *self, size_t at, directive *out) {
    for (size_t frames = FLAG_FRAMES;; at++) {
        switch (peek(self, at)) {
        case '#': out->style.alternate = true; break;
        case '0': out->zero = true; break;
        case '-': out->left = true; break;
        case '+': out->style.positive_sign = '+'; break;
        case ' ': out->style.positive_sign = out->style.positive_sign == '+' ? '+' : ' '; break;
        default: return at;
        }
        jn_reach(self->vm, ++frames);
    }
}

static size_t read_amount(const job *self, size_t at, amount *out, size_t frames) {
    out->kind = peek(self, at) == '*' ? AMOUNT_STAR : AMOUNT_WRITTEN;
    if (out->kind == AMOUNT_STAR) return at + 1;
    for (; ls_is_digit(peek(self, at)); at++) {
        out->written = out->written * 10 + (peek(self, at) - '0');
        jn_reach(self->vm, frames + ++out->digits);
    }
    return at;
}

static _Noreturn void refuse_conversion(const job *self, size_t at) {
    const source *format = &self->format;
    size_t length = format->items ? 1 : ls_utf8_decode(format->bytes + at, format->length - at).length;
    ls_buffer *message = jn_buffer_open(self->vm);
    ls_buffer_append_string(message, "Unrecognised conversion type: ");
    append_source(self, message, at, at + length);
    jn_raise_buffer(self->vm, message);
}

// Reads the first directive from `at` on. False if there is none.
static bool read_directive(const job *self, size_t at, directive *out) {
    at = find_percent(self, at);
    if (at == self->format.length) return false;
    *out = (directive){.begin = at++};
    jn_reach(self->vm, at < self->format.length ? JSTD_FORMAT_FRAMES : LONE_PERCENT_FRAMES);
    if (peek(self, at) == '(') at = read_key(self, at + 1, out);
    at = read_amount(self, read_flags(self, at, out), &out->width, WIDTH_DIGIT_FRAMES);
    if (peek(self, at) == '.') at = read_amount(self, at + 1, &out->precision, PRECISION_DIGIT_FRAMES);
    char letter = peek(self, at);
    if (letter == 'h' || letter == 'l' || letter == 'L') letter = peek(self, ++at);
    switch (letter) {
    case 'i':
    case 'u': out->style.conversion = 'd'; break;
    case 'X':
    case 'E':
    case 'F':
    case 'G':
        out->style.capitals = true;
        out->style.conversion = ls_to_lower((char)letter);
        break;
    case 'c':
    case 'd':
    case 'e':
    case 'f':
    case 'g':
    case 'o':
    case 's':
    case 'x':
    case '%': out->style.conversion = letter; break;
    default: refuse_conversion(self, at);
    }
    out->end = at + 1;
    return true;
}

// ---- Finding values ----

static size_t value_frames(const directive *code) {
    return code->left ? LEFT_VALUE_FRAMES : VALUE_FRAMES;
}

static size_t precision_frames(const directive *code) {
    switch (code->style.conversion) {
    case 'g': return value_frames(code);
    case 'f': return value_frames(code) + 2;
    case 'e': return value_frames(code) + 4;
    default: return value_frames(code) + 15;
    }
}

static jn_value value_at(const job *self, size_t index, const char *wanted, size_t frames) {
    if (index >= self->count)
        jn_raise(self->vm, "Not enough values to format: %zu, expected %s %zu", self->count, wanted, index);
    return self->array ? jstd_item_under(self->vm, self->array, index, frames) : self->single;
}

static jn_value amount_value(const job *self, amount given, size_t index, const char *what, size_t frames) {
    if (given.kind == AMOUNT_NONE) return JN_NULL;
    if (given.kind == AMOUNT_WRITTEN) return jn_checked_number(self->vm, given.written);
    if (self->fields) jn_raise(self->vm, "Cannot use * %s with object.", what);
    return value_at(self, index, "at least", frames);
}

static jn_string *key_of(const job *self, const directive *code) {
    if (code->key_begin == 0) jn_raise(self->vm, "Mapping keys required.");
    ls_buffer *key = jn_buffer_open(self->vm);
    append_source(self, key, code->key_begin, code->key_end);
    return jn_as_string(jn_buffer_finish(self->vm, key));
}

static jn_value value_for(const job *self, const directive *code, size_t index) {
    size_t frames = value_frames(code);
    if (!self->fields) return value_at(self, index, "more than", frames);
    jn_string *key = key_of(self, code);
    if (!jn_object_has(self->vm, self->fields, key, true))
        jn_raise_about(self->vm, "No such field: ", jn_text(key), "");
    size_t mark = jn_enter(self->vm, frames - 1);
    jn_value value = jn_object_get(self->vm, self->fields, key);
    jn_leave(self->vm, mark);
    return value;
}

// ---- Converting ----

static void convert_character(const job *self, jn_value value) {
    if (jn_is_number(value)) {
        ls_buffer_append_code_point(self->out, jstd_code_point_from(self->vm, jn_as_number(value)));
        return;
    }
    jstd_require(self->vm, jn_is_string(value), "%c expected number / string, got: ", value);
    size_t length = jn_string_length(jn_as_string(value));
    if (length != 1) jn_raise(self->vm, "%%c expected 1-sized string got: %zu", length);
    ls_buffer_append_text(self->out, jn_text(jn_as_string(value)));
}

static void convert_string(const job *self, const directive *code, jn_value value) {
    if (jn_is_string(value)) {
        ls_buffer_append_text(self->out, jn_text(jn_as_string(value)));
        return;
    }
    size_t mark = jn_enter(self->vm, value_frames(code) - 4);
    jn_append_value(self->vm, self->out, value);
    jn_leave(self->vm, mark);
}

static _Noreturn void refuse_number(const job *self, const directive *code, size_t index, jn_value value) {
    ls_buffer *message = jn_buffer_open(self->vm);
    ls_buffer_append_string(message, "Format required number at ");
    if (self->fields) {
        append_source(self, message, code->key_begin, code->key_end);
    } else {
        ls_buffer_format(message, "%zu", index);
    }
    ls_buffer_format(message, ", got %s", jn_type_name(jn_type_of(value)));
    jn_raise_buffer(self->vm, message);
}

// Where in the values a directive finds each thing that it takes from them.
typedef struct places {
    size_t width, precision, value;
} places;

static void convert_number(const job *self, const directive *code, places at, jn_value value,
                           jn_value width) {
    jn_vm *vm = self->vm;
    if (!jn_is_number(value)) refuse_number(self, code, at.value, value);
    jstd_number_style style = code->style;
    bool is_integer = style.conversion == 'd' || style.conversion == 'o' || style.conversion == 'x';
    bool has_zeros = code->zero && !code->left;

    style.frames = value_frames(code) + (is_integer ? 3 : 5);
    if (is_integer) jn_reach(vm, style.frames + 11);

    // Where several things are wrong, which is reported depends on the conversion.
    if (style.conversion == 'x' || style.conversion == 'g') jn_checked_number(vm, jn_as_number(value));
    if (has_zeros && is_integer) jn_checked_number(vm, jn_need_number(vm, width));
    if (self->fields && is_integer)
        jn_reach(vm,
                 value_frames(code) + 16 + (code->precision.kind == AMOUNT_WRITTEN) + code->precision.digits);
    jn_value precision =
        amount_value(self, code->precision, at.precision, "precision", precision_frames(code));
    if (jn_is_null(precision)) precision = jn_number(is_integer ? 0 : 6);
    if (style.conversion == 'e') jn_checked_number(vm, jn_as_number(value));
    if (style.conversion == 'g') jn_need_number(vm, precision);
    if (!is_integer) jn_reach(vm, style.frames + (style.conversion == 'e' ? 31 : 13));
    if (has_zeros) style.zero_width = jn_need_number(vm, width);
    jstd_require(vm, !is_integer || jn_is_number(precision), "std.max second param expected number, got ",
                 precision);
    style.precision = jn_need_number(vm, precision);
    jstd_append_formatted(vm, self->out, jn_as_number(value), &style);
}

static void apply(job *self, const directive *code) {
    char conversion = code->style.conversion;
    // To find its place in an array of values, Go computes both amounts, wanted or not.
    if (!self->fields) jn_checked_number(self->vm, fmax(code->width.written, code->precision.written));
    places at = {.width = self->used};
    at.precision = at.width + (code->width.kind == AMOUNT_STAR);
    at.value = at.precision + (code->precision.kind == AMOUNT_STAR);
    self->used = at.value + (conversion != '%');

    // The width is evaluated before the value when the padding comes before it.
    jn_value width =
        code->left ? JN_ABSENT : amount_value(self, code->width, at.width, "field width", WIDTH_FRAMES);
    size_t start = self->out->length;
    if (conversion == '%') {
        ls_buffer_append_byte(self->out, '%');
    } else if (conversion == 's') {
        convert_string(self, code, value_for(self, code, at.value));
    } else if (conversion == 'c') {
        convert_character(self, value_for(self, code, at.value));
    } else {
        convert_number(self, code, at, value_for(self, code, at.value), width);
    }
    jn_buffer_check(self->vm, self->out);
    if (code->left) width = amount_value(self, code->width, at.width, "field width", WIDTH_FRAMES);
    double missing = jn_need_number(self->vm, width);
    if (missing == 0) return;
    missing -= (double)ls_utf8_count(ls_text_slice(ls_buffer_text(self->out), start, self->out->length));
    jstd_pad(self->vm, self->out, code->left ? self->out->length : start, ' ', missing, PADDING_FRAMES);
}

static jn_value format(jn_vm *vm, jn_value text, jn_value values) {
    jn_reach(vm, PLAIN_TEXT_FRAMES);
    job self = {.vm = vm, .format = source_of(vm, text), .single = values, .count = 1};
    if (jn_is_object(values)) self.fields = jn_as_object(values);
    if (jn_is_array(values)) {
        self.array = jn_as_array(values);
        self.count = jn_count(self.array);
    }

    // The first few directives are kept from the checking pass; any others are read again.
    directive kept[6];
    directive other;
    size_t total = 0;
    for (size_t at = 0;; total++) {
        directive *code = total < LS_COUNT(kept) ? &kept[total] : &other;
        if (!read_directive(&self, at, code)) break;
        at = code->end;
    }
    jn_step(vm, total + self.format.length / 32);

    self.out = jn_buffer_open(vm);
    size_t copied = 0;
    for (size_t i = 0; i < total; i++) {
        if (i >= LS_COUNT(kept)) read_directive(&self, copied, &other);
        const directive *code = i < LS_COUNT(kept) ? &kept[i] : &other;
        append_source(&self, self.out, copied, code->begin);
        apply(&self, code);
        copied = code->end;
    }
    append_source(&self, self.out, copied, self.format.length);
    if (!self.fields && self.used < self.count)
        jn_raise(vm, "Too many values to format: %zu, expected %zu", self.count, self.used);
    return jn_buffer_finish(vm, self.out);
}

jn_value jstd_format(jn_vm *vm, const jn_argument *arguments) {
    return format(vm, jn_force_under(vm, arguments[0].lazy, PLAIN_TEXT_FRAMES), arguments[1].value);
}

jn_value jn_std_percent(jn_vm *vm, jn_value left, jn_value right) {
    if (!jn_is_string(left)) {
        jn_raise(vm, "Operator %% cannot be used on types %s and %s.", jn_type_name(jn_type_of(left)),
                 jn_type_name(jn_type_of(right)));
    }
    size_t mark = jn_enter(vm, 1);
    jn_value result = format(vm, left, right);
    jn_leave(vm, mark);
    return result;
}
