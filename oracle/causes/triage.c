#include "causes/triage.h"

#include "causes/title.h"
#include "model/digest.h"
#include "store/known.h"

#include <inttypes.h>
#include <stdlib.h>

// A hunt may meet one cause millions of times. A case from a file is found again by its place.
enum { MAX_HUNTED_LINES = 1000, MAX_LISTED_BYTES = 64 << 10 };

typedef struct listed_case {
    covered_case covered;
    size_t entry;
} listed_case;

// The new finding for cases that look like a known entry's, but stood otherwise when that was accepted.
typedef struct relapse {
    size_t entry, finding;
    const char *formerly;
} relapse;

static int compare_listed(const void *left, const void *right) {
    const listed_case *a = left;
    const listed_case *b = right;
    if (a->covered.digest != b->covered.digest) return a->covered.digest > b->covered.digest ? 1 : -1;
    return (a->entry > b->entry) - (a->entry < b->entry);
}

static uint64_t digest_of(const triage *self, const trial *done) {
    int first = strcmp(self->sides->identities[IMPL], self->sides->identities[AGAINST]) > 0;
    return digest_case(self->sides->how.lang, &done->asked, &done->answers[first], &done->answers[!first]);
}

// Once a case has been mended it goes by another digest, so the entries that listed it before no longer do.
static uint64_t listed_digest(const triage *self, const trial *done) {
    const comparison *how = &self->sides->how;
    bool was_mended =
        self->accepted.count &&
        agreed_has(self->accepted.items, agreed_key_of_mended(agreed_key(how->lang, &done->asked), how));
    return digest_of(self, done) + was_mended;
}

static void name_sides(const triage *self, finding *found) {
    for (int i = IMPL; i <= AGAINST; i++) {
        found->names[i] = self->sides->sides[i]->name;
        found->identities[i] = self->sides->identities[i];
    }
    found->trusted = self->sides->trusted;
}

static void add_entry(triage *self, const finding *stored) {
    finding *entry = finding_list_add(&self->findings, stored);
    if (strcmp(entry->identities[IMPL], self->sides->identities[IMPL]) != 0)
        finding_swap_sides(entry, &self->findings.arena);
    name_sides(self, entry);
    for (size_t k = 0; k < entry->covers.count; k++)
        *LIST_ADD(&self->listed) = (listed_case){entry->covers.items[k], self->known_count};
    if (!finding_is_lapse(entry))
        *LIST_ADD(&self->listed) =
            (listed_case){{listed_digest(self, &entry->minimal), 1}, self->known_count};
    entry->covers.count = entry->count = 0;
    self->known_count++;
}

bool triage_open(triage *self, pair *sides, const char *known) {
    *self = (triage){sides, .findings = finding_list_make(), .fixed = finding_list_make()};
    finding_list all = finding_list_make();
    bool loaded = known_load(sides->how.lang, known, &all);
    const agreed_set *agreed = agreed_find(&all.agreed, sides->how.lang, sides->identities);
    if (agreed) agreed_add(&self->accepted, agreed, &self->findings.arena);
    for (size_t i = 0; i < all.count; i++)
        if (all.items[i].lang == sides->how.lang && finding_is_between(&all.items[i], sides->identities))
            add_entry(self, &all.items[i]);
    finding_list_free(&all);

    ls_arena *arena = &self->findings.arena;
    self->met = ls_arena_zeroed(arena, self->known_count, sizeof *self->met);
    for (size_t i = 0; i < self->known_count; i++) {
        self->met[i].asked = self->findings.items[i].minimal.asked;
        request_map_add(&self->entries_by_case, &self->met[i].asked, &self->met[i]);
    }
    if (self->listed.count)
        qsort(self->listed.items, self->listed.count, sizeof(listed_case), compare_listed);
    return loaded;
}

void triage_close(triage *self) {
    finding_list_free(&self->findings);
    finding_list_free(&self->fixed);
    agreed_free(&self->accepted);
    free(self->listed.items);
    free(self->relapses.items);
    free(self->differing_keys.items);
    request_map_free(&self->entries_by_case);
    *self = (triage){0};
}

