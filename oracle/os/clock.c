#include "os/clock.h"

#include "base/text.h"

#include <signal.h>
#include <stdatomic.h>
#include <time.h>
#include <unistd.h>

static atomic_llong interrupted_at; // milliseconds on the clock; 0 for never

// `timeout` and shells send a signal to a process and again to its group, hence the second's grace.
static void on_interrupt(int number) {
    long long now = (long long)(clock_seconds() * 1000) + 1;
    long long first = 0;
    if (!atomic_compare_exchange_strong(&interrupted_at, &first, now) && now - first >= 1000)
        _exit(128 + number);
}

void catch_interrupts(void) {
    const int caught[] = {SIGINT, SIGTERM, SIGHUP};
    for (size_t i = 0; i < LS_COUNT(caught); i++) {
        struct sigaction before;
        sigaction(caught[i], NULL, &before);
        if (caught[i] == SIGHUP && before.sa_handler == SIG_IGN) continue; // as under nohup
        sigaction(caught[i], &(struct sigaction){.sa_handler = on_interrupt, .sa_flags = SA_RESTART}, NULL);
    }
    (void)signal(SIGPIPE, SIG_IGN);
    (void)signal(SIGXFSZ, SIG_IGN);
}

bool interrupted(void) {
    return interrupted_at != 0;
}

double clock_seconds(void) {
    struct timespec now;
    clock_gettime(CLOCK_MONOTONIC, &now);
    return (double)now.tv_sec + (double)now.tv_nsec / 1e9;
}

void sleep_seconds(double seconds) {
    time_t whole = (time_t)seconds;
    nanosleep(&(struct timespec){whole, (long)((seconds - (double)whole) * 1e9)}, NULL);
}

bool wait_for_post(sem_t *semaphore, double seconds) {
    struct timespec until;
    clock_gettime(CLOCK_REALTIME, &until);
    seconds += (double)until.tv_nsec / 1e9;
    time_t whole = (time_t)seconds;
    until = (struct timespec){until.tv_sec + whole, (long)((seconds - (double)whole) * 1e9)};
    return sem_timedwait(semaphore, &until) == 0;
}
