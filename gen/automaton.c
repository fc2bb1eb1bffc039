// Each `add` function makes the states for an item that is followed by the state `next`, and returns the
// first of them. So the network is built from its end.
#include "gen/automaton.h"

enum {
    MAX_STATES = 1 << 21,
    MAX_ITEMS_IN_PLACE = 48,   // of a rule that is written out at each use
    ROOM_IN_PLACE = 1 << 16,   // states, after which no more rules are
    MAX_TEXT_LENGTH = 1 << 16, // as directives rewrite it
    MAX_STATE_VISITS = 1 << 27,
    REJECT = 0, // the first state
};

// The directives around an item that change its text. It is part of a key, so it has no padding.
typedef struct rewriting {
    const grammar_item *inner, *outer; // <json> or <replace>; those further out are ignored
    uintptr_t any_case;
} rewriting;

// What is called: a rule, a pool or a counted repetition.
typedef struct routine {
    const grammar_rule *rule;
    const grammar_item *item;
    rewriting how;
} routine;

typedef struct pending_routine {
    routine called;
    uint32_t entry, end; // its first state and its STATE_RETURN, once it is built
} pending_routine;

typedef struct builder {
    automaton *automaton;
    const grammar *grammar;
    ls_arena arena;
    ls_table entries;   // by routine: its place in `pending`
    ls_buffer pending;  // routines, in the order of their first calls
    ls_buffer *fillers; // by slot: the items whose texts go into that pool
    ls_buffer items;    // a stack, for walking lists backwards
    ls_buffer text[2];
    size_t work;
} builder;

static uint32_t add_item(builder *self, const grammar_item *item, rewriting how, uint32_t next);

static state *state_at(const builder *self, uint32_t index) {
    return &BUFFER_ITEMS(self->automaton->states, state)[index];
}

static uint32_t state_count(const builder *self) {
    return (uint32_t)BUFFER_COUNT(self->automaton->states, state);
}

static bool is_full(const builder *self) {
    return state_count(self) >= MAX_STATES || self->work >= MAX_STATE_VISITS;
}

static uint32_t add_state(builder *self, state added) {
    if (is_full(self)) return REJECT;
    ls_buffer_append(&self->automaton->states, &added, sizeof added);
    return state_count(self) - 1;
}

static uint32_t add_split(builder *self, uint32_t first, uint32_t second) {
    if (first == REJECT || second == REJECT) return first == REJECT ? second : first;
    return add_state(self, (state){.kind = STATE_SPLIT, .next = first, .other = second});
}

// Terminals

static void add_bytes(byte_set *set, unsigned low, unsigned high, bool any_case) {
    for (unsigned byte = low; byte <= high; byte++) {
        unsigned twin = any_case && ls_is_letter((int)byte) ? byte ^ 0x20 : byte;
        set->words[byte / 64] |= (uint64_t)1 << byte % 64;
        set->words[twin / 64] |= (uint64_t)1 << twin % 64;
    }
}

static lockstep_text rewrite(builder *self, lockstep_text text, rewriting how) {
    const grammar_item *directives[] = {how.inner, how.outer};
    for (size_t i = 0; i < LS_COUNT(directives) && directives[i]; i++) {
        ls_buffer_clear(&self->text[i]);
        append_rewritten(&self->text[i], directives[i], text, MAX_TEXT_LENGTH);
        self->work += text.length + self->text[i].length;
        text = ls_buffer_text(&self->text[i]);
    }
    return text;
}

static uint32_t add_text(builder *self, lockstep_text text, rewriting how, uint32_t next) {
    text = rewrite(self, text, how);
    for (size_t i = text.length; i-- > 0 && !is_full(self);) {
        state added = {.kind = STATE_BYTE, .next = next};
        add_bytes(&added.first, (unsigned char)text.data[i], (unsigned char)text.data[i], how.any_case);
        next = add_state(self, added);
    }
    return next;
}

