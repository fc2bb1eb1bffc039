// Strings and numbers as Go and go-jsonnet read and write them.
#ifndef LOCKSTEP_BASE_GO_TEXT_H
#define LOCKSTEP_BASE_GO_TEXT_H

#include "base/buffer.h"

// As Go reads a string's characters: with U+FFFD for each byte that is not valid UTF-8.
void ls_go_append_repaired(ls_buffer *out, lockstep_text text);

// As strconv.IsPrint: not a control character, a format mark or a space other than U+0020.
bool ls_go_is_printable(uint32_t code_point);

// As strconv.Quote, %q and %#v write a string. Invalid bytes become \xff.
void ls_go_append_quoted(ls_buffer *out, lockstep_text text);

// As Go words a failed file operation: "open PATH: no such file or directory". `cause` is an errno.
void ls_go_append_file_error(ls_buffer *out, const char *operation, lockstep_text path, int cause);

// As base64.StdEncoding decodes, into room for three quarters of the text. Returns the byte that Go blames,
// or SIZE_MAX. Nettle's decoder allows other white space, refuses stray bits, and does not say where it
// failed.
size_t ls_go_decode_base64(lockstep_text text, char *bytes, size_t *length);

// Valid UTF-8 in quotes, and a finite number, as they stand in the jsonnet command's output.
void ls_jsonnet_append_string(ls_buffer *out, lockstep_text text);
void ls_jsonnet_append_number(ls_buffer *out, double value);

#endif
