#include "timer.h"

#include "base/file.h"
#include "base/go_text.h"

#include <math.h>
#include <stdlib.h>
#include <time.h>

// Short rounds are timed in batches, since reading the clock of CPU time is a system call.
static const double SECONDS = 0.25, SHORTEST_BATCH = 500e-6;
enum { MIN_BATCHES = 5 };

void timer_require(bool holds, const char *what) {
    if (holds) return;
    fprintf(stderr, "failed: %s\n", what);
    exit(1);
}

lockstep_text timer_input(char **argv, int index) {
    for (int i = 1; i <= index; i++) timer_require(argv[i], "an argument is missing");
    ls_buffer contents = {0};
    timer_require(ls_file_read(argv[index], LS_FILE_LIMIT, &contents), argv[index]);
    return ls_buffer_text(&contents);
}

void timer_print_string(lockstep_text text) {
    ls_buffer json = {0};
    ls_jsonnet_append_string(&json, text);
    fputs(ls_buffer_text(&json).data, stdout);
    ls_buffer_free(&json);
}

static double now(void) {
    struct timespec time;
    clock_gettime(CLOCK_PROCESS_CPUTIME_ID, &time);
    return (double)time.tv_sec + (double)time.tv_nsec * 1e-9;
}

void timer_run(void (*round)(void *context, bool prints), void *context) {
    double best = INFINITY;
    double end = now() + SECONDS;
    for (int batches = 0, rounds = 1; batches < MIN_BATCHES || now() < end; batches++) {
        double start = now();
        for (int i = 0; i < rounds; i++) round(context, false);
        double taken = now() - start;
        best = fmin(best, taken / rounds);
        if (taken < SHORTEST_BATCH) rounds *= 2;
    }
    round(context, true);
    fprintf(stderr, "%.12f\n", best);
}
