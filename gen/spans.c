// Turns the parser's reading of a text into syntax spans.
//
// Most disagreements are about texts that the grammar rejects, and those need a tree as much as any. So
// such a text is first mended, by dropping, replacing or adding a character where the parser got stuck.
#include "base/utf8.h"
#include "gen/search.h"

enum {
    // For all searches together. The mutator and the reducer ask often, and can do with plain spans.
    BASE_STEPS = 500 * 1000,
    STEPS_PER_BYTE = 200,
    MAX_STEPS = 100 * 1000 * 1000,
    MAX_MENDS = 6,
    MAX_INSERTIONS = 24, // tried at one place
    NO_INSERTION = -1,
    MAX_LOOKS = 100,
};

// At `offset` of the text as it then was, `removed` bytes gave way to one byte or to none.
typedef struct mend {
    size_t offset, removed;
    int inserted;
} mend;

typedef struct mend_list {
    mend items[MAX_MENDS];
    size_t count, most;
} mend_list;

// Mending

static void apply_mend(ls_buffer *out, lockstep_text text, mend change) {
    ls_buffer_clear(out);
    ls_buffer_append(out, text.data, change.offset);
    if (change.inserted != NO_INSERTION) ls_buffer_append_byte(out, (char)change.inserted);
    ls_buffer_append_text(out, ls_text_slice(text, change.offset + change.removed, text.length));
}

// One byte stands for a run of letters or digits. Marks come first, since they close what is open.
static size_t list_insertions(const byte_set *expected, int *out) {
    static const char likeliest[] = "\"']})>,:=0a\n";
    size_t count = 0;
    out[count++] = NO_INSERTION;
    for (const char *byte = likeliest; *byte; byte++)
        if (byte_set_has(expected, (unsigned char)*byte)) out[count++] = (unsigned char)*byte;
    for (int byte = ' '; byte <= '~' && count < MAX_INSERTIONS; byte++) {
        bool is_in_run = ls_is_alphanumeric(byte) && byte_set_has(expected, (unsigned)byte - 1);
        if (byte_set_has(expected, (unsigned)byte) && !is_in_run && !strchr(likeliest, byte))
            out[count++] = byte;
    }
    return count;
}

// The mend after which the parser gets furthest. Returns how the mended text fares, or PARSE_TOO_HARD if
// nothing helps.
static parse_status find_mend(parser *self, lockstep_text text, mend *best) {
    int insertions[MAX_INSERTIONS];
    size_t insertion_count = list_insertions(&self->expected, insertions);
    size_t offset = self->furthest;
    size_t left = text.length - offset;
    size_t character = left ? ls_utf8_decode(text.data + offset, left).length : 0;
    size_t token = left ? syntax_plain_token_end(text, offset) - offset : 0;
    const size_t removals[] = {character, 0, token};

    size_t least_left = left;
    for (size_t i = 0; i < LS_COUNT(removals); i++) {
        for (size_t k = !removals[i]; k < insertion_count && (i == 0 || removals[i] != character); k++) {
            mend change = {offset, removals[i], insertions[k]};
            apply_mend(&self->trial, text, change);
            parse_status status = parser_search(self, ls_buffer_text(&self->trial));
            size_t now_left = self->trial.length - self->furthest;
            if (status != PARSE_REJECTED || now_left < least_left) *best = change;
            if (status != PARSE_REJECTED) return status;
            if (now_left < least_left) least_left = now_left;
        }
    }
    return least_left < left ? PARSE_REJECTED : PARSE_TOO_HARD;
}

// If it returns true, the parser's events are those of `source` with the mends applied.
static bool parse_mended(parser *self, lockstep_text source, mend_list *mends) {
    size_t steps = (mends->most ? BASE_STEPS : 0) + STEPS_PER_BYTE * (source.length + 1);
    self->steps_left = steps < MAX_STEPS ? steps : MAX_STEPS;
    self->keeps_events = true;
    parse_status status = parser_search(self, source);
    while (status == PARSE_REJECTED && mends->count < mends->most) {
        mend *change = &mends->items[mends->count++];
        status = find_mend(self, source, change);
        if (status != PARSE_REJECTED) break;
        apply_mend(&self->trial, source, *change);
        ls_buffer spare = self->mended;
        self->mended = self->trial;
        self->trial = spare;
        source = ls_buffer_text(&self->mended);
        status = parser_search(self, source);
    }
    return status == PARSE_ACCEPTED;
}

