// Removing comments, all gaps, or everything except comments.
#include "jsonnet/format/document.h"

// Comments that end a line of code are not kept.
static void collect_comments(ls_buffer *fillers, jfmt_gap gap) {
    for (size_t i = 0; i < gap.count; i++) {
        jfmt_filler kept[] = {{.kind = gap.fillers[i].kind, .comment = gap.fillers[i].comment},
                              {.kind = JFMT_LINE_END}};
        if (kept->kind != JFMT_LINE_END)
            ls_buffer_append(fillers, kept, kept->kind == JFMT_INLINE ? sizeof kept : sizeof *kept);
    }
}

static void strip(jfmt *self, jfmt_part *part) {
    for (size_t i = 0; i < part->count; i++)
        if (part->parts[i]) strip(self, part->parts[i]);
    if (!jfmt_is_token(part) || part->flags & JFMT_SEALED) return;
    if (self->options.strip == LOCKSTEP_JSONNET_STRIP_ALL_BUT_COMMENTS)
        collect_comments(&self->scratch, part->gap);
    jfmt_strip_gap(self, &part->gap);
}

void jfmt_strip(jfmt *self) {
    strip(self, self->root);
    strip(self, self->end);
    if (self->options.strip != LOCKSTEP_JSONNET_STRIP_ALL_BUT_COMMENTS) return;
    lockstep_text fillers = jfmt_keep_scratch(self, 0);
    self->root = jfmt_new_token(self, LS_TEXT("null"), JFMT_FIRST);
    self->root->gap = (jfmt_gap){(jfmt_filler *)fillers.data, fillers.length / sizeof(jfmt_filler)};
}
