#include "causes/repair.h"

#include "gen/edit.h"
#include "model/text.h"

enum { PART_BATCH = 16, MAX_REPLACEMENTS = 16, MAX_VALUE_GROWTH = 4000, MAX_OTHER_CHILDREN = 4 };

static size_t width(const syntax_span *node) {
    return node->end - node->start;
}

typedef struct part_search {
    probe *oracle;
    const observation *whole;
    const syntax *tree;
    bool (*is_wanted)(const struct part_search *self, const observation *alone);
    bool enters_accepted; // also look within a part that both sides accept alike
    syntax scratch;
} part_search;

// A text stands alone if, parsed by itself, it is again a part of its rule.
static bool stands_alone(part_search *self, const syntax_span *node, lockstep_text text) {
    const char *root = self->tree->nodes[0].rule;
    if (node->flags & SYNTAX_LITERAL || (root && strcmp(node->rule, root) == 0)) return true;
    language_parse(self->oracle->lang, self->oracle->parser, text, &self->scratch);
    for (size_t i = 0; i < self->scratch.node_count && width(&self->scratch.nodes[i]) == text.length; i++)
        if (self->scratch.nodes[i].rule && strcmp(self->scratch.nodes[i].rule, node->rule) == 0) return true;
    return false;
}

static bool is_parse_error(const answer *given) {
    return given->status == ANSWER_ERROR && ls_text_is(given->fields[FIELD_STAGE], "parse");
}

// NULL for a part that makes no sense without its surroundings, such as one that uses a variable.
static observation *look_alone(part_search *self, size_t index) {
    const syntax_span *node = &self->tree->nodes[index];
    request alone = self->whole->done.asked;
    if (!node->rule || node->flags & SYNTAX_NAME || width(node) == alone.input.length) return NULL;
    ls_buffer text = harness_buffer();
    append_reindented(&text, syntax_text(node, alone.input), 0, 0);
    alone.input = ls_buffer_text(&text);
    if (!(node->flags & SYNTAX_LITERAL) && memchr(text.data, '\n', text.length) &&
        !stands_alone(self, node, alone.input)) {
        ls_buffer_clear(&text);
        append_reindented(&text, syntax_text(node, self->whole->done.asked.input),
                          text_column(self->whole->done.asked.input, node->start), 0);
        alone.input = ls_buffer_text(&text);
    }
    observation *seen = stands_alone(self, node, alone.input) ? probe_look(self->oracle, &alone) : NULL;
    ls_buffer_free(&text);
    return seen && is_parse_error(&seen->forecast) && !is_parse_error(&self->whole->forecast) ? NULL : seen;
}

// Among the nodes from `next` to just before `end`.
static part search(part_search *self, size_t next, size_t end) {
    const syntax_span *nodes = self->tree->nodes;
    size_t most = self->oracle->is_costly || self->whole->done.outcome >= VERDICT_TIMEOUT ? 1 : PART_BATCH;
    while (next < end && !probe_is_spent(self->oracle)) {
        observation *batch[PART_BATCH];
        size_t places[PART_BATCH];
        size_t count = 0;
        while (next < end && count < most) {
            places[count] = next;
            batch[count] = look_alone(self, next);
            next = batch[count] ? nodes[next].after : next + 1;
            count += batch[count] != NULL;
        }
        probe_ask(self->oracle, batch, count);
        for (size_t i = 0; i < count; i++) {
            if (self->is_wanted(self, batch[i])) return (part){places[i], batch[i]};
            const trial *done = &batch[i]->done;
            bool is_accepted = !self->enters_accepted && done->outcome == VERDICT_AGREED &&
                               done->answers[IMPL].status == ANSWER_OK;
            part inner = is_accepted ? (part){0} : search(self, places[i] + 1, nodes[places[i]].after);
            if (inner.alone) return inner;
        }
    }
    return (part){0};
}

static part search_once(part_search self, size_t from, size_t end) {
    part found = search(&self, from, end);
    syntax_free(&self.scratch);
    return found;
}

// A timeout of a part is one of this hurry, unless the whole hangs too.
static bool differs(const part_search *self, const observation *alone) {
    return observation_differs(alone) &&
           (alone->done.outcome != VERDICT_TIMEOUT || self->whole->done.outcome == VERDICT_TIMEOUT);
}

