// Each `emit` function appends to `out` and returns whether it could. A choice undoes a failed
// alternative and takes another. `size` is how many sequences of open items may still be begun.
#include "gen/generator.h"

#include "gen/edit.h"
#include "gen/near_miss.h"
#include "gen/probe.h"

#include <inttypes.h>

enum {
    MAX_DEPTH = 1500,     // of emit: it fits a 512 KB stack
    BASE_STEPS = 5000,    // for backtracking, beside those that the length allows
    STEPS_PER_BYTE = 16,  //
    TRIES_PER_CHOICE = 3, // at random, before each alternative is tried in turn
    TRIES_PER_CASE = 200,
    WORK_PER_STEP = 16, // bytes copied, or alternatives or names passed over
    NEAR_MISS_PERCENT = 35,
    ECHO_PERCENT = 12,
};

typedef struct binding {
    size_t slot;
    lockstep_text text;
} binding;

typedef struct section {
    item_kind kind;
    lockstep_text name, text;
} section;

struct generator {
    const grammar *grammar;
    const grammar_rule *start;
    ls_arena lasting, passing; // the second holds one case's texts
    ls_buffer *offered;        // of texts, by slot
    size_t *counters;          // by slot
    bool **fillable;           // by rule, once asked for: the rules that a filler of that rule can stand for

    ls_buffer out, aside, indentation, bindings, sections;
    size_t visible_bindings, visible_indentation; // what lies before these is hidden by <apart>
    size_t fresh_names;

    // For a user's grammar.
    bool makes_near_misses, will_miss, keeps_trace;
    ls_buffer trace;  // what each item has produced, in the order of their ends
    size_t *last_use; // by rule: a place in `trace`, which may since have been undone
    probe_style style;

    ls_random *random;
    const piece_order *order;
    const bool *takes_filler;
    bool wants_filler;
    size_t spent, depth, steps_left;
};

// What a failed alternative has to restore.
typedef struct mark {
    size_t out, bindings, sections, trace, spent;
    bool wants_filler;
} mark;

static bool emit(generator *self, const grammar_item *item, size_t size);

static mark set_mark(const generator *self) {
    return (mark){self->out.length,   self->bindings.length, self->sections.length,
                  self->trace.length, self->spent,           self->wants_filler};
}

static void return_to(generator *self, const mark *place) {
    self->out.length = place->out;
    self->bindings.length = place->bindings;
    self->sections.length = place->sections;
    self->trace.length = place->trace;
    self->spent = place->spent;
    self->wants_filler = place->wants_filler;
}

static bool attempt(generator *self, const grammar_item *item, size_t size) {
    mark place = set_mark(self);
    if (emit(self, item, size)) return true;
    return_to(self, &place);
    return false;
}

// Counts work that can be many times that of a step.
static void charge(generator *self, size_t work) {
    size_t steps = work / WORK_PER_STEP;
    self->steps_left -= steps < self->steps_left ? steps : self->steps_left;
}

static int64_t between(generator *self, const grammar_item *item) {
    return item->low + (int64_t)ls_random_below(self->random, (size_t)(item->high - item->low) + 1);
}

// Choices, sequences and repetitions

static const grammar_item *pick(generator *self, const grammar_item *choice, bool ending) {
    uint64_t ticket = ls_random_below(self->random, ending ? choice->ending_weight : choice->total_weight);
    const grammar_item *item = choice->first;
    size_t passed = 0;
    for (;; item = item->next, passed++) {
        if (ending && item->rank != choice->rank) continue;
        if (ticket < item->weight) break;
        ticket -= item->weight;
    }
    charge(self, passed);
    return item;
}

