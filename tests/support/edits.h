// Small random edits of a text, for tests that compare a quick path with the full one.
#ifndef LOCKSTEP_TESTS_EDITS_H
#define LOCKSTEP_TESTS_EDITS_H

#include "base/buffer.h"
#include "base/random.h"

#include <stdlib.h>

// `text` with up to three short runs deleted, or replaced by one of the `pieces` or by a run from elsewhere
// in it. The caller frees the result, which has no terminator and no spare room, so ASan sees a read past its
// end.
static inline lockstep_text test_edited(ls_random *random, const char *text, const char *const *pieces,
                                        size_t piece_count) {
    ls_buffer now = {0};
    ls_buffer_append_string(&now, text);
    for (size_t edits = ls_random_below(random, 4); edits > 0 && now.length > 0; edits--) {
        size_t at = ls_random_below(random, now.length);
        size_t from = ls_random_below(random, now.length);
        size_t end = at + ls_random_below(random, 3);
        size_t choice = ls_random_below(random, 8);
        ls_buffer next = {0};
        ls_buffer_append(&next, now.data, at);
        if (choice == 0)
            ls_buffer_append(&next, now.data + from, ls_random_below(random, now.length - from) % 40);
        if (choice > 1) ls_buffer_append_string(&next, pieces[ls_random_below(random, piece_count)]);
        if (end < now.length) ls_buffer_append(&next, now.data + end, now.length - end);
        ls_buffer_free(&now);
        now = next;
    }
    char *exact = malloc(now.length + !now.length);
    if (!exact) abort();
    lockstep_text edited = ls_text(memcpy(exact, now.data, now.length), now.length);
    ls_buffer_free(&now);
    return edited;
}

#endif