part find_differing_part(probe *oracle, const observation *whole, const syntax *tree) {
    return search_once((part_search){oracle, whole, tree, differs, .scratch = {0}}, 0, tree->node_count);
}

part find_differing_part_in(probe *oracle, const observation *whole, const syntax *tree, size_t node) {
    return search_once((part_search){oracle, whole, tree, differs, .scratch = {0}}, node + 1,
                       tree->nodes[node].after);
}

part find_differing_part_after(probe *oracle, const observation *whole, const syntax *tree, size_t node) {
    return search_once((part_search){oracle, whole, tree, differs, .scratch = {0}}, tree->nodes[node].after,
                       tree->node_count);
}

static bool fails_as_whole(const part_search *self, const observation *alone) {
    const trial *done = &alone->done;
    if (done->outcome != VERDICT_AGREED || done->answers[IMPL].status != ANSWER_ERROR) return false;
    for (int i = IMPL; i <= AGAINST; i++) {
        gist own = gist_of(self->oracle->lang, &done->asked, &done->answers[i], &self->oracle->arena);
        gist outer = gist_of(self->oracle->lang, &self->whole->done.asked, &self->whole->done.answers[i],
                             &self->oracle->arena);
        if (gist_holds(&outer, &own)) return true;
    }
    return false;
}

part find_failing_part(probe *oracle, const observation *whole, const syntax *tree) {
    return search_once((part_search){oracle, whole, tree, fails_as_whole, true, .scratch = {0}}, 0,
                       tree->node_count);
}

static bool answer_holds(const answer *given, lockstep_text excerpt) {
    return !excerpt.length || ls_text_holds(given->fields[FIELD_TEXT], excerpt) ||
           ls_text_holds(given->fields[FIELD_JSON], excerpt);
}

bool shows_through(const observation *whole, const observation *inner, bool is_all) {
    if (!failure_akin(&whole->fails, &inner->fails) || (is_all && whole->fails.how != inner->fails.how))
        return false;
    for (int i = IMPL; i <= AGAINST; i++)
        if (!answer_holds(&whole->done.answers[i], inner->fails.excerpts[i])) return false;
    return true;
}

const char *const *texts_for_repair(const language *lang, const char *rule) {
    const char *const *texts = texts_of_rule(lang->simplest, rule);
    return *texts || !lang->simplest || !lang->simplest->rule ? texts : lang->simplest->texts;
}

// 0 if the trusted answer stays as it is, 1 if it is a result all the same, and so on.
static int harm_of(probe *oracle, const observation *whole, observation *repaired) {
    const answer *before = &whole->done.answers[oracle->live.trusted];
    const answer *after = probe_expected(oracle, repaired);
    if (after->status == ANSWER_OK) return !probe_same_answer(oracle, &whole->done.asked, before, after);
    return after->status != ANSWER_ERROR ? 4 : is_parse_error(after) ? 3 : 2;
}

// Its `data` is NULL for a literal, and where the value is unknown or very long.
static lockstep_text value_to_write(probe *oracle, const observation *whole, const syntax_span *node) {
    if (!oracle->lang->value_of || node->flags & SYNTAX_LITERAL) return ls_text(NULL, 0);
    lockstep_text value = oracle->lang->value_of(oracle->parser, &whole->done.asked, node, &oracle->arena);
    return value.length > width(node) + MAX_VALUE_GROWTH ? ls_text(NULL, 0) : value;
}

// A value is of no use where it shows a difference of its own.
static lockstep_text usable_value(probe *oracle, const observation *whole, const syntax_span *node) {
    const request *asked = &whole->done.asked;
    lockstep_text value = value_to_write(oracle, whole, node);
    if (!value.data) return value;
    observation *alone = probe_look_edited(oracle, asked, 0, asked->input.length, value);
    return observation_differs(probe_ask_one(oracle, alone)) ? ls_text(NULL, 0) : value;
}

