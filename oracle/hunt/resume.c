#include "hunt/resume.h"

#include "model/text.h"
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

// The lines that list inputs of the findings that are kept. Those that were not examined are so now.
static bool take_up_inputs(examiner *causes, lockstep_text lines) {
    triage *books = causes->books;
    ls_arena arena = harness_arena();
    bool is_well = true;
    for (size_t start = 0, end = 0; start < lines.length && is_well;
         start = end + 1, ls_arena_reset(&arena)) {
        end = ls_text_find(lines, start, LS_TEXT("\n"));
        const cJSON *object = json_parse_in(&arena, ls_text_slice(lines, start, end));
        const char *id = cJSON_GetStringValue(cJSON_GetArrayItem(json_member(object, "findings"), 0));
        const finding *found = id ? finding_list_find(&books->findings, id, NULL) : NULL;
        if (found && found->state == FINDING_NEW)
            ls_buffer_append_text(&books->findings.inputs, ls_text_slice(lines, start, end + 1));
        trial again = {0};
        if (id || !cJSON_IsObject(object) || request_read(object, &arena, &again.asked)) continue;
        is_well = pair_ask(books->sides, &again, 1, &arena) &&
                  (!triage_count(books, &again) || examine(causes, &again));
    }
    ls_arena_free(&arena);
    return is_well;
}

bool resume_findings(examiner *causes, const char *folder, finding_list *lapses) {
    const pair *sides = causes->books->sides;
    results old = results_make();
    ls_arena *arena = &old.findings.arena;
    const char *path = arena_format(arena, "%s/" RESULTS_FILE, folder);
    bool is_well = !path_exists(path) || (results_read(path, &old) && results_read_companions(path, &old));
    // At a coarser level, findings that still differ would seem not to.
    bool is_ours = !old.findings.count || !old.runs.count || old.runs.items[0].level <= sides->how.level;
    for (size_t i = 0; i < old.findings.count; i++) is_ours &= belongs_to(&old.findings.items[i], sides);
    if (is_well && !is_ours) is_well = set_aside(path, folder, arena);
    for (const finding *next = old.findings.items; next < LIST_END(&old.findings) && is_well && is_ours;
         next++) {
        if (finding_is_lapse(next)) {
            finding_list_add(lapses, next)->state = FINDING_NEW;
        } else if (next->state != FINDING_FIXED && !examiner_take_up(causes, next)) {
            note("%s no longer differs: %s", next->id, text_preview(next->minimal.asked.input).text);
        }
        is_well = !causes->oracle.has_failed;
    }
    is_well = is_well && (!is_ours || take_up_inputs(causes, ls_buffer_text(&old.findings.inputs)));
    results_free(&old);
    return is_well;
}
