// The quick reader for what nearly every text is: an array or object of plain JSON, which all dialects read
// alike. It has no messages. At anything else it gives up, and the dialect's own reader starts afresh.
//
// The text is known to end with a closing bracket, so no loop over other bytes needs to look for its end.
#include "base/number.h"
#include "base/utf8.h"
#include "object.h"
#include "reader.h"

// The lower of the dialects' limits; and the longest integer that they are sure to round alike.
enum { MAX_DEPTH = 64, MAX_DIGITS = 18 };

// Records of one kind repeat their keys and their layout. So an object is first compared with the last that
// stood in the same place, and while the bytes between its values are the same, they need no reading: its
// keys have the same hashes, and no repeats.
typedef struct shape {
    const lockstep_member *members; // their keys point into the text
    uint32_t count;
    uint8_t before_first; // bytes from the opening brace to the first key
    uint8_t before;       // from each value to the next key
    uint8_t after;        // from each key to its value
} shape;

// A place is told by its depth and by the hash of the key that leads there.
enum { LEVELS = 8, PLACES = 32 };

typedef struct plain {
    fromjson_reader *reader;
    const char *end;
    size_t depth_left;
    uint32_t has_shape[LEVELS]; // a bit for each place
    shape shapes[LEVELS][PLACES];
} plain;

#define INLINE static inline __attribute__((always_inline))

static const char *read_array(plain *self, const char *at, uint32_t place, lockstep_value *out);
static const char *read_object(plain *self, const char *at, uint32_t place, lockstep_value *out);

INLINE const char *skip_space(const plain *self, const char *at) {
    if ((unsigned char)*at > ' ') return at;
    if (*at == ' ' && (unsigned char)at[1] > ' ') return at + 1;
    return fromjson_skip_json_space(at, self->end);
}

// Field by field: a value that is built aside and then copied whole makes the processor wait.
INLINE void set_kind(lockstep_value *out, lockstep_kind kind, size_t length) {
    out->kind = (uint8_t)kind;
    out->keys = 0;
    out->tag = 0;
    out->length = (uint32_t)length;
}

// ---- Scalars ----

// Backslashes and control characters, and so also the end of the text.
INLINE unsigned find_oddities(ls_vector bytes) {
    return ls_vector_bits((bytes < ' ') | (bytes == '\\'));
}

// `at` is past "\u". The dialects disagree on half of a surrogate pair.
static const char *read_code_point(const fromjson_reader *reader, const char *at, uint32_t *code_point) {
    if (fromjson_read_hex4(reader, at, code_point) < 4 || ls_is_low_surrogate(*code_point)) return NULL;
    if (!ls_is_high_surrogate(*code_point)) return at + 4;
    uint32_t low = 0;
    if (at[4] != '\\' || at[5] != 'u' || fromjson_read_hex4(reader, at + 6, &low) < 4 ||
        !ls_is_low_surrogate(low))
        return NULL;
    *code_point = ls_join_surrogates(*code_point, low);
    return at + 10;
}

// `at` is past the opening quote.
static const char *read_escaped_string(plain *self, const char *at, lockstep_value *out) {
    ls_buffer *scratch = &self->reader->scratch;
    const char *end = self->end;
    scratch->length = 0;
    for (char *to; at && (to = ls_buffer_reserve(scratch, LS_VECTOR_SIZE + LS_UTF8_MAX));) {
        ls_vector bytes = ls_vector_load_before(at, end);
        ls_vector_store(to, bytes);
        unsigned stops = find_oddities(bytes) | ls_vector_bits(bytes == '"');
        if (!stops) {
            at += LS_VECTOR_SIZE;
            scratch->length += LS_VECTOR_SIZE;
            continue;
        }
        size_t run = (size_t)__builtin_ctz(stops);
        at += run;
        scratch->length += run;
        if (at == end) return NULL;
        if (*at == '"') return fromjson_keep_scratch(self->reader, out) ? at + 1 : NULL;
        if (*at != '\\') return NULL;
        if (at[1] == 'u') {
            uint32_t code_point = 0;
            at = read_code_point(self->reader, at + 2, &code_point);
            scratch->length += ls_utf8_encode(code_point, to + run);
        } else {
            to[run] = fromjson_unescape(at[1]);
            at = to[run] ? at + 2 : NULL;
            scratch->length++;
        }
    }
    return NULL;
}

// All that follows waits for the string's end, so that is found by the quote alone, and the rest checked
// aside.
INLINE const char *read_string(plain *self, const char *at, lockstep_value *out) {
    const char *first = ++at;
    uint64_t quotes = 0;
    for (;; at += LS_VECTOR_SIZE) {
        ls_vector bytes = ls_vector_load_before(at, self->end);
        quotes = ls_vector_bits(bytes == '"');
        if (__builtin_expect((find_oddities(bytes) & (quotes ^ (quotes - 1))) != 0, 0))
            return read_escaped_string(self, first, out);
        if (quotes) break;
    }
    at += __builtin_ctzll(quotes);
    set_kind(out, LOCKSTEP_KIND_STRING, (size_t)(at - first));
    out->as.string = first;
    return at + 1;
}

