#include "hunt/supervisor.h"

#include "hunt/resume.h"
#include "os/console.h"

#include <stdlib.h>

// How old the published findings may get while none is new.
static const double stale_seconds = 2;

// Of a hunt's length, for one input with answers of megabytes.
static const double bulky_share = 0.01;

void track_add_waiting(track *self, const trial *done, bool is_doubtful, double found_after) {
    ls_arena arena = harness_arena();
    waiting_case *added = LS_ARENA_NEW(&arena, waiting_case);
    *added = (waiting_case){trial_copy(done, &arena), is_doubtful, found_after, .next = NULL};
    added->arena = arena;
    *(self->waiting++ ? &self->last_waiting->next : &self->first_waiting) = added;
    self->last_waiting = added;
}

tally supervisor_total(const supervisor *self) {
    tally sum = self->own->counts;
    tally_add(&sum, &self->examined);
    sum.differing += self->own->waiting;
    sum.unreduced += self->own->waiting;
    return sum;
}

static void publish(supervisor *self) {
    double start = hunt_elapsed(self->shared);
    finding_list fresh = finding_list_make();
    pair_take_lapses(&self->sides, &self->books.findings, &self->lapses);
    finding_list_add_all(&fresh, &self->lapses);
    triage_collect(&self->books, &fresh);
    pthread_mutex_lock(&self->shared->lock);
    finding_list old = self->published;
    self->published = fresh;
    self->has_news |= self->has_unpublished;
    self->has_unpublished = false;
    pthread_mutex_unlock(&self->shared->lock);
    finding_list_free(&old);
    self->next_publication = hunt_next_copy(self->shared, start);
}

// Tells the user of findings that they have not heard of. Returns how many there were.
static size_t announce(supervisor *self, double found_after) {
    finding_list *findings = &self->books.findings;
    size_t count = findings->count - self->announced;
    bool is_vote = self->shared->track_count > 1;
    for (; self->announced < findings->count; self->announced++) {
        finding *found = &findings->items[self->announced];
        found->found_after = found_after;
        note("found %s%s%s: %s", found->id, is_vote ? " in " : "", is_vote ? found->names[IMPL] : "",
             found->title);
    }
    return count;
}

static waiting_case *oldest_waiting(supervisor *self) {
    pthread_mutex_lock(&self->shared->lock);
    waiting_case *next = self->own->waiting ? self->own->first_waiting : NULL;
    pthread_mutex_unlock(&self->shared->lock);
    return next;
}

// Files the oldest case that waits. Without `can_ask` it counts as not examined.
static void serve(supervisor *self, waiting_case *next, bool can_ask) {
    double start = clock_seconds();
    trial *done = &next->done;
    if (next->is_doubtful && can_ask) examiner_ask_again(&self->causes, done, &next->arena);
    self->causes.site = NULL;
    bool is_open = triage_count(&self->books, done);
    if (is_open && can_ask) examine(&self->causes, done);
    if (is_open && !can_ask) triage_file(&self->books, done, &(cause_set){0});
    double spent = clock_seconds() - start;
    size_t news = announce(self, next->found_after);

    track *own = self->own;
    pthread_mutex_lock(&self->shared->lock);
    const request *site = self->causes.site ? &self->causes.site->done.asked : &done->asked;
    if (!news) schedule_charge(&own->plan, done->asked.input, site->input, spent);
    schedule_note_examination(&own->plan, spent);
    own->first_waiting = next->next;
    own->waiting--;
    self->examined = self->books.counts;
    self->new_count = triage_count_new(&self->books);
    self->has_unpublished |= news > 0;
    pthread_mutex_unlock(&self->shared->lock);
    self->shared->new_count += news;
    ls_arena arena = next->arena;
    ls_arena_free(&arena);
}

static void *run(void *context) {
    supervisor *self = context;
    hunt_state *shared = self->shared;
    while (!shared->is_closing && !interrupted() && !hunt_has_enough(shared) &&
           !self->causes.oracle.has_failed) {
        waiting_case *next = oldest_waiting(self);
        if (next) serve(self, next, true);
        if (hunt_elapsed(shared) > self->next_publication + (self->has_unpublished ? 0 : stale_seconds))
            publish(self);
        if (!next) sleep_seconds(0.002);
    }
    if (self->causes.oracle.has_failed && !interrupted()) shared->has_failed = true;
    while (!shared->is_closing || shared->working) sleep_seconds(0.002);
    for (waiting_case *next; (next = oldest_waiting(self));) serve(self, next, false);
    // A child process ends with the thread that started it, so the sides end here.
    for (int i = IMPL; i <= AGAINST; i++) lapses_move(&self->sides.sides[i]->lapses, &self->own->lapses[i]);
    pair_finish(&self->sides, &self->books.findings, &self->lapses);
    publish(self);
    return NULL;
}

bool supervisor_start(supervisor *self) {
    self->is_running = pthread_create(&self->thread, NULL, run, self) == 0;
    return self->is_running || problem("cannot start a thread");
}

void supervisor_join(supervisor *self) {
    if (self->is_running) pthread_join(self->thread, NULL);
    self->is_running = false;
}

// A command is first run for a case, so one that cannot run would show only in the workers.
static bool commands_run(pair *sides) {
    ls_arena arena = harness_arena();
    request nothing = {.input = LS_TEXT(""), .op = ls_text_of(sides->op)};
    answer given;
    bool have_run = true;
    for (int i = IMPL; i <= AGAINST && have_run; i++)
        have_run = !sides->sides[i]->starts_per_case || side_ask(sides->sides[i], &nothing, &arena, &given);
    ls_arena_free(&arena);
    return have_run;
}

bool supervisor_open(supervisor *self, const char *impl) {
    const hunt_setup *setup = self->shared->setup;
    self->lapses = finding_list_make();
    self->published = finding_list_make();
    pair_setup sides = setup->sides;
    sides.names[IMPL] = impl;
    if (!pair_open(&self->sides, &sides) || !pair_is_live(&self->sides) || !commands_run(&self->sides))
        return false;
    for (int i = IMPL; i <= AGAINST; i++) {
        side_set_quiet(self->sides.sides[i], true);
        self->sides.how.is_text_only |= self->sides.sides[i]->is_text_only;
    }
    self->own->view = self->sides;
    if (!triage_open(&self->books, &self->sides, setup->known) || !examiner_open(&self->causes, &self->books))
        return false;
    self->causes.reduces = setup->reduces;
    self->causes.oracle.bulky_seconds = setup->seconds * bulky_share;
    return true;
}

bool supervisor_resume(supervisor *self, const results *earlier) {
    if (!resume_findings(&self->causes, earlier, &self->lapses) || !triage_check_known(&self->books))
        return false;
    self->announced = self->books.findings.count;
    self->examined = self->books.counts;
    self->new_count = triage_count_new(&self->books);
    self->has_unpublished = self->new_count > 0;
    publish(self);
    self->next_publication = 0;
    return true;
}

void supervisor_close(supervisor *self) {
    finding_list_free(&self->lapses);
    finding_list_free(&self->published);
    free(self->timeline.items);
    examiner_close(&self->causes);
    triage_close(&self->books);
    pair_close(&self->sides);
}