static bool emit_choice(generator *self, const grammar_item *choice, size_t size) {
    if (!choice->total_weight) return false;
    if (!choice->first->next) return emit(self, choice->first, size);
    bool ending = choice->open && size == 0;
    for (int tries = 0; tries < TRIES_PER_CHOICE; tries++) {
        const grammar_item *item = pick(self, choice, ending);
        // A leaf would waste a large size, and leave a filler no place.
        int draws = !choice->open || ending ? 0 : self->wants_filler && !self->spent ? 4 : size > 4;
        for (; draws > 0 && !item->open; draws--) item = pick(self, choice, false);
        for (draws = 3; draws > 0 && choice->probes && !item->open && probe_omits(self->style, item); draws--)
            item = pick(self, choice, ending);
        if (attempt(self, item, size)) return true;
    }
    for (unsigned rank = choice->rank, higher = 0; rank < RANK_ENDLESS && self->steps_left; rank = higher) {
        higher = RANK_ENDLESS;
        for (const grammar_item *item = choice->first; item && self->steps_left; item = item->next) {
            self->steps_left--;
            if (!item->weight) continue;
            if (item->rank > rank && item->rank < higher) higher = item->rank;
            if (item->rank == rank && attempt(self, item, size)) return true;
        }
    }
    return false;
}

// Gives `item` its share of `*size`, as the first of `sharers`, and takes off what it spent.
static bool emit_share(generator *self, const grammar_item *item, size_t *size, size_t sharers) {
    size_t share =
        sharers > 1 ? (*size + ls_random_below(self->random, *size * 2 + sharers)) / (sharers * 2) : *size;
    if (sharers > 1 && random_chance(self->random, 20)) share = *size;
    size_t before = self->spent;
    if (!emit(self, item, share)) return false;
    size_t spent = self->spent - before;
    *size -= spent < *size ? spent : *size;
    return true;
}

static bool emit_sequence(generator *self, const grammar_item *sequence, size_t size) {
    size_t sharers = sequence->open_count;
    if (sharers) {
        self->spent++;
        size -= size > 0;
    }
    for (const grammar_item *item = sequence->first; item; item = item->next)
        if (!(item->open ? emit_share(self, item, &size, sharers--) : emit(self, item, 0))) return false;
    return true;
}

static size_t repetitions(generator *self, const grammar_item *item, size_t size) {
    if (item->kind == ITEM_COUNTED) return self->counters[item->slot];
    size_t count = (size_t)item->low;
    bool is_at_limit = item->low > NEAR_LIMIT * 2;
    if (item->open && size == 0 && !is_at_limit) return count;
    if (item->probes) {
        if (!item->open && probe_omits(self->style, item)) return count;
        return probe_count(item, self->random) + (item->open && item->kind == ITEM_SOME && size > 2);
    }
    if (item->kind == ITEM_REPEAT) return (size_t)between(self, item);
    if (count == 0 && random_chance(self->random, 75)) count++;
    while (count > 0 && random_chance(self->random, 55)) count++;
    return count;
}

// Appends once more what `out` holds from `start` to `end`.
static void repeat_output(generator *self, size_t start, size_t end) {
    char *room = ls_buffer_reserve(&self->out, end - start);
    memcpy(room, self->out.data + start, end - start);
    self->out.length += end - start;
}

static bool emit_repetition(generator *self, const grammar_item *item, size_t size) {
    size_t count = repetitions(self, item, size);
    const grammar_item *separator = item->first->next;
    // Without this charge, `list = list*` would multiply for ever.
    if (item->open && count > 1 && size > 0) {
        self->spent++;
        size--;
    }
    // Runs such as 000 and ffff are at the ends of what a field can hold.
    bool is_run = item->probes && !item->open && count > 1 && random_chance(self->random, ECHO_PERCENT);
    for (size_t i = 0, start = self->out.length; i < count; i++) {
        mark place = set_mark(self);
        if (is_run && i == 1) {
            for (; i < count && self->out.length <= self->order->max_length && place.out > start; i++)
                repeat_output(self, start, place.out);
            break;
        }
        if ((i == 0 || !separator || emit(self, separator, 0)) &&
            emit_share(self, item->first, &size, count - i))
            continue;
        return_to(self, &place);
        return item->kind != ITEM_COUNTED && i >= (size_t)item->low;
    }
    return true;
}

static size_t current_column(const generator *self) {
    const char *line_break = self->out.length ? memrchr(self->out.data, '\n', self->out.length) : NULL;
    if (!line_break) return self->order->column + self->out.length;
    return (size_t)(self->out.data + self->out.length - line_break - 1);
}

