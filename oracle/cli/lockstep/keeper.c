#include "cli/lockstep/keeper.h"

#include "cli/lockstep/sides.h"
#include "languages/template/conform/update.h"
#include "model/digest.h"
#include "model/engines.h"
#include "os/files.h"
#include "sides/adapters.h"
#include "store/fixture.h"
#include "store/known.h"
#include "store/paths.h"

#include <inttypes.h>
#include <stdlib.h>

// A language's own known.json, read when first needed and written at the end.
typedef struct ledger {
    const language *lang;
    const char *path;
    finding_list entries;
    bool is_read, has_changed; // the second, in another way than `listed` tells
    LIST(const char *) listed; // the ids that changed it
} ledger;

// The live reference if it is installed, or else `c`.
static side *reference_side(keeper *self, const language *lang) {
    for (size_t i = 0; i < self->references.count; i++)
        if (self->references.items[i]->setup.lang == lang) return self->references.items[i];
    side_setup setup = {lang, .timeout = SIDE_DEFAULT_TIMEOUT};
    if (!corpus_context(lang, &self->given->arena, &setup.context)) return NULL;
    side *opened =
        open_serving(adapter_is_installed(lang->reference) ? lang->reference : ENGINE_NAME, &setup);
    if (!opened) return NULL;
    opened->may_always_fail = opened->is_quiet = true;
    return *LIST_ADD(&self->references) = opened;
}

// Whether the trusted side's answer is the engine's, under its reference's name.
static bool is_stand_in(const finding *found) {
    return !found->is_confirmed ||
           strcmp(side_identity(found->names[found->trusted]), found->identities[found->trusted]) != 0;
}

// The reference's answer if it can be had, or else the engine's, under the name of whoever gave it.
static bool right_answer(keeper *self, const finding *found, corpus_case *out) {
    const language *lang = found->lang;
    *out = (corpus_case){found->minimal.asked, &found->minimal.answers[found->trusted], lang->reference,
                         .line = 0};
    if (!lang->reference) out->oracle = found->identities[found->trusted];
    if (!lang->reference ||
        (!is_stand_in(found) && is_reference_name(lang, found->identities[found->trusted])))
        return true;
    side *reference = reference_side(self, lang);
    answer *given = LS_ARENA_NEW(&self->given->arena, answer);
    if (!reference || !side_ask(reference, &out->asked, &self->given->arena, given)) return false;
    out->recorded = given;
    out->oracle = reference->name;
    // The reference may lack an op that another oracle has, such as `tokens`.
    if (given->status == ANSWER_UNSUPPORTED && !is_stand_in(found))
        *out = (corpus_case){out->asked, &found->minimal.answers[found->trusted],
                             found->identities[found->trusted], .line = 0};
    return true;
}

// Sets `*is_there` if the fixture at `path` holds this case.
static bool holds_case(const char *path, const language *lang, lockstep_text context, const request *asked,
                       bool *is_there) {
    corpus present = corpus_make(lang, context);
    bool read = fixture_read(path, &present);
    *is_there = present.cases.count && request_equal(&present.cases.items[0].asked, asked);
    corpus_free(&present);
    return read;
}

// A template's fixture is a case directory, as upstream keeps them, if that layout can hold it.
static update_result add_directory(keeper *self, const finding *found, const corpus_case *kept) {
    if (strcmp(found->lang->name, "template") != 0) return UPDATE_REFUSED;
    ls_arena *arena = &self->given->arena;
    const char *folder =
        path_own(found->lang, arena_format(arena, REGRESSIONS_GROUP "/%s", found->id), arena);
    const char *entry = arena_format(arena, "%s/" ENTRY_FILE, folder);
    lockstep_text present = kept->asked.input;
    if (path_exists(entry) && !read_file(entry, arena, &present)) return UPDATE_BROKE_OFF;
    if (!ls_text_equal(present, kept->asked.input))
        folder = arena_format(arena, "%s-%06" PRIx64, folder,
                              digest_case(found->lang, &kept->asked, &(answer){0}, &(answer){0}) >> 40);
    update_result result = update_add_case(folder, &kept->asked, kept->recorded);
    self->unchanged += result == UPDATE_UNCHANGED;
    self->added += result == UPDATE_WRITTEN;
    if (result == UPDATE_WRITTEN)
        note("added %s/, with answers of c; check them, and the rule in case.json", folder);
    return result;
}

