#include "causes/shared.h"

#include "model/request_map.h"

static lockstep_text key_of(const char *impl, const char *id, ls_arena *arena) {
    return ls_text_of(arena_format(arena, "%s %s", id, impl));
}

const witness *const *find_witnesses(finding_list *findings, ls_arena *arena) {
    const witness **firsts = ls_arena_zeroed(arena, findings->count + 1, sizeof *firsts);
    ls_table places = {0};
    for (size_t i = 0; i < findings->count; i++) {
        const finding *next = &findings->items[i];
        lockstep_text key = key_of(next->identities[IMPL], next->id, arena);
        if (next->state != FINDING_FIXED && !ls_table_find(&places, key))
            *(size_t *)ls_table_add(&places, arena, key, sizeof i) = i;
    }
    ls_arena scratch = harness_arena();
    lockstep_text lines = ls_buffer_text(&findings->inputs);
    for (size_t start = 0, end = 0; start < lines.length; start = end + 1, ls_arena_reset(&scratch)) {
        end = ls_text_find(lines, start, LS_TEXT("\n"));
        const cJSON *object = json_parse_in(&scratch, ls_text_slice(lines, start, end));
        const cJSON *ids = json_member(object, "findings");
        const char *id = cJSON_GetArraySize(ids) == 1 ? cJSON_GetStringValue(ids->child) : NULL;
        const char *impl = json_member_string(object, "impl");
        const size_t *place = id && impl ? ls_table_find(&places, key_of(impl, id, &scratch)) : NULL;
        witness read = {.next = place ? firsts[*place] : NULL};
        if (place && !request_read(object, arena, &read.asked))
            firsts[*place] = ls_arena_copy(arena, &read, sizeof read);
    }
    ls_arena_free(&scratch);
    return firsts;
}

// The findings that one input is a witness of.
typedef struct showing {
    size_t finding;
    struct showing *next;
} showing;

typedef struct linker {
    finding_list *findings;
    size_t *leaders; // for each finding, the one that is shown for it
    request_map showings;
    ls_arena arena;
} linker;

static bool sides_with(const finding *self, const finding *other) {
    const party *own = ballot_party_of(&self->votes, self->names[IMPL]);
    return own && own == ballot_party_of(&self->votes, other->names[IMPL]);
}

// Every finding of the one group must be fit to stand for every one of the other.
static bool can_join(const linker *self, size_t first, size_t second) {
    const finding *all = self->findings->items;
    for (size_t a = 0; a < self->findings->count; a++) {
        for (size_t b = 0; self->leaders[a] == first && b < self->findings->count; b++) {
            if (self->leaders[b] != second) continue;
            if (strcmp(all[a].names[IMPL], all[b].names[IMPL]) == 0 || !sides_with(&all[a], &all[b]) ||
                !sides_with(&all[b], &all[a]))
                return false;
        }
    }
    return true;
}

static void join(linker *self, size_t one, size_t other) {
    const finding *all = self->findings->items;
    size_t first = self->leaders[one];
    size_t second = self->leaders[other];
    if (first == second || all[one].state != all[other].state || !sides_with(&all[one], &all[other]) ||
        !can_join(self, first, second))
        return;
    size_t leader =
        request_compare(&all[second].minimal.asked, &all[first].minimal.asked) < 0 ? second : first;
    for (size_t i = 0; i < self->findings->count; i++)
        if (self->leaders[i] == first || self->leaders[i] == second) self->leaders[i] = leader;
}

static void add_witness(linker *self, size_t index, const request *asked) {
    showing *added = LS_ARENA_NEW(&self->arena, showing);
    added->finding = index;
    if (request_map_add(&self->showings, asked, added)) return;
    showing *first = request_map_find(&self->showings, asked);
    for (const showing *next = first; next; next = next->next) join(self, next->finding, index);
    added->next = first->next;
    first->next = added;
}

void link_shared_causes(finding_list *findings, const witness *const *witnesses) {
    linker self = {findings, .arena = harness_arena()};
    self.leaders = ls_arena_array(&self.arena, findings->count, sizeof *self.leaders);
    for (size_t i = 0; i < findings->count; i++) self.leaders[i] = i;
    // One minimal case is the best evidence, so it goes first.
    for (size_t i = 0; i < findings->count; i++) add_witness(&self, i, &findings->items[i].minimal.asked);
    for (size_t i = 0; i < findings->count; i++)
        for (const witness *next = witnesses[i]; next; next = next->next) add_witness(&self, i, &next->asked);
    for (size_t i = 0; i < findings->count; i++) {
        const finding *leader = self.leaders[i] != i ? &findings->items[self.leaders[i]] : NULL;
        findings->items[i].votes.same_id = leader ? leader->id : NULL;
        findings->items[i].votes.same_impl = leader ? leader->names[IMPL] : NULL;
    }
    request_map_free(&self.showings);
    ls_arena_free(&self.arena);
}
