// Ends a night: gathers the shards, prunes the corpora, reports, and carries the state on.
#include "base/display.h"
#include "campaign/corpora.h"
#include "campaign/coverage.h"
#include "campaign/ledger.h"
#include "campaign/patch.h"
#include "campaign/state.h"
#include "os/clock.h"
#include "os/console.h"
#include "os/files.h"
#include "report/report.h"

#include <stdio.h>
#include <stdlib.h>

enum { SHOWN_FINDINGS = 20 };

typedef struct merger {
    const night_setup *setup;
    const char *report_folder, *corpora;
    char date[sizeof "2030-01-31T03:00:00Z"];
    harvest tonight;
    results all;
    ls_buffer coverage; // a JSON object
    lockstep_text history;
    ls_arena arena;
} merger;

static const char *path_in(merger *self, const char *folder, const char *name) {
    return arena_format(&self->arena, "%s/%s", folder, name);
}

static void add_problem(merger *self, const char *subject, const char *fault) {
    if (fault) *LIST_ADD(&self->tonight.problems) = arena_format(&self->arena, "%s: %s", subject, fault);
}

// ---- Corpora ----

static const char *prune(merger *self, const job_result *done) {
    const char *folder = path_in(self, self->corpora, done->corpus);
    target of;
    if (target_find(done->corpus, self->setup->build, &of))
        return corpus_prune_for_target(folder, &of, &self->arena);
    ls_buffer error = harness_buffer();
    const language *lang = language_find(done->language, &error);
    const char *fault = arena_take(&self->arena, &error).data;
    return lang ? corpus_prune_for_hunt(folder, lang, done->op, &self->arena) : fault;
}

static void measure_coverage(merger *self) {
    LIST(target) measured = {0};
    for (const char *const *name = target_names(&self->arena); *name; name++) {
        target of;
        if (target_find(*name, self->setup->build, &of) &&
            path_is_folder(path_in(self, self->corpora, *name)))
            *LIST_ADD(&measured) = of;
    }
    json_writer counts = {.out = &self->coverage};
    json_open(&counts, NULL, '{');
    if (measured.count)
        add_problem(self, "measuring the coverage",
                    coverage_measure(measured.items, measured.count, self->corpora,
                                     path_in(self, self->report_folder, "coverage"), &counts, &self->arena));
    json_close(&counts, '}');
    free(measured.items);
}

static bool merge_corpora(merger *self) {
    const job_result *end = LIST_END(&self->tonight.jobs);
    for (const job_result *done = self->tonight.jobs.items; done < end; done++)
        if (done->corpus &&
            !corpus_take_in(path_in(self, self->corpora, done->corpus),
                            inputs_in(path_in(self, done->folder, HUNT_CORPUS), &self->arena)))
            return false;
    ls_table pruned = {0};
    for (const job_result *done = self->tonight.jobs.items; done < end && !interrupted(); done++)
        if (done->corpus && names_add(&pruned, done->corpus, &self->arena))
            add_problem(self, arena_format(&self->arena, "pruning the corpus %s", done->corpus),
                        prune(self, done));
    measure_coverage(self);
    return !interrupted();
}

// ---- The report ----

static void append_figures(merger *self, ls_buffer *out) {
    size_t states[STATE_COUNT] = {0};
    for (size_t i = 0; i < self->all.findings.count; i++)
        states[report_state_of(&self->all.findings.items[i])]++;
    uint64_t compared = 0;
    for (size_t i = 0; i < self->all.runs.count; i++)
        compared += tally_compared(&self->all.runs.items[i].counts);
    json_writer writer = {.out = out};
    json_open(&writer, NULL, '{');
    json_write_string(&writer, "date", self->date);
    for (size_t state = 0; state < STATE_COUNT; state++)
        json_write_number(&writer, report_state_name(state), (double)states[state]);
    json_write_number(&writer, "compared", (double)compared);
    json_write_number(&writer, "corpus", (double)paths_count(inputs_in(self->corpora, &self->arena)));
    json_write_raw(&writer, "coverage", ls_buffer_text(&self->coverage));
    json_close(&writer, '}');
    ls_buffer_append_byte(out, '\n');
}

static bool extend_history(merger *self) {
    const char *path = path_in(self, self->setup->state, NIGHTS_FILE);
    lockstep_text before = LS_TEXT("");
    if (path_exists(path) && !read_file(path, &self->arena, &before)) return false;
    ls_buffer lines = harness_buffer();
    ls_buffer_append_text(&lines, before);
    if (before.length && !ls_text_ends_with(before, LS_TEXT("\n"))) ls_buffer_append_byte(&lines, '\n');
    append_figures(self, &lines);
    self->history = arena_take(&self->arena, &lines);
    return write_file(path_in(self, self->report_folder, NIGHTS_FILE), self->history);
}

static void append_line(ls_buffer *out, const char *text) {
    ls_display_append(out, ls_text_of(text));
    ls_buffer_append_byte(out, '\n');
}

