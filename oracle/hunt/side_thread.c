#include "hunt/side_thread.h"

#include "os/clock.h"
#include "os/console.h"

#include <math.h>

// A batch is sized to take about this long, so that little is lost when a side dies in one. An input that
// takes as long by itself is slow.
static const double batch_seconds = 0.08;

// A side gets several times its slowest recent answer. The supervisor asks again before it believes a
// timeout.
static const double least_timeout = 0.5, first_timeout = 2, timeout_factor = 8;

// The batches that the side has been sent, the oldest first.
typedef struct in_flight {
    side *asked;
    question_batch *first, *last;
} in_flight;

// Sends what was queued. With nothing in flight it waits for a batch, unless it must stop.
static void send_queued(side_thread *self, in_flight *flight) {
    pthread_mutex_lock(&self->lock);
    while (!flight->first && !self->first && !self->must_stop) pthread_cond_wait(&self->wake, &self->lock);
    question_batch *queued = self->first;
    self->first = NULL;
    self->has_unsent = false;
    pthread_mutex_unlock(&self->lock);
    *(flight->first ? &flight->last->next : &flight->first) = queued;
    for (; queued; queued = queued->next) {
        for (size_t i = 0; i < queued->count; i++) side_send(flight->asked, queued->items[i].asked);
        flight->last = queued;
    }
    side_flush(flight->asked);
}

static void adapt(side_thread *self, side *asked, double seconds_per_answer, double longest_wait) {
    size_t size = self->batch_size;
    double seconds = seconds_per_answer * (double)size;
    if (seconds < batch_seconds / 2 && size < MAX_BATCH) self->batch_size = size * 2;
    if (seconds > batch_seconds * 2 && size > 1) self->batch_size = size / 2;
    // A side that has never answered in time may only be slow.
    self->slowest = fmax(longest_wait, self->slowest * (longest_wait > 0 || asked->has_answered ? 0.99 : 2));
    side_set_timeout(asked, fmax(least_timeout, timeout_factor * self->slowest));
}

static bool receive_oldest(side_thread *self, in_flight *flight) {
    question_batch *batch = flight->first;
    double start = clock_seconds();
    double before = start;
    double longest_wait = 0;
    for (question *next = batch->items; next < batch->items + batch->count; next++) {
        if (self->has_unsent) send_queued(self, flight);
        size_t restarts = flight->asked->restarts;
        if (!side_receive(flight->asked, &batch->arena, &next->given)) return false;
        double now = clock_seconds();
        next->waited = now - before;
        // Where every answer is slow, none is to blame.
        next->is_slow = next->waited > batch_seconds && next->waited > 2 * self->slowest;
        if (next->given.status < ANSWER_CRASH && restarts == flight->asked->restarts)
            longest_wait = fmax(longest_wait, next->waited);
        before = now;
    }
    adapt(self, flight->asked, (before - start) / (double)batch->count, longest_wait);
    flight->first = batch->next;
    self->unanswered -= batch->count;
    batch->is_done = true;
    sem_post(self->news);
    return true;
}

// A child process ends with the thread that started it, so this one opens and closes the side.
static void *run(void *context) {
    side_thread *self = context;
    in_flight flight = {side_open(self->name, self->setup), NULL, NULL};
    bool is_well = flight.asked != NULL;
    if (is_well) side_set_quiet(flight.asked, true);
    if (is_well && !flight.asked->starts_per_case) side_set_timeout(flight.asked, first_timeout);
    while (is_well && (send_queued(self, &flight), flight.first)) is_well = receive_oldest(self, &flight);
    self->has_failed = !is_well;
    sem_post(self->news);
    if (!flight.asked) return NULL;
    side_finish(flight.asked);
    lapses_move(&self->lapses, &flight.asked->lapses);
    side_close(flight.asked);
    return NULL;
}

bool side_thread_start(side_thread *self) {
    self->batch_size = 1;
    self->slowest = first_timeout / timeout_factor;
    pthread_mutex_init(&self->lock, NULL);
    pthread_cond_init(&self->wake, NULL);
    self->is_running = pthread_create(&self->thread, NULL, run, self) == 0;
    return self->is_running || problem("cannot start a thread");
}

// One batch is being answered while the next is on its way.
size_t side_thread_room(const side_thread *self) {
    size_t most = 2 * self->batch_size;
    size_t taken = self->unanswered;
    return taken < most ? most - taken : 0;
}

bool side_thread_wants_more(const side_thread *self) {
    return self->unanswered <= self->batch_size;
}

void side_thread_queue(side_thread *self, question_batch *batch) {
    self->unanswered += batch->count;
    pthread_mutex_lock(&self->lock);
    *(self->first ? &self->last->next : &self->first) = batch;
    self->last = batch;
    self->has_unsent = true;
    pthread_cond_signal(&self->wake);
    pthread_mutex_unlock(&self->lock);
}

void side_thread_stop(side_thread *self) {
    if (!self->is_running) return;
    pthread_mutex_lock(&self->lock);
    self->must_stop = true;
    pthread_cond_signal(&self->wake);
    pthread_mutex_unlock(&self->lock);
    pthread_join(self->thread, NULL);
    pthread_cond_destroy(&self->wake);
    pthread_mutex_destroy(&self->lock);
    self->is_running = false;
}
