#include "template/quick.h"

#include "template/escape.h"

#define INLINE static inline __attribute__((always_inline))

// ---- Planning ----

static bool plan_operand(tpl_plan *plan, const tpl_node *node) {
    if (node->kind == NODE_MEMBER) {
        plan->member = tpl_text(node->value);
        node = node->first;
    }
    plan->slot = node->slot;
    return node->kind == NODE_VAR;
}

static tpl_action plan_test(tpl_plan *plan, const tpl_node *test) {
    if (test->kind != NODE_BINARY) return plan_operand(plan, test) ? ACTION_TEST : ACTION_NONE;
    bool is_order = test->op >= TOKEN_LT && test->op <= TOKEN_GE;
    bool has_number = test->last->kind == NODE_LITERAL && test->last->value.kind == TPL_NUMBER;
    return is_order && has_number && plan_operand(plan, test->first) ? ACTION_COMPARE : ACTION_NONE;
}

static tpl_action plan_tag(const tpl_tag *tags, tpl_tag *tag) {
    tpl_plan *plan = &tag->plan;
    if (tag->kind == TAG_ECHO) return plan_operand(plan, tag->expr) ? ACTION_ECHO : ACTION_NONE;
    if (tag->kind == TAG_LOOP) {
        plan->jump = &tags[tag->next];
        return plan_operand(plan, tag->expr) ? ACTION_LOOP : ACTION_NONE;
    }
    if (tag->kind == TAG_IF) return plan_test(plan, tag->expr);
    if (tag->kind != TAG_ELSE_IF && tag->kind != TAG_ELSE && tag->kind != TAG_CLOSE) return ACTION_NONE;
    const tpl_tag *opener = &tags[tag->opener];
    plan->jump = tag->ends_loop_body ? opener : &tags[opener->close];
    return tag->ends_loop_body ? ACTION_TURN : ACTION_JUMP;
}

void ls_tpl_plan_quick_runs(lockstep_template *parsed) {
    for (tpl_tag *tag = parsed->tags; tag < parsed->tags + parsed->tag_count; tag++) {
        if (!tag->text.length) tag->text = ls_text(parsed->source.data, 0);
        tag->plan.cost = tag->cost + (uint32_t)(tag->text.length / TPL_BYTES_PER_STEP);
        tag->plan.hint = (uint8_t)((size_t)(tag - parsed->tags) % TPL_HINTS);
        tag->plan.action = plan_tag(parsed->tags, tag);
        if (tag->kind == TAG_ELSE_IF) tag->plan.own_test = plan_test(&tag->plan, tag->expr);
    }
}

// ---- Running ----

// Tags may share a hint, since a wrong one costs only a search.
INLINE uint8_t *hint_for(tpl_render *self, const tpl_tag *tag) {
    return &self->hints[tag->plan.hint];
}

// NULL for what is not simply there. Maps of one kind have their keys in one order, so `hint` remembers where
// the member was found last.
INLINE const tpl_value *find_operand(const tpl_render *self, const tpl_plan *plan, uint8_t *hint) {
    const tpl_cell *cell = self->frame.file.cells[plan->slot];
    const tpl_value *value = &cell->local.value;
    if (__builtin_expect(cell->local.scope != self->scope, 0)) {
        if (self->block_data.length) return NULL;
        value = &cell->in_data;
    }
    if (!plan->member.data) return value;
    if (value->kind != TPL_MAP) return NULL;
    const tpl_value *members = value->as.members;
    if (__builtin_expect(*hint < value->length && tpl_is_key(&members[2 * (size_t)*hint], plan->member), 1))
        return &members[2 * (size_t)*hint + 1];
    const tpl_value *found = ls_tpl_map_find(*value, plan->member);
    if (found) *hint = (uint8_t)((size_t)(found - members) / 2);
    return found;
}

INLINE char *copy_text(char *to, lockstep_text text) {
    memcpy(to, text.data, TPL_TEXT_PADDING);
    for (size_t done = TPL_TEXT_PADDING; __builtin_expect(done < text.length, 0); done += TPL_TEXT_PADDING)
        memcpy(to + done, text.data + done, TPL_TEXT_PADDING);
    return to + text.length;
}