INLINE const char *add_digits(const char *at, uint64_t *integer) {
    for (unsigned digit; (digit = (unsigned char)*at - (unsigned)'0') <= 9; at++)
        *integer = *integer * 10 + digit;
    return at;
}

// Whatever follows a number is checked as a separator.
INLINE const char *read_number(const plain *self, const char *start, lockstep_value *out) {
    bool negative = *start == '-';
    const char *digits = start + negative;
    uint64_t integer = 0;
    const char *at = *digits == '0' ? digits + 1 : add_digits(digits, &integer);
    if (at == digits || at - digits > MAX_DIGITS) return NULL;
    const char *point = at;
    if (*point == '.' && (at = add_digits(point + 1, &integer)) == point + 1) return NULL;
    set_kind(out, LOCKSTEP_KIND_NUMBER, 0);
    if ((*at | 0x20) == 'e' || at - digits > MAX_DIGITS + 1)
        return start + ls_number_parse(ls_text(start, (size_t)(self->end - start)), &out->as.number);
    // Json.NET reads -0 as an integer, which has no sign.
    if (negative && !integer && at == point) return NULL;
    double magnitude = at == point ? (double)(int64_t)integer : ls_number_scale(integer, point + 1 - at);
    out->as.number = negative ? -magnitude : magnitude;
    return at;
}

INLINE const char *read_word(const plain *self, const char *at, lockstep_text word) {
    bool is_there = (size_t)(self->end - at) > word.length && memcmp(at, word.data, word.length) == 0;
    return is_there ? at + word.length : NULL;
}

INLINE const char *read_scalar(plain *self, const char *at, lockstep_value *out) {
    if (*at == '"') return read_string(self, at, out);
    if (*at <= '9') return read_number(self, at, out);
    set_kind(out, *at == 'n' ? LOCKSTEP_KIND_NULL : LOCKSTEP_KIND_BOOLEAN, 0);
    out->as.items = NULL;
    out->as.boolean = *at == 't';
    if (*at == 't') return read_word(self, at, LS_TEXT("true"));
    return *at == 'f' ? read_word(self, at, LS_TEXT("false")) : read_word(self, at, LS_TEXT("null"));
}

// ---- Containers. `at` is past the opening bracket, and `place` is the hash of a key that leads there. ----

// What follows the value is still within the text. An `out` among the pending entries may move meanwhile.
INLINE const char *read_value(plain *self, const char *at, uint32_t place, lockstep_value *out,
                              bool is_pending) {
    if (!ls_meter_step(self->reader->meter, 1)) return NULL;
    if (*at == '"' || (*at | 0x20) != '{') return read_scalar(self, at, out);
    if (!self->depth_left) return NULL;
    self->depth_left--;
    lockstep_value aside;
    lockstep_value *made = is_pending ? &aside : out;
    at = *at == '{' ? read_object(self, at + 1, place, made) : read_array(self, at + 1, place, made);
    self->depth_left++;
    if (!at || at == self->end) return NULL;
    if (is_pending) {
        const ls_buffer *pending = &self->reader->pending;
        out = (lockstep_value *)(void *)(pending->data + pending->length) - 1;
        set_kind(out, aside.kind, aside.length);
        out->as = aside.as;
    }
    return at;
}

INLINE void *add_pending(plain *self, size_t size) {
    ls_buffer *pending = &self->reader->pending;
    char *room = ls_buffer_reserve(pending, size);
    if (room) pending->length += size;
    return room;
}

static const char *read_array(plain *self, const char *at, uint32_t place, lockstep_value *out) {
    fromjson_reader *reader = self->reader;
    size_t mark = reader->pending.length;
    at = skip_space(self, at);
    for (bool has_more = *at != ']'; has_more;) {
        lockstep_value *item = add_pending(self, sizeof *item);
        if (!item || !(at = read_value(self, at, place, item, true))) return NULL;
        at = skip_space(self, at);
        has_more = *at == ',';
        if (has_more) at = skip_space(self, at + 1);
    }
    size_t count = 0;
    const lockstep_value *items = fromjson_pop(reader, mark, sizeof *items, &count);
    return *at == ']' && lockstep_value_array(reader->arena, items, count, out) ? at + 1 : NULL;
}

// If the text at `at` repeats what led up to the value of `member`, where its own value is. Otherwise, and
// always near the end, NULL.
INLINE const char *skip_repeat(const plain *self, const char *at, const lockstep_member *member,
                               size_t before, size_t after) {
    size_t length = before + member->key_length + after;
    if ((size_t)(self->end - at) < length + LS_VECTOR_SIZE) return NULL;
    for (size_t done = 0;; done += LS_VECTOR_SIZE) {
        unsigned same =
            ls_vector_bits(ls_vector_load(at + done) == ls_vector_load(member->key - before + done));
        if (done + (unsigned)__builtin_ctz(~same) >= length) return at[length] > ' ' ? at + length : NULL;
        if (same != LS_VECTOR_ALL) return NULL;
    }
}

