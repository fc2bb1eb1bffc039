// lockstep add: findings become regression fixtures, or known differences.
#include "cli/lockstep/keeper.h"
#include "os/clock.h"
#include "os/files.h"
#include "report/votes.h"

// The ids follow the folders, of which a shell's pattern may give several.
static size_t count_folders(const arguments *given) {
    size_t count = 1;
    while (count < given->word_count &&
           (strchr(given->words[count], '/') || path_exists(given->words[count])))
        count++;
    return count;
}

static bool is_chosen(const arguments *given, size_t first_id, const finding *found) {
    for (size_t i = first_id; i < given->word_count; i++)
        if (finding_goes_by(found, given->words[i])) return found->state != FINDING_FIXED;
    return given->word_count == first_id && found->state == FINDING_NEW;
}

static bool read_findings(const arguments *given, size_t first_id, results *into) {
    for (size_t i = 0; i < first_id; i++)
        if (!results_read(given->words[i], into) || !results_read_companions(given->words[i], into))
            return false;
    for (size_t i = first_id; i < given->word_count; i++)
        if (!finding_list_find(&into->findings, given->words[i], NULL))
            return problem("%s has no finding %s to keep", given->words[first_id - 1], given->words[i]);
    return true;
}

// A fixture would hold every implementation to an answer that most of them do not give.
static bool has_sure_answer(arguments *given, const finding *found) {
    const char *doubt = votes_remark(found, &given->arena);
    return !doubt || flag_given(given, "despite-vote") ||
           problem("%s is not kept: %s; --despite-vote keeps that answer, and --known REASON lists the "
                   "difference",
                   found->id, doubt);
}

static int run(arguments *given) {
    const char *reason = flag_value(given, "known", NULL);
    if (given->word_count == 0 && !usage_problem(given, "name the folder that holds findings.json"))
        return EXIT_SETUP;
    catch_interrupts();
    results found = results_make();
    keeper self = {given, .agreed = &found.findings.agreed};
    size_t first_id = count_folders(given);
    bool is_ready = read_findings(given, first_id, &found);
    bool is_well = is_ready;
    for (size_t i = 0; is_ready && i < found.findings.count && !interrupted(); i++) {
        const finding *next = &found.findings.items[i];
        if (is_chosen(given, first_id, next))
            is_well &= reason ? keep_as_known(&self, next, reason)
                              : has_sure_answer(given, next) && keep_as_fixture(&self, next);
    }
    is_well &= keeper_close(&self);
    if (is_ready) note("%zu added, %zu there already", self.added, self.unchanged);
    results_free(&found);
    return is_well && !interrupted() ? EXIT_CLEAN : EXIT_SETUP;
}

const command add_command = {
    .name = "add",
    .usage = "DIR... [ID...] [--known REASON]",
    .summary = "Keep findings as regression fixtures, or as known differences",
    .details =
        "Without ID, every new finding. A fixture goes into corpora/LANG/regressions/ with the reference's\n"
        "answer, or with that of c where the reference is not installed. Adding twice changes nothing.\n"
        "A template's fixture is a case directory, which `lockstep conform` runs.\n",
    .examples = "lockstep add lockstep-out/diff\n"
                "lockstep add lockstep-out/diff expr-3fa2c1 --known 'We print numbers as JavaScript does'\n",
    .flags = (const flag[]){{"known", "REASON", "List them in corpora/LANG/known.json, with this reason", 0},
                            {"despite-vote", NULL, "Keep the trusted answer even where it was outvoted", 0},
                            {0}},
    .run = run,
};
