#include "reduce/reducer.h"

#include "model/request_map.h"
#include "model/text.h"
#include "reduce/edits.h"

#include <stdlib.h>

// A step that lengthens the case pays only if shorter ones follow. This bounds a chain of them.
enum { MAX_GROWING_STEPS = 64 };

// An input with more is pruned first.
enum { MAX_INLINING_PARTS = 16 };

typedef struct move {
    edit_pass *pass;
    step_kind kind;
} move;

// A stage runs only once those before it are spent, so new text comes in only where deleting cannot help.
static const move stages[][6] = {
    {{hoist_children, STEP_PRUNES}, {drop_items, STEP_PRUNES}, {drop_lines, STEP_PRUNES}},
    {{use_values, STEP_RESTATES}, {drop_gaps, STEP_RESTATES}},
    {{inline_names, STEP_RESTATES}},
    {{use_simplest, STEP_REWRITES}, {use_simplest_alike, STEP_REWRITES}},
    {{keep_one_piece, STEP_REWRITES},
     {drop_tokens, STEP_REWRITES},
     {drop_brackets, STEP_REWRITES},
     {drop_characters, STEP_REWRITES},
     {drop_everywhere, STEP_REWRITES}},
    {{rename_names, STEP_REWRITES},
     {simplify_tokens, STEP_REWRITES},
     {simplify_characters, STEP_REWRITES},
     {lower_numbers, STEP_REWRITES},
     {swap_neighbours, STEP_REWRITES}},
    {{shorten_in_pairs, STEP_REWRITES}},
};

enum { FIRST_REWRITING_STAGE = 3 };

// The texts of a case, numbered: its input, context and options, and then its files.
enum { PART_INPUT, PART_CONTEXT, PART_OPTIONS, PART_FIRST_FILE };

typedef struct reducer {
    reduction *job;
    ls_arena *lasting;
    ls_arena scratch; // for the candidates of one batch
    draft work;
    request_map visited;
    size_t stage, steps, growing_steps;
    bool is_pruned;
    // New text may have brought a second fault along, which spelling a name out would then leave alone in the
    // case.
    bool is_rewritten;
    // The smallest case before a name was inlined, in case that leads nowhere.
    request fallback;
    const uint32_t *fallback_origins;
} reducer;

static bool is_over(const reducer *self) {
    return self->job->is_over && self->job->is_over(self->job->context, self->is_pruned);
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
        const cJSON *value = json_parse_in(arena, text);
        if (!cJSON_IsObject(value) && text.length) return false;
        *(part == PART_CONTEXT ? &asked->context : &asked->options) =
            value ? json_compact(value, arena) : text;
    }
    return true;
}

static bool is_worth_trying(reducer *self, const candidate *next, bool may_grow) {
    const reduction *job = self->job;
    if (request_compare(&next->asked, &job->best) >= 0 &&
        (!may_grow || self->is_rewritten || self->growing_steps >= MAX_GROWING_STEPS))
        return false;
    return !request_map_find(&self->visited, &next->asked) &&
           (!job->is_promising || job->is_promising(job->context, next));
}

static void advance(reducer *self, const request *better) {
    reduction *job = self->job;
    self->growing_steps += request_compare(better, &job->best) > 0;
    self->steps++;
    job->best = request_copy(better, self->lasting);
    request *key = ls_arena_copy(self->lasting, &job->best, sizeof job->best);
    request_map_add(&self->visited, key, key);
}

// Bytes that an edit keeps or moves keep their origins. New ones take those of the bytes that they replace.
static const uint32_t *origins_after(const reducer *self, const edit *change) {
    const uint32_t *old = self->job->origins;
    lockstep_text text = self->work.text;
    lockstep_text replaced = ls_text_slice(text, change->start, change->end);
    lockstep_text added = change->replacement;
    size_t tail = text.length - change->end;
    uint32_t *origins = ls_arena_array(self->lasting, change->start + added.length + tail, sizeof *origins);
    memcpy(origins, old, change->start * sizeof *old);
    memcpy(origins + change->start + added.length, old + change->end, tail * sizeof *old);

    size_t moved_from = (uintptr_t)added.data - (uintptr_t)text.data;
    size_t at = change->start;
    for (size_t i = 0; i < added.length; i++) {
        // An edit of the whole text mostly leaves bytes out, so look ahead for this one.
        const char *same = memchr(text.data + at, added.data[i], change->end - at);
        if (same && change->end - (size_t)(same - text.data) >= added.length - i)
            at = (size_t)(same - text.data);
        size_t from = moved_from < text.length ? moved_from + i : at < change->end ? at++ : change->end - 1;
        origins[change->start + i] = old[replaced.length ? from : 0];
    }
    return origins;
}

