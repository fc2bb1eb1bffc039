#include "causes/shrink.h"

#include "causes/slip.h"

// An adapter answers a few cases in the time of one round trip. An answer of megabytes is better asked alone.
enum { ADAPTER_BATCH = 4, HEAVY_BYTES = 64 << 10 };

typedef struct shrinker {
    probe *oracle;
    shrinking *job;
    int forecast_side; // the side that the engine answers like, or -1
    observation *told; // what is_familiar last saw
    bool was_pruned, is_familiar;
} shrinker;

// Where the engine ends as one side does, a candidate on which it ends otherwise cannot fail alike.
static int side_like_engine(probe *oracle, const observation *start) {
    if (!oracle->engine || start->done.outcome >= VERDICT_TIMEOUT) return -1;
    gist forecast = gist_of(oracle->lang, &start->done.asked, &start->forecast, &oracle->arena);
    for (int i = AGAINST; i >= IMPL; i--)
        if (gist_alike(&forecast, &start->fails.gists[i]) &&
            (i == oracle->live.trusted || oracle->live.sides[i]->is_engine))
            return i;
    return -1;
}

static bool keeps_meaning(probe *oracle, const request *asked, const answer *before, const answer *after) {
    return before->status != ANSWER_OK || probe_same_answer(oracle, asked, before, after);
}

static bool holds(shrinker *self, observation *seen, step_kind kind) {
    probe *oracle = self->oracle;
    const shrinking *job = self->job;
    const observation *best = job->best;
    int trusted = oracle->live.trusted;
    if (job->is_flaky) return probe_repeat(oracle, seen).unsteady >= 0;
    if (!observation_differs(seen) ||
        (job->is_strict && !job->is_loose && !failure_alike(&seen->fails, &best->fails)))
        return false;
    if (kind == STEP_RESTATES &&
        !keeps_meaning(oracle, &seen->done.asked, &best->done.answers[trusted], &seen->done.answers[trusted]))
        return false;
    return (job->is_loose ? step_keeps_sole_fault : step_keeps_fault)(oracle, best, seen, kind);
}

static bool is_promising(void *context, const candidate *next) {
    shrinker *self = context;
    probe *oracle = self->oracle;
    const observation *best = self->job->best;
    observation *seen = probe_look(oracle, &next->asked);
    if (seen->is_asked && !self->job->is_flaky) return holds(self, seen, next->kind);
    if (next->kind == STEP_RESTATES && !keeps_meaning(oracle, &next->asked, &best->forecast, &seen->forecast))
        return false;
    if (self->job->is_flaky) return seen->forecast.status == best->forecast.status;
    if (self->forecast_side < 0) return seen->forecast.status != ANSWER_LIMIT;
    const gist *wanted = &best->fails.gists[self->forecast_side];
    if (seen->forecast.status != wanted->status) return false;
    gist forecast = gist_of(oracle->lang, &next->asked, &seen->forecast, &oracle->arena);
    return gist_alike(&forecast, wanted);
}

static size_t first_that_holds(void *context, const candidate *batch, size_t count) {
    shrinker *self = context;
    observation *seen[REDUCE_MAX_BATCH] = {0};
    size_t asked = 0;
    // One that was asked before is known to hold, so those after it are not needed.
    while (asked < count && (asked == 0 || !seen[asked - 1]->is_asked)) {
        seen[asked] = probe_look(self->oracle, &batch[asked].asked);
        asked++;
    }
    probe_ask(self->oracle, seen, asked);
    for (size_t i = 0; i < asked; i++) {
        if (holds(self, seen[i], batch[i].kind)) {
            self->job->best = seen[i];
            return i;
        }
        if (self->job->met && observation_differs(seen[i])) self->job->met(self->job->context, seen[i]);
    }
    return count;
}

static bool is_over(void *context, bool is_pruned) {
    shrinker *self = context;
    shrinking *job = self->job;
    if (job->is_familiar && !self->is_familiar && (self->told != job->best || self->was_pruned != is_pruned))
        self->is_familiar = job->is_familiar(job->context, job->best, is_pruned);
    self->told = job->best;
    self->was_pruned = is_pruned;
    return self->is_familiar || probe_is_spent(self->oracle);
}

void shrink(probe *oracle, shrinking *job) {
    shrinker self = {oracle, job, .forecast_side = side_like_engine(oracle, job->best)};
    const trial *start = &job->best->done;
    size_t answer_bytes =
        start->answers[IMPL].fields[FIELD_TEXT].length + start->answers[AGAINST].fields[FIELD_TEXT].length;
    // Where a success costs a restart or a timeout, asking past the first wastes more than a round trip.
    bool is_singly = start->outcome >= VERDICT_TIMEOUT || job->is_flaky || answer_bytes > HEAVY_BYTES;
    size_t least = oracle->is_costly ? (size_t)oracle->live.sides[IMPL]->setup.jobs : ADAPTER_BATCH;
    reduction work = {.lang = oracle->lang,
                      .parser = oracle->parser,
                      .first_that_holds = first_that_holds,
                      .is_promising = is_promising,
                      .is_over = is_over,
                      .context = &self,
                      .least_batch = job->least_batch ? job->least_batch : least,
                      .most_batch = is_singly           ? 1
                                    : oracle->is_costly ? 2 * least
                                                        : REDUCE_MAX_BATCH};
    reduce(&work, &start->asked, &oracle->arena);
    is_over(&self, true);
    job->origins = work.origins;
}
