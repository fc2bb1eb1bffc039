#include "causes/triage.h"

#include "model/digest.h"
#include "store/known.h"

#include <inttypes.h>
#include <stdlib.h>

typedef struct cover {
    uint64_t digest;
    size_t entry;
} cover;

static int compare_covers(const void *left, const void *right) {
    const cover *a = left;
    const cover *b = right;
    return (a->digest > b->digest) - (a->digest < b->digest);
}

uint64_t triage_digest(const triage *self, const trial *done) {
    int first = strcmp(self->sides->identities[IMPL], self->sides->identities[AGAINST]) > 0;
    return digest_case(self->sides->how.lang, &done->asked, &done->answers[first], &done->answers[!first]);
}

// Gives an entry this run's names, and its answers their order.
static void adopt(const triage *self, finding *entry) {
    answer *answers = entry->minimal.answers;
    if (strcmp(entry->identities[IMPL], self->sides->identities[IMPL]) != 0) {
        answer other = answers[IMPL];
        answers[IMPL] = answers[AGAINST];
        answers[AGAINST] = other;
    }
    for (int i = IMPL; i <= AGAINST; i++) {
        entry->names[i] = self->sides->sides[i]->name;
        entry->identities[i] = self->sides->identities[i];
    }
    entry->trusted = self->sides->trusted;
}

bool triage_open(triage *self, pair *sides, const char *known) {
    *self = (triage){sides, .findings = finding_list_make(), .known = finding_list_make()};
    finding_list all = finding_list_make();
    bool loaded = known_load(sides->how.lang, known, &all);
    for (size_t i = 0; i < all.count; i++) {
        if (all.items[i].lang != sides->how.lang || !finding_is_between(&all.items[i], sides->identities))
            continue;
        finding *entry = finding_list_add(&self->known, &all.items[i]);
        adopt(self, entry);
        *LIST_ADD(&entry->covers) = triage_digest(self, &entry->minimal);
        for (size_t k = 0; k < entry->covers.count; k++)
            *LIST_ADD(&self->covers) = (cover){entry->covers.items[k], self->known.count - 1};
        entry->covers.count = 0;
    }
    finding_list_free(&all);
    self->met = ls_arena_zeroed(&self->known.arena, self->known.count, sizeof *self->met);
    for (size_t i = 0; i < self->known.count; i++)
        request_map_add(&self->entries_by_case, &self->known.items[i].minimal.asked, &self->met[i]);
    if (self->covers.count) qsort(self->covers.items, self->covers.count, sizeof(cover), compare_covers);
    return loaded;
}

void triage_close(triage *self) {
    finding_list_free(&self->findings);
    finding_list_free(&self->known);
    free(self->covers.items);
    request_map_free(&self->entries_by_case);
    *self = (triage){0};
}

static finding *finding_of_entry(triage *self, const finding *entry) {
    finding *found = finding_list_find(&self->findings, entry->id, NULL);
    return found ? found : finding_list_add(&self->findings, entry);
}

static void add_cases(triage *self, finding *found, uint64_t weight) {
    found->count += weight;
    if (found->state != FINDING_KNOWN) return;
    self->counts.differing -= weight;
    self->counts.known += weight;
}

bool triage_count(triage *self, const trial *done) {
    tally_count(&self->counts, self->sides->trusted, done);
    trial *met = request_map_find(&self->entries_by_case, &done->asked);
    if (met && !met->is_answered[IMPL]) *met = trial_copy(done, &self->known.arena);
    if (!verdict_differs(done->outcome)) return false;
    if (!self->covers.count) return true;
    const cover *listed = bsearch(&(cover){triage_digest(self, done), 0}, self->covers.items,
                                  self->covers.count, sizeof(cover), compare_covers);
    if (listed) add_cases(self, finding_of_entry(self, &self->known.items[listed->entry]), 1);
    return !listed;
}

bool triage_recount(triage *self, const trial *before, const trial *after) {
    self->counts.differing--;
    self->counts.evaluated -= before->answers[self->sides->trusted].status == ANSWER_OK;
    return triage_count(self, after);
}

