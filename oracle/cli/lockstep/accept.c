// lockstep accept: makes a run's result the baseline.
#include "cli/lockstep/keeper.h"
#include "os/clock.h"
#include "os/files.h"

#define USUAL_REASON "In the baseline; not yet examined"

typedef struct choice {
    const char *folder;
    char *const *ids;
    size_t id_count;
    bool takes_new;
} choice;

static bool is_chosen(const choice *self, const finding *found) {
    if (finding_is_mended(found) || (found->state != FINDING_FIXED && !self->takes_new)) return false;
    for (size_t i = 0; i < self->id_count; i++)
        if (finding_goes_by(found, self->ids[i])) return true;
    return !self->id_count && found->state != FINDING_KNOWN;
}

static bool read_results(const choice *self, results *into) {
    if (!path_exists(self->folder))
        return problem("there is no %s; `lockstep check` writes it", self->folder);
    if (!results_read(self->folder, into) || !results_read_companions(self->folder, into)) return false;
    for (size_t i = 0; i < self->id_count; i++) {
        choice one = {self->folder, &self->ids[i], 1, self->takes_new};
        size_t at = 0;
        while (at < into->findings.count && !is_chosen(&one, &into->findings.items[at])) at++;
        if (at == into->findings.count)
            return problem("%s has no %sfinding %s", self->folder, self->takes_new ? "" : "fixed ",
                           self->ids[i]);
    }
    return !into->was_interrupted || into->is_hunt || self->id_count ||
           problem("the run in %s stopped early, so it is no baseline; run it again, or name the findings",
                   self->folder);
}

// What would keep the next run from passing.
static void note_what_remains(const choice *chosen, results *found) {
    ls_arena *arena = &found->findings.arena;
    for (const run_summary *run = found->runs.items; run < LIST_END(&found->runs); run++)
        if (run_shortfall(run, arena))
            note("this cannot be accepted: in %s, %s", run->lang->name, run_shortfall(run, arena));
    for (const finding *next = found->findings.items; next < LIST_END(&found->findings); next++)
        if (next->state == FINDING_FIXED && is_chosen(chosen, next) &&
            finding_list_find(&found->findings, next->id, next->identities))
            note("%s is fixed only in part; the next run shows the rest as new", next->id);
}

// New findings go first: one that is fixed only in part must not be listed again once it is out.
static bool keep_chosen(arguments *given, const choice *chosen, results *found) {
    keeper self = {given, &found->findings.agreed, .is_quiet = true};
    size_t counts[2] = {0};
    bool is_well = true;
    for (int takes_fixed = 0; takes_fixed < 2; takes_fixed++) {
        for (const finding *next = found->findings.items; next < LIST_END(&found->findings) && !interrupted();
             next++) {
            if (!is_chosen(chosen, next) || (next->state == FINDING_FIXED) != takes_fixed) continue;
            const char *reason = flag_value(given, "reason", next->reason ? next->reason : USUAL_REASON);
            bool is_kept = takes_fixed ? keep_as_fixed(&self, next) : keep_as_known(&self, next, reason);
            counts[takes_fixed] += is_kept;
            is_well &= is_kept;
        }
    }
    if (!chosen->id_count) is_well &= keep_all_agreed(&self);
    if (!keeper_close(&self) || interrupted()) return false;
    note("accepted %s, and removed %s fixed", grouped(counts[0]).text, grouped(counts[1]).text);
    note_what_remains(chosen, found);
    return is_well;
}

static int run(arguments *given) {
    bool has_folder = given->word_count && (strchr(given->words[0], '/') || path_exists(given->words[0]));
    choice chosen = {has_folder ? given->words[0] : CHECK_FOLDER, given->words + has_folder,
                     given->word_count - has_folder, !flag_given(given, "fixed")};
    // The paths of users' languages are stored as they lead from the project's folder.
    if (has_folder && project_folder() && *project_folder())
        chosen.folder = path_resolve(chosen.folder, &given->arena);
    if (project_folder() && !project_enter()) return EXIT_SETUP;
    catch_interrupts();
    results found = results_make();
    bool is_done = read_results(&chosen, &found) && keep_chosen(given, &chosen, &found);
    results_free(&found);
    return is_done ? EXIT_CLEAN : EXIT_SETUP;
}

const command accept_command = {
    .name = "accept",
    .usage = "[DIR] [ID...] [OPTION...]",
    .summary = "Make the last check's result the baseline",
    .details =
        "New findings are listed in corpora/LANG/known.json. Fixed ones leave it, and become fixtures. DIR\n"
        "holds a findings.json (" CHECK_FOLDER "). Without ID, every finding is taken.\n",
    .examples = "lockstep accept\n"
                "lockstep accept --fixed\n"
                "lockstep accept expr-3fa2c1 --reason 'We print numbers as JavaScript does'\n",
    .flags = (const flag[]){{"reason", "REASON", "Why they are accepted", 0},
                            {"fixed", NULL, "Only remove what is fixed", 0},
                            {0}},
    .run = run,
};
