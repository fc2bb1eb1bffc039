#include "jsonnet/format/document.h"

void jfmt_stop(jfmt *self) {
    longjmp(self->stopped, 1);
}

jfmt_part *jfmt_new_token(jfmt *self, lockstep_text text, int flags) {
    jfmt_part *token = jfmt_allocate(self, 1, sizeof *token);
    *token = (jfmt_part){.kind = JFMT_TOKEN, .flags = flags, .text = text};
    return token;
}

jfmt_part *jfmt_new_group(jfmt *self, jfmt_kind kind, size_t count) {
    jfmt_part *group = jfmt_allocate(self, 1, sizeof *group + count * sizeof(jfmt_part *));
    *group = (jfmt_part){.kind = kind, .count = (uint32_t)count, .parts = (jfmt_part **)(group + 1)};
    memset(group->parts, 0, count * sizeof(jfmt_part *));
    return group;
}

lockstep_text jfmt_keep_scratch(jfmt *self, size_t base) {
    if (self->scratch.failed) jfmt_stop(self);
    lockstep_text text = ls_text_slice(ls_buffer_text(&self->scratch), base, self->scratch.length);
    self->scratch.length = base;
    return ls_text(memcpy(jfmt_allocate(self, text.length, 1), text.data, text.length), text.length);
}

lockstep_text jfmt_string_contents(const jfmt_part *string) {
    if (string->literal->quoting > JAST_SINGLE_QUOTED) return string->literal->text;
    return ls_text_slice(string->text, 1, string->text.length - 1);
}

bool jfmt_breaks_between_items(const jfmt_part *list) {
    for (size_t i = 1; i < jfmt_item_count(list); i++)
        if (jfmt_breaks(*jfmt_item(list, i))) return true;
    return false;
}
