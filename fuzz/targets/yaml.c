// Reads the input, and checks what must hold of any answer.
#include "base/buffer.h"
#include "base/utf8.h"
#include "target.h"

#include <lockstep/yaml.h>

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
static bool describe(lockstep_text input, const lockstep_yaml_options *options, ls_buffer *out) {
    lockstep_yaml *yaml = lockstep_yaml_parse(input.data, input.length, options);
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
    bool answered = !error || !error->stop;
    lockstep_yaml_delete(yaml);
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
    ls_buffer first = {0};
    ls_buffer second = {0};
    if (describe(input, &roomy, &first)) {
        lockstep_text answer = ls_buffer_text(&first);
        check_string(answer);
        // A tight budget stops the reading or changes nothing.
        if (describe(input, &tight, &second)) assert(ls_text_equal(ls_buffer_text(&second), answer));
        ls_buffer_clear(&second);
        if (reads_back(answer) && describe(answer, &roomy, &second))
            assert(ls_text_equal(ls_buffer_text(&second), answer));
    }
    ls_buffer_free(&first);
    ls_buffer_free(&second);
    return 0;
}
