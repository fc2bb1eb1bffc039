#include "causes/reducer.h"

#include "causes/symptom.h"
#include "os/clock.h"
#include "reduce/edits.h"

#include <stdlib.h>

enum { MAX_BATCH = 64, HEAVY_BYTES = 64 << 10 };

// The cheap and bold passes run until they are spent before any of the next stage does.
static edit_pass *const stages[][6] = {
    {hoist_children, drop_items, drop_lines},
    {use_simplest, use_values, drop_gaps},
    {drop_tokens, drop_brackets, drop_characters, drop_everywhere},
    {undo_escapes, rename_names, simplify_tokens, simplify_characters, simplify_pairs},
    {swap_calls},
};

enum { FIRST_TEXT_STAGE = 2 };

// The texts of a case, numbered: its input, context and options, and then its files.
enum { PART_INPUT, PART_CONTEXT, PART_OPTIONS, PART_FIRST_FILE };

typedef struct reducer {
    judge *oracle;
    reduction *job;
    uint64_t visit;
    bool trusts_forecast;
    size_t cached_before; // the judge's bytes at the start: what it has added since measures the work
    bool has_failed;
    draft work;
    ls_arena scratch;
} reducer;

static const request *best_of(const reducer *self) {
    return &self->job->best->done.asked;
}

static bool is_over(reducer *self) {
    self->job->is_cut_short |= self->oracle->cached_bytes - self->cached_before > self->job->max_bytes ||
                               clock_seconds() > self->job->deadline;
    return self->has_failed || self->job->is_cut_short || (self->job->best->reduced && !self->job->is_flaky);
}

static lockstep_text part_of(const request *asked, size_t part) {
    if (part >= PART_FIRST_FILE) return asked->files[part - PART_FIRST_FILE].text;
    return part == PART_INPUT ? asked->input : part == PART_CONTEXT ? asked->context : asked->options;
}

// False if a context or options would be no JSON object.
static bool set_part(request *asked, size_t part, lockstep_text text, ls_arena *arena) {
    if (part == PART_INPUT) {
        asked->input = text;
    } else if (part >= PART_FIRST_FILE) {
        request_file *files = ls_arena_copy(arena, asked->files, asked->file_count * sizeof *files);
        files[part - PART_FIRST_FILE].text = text;
        asked->files = files;
    } else {
        cJSON *value = json_parse(text, NULL);
        bool is_object = cJSON_IsObject(value);
        *(part == PART_CONTEXT ? &asked->context : &asked->options) =
            is_object ? json_compact(value, arena) : text;
        cJSON_Delete(value);
        return is_object || text.length == 0;
    }
    return true;
}

// NULL for a candidate that is not worth a question.
static observation *consider(reducer *self, const request *candidate, const edit *change) {
    if (!change->may_grow && request_compare(candidate, best_of(self)) >= 0) return NULL;
    observation *seen = judge_look(self->oracle, candidate);
    self->has_failed |= !seen;
    if (!seen || seen->visit == self->visit || (seen->is_hopeless && !self->job->best->is_hopeless))
        return NULL;
    if (change->must_keep_value && seen->forecast_value != self->job->best->forecast_value) return NULL;
    if (seen->is_asked && !self->job->is_flaky)
        return seen->symptom == self->job->best->symptom ? seen : NULL;
    return !self->trusts_forecast || seen->forecast == self->job->best->forecast ? seen : NULL;
}

static void advance(reducer *self, observation *better) {
    better->visit = self->visit;
    *LIST_ADD(&self->job->trail) = self->job->best = better;
}

// Takes the smallest that keeps the symptom. Returns the place of the first that does, or `count`.
static size_t take_best(reducer *self, observation *const *batch, size_t count) {
    self->has_failed |= !judge_ask(self->oracle, batch, count);
    size_t first = count;
    observation *smallest = NULL;
    for (size_t i = 0; i < count && !self->has_failed; i++) {
        if (self->job->is_flaky && (self->has_failed = !judge_repeat(self->oracle, batch[i]))) break;
        if (self->job->is_flaky ? batch[i]->unsteady_side < 0 : batch[i]->symptom != self->job->best->symptom)
            continue;
        if (!smallest) first = i;
        if (!smallest || request_compare(&batch[i]->done.asked, &smallest->done.asked) < 0)
            smallest = batch[i];
    }
    if (smallest) advance(self, smallest);
    return first;
}

static observation *consider_edit(reducer *self, size_t part, const edit *change) {
    lockstep_text old = self->work.text;
    ls_arena_reset(&self->scratch);
    ls_buffer text = harness_buffer();
    ls_buffer_append_text(&text, ls_text_slice(old, 0, change->start));
    ls_buffer_append_text(&text, change->replacement);
    ls_buffer_append_text(&text, ls_text_slice(old, change->end, old.length));
    request candidate = *best_of(self);
    bool is_usable = set_part(&candidate, part, arena_take(&self->scratch, &text), &self->scratch);
    return is_usable ? consider(self, &candidate, change) : NULL;
}

static void list_edits(reducer *self, size_t part, edit_pass *pass) {
    draft *work = &self->work;
    work->whole = part == PART_INPUT ? best_of(self) : NULL;
    work->text = part_of(best_of(self), part);
    work->edits.count = 0;
    ls_arena_reset(&work->arena);
    syntax_clear(&work->tree);
    if (work->lang->spans && part != PART_CONTEXT && part != PART_OPTIONS)
        work->lang->spans(work->parser, work->text, &work->tree);
    syntax_finish(&work->tree, work->text);
    if (work->text.length && pass) pass(work);
}