// Many implementations mishandle an input with nothing in it, which is no reason why a full one fails.
static bool leaves_nothing(const reducer *self, size_t part, lockstep_text text) {
    size_t blank = 0;
    while (blank < text.length && ls_is_one_of(text.data[blank], " \n")) blank++;
    return part == PART_INPUT && self->work.tree.node_count && blank == text.length;
}

static bool apply(reducer *self, size_t part, const edit *change, request *out) {
    lockstep_text old = self->work.text;
    size_t length = old.length - (change->end - change->start) + change->replacement.length;
    if (length > old.length && !change->may_grow) return false;
    ls_buffer text =
        ls_buffer_over(&harness_meter, ls_arena_allocate(&self->scratch, length + 1), length + 1);
    ls_buffer_append_text(&text, ls_text_slice(old, 0, change->start));
    ls_buffer_append_text(&text, change->replacement);
    ls_buffer_append_text(&text, ls_text_slice(old, change->end, old.length));
    *out = self->job->best;
    return set_part(out, part, ls_buffer_text(&text), &self->scratch);
}

static void list_edits(reducer *self, size_t part, edit_pass *pass) {
    draft *work = &self->work;
    work->whole = part == PART_INPUT ? &self->job->best : NULL;
    work->text = part_of(&self->job->best, part);
    work->edits.count = 0;
    ls_arena_reset(&work->arena);
    if (part == PART_CONTEXT || part == PART_OPTIONS) {
        syntax_clear(&work->tree);
        syntax_finish(&work->tree, work->text);
    } else {
        language_parse(work->lang, work->parser, work->text, &work->tree);
    }
    pass(work);
}

static bool is_in(const candidate *batch, size_t count, const request *asked) {
    while (count > 0 && !request_equal(&batch[count - 1].asked, asked)) count--;
    return count > 0;
}

static void take_edit(reducer *self, size_t part, const move *made, const edit *change,
                      const request *result) {
    reduction *job = self->job;
    if (made->pass == inline_names &&
        (!self->fallback.input.data || request_compare(&job->best, &self->fallback) < 0)) {
        self->fallback = job->best;
        self->fallback_origins = job->origins;
    }
    if (part == PART_INPUT && job->origins) job->origins = origins_after(self, change);
    self->is_rewritten |= self->stage >= FIRST_REWRITING_STAGE;
    advance(self, result);
}

// A part that takes the place of an inner one is a new operand for what lies around it, and so is a line less
// of one literal.
static step_kind kind_of(const reducer *self, const move *made, const edit *change) {
    const syntax *tree = &self->work.tree;
    if (made->pass == drop_items || made->kind != STEP_PRUNES || !tree->node_count) return made->kind;
    bool replaces_root = change->start <= tree->nodes->start && change->end >= tree->nodes->end;
    return made->pass == hoist_children && replaces_root ? STEP_PRUNES : STEP_REWRITES;
}

static void run_pass(reducer *self, size_t part, const move *made) {
    reduction *job = self->job;
    if (!part_of(&job->best, part).length) return;
    list_edits(self, part, made->pass);
    for (size_t next = 0, wanted = job->least_batch; next < self->work.edits.count && !is_over(self);) {
        candidate batch[REDUCE_MAX_BATCH];
        size_t places[REDUCE_MAX_BATCH];
        size_t count = 0;
        ls_arena_reset(&self->scratch);
        // Edits that are turned down take room and time too.
        for (size_t end = next + REDUCE_MAX_BATCH;
             next < self->work.edits.count && next < end && count < wanted; next++) {
            const edit *change = &self->work.edits.items[next];
            candidate *added = &batch[count];
            added->kind = kind_of(self, made, change);
            if (!apply(self, part, change, &added->asked) || is_in(batch, count, &added->asked) ||
                !is_worth_trying(self, added, change->may_grow) ||
                leaves_nothing(self, part, part_of(&added->asked, part)))
                continue;
            places[count++] = next;
        }
        size_t taken = count ? job->first_that_holds(job->context, batch, count) : 0;
        if (taken == count) {
            if (count == wanted) wanted = wanted * 2 < job->most_batch ? wanted * 2 : job->most_batch;
            continue;
        }
        take_edit(self, part, made, &self->work.edits.items[places[taken]], &batch[taken].asked);
        if (!part_of(&job->best, part).length || is_over(self)) return;
        list_edits(self, part, made->pass);
        next = places[taken];
        wanted = job->least_batch;
    }
}

