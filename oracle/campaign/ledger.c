#include "campaign/ledger.h"

#include "campaign/crashes.h"
#include "campaign/sameness.h"
#include "campaign/state.h"
#include "os/clock.h"
#include "os/console.h"

#include <stdlib.h>

typedef struct entry {
    job_result *source; // the first job that had it tonight; NULL if none did
    bool is_joined;     // to another, which stands for it
    bool is_grouped;    // its pair's findings have been looked at
} entry;

// The earlier findings come first, so that theirs are the ids that last.
typedef struct ledger {
    results all;
    LIST(entry) entries; // one for each of its findings
} ledger;

static bool is_of_one_pair(const finding *a, const finding *b) {
    return a->lang == b->lang && ls_text_equal(a->minimal.asked.op, b->minimal.asked.op) &&
           finding_is_between(a, b->identities);
}

static const char *with_jobs(const char *jobs, const char *more, ls_arena *arena) {
    for (lockstep_text name; words_next(&more, &name);)
        if (!words_hold(jobs, name))
            jobs = arena_format(arena, "%s%s%.*s", jobs ? jobs : "", jobs ? "," : "", (int)name.length,
                                name.data);
    return jobs;
}

// `kept` comes to stand for the inputs of `other` too.
static void absorb(finding *kept, const finding *other, ls_arena *arena) {
    kept->count += other->count;
    kept->is_in_corpus |= other->is_in_corpus;
    kept->jobs = with_jobs(kept->jobs, other->jobs, arena);
    for (size_t i = 0; i < other->variant_count; i++) finding_add_variant(kept, other->variants[i], arena);
    for (size_t i = 0; i < other->example_count; i++) finding_add_example(kept, &other->examples[i], arena);
    finding_absorb(kept, other, arena);
}

// ---- By id ----

// Where jobs disagree on a finding, open goes before accepted, and that before fixed.
static void enter(ledger *self, const finding *found, job_result *source, const char *date) {
    finding_list *findings = &self->all.findings;
    size_t at = 0;
    while (at < findings->count &&
           (strcmp(findings->items[at].id, found->id) != 0 || !is_of_one_pair(&findings->items[at], found)))
        at++;
    finding tonight = *found;
    tonight.jobs = source->name;
    tonight.first_seen = date;
    tonight.is_old = false;
    if (at == findings->count) {
        finding_list_add(findings, &tonight);
        *LIST_ADD(&self->entries) = (entry){.source = source};
        return;
    }
    finding *kept = &findings->items[at];
    if (self->entries.items[at].source && found->state >= kept->state) {
        absorb(kept, &tonight, &findings->arena);
        return;
    }
    tonight.jobs = with_jobs(kept->jobs, source->name, &findings->arena);
    tonight.first_seen = kept->first_seen;
    tonight.is_old = kept->is_old && found->state != FINDING_FIXED;
    free(kept->covers.items);
    finding copy = *finding_list_add(findings, &tonight);
    findings->count--;
    findings->items[at] = copy;
    self->entries.items[at].source = source;
}

// ---- By cause ----

// Two jobs can reach one cause by different minimal inputs, and so give it two ids. A job that had both
// findings has told them apart already.
static bool may_be_one(const ledger *self, size_t first, size_t later) {
    const finding *kept = &self->all.findings.items[first];
    return !self->all.findings.items[later].is_old && !self->entries.items[first].is_joined &&
           !finding_list_find(&self->entries.items[later].source->found.findings, kept->id, kept->identities);
}

static bool is_in_doubt(const ledger *self, const size_t *group, size_t place) {
    for (size_t i = 0; i < place; i++)
        if (may_be_one(self, group[i], group[place])) return true;
    return false;
}

static void join(ledger *self, size_t first, size_t later) {
    finding_list *findings = &self->all.findings;
    finding *kept = &findings->items[first];
    const finding *other = &findings->items[later];
    absorb(kept, other, &findings->arena);
    self->entries.items[later].is_joined = true;
    if (!self->entries.items[first].source)
        self->entries.items[first].source = self->entries.items[later].source;
    for (finding *next = findings->items; next < LIST_END(findings); next++)
        if (ls_text_is(ls_text_of(next->votes.same_id), other->id) &&
            ls_text_is(ls_text_of(next->votes.same_impl), other->names[IMPL]))
            next->votes.same_id = kept->id;
    ls_arena arena = harness_arena();
    lockstep_text lines =
        text_replace(ls_buffer_text(&findings->inputs), arena_format(&arena, "\"%s\"", other->id),
                     arena_format(&arena, "\"%s\"", kept->id), &arena);
    ls_buffer_clear(&findings->inputs);
    ls_buffer_append_text(&findings->inputs, lines);
    ls_arena_free(&arena);
}

// In a vote, a job has a run for each implementation. NULL if it has none for this finding's.
static const run_summary *run_behind(const results *job_found, const finding *found) {
    for (const run_summary *run = job_found->runs.items; run < LIST_END(&job_found->runs); run++)
        if (strcmp(side_identity(run->names[IMPL]), side_identity(found->names[IMPL])) == 0) return run;
    return NULL;
}