// Where an offset of the mended text lies in the source. What was dropped stays outside the spans beside it.
static size_t source_offset(const mend_list *mends, size_t count, size_t offset, bool is_end) {
    while (count--) {
        const mend *change = &mends->items[count];
        size_t added = change->inserted != NO_INSERTION;
        if (offset > change->offset || (offset == change->offset && !added && !is_end))
            offset += change->removed - added;
    }
    return offset;
}

// What was dropped or replaced is a node too, so that it can be told whether any such character would do.
static void add_strays(const mend_list *mends, lockstep_text source, syntax *out) {
    for (size_t i = 0; i < mends->count; i++) {
        const mend *change = &mends->items[i];
        size_t start = source_offset(mends, i, change->offset, false);
        size_t end = source_offset(mends, i, change->offset + change->removed, true);
        if (start >= end) continue;
        syntax_add(out, start, end, PLAIN_GRAMMAR ".stray", SYNTAX_ITEM | SYNTAX_UNSEPARATED);
        lockstep_text stray = ls_text_slice(source, start, end);
        bool is_character = ls_utf8_decode(stray.data, stray.length).length == stray.length;
        syntax_add(out, start, end, is_character ? plain_kind_of(stray) : PLAIN_GRAMMAR ".value", 0);
    }
}

// Nodes

typedef struct node {
    const state *opener;
    uint32_t start, end;
} node;

static uint32_t pop(ls_buffer *stack) {
    stack->length -= sizeof(uint32_t);
    return BUFFER_ITEMS(*stack, uint32_t)[BUFFER_COUNT(*stack, uint32_t)];
}

// Reads the events backwards, which puts each node after its descendants. The stack holds the ends of the
// nodes and the events before the calls that are being read; they nest, so they never mix.
static bool collect_nodes(parser *self) {
    const event *events = BUFFER_ITEMS(self->events, event);
    self->nodes.length = self->stack.length = 0;
    // Calls that took nothing are shared, so there may be far more events to read than there are.
    size_t reads_left = 4 * BUFFER_COUNT(self->events, event) + BASE_STEPS;
    for (uint32_t at = self->last_event; at || self->stack.length;) {
        if (!reads_left--) return false;
        const event *read = &events[at];
        if (!at) {
            at = pop(&self->stack);
        } else if (!read->state) {
            BUFFER_PUSH(&self->stack, uint32_t, read->previous);
            at = read->value;
        } else if (self->states[read->state].kind == STATE_CLOSE) {
            BUFFER_PUSH(&self->stack, uint32_t, read->value);
            at = read->previous;
        } else {
            node found = {&self->states[read->state], read->value, pop(&self->stack)};
            if (found.start < found.end) BUFFER_PUSH(&self->nodes, node, found);
            at = read->previous;
        }
    }
    return true;
}

// Rules

// Whether `item` has only one text, apart from white space; or if `blank`, only white space. `*looks` bounds
// the work.
static bool is_fixed(const grammar_item *item, bool blank, size_t *looks) {
    if (item->open || !*looks) return false;
    --*looks;
    if (item->kind == ITEM_RULE) return is_fixed(item->rule->body, blank, looks);
    if (item->kind == ITEM_RANGE)
        return blank ? item->high <= ' ' && item->low >= '\t' && item->high - item->low < 2
                     : item->low == item->high;
    if (item->kind == ITEM_TEXT)
        return !blank || !item->text.length ||
               (item->text.length <= 2 && ls_is_one_of(item->text.data[0], " \t\r\n"));
    if (item->kind > ITEM_SOME) return false;
    bool varies = item->kind == ITEM_CHOICE
                      ? item->first->next != NULL
                      : item->kind != ITEM_SEQUENCE && (item->kind != ITEM_REPEAT || item->low < item->high);
    for (const grammar_item *child = item->first; child; child = child->next)
        if (!is_fixed(child, blank || varies, looks)) return false;
    return true;
}