static unsigned lead_byte(int64_t code_point) {
    if (code_point < 0x80) return (unsigned)code_point;
    if (code_point < 0x800) return 0xC0 | (unsigned)code_point >> 6;
    if (code_point < 0x10000) return 0xE0 | (unsigned)code_point >> 12;
    return code_point < 0x110000 ? 0xF0 | (unsigned)code_point >> 18 : 0xF4;
}

static uint32_t add_range(builder *self, const grammar_item *item, rewriting how, uint32_t next) {
    bool is_bytes = item->is_byte || item->high < 0x80;
    state added = {.kind = is_bytes ? STATE_BYTE : STATE_RANGE, .next = next, .item = item};
    add_bytes(&added.first, is_bytes ? (unsigned)item->low : lead_byte(item->low),
              is_bytes ? (unsigned)item->high : lead_byte(item->high), how.any_case);
    uint32_t rewritten = REJECT;
    for (int64_t code = item->low; how.inner && code <= item->high && code < 0x80; code++) {
        lockstep_text alone = ls_text(&(char){(char)code}, 1);
        if (ls_text_equal(rewrite(self, alone, how), alone)) continue;
        added.first.words[code / 64] &= ~((uint64_t)1 << code % 64);
        rewritten = add_split(self, add_text(self, alone, how, next), rewritten);
    }
    return add_split(self, add_state(self, added), rewritten);
}

static uint32_t add_int(builder *self, const grammar_item *item, uint32_t next) {
    state added = {.kind = STATE_INT, .next = next, .item = item};
    add_bytes(&added.first, '0', '9', false);
    add_bytes(&added.first, '-', '-', false);
    return add_state(self, added);
}

// Any number of the bytes from `low` to `high`.
static uint32_t add_run(builder *self, unsigned low, unsigned high, uint32_t next) {
    state byte = {.kind = STATE_BYTE, .next = state_count(self) + 1};
    add_bytes(&byte.first, low, high, false);
    return add_split(self, add_state(self, byte), next);
}

// Nodes and repetitions

static uint32_t add_close(builder *self, uint32_t next) {
    return add_state(self, (state){.kind = STATE_CLOSE, .next = next});
}

static uint32_t add_open(builder *self, node_kind node, const grammar_rule *rule, uint32_t next) {
    return add_state(self, (state){.kind = STATE_OPEN, .node = node, .next = next, .rule = rule});
}

static uint32_t add_node(builder *self, node_kind node, const grammar_item *item, rewriting how,
                         uint32_t next) {
    return add_open(self, node, NULL, add_item(self, item, how, add_close(self, next)));
}

static uint32_t add_call(builder *self, routine called, uint32_t next) {
    lockstep_text key = ls_text((const char *)&called, sizeof called);
    uint32_t *entry = ls_table_find(&self->entries, key);
    if (!entry && !is_full(self)) {
        entry = ls_table_add(&self->entries, &self->arena, ls_arena_text(&self->arena, key), sizeof *entry);
        *entry = (uint32_t)BUFFER_COUNT(self->pending, pending_routine);
        BUFFER_PUSH(&self->pending, pending_routine, {.called = called});
    }
    // Until link_calls, `other` is the routine's number.
    return entry ? add_state(self, (state){.kind = STATE_CALL, .next = next, .other = *entry}) : REJECT;
}

// Keeps `count` items on the stack, from `first` on.
static void push_items(builder *self, const grammar_item *first, size_t count) {
    for (; first && count; first = first->next, count--)
        BUFFER_PUSH(&self->items, const grammar_item *, first);
}

static const grammar_item *pop_item(builder *self) {
    self->items.length -= sizeof(grammar_item *);
    return BUFFER_ITEMS(self->items, const grammar_item *)[BUFFER_COUNT(self->items, grammar_item *)];
}

