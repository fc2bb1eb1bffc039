// Reproduces .NET 8's case folding and character categories, which decide which keys are equal and which bare
// names are valid. The tables hold data of the Unicode Character Database 15.0; see docs/credits.md.
#include "unicode.h"

#include <stdlib.h>

#include "base/unicode.h"
#include "base/utf8.h"
#include "lockstep/fromjson.h"

typedef struct category_run {
    uint16_t first;
    uint16_t last;
    uint8_t category;
} category_run;

static const ls_fold_run fold_runs[] = {
#include "fold_table.inc"
};

static const category_run category_runs[] = {
#include "category_table.inc"
};

static int place_in_category_run(const void *key, const void *element) {
    uint32_t code_point = *(const uint32_t *)key;
    const category_run *run = element;
    return (code_point > run->last) - (code_point < run->first);
}

uint32_t lockstep_fold(uint32_t code_point) {
    return ls_fold_by(fold_runs, sizeof fold_runs / sizeof *fold_runs, code_point);
}

fromjson_category fromjson_category_of(uint32_t code_point) {
    if (code_point < 0x80) {
        if (code_point >= '0' && code_point <= '9') return FROMJSON_DIGIT;
        return (code_point | 0x20) >= 'a' && (code_point | 0x20) <= 'z' ? FROMJSON_LETTER : FROMJSON_OTHER;
    }
    const category_run *run =
        bsearch(&code_point, category_runs, sizeof category_runs / sizeof *category_runs,
                sizeof *category_runs, place_in_category_run);
    return run == NULL ? FROMJSON_OTHER : (fromjson_category)run->category;
}

uint32_t fromjson_decode_wide(const char **at, const char *end) {
    ls_rune rune = ls_utf8_decode(*at, (size_t)(end - *at));
    uint32_t code_point = rune.valid ? rune.code_point : FROMJSON_STRAY_BYTE + (uint32_t)(unsigned char)**at;
    *at += rune.length;
    return code_point;
}