// Repeats the rule's last text. Chance alone seldom gives two equal names, which is where they clash.
static bool emit_echo(generator *self, const grammar_rule *rule) {
    size_t index = self->last_use[rule->index];
    if (!self->style.echoes || index >= BUFFER_COUNT(self->trace, produced)) return false;
    produced last = BUFFER_ITEMS(self->trace, produced)[index];
    size_t percent = rule->body->open ? ECHO_PERCENT / 3 : ECHO_PERCENT;
    if (last.item->rule != rule || !random_chance(self->random, percent)) return false;
    repeat_output(self, last.start, last.end);
    return true;
}

static bool emit_rule(generator *self, const grammar_rule *rule, size_t size) {
    if (!self->wants_filler || !self->spent || !self->takes_filler[rule->index] ||
        random_chance(self->random, 35))
        return emit(self, rule->body, size);
    size_t column = self->order->column;
    append_reindented(&self->out, self->order->filler, column,
                      self->grammar->indents ? current_column(self) : column);
    self->wants_filler = false;
    return true;
}

// Pools

// Counts the pushed texts of a pool, newest first, until it is at the one numbered `wanted`.
static size_t walk_pool(const generator *self, size_t slot, size_t wanted, lockstep_text *found) {
    const binding *bindings = BUFFER_ITEMS(self->bindings, binding);
    size_t count = 0;
    for (size_t i = BUFFER_COUNT(self->bindings, binding); i > self->visible_bindings && count <= wanted;
         i--) {
        if (bindings[i - 1].slot != slot) continue;
        *found = bindings[i - 1].text;
        count++;
    }
    return count;
}

static bool emit_from_pool(generator *self, const grammar_item *item) {
    lockstep_text text = {0};
    const ls_buffer *offered = &self->offered[item->slot];
    size_t pushed = walk_pool(self, item->slot, item->kind == ITEM_USE ? SIZE_MAX : 0, &text);
    size_t count = pushed + BUFFER_COUNT(*offered, lockstep_text);
    charge(self, BUFFER_COUNT(self->bindings, binding));
    if (item->kind == ITEM_LACK) return count == 0;
    if (item->kind == ITEM_NEED || count == 0) return count > 0;

    size_t index = item->kind == ITEM_USE ? ls_random_below(self->random, count) : 0;
    if (index >= pushed) text = BUFFER_ITEMS(*offered, lockstep_text)[index - pushed];
    if (index < pushed) walk_pool(self, item->slot, index, &text);
    ls_buffer_append_text(&self->out, text);
    return true;
}

// Directives that work on their items' text

// Produces `item` aside: its text is returned and not left in `out`.
static bool capture(generator *self, const grammar_item *item, size_t size, lockstep_text *text) {
    size_t start = self->out.length;
    size_t trace = self->trace.length;
    if (!emit(self, item, size)) return false;
    charge(self, self->out.length - start);
    self->trace.length = trace;
    *text = ls_arena_text(&self->passing, ls_text_slice(ls_buffer_text(&self->out), start, self->out.length));
    self->out.length = start;
    return true;
}

static void push_section(generator *self, section added) {
    charge(self, self->order->max_length); // adding it searches the case
    BUFFER_PUSH(&self->sections, section, added);
}

static bool emit_transformed(generator *self, const grammar_item *item, size_t size) {
    lockstep_text text = {0};
    if (!capture(self, item->first, size, &text)) return false;
    switch (item->kind) {
    case ITEM_JSON:
    case ITEM_REPLACE: append_rewritten(&self->out, item, text, self->order->max_length); break;
    case ITEM_ANYCASE:
        ls_buffer_append_text(&self->out, text);
        change_case(self->out.data + self->out.length - text.length, text.length, self->random);
        break;
    case ITEM_BIND: ls_buffer_append_text(&self->out, text); // fall through
    case ITEM_LET: BUFFER_PUSH(&self->bindings, binding, {item->slot, text}); break;
    default: push_section(self, (section){item->kind, LS_TEXT(""), text});
    }
    return true;
}

