// What follows from a grammar's rules, and the questions that can be asked of it.
#include "gen/tree.h"

#include <stdlib.h>

enum { MAX_WORD_LENGTH = 32 };

size_t text_list_find(text_list list, lockstep_text text) {
    size_t index = 0;
    while (index < list.count && !ls_text_equal(list.items[index], text)) index++;
    return index;
}

// Also orders siblings, which start with their word.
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

static bool is_left_out(const grammar_item *parent, const grammar_item *child) {
    return parent->kind == ITEM_CHOICE && !child->weight;
}

// Everything starts open. An item closes once all that it uses has, so what stays open reaches a cycle.
static void update_open(grammar_item *item) {
    item->open_count = 0;
    for (grammar_item *child = item->first; child; child = child->next) {
        update_open(child);
        item->open_count += child->open && !is_left_out(item, child);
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
        if (is_left_out(item, child)) continue;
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
    bool *seen; // by rule
} collector;

static void collect(collector *self, const grammar_item *item, bool is_common) {
    if (item->kind == ITEM_RULE && !self->seen[item->rule->index]) {
        self->seen[item->rule->index] = true;
        collect(self, item->rule->body, ls_text_starts_with(ls_text_of(item->rule->key), LS_TEXT("common.")));
    }
    for (const grammar_item *child = item->first; child; child = child->next) {
        if (is_left_out(item, child)) continue;
        collect(self, child, is_common);
        lockstep_text word = grammar_trim(child->text);
        if (child->kind != ITEM_TEXT || is_common || !word.length || word.length > MAX_WORD_LENGTH) continue;
        BUFFER_PUSH(&self->words, lockstep_text, word);
        if (item->kind == ITEM_CHOICE && item->first->next)
            BUFFER_PUSH(&self->siblings, grammar_sibling, {word, item});
    }
}

static void collect_words(grammar *self, ls_arena *arena) {
    collector found = {ls_buffer_make(arena->meter), ls_buffer_make(arena->meter),
                       ls_arena_zeroed(arena, self->rule_count, sizeof(bool))};
    for (grammar_rule *rule = self->rules; rule; rule = rule->next) {
        const char *name = strchr(rule->key, '.') + 1;
        if (strncmp(name, "start", strlen("start")) == 0)
            collect(&found, &(grammar_item){.kind = ITEM_RULE, .rule = rule}, false);
    }
    self->words = grammar_take_sorted(&found.words, arena);

    // An insertion sort is stable, which keeps a seed's inputs the same with any C library.
    grammar_sibling *siblings = ls_arena_copy(arena, found.siblings.data, found.siblings.length);
    self->sibling_count = BUFFER_COUNT(found.siblings, grammar_sibling);
    for (size_t i = 1; i < self->sibling_count; i++) {
        grammar_sibling moved = siblings[i];
        size_t at = i;
        for (; at > 0 && compare_texts(&siblings[at - 1], &moved) > 0; at--) siblings[at] = siblings[at - 1];
        siblings[at] = moved;
    }
    self->siblings = siblings;
    ls_buffer_free(&found.siblings);
}

void grammar_analyze(grammar *self, ls_arena *arena) {
    for (grammar_rule *rule = self->rules; rule; rule = rule->next) {
        rule->body->open = true;
        rule->body->rank = RANK_ENDLESS;
    }
    for (bool changed = true; changed;) {
        changed = false;
        for (grammar_rule *rule = self->rules; rule; rule = rule->next) {
            bool was_open = rule->body->open;
            update_open(rule->body);
            changed |= rule->body->open != was_open;
        }
    }
    for (bool changed = true; changed;) {
        changed = false;
        for (grammar_rule *rule = self->rules; rule; rule = rule->next) {
            unsigned rank = rule->body->rank;
            update_rank(rule->body);
            changed |= rule->body->rank != rank;
        }
    }
    for (grammar_rule *rule = self->rules; rule; rule = rule->next) sum_weights(rule->body);
    collect_words(self, arena);
}

const grammar_rule *grammar_find(const grammar *self, const char *name) {
    size_t skipped = strchr(name, '.') ? 0 : strlen(self->name) + 1;
    for (const grammar_rule *rule = self->rules; rule; rule = rule->next) {
        if (skipped && (strncmp(rule->key, self->name, skipped - 1) != 0 || rule->key[skipped - 1] != '.'))
            continue;
        if (strcmp(rule->key + skipped, name) == 0) return rule->body->rank < RANK_ENDLESS ? rule : NULL;
    }
    return NULL;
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
