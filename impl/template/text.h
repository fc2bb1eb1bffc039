// The text between tags, once standalone lines and the backslashes of escapes are gone.
#ifndef LOCKSTEP_TEMPLATE_TEXT_H
#define LOCKSTEP_TEMPLATE_TEXT_H

#include "template/tree.h"

// Sets each tag's `text` and `text_span`. `escapes` are the backslashes' offsets, in order, and `joined`
// is working memory.
bool ls_tpl_attach_texts(lockstep_template *parsed, const uint32_t *escapes, size_t escape_count,
                         ls_buffer *joined);

// A copy in the template's arena, followed by the padding. Its `data` is NULL on failure.
lockstep_text ls_tpl_keep_text(lockstep_template *parsed, lockstep_text text);

#endif