bool keep_as_fixture(keeper *self, const finding *found) {
    ls_arena *arena = &self->given->arena;
    const language *lang = found->lang;
    corpus_case kept;
    lockstep_text shipped;
    lockstep_text own;
    if (!right_answer(self, found, &kept) || !corpus_shipped_context(lang, arena, &shipped) ||
        !corpus_context(lang, arena, &own))
        return false;
    if (kept.recorded->status > ANSWER_ERROR || found->minimal.outcome == VERDICT_FLAKY)
        return problem("%s has no steady answer to keep; list it with --known REASON", found->id);
    if (!kept.asked.context.length && !ls_text_equal(own, shipped)) kept.asked.context = own;
    update_result as_directory = add_directory(self, found, &kept);
    if (as_directory != UPDATE_REFUSED) return as_directory != UPDATE_BROKE_OFF;

    const char *path = path_own(lang, arena_format(arena, "regressions/%s" FIXTURE_ENDING, found->id), arena);
    bool is_there = false;
    if (path_exists(path) && !holds_case(path, lang, shipped, &kept.asked, &is_there)) return false;
    if (path_exists(path) && !is_there) {
        uint64_t digest = digest_case(lang, &kept.asked, &(answer){0}, &(answer){0});
        path = path_own(
            lang, arena_format(arena, "regressions/%s-%06" PRIx64 FIXTURE_ENDING, found->id, digest >> 40),
            arena);
    }
    if (path_exists(path)) return ++self->unchanged;
    if (!fixture_write(path, lang, &kept)) return false;
    note("added %s%s", path, is_engine_name(kept.oracle) ? ", with the answer of c" : "");
    return ++self->added;
}

// Puts the live reference's answer in place of a stand-in's, where it is installed.
static bool confirm(keeper *self, finding *entry) {
    if (!is_stand_in(entry)) return true;
    entry->is_confirmed = false;
    if (!is_reference_name(entry->lang, entry->identities[entry->trusted])) return true;
    corpus_case right;
    if (!right_answer(self, entry, &right)) return false;
    if (is_engine_name(right.oracle) || right.recorded->status == ANSWER_UNSUPPORTED) return true;
    answer *stood_in = &entry->minimal.answers[entry->trusted];
    comparison how = {entry->lang, .level = COMPARE_VALUE};
    if (compare_answers(&how, &right.asked, stood_in, right.recorded, &self->given->arena) != VERDICT_AGREED)
        return problem("%s does not hold: %s answers otherwise than c did in its place", entry->id,
                       right.oracle);
    *stood_in = *right.recorded;
    entry->is_confirmed = true;
    return true;
}

static void warn_if_ours(const finding *entry) {
    const char *const against_reference[] = {ENGINE_NAME, entry->lang->reference};
    verdict class = entry->minimal.outcome;
    if (entry->lang->reference && finding_is_between(entry, against_reference) && class <= VERDICT_STATUS)
        note("%s is a difference between c and its reference, which is a bug to report rather than to accept",
             entry->id);
}

// Returns whether the list changed.
static bool merge(finding_list *entries, const finding *entry) {
    finding *same = finding_list_find(entries, entry->id, entry->identities);
    if (!same) {
        warn_if_ours(finding_list_add(entries, entry));
        return true;
    }
    bool has_grown = finding_absorb(same, entry, &entries->arena);
    bool is_reworded = entry->reason && strcmp(same->reason, entry->reason) != 0;
    if (is_reworded) same->reason = entry->reason;
    return is_reworded || has_grown;
}