static bool emit_file(generator *self, const grammar_item *item, size_t size) {
    section file = {.kind = ITEM_FILE};
    if (!capture(self, item->first, 0, &file.name)) return false;
    // A file starts on a line of its own, for <align>.
    ls_buffer_append_byte(&self->out, '\n');
    if (!capture(self, item->first->next, size, &file.text)) return false;
    self->out.length--;
    push_section(self, file);
    return true;
}

// The directives that change the surroundings for their items alone.
static bool emit_within(generator *self, const grammar_item *item, size_t size) {
    const grammar_item *inner = item->first;
    size_t bindings = self->bindings.length;
    size_t indentation = self->indentation.length;
    size_t visible_bindings = self->visible_bindings;
    size_t visible_indentation = self->visible_indentation;
    if (item->kind == ITEM_INDENT) {
        lockstep_text more = {0};
        if (!capture(self, inner, 0, &more)) return false;
        ls_buffer_append_text(&self->indentation, more);
        inner = inner->next;
    }
    if (item->kind == ITEM_APART || item->kind == ITEM_ALIGN) self->visible_indentation = indentation;
    if (item->kind == ITEM_APART) self->visible_bindings = BUFFER_COUNT(self->bindings, binding);
    if (item->kind == ITEM_ALIGN) ls_buffer_append_repeated(&self->indentation, ' ', current_column(self));

    bool done = emit(self, inner, size);
    if (item->kind == ITEM_APART || item->kind == ITEM_SCOPE) self->bindings.length = bindings;
    self->indentation.length = indentation;
    self->visible_bindings = visible_bindings;
    self->visible_indentation = visible_indentation;
    return done;
}

static void emit_text(generator *self, const grammar_item *item) {
    ls_buffer_append_text(&self->out, item->text);
    if (item->any_case && random_chance(self->random, 40))
        change_case(self->out.data + self->out.length - item->text.length, item->text.length, self->random);
}

static void emit_range(generator *self, const grammar_item *item) {
    uint32_t drawn = item->probes ? probe_character(item, self->random) : (uint32_t)between(self, item);
    if (drawn < 0x80 || item->is_byte) {
        ls_buffer_append_byte(&self->out, (char)drawn);
    } else {
        ls_buffer_append_code_point(&self->out, avoid_surrogate(drawn, item->low));
    }
}

static bool takes_option(generator *self, const grammar_item *item, size_t size) {
    if (item->open && size == 0) return false;
    if (!item->probes) return random_chance(self->random, (size_t)item->low);
    return item->open ? random_chance(self->random, 80)
                      : !probe_omits(self->style, item) && random_chance(self->random, 60);
}

static bool emit_kind(generator *self, const grammar_item *item, size_t size) {
    ls_buffer *out = &self->out;
    switch (item->kind) {
    case ITEM_TEXT: emit_text(self, item); return true;
    case ITEM_RANGE: emit_range(self, item); return true;
    case ITEM_RULE: return (item->probes && emit_echo(self, item->rule)) || emit_rule(self, item->rule, size);
    case ITEM_CHOICE: return emit_choice(self, item, size);
    case ITEM_SEQUENCE: return emit_sequence(self, item, size);
    case ITEM_OPTION:
        if (takes_option(self, item, size)) attempt(self, item->first, size);
        return true;
    case ITEM_REPEAT:
    case ITEM_SOME:
    case ITEM_COUNTED: return emit_repetition(self, item, size);
    case ITEM_INT: ls_buffer_format(out, "%" PRId64, between(self, item)); return true;
    case ITEM_COUNT: self->counters[item->slot] = (size_t)between(self, item); return true;
    case ITEM_FRESH:
        ls_buffer_format(out, "%.*s%zu", LS_PRINTF_TEXT(item->text), self->fresh_names++);
        return true;
    case ITEM_USE:
    case ITEM_LAST:
    case ITEM_NEED:
    case ITEM_LACK: return emit_from_pool(self, item);
    case ITEM_NEWLINE:
        ls_buffer_append_byte(out, '\n');
        ls_buffer_append_text(out, ls_text_slice(ls_buffer_text(&self->indentation),
                                                 self->visible_indentation, self->indentation.length));
        return true;
    case ITEM_SCOPE:
    case ITEM_APART:
    case ITEM_INDENT:
    case ITEM_ALIGN: return emit_within(self, item, size);
    case ITEM_SIZED: return emit(self, item->first, (size_t)between(self, item));
    case ITEM_FILE: return emit_file(self, item, size);
    default: return emit_transformed(self, item, size);
    }
}

