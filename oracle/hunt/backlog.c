#include "hunt/backlog.h"

#include <stdlib.h>

enum { GROUP_CASES = 256, MAX_GROUPS = 4096, MAX_BYTES = 128 << 20 };

typedef struct symptom_group {
    uint64_t symptom;
    LIST(waiting_case *) cases;
    double seconds; // spent on its cases; 0 until one is done
} symptom_group;

static size_t bytes_of(const trial *done) {
    size_t bytes = request_size(&done->asked);
    for (answer_field field = 0; field < FIELD_COUNT; field++)
        bytes += done->answers[IMPL].fields[field].length + done->answers[AGAINST].fields[field].length;
    return bytes;
}

static void release(backlog *self, waiting_case *old) {
    self->bytes -= bytes_of(&old->done);
    ls_arena_free(&old->arena);
    free(old);
}

void backlog_free(backlog *self) {
    for (symptom_group *group = self->groups.items; group < LIST_END(&self->groups); group++) {
        for (size_t i = 0; i < group->cases.count; i++) release(self, group->cases.items[i]);
        free((void *)group->cases.items);
    }
    free(self->groups.items);
    free(self->causes.items);
    *self = (backlog){0};
}

// NULL if there is no room for another.
static symptom_group *group_of(backlog *self, uint64_t symptom) {
    for (size_t i = 0; i < self->groups.count; i++)
        if (self->groups.items[i].symptom == symptom) return &self->groups.items[i];
    if (self->groups.count == MAX_GROUPS) return NULL;
    symptom_group *added = LIST_ADD(&self->groups);
    added->symptom = symptom;
    return added;
}

// The lower, the more promising: unfamiliar cases, and of those the small ones, which reduce quickly.
static size_t rank(const backlog *self, const request *asked, cause_mark mark) {
    return request_size(asked) + (cause_marks_guess(&self->causes, mark) ? SIZE_MAX / 2 : 0);
}

void backlog_offer(backlog *self, const trial *done, cause_mark mark, double found_after) {
    symptom_group *group = group_of(self, mark.symptom);
    if (!group) return;
    waiting_case **slot = NULL;
    if (group->cases.count == GROUP_CASES || (group->cases.count > 0 && self->bytes > MAX_BYTES)) {
        slot = &group->cases.items[ls_random_below(&self->random, group->cases.count)];
        if (rank(self, &done->asked, mark) >= rank(self, &(*slot)->done.asked, (*slot)->mark) ||
            (self->bytes > MAX_BYTES && bytes_of(done) > bytes_of(&(*slot)->done)))
            return;
        release(self, *slot);
    } else {
        slot = LIST_ADD(&group->cases);
    }
    waiting_case *kept = *slot = harness_allocate(1, sizeof *kept);
    *kept = (waiting_case){.mark = mark, .found_after = found_after, .arena = harness_arena()};
    kept->done = trial_copy(done, &kept->arena);
    self->bytes += bytes_of(done);
}

static urgency best_in(const backlog *self, const symptom_group *group, size_t *best) {
    size_t lowest = SIZE_MAX;
    for (size_t i = 0; i < group->cases.count; i++) {
        size_t next = rank(self, &group->cases.items[i]->done.asked, group->cases.items[i]->mark);
        if (next < lowest) *best = i, lowest = next;
    }
    if (lowest >= SIZE_MAX / 2) return URGENT_FAMILIAR;
    return group->seconds == 0 ? URGENT_SYMPTOM : URGENT_TRAITS;
}

static int compare_times(const void *left, const void *right) {
    const symptom_group *a = left;
    const symptom_group *b = right;
    return (a->seconds > b->seconds) - (a->seconds < b->seconds);
}

// The symptom that has had the least time goes next, as far as `least` lets it.
waiting_case *backlog_take(backlog *self, urgency least) {
    if (self->groups.count)
        qsort(self->groups.items, self->groups.count, sizeof(symptom_group), compare_times);
    for (symptom_group *group = self->groups.items; group < LIST_END(&self->groups); group++) {
        size_t best = 0;
        if (group->seconds > 0 && least == URGENT_SYMPTOM) break;
        if (group->cases.count == 0 || best_in(self, group, &best) > least) continue;
        waiting_case *taken = group->cases.items[best];
        group->cases.items[best] = group->cases.items[--group->cases.count];
        return taken;
    }
    return NULL;
}

void backlog_done(backlog *self, waiting_case *taken, double seconds) {
    group_of(self, taken->mark.symptom)->seconds += seconds + 1e-6;
    release(self, taken);
}

void backlog_set_causes(backlog *self, const cause_marks *causes) {
    while (self->causes.count < causes->count) {
        cause_mark next = causes->items[self->causes.count];
        *LIST_ADD(&self->causes) = next;
    }
}