repair repair_node(probe *oracle, const observation *whole, const syntax *tree, size_t index,
                   lockstep_text hint) {
    const syntax_span *node = &tree->nodes[index];
    const request *asked = &whole->done.asked;
    lockstep_text value = usable_value(oracle, whole, node);
    lockstep_text texts[MAX_REPLACEMENTS] = {value, hint};
    size_t count = 2;
    // Several nodes may have one extent, and only some of them simplest texts.
    size_t item = SIZE_MAX;
    size_t first = index;
    while (first > 0 && tree->nodes[first - 1].start == node->start &&
           tree->nodes[first - 1].end == node->end)
        first--;
    for (size_t i = first;
         i < tree->node_count && tree->nodes[i].start == node->start && tree->nodes[i].end == node->end;
         i++) {
        if (tree->nodes[i].flags & SYNTAX_ITEM) item = i;
        for (const char *const *text = texts_of_rule(oracle->lang->simplest, tree->nodes[i].rule);
             *text && count < MAX_REPLACEMENTS; text++)
            texts[count++] = ls_text_of(*text);
    }

    if (count == 2 && node->flags & SYNTAX_LITERAL)
        for (const char *const *text = texts_for_repair(oracle->lang, NULL);
             *text && count < MAX_REPLACEMENTS; text++)
            texts[count++] = ls_text_of(*text);

    repair best = {0};
    int least_harm = 4;
    for (size_t i = 0; i <= count && least_harm > 0; i++) {
        repair next = {.node = index};
        size_t start = node->start;
        size_t end = node->end;
        lockstep_text text = i < count ? texts[i] : LS_TEXT("");
        if (i == count && item == SIZE_MAX) break;
        if (i == count) syntax_item_extent(tree, item, &start, &end);
        if (!text.data || ls_text_equal(text, syntax_text(node, asked->input))) continue;

        next.result = probe_look_edited(oracle, asked, start, end, text);
        int harm = harm_of(oracle, whole, next.result);
        next.is_exact =
            i == 0 && (harm == 0 || whole->done.answers[oracle->live.trusted].status != ANSWER_OK);
        if (next.is_exact && harm < 3) harm = 0;
        if (harm >= least_harm) continue;
        best = next;
        least_harm = harm;
        // Without an engine each try is an oracle call.
        if (!oracle->engine && harm == 1) break;
    }
    if (best.result && probe_ask_one(oracle, best.result)->done.outcome == VERDICT_SKIPPED)
        best.result = NULL;
    return best;
}

static bool keeps_result(const probe *oracle, const repair *made) {
    return made->result && made->result->done.answers[oracle->live.trusted].status == ANSWER_OK;
}

// The first repair that keeps a result, of `node` or one around it that is not all of the input.
static repair repair_upwards(probe *oracle, const observation *whole, const syntax *tree, int node) {
    for (; node >= 0 && width(&tree->nodes[node]) < width(tree->nodes) && !probe_is_spent(oracle);
         node = tree->nodes[node].parent) {
        repair made = repair_node(oracle, whole, tree, (size_t)node, ls_text(NULL, 0));
        if (keeps_result(oracle, &made)) return made;
    }
    return (repair){0};
}

// The repair of the innermost part within `node` that differs on its own and whose repair keeps a result.
static repair repair_within(probe *oracle, const observation *whole, const syntax *tree, size_t node) {
    repair deepest = {0};
    part_search within = {oracle, whole, tree, differs, true, .scratch = {0}};
    for (part inner; (inner = search_once(within, node + 1, tree->nodes[node].after)).alone;
         node = inner.node) {
        repair made = repair_node(oracle, whole, tree, inner.node, ls_text(NULL, 0));
        if (keeps_result(oracle, &made)) deepest = made;
        if (deepest.is_exact) break;
    }
    return deepest;
}

// A value that is wrong on its own is no repair, but once it is written out its parts can be repaired.
static repair spell_out(probe *oracle, const observation *whole, const syntax *tree, size_t index) {
    const syntax_span *node = &tree->nodes[index];
    lockstep_text value = value_to_write(oracle, whole, node);
    if (!value.data || ls_text_equal(value, syntax_text(node, whole->done.asked.input))) return (repair){0};
    observation *written = probe_look_edited(oracle, &whole->done.asked, node->start, node->end, value);
    if (harm_of(oracle, whole, written) ||
        probe_ask_one(oracle, written)->done.outcome != whole->done.outcome)
        return (repair){0};
    return (repair){written, true, true, index};
}

repair repair_gently(probe *oracle, const observation *whole, const syntax *tree, repair made) {
    if (whole->done.answers[oracle->live.trusted].status != ANSWER_OK ||
        (made.is_exact && keeps_result(oracle, &made)))
        return made;
    repair other = repair_within(oracle, whole, tree, made.node);
    repair written = other.is_exact ? (repair){0} : spell_out(oracle, whole, tree, made.node);
    if (written.result) other = written;
    if (!other.result && !keeps_result(oracle, &made))
        other = repair_upwards(oracle, whole, tree, tree->nodes[made.node].parent);
    return other.result ? other : made;
}