static bool is_in(observation *const *batch, size_t count, const observation *seen) {
    while (count > 0 && batch[count - 1] != seen) count--;
    return count > 0;
}

// A batch grows while candidates fail. Where a success costs a restart, a timeout or a huge answer, it does
// not.
static void run_pass(reducer *self, size_t part, edit_pass *pass) {
    const trial *best = &self->job->best->done;
    size_t answer_bytes =
        best->answers[IMPL].fields[FIELD_TEXT].length + best->answers[AGAINST].fields[FIELD_TEXT].length;
    size_t most =
        best->outcome >= VERDICT_TIMEOUT || self->job->is_flaky || answer_bytes > HEAVY_BYTES ? 1 : MAX_BATCH;
    size_t least = self->job->least_batch < most ? self->job->least_batch : most;
    list_edits(self, part, pass);
    for (size_t next = 0, wanted = least; next < self->work.edits.count && !is_over(self);) {
        observation *batch[MAX_BATCH];
        size_t places[MAX_BATCH];
        size_t count = 0;
        for (; next < self->work.edits.count && count < wanted && !is_over(self); next++) {
            observation *seen = consider_edit(self, part, &self->work.edits.items[next]);
            if (!seen || is_in(batch, count, seen)) continue;
            places[count] = next;
            batch[count++] = seen;
            if (seen->is_asked) wanted = count;
        }
        size_t taken = take_best(self, batch, count);
        wanted = taken < count ? least : wanted * 2 > most ? most : wanted * 2;
        if (taken == count) continue;
        list_edits(self, part, pass);
        next = places[taken];
    }
}

static bool try_case(reducer *self, const request *candidate) {
    observation *seen = consider(self, candidate, &(edit){0});
    return seen && take_best(self, &seen, 1) == 0;
}

static request without_file(const request *asked, size_t index, ls_arena *arena) {
    request rest = *asked;
    request_file *files = ls_arena_copy(arena, asked->files, asked->file_count * sizeof *files);
    memmove(files + index, files + index + 1, (--rest.file_count - index) * sizeof *files);
    rest.files = files;
    return rest;
}

// Drops whole parts, or lets a file take the input's place.
static void drop_parts(reducer *self) {
    for (size_t part = PART_FIRST_FILE + best_of(self)->file_count;
         part-- > PART_CONTEXT && !is_over(self);) {
        lockstep_text text = part_of(best_of(self), part);
        request candidate = *best_of(self);
        if (part < PART_FIRST_FILE) {
            set_part(&candidate, part, LS_TEXT(""), &self->scratch);
        } else {
            candidate = without_file(best_of(self), part - PART_FIRST_FILE, &self->scratch);
        }
        if (try_case(self, &candidate) || part < PART_FIRST_FILE) continue;
        candidate.input = text;
        try_case(self, &candidate);
    }
}

// A part that was reduced before, to the same symptom, saves all further work.
static void recall_parts(reducer *self) {
    list_edits(self, PART_INPUT, NULL);
    const syntax *tree = &self->work.tree;
    for (size_t i = 0; i < tree->node_count && !is_over(self); i++) {
        request candidate = *best_of(self);
        candidate.input = syntax_text(&tree->nodes[i], self->work.text);
        observation *seen = request_map_find(&self->oracle->cache, &candidate);
        if (seen && seen->reduced && seen->symptom == self->job->best->symptom) advance(self, seen);
    }
}

static void run_stage(reducer *self, size_t stage) {
    if (stage == 0 && !self->job->is_flaky) recall_parts(self);
    if (stage == 0) drop_parts(self);
    for (size_t part = 0; part < PART_FIRST_FILE + best_of(self)->file_count; part++)
        for (edit_pass *const *pass = stages[stage]; *pass && !is_over(self); pass++)
            run_pass(self, part, *pass);
}

// If the C engine ends as one of the sides does, a candidate on which it ends otherwise would lose the
// symptom.
static bool forecast_holds(const judge *oracle, const observation *start) {
    if (start->done.outcome >= VERDICT_TIMEOUT) return false;
    for (int i = IMPL; i <= AGAINST; i++)
        if (outcome_hash(oracle->live.how.lang, &start->done.asked, &start->done.answers[i]) ==
            start->forecast)
            return true;
    return false;
}

bool reduce(judge *oracle, reduction *job) {
    reducer self = {
        oracle,
        job,
        ++oracle->visits,
        forecast_holds(oracle, job->best),
        .work = {oracle->live.how.lang, oracle->parser, .words = job->words, .arena = harness_arena()},
        .cached_before = oracle->cached_bytes,
        .scratch = harness_arena()};
    advance(&self, job->best);
    for (size_t stage = 0; stage < LS_COUNT(stages) && !is_over(&self);) {
        if (stage == FIRST_TEXT_STAGE && job->is_familiar && job->is_familiar(job->context, &job->best->done))
            break;
        const observation *before = job->best;
        run_stage(&self, stage);
        stage = job->best == before ? stage + 1 : 0;
    }
    syntax_free(&self.work.tree);
    free(self.work.edits.items);
    ls_arena_free(&self.work.arena);
    ls_arena_free(&self.scratch);
    return !self.has_failed;
}