static bool emit(generator *self, const grammar_item *item, size_t size) {
    if (self->depth == MAX_DEPTH || self->out.length > self->order->max_length) self->steps_left = 0;
    if (!self->steps_left) return false;
    self->steps_left--;
    self->depth++;
    size_t start = self->out.length;
    bool done = emit_kind(self, item, size);
    self->depth--;
    if (self->keeps_trace && done && item->kind != ITEM_CHOICE) {
        if (item->rule) self->last_use[item->rule->index] = BUFFER_COUNT(self->trace, produced);
        BUFFER_PUSH(&self->trace, produced, {item, start, self->out.length});
    }
    return done;
}

// Pieces and cases

static void mark_fillable(const grammar_item *item, bool *fillable) {
    if (item->kind == ITEM_RULE && item->open && !fillable[item->rule->index]) {
        fillable[item->rule->index] = true;
        mark_fillable(item->rule->body, fillable);
    }
    if (item->kind != ITEM_CHOICE) return;
    for (const grammar_item *alternative = item->first; alternative; alternative = alternative->next)
        mark_fillable(alternative, fillable);
}

static const bool *fillable_rules(generator *self, const grammar_rule *rule) {
    bool **known = &self->fillable[rule->index];
    if (!*known) {
        *known = ls_arena_zeroed(&self->lasting, self->grammar->rule_count, sizeof(bool));
        (*known)[rule->index] = true;
        mark_fillable(rule->body, *known);
    }
    return *known;
}

lockstep_text generator_piece(generator *self, ls_random *random, const piece_order *order) {
    self->random = random;
    self->order = order;
    self->wants_filler = order->filler.data != NULL;
    if (self->wants_filler) self->takes_filler = fillable_rules(self, order->rule);
    if (self->grammar->is_users) self->style = probe_draw_style(random);
    self->keeps_trace = self->will_miss || self->style.echoes;
    self->spent = self->out.length = self->indentation.length = self->trace.length = 0;
    self->steps_left = BASE_STEPS + STEPS_PER_BYTE * order->max_length;
    ls_buffer_append_repeated(&self->indentation, ' ', order->column);

    mark place = set_mark(self);
    bool done = emit(self, order->rule->body, order->size);
    if (done && self->steps_left && !self->wants_filler && self->out.length <= order->max_length)
        return ls_buffer_text(&self->out);
    return_to(self, &place);
    return ls_text(NULL, 0);
}

static void add_section(ls_buffer *text, const section *added, ls_buffer *heading) {
    const char *word = added->kind == ITEM_FILE      ? "file "
                       : added->kind == ITEM_CONTEXT ? "context"
                                                     : "options";
    ls_buffer_clear(heading);
    ls_buffer_format(heading, "%s%s%.*s\n", SECTION_MARKER, word, LS_PRINTF_TEXT(added->name));
    lockstep_text whole = ls_buffer_text(text);
    const char *found = memmem(whole.data, whole.length, heading->data, heading->length);
    if (!found) {
        ls_buffer_append_text(text, ls_buffer_text(heading));
        if (added->kind != ITEM_FILE) ls_buffer_append_byte(text, '{');
        ls_buffer_append_text(text, added->text);
        if (added->kind != ITEM_FILE) ls_buffer_append_byte(text, '}');
        return;
    }
    if (added->kind == ITEM_FILE) return;
    size_t start = (size_t)(found - whole.data) + heading->length;
    if (whole.data[start] == '{') add_json_member(text, start, added->text);
}

void generator_add_sections(generator *self, ls_buffer *text) {
    for (size_t i = 0; i < BUFFER_COUNT(self->sections, section); i++)
        add_section(text, &BUFFER_ITEMS(self->sections, section)[i], &self->indentation);
    self->sections.length = 0;
}

