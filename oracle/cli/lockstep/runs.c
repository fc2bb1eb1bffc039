#include "cli/lockstep/runs.h"

#include "model/digest.h"
#include "os/clock.h"
#include "os/files.h"
#include "os/sweeper.h"

#include <inttypes.h>
#include <pthread.h>
#include <stdlib.h>
#include <sys/random.h>

typedef struct diff_queue {
    diff_job *jobs;
    size_t count;
    atomic_size_t next;
    sem_t finished;
} diff_queue;

static void *work(void *context) {
    diff_queue *self = context;
    for (size_t index; (index = self->next++) < self->count;) {
        diff_run(&self->jobs[index]);
        if (self->jobs[index].ending == DIFF_FAILED) self->next = self->count;
    }
    return NULL;
}

// A sleep would add its length to every short run.
static void *show_progress(void *context) {
    diff_queue *self = context;
    while (!wait_for_post(&self->finished, 0.1)) {
        size_t compared = 0;
        size_t waiting = 0;
        for (size_t i = 0; i < self->count; i++) {
            compared += self->jobs[i].compared;
            waiting += self->jobs[i].waiting;
        }
        progress("%s cases compared, %s differences waiting", grouped(compared).text, grouped(waiting).text);
    }
    return NULL;
}

void run_diffs(diff_job *jobs, size_t count, size_t threads) {
    diff_queue self = {.jobs = jobs, .count = count};
    sweeper_start();
    sem_init(&self.finished, 0, 0);
    pthread_t *helpers = harness_allocate(threads, sizeof *helpers);
    pthread_t watcher;
    bool is_watched = pthread_create(&watcher, NULL, show_progress, &self) == 0;
    size_t started = 0;
    for (size_t i = 1; i < threads && i < count; i++)
        started += pthread_create(&helpers[started], NULL, work, &self) == 0;
    work(&self);
    while (started > 0) pthread_join(helpers[--started], NULL);
    sem_post(&self.finished);
    if (is_watched) pthread_join(watcher, NULL);
    sem_destroy(&self.finished);
    free(helpers);
}

bool read_seed(const arguments *given, uint64_t *out) {
    return (getrandom(out, sizeof(uint32_t), 0) >= 0 || file_problem("draw", "a seed")) &&
           flag_count(given, "seed", 0, UINT64_MAX, out);
}

bool hide_out_folder(void) {
    return path_exists(OUT_FOLDER "/.gitignore") || write_file(OUT_FOLDER "/.gitignore", LS_TEXT("*\n"));
}

bool read_hunt_flags(arguments *given, const char *folder, hunt_setup *out) {
    // A job keeps about two cores busy: its fuzzer's, and its adapter's.
    int cores = out->sides.side.jobs;
    out->jobs = (uint64_t)(flag_given(given, "jobs") || cores == 1 ? cores : cores / 2);
    out->sides.side.jobs = flag_given(given, "jobs") ? 1 : 2;
    out->fuzzing.without = out->sides.side.without;
    out->folder = folder;
    out->fuzzing.corpus = arena_format(&given->arena, "%s/" HUNT_CORPUS, folder);
    return read_seed(given, &out->fuzzing.seed);
}

// Many names would make it too long for a file system, so a digest stands for all but the first.
void append_impls_as_file_name(ls_buffer *name, const char *const *impls) {
    append_as_file_name(name, *impls);
    if (!*impls || !impls[1]) return;
    uint64_t others = 0;
    while (*++impls) others += digest_text(ls_text_of(*impls));
    ls_buffer_format(name, "-vote-%06" PRIx64, others >> 40);
}
