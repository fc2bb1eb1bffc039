// `majority`: what most of a run's implementations answer. It runs one more of each.
#include "model/parties.h"
#include "os/console.h"
#include "sides/side.h"

typedef struct majority_state {
    side base;
    side *voters[MAX_IMPLS];
    size_t count;
    size_t forwarded; // how many pending requests the voters have
    comparison how;
} majority_state;

static bool open_majority(side *base, const char *argument) {
    (void)argument;
    majority_state *self = (majority_state *)base;
    if (!base->setup.voters)
        return problem(MAJORITY_SIDE " needs several implementations, each given with --impl");
    base->is_majority = true;
    self->how.lang = base->setup.lang;
    for (const char *const *name = base->setup.voters; *name; name++) {
        side *voter = side_open(*name, &base->setup);
        if (!voter) return false;
        if (voter->lacks_language) {
            side_close(voter);
            continue;
        }
        self->voters[self->count++] = voter;
        base->is_text_only |= voter->is_text_only;
        base->starts_per_case |= voter->starts_per_case;
    }
    return true;
}

void majority_compare_as(side *base, const comparison *how) {
    ((majority_state *)base)->how = *how;
}

static void flush(side *base) {
    majority_state *self = (majority_state *)base;
    for (size_t i = 0; i < self->count; i++) {
        side *voter = self->voters[i];
        side_set_timeout(voter, base->setup.timeout);
        side_set_quiet(voter, base->is_quiet);
        voter->may_always_fail = base->may_always_fail;
        for (size_t k = self->forwarded; k < side_queue_length(base); k++)
            side_send(voter, side_pending(base, k));
        side_flush(voter);
    }
    self->forwarded = side_queue_length(base);
}

// A voter's lapse becomes the majority's, under the voter's name.
static void take_lapses(side *base, side *voter) {
    for (const lapse *next = voter->lapses.items; next < LIST_END(&voter->lapses); next++) {
        lapse named = *next;
        named.kind = arena_format(&base->arena, "%s: %s", voter->name, next->kind);
        named.failure.fields[FIELD_MESSAGE] = ls_text_of(arena_format(
            &base->arena, "%s: %.*s", voter->name, LS_PRINTF_TEXT(next->failure.fields[FIELD_MESSAGE])));
        lapses_add(&base->lapses, &named);
    }
    lapses_free(&voter->lapses);
}

static bool receive(side *base, ls_arena *arena, answer *out) {
    majority_state *self = (majority_state *)base;
    if (self->forwarded < side_queue_length(base)) flush(base);
    answer answers[MAX_IMPLS];
    for (size_t i = 0; i < self->count; i++) {
        if (!side_receive(self->voters[i], arena, &answers[i])) return false;
        take_lapses(base, self->voters[i]);
        self->how.is_text_only |= self->voters[i]->is_text_only;
    }
    size_t votes = 0;
    *out = majority_answer(&self->how, side_pending(base, 0), answers, self->count, arena, &votes);
    self->forwarded--;
    return true;
}

// Each voter also runs as a side of its own, which shows whether it ends well.
static void finish(side *base) {
    majority_state *self = (majority_state *)base;
    for (size_t i = 0; i < self->count; i++) {
        side_finish(self->voters[i]);
        lapses_free(&self->voters[i]->lapses);
    }
}

static void close_majority(side *base) {
    majority_state *self = (majority_state *)base;
    while (self->count) side_close(self->voters[--self->count]);
}

const side_kind majority_side = {sizeof(majority_state),  open_majority,   receive, flush,
                                 .close = close_majority, .finish = finish};
