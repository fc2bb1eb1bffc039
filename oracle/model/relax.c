#include "model/relax.h"

#include "base/number.h"

#include <inttypes.h>
#include <math.h>
#include <stddef.h>

#define ULPS_WORD "ulps="

enum { MAX_ULPS_DIGITS = 12 };

static const struct {
    const char *word;
    size_t member;
} switches[] = {{"numbers", offsetof(relaxations, numbers)},
                {"key-order", offsetof(relaxations, key_order)},
                {"error-text", offsetof(relaxations, error_text)},
                {"shared-crashes", offsetof(relaxations, shared_crashes)}};

static size_t skip_digits(lockstep_text text, size_t at) {
    while (at < text.length && ls_is_digit(text.data[at])) at++;
    return at;
}

static bool add_rule(relaxations *self, lockstep_text word) {
    for (size_t i = 0; i < LS_COUNT(switches); i++)
        if (ls_text_is(word, switches[i].word)) return *((bool *)self + switches[i].member) = true;
    size_t start = strlen(ULPS_WORD);
    if (!ls_text_starts_with(word, LS_TEXT(ULPS_WORD)) || skip_digits(word, start) < word.length ||
        word.length > start + MAX_ULPS_DIGITS)
        return false;
    self->ulps = 0;
    for (size_t at = start; at < word.length; at++)
        self->ulps = 10 * self->ulps + (uint64_t)(word.data[at] - '0');
    return self->ulps > 0;
}

const char *relaxations_add(relaxations *self, const char *words, ls_arena *arena) {
    for (lockstep_text word; words_next(&words, &word);)
        if (!add_rule(self, word))
            return arena_format(arena,
                                "'%s' is not one of the rules: ulps=N (1 to %d digits), numbers, key-order, "
                                "error-text and shared-crashes",
                                text_preview(word).text, MAX_ULPS_DIGITS);
    return NULL;
}

const char *relaxations_words(const relaxations *self, ls_arena *arena) {
    if (!relaxes_anything(self)) return NULL;
    ls_buffer out = harness_buffer();
    if (self->ulps) ls_buffer_format(&out, "," ULPS_WORD "%" PRIu64, self->ulps);
    for (size_t i = 0; i < LS_COUNT(switches); i++)
        if (*((const bool *)self + switches[i].member)) ls_buffer_format(&out, ",%s", switches[i].word);
    return arena_take(arena, &out).data + 1;
}

// Neighbouring doubles get neighbouring places.
static uint64_t place_of(double value) {
    const uint64_t sign = UINT64_C(1) << 63;
    uint64_t bits = 0;
    memcpy(&bits, &value, sizeof bits);
    return bits & sign ? sign - (bits ^ sign) : sign + bits;
}

bool numbers_are_near(double a, double b, uint64_t ulps) {
    uint64_t ours = place_of(a);
    uint64_t theirs = place_of(b);
    return isfinite(a) && isfinite(b) && (ours > theirs ? ours - theirs : theirs - ours) <= ulps;
}

static bool has_at(lockstep_text text, size_t at, const char *set) {
    return at < text.length && ls_is_one_of(text.data[at], set);
}

// Whether the byte before `at` makes what follows part of a word. The letter of an escape, as in \n, does
// not.
static bool continues_word(lockstep_text text, size_t at) {
    if (at == 0) return false;
    bool follows_escape = at > 1 && text.data[at - 2] == '\\' && ls_is_one_of(text.data[at - 1], "nrt");
    return text.data[at - 1] == '.' || (ls_is_word_byte(text.data[at - 1]) && !follows_escape);
}

// The end of the number that starts at `start`, which is `start` itself if none does.
static size_t number_end(lockstep_text text, size_t start) {
    if (continues_word(text, start)) return start;
    size_t first = start + has_at(text, start, "-");
    size_t end = skip_digits(text, first);
    if (end == first || (text.data[first] == '0' && end > first + 1)) return start;
    if (has_at(text, end, ".") && skip_digits(text, end + 1) > end + 1) end = skip_digits(text, end + 1);
    size_t exponent = end + 1 + has_at(text, end + 1, "+-");
    if (has_at(text, end, "eE") && skip_digits(text, exponent) > exponent) end = skip_digits(text, exponent);
    size_t next = end + has_at(text, end, ".");
    return next < text.length && ls_is_word_byte(text.data[next]) ? start : end;
}

static double value_between(lockstep_text text, size_t start, size_t end) {
    double value = 0;
    ls_number_parse(ls_text_slice(text, start, end), &value);
    return value;
}

bool texts_are_near(lockstep_text a, lockstep_text b, uint64_t ulps) {
    size_t ours = 0;
    size_t theirs = 0;
    while (ours < a.length && theirs < b.length) {
        size_t our_end = number_end(a, ours);
        size_t their_end = number_end(b, theirs);
        if (our_end > ours && their_end > theirs &&
            numbers_are_near(value_between(a, ours, our_end), value_between(b, theirs, their_end), ulps)) {
            ours = our_end;
            theirs = their_end;
        } else if (a.data[ours++] != b.data[theirs++]) {
            return false;
        }
    }
    return ours == a.length && theirs == b.length;
}
