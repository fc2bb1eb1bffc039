#include "campaign/pool.h"

#include "model/memory.h"
#include "os/clock.h"

#include <pthread.h>
#include <stdatomic.h>
#include <stdlib.h>

typedef struct pool {
    size_t count;
    void (*work)(void *context, size_t index);
    void *context;
    atomic_size_t next;
} pool;

static void *take_work(void *context) {
    pool *self = context;
    for (size_t index; !interrupted() && (index = self->next++) < self->count;)
        self->work(self->context, index);
    return NULL;
}

void pool_run(size_t count, size_t threads, void (*work)(void *context, size_t index), void *context) {
    pool self = {count, work, context, 0};
    pthread_t *helpers = harness_allocate(threads, sizeof *helpers);
    size_t started = 0;
    for (size_t i = 1; i < threads && i < count; i++)
        started += pthread_create(&helpers[started], NULL, take_work, &self) == 0;
    take_work(&self);
    while (started > 0) pthread_join(helpers[--started], NULL);
    free(helpers);
}

double pool_seconds_each(size_t count, size_t threads, double seconds) {
    size_t rounds = (count + threads - 1) / threads;
    return rounds ? seconds / (double)rounds : seconds;
}
