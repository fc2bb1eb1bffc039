#include "campaign/state.h"

#include "os/console.h"
#include "os/files.h"
#include "store/known.h"

bool state_read(const night_setup *setup, finding_list *into) {
    results kept = results_make();
    const char *path = arena_format(&kept.findings.arena, "%s/" RESULTS_FILE, setup->state);
    bool is_read = !path_exists(path) || results_read(path, &kept);
    for (finding *next = kept.findings.items; next < LIST_END(&kept.findings) && is_read; next++) {
        is_read = (next->jobs && next->first_seen) ||
                  problem("%s is no nightly state: %s lacks \"jobs\" or \"first_seen\"", path, next->id);
        next->is_old = true;
        if (!words_hold(setup->forgotten, ls_text_of(next->id))) finding_list_add(into, next);
    }
    results_free(&kept);
    return is_read;
}

bool write_findings(const results *found, const char *folder) {
    ls_arena arena = harness_arena();
    ls_buffer text = harness_buffer();
    results_append_json(found, &text);
    bool is_written = write_file(arena_format(&arena, "%s/" RESULTS_FILE, folder), arena_take(&arena, &text));
    ls_arena_free(&arena);
    return is_written;
}

bool state_write(const night_setup *setup, const finding_list *tonight) {
    results kept = results_make();
    for (const finding *next = tonight->items; next < LIST_END(tonight); next++) {
        if (next->state != FINDING_NEW) continue;
        finding *added = finding_list_add(&kept.findings, next);
        added->covers.count = 0;
        added->found_after = 0;
    }
    bool is_written = write_findings(&kept, setup->state);
    results_free(&kept);
    return is_written;
}

bool mark_accepted(finding_list *findings, const bool *is_undecided) {
    finding_list known = finding_list_make();
    ls_table loaded = {0};
    bool is_read = true;
    for (size_t i = 0; i < findings->count && is_read; i++) {
        finding *next = &findings->items[i];
        if (next->state != FINDING_NEW || (is_undecided && !is_undecided[i])) continue;
        if (names_add(&loaded, language_argument_for(next->lang), &known.arena))
            is_read = known_load(next->lang, NULL, &known);
        const finding *entry = finding_list_find(&known, next->id, next->identities);
        if (!entry) continue;
        next->state = FINDING_KNOWN;
        next->reason = arena_format(&findings->arena, "%s", entry->reason);
    }
    finding_list_free(&known);
    return is_read;
}
