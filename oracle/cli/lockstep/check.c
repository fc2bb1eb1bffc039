// lockstep check: runs the checks of the project file, and gathers what they find in one findings.json.
#include "cli/lockstep/features.h"
#include "cli/lockstep/runs.h"
#include "cli/lockstep/sides.h"
#include "os/clock.h"
#include "os/files.h"
#include "report/change.h"

#include <stdlib.h>

// One implementation in one check, or all of them in a vote.
typedef struct task {
    const project_check *check;
    pair_setup sides;
} task;

typedef struct checker {
    arguments *given;
    const char *folder;
    double reduce_seconds;
    LIST(task) tasks;
    results all;
} checker;

// ---- Planning ----

static bool is_among(const char *name, const char *const *names, size_t count) {
    for (size_t i = 0; i < count && names[i]; i++)
        if (strcmp(names[i], name) == 0) return true;
    return false;
}

static bool names_checks(const arguments *given, const project *own) {
    for (size_t i = 0; i < given->word_count; i++) {
        ls_buffer names = harness_buffer();
        bool is_there = false;
        for (const project_check *check = own->checks.items; check < LIST_END(&own->checks); check++) {
            is_there |= strcmp(check->name, given->words[i]) == 0;
            ls_buffer_format(&names, " %s", check->name);
        }
        if (!is_there)
            problem("%s has no check '%s'; it has:%s", own->path, given->words[i],
                    ls_buffer_text(&names).data);
        ls_buffer_free(&names);
        if (!is_there) return false;
    }
    return true;
}

static bool plan_check(checker *self, const project *own, const project_check *check) {
    arguments *given = self->given;
    const char *fault = unknown_feature(check->lang, check->without, &given->arena);
    if (fault) return problem("%s: check %s: \"without\": %s", own->path, check->name, fault);
    const char *only = flag_value(given, "impl", NULL);
    bool is_vote = !only && !flag_given(given, "since");
    for (const char *const *impl = check->impls; *impl && !(is_vote && impl > check->impls); impl++) {
        if (only && strcmp(only, *impl) != 0) continue;
        task *added = LIST_ADD(&self->tasks);
        added->check = check;
        if (!pair_setup_of_check(check, *impl, &given->arena, &added->sides) ||
            !read_jobs(given, &added->sides.side) ||
            ((is_vote || !check->lang->reference) && !pair_setup_set_impls(&added->sides, check->impls)))
            return false;
        added->sides.names[IMPL] = *impl;
        added->sides.tests_one_voter = !is_vote;
    }
    return true;
}

static bool make_plan(checker *self, const project *own) {
    arguments *given = self->given;
    if (!own->checks.count) return problem("%s has no \"checks\"", own->path);
    if (!names_checks(given, own)) return false;
    for (const project_check *check = own->checks.items; check < LIST_END(&own->checks); check++)
        if ((!given->word_count ||
             is_among(check->name, (const char *const *)given->words, given->word_count)) &&
            !plan_check(self, own, check))
            return false;
    return self->tasks.count ||
           problem("none of these checks has '%s' as an \"impl\"", flag_value(given, "impl", ""));
}

// ---- Comparing ----

// A check's own corpus does not replace the fixtures that the project has kept.
static const char *const *corpus_of(const project_check *check, ls_arena *arena) {
    const char *fixtures = path_own(check->lang, "regressions", arena);
    size_t count = 0;
    while (check->corpus[count]) count++;
    if (!count || !path_exists(fixtures)) return check->corpus;
    const char **paths = ls_arena_zeroed(arena, count + 2, sizeof *paths);
    memcpy((void *)paths, (const void *)check->corpus, count * sizeof *paths);
    paths[count] = fixtures;
    return paths;
}

static bool needs_live_side(const project_check *check) {
    for (const char *const *path = check->corpus; *path; path++)
        if (!corpus_is_recording(*path)) return true;
    return false;
}

static bool compare(checker *self, const task *next) {
    const project_check *check = next->check;
    ls_arena *arena = &self->given->arena;
    const char *earlier = flag_value(self->given, "since", NULL);
    diff_job job = {.setup = next->sides,
                    .corpus_paths = corpus_of(check, arena),
                    .libraries = check->libraries,
                    .known = earlier ? "none" : NULL,
                    .earlier_build = earlier,
                    .lists_agreed = !earlier,
                    .reduces = true,
                    .reduce_seconds = self->reduce_seconds,
                    .lists_late_cases = true,
                    .found = results_make()};
    if (needs_live_side(check) && !choose_live_reference(&job.setup, arena)) return false;
    run_diffs(&job, 1, 1);
    if (job.ending == DIFF_LACKING || job.ending == DIFF_EMPTY) {
        problem("check %s: %s", check->name, job.excuse);
    } else {
        results_merge(&self->all, &job.found);
    }
    results_free(&job.found);
    return job.ending == DIFF_DONE;
}

// ---- Hunting ----

static bool choose_live_side(pair_setup *sides, ls_arena *arena) {
    if (sides->names[AGAINST]) sides->names[AGAINST] = live_side_for(sides->side.lang, sides->names[AGAINST]);
    return choose_live_reference(sides, arena);
}

// Each hunt has a folder of its own, from which the next goes on.
static const char *hunt_folder(const checker *self, const task *next) {
    ls_buffer name = harness_buffer();
    ls_buffer_format(&name, "%s/hunt-%s", self->folder, next->check->name);
    if (!pair_setup_is_vote(&next->sides)) append_as_file_name(&name, next->sides.names[IMPL]);
    return arena_take(&self->given->arena, &name).data;
}

static bool add_seeds(const project_check *check, corpus *into) {
    into->libraries = check->libraries;
    for (const char *const *path = check->corpus; *path; path++)
        if (!corpus_add_path(into, *path)) return false;
    return corpus_add_folders(into, "seeds") && corpus_add_folders(into, "regressions");
}

