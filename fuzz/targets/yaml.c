// Reads the input, and checks what must hold of any answer.
#include "base/buffer.h"
#include "base/utf8.h"
#include "target.h"
#include "yaml/direct.h"

#include <assert.h>
#include <math.h>

// Small enough that aliases cannot slow the fuzzer down.
static const lockstep_yaml_options roomy = {.budget = {.max_depth = 200, .max_steps = 50000}};

static void check_string(lockstep_text text) {
    assert(ls_utf8_is_valid(text));
}

static void check_value(const lockstep_yaml_value *value) {
    lockstep_yaml_kind kind = lockstep_yaml_kind_of(value);
    assert(isfinite(lockstep_yaml_number(value)));
    check_string(lockstep_yaml_string(value));
    size_t below = 0;
    for (size_t i = 0; i < lockstep_yaml_count(value); i++) {
        const lockstep_yaml_value *item = lockstep_yaml_item(value, i);
        lockstep_text key = lockstep_yaml_key(value, i);
        check_string(key);
        assert(kind == LOCKSTEP_YAML_ARRAY || lockstep_yaml_find(value, key.data, key.length) == item);
        check_value(item);
        if (lockstep_yaml_depth(item) > below) below = lockstep_yaml_depth(item);
    }
    // The value of a key that lost to an equal one counts towards the depth too.
    assert(kind >= LOCKSTEP_YAML_ARRAY ? lockstep_yaml_depth(value) > below : !lockstep_yaml_depth(value));
}

static bool collect(void *buffer, const char *bytes, size_t length) {
    ls_buffer_append(buffer, bytes, length);
    return true;
}

// Appends the JSON or the message. False if the budget ran out.
static bool describe(const lockstep_yaml *yaml, lockstep_text input, ls_buffer *out) {
    const lockstep_yaml_error *error = lockstep_yaml_failure(yaml);
    assert(!error != !lockstep_yaml_root(yaml));
    if (error) {
        assert(error->line <= input.length + 2 && error->message.data[error->message.length] == '\0');
        ls_buffer_append_text(out, error->message);
    } else {
        check_value(lockstep_yaml_root(yaml));
        lockstep_stop stop = lockstep_yaml_write_json(lockstep_yaml_root(yaml), collect, out, NULL);
        assert(!stop);
    }
    return !error || !error->stop;
}

static bool is_same_value(const yaml_value *a, const yaml_value *b) {
    if (a->type != b->type || a->count != b->count || a->depth != b->depth || a->flags != b->flags)
        return false;
    if (a->type == TYPE_STRING) return ls_text_equal(yaml_text_of(a), yaml_text_of(b));
    if (a->type < TYPE_ARRAY) return a->unsigned_integer == b->unsigned_integer;
    for (size_t i = 0; i < a->count; i++) {
        if (a->type == TYPE_OBJECT && !is_same_value(&a->members[i].key, &b->members[i].key)) return false;
        if (!is_same_value(yaml_child(a, i), yaml_child(b, i))) return false;
    }
    return true;
}

// Deletes `other`. False if its budget ran out.
static bool assert_same(const lockstep_yaml *given, lockstep_yaml *other) {
    const lockstep_yaml_error *error = lockstep_yaml_failure(given);
    const lockstep_yaml_error *other_error = lockstep_yaml_failure(other);
    if (other_error) {
        assert(other_error->stop || (error && error->line == other_error->line &&
                                     ls_text_equal(error->message, other_error->message)));
    } else {
        assert(!error && is_same_value(lockstep_yaml_root(given), lockstep_yaml_root(other)));
    }
    bool answered = !other_error || !other_error->stop;
    lockstep_yaml_delete(other);
    return answered;
}

// JSON is YAML, but for long keys, -0, and characters that YAML refuses or folds. No message is JSON.
static bool reads_back(lockstep_text json) {
    if (json.length > 1000 || ls_text_starts_with(json, LS_TEXT("failed")) ||
        ls_utf8_ascii_prefix(json) < json.length)
        return false;
    return !memmem(json.data, json.length, "-0", 2);
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size) {
    static const lockstep_yaml_options tight = {
        .budget = {.max_depth = 4, .max_steps = 300, .max_bytes = 24000}, .max_expansion = 1000};
    lockstep_text input = ls_text((const char *)data, size);
    char storage[2][1024];
    ls_buffer first = ls_buffer_over(NULL, storage[0], sizeof storage[0]);
    ls_buffer second = ls_buffer_over(NULL, storage[1], sizeof storage[1]);
    lockstep_yaml *yaml = yaml_parse(input, &roomy, false);
    if (describe(yaml, input, &first)) {
        lockstep_text answer = ls_buffer_text(&first);
        check_string(answer);
        // The quick reader changes nothing, and a tight budget stops the reading or changes nothing.
        if (!assert_same(yaml, yaml_parse(input, &tight, true)))
            assert_same(yaml, yaml_parse(input, &roomy, true));
        if (reads_back(answer)) {
            lockstep_yaml *again = lockstep_yaml_parse(answer.data, answer.length, &roomy);
            if (describe(again, answer, &second)) assert(ls_text_equal(ls_buffer_text(&second), answer));
            lockstep_yaml_delete(again);
        }
    }
    lockstep_yaml_delete(yaml);
    ls_buffer_free(&first);
    ls_buffer_free(&second);
    return 0;
}