static bool show(merger *self, const report *merged) {
    ls_arena *arena = &self->arena;
    ls_buffer out = harness_buffer();
    append_line(&out, report_headline(merged, arena));
    size_t listed = 0;
    for (int is_old = 0; is_old <= 1; is_old++) {
        for (const finding *next = self->all.findings.items; next < LIST_END(&self->all.findings); next++) {
            if (next->is_old != is_old || next->state == FINDING_KNOWN || listed++ >= SHOWN_FINDINGS)
                continue;
            lockstep_text what = next->title ? ls_text_of(next->title) : next->minimal.asked.input;
            append_line(&out,
                        arena_format(arena, "  %-5s  %s  %s  %s", report_state_name(report_state_of(next)),
                                     next->id, next->names[IMPL], text_preview(what).text));
        }
    }
    if (listed > SHOWN_FINDINGS) ls_buffer_format(&out, "  and %zu more\n", listed - SHOWN_FINDINGS);
    for (size_t i = 0; i < merged->shortfalls.count; i++)
        append_line(&out, arena_format(arena, "Incomplete: %s", merged->shortfalls.items[i]));
    append_line(&out, arena_format(arena, "The report is %s/%s", self->report_folder, report_forms->file));
    return print(&out);
}

static bool write_report(merger *self) {
    report merged = report_make(arena_format(&self->arena, "Night of %.10s", self->date));
    bool is_written = results_write(&self->all, self->report_folder) && extend_history(self) &&
                      report_add(&merged, self->report_folder);
    if (is_written) {
        report_merge(&merged);
        for (size_t i = 0; i < self->tonight.problems.count; i++)
            *LIST_ADD(&merged.shortfalls) = self->tonight.problems.items[i];
        patch_write(&self->all.findings, self->report_folder);
    }
    for (const report_form *form = report_forms; form->name && is_written; form++)
        is_written = write_file(path_in(self, self->report_folder, form->file),
                                report_text(&merged, form, &self->arena));
    is_written = is_written && show(self, &merged);
    report_free(&merged);
    return is_written;
}

// ---- The night's end ----

// The shards go last: until then a merge that fails can be run again.
static bool carry_on(merger *self) {
    const char *shards = path_in(self, self->setup->out, SHARDS_FOLDER);
    const char *merged = path_in(self, self->setup->out, "merged-shards");
    if (!state_write(self->setup, &self->all.findings) ||
        !write_file(path_in(self, self->setup->state, NIGHTS_FILE), self->history))
        return false;
    path_remove(merged);
    return rename(shards, merged) == 0 || file_problem("rename", shards);
}

// A night of fuzz targets alone has no run, and an open finding that is now fixed leaves nothing to do.
static int exit_status(merger *self) {
    results judged = {.runs.items = self->all.runs.items, .runs.count = self->all.runs.count};
    for (const finding *next = self->all.findings.items; next < LIST_END(&self->all.findings); next++)
        if (next->state != FINDING_KNOWN && !finding_is_mended(next)) return EXIT_FOUND;
    if (self->tonight.problems.count) return EXIT_SETUP;
    return judged.runs.count ? results_exit_status(&judged) : EXIT_CLEAN;
}

static bool merge(merger *self) {
    finding_list earlier = finding_list_make();
    bool is_compiled = harvest_gather(&self->tonight, self->setup) && claim_folder(self->setup->state) &&
                       state_read(self->setup, &earlier) &&
                       ledger_compile(&self->tonight, &earlier, self->date, &self->all);
    finding_list_free(&earlier);
    if (!is_compiled || interrupted()) return false;
    // Only a folder that an earlier night made is replaced.
    const char *folder = self->report_folder;
    const char *const *present = path_list(folder, &self->arena);
    if (present && *present && !path_exists(path_in(self, folder, NIGHTS_FILE)))
        return problem("%s is not the report of a night; move it, or choose another --out", folder);
    path_remove(folder);
    if (!write_file(path_in(self, folder, NIGHTS_FILE), LS_TEXT("")) || !merge_corpora(self)) return false;
    self->all.was_interrupted = self->tonight.problems.count > 0;
    return write_report(self) && carry_on(self);
}

int night_merge(const night_setup *setup) {
    merger self = {setup, .all = results_make(), .coverage = harness_buffer(), .arena = harness_arena()};
    self.report_folder = path_in(&self, setup->out, "report");
    self.corpora = path_in(&self, setup->state, CORPORA_FOLDER);
    struct tm now;
    (void)strftime(self.date, sizeof self.date, "%Y-%m-%dT%H:%M:%SZ", gmtime_r(&(time_t){time(NULL)}, &now));
    int status = merge(&self) ? exit_status(&self) : EXIT_SETUP;
    if (status == EXIT_SETUP && interrupted())
        problem("stopped; the shards are kept, and can be merged again");
    harvest_free(&self.tonight);
    results_free(&self.all);
    ls_buffer_free(&self.coverage);
    ls_arena_free(&self.arena);
    return status;
}