// A repetition: `element`, with the `separator_count` items from `separator` on between two of them.
typedef struct list {
    const grammar_item *element, *separator;
    size_t separator_count;
    bool may_be_empty;
    const grammar_item *bounds; // NULL if there is no need to count
} list;

static uint32_t add_sequence(builder *self, const grammar_item *first, size_t count, rewriting how,
                             uint32_t next);

static uint32_t add_list(builder *self, list made, rewriting how, uint32_t next) {
    if (made.separator) next = add_close(self, next);
    uint32_t loop = add_state(
        self, (state){.kind = made.bounds ? STATE_LOOP : STATE_SPLIT, .other = next, .item = made.bounds});
    uint32_t first =
        add_node(self, made.separator ? NODE_SEPARATED_ITEM : NODE_ITEM, made.element, how, loop);
    if (made.bounds)
        first = add_state(self, (state){.kind = STATE_COUNT, .next = first, .item = made.bounds});
    uint32_t again = add_sequence(self, made.separator, made.separator_count, how, first);
    if (loop != REJECT) state_at(self, loop)->next = again;
    if (made.may_be_empty) first = add_split(self, first, next);
    return made.separator ? add_open(self, NODE_LIST, NULL, first) : first;
}

static list list_of(const grammar_item *item) {
    bool is_counted = item->kind == ITEM_REPEAT || (item->kind == ITEM_SOME && item->low > 1);
    return (list){item->first, item->first->next, 1, item->low == 0, is_counted ? item : NULL};
}

// `value *("," value)` is how ABNF writes a list. As one, its first element can be dropped like the others.
static bool continues_list(const grammar_item *head, const grammar_item *tail, list *out) {
    if (head->kind != ITEM_RULE || tail->kind != ITEM_SOME || tail->low != 0 || tail->first->next)
        return false;
    const grammar_item *parts = tail->first;
    while (parts->kind == ITEM_CHOICE && !parts->first->next && parts->first->weight) parts = parts->first;
    if (parts->kind != ITEM_SEQUENCE || !parts->first) return false;
    *out = (list){.element = head, .separator = parts->first};
    const grammar_item *last = parts->first;
    for (; last->next; last = last->next) out->separator_count++;
    return last->rule == head->rule;
}

static uint32_t add_sequence(builder *self, const grammar_item *first, size_t count, rewriting how,
                             uint32_t next) {
    size_t base = self->items.length;
    push_items(self, first, count);
    while (self->items.length > base) {
        const grammar_item *item = pop_item(self);
        const grammar_item *before = self->items.length > base ? pop_item(self) : NULL;
        list joined;
        if (before && continues_list(before, item, &joined)) {
            next = add_list(self, joined, how, next);
            continue;
        }
        push_items(self, before, 1);
        next = add_item(self, item, how, next);
    }
    return next;
}

static uint32_t add_choice(builder *self, const grammar_item *choice, rewriting how, uint32_t next) {
    size_t base = self->items.length;
    push_items(self, choice->first, SIZE_MAX);
    uint32_t rest = REJECT;
    while (self->items.length > base) {
        const grammar_item *item = pop_item(self);
        if (item->weight) rest = add_split(self, add_item(self, item, how, next), rest);
    }
    return rest;
}

// Rules and pools

// Counts `*room` down by the items that `item` comes to with its rules written out.
static bool fits(const grammar_item *item, size_t *room) {
    if (!*room || item->open) return false;
    --*room;
    if (item->kind == ITEM_RULE) return fits(item->rule->body, room);
    for (item = item->first; item; item = item->next)
        if (!fits(item, room)) return false;
    return true;
}

// An instance of a rule with parameters is a figure of speech, and no part of the syntax.
static uint32_t add_rule_body(builder *self, const grammar_rule *rule, rewriting how, uint32_t next) {
    bool is_node = !how.inner && !how.any_case && !strchr(rule->key, '(');
    if (!is_node) return add_item(self, rule->body, how, next);
    return add_open(self, NODE_RULE, rule, add_item(self, rule->body, how, add_close(self, next)));
}