static void list_input(triage *self, const trial *done, const cause_set *causes, const char *state) {
    json_writer writer = {.out = &self->findings.inputs};
    json_open(&writer, NULL, '{');
    language_write(self->sides->how.lang, &writer);
    json_write_string(&writer, "impl", self->sides->identities[IMPL]);
    if (!done->file || request_size(&done->asked) <= MAX_LISTED_BYTES) request_write(&done->asked, &writer);
    json_write_string(&writer, "file", done->file);
    if (done->line) json_write_number(&writer, "line", (double)done->line);
    json_open(&writer, "findings", '[');
    for (size_t i = 0; i < causes->count; i++)
        json_write_string(&writer, NULL, self->findings.items[causes->items[i]].id);
    json_close(&writer, ']');
    json_write_string(&writer, "state", state);
    json_close(&writer, '}');
    ls_buffer_append_byte(&self->findings.inputs, '\n');
}

// A wrong result that the next run should give again.
static bool is_steadily_wrong(const triage *self, const trial *done, const cause_set *causes) {
    for (size_t i = 0; i < causes->count; i++)
        if (self->findings.items[causes->items[i]].minimal.outcome == VERDICT_FLAKY) return false;
    return self->has_fixed_cases && done->outcome == VERDICT_VALUE && causes->count;
}

static void add_keys(triage *self, const trial *done, const cause_set *causes) {
    uint64_t key = agreed_key(self->sides->how.lang, &done->asked);
    *LIST_ADD(&self->differing_keys) = agreed_key_of_differing(key);
    if (!is_steadily_wrong(self, done, causes)) return;
    *LIST_ADD(&self->differing_keys) = agreed_key_of_wrong(key, causes->count);
    *LIST_ADD(&self->differing_keys) = agreed_key_of_digest(digest_of(self, done));
}

static void add_input(triage *self, const trial *done, const cause_set *causes) {
    if (self->has_fixed_cases) add_keys(self, done, causes);
    bool is_known = causes->count > 0 && !causes->suspect_count;
    bool is_listed = self->has_fixed_cases || !causes->count;
    for (size_t i = 0; i < causes->count; i++) {
        finding *found = &self->findings.items[causes->items[i]];
        is_known &= found->state == FINDING_KNOWN;
        is_listed |= found->count++ < MAX_HUNTED_LINES;
        found->is_in_corpus |= self->is_own_corpus;
        if (found->state == FINDING_NEW || self->is_own_corpus)
            finding_add_example(found, &(input_example){done->asked.input, done->file, done->line},
                                &self->findings.arena);
    }
    self->counts.unreduced += !causes->count;
    self->counts.differing -= is_known;
    self->counts.known += is_known;
    if (is_listed) list_input(self, done, causes, is_known ? "known" : causes->count ? "new" : "unexamined");
}

// The entries that list the case. None, unless they are as many as it has causes.
static cause_set entries_listing(const triage *self, uint64_t digest) {
    size_t low = 0;
    for (size_t high = self->listed.count; low < high;) {
        size_t middle = low + (high - low) / 2;
        if (self->listed.items[middle].covered.digest < digest) {
            low = middle + 1;
        } else {
            high = middle;
        }
    }
    cause_set found = {0};
    const char *counted[MAX_CAUSES]; // the user's list and the shipped one may both have an entry
    uint32_t needed = UINT32_MAX;
    for (const listed_case *next = self->listed.items + low;
         next < LIST_END(&self->listed) && next->covered.digest == digest; next++) {
        const char *id = self->findings.items[next->entry].id;
        size_t same = 0;
        while (same < found.count && strcmp(counted[same], id) != 0) same++;
        if (next->covered.causes < needed) needed = next->covered.causes;
        if (same < found.count || found.count == MAX_CAUSES) continue;
        counted[found.count] = id;
        found.items[found.count++] = next->entry;
    }
    return found.count >= needed ? found : (cause_set){0};
}