// Mostly small, since a small input shows one thing and is quick to answer and to reduce.
static size_t draw_size(ls_random *random) {
    static const size_t ceilings[] = {4, 6, 6, 10, 10, 10, 16, 16, 24, 60};
    return 2 + ls_random_below(random, ceilings[ls_random_below(random, LS_COUNT(ceilings))]);
}

static void spoil(generator *self, ls_random *random) {
    produced place =
        near_miss_pick(BUFFER_ITEMS(self->trace, produced), BUFFER_COUNT(self->trace, produced), random);
    // Pieces are made in `out`, so the text moves aside.
    ls_buffer text = self->out;
    self->out = self->aside;
    near_miss_apply(self->grammar, self, random, place, &text);
    self->aside = self->out;
    self->out = text;
}

lockstep_text generator_case(generator *self, ls_random *random, size_t max_length) {
    for (int tries = 0; tries < TRIES_PER_CASE; tries++) {
        generator_begin(self, 0);
        piece_order order = {.rule = self->start, .size = draw_size(random), .max_length = max_length};
        // A specification wraps what matters in layers of rules, and each takes its part of the size.
        if (self->start->body->probes) order.size += order.size / 2 + 2;
        bool misses = self->will_miss = self->makes_near_misses && random_chance(random, NEAR_MISS_PERCENT);
        bool is_made = generator_piece(self, random, &order).data;
        self->will_miss = false;
        if (!is_made) continue;
        if (misses && self->trace.length) spoil(self, random);
        generator_add_sections(self, &self->out);
        if (self->out.length <= max_length) return ls_buffer_text(&self->out);
    }
    return ls_text(NULL, 0);
}

void generator_begin(generator *self, size_t first_fresh_name) {
    ls_arena_reset(&self->passing);
    self->bindings.length = self->sections.length = 0;
    self->fresh_names = first_fresh_name;
}

void generator_push(generator *self, const char *pool, lockstep_text text) {
    size_t slot = text_list_find(self->grammar->slots, ls_text_of(pool));
    if (slot < self->grammar->slots.count) BUFFER_PUSH(&self->bindings, binding, {slot, text});
}

void generator_offer(generator *self, const char *pool, lockstep_text text) {
    size_t slot = text_list_find(self->grammar->slots, ls_text_of(pool));
    if (slot < self->grammar->slots.count)
        BUFFER_PUSH(&self->offered[slot], lockstep_text, ls_arena_text(&self->lasting, text));
}

generator *generator_new(const grammar *rules, const char *op, ls_meter *meter) {
    ls_arena arena = ls_arena_make(meter);
    generator *self = LS_ARENA_NEW(&arena, generator);
    self->grammar = rules;
    self->start = op && !rules->is_users ? grammar_find_for_op(rules, "start", op) : rules->start;
    self->makes_near_misses = rules->is_users && grammar_find(rules, STRAY_RULE);
    self->last_use = ls_arena_zeroed(&arena, rules->rule_count, sizeof(size_t));
    self->offered = ls_arena_array(&arena, rules->slots.count, sizeof(ls_buffer));
    for (size_t i = 0; i < rules->slots.count; i++) self->offered[i] = ls_buffer_make(meter);
    self->counters = ls_arena_zeroed(&arena, rules->slots.count, sizeof(size_t));
    self->fillable = ls_arena_zeroed(&arena, rules->rule_count, sizeof(bool *));
    self->out = self->aside = self->trace = self->indentation = self->bindings = self->sections =
        ls_buffer_make(meter);
    self->passing = ls_arena_make(meter);
    self->lasting = arena;
    return self;
}

void generator_delete(generator *self) {
    for (size_t i = 0; i < self->grammar->slots.count; i++) ls_buffer_free(&self->offered[i]);
    ls_buffer_free(&self->out);
    ls_buffer_free(&self->aside);
    ls_buffer_free(&self->trace);
    ls_buffer_free(&self->indentation);
    ls_buffer_free(&self->bindings);
    ls_buffer_free(&self->sections);
    ls_arena_free(&self->passing);
    ls_arena arena = self->lasting;
    ls_arena_free(&arena);
}
