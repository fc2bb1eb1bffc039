#include "sides/side.h"

#include "os/clock.h"
#include "os/console.h"

#include <stdlib.h>

enum { MAX_FIRST_CRASHES = 20, MAX_FIRST_TIMEOUTS = 3 };

static const side_form common_forms[] = {
    {"c", &engine_side},   {"c-next", &engine_side}, {RECORDED_PREFIX, &recorded_side},
    {"exec:", &exec_side}, {"cli:", &cli_side},      {0},
};

static const side_kind *kind_among(const side_form *forms, const char *name, const char **argument) {
    for (; forms && forms->form; forms++) {
        size_t length = strlen(forms->form);
        bool takes_argument = forms->form[length - 1] == ':';
        if (strncmp(name, forms->form, length + !takes_argument) != 0) continue;
        if (takes_argument) *argument += length;
        return forms->kind;
    }
    return NULL;
}

// A name of no form is an adapter's.
static const side_kind *kind_of(const char *name, const char **argument) {
    *argument = name;
    const side_kind *kind = kind_among(common_forms, name, argument);
    for (const language *const *lang = languages; *lang && !kind; lang++)
        kind = kind_among((*lang)->forms, name, argument);
    return kind ? kind : &adapter_side;
}

side *side_open(const char *name, const side_setup *setup) {
    const char *argument = NULL;
    const side_kind *kind = kind_of(name, &argument);
    if (!*argument) {
        problem("'%s' names no implementation", name);
        return NULL;
    }
    side *self = harness_allocate(1, kind->size);
    *self = (side){.kind = kind, .setup = *setup, .arena = harness_arena()};
    self->name = self->identity = arena_format(&self->arena, "%s", name);
    if (kind->open(self, self->name + (argument - name))) return self;
    side_close(self);
    return NULL;
}

void side_close(side *self) {
    if (!self) return;
    self->kind->close(self);
    free((void *)self->pending.items);
    ls_arena_free(&self->arena);
    free(self);
}

const char *side_recorded_name(const char *oracle, ls_arena *arena) {
    const char *argument = NULL;
    return kind_of(oracle, &argument)->add_cases ? oracle : arena_format(arena, "recorded:%s", oracle);
}

const char *side_lack(const side *self, ls_arena *arena) {
    const char *lang = self->setup.lang->name;
    if (self->kind != &recorded_side)
        return arena_format(arena, "%s does not implement %s", self->name, lang);
    return arena_format(arena,
                        "there is no recording of %s for %s; `lockstep record %s --oracle %s` makes one",
                        self->identity, lang, lang, self->identity);
}

void side_send(side *self, const request *asked) {
    if (self->first_pending > self->pending.count / 2) {
        self->pending.count -= self->first_pending;
        memmove((void *)self->pending.items, (void *)(self->pending.items + self->first_pending),
                self->pending.count * sizeof(const request *));
        self->first_pending = 0;
    }
    *LIST_ADD(&self->pending) = asked;
}

void side_flush(side *self) {
    if (self->kind->flush) self->kind->flush(self);
}

bool side_receive(side *self, ls_arena *arena, answer *out) {
    if (interrupted() || !self->kind->receive(self, arena, out)) return false;
    self->first_pending++;
    return true;
}

bool side_ask(side *self, const request *asked, ls_arena *arena, answer *out) {
    side_send(self, asked);
    return side_receive(self, arena, out);
}

bool side_bear_failure(side *self, answer_status failure) {
    size_t allowed = failure == ANSWER_TIMEOUT ? MAX_FIRST_TIMEOUTS : MAX_FIRST_CRASHES;
    if (self->has_answered || self->may_always_fail || ++self->failures < allowed) return true;
    return problem("%s failed on each of its first %zu cases; %s", self->name, self->failures,
                   self->starts_per_case ? "a slow command needs a longer --timeout"
                                         : "`lockstep oracles --check` tests an adapter");
}

bool side_takes_stand_in(const side *self, const corpus_case *fixture) {
    return strcmp(fixture->oracle, "c") == 0 && strcmp(self->identity, self->setup.lang->reference) == 0;
}

bool side_add_fixtures(const side *self, lockstep_text op, corpus *into) {
    size_t kept = into->cases.count;
    if (!corpus_add_folders(into, "regressions")) return false;
    for (size_t i = kept; i < into->cases.count; i++) {
        const corpus_case *fixture = &into->cases.items[i];
        if (fixture->recorded && ls_text_equal(fixture->asked.op, op) &&
            (side_takes_stand_in(self, fixture) || strcmp(fixture->oracle, self->identity) == 0))
            into->cases.items[kept++] = *fixture;
    }
    into->cases.count = kept;
    return true;
}
