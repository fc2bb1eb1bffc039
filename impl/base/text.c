#include "base/text.h"

size_t ls_text_find(lockstep_text text, size_t from, lockstep_text part) {
    const char *found =
        from < text.length ? memmem(text.data + from, text.length - from, part.data, part.length) : NULL;
    return found ? (size_t)(found - text.data) : text.length;
}
