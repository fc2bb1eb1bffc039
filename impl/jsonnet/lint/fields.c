// Says whether sets of fields have given names. A set is never built, since a long sum of objects would take
// the square of its length. Instead the merges are replayed for 64 names at a time, with a bit for each.
#include "jsonnet/lint/types.h"

enum { NAMES_AT_ONCE = 64 };

// `bits` has each selector's bit, plus one, or 0.
static void replay(jlint_graph *self, const uint8_t *bits) {
    jlint_step(self->linter, (self->cells.count + self->parts.count + self->merges.count) / 16);
    uint64_t *masks = self->field_masks;
    for (size_t set = 0; set < self->cells.count; set++) {
        jlint_cell cell = self->cells.items[set];
        masks[set] = 0;
        for (size_t i = 0; cell.role == JLINT_VALUE && i < cell.count; i++) {
            uint8_t bit = bits[self->parts.items[cell.first + i].selector];
            if (bit) masks[set] |= (uint64_t)1 << (bit - 1);
        }
    }
    for (size_t i = 0; i < self->merges.count; i++)
        masks[self->merges.items[i].into] |= masks[self->merges.items[i].from];
}

void jlint_answer(jlint_graph *self, jlint_question *questions, size_t count) {
    uint8_t *bits = NULL;
    for (size_t first = 0, end = 0; first < count; first = end) {
        if (!bits) bits = jlint_allocate(self->linter, JLINT_FIRST_FIELD + self->linter->names.count, 1);
        uint8_t names = 0;
        for (; end < count && names < NAMES_AT_ONCE; end++) {
            jlint_question *question = &questions[end];
            question->answer = jlint_last_part(self, question->field_set, question->selector);
            if (!question->answer && !bits[question->selector]) bits[question->selector] = ++names;
        }
        if (!names) return;
        if (!self->field_masks)
            self->field_masks = jlint_allocate(self->linter, self->cells.count, sizeof(uint64_t));
        replay(self, bits);
        for (jlint_question *question = questions + first; question < questions + end; question++)
            if (!question->answer)
                question->answer =
                    self->field_masks[question->field_set] >> (bits[question->selector] - 1) & 1;
        for (size_t i = first; i < end; i++) bits[questions[i].selector] = 0;
    }
}
