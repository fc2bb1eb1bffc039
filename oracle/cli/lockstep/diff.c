// lockstep diff: plans one job for each pair and language, and runs them side by side.
#include "cli/lockstep/features.h"
#include "cli/lockstep/runs.h"
#include "cli/lockstep/sides.h"
#include "os/clock.h"
#include "os/files.h"
#include "store/paths.h"

#include <stdlib.h>

typedef struct plan {
    LIST(diff_job) jobs;
    bool names_languages; // then each must be compared
} plan;

// A language with no reference is held to each oracle whose answers the user has kept, and else to its
// grammar.
static bool plan_kept_answers(arguments *given, diff_job job, plan *into) {
    corpus kept = corpus_make(job.setup.side.lang, job.setup.side.context);
    bool is_read = corpus_add_folders(&kept, "recorded") && corpus_add_folders(&kept, "regressions");
    ls_table oracles = {0};
    for (const corpus_case *next = kept.cases.items; is_read && next < LIST_END(&kept.cases); next++) {
        if (!next->oracle || !names_add(&oracles, next->oracle, &kept.arena)) continue;
        job.setup.names[AGAINST] = strcmp(next->oracle, GRAMMAR_SIDE) == 0
                                       ? GRAMMAR_SIDE
                                       : arena_format(&given->arena, RECORDED_PREFIX "%s", next->oracle);
        *LIST_ADD(&into->jobs) = job;
    }
    if (!oracles.count) *LIST_ADD(&into->jobs) = job;
    corpus_free(&kept);
    return is_read;
}

static bool plan_language(arguments *given, const language *lang, plan *into) {
    diff_job job = {.corpus_paths = flag_values(given, "corpus"),
                    .libraries = flag_values(given, "library"),
                    .known = flag_value(given, "known", NULL),
                    .shares_corpus = given->word_count == 0,
                    .reduces = !flag_given(given, "no-reduce"),
                    .reduce_seconds = DEFAULT_REDUCE_SECONDS,
                    .found = results_make()};
    const char *op = flag_value(given, "op", NULL);
    if (!into->names_languages && !language_has_op(lang, ls_text_of(op))) return true;
    if (!read_pair_setup(given, lang, &job.setup) ||
        !flag_seconds(given, "reduce-seconds", &job.reduce_seconds))
        return false;
    const char *fault = unknown_feature(lang, job.setup.side.without, &given->arena);
    if (fault) return usage_problem(given, "%s", fault);
    if (!lang->run && !flag_given(given, "impl"))
        return usage_problem(given, "%s has no engine, so name an --impl", lang->name);
    if (!lang->reference && !job.setup.names[AGAINST] && !*job.corpus_paths && !job.setup.side.voters)
        return plan_kept_answers(given, job, into);
    if (!flag_given(given, "recorded-pairs")) {
        *LIST_ADD(&into->jobs) = job;
        return true;
    }
    for (const recorded_pair *row = lang->pairs; row->impl; row++) {
        job.setup.side.op = row->op;
        job.setup.names[IMPL] = row->impl;
        job.setup.names[AGAINST] = row->against;
        job.setup.has_level = true;
        job.setup.level = row->level;
        *LIST_ADD(&into->jobs) = job;
    }
    return true;
}

static bool make_plan(arguments *given, plan *into) {
    static const char *const choosers[] = {"impl", "against", "corpus", "compare", "op"};
    bool is_fixed = flag_given(given, "recorded-pairs");
    for (size_t i = 0; is_fixed && i < LS_COUNT(choosers); i++)
        if (flag_given(given, choosers[i]))
            return usage_problem(given, "--recorded-pairs does not go with --%s", choosers[i]);
    for (size_t i = IMPL; i <= AGAINST && !given->word_count; i++)
        for (const char *const *name = flag_values(given, choosers[i]); *name; name++)
            if (ls_text_starts_with(ls_text_of(*name), LS_TEXT("cli:")))
                return usage_problem(given,
                                     "a cli: command does not say what it implements, so name a language");
    into->names_languages = is_fixed || given->word_count > 0;
    for (const language *const *lang = languages; *lang && !given->word_count; lang++)
        if (!plan_language(given, *lang, into)) return false;
    for (size_t i = 0; i < given->word_count; i++) {
        const language *lang = language_argument(given, i);
        size_t first = 0;
        while (lang && language_argument(given, first) != lang) first++;
        if (!lang || (first == i && !plan_language(given, lang, into))) return false;
    }
    return true;
}

