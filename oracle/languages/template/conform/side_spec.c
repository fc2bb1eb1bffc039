// `spec`: the expected answers of the template cases, which are derived from the language's rules.
#include "languages/template/conform/sides.h"

#include "model/engines.h"
#include "model/request_map.h"
#include "os/console.h"

typedef struct spec_state {
    side base;
    corpus cases;
    request_map answers;
} spec_state;

// A request cannot hold a link, so those cases are for `lockstep conform` alone.
static bool add_runs(const suite *from, corpus *into) {
    for (const suite_case *each = from->cases.items; each != LIST_END(&from->cases); each++) {
        if (each->fault) return problem("%s: %s: %s", each->source, each->id, each->fault);
        for (check_kind run = 0; run < CHECK_COUNT && !each->links.count; run++) {
            if (!each->expected[run]) continue;
            request asked = check_request(run, &each->files, each->delimiters, &into->arena);
            corpus_case *added = LIST_ADD(&into->cases);
            added->asked = request_copy(&asked, &into->arena);
            added->file = arena_format(&into->arena, "%s", each->kind == CASE_TREE ? each->id : each->source);
            answer expected = answer_copy(each->expected[run], &into->arena);
            added->recorded = ls_arena_copy(&into->arena, &expected, sizeof expected);
            added->oracle = suite_case_matches(each, REGRESSIONS_GROUP) ? ENGINE_NAME : into->lang->reference;
        }
    }
    return true;
}

bool corpus_add_template_cases(corpus *into, const char *path) {
    if (strcmp(into->lang->name, "template") != 0) return true;
    suite cases = suite_make();
    bool added = (path ? suite_add_path(&cases, path) : suite_add_corpora(&cases)) && add_runs(&cases, into);
    suite_free(&cases);
    return added;
}

static bool open_spec(side *base, const char *name) {
    spec_state *self = (spec_state *)base;
    base->is_recorded = true;
    base->version = "derived from the specification";
    base->lacks_language = strcmp(base->setup.lang->reference, name) != 0;
    self->cases = corpus_make(base->setup.lang, base->setup.context);
    if (base->lacks_language) return true;
    if (!corpus_add_template_cases(&self->cases, NULL)) return false;
    for (size_t i = 0; i < self->cases.cases.count; i++) {
        corpus_case *each = &self->cases.cases.items[i];
        if (!side_takes_stand_in(base, each)) request_map_add(&self->answers, &each->asked, each);
    }
    return true;
}

static bool receive(side *base, ls_arena *arena, answer *out) {
    (void)arena;
    const corpus_case *known = request_map_find(&((spec_state *)base)->answers, side_pending(base, 0));
    *out = known ? *known->recorded : (answer){.status = ANSWER_UNRECORDED};
    return true;
}

static bool add_cases(side *base, lockstep_text op, corpus *into) {
    const corpus *ours = &((spec_state *)base)->cases;
    for (const corpus_case *each = ours->cases.items; each != LIST_END(&ours->cases); each++) {
        if (side_takes_stand_in(base, each) || !ls_text_equal(each->asked.op, op)) continue;
        answer expected = answer_copy(each->recorded, &into->arena);
        *LIST_ADD(&into->cases) = (corpus_case){
            request_copy(&each->asked, &into->arena), ls_arena_copy(&into->arena, &expected, sizeof expected),
            each->oracle, .file = arena_format(&into->arena, "%s", each->file)};
    }
    return side_add_fixtures(base, op, into);
}

static void close_spec(side *base) {
    spec_state *self = (spec_state *)base;
    request_map_free(&self->answers);
    corpus_free(&self->cases);
}

const side_kind spec_side = {sizeof(spec_state), open_spec, receive, .add_cases = add_cases,
                             .close = close_spec};
