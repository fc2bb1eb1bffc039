// Text on its way into HTML or JSON, and \u escapes on their way in.
#ifndef LOCKSTEP_TEMPLATE_ESCAPE_H
#define LOCKSTEP_TEMPLATE_ESCAPE_H

#include "base/buffer.h"

void ls_tpl_append_html(ls_buffer *out, lockstep_text text);

// A quoted JSON string, in which invalid bytes become U+FFFD. `for_script` also escapes what could end
// a script element or a line in one, as the function `json` does.
void ls_tpl_append_json_string(ls_buffer *out, lockstep_text text, bool for_script);

// Reads the \uXXXX at `at`, and after a high surrogate a low one too. Returns the length read, or 0 if
// there is no such escape. An unpaired surrogate is given as it is.
size_t ls_tpl_read_unicode_escape(lockstep_text text, size_t at, uint32_t *code_point);

#endif
