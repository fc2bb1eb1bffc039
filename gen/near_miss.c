#include "gen/near_miss.h"

#include "base/hash.h"
#include "base/utf8.h"
#include "gen/edit.h"

enum { MAX_PIECE_LENGTH = 40 };

produced near_miss_pick(const produced *trace, size_t count, ls_random *random) {
    uint64_t salt = ls_random_next(random);
    uint64_t least = UINT64_MAX;
    size_t picked = 0;
    for (size_t i = 0, uses = 0; i < count; i++) {
        uint64_t lot = ls_hash_mix(salt, trace[i].item->id);
        if (lot > least) continue;
        uses = lot < least ? 1 : uses + 1;
        least = lot;
        if (ls_random_below(random, uses) == 0) picked = i;
    }
    return trace[picked];
}

// A stray character, one of the grammar's words, or a text of any of its rules.
static lockstep_text foreign_text(const grammar *rules, generator *pieces, ls_random *random) {
    size_t way = ls_random_below(random, 10);
    if (way < 2 && rules->words.count) return rules->words.items[ls_random_below(random, rules->words.count)];
    piece_order order = {.rule = way < 5 ? rules->own[ls_random_below(random, rules->own_count)]
                                         : grammar_find(rules, STRAY_RULE),
                         .max_length = MAX_PIECE_LENGTH};
    lockstep_text text = generator_piece(pieces, random, &order);
    return text.data ? text : LS_TEXT("");
}

// The character just below or above a range; the first character of a text counts as a range.
static void step_outside(ls_random *random, produced place, ls_buffer *text) {
    const grammar_item *item = place.item;
    ls_rune first = ls_utf8_decode(text->data + place.start, place.end - place.start);
    int64_t low = item->kind == ITEM_RANGE ? item->low : first.code_point;
    int64_t high = item->kind == ITEM_RANGE ? item->high : first.code_point;
    uint32_t outside = (uint32_t)(low > 0 && random_chance(random, 50) ? low - 1 : high + 1);
    char bytes[LS_UTF8_MAX] = {(char)outside};
    size_t length = item->is_byte ? 1 : ls_utf8_encode(outside, bytes);
    buffer_replace(text, place.start, place.start + first.length, ls_text(bytes, length));
}

static void double_text(produced place, ls_buffer *text) {
    size_t length = place.end - place.start;
    ls_buffer_append_repeated(text, ' ', length);
    memmove(text->data + place.end, text->data + place.start, text->length - length - place.start);
}

void near_miss_apply(const grammar *rules, generator *pieces, ls_random *random, produced place,
                     ls_buffer *text) {
    size_t way = ls_random_below(random, place.start < place.end ? 100 : 40);
    if (way < 4) place.start = place.end = way < 2 ? 0 : text->length;
    if (way < 40) {
        if (way >= 4 && way < 16) place.end = place.start;
        if (way >= 16 && way < 28) place.start = place.end;
        buffer_replace(text, place.start, place.end, foreign_text(rules, pieces, random));
        return;
    }
    bool is_terminal = place.item->kind == ITEM_TEXT || place.item->kind == ITEM_RANGE;
    if (way < 55 && is_terminal) {
        step_outside(random, place, text);
    } else if (way < 62 && is_terminal) {
        change_case(text->data + place.start, place.end - place.start, random);
    } else if (way < 82) {
        buffer_replace(text, place.start, place.end, LS_TEXT(""));
    } else if (way < 97) {
        double_text(place, text);
    } else {
        text->length = place.start;
    }
}
