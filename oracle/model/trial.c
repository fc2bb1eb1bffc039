#include "model/trial.h"

trial trial_copy(const trial *self, ls_arena *arena) {
    trial copy = *self;
    copy.asked = request_copy(&self->asked, arena);
    for (int i = IMPL; i <= AGAINST; i++) copy.answers[i] = answer_copy(&self->answers[i], arena);
    if (self->file) copy.file = ls_arena_text(arena, ls_text_of(self->file)).data;
    return copy;
}

const char *side_identity(const char *name) {
    size_t length = strlen(RECORDED_PREFIX);
    return strncmp(name, RECORDED_PREFIX, length) == 0 ? name + length : name;
}

bool are_same_pair(const char *const a[2], const char *const b[2]) {
    for (int i = IMPL; i <= AGAINST; i++)
        if (strcmp(a[IMPL], b[i]) == 0 && strcmp(a[AGAINST], b[!i]) == 0) return true;
    return false;
}
