// The inside of a grammar, for the files of gen/ alone.
#ifndef LOCKSTEP_GEN_TREE_H
#define LOCKSTEP_GEN_TREE_H

#include "base/table.h"
#include "gen/grammar.h"

typedef enum item_kind {
    ITEM_TEXT,
    ITEM_RANGE, // one character from `low` to `high`
    ITEM_RULE,
    ITEM_CHOICE,
    ITEM_SEQUENCE,
    ITEM_OPTION,  // `low` times in 100
    ITEM_REPEAT,  // `first`, from `low` to `high` times, with `first->next` between
    ITEM_SOME,    // the same, but at least `low` times and seldom many more
    ITEM_COUNTED, // the same, as often as the counter `slot` says

    // The directives. Those with items have them in `first`, as one sequence, after any leading item.
    ITEM_INT,
    ITEM_COUNT,
    ITEM_FRESH,
    ITEM_BIND,
    ITEM_LET,
    ITEM_USE,
    ITEM_LAST,
    ITEM_NEED,
    ITEM_LACK,
    ITEM_SCOPE,
    ITEM_APART,
    ITEM_SIZED,
    ITEM_NEWLINE,
    ITEM_INDENT,
    ITEM_ALIGN,
    ITEM_JSON,
    ITEM_REPLACE,
    ITEM_ANYCASE,
    ITEM_FILE,
    ITEM_CONTEXT,
    ITEM_OPTIONS,
} item_kind;

enum { RANK_ENDLESS = 1 << 20, WEIGHT_UNIT = 10000, NEAR_LIMIT = 2 };
enum { FIRST_SURROGATE = 0xD800, LAST_SURROGATE = 0xDFFF, MAX_CODE_POINT = 0x10FFFF };

// `code`, or if that is a surrogate, which UTF-8 cannot hold, the nearest character of a range from `low` on.
static inline uint32_t avoid_surrogate(uint32_t code, int64_t low) {
    if (code < FIRST_SURROGATE || code > LAST_SURROGATE) return code;
    return low < FIRST_SURROGATE ? FIRST_SURROGATE - 1 : LAST_SURROGATE + 1;
}

typedef struct grammar_item {
    item_kind kind;
    bool open;     // it can reach a recursive rule, and so can use up any size
    bool any_case; // a text whose ASCII letters may be in either case
    bool is_byte;  // a range of bytes and not of characters
    bool probes;   // its notation has no weights, so gen/probe.h chooses its counts and characters
    unsigned id;   // unlike its address, the same in every run
    unsigned rank; // the least nesting of sequences around open rules that it can end within
    struct grammar_item *first, *next;
    uint64_t weight; // as an alternative; 0 if it is left out
    // For a choice: the weight of all its alternatives, and of those of its own rank.
    uint64_t total_weight, ending_weight;
    size_t open_count; // of a sequence's items
    lockstep_text text, replacement;
    int64_t low, high;
    size_t slot; // of a pool or a counter
    grammar_rule *rule;
} grammar_item;

struct grammar_rule {
    const char *key;    // "file.name", and for an instance "(arguments)"
    const char *name;   // what grammar_find takes: the key, less the main file's name
    grammar_item *body; // a choice
    size_t index;
    grammar_rule *next;
};

// A fixed text that is a whole alternative of `choice`, as an operator is among the others.
typedef struct grammar_sibling {
    lockstep_text word;
    const grammar_item *choice;
} grammar_sibling;

struct grammar {
    const char *name; // what the keys of the main file's rules start with
    grammar_rule *rules;
    const grammar_rule *start;
    size_t rule_count, item_count;
    ls_table by_key, by_name; // of pointers to rules
    const grammar_rule **own; // the rules that `start` reaches
    size_t own_count;
    bool is_users;   // its generator makes near misses too
    text_list slots; // the names of the pools and counters
    text_list features, used_features, words;
    const grammar_sibling *siblings; // sorted by word
    size_t sibling_count;
    const size_t *limits; // each N of a ~N
    size_t limit_count;
    bool indents; // it uses <nl>
};

// Works out all that follows from the rules: `open`, ranks, weights, words and siblings. False if that
// would take too long.
bool grammar_analyze(grammar *self, ls_arena *arena);

// Gives weights to the alternatives of the rules read so far, for a notation that has none.
void grammar_choose_weights(grammar *self, ls_arena *arena);

// Counts one more pass over all the rules in search of a fixed point. False once there were too many.
static inline bool grammar_allows_pass(const grammar *self, size_t *passes) {
    return ++*passes * self->item_count < (size_t)100 * 1000 * 1000;
}

static inline bool item_is_left_out(const grammar_item *parent, const grammar_item *child) {
    return parent->kind == ITEM_CHOICE && !child->weight;
}

// Appends `text` as the directive <json> or <replace> rewrites it, stopping soon after `max_length` bytes.
void append_rewritten(ls_buffer *out, const grammar_item *directive, lockstep_text text, size_t max_length);

// The texts in `buffer`, sorted and without duplicates. It frees the buffer.
text_list grammar_take_sorted(ls_buffer *buffer, ls_arena *arena);

lockstep_text grammar_trim(lockstep_text text);

// A buffer used as an array of `type`.
#define BUFFER_ITEMS(buffer, type) ((type *)(void *)(buffer).data)
#define BUFFER_COUNT(buffer, type) ((buffer).length / sizeof(type))
#define BUFFER_PUSH(buffer, type, ...) ls_buffer_append((buffer), (type[]){__VA_ARGS__}, sizeof(type))

#endif