static void count_mentions(rule_facts *facts, const grammar_item *item) {
    if (item->rule) facts[item->rule->index].mentions++;
    for (item = item->first; item; item = item->next) count_mentions(facts, item);
}

void spans_study_rules(const grammar *rules, rule_facts *facts) {
    for (const grammar_rule *rule = rules->rules; rule; rule = rule->next) {
        count_mentions(facts, rule->body);
        facts[rule->index].is_punctuation = is_fixed(rule->body, false, &(size_t){MAX_LOOKS});
    }
}

// Nodes with one extent, each the only child of the one before.
typedef struct chain {
    size_t start, end; // in the source
    unsigned flags;
    bool is_in_list;
    // The rules that are kept. The others would only give the reducer the same things to try again.
    const grammar_rule *outermost; // all that may stand here
    const grammar_rule *hub;       // the recursive one that is named most, so that subtrees can be swapped
    const grammar_rule *token;     // the outermost that is not recursive, such as a number
    const grammar_rule *innermost; // what the text is
} chain;

static void extend_chain(const parser *self, chain *found, const state *opener) {
    found->is_in_list |= opener->node == NODE_LIST;
    if (opener->node == NODE_LIST) return;
    if (opener->node != NODE_RULE) {
        bool has_separator = opener->node == NODE_SEPARATED_ITEM && !found->is_in_list;
        if (!found->flags) found->flags = SYNTAX_ITEM | (has_separator ? 0 : SYNTAX_UNSEPARATED);
        return;
    }
    const grammar_rule *rule = opener->rule;
    if (self->rules[rule->index].is_punctuation) return;
    if (!found->outermost) found->outermost = rule;
    if (!rule->body->open && !found->token) found->token = rule;
    if (rule->body->open &&
        (!found->hub || self->rules[rule->index].mentions > self->rules[found->hub->index].mentions))
        found->hub = rule;
    found->innermost = rule;
}

static void add_chain(const chain *found, lockstep_text source, syntax *out) {
    if (found->start >= found->end) return;
    lockstep_text text = ls_text_slice(source, found->start, found->end);
    bool is_character = ls_utf8_decode(text.data, text.length).length == text.length;
    bool is_quoted =
        !is_character && ls_is_one_of(text.data[0], "\"'") && text.data[text.length - 1] == text.data[0];
    if (!found->outermost && (found->flags || found->is_in_list))
        syntax_add(out, found->start, found->end, NULL, found->flags);
    const grammar_rule *kept[] = {found->outermost, found->hub, found->token,
                                  is_character ? NULL : found->innermost};
    const grammar_rule *previous = NULL;
    for (size_t i = 0; i < LS_COUNT(kept); i++) {
        if (!kept[i] || kept[i] == previous) continue;
        bool is_literal = kept[i] == found->token && (is_quoted || found->hub);
        syntax_add(out, found->start, found->end, kept[i]->name,
                   (previous ? 0 : found->flags) | (is_literal ? SYNTAX_LITERAL : 0));
        previous = kept[i];
    }
}

static void add_spans(parser *self, lockstep_text source, size_t most_mends, syntax *out) {
    mend_list mends = {.most = most_mends};
    if (source.length > MAX_TREE_BYTES || !parse_mended(self, source, &mends) || !collect_nodes(self)) {
        plain_spans(source, out);
        return;
    }
    const node *nodes = BUFFER_ITEMS(self->nodes, node);
    for (size_t left = BUFFER_COUNT(self->nodes, node); left;) {
        node head = nodes[left - 1];
        chain found = {.start = source_offset(&mends, mends.count, head.start, false),
                       .end = source_offset(&mends, mends.count, head.end, true)};
        for (; left && nodes[left - 1].start == head.start && nodes[left - 1].end == head.end; left--)
            extend_chain(self, &found, nodes[left - 1].opener);
        add_chain(&found, source, out);
    }
    add_strays(&mends, source, out);
}

void parser_spans(parser *self, lockstep_text source, syntax *out) {
    add_spans(self, source, MAX_MENDS, out);
}

void parser_quick_spans(parser *self, lockstep_text source, syntax *out) {
    add_spans(self, source, 0, out);
}