// The innermost node that reaches from `from` to `to`, or SIZE_MAX.
static size_t node_around(const syntax *tree, size_t from, size_t to) {
    size_t found = SIZE_MAX;
    for (size_t i = 0; i < tree->node_count && tree->nodes[i].start <= from; i++)
        if (tree->nodes[i].end >= to) found = i;
    return found;
}

static lockstep_text value_of_whole(probe *oracle, const request *asked) {
    syntax tree = {0};
    language_parse(oracle->lang, oracle->parser, asked->input, &tree);
    lockstep_text value = oracle->lang->value_of && tree.node_count
                              ? oracle->lang->value_of(oracle->parser, asked, tree.nodes, &oracle->arena)
                              : ls_text(NULL, 0);
    syntax_free(&tree);
    return value;
}

static size_t count_origins(const syntax_span *node, const uint32_t *origins, size_t count) {
    size_t held = 0;
    for (size_t i = 0; i < count; i++) held += origins[i] >= node->start && origins[i] < node->end;
    return held;
}

// Where the cause reaches across the whole, one of the children that it needs is repaired. A repair after
// which the sides still differ is preferred, since it may show a second cause.
static repair repair_child(probe *oracle, const observation *whole, const syntax *tree, size_t parent,
                           const uint32_t *origins, size_t count) {
    repair last = {0};
    size_t end = parent == SIZE_MAX ? tree->node_count : tree->nodes[parent].after;
    for (size_t i = parent + 1, tried = 0; i < end && tried < MAX_OTHER_CHILDREN; i = tree->nodes[i].after) {
        if (!count_origins(&tree->nodes[i], origins, count)) continue;
        tried++;
        repair next = repair_node(oracle, whole, tree, i, ls_text(NULL, 0));
        if (!next.result || (next.is_exact && observation_differs(next.result))) continue;
        last = next;
        if (observation_differs(next.result) && !failure_alike(&next.result->fails, &whole->fails)) break;
    }
    return last;
}

repair repair_origin(probe *oracle, const observation *whole, const syntax *tree, const observation *minimal,
                     const uint32_t *origins) {
    size_t count = origins ? minimal->done.asked.input.length : 0;
    size_t length = whole->done.asked.input.length;
    size_t from = count ? length : 0;
    size_t to = count ? 0 : length;
    for (size_t i = 0; i < count; i++) {
        if (origins[i] < from) from = origins[i];
        if (origins[i] >= to) to = origins[i] + 1;
    }
    if (!count || minimal == whole) return (repair){0};
    size_t around = node_around(tree, from, to);
    repair made = {0};
    if (around != SIZE_MAX && width(&tree->nodes[around]) < width(tree->nodes))
        made = repair_node(oracle, whole, tree, around, value_of_whole(oracle, &minimal->done.asked));
    made.is_whole_place = true;
    return made.result ? made : repair_child(oracle, whole, tree, around, origins, count);
}

// `parent` is -1 for the top. Returns -1 if no child holds any.
static int child_with_most(const syntax *tree, int parent, const uint32_t *origins, size_t count) {
    size_t end = parent < 0 ? tree->node_count : tree->nodes[parent].after;
    size_t most = 0;
    int found = -1;
    for (size_t i = (size_t)parent + 1; i < end; i = tree->nodes[i].after) {
        size_t held = count_origins(&tree->nodes[i], origins, count);
        if (held <= most) continue;
        most = held;
        found = (int)i;
    }
    return found;
}

repair repair_core(probe *oracle, const observation *whole, const syntax *tree, const observation *minimal,
                   const uint32_t *origins) {
    size_t count = origins && minimal != whole ? minimal->done.asked.input.length : 0;
    int core = -1;
    for (int child; (child = child_with_most(tree, core, origins, count)) >= 0;) core = child;
    repair made = repair_upwards(oracle, whole, tree, core);
    // Only a shorter input is sure to bring the repairs to an end.
    made.is_whole_place =
        made.result && made.result->done.asked.input.length < whole->done.asked.input.length;
    return made.is_whole_place ? made : (repair){0};
}
