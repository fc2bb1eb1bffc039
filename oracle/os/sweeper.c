#include "os/sweeper.h"

#include "base/file.h"
#include "os/clock.h"
#include "os/files.h"

#include <dirent.h>
#include <errno.h>
#include <fcntl.h>
#include <limits.h>
#include <pthread.h>
#include <signal.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/mman.h>
#include <sys/prctl.h>
#include <sys/wait.h>
#include <unistd.h>

enum { PLACES = 4096, CLAIMED = -1, MAX_ROUNDS = 20, MAX_ENVIRONMENT_BYTES = 4 << 20 };

// Memory that both processes see, so that starting a child costs no message.
typedef struct leftovers {
    _Atomic(pid_t) groups[PLACES];
    atomic_bool has_children; // or has had
    char folder[PATH_MAX];
} leftovers;

static pthread_mutex_t lock = PTHREAD_MUTEX_INITIALIZER;
static leftovers *shared;
static char mark[64];
static pid_t sweeper;
static int lifeline = -1; // the sweeper waits for the end of this pipe

// ---- In the sweeper ----

static bool has_mark(const char *id) {
    char path[sizeof "/proc//environ" + NAME_MAX];
    (void)snprintf(path, sizeof path, "/proc/%s/environ", id);
    ls_buffer settings = harness_buffer();
    bool has = ls_file_read(path, MAX_ENVIRONMENT_BYTES, &settings) &&
               ls_text_holds(ls_buffer_text(&settings), ls_text_of(mark));
    ls_buffer_free(&settings);
    return has;
}

// Returns whether there was any.
static bool kill_marked(void) {
    bool has_killed = false;
    DIR *processes = opendir("/proc");
    for (const struct dirent *entry; processes && (entry = readdir(processes));)
        if (ls_is_digit(*entry->d_name) && has_mark(entry->d_name))
            has_killed |= kill((pid_t)strtol(entry->d_name, NULL, 10), SIGKILL) == 0;
    if (processes) closedir(processes);
    return has_killed;
}

// It holds none of the program's pipes or locks, and a signal to the program's group does not reach it.
__attribute__((noreturn)) static void sweep(int lifeline_end) {
    setsid();
    prctl(PR_SET_NAME, "sweeper");
    dup2(lifeline_end, STDIN_FILENO);
    ls_arena arena = harness_arena();
    for (const char *const *name = path_list("/proc/self/fd", &arena); name && *name; name++)
        if (strcmp(*name, "0") != 0) close((int)strtol(*name, NULL, 10));
    for (char byte; read(STDIN_FILENO, &byte, 1) < 0 && errno == EINTR;) continue;
    for (size_t i = 0; i < PLACES; i++)
        if (shared->groups[i] > 0) kill(-shared->groups[i], SIGKILL);
    // One may have started another meanwhile.
    for (int round = 0; round < MAX_ROUNDS && shared->has_children && kill_marked(); round++)
        sleep_seconds(0.01);
    if (*shared->folder) path_remove(shared->folder);
    _exit(0);
}

// ---- In the program ----

static void await_sweep(void) {
    close(lifeline);
    while (waitpid(sweeper, NULL, 0) < 0 && errno == EINTR) continue;
}

// Needs the lock.
static bool start(void) {
    if (sweeper > 0) return true;
    if (!shared) {
        void *memory = mmap(NULL, sizeof *shared, PROT_READ | PROT_WRITE, MAP_SHARED | MAP_ANONYMOUS, -1, 0);
        if (memory == MAP_FAILED) return false;
        shared = memory;
    }
    int ends[2];
    if (pipe2(ends, O_CLOEXEC) != 0) return false;
    (void)snprintf(mark, sizeof mark, "LOCKSTEP_RUN_%d_%.0f=1", (int)getpid(), clock_seconds() * 1e6);
    if ((sweeper = fork()) == 0) sweep(ends[0]);
    close(ends[0]);
    if (sweeper < 0) close(ends[1]);
    lifeline = ends[1];
    return sweeper > 0 && atexit(await_sweep) == 0;
}

bool sweeper_start(void) {
    pthread_mutex_lock(&lock);
    bool is_running = start();
    pthread_mutex_unlock(&lock);
    return is_running;
}

_Atomic(pid_t) *sweeper_claim_place(void) {
    if (!sweeper_start()) return NULL;
    shared->has_children = true;
    for (size_t i = 0; i < PLACES; i++)
        if (atomic_compare_exchange_strong(&shared->groups[i], &(pid_t){0}, CLAIMED))
            return &shared->groups[i];
    errno = EAGAIN;
    return NULL;
}

const char *sweeper_mark(void) {
    return mark;
}

static bool make_folder(void) {
    char pattern[PATH_MAX];
    (void)snprintf(pattern, sizeof pattern, "%s/lockstep-XXXXXX", path_of_temporaries());
    char resolved[PATH_MAX];
    if (!mkdtemp(pattern) || !realpath(pattern, resolved)) return false;
    memcpy(shared->folder, resolved, strlen(resolved) + 1);
    return true;
}

const char *sweeper_folder(void) {
    pthread_mutex_lock(&lock);
    bool is_made = start() && (*shared->folder || make_folder());
    pthread_mutex_unlock(&lock);
    return is_made ? shared->folder : NULL;
}
