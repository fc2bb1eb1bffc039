// The numeric conversions of std.format. Go computes their digits in floating point, so they are not
// printf's: '%.2f' % 1.005 rounds a product, and '%d' % 1e23 divides by ten 23 times.
#ifndef LOCKSTEP_JSONNET_STD_FORMAT_NUMBER_H
#define LOCKSTEP_JSONNET_STD_FORMAT_NUMBER_H

#include "jsonnet/runtime/runtime.h"

typedef struct jstd_number_style {
    char conversion; // one of d o x e f g
    bool capitals;
    bool alternate;
    char positive_sign; // '+', ' ' or NUL
    double zero_width;  // the width to fill with zeros
    double precision;
    size_t frames; // how far down Go starts to add zeros
} jstd_number_style;

void jstd_append_formatted(jn_vm *vm, ls_buffer *out, double number, const jstd_number_style *style);

// Widens what was written from `start` on by `missing` bytes, rounded up, in front of it. Go pads by
// recursion, `frames` down, so a width of some hundreds overflows the stack.
void jstd_pad(jn_vm *vm, ls_buffer *out, size_t start, char filler, double missing, size_t frames);

#endif
