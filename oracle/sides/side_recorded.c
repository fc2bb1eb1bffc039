// `recorded:NAME`: the answers in an oracle's recordings and fixtures.
#include "model/request_map.h"
#include "os/console.h"
#include "sides/side.h"
#include "store/paths.h"
#include "store/recording.h"

#include <stdlib.h>

// The answers for one op, read when the first is looked up: a run's own cases bring theirs along.
typedef struct shelf {
    lockstep_text op;
    corpus cases;
    request_map answers;
} shelf;

typedef struct recorded_state {
    side base;
    LIST(shelf) shelves;
} recorded_state;

static const char *const *recordings_of(side *base, lockstep_text op, ls_arena *arena) {
    return paths_in_corpora(base->setup.lang, recording_name(base->identity, op, arena), arena);
}

static bool open_recorded(side *base, const char *oracle) {
    const language *lang = base->setup.lang;
    base->identity = oracle;
    base->is_recorded = true;
    base->lacks_language = !*recordings_of(base, LS_TEXT(""), &base->arena);
    for (const char *const *op = lang->ops; op && *op; op++)
        if (*recordings_of(base, ls_text_of(*op), &base->arena)) base->lacks_language = false;
    if (lang->reference || !base->lacks_language) return true;
    // With no reference, a fixture keeps the answer of whichever side was trusted, recorded or not.
    corpus fixtures = corpus_make(lang, base->setup.context);
    bool is_read = side_add_fixtures(base, LS_TEXT(""), &fixtures);
    base->lacks_language = !fixtures.cases.count;
    corpus_free(&fixtures);
    return is_read;
}

static bool add_cases(side *base, lockstep_text op, corpus *into) {
    const char *const *paths = recordings_of(base, op, &into->arena);
    for (const char *const *path = paths; *path; path++) {
        size_t first = into->cases.count;
        recording_header header;
        if (!recording_read(*path, into, &header)) return false;
        if (strcmp(header.oracle, base->identity) != 0)
            return problem("%s holds the answers of %s, not of %s", *path, header.oracle, base->identity);
        if (first == into->cases.count) return problem("%s holds no %s case", *path, into->lang->name);
        base->is_text_only |= header.is_text_only;
        if (header.version) base->version = arena_format(&base->arena, "%s", header.version);
    }
    // The user's recording may have started from the shipped one.
    if (paths[0] && paths[1]) corpus_drop_repeats(into);
    return side_add_fixtures(base, op, into);
}

static const shelf *shelf_of(recorded_state *self, lockstep_text op) {
    for (size_t i = 0; i < self->shelves.count; i++)
        if (ls_text_equal(self->shelves.items[i].op, op)) return &self->shelves.items[i];
    shelf *added = LIST_ADD(&self->shelves);
    added->op = ls_arena_text(&self->base.arena, op);
    added->cases = corpus_make(self->base.setup.lang, self->base.setup.context);
    if (!add_cases(&self->base, op, &added->cases)) return NULL;
    for (size_t i = 0; i < added->cases.cases.count; i++) {
        corpus_case *known = &added->cases.cases.items[i];
        if (known->recorded && strcmp(known->oracle, self->base.identity) == 0)
            request_map_add(&added->answers, &known->asked, known);
    }
    return added;
}

static bool receive(side *base, ls_arena *arena, answer *out) {
    (void)arena;
    const request *asked = side_pending(base, 0);
    const shelf *found = shelf_of((recorded_state *)base, asked->op);
    if (!found) return false;
    const corpus_case *known = request_map_find(&found->answers, asked);
    *out = known ? *known->recorded : (answer){.status = ANSWER_UNRECORDED};
    return true;
}

static void close_recorded(side *base) {
    recorded_state *self = (recorded_state *)base;
    for (size_t i = 0; i < self->shelves.count; i++) {
        request_map_free(&self->shelves.items[i].answers);
        corpus_free(&self->shelves.items[i].cases);
    }
    free(self->shelves.items);
}

const side_kind recorded_side = {sizeof(recorded_state), open_recorded, receive, .add_cases = add_cases,
                                 .close = close_recorded};
