#include "timer.h"

#include "base/file.h"
#include "base/go_text.h"

#include <math.h>
#include <stdlib.h>
#include <time.h>

enum { SECONDS = 1, MIN_ROUNDS = 5 };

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
    clock_gettime(CLOCK_MONOTONIC, &time);
    return (double)time.tv_sec + (double)time.tv_nsec * 1e-9;
}

void timer_run(void (*round)(void *context, bool prints), void *context) {
    double best = INFINITY;
    double end = now() + SECONDS;
    for (int rounds = 0; rounds < MIN_ROUNDS || now() < end; rounds++) {
        double start = now();
        round(context, false);
        best = fmin(best, now() - start);
    }
    round(context, true);
    fprintf(stderr, "%.9f\n", best);
}