// A hunt's sides are preferred, as they are live. NULL if nothing is in doubt.
static sameness *open_judge(const ledger *self, const size_t *group, size_t count) {
    const results *chosen = NULL;
    const run_summary *run = NULL;
    bool has_doubt = false;
    for (size_t i = 0; i < count; i++) {
        const job_result *source = self->entries.items[group[i]].source;
        const run_summary *its =
            source ? run_behind(&source->found, &self->all.findings.items[group[i]]) : NULL;
        has_doubt = has_doubt || is_in_doubt(self, group, i);
        if (!its || (chosen && !source->found.is_hunt)) continue;
        chosen = &source->found;
        run = its;
    }
    return has_doubt && chosen ? sameness_open(chosen, run) : NULL;
}

static void join_group(ledger *self, const size_t *group, size_t count) {
    sameness *judge = open_judge(self, group, count);
    for (size_t i = 0; judge && i < count && !interrupted(); i++) {
        const finding *next = &self->all.findings.items[group[i]];
        progress("looking for causes that two jobs met: %zu of %zu", i + 1, count);
        size_t same = sameness_add(judge, next, group[i], is_in_doubt(self, group, i));
        if (same != group[i] && may_be_one(self, same, group[i])) join(self, same, group[i]);
    }
    sameness_close(judge);
}

static void join_by_cause(ledger *self) {
    const finding_list *findings = &self->all.findings;
    size_t *group = harness_allocate(findings->count + 1, sizeof *group);
    for (size_t first = 0; first < findings->count; first++) {
        if (self->entries.items[first].is_grouped) continue;
        size_t count = 0;
        for (size_t i = first; i < findings->count; i++) {
            if (!is_of_one_pair(&findings->items[first], &findings->items[i])) continue;
            self->entries.items[i].is_grouped = true;
            if (findings->items[i].state == FINDING_NEW) group[count++] = i;
        }
        join_group(self, group, count);
    }
    free(group);
}

// ---- What no job met ----

// The sides of one run, kept open while findings of that run are checked.
typedef struct recheck {
    const run_summary *run;
    sameness *judge;
} recheck;

// A hunt has tried the finding itself. A diff has only not come to it, perhaps because it reduced otherwise.
static bool is_gone_from(const job_result *done, const run_summary *run, const finding *open,
                         recheck *sides) {
    if (done->found.is_hunt) return true;
    if (sides->run != run) {
        sameness_close(sides->judge);
        *sides = (recheck){run, sameness_open(&done->found, run)};
    }
    return !sides->judge || !sameness_still_differs(sides->judge, open);
}

// Every job that had it must have finished, with its implementation still among theirs.
static bool is_fixed(const harvest *tonight, const finding *open, recheck *sides) {
    const char *jobs = open->jobs;
    for (lockstep_text name; words_next(&jobs, &name);)
        if (!harvest_has_finished(tonight, name)) return false;
    for (const job_result *done = tonight->jobs.items; done < LIST_END(&tonight->jobs); done++) {
        const run_summary *run = run_behind(&done->found, open);
        if (run && words_hold(open->jobs, ls_text_of(done->name)))
            return is_gone_from(done, run, open, sides);
    }
    return finding_is_crash_of_target(open);
}

static bool settle_unmet(ledger *self, const harvest *tonight) {
    finding_list *findings = &self->all.findings;
    bool *is_undecided = ls_arena_zeroed(&findings->arena, findings->count + 1, sizeof *is_undecided);
    for (size_t i = 0; i < findings->count; i++) {
        const job_result *source = self->entries.items[i].source;
        is_undecided[i] = findings->items[i].is_old && (!source || !source->has_finished);
    }
    bool is_read = mark_accepted(findings, is_undecided);
    recheck sides = {0};
    for (size_t i = 0; i < findings->count; i++) {
        finding *next = &findings->items[i];
        // One quiet night says little about what comes by chance.
        if (!self->entries.items[i].source && next->state == FINDING_NEW &&
            next->minimal.outcome != VERDICT_FLAKY && is_fixed(tonight, next, &sides))
            next->state = FINDING_FIXED;
    }
    sameness_close(sides.judge);
    return is_read;
}

bool ledger_compile(harvest *tonight, const finding_list *earlier, const char *date, results *into) {
    ledger self = {.all = results_make()};
    finding_list *findings = &self.all.findings;
    for (size_t i = 0; i < earlier->count; i++) {
        finding_list_add(findings, &earlier->items[i]);
        *LIST_ADD(&self.entries) = (entry){0};
    }
    for (job_result *done = tonight->jobs.items; done < LIST_END(&tonight->jobs); done++) {
        const finding_list *found = &done->found.findings;
        for (size_t i = 0; i < done->found.runs.count; i++) results_add_run(into, &done->found.runs.items[i]);
        for (size_t i = 0; i < found->count; i++) enter(&self, &found->items[i], done, date);
        for (size_t i = 0; i < found->agreed.count; i++)
            agreed_add(&into->findings.agreed, &found->agreed.items[i], &into->findings.arena);
        ls_buffer_append(&findings->inputs, found->inputs.data, found->inputs.length);
    }
    join_by_cause(&self);
    bool is_settled = settle_unmet(&self, tonight);
    for (size_t i = 0; i < findings->count; i++)
        if (!self.entries.items[i].is_joined) finding_list_add(&into->findings, &findings->items[i]);
    ls_buffer_append(&into->findings.inputs, findings->inputs.data, findings->inputs.length);
    free(self.entries.items);
    results_free(&self.all);
    return is_settled;
}