// Reads the members that remain, after `count` pending ones that had the layout of `start`.
static const char *read_members(plain *self, const char *at, uint32_t place, const shape *start, size_t count,
                                lockstep_value *out) {
    fromjson_reader *reader = self->reader;
    size_t mark = reader->pending.length - count * sizeof(lockstep_member);
    size_t before_first = start->before_first;
    size_t before = start->before;
    size_t after = start->after;
    bool is_regular = true;
    for (const char *gap = at; *(at = skip_space(self, at)) != '}'; gap = at, count++) {
        if (count) {
            if (*at != ',') return NULL;
            at = skip_space(self, at + 1);
        }
        const char *first = at + 1;
        lockstep_member *member = add_pending(self, sizeof *member);
        if (!member || *at != '"' || !(at = read_string(self, at, &member->value))) return NULL;
        member->key = member->value.as.string;
        member->key_length = member->value.length;
        const char *key_end = at - 1;
        if (*(at = skip_space(self, at)) != ':') return NULL;
        at = skip_space(self, at + 1);

        if (count == 0) {
            before_first = (size_t)(first - gap);
            after = (size_t)(at - key_end);
        }
        if (count <= 1) before = (size_t)(first - gap);
        is_regular &= member->key == gap + before && at == key_end + after;
        if (!(at = read_value(self, at, place, &member->value, true))) return NULL;
    }
    const lockstep_member *members = fromjson_pop(reader, mark, sizeof *members, &count);
    // The dialects disagree on a repeated key.
    if (!lockstep_value_object(reader->arena, members, count, LOCKSTEP_KEYS_IGNORE_CASE, out) ||
        out->length < count)
        return NULL;
    if (is_regular && count && (before_first | before | after) <= UINT8_MAX) {
        size_t level = self->depth_left % LEVELS;
        self->shapes[level][place % PLACES] =
            (shape){out->as.members, out->length, (uint8_t)before_first, (uint8_t)before, (uint8_t)after};
        self->has_shape[level] |= 1U << place % PLACES;
    }
    return at + 1;
}

// The members go straight to the arena. If the object turns out otherwise, that room is lost, but so is the
// shape: no more is wasted than was once used.
static const char *read_object(plain *self, const char *at, uint32_t place, lockstep_value *out) {
    static const shape none = {0};
    shape *kept = &self->shapes[self->depth_left % LEVELS][place % PLACES];
    uint32_t *has_shape = &self->has_shape[self->depth_left % LEVELS];
    uint32_t bit = 1U << place % PLACES;
    const char *value =
        *has_shape & bit ? skip_repeat(self, at, kept->members, kept->before_first, kept->after) : NULL;
    if (!value) return read_members(self, at, place, &none, 0, out);
    *has_shape &= ~bit;
    const shape known = *kept;
    lockstep_member *members = fromjson_members_like(self->reader->arena, known.members, known.count);
    if (!members) return NULL;
    size_t count = 0;
    do {
        lockstep_member *member = &members[count];
        memcpy(member, &known.members[count], offsetof(lockstep_member, value));
        if (!(at = read_value(self, value, known.members[count].hash, &member->value, false))) return NULL;
    } while (++count < known.count &&
             (value = skip_repeat(self, at, &known.members[count], known.before, known.after)));

    const char *close = skip_space(self, at);
    if (count < known.count || *close != '}')
        return fromjson_push(self->reader, members, count * sizeof *members)
                   ? read_members(self, at, place, &known, count, out)
                   : NULL;
    set_kind(out, LOCKSTEP_KIND_OBJECT, count);
    out->as.members = members;
    *kept = known;
    *has_shape |= bit;
    return close + 1;
}

bool fromjson_read_plain(fromjson_reader *reader, lockstep_value *out) {
    const char *at = fromjson_skip_json_space(reader->start, reader->end);
    const char *end = reader->end;
    while (end > at && fromjson_is_json_space(end[-1])) end--;
    ls_meter *meter = reader->meter;
    if (at == end || (*at != '{' && *at != '[') || (end[-1] != '}' && end[-1] != ']') ||
        meter->depth >= meter->budget.max_depth || !ls_meter_step(meter, 1))
        return false;
    size_t allowed = meter->budget.max_depth - meter->depth;
    plain self; // The shapes are left unset.
    self.reader = reader;
    self.end = end;
    self.depth_left = (allowed < MAX_DEPTH ? allowed : MAX_DEPTH) - 1;
    memset(self.has_shape, 0, sizeof self.has_shape);
    bool is_read = (*at == '{' ? read_object : read_array)(&self, at + 1, 0, out) == end;
    reader->pending.length = 0;
    return is_read;
}