static bool try_case(reducer *self, const request *asked, step_kind kind) {
    candidate next = {*asked, kind};
    if (!is_worth_trying(self, &next, false) ||
        self->job->first_that_holds(self->job->context, &next, 1) != 0)
        return false;
    advance(self, asked);
    return true;
}

static request without_file(const request *asked, size_t index, ls_arena *arena) {
    request rest = *asked;
    request_file *files = ls_arena_copy(arena, asked->files, asked->file_count * sizeof *files);
    memmove(files + index, files + index + 1, (--rest.file_count - index) * sizeof *files);
    rest.files = files;
    return rest;
}

// `rest` lacks the file or the option that held `source`. That takes the place of the input, or of the part
// of it that names it.
static bool try_inlined(reducer *self, request rest, lockstep_text source) {
    lockstep_text input = rest.input;
    const syntax *tree = &self->work.tree;
    language_parse(self->work.lang, self->work.parser, input, &self->work.tree);
    for (size_t i = 0; i <= (tree->node_count <= MAX_INLINING_PARTS ? tree->node_count : 0); i++) {
        ls_buffer text = harness_buffer();
        if (i) ls_buffer_append_text(&text, ls_text_slice(input, 0, tree->nodes[i - 1].start));
        ls_buffer_append_text(&text, source);
        if (i) ls_buffer_append_text(&text, ls_text_slice(input, tree->nodes[i - 1].end, input.length));
        rest.input = arena_take(&self->scratch, &text);
        if (is_over(self)) break;
        if (!try_case(self, &rest, i ? STEP_REWRITES : STEP_PRUNES)) continue;
        self->job->origins = NULL;
        return true;
    }
    return false;
}

static bool try_inlined_option(reducer *self, const request *rest, const cJSON *value) {
    if (cJSON_IsString(value)) return try_inlined(self, *rest, ls_text_of(value->valuestring));
    for (const cJSON *member = value ? value->child : NULL; member; member = member->next)
        if (try_inlined_option(self, rest, member)) return true;
    return false;
}

// Drops whole parts, or moves their source text into the input.
static void drop_parts(reducer *self) {
    const request *best = &self->job->best;
    for (size_t part = PART_FIRST_FILE + best->file_count; part-- > PART_CONTEXT && !is_over(self);) {
        lockstep_text text = part_of(best, part);
        request rest = *best;
        if (part < PART_FIRST_FILE) {
            set_part(&rest, part, LS_TEXT(""), &self->scratch);
        } else {
            rest = without_file(best, part - PART_FIRST_FILE, &self->scratch);
        }
        if (try_case(self, &rest, STEP_PRUNES)) continue;
        if (part >= PART_FIRST_FILE) try_inlined(self, rest, text);
        if (part == PART_OPTIONS && text.length)
            try_inlined_option(self, &rest, json_parse_in(&self->scratch, text));
    }
}

static void run_stage(reducer *self) {
    if (self->stage == 0) drop_parts(self);
    for (size_t part = 0; part < PART_FIRST_FILE + self->job->best.file_count; part++)
        for (const move *next = stages[self->stage]; next->pass && !is_over(self); next++)
            run_pass(self, part, next);
}

void reduce(reduction *job, const request *start, ls_arena *arena) {
    reducer self = {job, arena, harness_arena(), .work = {job->lang, job->parser, .arena = harness_arena()}};
    if (job->least_batch == 0) job->least_batch = 1;
    if (job->most_batch > REDUCE_MAX_BATCH) job->most_batch = REDUCE_MAX_BATCH;
    if (job->most_batch == 0) job->most_batch = 1;
    if (job->least_batch > job->most_batch) job->least_batch = job->most_batch;
    uint32_t *origins = ls_arena_array(arena, start->input.length, sizeof *origins);
    for (size_t i = 0; i < start->input.length; i++) origins[i] = (uint32_t)i;
    job->origins = origins;
    job->best = *start;
    advance(&self, start);

    while (self.stage < LS_COUNT(stages) && !is_over(&self)) {
        size_t before = self.steps;
        run_stage(&self);
        self.stage = self.steps == before ? self.stage + 1 : 0;
        self.is_pruned |= self.stage >= FIRST_REWRITING_STAGE;
    }
    if (self.stage == LS_COUNT(stages) && self.fallback.input.data &&
        request_compare(&self.fallback, &job->best) < 0 &&
        job->first_that_holds(job->context, &(candidate){self.fallback, STEP_PRUNES}, 1) == 0) {
        job->best = self.fallback;
        job->origins = self.fallback_origins;
    }
    request_map_free(&self.visited);
    syntax_free(&self.work.tree);
    free(self.work.edits.items);
    ls_arena_free(&self.work.arena);
    ls_arena_free(&self.scratch);
}
