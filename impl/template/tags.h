// Recognising a tag, and reading its body.
#ifndef LOCKSTEP_TEMPLATE_TAGS_H
#define LOCKSTEP_TEMPLATE_TAGS_H

#include "template/lexer.h"

static inline uint32_t tpl_skip_blanks(const tpl_parser *self, uint32_t at) {
    while (tpl_is_blank(self->source[at])) at++;
    return at;
}

// Whether a tag begins with an opening delimiter at `open_at`. If so, sets the kind and sigil of `tag`.
bool ls_tpl_recognise_tag(const tpl_parser *self, uint32_t open_at, tpl_tag *tag);

// Reads from after the sigil to after the closer.
bool ls_tpl_read_body(tpl_parser *self, tpl_tag *tag);

#endif
