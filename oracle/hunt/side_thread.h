// One side of a hunt's worker, with a thread and a queue of its own, so that it works at its own pace.
#ifndef LOCKSTEP_HUNT_SIDE_THREAD_H
#define LOCKSTEP_HUNT_SIDE_THREAD_H

#include "sides/side.h"

#include <pthread.h>
#include <semaphore.h>
#include <stdatomic.h>

enum { MAX_BATCH = 512 };

// One case for one side. The thread fills in all but `asked`.
typedef struct question {
    const request *asked;
    answer given;
    double waited; // seconds
    bool is_slow;  // far slower than this side's other answers
} question;

// Questions that are sent together. Once queued it is the thread's, until `is_done`.
typedef struct question_batch {
    question *items;
    size_t count;
    ls_arena arena; // for the answers
    atomic_bool is_done;
    struct question_batch *next;
} question_batch;

typedef struct side_thread {
    const char *name;
    const side_setup *setup;
    sem_t *news; // posted for each batch that is done, and on failure
    atomic_bool has_failed;
    lapse_list lapses; // once it has stopped

    pthread_t thread;
    bool is_running;
    atomic_size_t batch_size, unanswered;
    double slowest; // recent wait for one answer
    pthread_mutex_t lock;
    pthread_cond_t wake;
    question_batch *first, *last; // not sent yet; under the lock, as is `must_stop`
    atomic_bool has_unsent;
    bool must_stop;
} side_thread;

// Set `name`, `setup` and `news` first. The thread opens the side, and says why if that fails.
bool side_thread_start(side_thread *self);

// How many more questions it takes now. That keeps it busy, and no further behind than a moment.
size_t side_thread_room(const side_thread *self);

// Whether it has room for a full batch.
bool side_thread_wants_more(const side_thread *self);

void side_thread_queue(side_thread *self, question_batch *batch);

// Waits until it has answered what is queued, or has failed, and lets the side end.
void side_thread_stop(side_thread *self);

#endif
