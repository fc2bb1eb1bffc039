#include "sides/lapses.h"

#include "os/console.h"

#include <stdatomic.h>
#include <stdlib.h>

static atomic_bool has_noted;

lapse *lapses_find(const lapse_list *self, const char *kind) {
    for (lapse *next = self->items; next < LIST_END(self); next++)
        if (strcmp(next->kind, kind) == 0) return next;
    return NULL;
}

void lapses_add(lapse_list *self, const lapse *added) {
    lapse *same = lapses_find(self, added->kind);
    if (same) {
        same->count += added->count;
        return;
    }
    if (!self->count) self->arena = harness_arena();
    ls_arena *arena = &self->arena;
    *LIST_ADD(self) = (lapse){arena_format(arena, "%s", added->kind), added->count,
                              answer_copy(&added->failure, arena),    request_copy(&added->asked, arena),
                              ls_arena_text(arena, added->requests),  added->answered};
}

void lapses_move(lapse_list *self, lapse_list *from) {
    for (size_t i = 0; i < from->count; i++) lapses_add(self, &from->items[i]);
    lapses_free(from);
}

void lapses_free(lapse_list *self) {
    if (self->count) ls_arena_free(&self->arena);
    free(self->items);
    *self = (lapse_list){0};
}

void lapses_note(const lapse_list *self, const char *side_name) {
    for (const lapse *next = self->items; next < LIST_END(self); next++) {
        note("%s failed %s time%s, and no single input repeats it; first after %s answers:", side_name,
             grouped(next->count).text, next->count == 1 ? "" : "s", grouped(next->answered).text);
        note_log(next->failure.fields[FIELD_MESSAGE]);
        has_noted = true;
    }
}

bool lapses_were_noted(void) {
    return has_noted;
}
