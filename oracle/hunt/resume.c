#include "hunt/resume.h"

#include "os/console.h"
#include "os/files.h"

#include <stdio.h>

static bool belongs_to(const finding *old, const pair *sides) {
    return old->lang == sides->how.lang && ls_text_is(old->minimal.asked.op, sides->op) &&
           strcmp(old->identities[IMPL], sides->identities[IMPL]) == 0 &&
           strcmp(old->identities[AGAINST], sides->identities[AGAINST]) == 0;
}

static bool set_aside(const char *path, const char *folder, ls_arena *arena) {
    const char *aside = NULL;
    for (int number = 1; !aside || path_exists(aside); number++)
        aside = arena_format(arena, "%s/earlier-findings-%d.json", folder, number);
    note("%s is from another comparison, so it is kept as %s", path, aside);
    return rename(path, aside) == 0 || file_problem("rename", path);
}

// What is flaky or slow is kept unasked, and so is what would kill the engine in this process.
static bool take_up(explainer *causes, const finding *old, ls_arena *arena) {
    triage *sorter = causes->sorter;
    trial again = old->minimal;
    bool is_lethal = kills_engine(sorter->sides, &again);
    if (again.outcome != VERDICT_FLAKY && again.outcome != VERDICT_TIMEOUT && !is_lethal) {
        again.is_answered[IMPL] = again.is_answered[AGAINST] = false;
        if (!pair_ask(sorter->sides, &again, 1, arena)) return false;
    }
    if (again.outcome == VERDICT_AGREED) {
        note("%s no longer differs: %s", old->id, text_preview(again.asked.input).text);
        return true;
    }
    if (again.outcome == VERDICT_SKIPPED) again = old->minimal;
    finding *kept = triage_file(sorter, NULL, 0, &(explanation){old->id, &again, old->is_confirmed});
    kept->count += old->count;
    kept->found_after = old->found_after;
    kept->original = ls_arena_text(&sorter->findings.arena, old->original);
    for (size_t i = 0; i < old->variant_count; i++)
        finding_add_variant(kept, old->variants[i], &sorter->findings.arena);
    if (!is_lethal) explainer_recall(causes, &again);
    return true;
}

bool resume_findings(explainer *causes, const char *folder) {
    results old = results_make();
    ls_arena *arena = &old.findings.arena;
    const char *path = arena_format(arena, "%s/findings.json", folder);
    bool is_well = !path_exists(path) || results_read(path, &old);
    // At a coarser level, findings that still differ would seem not to.
    bool is_ours =
        !old.findings.count || !old.runs.count || old.runs.items[0].level <= causes->sorter->sides->how.level;
    for (size_t i = 0; i < old.findings.count; i++)
        is_ours &= belongs_to(&old.findings.items[i], causes->sorter->sides);
    if (is_well && !is_ours) is_well = set_aside(path, folder, arena);
    for (size_t i = 0; i < old.findings.count && is_well && is_ours; i++)
        if (old.findings.items[i].state != FINDING_FIXED)
            is_well = take_up(causes, &old.findings.items[i], arena);
    results_free(&old);
    return is_well;
}