static uint32_t add_rule(builder *self, const grammar_rule *rule, rewriting how, uint32_t next) {
    if (state_count(self) < ROOM_IN_PLACE && fits(rule->body, &(size_t){MAX_ITEMS_IN_PLACE}))
        return add_rule_body(self, rule, how, next);
    return add_call(self, (routine){.rule = rule, .how = how}, next);
}

static void find_fillers(builder *self, const grammar_item *item) {
    if (item->kind == ITEM_BIND || item->kind == ITEM_LET)
        BUFFER_PUSH(&self->fillers[item->slot], const grammar_item *, item->first);
    for (item = item->first; item; item = item->next) find_fillers(self, item);
}

// Any text that could have gone into the pool.
static uint32_t add_pool(builder *self, size_t slot, rewriting how, uint32_t next) {
    const ls_buffer *fillers = &self->fillers[slot];
    const grammar_rule *pooled = grammar_find(self->grammar, PLAIN_GRAMMAR ".pooled");
    uint32_t rest = !fillers->length && pooled ? add_item(self, pooled->body, how, next) : REJECT;
    for (size_t i = BUFFER_COUNT(*fillers, grammar_item *); i-- > 0;)
        rest =
            add_split(self, add_item(self, BUFFER_ITEMS(*fillers, const grammar_item *)[i], how, next), rest);
    return rest;
}

// The directives whose texts depend on what came before: each stands for all that it could produce.
static uint32_t add_inexact(builder *self, const grammar_item *item, rewriting how, uint32_t next) {
    self->automaton->is_exact = false;
    switch (item->kind) {
    case ITEM_COUNTED: return add_list(self, list_of(item), how, next);
    case ITEM_FRESH: return add_text(self, item->text, how, add_run(self, '0', '9', next));
    case ITEM_USE:
    case ITEM_LAST: return add_call(self, (routine){.item = item, .how = how}, next);
    case ITEM_NEWLINE: return add_text(self, LS_TEXT("\n"), how, add_run(self, ' ', ' ', next));
    case ITEM_JSON:
    case ITEM_REPLACE: return add_item(self, item->first, (rewriting){item, how.inner, how.any_case}, next);
    default: return next;
    }
}

static uint32_t add_item(builder *self, const grammar_item *item, rewriting how, uint32_t next) {
    self->work += 4;
    if (is_full(self)) return REJECT;
    how.any_case |= item->any_case || item->kind == ITEM_ANYCASE;
    switch (item->kind) {
    case ITEM_TEXT: return add_text(self, item->text, how, next);
    case ITEM_RANGE: return add_range(self, item, how, next);
    case ITEM_INT: return add_int(self, item, next);
    case ITEM_RULE: return add_rule(self, item->rule, how, next);
    case ITEM_CHOICE: return add_choice(self, item, how, next);
    case ITEM_SEQUENCE: return add_sequence(self, item->first, SIZE_MAX, how, next);
    case ITEM_OPTION:
        return add_split(self, item->low > 0 ? add_node(self, NODE_ITEM, item->first, how, next) : REJECT,
                         item->low < 100 ? next : REJECT);
    case ITEM_REPEAT:
    case ITEM_SOME:
        if (item->kind == ITEM_REPEAT && item->high == 0) return next;
        // A thread has one counter, so a counted repetition gets a call of its own.
        if (list_of(item).bounds) return add_call(self, (routine){.item = item, .how = how}, next);
        return add_list(self, list_of(item), how, next);
    case ITEM_BIND:
    case ITEM_SCOPE:
    case ITEM_APART:
    case ITEM_SIZED:
    case ITEM_ALIGN:
    case ITEM_ANYCASE: return add_item(self, item->first, how, next);
    case ITEM_INDENT: return add_item(self, item->first->next, how, next);
    case ITEM_COUNT:
    case ITEM_LET:
    case ITEM_FILE:
    case ITEM_CONTEXT:
    case ITEM_OPTIONS: return next;
    default: return add_inexact(self, item, how, next);
    }
}