// The tag that begins the branch to run, or else the close tag. Adds to `cost` that of each further test.
INLINE const tpl_tag *choose_branch(tpl_render *self, const tpl_tag *tag, uint64_t *cost) {
    for (tpl_action action = tag->plan.action;; action = tag->plan.own_test) {
        const tpl_value *value = action ? find_operand(self, &tag->plan, hint_for(self, tag)) : NULL;
        if (!value) return NULL;
        if (action == ACTION_TEST) {
            if (tpl_is_truthy(*value)) return tag;
        } else {
            if (value->kind != TPL_NUMBER) return NULL;
            ++*cost;
            double bound = tag->expr->last->value.as.number;
            if (tpl_order_holds(tag->expr->op, (value->as.number > bound) - (value->as.number < bound)))
                return tag;
        }
        tag = &self->frame.file.parsed->tags[tag->next];
        if (tag->kind != TAG_ELSE_IF) return tag;
        *cost += tag->cost;
    }
}

// Loops are run here only over lists of values that need no counting. These two give the tag after which the
// render goes on, or NULL if they have done nothing.
INLINE const tpl_tag *begin_loop(tpl_render *self, const tpl_tag *tag) {
    const tpl_value *list = find_operand(self, &tag->plan, hint_for(self, tag));
    if (!list || list->kind != TPL_LIST || list->home != HOME_LASTING) return NULL;
    if (!list->length) return tag->plan.jump;
    if (list->as.members->home != HOME_LASTING || self->iterations >= self->engine->limits.iterations ||
        self->loops.capacity - self->loops.length <= sizeof(tpl_loop))
        return NULL;
    tpl_loop *loop = tpl_open_loop(self, tag, list);
    loop->hidden.cell->local.value = *loop->collection.as.members;
    self->iterations++;
    return tag;
}

INLINE const tpl_tag *turn_loop(tpl_render *self, const tpl_tag *opener) {
    tpl_loop *loop = (tpl_loop *)(void *)(self->loops.data + self->loops.length) - 1;
    tpl_binding *variable = &loop->hidden.cell->local;
    if (loop->collection.kind != TPL_LIST || loop->collection.home != HOME_LASTING ||
        variable->value.home != HOME_LASTING)
        return NULL;
    if (loop->index + 1 == loop->collection.length) {
        *variable = loop->hidden.binding;
        self->loops.length -= sizeof *loop;
        return &self->frame.file.parsed->tags[opener->close];
    }
    const tpl_value *item = &loop->collection.as.members[loop->index + 1];
    if (item->home != HOME_LASTING || self->iterations >= self->engine->limits.iterations) return NULL;
    variable->value = *item;
    loop->index++;
    self->iterations++;
    return opener;
}

const tpl_tag *ls_tpl_run_quickly(tpl_render *self, const tpl_tag *tag) {
    // The room that a tag may use past its text, and the depth of the deepest expression that is planned.
    enum { SLACK = TPL_TEXT_PADDING, DEEPEST = 3 };
    ls_buffer *out = &self->engine->result;
    size_t limit = out->capacity < self->threshold ? out->capacity : self->threshold;
    if (out->length + SLACK >= limit || self->depth_limit < DEEPEST) return tag;
    char *done = out->data + out->length;
    const char *stop = out->data + limit - SLACK;
    uint64_t fuel = self->engine->meter.fuel;

    // What is written after `done` counts only once the whole tag has run.
    while ((ptrdiff_t)tag->text.length < stop - done && tag->plan.cost <= fuel) {
        char *to = copy_text(done, tag->text);
        uint64_t cost = tag->plan.cost;
        const tpl_tag *last = tag;
        if (tag->plan.action == ACTION_ECHO) {
            const tpl_value *value = find_operand(self, &tag->plan, hint_for(self, tag));
            if (!value) break;
            if (value->kind == TPL_STRING) {
                cost += 1 + value->length / TPL_BYTES_PER_STEP;
                if (value->safe || cost > fuel || tpl_html_room(value->length) > (size_t)(stop + SLACK - to))
                    break;
                to = tpl_write_html(to, value->as.string, value->as.string + value->length);
            } else if (value->kind != TPL_NUMBER || !(to = tpl_write_plain_number(to, value->as.number))) {
                break;
            }
        } else if (tag->plan.action == ACTION_JUMP) {
            last = tag->plan.jump;
        } else if (tag->plan.action == ACTION_TURN) {
            if (!(last = turn_loop(self, tag->plan.jump))) break;
        } else if (tag->plan.action == ACTION_LOOP) {
            if (!(last = begin_loop(self, tag))) break;
        } else if (!(last = choose_branch(self, tag, &cost)) || cost > fuel) {
            break;
        }
        done = to;
        fuel -= cost;
        tag = last + 1;
    }
    out->length = (size_t)(done - out->data);
    self->engine->meter.fuel = fuel;
    return tag;
}