bool triage_has(triage *self, const char *id) {
    return finding_list_find(&self->findings, id, NULL) || finding_list_find(&self->known, id, NULL);
}

uint64_t triage_count_of(triage *self, const char *id) {
    const finding *found = finding_list_find(&self->findings, id, NULL);
    return found ? found->count : 0;
}

static void set_case(triage *self, finding *found, const trial *original, const explanation *cause) {
    ls_arena *arena = &self->findings.arena;
    const trial *source = original ? original : cause->minimal;
    trial minimal = *cause->minimal;
    minimal.file = source->file;
    minimal.line = source->line;
    found->minimal = trial_copy(&minimal, arena);
    found->is_confirmed = cause->is_confirmed;
    ls_buffer text = harness_buffer();
    request_append_text(&source->asked, &text);
    found->original = arena_take(arena, &text);
}

static finding *add_finding(triage *self, const char *id) {
    finding fresh = {.id = id, .lang = self->sides->how.lang};
    memcpy((void *)fresh.identities, (const void *)self->sides->identities, sizeof fresh.identities);
    adopt(self, &fresh);
    return finding_list_add(&self->findings, &fresh);
}

finding *triage_file(triage *self, const trial *original, uint64_t weight, const explanation *cause) {
    const finding *entry = finding_list_find(&self->known, cause->id, NULL);
    finding *found =
        entry ? finding_of_entry(self, entry) : finding_list_find(&self->findings, cause->id, NULL);
    if (!found) {
        set_case(self, found = add_finding(self, cause->id), original, cause);
    } else if (!entry && request_compare(&cause->minimal->asked, &found->minimal.asked) < 0) {
        set_case(self, found, original, cause);
    }
    add_cases(self, found, weight);
    return found;
}

finding *triage_file_alone(triage *self, const trial *original) {
    char storage[128];
    ls_buffer id = ls_buffer_over(&harness_meter, storage, sizeof storage);
    uint64_t digest = triage_digest(self, original);
    ls_buffer_format(&id, "%s-%012" PRIx64, self->sides->how.lang->name, digest >> 16);
    finding *found = triage_file(self, original, 1,
                                 &(explanation){ls_buffer_text(&id).data, original, !original->has_stand_in});
    ls_buffer_free(&id);
    return found;
}

// A recording rarely holds a minimal input. The entry's own answer is that oracle's, though.
static bool check_entry(triage *self, const finding *entry, ls_arena *arena) {
    trial again = self->met[entry - self->known.items];
    again.asked = entry->minimal.asked;
    for (int i = IMPL; i <= AGAINST; i++) {
        if (again.is_answered[i] || !self->is_read_through[i]) continue;
        again.answers[i].status = ANSWER_UNRECORDED;
        again.is_answered[i] = true;
    }
    if (!pair_ask(self->sides, &again, 1, arena)) return false;
    for (int i = IMPL; i <= AGAINST; i++)
        if (again.answers[i].status == ANSWER_UNRECORDED) again.answers[i] = entry->minimal.answers[i];
    comparison how = self->sides->how;
    how.level = entry->minimal.outcome == VERDICT_MESSAGE ? COMPARE_MESSAGE : COMPARE_VALUE;
    if (entry->minimal.outcome == VERDICT_STATUS && self->sides->how.level == COMPARE_STATUS)
        how.level = COMPARE_STATUS;
    if (compare_answers(&how, &again.asked, &again.answers[IMPL], &again.answers[AGAINST], arena) !=
        VERDICT_AGREED)
        return true;
    finding fixed = *entry;
    fixed.state = FINDING_FIXED;
    memcpy(fixed.minimal.answers, again.answers, sizeof again.answers);
    finding_list_add(&self->findings, &fixed);
    return true;
}

bool triage_check_known(triage *self) {
    ls_arena arena = harness_arena();
    bool checked = true;
    for (size_t i = 0; i < self->known.count && checked; i++) {
        const finding *entry = &self->known.items[i];
        if (entry->minimal.outcome != VERDICT_FLAKY && ls_text_is(entry->minimal.asked.op, self->sides->op))
            checked = check_entry(self, entry, &arena);
        ls_arena_reset(&arena);
    }
    ls_arena_free(&arena);
    return checked;
}