static void add_routine(builder *self, size_t index) {
    routine called = BUFFER_ITEMS(self->pending, pending_routine)[index].called;
    uint32_t end = add_state(self, (state){.kind = STATE_RETURN});
    uint32_t first = called.rule          ? add_rule_body(self, called.rule, called.how, end)
                     : called.item->first ? add_list(self, list_of(called.item), called.how, end)
                                          : add_pool(self, called.item->slot, called.how, end);
    BUFFER_ITEMS(self->pending, pending_routine)[index] = (pending_routine){called, first, end};
}

// Points each call at its routine. Returns, by state, the STATE_RETURN that ends a call.
static uint32_t *link_calls(builder *self) {
    uint32_t *returns = ls_arena_zeroed(&self->arena, state_count(self), sizeof *returns);
    for (uint32_t i = 0; i < state_count(self); i++) {
        state *call = state_at(self, i);
        if (call->kind != STATE_CALL) continue;
        const pending_routine *called = &BUFFER_ITEMS(self->pending, pending_routine)[call->other];
        returns[i] = called->end;
        call->other = called->entry;
    }
    return returns;
}

// Spreads the terminals' sets backwards. What follows any call of a routine counts as following its end.
static bool find_first_sets(builder *self, const uint32_t *returns) {
    for (bool changed = true; changed;) {
        if ((self->work += state_count(self)) >= MAX_STATE_VISITS) return false;
        changed = false;
        for (uint32_t i = 0; i < state_count(self); i++) {
            state *at = state_at(self, i);
            const byte_set *next = &state_at(self, at->next)->first;
            if (at->kind == STATE_CALL) changed |= byte_set_merge(&state_at(self, returns[i])->first, next);
            if (at->kind == STATE_CALL || at->kind == STATE_SPLIT || at->kind == STATE_LOOP)
                changed |= byte_set_merge(&at->first, &state_at(self, at->other)->first);
            if (at->kind > STATE_INT && at->kind != STATE_CALL) changed |= byte_set_merge(&at->first, next);
        }
    }
    return true;
}

bool automaton_build(automaton *self, const grammar *rules, ls_meter *meter) {
    *self = (automaton){.states = ls_buffer_make(meter), .is_exact = true};
    builder build = {.automaton = self, .grammar = rules, .arena = ls_arena_make(meter)};
    build.pending = build.items = build.text[0] = build.text[1] = ls_buffer_make(meter);
    build.fillers = ls_arena_array(&build.arena, rules->slots.count, sizeof(ls_buffer));
    for (size_t i = 0; i < rules->slots.count; i++) build.fillers[i] = ls_buffer_make(meter);
    for (const grammar_rule *rule = rules->rules; rule; rule = rule->next) find_fillers(&build, rule->body);

    add_state(&build, (state){.kind = STATE_REJECT});
    state accept = {.kind = STATE_ACCEPT};
    add_bytes(&accept.first, END_OF_TEXT, END_OF_TEXT, false);
    self->start = add_rule(&build, rules->start, (rewriting){0}, add_state(&build, accept));
    for (size_t i = 0; i < BUFFER_COUNT(build.pending, pending_routine); i++) add_routine(&build, i);
    bool is_built = !is_full(&build) && find_first_sets(&build, link_calls(&build));

    for (size_t i = 0; i < rules->slots.count; i++) ls_buffer_free(&build.fillers[i]);
    ls_buffer_free(&build.pending);
    ls_buffer_free(&build.items);
    ls_buffer_free(&build.text[0]);
    ls_buffer_free(&build.text[1]);
    ls_arena_free(&build.arena);
    return is_built;
}
