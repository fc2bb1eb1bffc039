// What follows from a grammar's rules, and the questions that can be asked of it.
#include "gen/tree.h"

#include <stdlib.h>

enum { MAX_WORD_LENGTH = 32 };

size_t text_list_find(text_list list, lockstep_text text) {
    size_t index = 0;
    while (index < list.count && !ls_text_equal(list.items[index], text)) index++;
    return index;
}

static int compare_texts(const void *left, const void *right) {
    return ls_text_compare(*(const lockstep_text *)left, *(const lockstep_text *)right);
}

text_list grammar_take_sorted(ls_buffer *buffer, ls_arena *arena) {
    lockstep_text *texts = ls_arena_copy(arena, buffer->data, buffer->length);
    size_t count = BUFFER_COUNT(*buffer, lockstep_text);
    ls_buffer_free(buffer);
    qsort(texts, count, sizeof *texts, compare_texts);
    size_t kept = 0;
    for (size_t i = 0; i < count; i++)
        if (!kept || !ls_text_equal(texts[kept - 1], texts[i])) texts[kept++] = texts[i];
    return (text_list){texts, kept};
}

lockstep_text grammar_trim(lockstep_text text) {
    while (text.length && text.data[0] == ' ') text = ls_text_slice(text, 1, text.length);
    while (text.length && text.data[text.length - 1] == ' ') text.length--;
    return text;
}

// Everything starts open. An item closes once all that it uses has, so what stays open reaches a cycle.
static void update_open(grammar_item *item) {
    item->open_count = 0;
    for (grammar_item *child = item->first; child; child = child->next) {
        update_open(child);
        item->open_count += child->open && !item_is_left_out(item, child);
    }
    item->open = item->kind == ITEM_RULE ? item->rule->body->open : item->open_count > 0;
    item->open &= item->kind != ITEM_SIZED;
}

static bool can_be_empty(const grammar_item *item) {
    if (item->kind == ITEM_OPTION) return true;
    return (item->kind == ITEM_REPEAT || item->kind == ITEM_SOME) && item->low == 0;
}

// Returns whether the least that the item can produce still passes through an open rule.
static bool update_rank(grammar_item *item) {
    bool is_choice = item->kind == ITEM_CHOICE;
    unsigned rank = item->kind == ITEM_RULE ? item->rule->body->rank : is_choice ? RANK_ENDLESS : 0;
    bool recurses = item->kind == ITEM_RULE && item->open;
    for (grammar_item *child = item->first; child; child = child->next) {
        bool child_recurses = update_rank(child);
        if (item_is_left_out(item, child)) continue;
        if (is_choice ? child->rank < rank : child->rank > rank) rank = child->rank;
        recurses |= child_recurses;
    }
    if (can_be_empty(item) || (item->kind == ITEM_SIZED && rank < RANK_ENDLESS)) {
        item->rank = 0;
        return false;
    }
    bool multiplies = item->kind == ITEM_SEQUENCE || item->kind == ITEM_REPEAT || item->kind == ITEM_COUNTED;
    item->rank = rank + (multiplies && recurses && rank < RANK_ENDLESS);
    return recurses;
}

static void sum_weights(grammar_item *item) {
    item->total_weight = item->ending_weight = 0;
    for (grammar_item *child = item->first; child; child = child->next) {
        sum_weights(child);
        if (child->rank == RANK_ENDLESS) child->weight = 0;
        item->total_weight += child->weight;
        if (child->rank == item->rank) item->ending_weight += child->weight;
    }
}

typedef struct collector {
    ls_buffer words, siblings;
    const grammar_rule **reached;
    size_t reached_count;
    bool *seen; // by rule
} collector;

static void reach(collector *self, const grammar_rule *rule) {
    if (!self->seen[rule->index]) self->reached[self->reached_count++] = rule;
    self->seen[rule->index] = true;
}

static void collect(collector *self, const grammar_item *item, bool is_common) {
    if (item->kind == ITEM_RULE) reach(self, item->rule);
    for (const grammar_item *child = item->first; child; child = child->next) {
        if (item_is_left_out(item, child)) continue;
        collect(self, child, is_common);
        lockstep_text word = grammar_trim(child->text);
        if (child->kind != ITEM_TEXT || is_common || !word.length || word.length > MAX_WORD_LENGTH) continue;
        BUFFER_PUSH(&self->words, lockstep_text, word);
        if (item->kind == ITEM_CHOICE && item->first->next)
            BUFFER_PUSH(&self->siblings, grammar_sibling, {word, item});
    }
}

