// Text on its way into HTML or JSON, and \u escapes on their way in.
#ifndef LOCKSTEP_TEMPLATE_ESCAPE_H
#define LOCKSTEP_TEMPLATE_ESCAPE_H

#include "base/buffer.h"
#include "base/vector.h"

enum { TPL_LONGEST_ENTITY = 6 };

// The room that escaping `length` bytes needs.
static inline size_t tpl_html_room(size_t length) {
    return length * TPL_LONGEST_ENTITY + LS_VECTOR_SIZE;
}

// Writes the text from `from` to `end` as HTML, and returns where that ends.
static inline __attribute__((always_inline)) char *tpl_write_html(char *to, const char *from,
                                                                  const char *end) {
    // The five characters differ in their last five bits.
    static const struct {
        char text[7];
        uint8_t length;
    } entities[32] = {['&' & 31] = {"&amp;", 5},
                      ['<' & 31] = {"&lt;", 4},
                      ['>' & 31] = {"&gt;", 4},
                      ['"' & 31] = {"&quot;", 6},
                      ['\'' & 31] = {"&#39;", 5}};
    for (;; from += LS_VECTOR_SIZE, to += LS_VECTOR_SIZE) {
        ls_vector bytes = ls_vector_load_before(from, end);
        ls_vector_store(to, bytes);
        // & and ' differ in one bit, and so do < and >.
        unsigned marks = ls_vector_bits(((bytes | 1) == '\'') | ((bytes | 2) == '>') | (bytes == '"'));
        // Each entity moves the rest of the vector along.
        for (; marks; marks &= marks - 1) {
            size_t at = (unsigned)__builtin_ctz(marks);
            size_t mark = from[at] & 31;
            memcpy(to + at, &entities[mark], sizeof entities[mark]);
            to += entities[mark].length - 1;
            ls_vector_store(to + at + 1, ls_vector_load_before(from + at + 1, end));
        }
        if (end - from <= LS_VECTOR_SIZE) return to + (end - from);
    }
}

void ls_tpl_append_html(ls_buffer *out, lockstep_text text);

// A quoted JSON string, in which invalid bytes become U+FFFD. `for_script` also escapes what could end
// a script element or a line in one, as the function `json` does.
void ls_tpl_append_json_string(ls_buffer *out, lockstep_text text, bool for_script);

// Reads the \uXXXX at `at`, and after a high surrogate a low one too. Returns the length read, or 0 if
// there is no such escape. An unpaired surrogate is given as it is.
size_t ls_tpl_read_unicode_escape(lockstep_text text, size_t at, uint32_t *code_point);

#endif
