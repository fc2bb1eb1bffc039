#include "names.h"

#include "base/text.h"
#include "base/utf8.h"
#include "base/word.h"
#include "lockstep/fromjson.h"

static uint32_t *other_entry(wf_names *self, lockstep_text name) {
    // No character's upper-case form is more than half as long again.
    char *folded = ls_arena_allocate(self->arena, name.length + name.length / 2 + LS_UTF8_MAX);
    if (!folded) return NULL;
    size_t length = 0;
    for (size_t at = 0; at < name.length;) {
        ls_rune rune = ls_utf8_decode(name.data + at, name.length - at);
        folded[length] = name.data[at]; // an embedder's values may hold any bytes
        length += rune.valid ? ls_utf8_encode(lockstep_fold(rune.code_point), folded + length) : 1;
        at += rune.length;
    }
    uint32_t *number = ls_table_find(&self->others, ls_text(folded, length));
    return number ? number
                  : ls_table_add(&self->others, self->arena, ls_text(folded, length), sizeof *number);
}

// The two bytes at each end, less their case. No wide character folds to ASCII, so equal names have one
// sketch.
static inline uint32_t sketch(lockstep_text name) {
    if (name.length < 2) return 0;
    uint32_t ends =
        (uint32_t)(ls_word_load_part(name.data, 2) | ls_word_load_part(name.data + name.length - 2, 2) << 16);
    uint32_t wide = ends & 0x80808080U;
    return ends | 0x20202020U | (wide - (wide >> 7));
}

uint32_t *wf_names_entry(wf_names *self, lockstep_text name) {
    uint32_t hash = sketch(name);
    size_t i = 0;
    for (; i < self->count; i++) {
        lockstep_text known = self->few[i].name;
        if (self->few[i].hash == hash &&
            lockstep_fold_equal(known.data, known.length, name.data, name.length))
            return &self->few[i].number;
    }
    if (i == WF_FEW_NAMES) return other_entry(self, name);
    self->count++;
    self->few[i].name = name;
    self->few[i].hash = hash;
    self->few[i].number = 0;
    return &self->few[i].number;
}
