#include "collation.h"

#include "base/text.h"
#include "base/utf8.h"
#include "base/vector.h"

#include <stdlib.h>

enum {
    IGNORED = 1,
    EXTENDS = 2,  // it is one with the character before it
    PREPENDS = 4, // and this, with the one after it
    ACCENT = 8
};

typedef struct flag_run {
    uint32_t first, last;
    uint8_t flags;
} flag_run;

static int place_in_run(const void *key, const void *element) {
    uint32_t code_point = *(const uint32_t *)key;
    const flag_run *run = element;
    return (code_point > run->last) - (code_point < run->first);
}

static unsigned look_up(uint32_t code_point) {
    enum { I = IGNORED, E = EXTENDS, P = PREPENDS, A = ACCENT };
    static const flag_run runs[] = {
#include "collation_table.inc"
    };
    const flag_run *run = bsearch(&code_point, runs, LS_COUNT(runs), sizeof *runs, place_in_run);
    return run ? run->flags : 0;
}

// The flags of the character at `*at`, which is passed. 0 at the end.
static inline unsigned take(lockstep_text text, size_t *at) {
    if (*at == text.length) return 0;
    ls_rune rune = ls_utf8_decode(text.data + *at, text.length - *at);
    *at += rune.length;
    return rune.code_point >= ' ' && rune.code_point <= '~' ? 0 : look_up(rune.code_point);
}

// Passes `part`, and the ignored characters before each of its own.
static inline bool match(lockstep_text text, size_t *at, const char *part) {
    while (*part) {
        if (*at < text.length && text.data[*at] == *part) {
            ++*at;
            part++;
        } else if (!(take(text, at) & IGNORED)) {
            return false;
        }
    }
    return true;
}

static bool follows_prepending(lockstep_text text, size_t at) {
    if (at == 0 || (unsigned char)text.data[at - 1] < 0x80) return false;
    do {
        at--;
    } while (at > 0 && ls_utf8_is_continuation(text.data[at]));
    return take(text, &at) & PREPENDS;
}

static inline bool is_extended(lockstep_text text, size_t at) {
    unsigned flags = 0;
    do {
        flags = take(text, &at) & (IGNORED | EXTENDS);
    } while (flags == (IGNORED | EXTENDS));
    return flags == EXTENDS;
}

static bool opens(lockstep_text text, size_t start) {
    size_t end = start + 1;
    return match(text, &end, "{{") && !is_extended(text, end) && !follows_prepending(text, start);
}

size_t wf_find_opener(lockstep_text text, size_t from) {
    for (; from < text.length; from += LS_VECTOR_SIZE) {
        ls_vector bytes = ls_vector_load_before(text.data + from, text.data + text.length);
        for (unsigned found = ls_vector_bits(bytes == '$'); found; found &= found - 1) {
            size_t start = from + (size_t)__builtin_ctz(found);
            const char *dollar = text.data + start;
            if (text.length - start < 3 || (dollar[1] >= ' ' && dollar[1] < '{')) continue;
            // Nearly always, there is nothing but ASCII around.
            bool is_plain = text.length - start > 3 && memcmp(dollar, "${{ ", 4) == 0 &&
                            (!start || (unsigned char)dollar[-1] < 0x80);
            if (is_plain || opens(text, start)) return start;
        }
    }
    return text.length;
}

// The next character that is not ignored, which is passed. Empty at the end.
static lockstep_text take_significant(lockstep_text text, size_t *at) {
    size_t start = *at;
    while (take(text, at) & IGNORED) start = *at;
    return ls_text_slice(text, start, *at);
}

bool wf_collated_starts_with(lockstep_text text, lockstep_text prefix) {
    size_t at = 0;
    size_t prefix_at = 0;
    for (lockstep_text wanted; (wanted = take_significant(prefix, &prefix_at)).length;)
        if (!ls_text_equal(take_significant(text, &at), wanted)) return false;
    return !(take(text, &at) & ACCENT);
}
