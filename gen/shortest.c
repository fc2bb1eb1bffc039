// Derives from a grammar the simplest texts of each rule, which the reducer tries in place of a subtree.
#include "base/utf8.h"
#include "gen/parser.h"
#include "gen/tree.h"

#include <inttypes.h>

enum {
    MAX_LENGTH = 64, // a longer text simplifies nothing
    MAX_TEXTS = 6,   // for one rule; each costs the reducer a question
    MAX_LOOKS = 64,  // at the alternatives of one rule, and of the rules that it merely names
    NONE = MAX_LENGTH + 1,
};

typedef struct short_text {
    size_t length; // NONE if there is no text
    char bytes[MAX_LENGTH];
} short_text;

static const short_text no_text = {.length = NONE};

// Letters and digits read best, then the other marks; controls and the rest of Unicode may be faults
// themselves.
static unsigned oddness(const short_text *text) {
    unsigned sum = 0;
    for (size_t i = 0; i < text->length; i++) {
        char byte = text->bytes[i];
        sum += byte == 'a' || byte == '0'   ? 0
               : ls_is_alphanumeric(byte)   ? 1
               : byte >= ' ' && byte <= '~' ? 2
                                            : 4;
    }
    return sum;
}

static bool is_simpler(const short_text *a, const short_text *b) {
    return a->length != b->length ? a->length < b->length : a->length != NONE && oddness(a) < oddness(b);
}

// A table of simplest texts holds C strings, so NUL is left out.
static void append(short_text *self, const char *bytes, size_t length) {
    if (self->length + length > MAX_LENGTH || (length && memchr(bytes, 0, length))) {
        self->length = NONE;
        return;
    }
    if (length) memcpy(self->bytes + self->length, bytes, length);
    self->length += length;
}

static short_text plainest_character(const grammar_item *range) {
    int64_t picked = range->low ? range->low : range->high > 0;
    for (const char *plain = "! A0a"; *plain; plain++)
        if (*plain >= range->low && *plain <= range->high) picked = (unsigned char)*plain;
    char bytes[LS_UTF8_MAX] = {(char)picked};
    short_text text = {0};
    append(&text, bytes,
           range->is_byte ? 1 : ls_utf8_encode(avoid_surrogate((uint32_t)picked, range->low), bytes));
    return text;
}

static short_text least_number(const grammar_item *item) {
    short_text text;
    int64_t number = item->low > 0 ? item->low : item->high < 0 ? item->high : 0;
    ls_buffer digits = ls_buffer_over(NULL, text.bytes, sizeof text.bytes);
    ls_buffer_format(&digits, "%" PRId64, number);
    text.length = digits.length;
    return text;
}

static short_text shortest(const grammar_item *item, const short_text *by_rule);

static short_text shortest_repetition(const grammar_item *item, const short_text *by_rule) {
    short_text text = {0};
    if (item->low == 0) return text;
    short_text element = shortest(item->first, by_rule);
    short_text separator = item->first->next ? shortest(item->first->next, by_rule) : text;
    for (int64_t i = 0; i < item->low && i <= NONE; i++) {
        if (i) append(&text, separator.bytes, separator.length);
        append(&text, element.bytes, element.length);
    }
    return text;
}

static short_text shortest(const grammar_item *item, const short_text *by_rule) {
    short_text text = item->kind == ITEM_CHOICE ? no_text : (short_text){0};
    switch (item->kind) {
    case ITEM_TEXT: append(&text, item->text.data, item->text.length); return text;
    case ITEM_RANGE: return plainest_character(item);
    case ITEM_INT: return least_number(item);
    case ITEM_RULE: return by_rule[item->rule->index];
    case ITEM_CHOICE:
    case ITEM_SEQUENCE:
        for (const grammar_item *child = item->first; child; child = child->next) {
            short_text part = item_is_left_out(item, child) ? no_text : shortest(child, by_rule);
            if (item->kind == ITEM_SEQUENCE) append(&text, part.bytes, part.length);
            if (item->kind == ITEM_CHOICE && is_simpler(&part, &text)) text = part;
        }
        return text;
    case ITEM_REPEAT:
    case ITEM_SOME: return shortest_repetition(item, by_rule);
    case ITEM_BIND:
    case ITEM_SCOPE:
    case ITEM_APART:
    case ITEM_SIZED:
    case ITEM_ALIGN:
    case ITEM_ANYCASE: return shortest(item->first, by_rule);
    case ITEM_INDENT: return shortest(item->first->next, by_rule);
    case ITEM_OPTION:
    case ITEM_LET:
    case ITEM_LACK: return text;
    default: return no_text; // it depends on its surroundings
    }
}

// The simplest of the texts that it has been offered, in order and without duplicates.
typedef struct ranking {
    short_text texts[MAX_TEXTS + 1];
    size_t count, looks_left;
} ranking;

static void offer(ranking *self, short_text text) {
    if (text.length == NONE) return;
    for (size_t i = 0; i < self->count; i++)
        if (ls_text_equal(ls_text(text.bytes, text.length),
                          ls_text(self->texts[i].bytes, self->texts[i].length)))
            return;
    size_t at = self->count;
    for (; at > 0 && is_simpler(&text, &self->texts[at - 1]); at--) self->texts[at] = self->texts[at - 1];
    self->texts[at] = text;
    self->count += self->count < MAX_TEXTS;
}

// An alternative that only names another rule, as in `expr = term / ...`, brings that rule's too. Only
// the rule's own are worked out anew, so that the cost stays that of one pass.
static void offer_alternatives(ranking *self, const grammar_item *choice, const short_text *by_rule,
                               bool is_own) {
    for (const grammar_item *item = choice->first; item && self->looks_left; item = item->next) {
        if (!item->weight) continue;
        self->looks_left--;
        if (is_own || !item->first) offer(self, shortest(item, by_rule));
        if (item->kind == ITEM_RULE) offer_alternatives(self, item->rule->body, by_rule, false);
    }
}

const simplest_texts *grammar_simplest(const grammar *rules, ls_arena *arena) {
    short_text *by_rule = ls_arena_array(arena, rules->rule_count, sizeof *by_rule);
    for (size_t i = 0; i < rules->rule_count; i++) by_rule[i] = no_text;
    size_t passes = 0;
    // A pass here costs some ten of the others. Stopping early only leaves texts longer than they might be.
    for (bool changed = true; changed && (passes += 9, grammar_allows_pass(rules, &passes));) {
        changed = false;
        for (const grammar_rule *rule = rules->rules; rule; rule = rule->next) {
            short_text text = shortest(rule->body, by_rule);
            if (!is_simpler(&text, &by_rule[rule->index])) continue;
            by_rule[rule->index] = text;
            changed = true;
        }
    }

    simplest_texts *rows = ls_arena_zeroed(arena, rules->rule_count + 1, sizeof *rows);
    simplest_texts *row = rows;
    for (const grammar_rule *rule = rules->rules; rule; rule = rule->next) {
        ranking best = {.looks_left = MAX_LOOKS};
        offer(&best, by_rule[rule->index]);
        offer_alternatives(&best, rule->body, by_rule, true);
        const char **texts = ls_arena_zeroed(arena, best.count + 1, sizeof *texts);
        for (size_t i = 0; i < best.count; i++)
            texts[i] = ls_arena_text(arena, ls_text(best.texts[i].bytes, best.texts[i].length)).data;
        if (best.count) *row++ = (simplest_texts){rule->name, texts};
    }
    return rows;
}
