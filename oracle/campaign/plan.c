#include "campaign/plan.h"

#include "os/console.h"
#include "sides/pair.h"

#include <fnmatch.h>
#include <stdlib.h>

void plan_free(plan *self) {
    free(self->jobs.items);
    ls_arena_free(&self->arena);
}

// ---- Choosing ----

// NULL after the last.
static const char *next_pattern(const char **patterns, ls_arena *arena) {
    const char *start = *patterns + strspn(*patterns, " ,");
    size_t length = strcspn(start, " ,");
    *patterns = start + length;
    return length ? ls_arena_text(arena, ls_text(start, length)).data : NULL;
}

bool patterns_choose(const char *patterns, const char *name) {
    ls_arena arena = harness_arena();
    bool is_chosen = !patterns[strspn(patterns, " ,")];
    for (const char *next; (next = next_pattern(&patterns, &arena));)
        is_chosen |= fnmatch(next, name, 0) == 0;
    ls_arena_free(&arena);
    return is_chosen;
}

bool patterns_all_match(const char *patterns, const char *const *names, const char *what) {
    ls_arena arena = harness_arena();
    bool is_matched = true;
    for (const char *next; is_matched && (next = next_pattern(&patterns, &arena));) {
        ls_buffer all = harness_buffer();
        is_matched = false;
        for (const char *const *name = names; *name; name++) {
            is_matched |= fnmatch(next, *name, 0) == 0;
            ls_buffer_format(&all, " %s", *name);
        }
        if (!is_matched) problem("no %s matches '%s'; there are:%s", what, next, ls_buffer_text(&all).data);
        ls_buffer_free(&all);
    }
    ls_arena_free(&arena);
    return is_matched;
}

bool plan_choose(plan *self) {
    word_list names = {0};
    size_t kept = 0;
    for (size_t i = 0; i < self->jobs.count; i++) {
        *LIST_ADD(&names) = self->jobs.items[i].name;
        if (patterns_choose(self->only, self->jobs.items[i].name))
            self->jobs.items[kept++] = self->jobs.items[i];
    }
    self->jobs.count = kept;
    return patterns_all_match(self->only, words_finish(&names, &self->arena), "job");
}

// ---- A project's jobs ----

static void add_flag(word_list *words, const char *flag, const char *value, ls_arena *arena) {
    if (value) *LIST_ADD(words) = arena_format(arena, "--%s=%s", flag, value);
}

static const char *const *hunt_arguments(const project_check *check, ls_arena *arena) {
    word_list words = {0};
    words_add(&words, WORDS("hunt", language_argument_for(check->lang)));
    for (const char *const *impl = check->impls; *impl; impl++) add_flag(&words, "impl", *impl, arena);
    add_flag(&words, "against", check->against ? live_side_for(check->lang, check->against) : NULL, arena);
    add_flag(&words, "op", check->op, arena);
    add_flag(&words, "without", check->without, arena);
    add_flag(&words, "relax", relaxations_words(&check->relaxed, arena), arena);
    if (check->has_level) add_flag(&words, "compare", level_name(check->level), arena);
    if (check->has_max_skipped)
        add_flag(&words, "max-skipped", arena_format(arena, "%g", check->max_skipped), arena);
    if (check->timeout > 0) add_flag(&words, "timeout", arena_format(arena, "%g", check->timeout), arena);
    for (const char *const *path = check->corpus; *path; path++) add_flag(&words, "corpus", *path, arena);
    for (const char *const *path = check->libraries; *path; path++) add_flag(&words, "library", *path, arena);
    return words_finish(&words, arena);
}

// As findings call them.
static const char *const *names_of_impls(const project *own, const project_check *check, ls_arena *arena) {
    word_list names = {0};
    for (const char *const *impl = check->impls; *impl; impl++) {
        const project_implementation *named = project_find(own, *impl);
        *LIST_ADD(&names) = named ? named->name : *impl;
    }
    return words_finish(&names, arena);
}

bool plan_project(plan *self, const project *own) {
    if (!own->checks.count) return problem("%s has no \"checks\"", own->path);
    ls_arena *arena = &self->arena;
    for (const project_check *check = own->checks.items; check < LIST_END(&own->checks); check++) {
        word_list checking = {0};
        words_add(&checking, WORDS("check", check->name));
        *LIST_ADD(&self->jobs) = (job){arena_format(arena, "check-%s", check->name), JOB_DIFF, check->lang,
                                       check->op, .arguments = words_finish(&checking, arena)};
        *LIST_ADD(&self->jobs) = (job){arena_format(arena, "hunt-%s", check->name),
                                       JOB_HUNT,
                                       check->lang,
                                       check->op,
                                       check->name,
                                       .arguments = hunt_arguments(check, arena),
                                       .impls = names_of_impls(own, check, arena)};
    }
    return plan_choose(self);
}

// ---- Sharing out ----

static int compare_jobs(const void *left, const void *right) {
    const job *a = left;
    const job *b = right;
    if (a->kind != b->kind) return (int)a->kind - (int)b->kind;
    return a->engine != b->engine ? (int)a->engine - (int)b->engine : strcmp(a->name, b->name);
}

// The jobs are dealt out one kind after another, so that each shard gets its part of every kind. A shard that
// is left with nothing to spend its time on runs another's job too, with a seed of its own.
const job *plan_share(plan *self, size_t index, size_t count, size_t *job_count) {
    job *all = self->jobs.items;
    if (all) qsort(all, self->jobs.count, sizeof *all, compare_jobs);
    job *share = ls_arena_array(&self->arena, self->jobs.count + 1, sizeof *share);
    size_t diffs = 0;
    *job_count = 0;
    for (size_t i = 0; i < self->jobs.count; i++) {
        diffs += all[i].kind == JOB_DIFF;
        if (i % count == index - 1) share[(*job_count)++] = all[i];
    }
    size_t timed = self->jobs.count - diffs;
    size_t turn = (index - 1 + count - diffs % count) % count; // at which it is first dealt a timed job
    if (timed && turn >= timed) share[(*job_count)++] = all[diffs + turn % timed];
    return share;
}