bool triage_count(triage *self, const trial *done) {
    tally_count(&self->counts, self->sides->trusted, done);
    trial *met = request_map_find(&self->entries_by_case, &done->asked);
    if (met && !met->is_answered[IMPL]) *met = trial_copy(done, &self->findings.arena);
    if (!verdict_differs(done->outcome)) return false;
    cause_set listing =
        self->listed.count ? entries_listing(self, listed_digest(self, done)) : (cause_set){0};
    if (listing.count) add_input(self, done, &listing);
    return !listing.count;
}

void triage_uncount(triage *self, const trial *done) {
    self->counts.differing--;
    self->counts.evaluated -= done->answers[self->sides->trusted].status == ANSWER_OK;
}

// The words of an answer change from one release to the next, so they are no part of an id.
static const char *id_for(triage *self, const trial *minimal) {
    answer statuses[2] = {{.status = minimal->answers[!self->sides->trusted].status},
                          {.status = minimal->answers[self->sides->trusted].status}};
    const language *lang = self->sides->how.lang;
    for (uint64_t number = digest_case(lang, &minimal->asked, &statuses[0], &statuses[1]) >> 40;; number++) {
        const char *id = arena_format(&self->findings.arena, "%s-%06" PRIx64, lang->name, number & 0xFFFFFF);
        if (!finding_list_find(&self->findings, id, NULL)) return id;
    }
}

size_t triage_add_finding(triage *self, const trial *minimal, const trial *source) {
    ls_buffer original = harness_buffer();
    request_append_text(&source->asked, &original);
    finding fresh = {.id = id_for(self, minimal),
                     .lang = self->sides->how.lang,
                     .minimal = *minimal,
                     .is_confirmed = !minimal->has_stand_in,
                     .original = ls_buffer_text(&original)};
    fresh.minimal.file = source->file;
    fresh.minimal.line = source->line;
    name_sides(self, &fresh);
    finding *added = finding_list_add(&self->findings, &fresh);
    added->title = finding_title(added, &self->findings.arena);
    ls_buffer_free(&original);
    return self->findings.count - 1;
}

// What the case did in the accepted run, if no pattern may take it in now; or NULL. A result may change for
// the better while it is still wrong, but then it has fewer causes.
static const char *former_standing(const triage *self, const trial *done, const cause_set *causes) {
    const agreed_set *accepted = self->accepted.items;
    if (!accepted) return NULL;
    uint64_t key = agreed_key(self->sides->how.lang, &done->asked);
    if (agreed_has(accepted, key)) return "agreed";
    bool has_changed = is_steadily_wrong(self, done, causes) &&
                       agreed_has(accepted, agreed_key_of_wrong(key, causes->count)) &&
                       !agreed_has(accepted, agreed_key_of_digest(digest_of(self, done)));
    return has_changed ? "had another result" : NULL;
}

static size_t relapse_of(triage *self, size_t entry, const trial *done, const char *formerly) {
    for (size_t i = 0; i < self->relapses.count; i++)
        if (self->relapses.items[i].entry == entry && self->relapses.items[i].formerly == formerly)
            return self->relapses.items[i].finding;
    size_t index = triage_add_finding(self, done, done);
    finding *added = &self->findings.items[index];
    added->title = arena_format(&self->findings.arena, "%s, but %s when %s was accepted", added->title,
                                formerly, self->findings.items[entry].id);
    *LIST_ADD(&self->relapses) = (relapse){entry, index, formerly};
    return index;
}

// Lists the case with each finding that must be accepted before the case is.
static void cover(triage *self, const trial *done, const cause_set *causes) {
    cause_set all = *causes;
    for (size_t i = 0; i < causes->suspect_count && all.count < MAX_CAUSES; i++)
        if (!is_among(causes->suspects[i], all.items, all.count))
            all.items[all.count++] = causes->suspects[i];
    covered_case covered = {listed_digest(self, done), (uint32_t)all.count};
    for (size_t i = 0; i < all.count; i++) *LIST_ADD(&self->findings.items[all.items[i]].covers) = covered;
}