// A total order, which keeps a seed's inputs the same with any C library.
static int compare_siblings(const void *left, const void *right) {
    const grammar_sibling *a = left;
    const grammar_sibling *b = right;
    int order = ls_text_compare(a->word, b->word);
    return order ? order : (a->choice->id > b->choice->id) - (a->choice->id < b->choice->id);
}

static void collect_words(grammar *self, ls_arena *arena) {
    collector found = {.words = ls_buffer_make(arena->meter),
                       .siblings = ls_buffer_make(arena->meter),
                       .reached = ls_arena_array(arena, self->rule_count, sizeof(grammar_rule *)),
                       .seen = ls_arena_zeroed(arena, self->rule_count, sizeof(bool))};
    reach(&found, self->start);
    for (const grammar_rule *rule = self->rules; rule; rule = rule->next)
        if (ls_text_starts_with(ls_text_of(rule->name), LS_TEXT("start_"))) reach(&found, rule);
    for (size_t i = 0; i < found.reached_count; i++) {
        const grammar_rule *rule = found.reached[i];
        collect(&found, rule->body, ls_text_starts_with(ls_text_of(rule->key), LS_TEXT("common.")));
    }
    self->own = found.reached;
    self->own_count = found.reached_count;
    self->words = grammar_take_sorted(&found.words, arena);

    grammar_sibling *siblings = ls_arena_copy(arena, found.siblings.data, found.siblings.length);
    self->sibling_count = BUFFER_COUNT(found.siblings, grammar_sibling);
    qsort(siblings, self->sibling_count, sizeof *siblings, compare_siblings);
    self->siblings = siblings;
    ls_buffer_free(&found.siblings);
}

bool grammar_analyze(grammar *self, ls_arena *arena) {
    for (grammar_rule *rule = self->rules; rule; rule = rule->next) {
        rule->body->open = true;
        rule->body->rank = RANK_ENDLESS;
    }
    size_t passes = 0;
    for (bool changed = true; changed;) {
        if (!grammar_allows_pass(self, &passes)) return false;
        changed = false;
        for (grammar_rule *rule = self->rules; rule; rule = rule->next) {
            bool was_open = rule->body->open;
            update_open(rule->body);
            changed |= rule->body->open != was_open;
        }
    }
    for (bool changed = true; changed;) {
        if (!grammar_allows_pass(self, &passes)) return false;
        changed = false;
        for (grammar_rule *rule = self->rules; rule; rule = rule->next) {
            unsigned rank = rule->body->rank;
            update_rank(rule->body);
            changed |= rule->body->rank != rank;
        }
    }
    for (grammar_rule *rule = self->rules; rule; rule = rule->next) sum_weights(rule->body);
    collect_words(self, arena);
    return true;
}

const grammar_rule *grammar_find(const grammar *self, const char *name) {
    grammar_rule *const *found = ls_table_find(&self->by_name, ls_text_of(name));
    if (!found) found = ls_table_find(&self->by_key, ls_text_of(name));
    return found && (*found)->body->rank < RANK_ENDLESS ? *found : NULL;
}

const grammar_rule *grammar_start(const grammar *self) {
    return self->start;
}

const grammar_rule *grammar_find_for_op(const grammar *self, const char *name, const char *op) {
    ls_buffer joined = {0};
    ls_buffer_format(&joined, "%s_%s", name, op ? op : "");
    const grammar_rule *rule = grammar_find(self, ls_buffer_text(&joined).data);
    ls_buffer_free(&joined);
    return rule ? rule : grammar_find(self, name);
}

text_list grammar_features(const grammar *self) {
    return self->features;
}

bool grammar_uses_feature(const grammar *self, const char *name) {
    return text_list_find(self->used_features, ls_text_of(name)) < self->used_features.count;
}

text_list grammar_words(const grammar *self) {
    return self->words;
}

void grammar_write_dictionary(const grammar *self, ls_buffer *out) {
    for (size_t i = 0; i < self->words.count; i++) {
        lockstep_text word = self->words.items[i];
        ls_buffer_append_byte(out, '"');
        for (size_t at = 0; at < word.length; at++) {
            unsigned char byte = (unsigned char)word.data[at];
            bool is_plain = byte >= ' ' && byte <= '~' && byte != '"' && byte != '\\';
            ls_buffer_format(out, is_plain ? "%c" : "\\x%02X", byte);
        }
        ls_buffer_append_string(out, "\"\n");
    }
}
