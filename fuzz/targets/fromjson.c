// Reads the input in every dialect, and checks what must hold of any answer.
#include "base/number.h"
#include "base/utf8.h"
#include "fromjson/escape.h"
#include "fromjson/reader.h"

#include <assert.h>
#include <math.h>

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size);

typedef struct reading {
    lockstep_fromjson_status status;
    lockstep_value value;
    lockstep_fromjson_error error;
} reading;

static reading read_as(lockstep_arena *arena, lockstep_text text, lockstep_fromjson_dialect dialect,
                       bool borrow) {
    reading result = {0};
    lockstep_fromjson_options options = {.dialect = dialect, .borrow_text = borrow};
    result.status = lockstep_fromjson(arena, text.data, text.length, &options, &result.value, &result.error);
    return result;
}

static lockstep_text message_of(const reading *self) {
    return ls_text(self->error.message, self->error.message_length);
}

static void print_string(ls_buffer *out, const char *text, size_t length) {
    ls_buffer_append_byte(out, '"');
    fromjson_append_escaped(out, text, length, '"');
    ls_buffer_append_byte(out, '"');
}

static void print_number(ls_buffer *out, double number) {
    if (signbit(number)) ls_buffer_append_byte(out, '-');
    if (!isfinite(number)) {
        ls_buffer_append_string(out, isnan(number) ? "NaN" : "Infinity");
        return;
    }
    // With an exponent, so that it is not read back as an integer, which would be truncated.
    ls_decimal decimal = ls_decimal_shortest(number);
    ls_decimal_append_scientific(out, &decimal, 'e', 1);
}

// Prints so that two values are equal just if their texts are. Each key must find its own member.
static void print_value(ls_buffer *out, lockstep_value value) {
    assert(value.tag == 0);
    bool object = value.kind == LOCKSTEP_KIND_OBJECT;
    switch (value.kind) {
    case LOCKSTEP_KIND_NULL: ls_buffer_append_string(out, "null"); return;
    case LOCKSTEP_KIND_BOOLEAN: ls_buffer_append_string(out, value.as.boolean ? "true" : "false"); return;
    case LOCKSTEP_KIND_NUMBER: print_number(out, value.as.number); return;
    case LOCKSTEP_KIND_STRING: print_string(out, value.as.string, value.length); return;
    default: break;
    }
    ls_buffer_append_byte(out, object ? '{' : '[');
    for (size_t i = 0; i < value.length; i++) {
        if (i > 0) ls_buffer_append_byte(out, ',');
        if (object) {
            const lockstep_member *member = &value.as.members[i];
            assert(lockstep_value_get(value, member->key, member->key_length) == &member->value);
            print_string(out, member->key, member->key_length);
            ls_buffer_append_byte(out, ':');
        }
        print_value(out, object ? value.as.members[i].value : value.as.items[i]);
    }
    ls_buffer_append_byte(out, object ? '}' : ']');
}

// The printed value, or the message.
static lockstep_text describe(lockstep_arena *arena, const reading *self) {
    if (self->status != LOCKSTEP_FROMJSON_OK) return message_of(self);
    ls_buffer out = {0};
    print_value(&out, self->value);
    lockstep_value copy;
    bool kept = lockstep_value_string_copy(arena, out.data, out.length, &copy);
    assert(kept && !out.failed);
    ls_buffer_free(&out);
    return ls_text(copy.as.string, copy.length);
}

static lockstep_text check_answer(lockstep_arena *arena, lockstep_text input, const reading *self) {
    lockstep_text described = describe(arena, self);
    assert(!ls_utf8_is_valid(input) || ls_utf8_is_valid(described));
    if (self->status != LOCKSTEP_FROMJSON_OK) {
        assert(self->status == LOCKSTEP_FROMJSON_INVALID && self->error.offset <= input.length);
        assert(described.length > 0 && described.data[described.length] == '\0');
    }
    return described;
}

// The quick reader changes nothing.
static void check_full_reading(lockstep_arena *arena, lockstep_text input, lockstep_fromjson_dialect dialect,
                               lockstep_text expected) {
    reading full = {0};
    lockstep_fromjson_options options = {.dialect = dialect, .borrow_text = true};
    full.status = fromjson_read(arena, input, &options, false, &full.value, &full.error);
    assert(ls_text_equal(describe(arena, &full), expected));
}

// A tight budget stops the reading or changes nothing.
static void check_budget(lockstep_arena *arena, lockstep_text input, lockstep_fromjson_dialect dialect,
                         lockstep_text expected) {
    lockstep_budget budget = {.max_depth = 8, .max_steps = 300, .max_bytes = 1024 + 16 * input.length};
    lockstep_arena *tight = lockstep_arena_new(NULL, &budget);
    reading bounded = read_as(tight, input, dialect, false);
    assert(bounded.status == LOCKSTEP_FROMJSON_STOPPED ? bounded.error.stop != LOCKSTEP_STOP_NONE
                                                       : ls_text_equal(describe(arena, &bounded), expected));
    lockstep_arena_free(tight);
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size) {
    lockstep_text input = ls_text((const char *)data, size);
    lockstep_arena *arena = lockstep_arena_new(NULL, NULL);
    reading legacy = read_as(arena, input, LOCKSTEP_FROMJSON_LEGACY, true);
    reading next = read_as(arena, input, LOCKSTEP_FROMJSON_NEXT, true);
    reading strict = read_as(arena, input, LOCKSTEP_FROMJSON_STRICT, true);
    lockstep_text described = check_answer(arena, input, &legacy);
    check_budget(arena, input, LOCKSTEP_FROMJSON_LEGACY, described);
    lockstep_text strictly_described = check_answer(arena, input, &strict);
    check_budget(arena, input, LOCKSTEP_FROMJSON_STRICT, strictly_described);
    if (legacy.status == LOCKSTEP_FROMJSON_OK)
        check_full_reading(arena, input, LOCKSTEP_FROMJSON_LEGACY, described);
    if (strict.status == LOCKSTEP_FROMJSON_OK)
        check_full_reading(arena, input, LOCKSTEP_FROMJSON_STRICT, strictly_described);

    // The newer engine changes only messages.
    assert(next.status == legacy.status && next.error.offset == legacy.error.offset);
    if (legacy.status == LOCKSTEP_FROMJSON_OK) {
        assert(ls_text_equal(describe(arena, &next), described));
        reading again = read_as(arena, described, LOCKSTEP_FROMJSON_LEGACY, true);
        assert(again.status == LOCKSTEP_FROMJSON_OK && ls_text_equal(describe(arena, &again), described));
    }

    // Json.NET reads all JSON that is within its two limits.
    if (strict.status == LOCKSTEP_FROMJSON_OK) {
        assert(legacy.status == LOCKSTEP_FROMJSON_OK
                   ? legacy.value.kind == strict.value.kind && legacy.value.length == strict.value.length
                   : ls_text_starts_with(described, LS_TEXT("The reader's MaxDepth")) ||
                         ls_text_starts_with(described, LS_TEXT("JSON integer")));
    }
    lockstep_arena_free(arena);
    return 0;
}