static bool hunt(checker *self, const task *next, double seconds) {
    hunt_setup setup = {.sides = next->sides, .seconds = seconds, .reduces = true};
    corpus seeds = corpus_make(next->check->lang, next->sides.side.context);
    results found = results_make();
    bool is_whole = choose_live_side(&setup.sides, &self->given->arena) &&
                    read_hunt_flags(self->given, hunt_folder(self, next), &setup) &&
                    add_seeds(next->check, &seeds) && claim_folder(setup.folder) &&
                    results_may_go_in(setup.folder, true) && hunt_run(&setup, &seeds, &found);
    if (found.runs.count && (is_whole || found.findings.count)) {
        is_whole &= results_write(&found, setup.folder);
        results_merge(&self->all, &found);
    }
    results_free(&found);
    corpus_free(&seeds);
    return is_whole && !interrupted();
}

// ---- The command ----

static lockstep_text rules_of(const run_summary *run, ls_arena *arena) {
    return ls_text_of(relaxations_words(&run->relaxed, arena));
}

static bool compare_alike(results *all) {
    ls_arena *arena = &all->findings.arena;
    for (const run_summary *run = all->runs.items; run < LIST_END(&all->runs); run++)
        for (const run_summary *other = all->runs.items; other < run; other++)
            if (other->lang == run->lang &&
                (other->level != run->level || !ls_text_equal(rules_of(other, arena), rules_of(run, arena))))
                return false;
    return true;
}

// The checks of one pair share their entries. One that a loose check has no use for is not fixed while a
// stricter check meets it.
static void keep_needed_entries(results *all) {
    finding_list *found = &all->findings;
    if (compare_alike(all)) return;
    for (size_t i = found->count; i-- > 0;)
        if (found->items[i].state == FINDING_FIXED &&
            finding_list_find(found, found->items[i].id, found->items[i].identities))
            finding_list_remove(found, &found->items[i]);
}

// A check that cannot run does not keep the others from running, but the run cannot pass.
static int run_tasks(checker *self, double hunt_seconds) {
    bool is_whole = true;
    for (size_t i = 0; i < self->tasks.count; i++)
        is_whole &= !interrupted() && compare(self, &self->tasks.items[i]);
    for (size_t i = 0; i < self->tasks.count && hunt_seconds > 0 && is_whole; i++)
        is_whole = hunt(self, &self->tasks.items[i], hunt_seconds / (double)self->tasks.count);
    self->all.was_interrupted = !is_whole;
    keep_needed_entries(&self->all);
    // Even an empty result replaces the last one, which must not be reported or accepted in its place.
    if (!self->all.runs.count) {
        (void)results_write(&self->all, self->folder);
        return EXIT_SETUP;
    }
    int status = conclude(self->given, &self->all, self->folder);
    if (flag_given(self->given, "json")) return status;
    ls_buffer out = harness_buffer();
    if (flag_given(self->given, "since"))
        show_change_of_build(&out, &self->all);
    else
        show_change(&out, &self->all, flag_value(self->given, "out", NULL));
    return print(&out) ? status : EXIT_SETUP;
}

static bool prepare_folder(const checker *self) {
    return (flag_given(self->given, "out") || hide_out_folder()) && claim_folder(self->folder) &&
           results_may_go_in(self->folder, false);
}

static int run(arguments *given) {
    bool has_builds = flag_given(given, "since");
    checker self = {given, flag_value(given, "out", has_builds ? CHECK_FOLDER "-since" : CHECK_FOLDER),
                    DEFAULT_REDUCE_SECONDS, .all = results_make()};
    double hunt_seconds = 0;
    if (!flag_seconds(given, "hunt", &hunt_seconds) ||
        !flag_seconds(given, "reduce-seconds", &self.reduce_seconds))
        return EXIT_SETUP;
    if (has_builds && hunt_seconds > 0) {
        usage_problem(given, "--since does not go with --hunt");
        return EXIT_SETUP;
    }
    if (project_folder() && *project_folder()) {
        note("working in %s", path_resolve(project_folder(), &given->arena));
        if (flag_given(given, "out") && *self.folder != '/')
            self.folder = arena_format(&given->arena, "%s/%s", path_resolve(".", &given->arena), self.folder);
    }
    const project *own = project_enter();
    catch_interrupts();
    int status =
        own && make_plan(&self, own) && prepare_folder(&self) ? run_tasks(&self, hunt_seconds) : EXIT_SETUP;
    free(self.tasks.items);
    results_free(&self.all);
    return status;
}

const command check_command = {
    .name = "check",
    .usage = "[CHECK...] [OPTION...]",
    .summary = "Run the checks in lockstep.json, and say what has changed",
    .details =
        "The project file is found in this folder or above it; `lockstep init` writes one. The baseline is\n"
        "what `lockstep accept` has put into known.json.\n",
    .examples = "lockstep check\n"
                "lockstep check --hunt 600\n"
                "lockstep check --since 'cli:./old/my-jsonnet {file}'\n",
    .flags = (const flag[]){{"hunt", "SECONDS", "Then fuzz, for this long in all", 0},
                            {"since", "BUILD", "Take this earlier build as the baseline", 0},
                            {"impl", "X", "Only this one of the checks' implementations", 0},
                            {"out", "DIR", "Where findings and hunts go (" CHECK_FOLDER ")", 0},
                            {"jobs", "N", "How many commands or fuzzers run at once", 0},
                            {"reduce-seconds", "N",
                             "After this long, reduce only cases that fail in a new way (300)", 0},
                            {"seed", "N", "The fuzzers' seed (random)", 0},
                            FLAG_JSON,
                            {0}},
    .run = run,
};