void triage_file(triage *self, const trial *done, const cause_set *causes) {
    cause_set filed = *causes;
    const char *formerly = former_standing(self, done, causes);
    for (size_t i = 0; i < filed.count; i++) {
        // A side that answers at random agreed by chance.
        const finding *found = &self->findings.items[filed.items[i]];
        if (formerly && found->state == FINDING_KNOWN && found->minimal.outcome != VERDICT_FLAKY)
            filed.items[i] = relapse_of(self, filed.items[i], done, formerly);
    }
    if (self->has_fixed_cases) cover(self, done, &filed);
    add_input(self, done, &filed);
}

void triage_file_unreduced(triage *self, const trial *done, bool joins) {
    ls_arena scratch = harness_arena();
    failure fails = failure_of(&self->sides->how, done, &scratch);
    size_t index = joins ? self->known_count : self->findings.count;
    for (; index < self->findings.count; index++) {
        const finding *other = &self->findings.items[index];
        if (other->pattern_count || other->minimal.outcome != done->outcome) continue;
        failure theirs = failure_of(&self->sides->how, &other->minimal, &scratch);
        if (failure_alike(&fails, &theirs)) break;
    }
    ls_arena_free(&scratch);
    if (index == self->findings.count) triage_add_finding(self, done, done);
    triage_file(self, done, &(cause_set){{index}, .count = 1});
}

size_t triage_count_new(const triage *self) {
    return self->findings.count - self->known_count;
}

// A recording rarely holds a minimal input. The entry's own answer is that oracle's, though.
static bool check_entry(triage *self, size_t index, ls_arena *arena) {
    const finding *entry = &self->findings.items[index];
    trial again = self->met[index];
    for (int i = IMPL; i <= AGAINST; i++) {
        if (again.is_answered[i] || !self->is_read_through[i]) continue;
        again.answers[i].status = ANSWER_UNRECORDED;
        again.is_answered[i] = true;
    }
    if (!pair_ask(self->sides, &again, 1, arena)) return false;
    for (int i = IMPL; i <= AGAINST; i++)
        if (again.answers[i].status == ANSWER_UNRECORDED) again.answers[i] = entry->minimal.answers[i];
    // At a coarser level than the entry's own it would only seem fixed.
    comparison how = self->sides->how;
    compare_level needed = entry->minimal.outcome == VERDICT_MESSAGE ? COMPARE_MESSAGE
                           : entry->minimal.outcome == VERDICT_VALUE ? COMPARE_VALUE
                                                                     : COMPARE_STATUS;
    if (how.level < needed) how.level = needed;
    if (compare_answers(&how, &again.asked, &again.answers[IMPL], &again.answers[AGAINST], arena) !=
        VERDICT_AGREED)
        return true;
    finding fixed = *entry;
    fixed.state = FINDING_FIXED;
    memcpy(fixed.minimal.answers, again.answers, sizeof again.answers);
    finding_list_add(&self->fixed, &fixed);
    return true;
}

bool triage_check_known(triage *self) {
    ls_arena arena = harness_arena();
    bool checked = true;
    for (size_t i = 0; i < self->known_count && checked; i++) {
        const trial *minimal = &self->findings.items[i].minimal;
        if (minimal->outcome != VERDICT_FLAKY && ls_text_is(minimal->asked.op, self->sides->op))
            checked = check_entry(self, i, &arena);
        ls_arena_reset(&arena);
    }
    ls_arena_free(&arena);
    return checked;
}

void triage_collect(const triage *self, finding_list *into) {
    for (size_t i = 0; i < self->findings.count; i++)
        if (i >= self->known_count || self->findings.items[i].count)
            finding_list_add(into, &self->findings.items[i]);
    finding_list_add_all(into, &self->fixed);
    ls_buffer_append(&into->inputs, self->findings.inputs.data, self->findings.inputs.length);
}
