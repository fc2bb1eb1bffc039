#include "gen/probe.h"

#include "base/hash.h"
#include "gen/edit.h"

enum {
    MAX_VARIETY = 256,      // which a recursive rule reaches
    MAX_RANGE_VARIETY = 32, // most characters of a wide range are alike
    VARIETY_PASSES = 24,    // each looks one rule deeper
};

// Weights

static uint64_t square_root(uint64_t value) {
    uint64_t root = 1;
    while ((root + 1) * (root + 1) <= value) root++;
    return root;
}

// Roughly, how many texts it takes to show all that `item` can do. An alternative weighs the square root of
// that: by equal weights the rich ones would be covered slowly, and by the number itself the poor ones.
static size_t weigh(grammar_item *item, const size_t *by_rule) {
    size_t variety = item->kind != ITEM_CHOICE;
    if (item->kind == ITEM_RULE) variety = by_rule[item->rule->index];
    if (item->kind == ITEM_RANGE) variety = (size_t)(item->high - item->low) + 1;
    if (item->kind == ITEM_RANGE && variety > MAX_RANGE_VARIETY) variety = MAX_RANGE_VARIETY;
    for (grammar_item *child = item->first; child; child = child->next) {
        size_t part = weigh(child, by_rule);
        child->weight = square_root(part) * WEIGHT_UNIT;
        variety += part - (item->kind == ITEM_SEQUENCE);
    }
    return variety < MAX_VARIETY ? variety : MAX_VARIETY;
}

void grammar_choose_weights(grammar *self, ls_arena *arena) {
    size_t *by_rule = ls_arena_array(arena, self->rule_count, sizeof *by_rule);
    for (size_t i = 0; i < self->rule_count; i++) by_rule[i] = 1;
    for (int pass = 0; pass < VARIETY_PASSES; pass++)
        for (grammar_rule *rule = self->rules; rule; rule = rule->next)
            by_rule[rule->index] = weigh(rule->body, by_rule);
}

// Counts and characters

probe_style probe_draw_style(ls_random *random) {
    uint64_t salt = ls_random_next(random);
    size_t way = ls_random_below(random, 12);
    return (probe_style){salt, way % 4 * 25, way < 4};
}

bool probe_omits(probe_style style, const grammar_item *optional) {
    return ls_hash_mix(style.salt, optional->id) % 100 < style.omitted_percent;
}

static uint32_t between(ls_random *random, uint32_t low, uint32_t high) {
    return low + (uint32_t)ls_random_below(random, high - low + 1);
}

uint32_t probe_character(const grammar_item *range, ls_random *random) {
    // Where UTF-8 and UTF-16 change their length, and what libraries take for a space, a mark or no
    // character.
    static const uint32_t awkward[] = {0x7F,   0x80,   0x85,   0x9F,   0xA0,    0xE9,    0xFF,    0x100,
                                       0x130,  0x301,  0x7FF,  0x800,  0x2028,  0x2029,  0xD7FF,  0xE000,
                                       0xFEFF, 0xFFFD, 0xFFFE, 0xFFFF, 0x10000, 0x1F600, 0x10FFFF};
    uint32_t low = (uint32_t)range->low;
    uint32_t high = (uint32_t)range->high;
    size_t way = ls_random_below(random, 100);
    if (way < 30) return way < 18 ? low : high;
    // Fields such as a month allow only their lower values, which a grammar seldom says.
    if (high - low < 10 && way < 65) return between(random, low, between(random, low, high));
    if (high < 0x80) return between(random, low, high);
    if (way < 60 && low < 0x7F) return between(random, low, 0x7E);
    uint32_t picked = awkward[ls_random_below(random, LS_COUNT(awkward))];
    if (way < 90 && picked >= low && picked <= high) return picked;
    return between(random, low, low + ((high - low) >> ls_random_below(random, high > 0xFF ? 12 : 1)));
}

size_t probe_count(const grammar_item *repetition, ls_random *random) {
    size_t low = (size_t)repetition->low;
    size_t room = repetition->kind == ITEM_REPEAT ? (size_t)repetition->high - low : SIZE_MAX;
    size_t way = ls_random_below(random, 1000);
    // What has little variety is most often white space, and more of it shows little.
    bool is_poor = repetition->kind == ITEM_SOME && repetition->first->weight <= 2 * WEIGHT_UNIT;
    if (way < (is_poor ? 650 : 300) || !room) return low;
    if (repetition->kind == ITEM_REPEAT && way < (room < 64 ? 600 : 350)) return low + room;
    size_t more = 1;
    while (random_chance(random, 50)) more++;
    // Longer than a machine's numbers, and now and then than a buffer.
    if (way >= 975 && !repetition->open) more = ls_random_below(random, way >= 999 ? 400 : 24);
    return low + (more < room ? more : room);
}
