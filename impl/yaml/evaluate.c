// Reproduces go-yaml v2's order of merging, and its figures for excessive aliasing, which decide what it
// refuses.
//
// An alias is evaluated anew at each use, in Go's order, because Go's refusal of too much aliasing
// depends on the running count of nodes. That refusal and `expansion_left` bound the work.
#include "yaml/evaluate.h"

#include "yaml/fault.h"
#include "yaml/resolve.h"

enum { TASK_MERGE, TASK_ITEMS, TASK_MEMBERS, TASK_LEAVE_ALIAS };

// The share of nodes that may come from aliases falls from 99% to 10% as the document grows.
bool yaml_is_aliasing_excessive(size_t visits, double aliased_share) {
    const double small = 400000;
    const double large = 4000000;
    double total = (double)visits;
    double allowed = total <= small   ? 0.99
                     : total >= large ? 0.10
                                      : 0.99 - 0.89 * ((total - small) / (large - small));
    return visits > 1000 && aliased_share > allowed;
}

static bool spend_expansion(yaml_evaluator *self, const yaml_node *node) {
    yaml_job *job = self->job;
    size_t cost = YAML_VALUE_COST + (size_t)node->length;
    if (cost > job->expansion_left) return ls_meter_stop(job->meter, LOCKSTEP_STOP_BYTES);
    job->expansion_left -= cost;
    return ls_meter_step(job->meter, cost / YAML_BYTES_PER_STEP);
}

static inline bool count_visit(yaml_evaluator *self, const yaml_node *node) {
    self->visits++;
    self->aliased_visits += self->open_aliases > 0;
    if (self->aliased_visits > 100 &&
        yaml_is_aliasing_excessive(self->visits, (double)self->aliased_visits / (double)self->visits))
        return yaml_fail(self->job, 0, "document contains excessive aliasing");
    return self->open_aliases ? spend_expansion(self, node) : ls_meter_step(self->job->meter, 1);
}

static inline bool put_off(yaml_evaluator *self, uint8_t kind, uint32_t index, bool merges) {
    yaml_task task = {
        .kind = kind, .merges = merges, .node = index, .next = index + 1, .base = self->values.count};
    return YAML_PUSH(self->job->meter, self->tasks, task);
}

static bool enter_alias(yaml_evaluator *self, uint32_t index) {
    yaml_node *alias = &self->nodes[index];
    if (alias->is_expanding)
        return yaml_fail(self->job, alias->line + 1, "anchor '%.*s' value contains itself",
                         (int)alias->length, alias->text);
    alias->is_expanding = true;
    self->open_aliases++;
    return put_off(self, TASK_LEAVE_ALIAS, index, false);
}

// Evaluates a scalar now, and leaves a task for anything else.
static inline bool visit(yaml_evaluator *self, uint32_t index, bool merges) {
    for (;; index = self->nodes[index].target) {
        const yaml_node *node = &self->nodes[index];
        if (!count_visit(self, node)) return false;
        if (node->kind == NODE_SCALAR)
            return YAML_RESERVE(self->job->meter, self->values, 1) &&
                   yaml_resolve(self->job, node, &self->values.items[self->values.count++]);
        if (node->kind != NODE_ALIAS)
            return put_off(self, node->kind == NODE_SEQUENCE ? TASK_ITEMS : TASK_MEMBERS, index, merges);
        if (!enter_alias(self, index)) return false;
    }
}

static inline bool is_merge_key(const yaml_node *node) {
    return node->length == 2 && node->text[0] == '<' && node->text[1] == '<' &&
           (node->tag == TAG_NONE || node->tag == TAG_MERGE);
}

// Later members win, so the mappings of a list, where the first wins, are merged last to first.
static bool put_off_merge(yaml_evaluator *self, uint32_t index) {
    const yaml_node *nodes = self->nodes;
    if (nodes[index].kind != NODE_SEQUENCE) return put_off(self, TASK_MERGE, index, true);
    for (uint32_t item = index + 1; item < nodes[index].after; item = yaml_next_sibling(nodes, item))
        if (!put_off(self, TASK_MERGE, item, true)) return false;
    return true;
}

static bool merge(yaml_evaluator *self, uint32_t index) {
    const yaml_node *node = &self->nodes[index];
    if ((node->kind == NODE_ALIAS ? self->nodes[node->target].kind : node->kind) != NODE_MAPPING)
        return yaml_fail(self->job, node->line + 1,
                         "map merge requires map or sequence of maps as the value");
    return visit(self, index, true);
}

// Goes through a collection's children until one of them leaves a task, or they end.
static inline bool continue_collection(yaml_evaluator *self, yaml_task *task) {
    const yaml_node *nodes = self->nodes;
    size_t task_count = self->tasks.count;
    uint32_t end = nodes[task->node].after;
    while (task->next < end) {
        uint32_t child = task->next;
        task->next = yaml_next_sibling(nodes, child);
        if (task->has_key) {
            if (YAML_TOP(self->values)->type >= TYPE_ARRAY)
                return yaml_fail_collection_key(self->job, nodes[child].line + 1, YAML_TOP(self->values));
            task->has_key = false;
        } else if (task->kind == TASK_MEMBERS) {
            if (is_merge_key(&nodes[child])) {
                task->next = yaml_next_sibling(nodes, child + 1);
                // Go counts neither the key nor a list, but under an alias they are still work.
                if (self->open_aliases && !spend_expansion(self, &nodes[child])) return false;
                return put_off_merge(self, child + 1);
            }
            task->has_key = true;
        }
        if (!visit(self, child, false)) return false;
        if (self->tasks.count != task_count) return true;
    }
    self->tasks.count--;
    if (task->merges) return true;
    if (!(task->kind == TASK_ITEMS ? yaml_make_array : yaml_make_object)(self->job, &self->values,
                                                                         task->base))
        return false;
    ls_meter *meter = self->job->meter;
    return YAML_TOP(self->values)->depth <= meter->budget.max_depth ||
           ls_meter_stop(meter, LOCKSTEP_STOP_DEPTH);
}

bool yaml_evaluate(yaml_evaluator *self, yaml_outline *outline) {
    if (!outline->nodes.count)
        return YAML_PUSH(self->job->meter, self->values, (yaml_value){.type = TYPE_NULL});
    self->nodes = outline->nodes.items;
    self->visits = 1; // the document
    self->aliased_visits = 0;
    bool ok = visit(self, 0, false);
    while (ok && self->tasks.count) {
        yaml_task *task = YAML_TOP(self->tasks);
        if (task->kind == TASK_LEAVE_ALIAS) {
            self->nodes[task->node].is_expanding = false;
            self->open_aliases--;
            self->tasks.count--;
        } else if (task->kind == TASK_MERGE) {
            self->tasks.count--;
            ok = merge(self, task->node);
        } else {
            ok = continue_collection(self, task);
        }
    }
    return ok;
}