static ledger *ledger_of(keeper *self, const language *lang) {
    for (size_t i = 0; i < self->ledgers.count; i++)
        if (self->ledgers.items[i].lang == lang) return &self->ledgers.items[i];
    ls_arena *arena = &self->given->arena;
    ledger *added = LIST_ADD(&self->ledgers);
    *added = (ledger){lang, path_own(lang, "known.json", arena), .entries = finding_list_make()};
    added->is_read = claim_folder(path_own(lang, "", arena)) &&
                     (!path_exists(added->path) || known_read(added->path, &added->entries));
    return added;
}

static void keep_agreed(const keeper *self, const finding *found, ledger *list) {
    const agreed_set *agreed = agreed_find(self->agreed, found->lang, found->identities);
    if (agreed) agreed_add(&list->entries.agreed, agreed, &list->entries.arena);
}

bool keep_as_known(keeper *self, const finding *found, const char *reason) {
    ledger *list = ledger_of(self, found->lang);
    finding entry = *found;
    entry.state = FINDING_KNOWN;
    entry.reason = reason;
    if (!list->is_read || !confirm(self, &entry)) return false;
    keep_agreed(self, found, list);
    if (merge(&list->entries, &entry)) {
        *LIST_ADD(&list->listed) = found->id;
    } else {
        self->unchanged++;
    }
    return true;
}

// The case is stored before the entry goes, so that a failure loses neither.
bool keep_as_fixed(keeper *self, const finding *found) {
    ledger *list = ledger_of(self, found->lang);
    if (!list->is_read) return false;
    finding *entry = finding_list_find(&list->entries, found->id, found->identities);
    if (!entry) return ++self->unchanged;
    finding mended = *found;
    mended.minimal.outcome = VERDICT_AGREED;
    if (found->minimal.answers[found->trusted].status <= ANSWER_ERROR && !keep_as_fixture(self, &mended))
        return false;
    keep_agreed(self, found, list);
    finding_list_remove(&list->entries, entry);
    return list->has_changed = true;
}

static size_t count_agreed(const finding *entry, const ledger *list) {
    const agreed_set *kept = agreed_find(&list->entries.agreed, entry->lang, entry->identities);
    return kept ? kept->keys.count : 0;
}

bool keep_all_agreed(keeper *self) {
    for (const agreed_set *set = self->agreed->items; set < LIST_END(self->agreed); set++) {
        if (!path_exists(path_own(set->lang, "known.json", &self->given->arena))) continue;
        ledger *list = ledger_of(self, set->lang);
        if (!list->is_read) return false;
        const finding *entry = list->entries.items;
        while (entry < LIST_END(&list->entries) && !finding_is_between(entry, set->identities)) entry++;
        if (entry == LIST_END(&list->entries)) continue;
        size_t before = count_agreed(entry, list);
        keep_agreed(self, entry, list);
        list->has_changed |= count_agreed(entry, list) > before;
    }
    return true;
}

bool keeper_close(keeper *self) {
    bool is_well = true;
    for (ledger *list = self->ledgers.items; list < LIST_END(&self->ledgers); list++) {
        bool has_changed = list->listed.count || list->has_changed;
        bool is_saved = !has_changed || known_write(list->path, &list->entries);
        if (has_changed && is_saved && self->is_quiet) note("wrote %s", list->path);
        for (size_t i = 0; i < list->listed.count && is_saved; i++, self->added++)
            if (!self->is_quiet) note("listed %s in %s", list->listed.items[i], list->path);
        is_well &= is_saved;
        free((void *)list->listed.items);
        finding_list_free(&list->entries);
    }
    free(self->ledgers.items);
    while (self->references.count) side_close(self->references.items[--self->references.count]);
    free((void *)self->references.items);
    return is_well;
}