// Returns whether every job that had to run did.
static bool gather(const plan *self, results *all) {
    bool is_whole = true;
    for (const diff_job *job = self->jobs.items; job < LIST_END(&self->jobs); job++) {
        bool is_idle = job->ending == DIFF_LACKING || job->ending == DIFF_EMPTY;
        tally counts = job->found.runs.count ? job->found.runs.items[0].counts : (tally){0};
        // A language that was not named may have no cases, but its cases may not all be skipped.
        if (is_idle && !self->names_languages && !counts.skipped && !counts.left_out) continue;
        if (is_idle && counts.left_out && !counts.skipped) {
            note("nothing was compared in %s: a side lacks what each of its %s cases needs, or cannot be "
                 "given it",
                 job->setup.side.lang->name, grouped(counts.left_out).text);
            if (!self->names_languages) continue;
        } else if (is_idle) {
            problem("%s", job->excuse);
        }
        is_whole &= job->ending == DIFF_DONE;
        for (size_t i = 0; i < job->found.runs.count && !is_idle; i++)
            results_add_run(all, &job->found.runs.items[i]);
        finding_list_add_all(&all->findings, &job->found.findings);
    }
    if (!is_whole || all->runs.count) return is_whole;
    return problem("%s", self->jobs.count ? self->jobs.items[0].excuse : "no language has that op");
}

static int run(arguments *given) {
    const char *folder = flag_value(given, "out", OUT_FOLDER "/diff");
    plan jobs = {0};
    results all = results_make();
    int status = EXIT_SETUP;
    catch_interrupts();
    if (make_plan(given, &jobs) && claim_folder(folder) && results_may_go_in(folder, false)) {
        // Live sides run one job at a time: they are processes of their own, and a timeout needs a quiet
        // machine.
        bool is_offline = !flag_given(given, "impl") && !flag_given(given, "against") && jobs.jobs.count;
        run_diffs(jobs.jobs.items, jobs.jobs.count,
                  is_offline ? (size_t)jobs.jobs.items[0].setup.side.jobs : 1);
        bool is_whole = gather(&jobs, &all);
        all.was_interrupted = !is_whole;
        if (all.runs.count) status = conclude(given, &all, folder);
    }
    for (size_t i = 0; i < jobs.jobs.count; i++) results_free(&jobs.jobs.items[i].found);
    free(jobs.jobs.items);
    results_free(&all);
    return status;
}

const command diff_command = {
    .name = "diff",
    .usage = "[LANG...] [OPTION...]",
    .summary = "Compare implementations on a corpus",
    .details =
        "Without LANG, every language that both sides have. Without --corpus, the recorded cases and\n"
        "the regression fixtures; between live sides, the seeds too. With several --impl, each finding\n"
        "shows who sides with whom; in a language with no reference, the majority is taken to be right.\n",
    .examples = "lockstep diff\n"
                "lockstep diff expr --impl js\n"
                "lockstep diff jsonnet --impl rsjsonnet --impl recorded:cpp-jsonnet\n"
                "lockstep diff expr --impl exec:./my-adapter --against c --corpus my-inputs/\n",
    .flags =
        (const flag[]){
            FLAG_IMPLS,
            {"against", "Y", "What to compare it with (the reference oracle, recorded)", 0},
            FLAG_CORPUS,
            FLAG_COMPARE,
            FLAG_KNOWN,
            FLAG_MAX_SKIPPED,
            {"without", "A,B", "Grammar features whose cases are left out", 0},
            {"out", "DIR", "Where findings go (lockstep-out/diff)", 0},
            {"recorded-pairs", NULL, "Run every pair that needs no live oracle, as `make diff` does", 0},
            {"reduce-seconds", "N", "After this long, examine only cases that fail in a new way (300)", 0},
            {"no-reduce", NULL, "Report each differing case as it is", 0},
            {"jobs", "N", "How many cores to use (all)", 0},
            FLAGS_OF_SIDES,
            FLAG_JSON,
            {0}},
    .run = run,
};
