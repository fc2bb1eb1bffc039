#include "sides/side.h"

#include "model/engines.h"
#include "model/parties.h"
#include "os/clock.h"
#include "os/console.h"
#include "os/files.h"
#include "store/project.h"

#include <stdlib.h>

enum { MAX_FIRST_CRASHES = 20, MAX_FIRST_TIMEOUTS = 3 };

static const side_form common_forms[] = {
    {ENGINE_NAME, &engine_side},
    {NEXT_ENGINE_NAME, &engine_side},
    {MAJORITY_SIDE, &majority_side},
    {RECORDED_PREFIX, &recorded_side},
    {"exec:", &exec_side},
    {"cli:", &cli_side},
    {0},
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
    const project *own = project_current();
    if (!own) return NULL;
    const project_implementation *named = project_find(own, name);
    const char *command = named ? named->command : name;
    const char *argument = NULL;
    const side_kind *kind = kind_of(command, &argument);
    const side_kind *special = setup->lang->path ? kind_among(setup->lang->forms, command, &argument) : NULL;
    if (special) kind = special;
    if (!*argument) {
        problem("'%s' names no implementation", name);
        return NULL;
    }
    side *self = harness_allocate(1, kind->size);
    *self = (side){.kind = kind, .setup = *setup, .full_timeout = setup->timeout, .arena = harness_arena()};
    self->name = self->identity = arena_format(&self->arena, "%s", named ? named->name : name);
    self->is_projects = named != NULL;
    if (named && *project_folder()) self->folder = path_resolve(project_folder(), &self->arena);
    if (!kind->open(self, arena_format(&self->arena, "%s", argument))) {
        side_close(self);
        return NULL;
    }
    self->is_reference = is_reference_name(setup->lang, self->identity);
    self->stand_in = engine_following(setup->lang, self->identity);
    return self;
}

void side_finish(side *self) {
    if (self->kind->finish) self->kind->finish(self);
}

void side_close(side *self) {
    if (!self) return;
    side_finish(self);
    lapses_note(&self->lapses, self->name);
    self->kind->close(self);
    lapses_free(&self->lapses);
    free((void *)self->sent.items);
    free((void *)self->pending.items);
    ls_arena_free(&self->arena);
    free(self);
}

double side_set_timeout(side *self, double seconds) {
    double old = self->setup.timeout;
    self->setup.timeout = seconds < self->full_timeout ? seconds : self->full_timeout;
    return old;
}

bool side_set_quiet(side *self, bool is_quiet) {
    bool old = self->is_quiet;
    self->is_quiet = is_quiet;
    return old;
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
                        self->identity, lang, language_argument_for(self->setup.lang), self->identity);
}

// Drops a queue's used start once that is most of it, so that no item is moved often.
static void drop_used(void *items, size_t item_size, size_t *count, size_t *first) {
    if (*first <= *count / 2) return;
    *count -= *first;
    memmove(items, (char *)items + *first * item_size, *count * item_size);
    *first = 0;
}

void side_send(side *self, const request *asked) {
    drop_used((void *)self->sent.items, sizeof(const char *), &self->sent.count, &self->first_sent);
    drop_used((void *)self->pending.items, sizeof(const request *), &self->pending.count,
              &self->first_pending);
    const char *lack = side_leaves_out(self, asked);
    *LIST_ADD(&self->sent) = lack;
    if (!lack) *LIST_ADD(&self->pending) = asked;
}

void side_flush(side *self) {
    if (self->kind->flush) self->kind->flush(self);
}

bool side_receive(side *self, ls_arena *arena, answer *out) {
    const char *lack = self->sent.items[self->first_sent];
    if (interrupted() || (!lack && !self->kind->receive(self, arena, out))) return false;
    if (lack) *out = answer_leaving_out(lack);
    self->first_pending += !lack;
    self->first_sent++;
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
    return strcmp(fixture->oracle, ENGINE_NAME) == 0 && is_reference_name(self->setup.lang, self->identity);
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
