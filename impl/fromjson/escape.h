// Strings as Json.NET writes them.
#ifndef FROMJSON_ESCAPE_H
#define FROMJSON_ESCAPE_H

#include "base/buffer.h"

// Appends what goes between two `quote` characters, which are not written.
void fromjson_append_escaped(ls_buffer *out, const char *text, size_t length, char quote);

#endif
