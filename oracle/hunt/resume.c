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

// Keeps the lines that list inputs of the findings that are kept. The other inputs are compared again: they
// were not examined, or their finding's own case is mended, which may be all that was.
static bool take_up_inputs(examiner *causes, lockstep_text lines) {
    triage *books = causes->books;
    ls_arena arena = harness_arena();
    bool is_well = true;
    for (size_t start = 0, end = 0; start < lines.length && is_well;
         start = end + 1, ls_arena_reset(&arena)) {
        end = ls_text_find(lines, start, LS_TEXT("\n"));
        const cJSON *object = json_parse_in(&arena, ls_text_slice(lines, start, end));
        const char *impl = json_member_string(object, "impl");
        if (!impl || strcmp(impl, books->sides->identities[IMPL]) != 0) continue;
        const char *id = cJSON_GetStringValue(cJSON_GetArrayItem(json_member(object, "findings"), 0));
        const finding *found = id ? finding_list_find(&books->findings, id, NULL) : NULL;
        if (found && found->state == FINDING_NEW)
            ls_buffer_append_text(&books->findings.inputs, ls_text_slice(lines, start, end + 1));
        trial again = {0};
        if (found || !cJSON_IsObject(object) || request_read(object, &arena, &again.asked)) continue;
        is_well = pair_ask(books->sides, &again, 1, &arena) &&
                  (!triage_count(books, &again) || examine(causes, &again));
    }
    ls_arena_free(&arena);
    return is_well;
}

// In a looser comparison, findings that still differ would seem not to.
static bool is_as_strict(const comparison *now, const run_summary *before) {
    return before->level <= now->level && relaxes_no_more(&now->relaxed, &before->relaxed);
}

static bool belongs_to_any(const finding *old, const results *earlier, const pair *const *pairs,
                           size_t count) {
    const run_summary *run = earlier->runs.items;
    while (run < LIST_END(&earlier->runs) && strcmp(run->names[IMPL], old->names[IMPL]) != 0) run++;
    for (size_t i = 0; i < count; i++)
        if (belongs_to(old, pairs[i]))
            return run == LIST_END(&earlier->runs) || is_as_strict(&pairs[i]->how, run);
    return false;
}

bool resume_read(const char *folder, const pair *const *pairs, size_t count, results *into) {
    ls_arena *arena = &into->findings.arena;
    const char *path = arena_format(arena, "%s/" RESULTS_FILE, folder);
    if (!path_exists(path)) return true;
    if (!results_read(path, into) || !results_read_companions(path, into)) return false;
    bool is_ours = true;
    for (size_t i = 0; i < into->findings.count; i++)
        is_ours &= belongs_to_any(&into->findings.items[i], into, pairs, count);
    if (is_ours) return true;
    bool is_aside = set_aside(path, folder, arena);
    results_free(into);
    return is_aside;
}

bool resume_findings(examiner *causes, const results *earlier, finding_list *lapses) {
    for (const finding *next = earlier->findings.items; next < LIST_END(&earlier->findings); next++) {
        if (!belongs_to(next, causes->books->sides)) continue;
        finding old = *next;
        old.votes = (ballot){0};
        if (finding_is_lapse(&old)) {
            finding_list_add(lapses, &old)->state = FINDING_NEW;
        } else if (old.state != FINDING_FIXED && !examiner_take_up(causes, &old)) {
            note("%s no longer differs: %s", old.id, text_preview(old.minimal.asked.input).text);
        }
        if (causes->oracle.has_failed) return false;
    }
    return take_up_inputs(causes, ls_text(earlier->findings.inputs.data, earlier->findings.inputs.length));
}
