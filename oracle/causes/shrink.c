#include "causes/shrink.h"

#include "causes/indifference.h"
#include "causes/repair.h"
#include "model/text.h"
#include "reduce/reducer.h"

// An adapter answers a few cases in the time of one round trip. An answer of megabytes is better asked alone.
enum { ADAPTER_BATCH = 4, OTHER_TEXTS = 4, HEAVY_BYTES = 64 << 10 };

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

static const syntax_span *literal_at(const syntax *tree, size_t at) {
    const syntax_span *found = NULL;
    for (size_t i = 0; i < tree->node_count && tree->nodes[i].start <= at; i++)
        if (tree->nodes[i].flags & SYNTAX_LITERAL && at <= tree->nodes[i].end) found = &tree->nodes[i];
    return found;
}

// Where one literal gives way to the simplest text, and to another that is just as plain, the case differs
// either way. Then it is not the new text that makes it differ.
static bool is_indifferent(shrinker *self, const observation *seen) {
    probe *oracle = self->oracle;
    const request *asked = &seen->done.asked;
    lockstep_text old = self->job->best->done.asked.input;
    size_t at = text_shared_start(old, asked->input);
    syntax before = {0};
    syntax after = {0};
    language_parse(oracle->lang, oracle->parser, old, &before);
    language_parse(oracle->lang, oracle->parser, asked->input, &after);
    const syntax_span *was = literal_at(&before, at);
    const syntax_span *now = literal_at(&after, at);
    bool is_same = was && now && was->start == now->start &&
                   ls_text_equal(ls_text_slice(old, was->end, old.length),
                                 ls_text_slice(asked->input, now->end, asked->input.length));
    const char *const *others = texts_for_repair(oracle->lang, now ? now->rule : NULL);
    size_t differing = 0;
    for (size_t tried = 0; is_same && others[tried] && tried < OTHER_TEXTS; tried++) {
        const observation *other = probe_ask_one(
            oracle, probe_look_edited(oracle, asked, now->start, now->end, ls_text_of(others[tried])));
        differing += other != seen && observation_differs(other) && failure_akin(&other->fails, &seen->fails);
    }
    is_same = is_same && !observation_differs(
                             probe_ask_one(oracle, probe_look_edited(oracle, asked, 0, asked->input.length,
                                                                     syntax_text(now, asked->input))));
    syntax_free(&before);
    syntax_free(&after);
    return is_same && differing > 1;
}

// Whether the candidate is a part that is why the whole differs, and not one that merely differs too.
static bool is_guilty_part(shrinker *self, const observation *seen) {
    probe *oracle = self->oracle;
    const observation *best = self->job->best;
    lockstep_text input = best->done.asked.input;
    syntax tree = {0};
    language_parse(oracle->lang, oracle->parser, input, &tree);
    size_t index = 0;
    while (index < tree.node_count &&
           !ls_text_equal(syntax_text(&tree.nodes[index], input), seen->done.asked.input))
        index++;
    bool is_part = index < tree.node_count && seen->done.asked.input.length < input.length;
    repair made = is_part ? repair_node(oracle, best, &tree, index, ls_text(NULL, 0)) : (repair){0};
    syntax_free(&tree);
    return made.is_exact && made.result && made.result->done.outcome == VERDICT_AGREED;
}

// A truth value says too little to tell that a new keyword has brought a fault of its own.
static bool brings_a_word(const observation *best, const observation *seen) {
    lockstep_text input = seen->done.asked.input;
    size_t start = 0;
    size_t end = 0;
    text_find_change(input, best->done.asked.input, &start, &end);
    size_t letters = 0;
    while (start + letters < end && ls_is_letter(input.data[start + letters])) letters++;
    // A text of the same length is the old one in another case.
    return letters > 1 && letters == end - start && input.length != best->done.asked.input.length &&
           !ls_text_holds(best->done.asked.input, ls_text_slice(input, start, end));
}

static bool holds(shrinker *self, observation *seen, step_kind kind) {
    const observation *best = self->job->best;
    int trusted = self->oracle->live.trusted;
    if (self->job->is_flaky) return probe_repeat(self->oracle, seen).unsteady >= 0;
    if (!observation_differs(seen) || !failure_same_statuses(&seen->fails, &best->fails)) return false;
    if (self->job->is_loose && kind != STEP_RESTATES && !failure_continues(&best->fails, &seen->fails))
        return is_indifferent_place(self->oracle, best, seen);
    if (!failure_akin(&seen->fails, &best->fails)) return false;
    if (kind == STEP_RESTATES && !keeps_meaning(self->oracle, &seen->done.asked, &best->done.answers[trusted],
                                                &seen->done.answers[trusted]))
        return false;
    if (self->job->is_strict && !failure_alike(&seen->fails, &best->fails)) return false;
    if (kind == STEP_REWRITES && best->fails.how == DIFFERENCE_TRUTH && brings_a_word(best, seen)) return false;
    if (kind == STEP_RESTATES) return failure_continues(&best->fails, &seen->fails);
    return failure_continues(&best->fails, &seen->fails) ||
           (kind == STEP_REWRITES ? is_indifferent(self, seen) : shows_through(best, seen, false) || is_guilty_part(self, seen));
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
