#include "hunt/backlog.h"

#include <stdlib.h>

enum { GROUP_CASES = 256, FAMILIAR_WEIGHT = 2, MAX_GROUPS = 4096, MAX_BYTES = 128 << 20 };

typedef struct symptom_group {
    uint64_t symptom;
    LIST(waiting_case *) cases;
    double
        charged; // seconds spent on its cases, those that taught nothing counting more; 0 until one is done
    uint64_t traits; // that its done cases had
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

static bool is_familiar(const backlog *self, const symptom_group *group, cause_mark mark) {
    return (mark.traits & ~group->traits) == 0 && cause_marks_guess(&self->causes, mark);
}

// The lower, the more promising: unfamiliar cases, and of those the small ones, which reduce quickly.
static size_t rank(const backlog *self, const symptom_group *group, const request *asked, cause_mark mark) {
    return request_size(asked) + (is_familiar(self, group, mark) ? SIZE_MAX / 2 : 0);
}

void backlog_offer(backlog *self, const trial *done, cause_mark mark, double found_after) {
    symptom_group *group = group_of(self, mark.symptom);
    if (!group) return;
    waiting_case **slot = NULL;
    if (group->cases.count == GROUP_CASES || (group->cases.count > 0 && self->bytes > MAX_BYTES)) {
        slot = &group->cases.items[ls_random_below(&self->random, group->cases.count)];
        if (rank(self, group, &done->asked, mark) >= rank(self, group, &(*slot)->done.asked, (*slot)->mark) ||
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

// Among familiar cases the smallest would be the same few, so chance chooses.
static waiting_case **best_in(backlog *self, symptom_group *group) {
    waiting_case **best = &group->cases.items[ls_random_below(&self->random, group->cases.count)];
    size_t lowest = SIZE_MAX / 2;
    for (waiting_case **next = group->cases.items; next < LIST_END(&group->cases); next++) {
        size_t its_rank = rank(self, group, &(*next)->done.asked, (*next)->mark);
        if (its_rank >= lowest) continue;
        best = next;
        lowest = its_rank;
    }
    return best;
}

waiting_case *backlog_take(backlog *self, double most_seconds) {
    symptom_group *neediest = NULL;
    for (symptom_group *group = self->groups.items; group < LIST_END(&self->groups); group++)
        if (group->cases.count && group->charged <= most_seconds &&
            (!neediest || group->charged < neediest->charged))
            neediest = group;
    if (!neediest) return NULL;
    waiting_case **best = best_in(self, neediest);
    waiting_case *taken = *best;
    *best = neediest->cases.items[--neediest->cases.count];
    taken->is_first = neediest->charged == 0;
    return taken;
}

void backlog_done(backlog *self, waiting_case *taken, double seconds) {
    symptom_group *group = group_of(self, taken->mark.symptom);
    group->charged += (seconds + 1e-6) * (is_familiar(self, group, taken->mark) ? FAMILIAR_WEIGHT : 1);
    group->traits |= taken->mark.traits;
    release(self, taken);
}

void backlog_set_causes(backlog *self, const cause_marks *causes) {
    while (self->causes.count < causes->count) {
        cause_mark next = causes->items[self->causes.count];
        *LIST_ADD(&self->causes) = next;
    }
}
