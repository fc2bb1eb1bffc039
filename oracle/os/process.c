#include "os/process.h"

#include "os/clock.h"
#include "os/sweeper.h"

#include <errno.h>
#include <fcntl.h>
#include <signal.h>
#include <stdlib.h>
#include <sys/personality.h>
#include <sys/prctl.h>
#include <sys/wait.h>
#include <unistd.h>

enum { READ_BYTES = 64 << 10, PIPE_BYTES = 512 << 10, LOG_END_BYTES = 4 << 10, LAST_LOG_READS = 16 };

static const char **joined_environment(const char *const *added) {
    LIST(const char *) all = {0};
    for (size_t i = 0; added && added[i]; i++) *LIST_ADD(&all) = added[i];
    size_t added_count = all.count;
    for (char **ours = environ; *ours; ours++) {
        size_t i = 0;
        while (i < added_count && strncmp(added[i], *ours, strcspn(added[i], "=") + 1) != 0) i++;
        if (i == added_count) *LIST_ADD(&all) = *ours;
    }
    *LIST_ADD(&all) = sweeper_mark();
    *LIST_ADD(&all) = NULL;
    return all.items;
}

// Runs in the child. Returns only on failure.
static void become(const process_setup *setup, const char **environment, const int *streams) {
    const int reset[] = {SIGINT, SIGTERM, SIGHUP, SIGPIPE, SIGXFSZ};
    for (size_t i = 0; i < LS_COUNT(reset); i++) (void)signal(reset[i], SIG_DFL);
    if (setpgid(0, 0) != 0 || prctl(PR_SET_PDEATHSIG, SIGKILL) != 0) return;
    for (int stream = 0; stream < 3; stream++)
        if (dup2(streams[stream], stream) < 0) return;
    if (setup->folder && chdir(setup->folder) != 0) return;
    execvpe(setup->arguments[0], (char *const *)setup->arguments, (char *const *)environment);
}

// posix_spawn cannot ask for the parent-death signal, and fork would copy the tables of a large heap
// for every case that a command runs.
static pid_t spawn(const process_setup *setup, const char **environment, const int *streams,
                   _Atomic(pid_t) *place) {
    volatile int failure = 0;
    pid_t id = vfork(); // NOLINT(bugprone-unsafe-functions)
    if (id == 0) {
        *place = getpid();
        become(setup, environment, streams);
        failure = errno;
        _exit(127);
    }
    if (id < 0 || !failure) return id;
    waitpid(id, NULL, 0);
    errno = failure;
    return -1;
}

bool process_start(process *self, const process_setup *setup) {
    *self = (process){0};
    _Atomic(pid_t) *place = sweeper_claim_place();
    if (!place) return false;
    int ours[3] = {-1, -1, -1};
    int theirs[3] = {-1, -1, -1};
    int stream = 0;
    for (int ends[2]; stream < 3 && pipe2(ends, O_CLOEXEC) == 0; stream++) {
        ours[stream] = ends[stream == STDIN_FILENO];
        theirs[stream] = ends[stream != STDIN_FILENO];
        fcntl(ours[stream], F_SETFL, O_NONBLOCK);
        // A wide pipe lets a child work on while we attend to another. A narrow one still works.
        if (stream != STDERR_FILENO) fcntl(ours[stream], F_SETPIPE_SZ, PIPE_BYTES);
    }
    const char **environment = joined_environment(setup->environment);
    pid_t id = stream == 3 ? spawn(setup, environment, theirs, place) : -1;
    int failure = errno;
    free((void *)environment);
    for (stream = 0; stream < 3; stream++) {
        process_close(&theirs[stream]);
        if (id < 0) process_close(&ours[stream]);
    }
    if (id < 0) *place = 0;
    if (id > 0) *self = (process){id, ours[0], ours[1], ours[2], place};
    errno = failure;
    return id > 0;
}

void process_close(int *descriptor) {
    if (*descriptor >= 0) close(*descriptor);
    *descriptor = -1;
}

bool process_start_repeatably(process *self, const process_setup *setup) {
    int usual = personality(UINT32_MAX); // only asks
    (void)personality((unsigned)usual | ADDR_NO_RANDOMIZE);
    bool is_started = process_start(self, setup);
    int failure = errno;
    (void)personality((unsigned)usual);
    errno = failure;
    return is_started;
}

bool process_read(int *descriptor, ls_buffer *out) {
    if (*descriptor < 0) return false;
    ssize_t count = read(*descriptor, ls_buffer_reserve(out, READ_BYTES), READ_BYTES);
    if (count > 0) out->length += (size_t)count;
    if (count == 0 || (count < 0 && errno != EAGAIN && errno != EINTR)) process_close(descriptor);
    return count > 0;
}

void process_read_log(process *self, ls_buffer *log) {
    process_read(&self->log, log);
    if (log->length <= 2 * LOG_END_BYTES) return;
    memmove(log->data + LOG_END_BYTES, log->data + log->length - LOG_END_BYTES, LOG_END_BYTES);
    log->length = 2 * LOG_END_BYTES;
}

size_t process_write(process *self, lockstep_text bytes) {
    if (self->input < 0 || bytes.length == 0) return bytes.length;
    ssize_t count = write(self->input, bytes.data, bytes.length);
    if (count >= 0) return (size_t)count;
    if (errno == EAGAIN || errno == EINTR) return 0;
    process_close(&self->input);
    return bytes.length;
}

// It is not reaped here, so that its id cannot pass to another process before its group is killed.
bool process_has_ended(const process *self) {
    siginfo_t state = {0};
    return waitid(P_PID, (id_t)self->id, &state, WEXITED | WNOHANG | WNOWAIT) != 0 || state.si_pid != 0;
}

bool process_wait(process *self, double seconds, ls_buffer *log) {
    for (double deadline = clock_seconds() + seconds; !process_has_ended(self); sleep_seconds(0.0005)) {
        if (clock_seconds() >= deadline) return false;
        if (log) process_read_log(self, log);
    }
    return true;
}

int process_stop(process *self, double grace, ls_buffer *log) {
    if (!self->id) return 0;
    process_close(&self->input);
    process_wait(self, grace, log);
    kill(-self->id, SIGKILL);
    kill(self->id, SIGKILL); // in case it left its group
    *self->place = 0;
    int status = 0;
    while (waitpid(self->id, &status, 0) < 0 && errno == EINTR) continue;
    for (int reads = 0; log && self->log >= 0 && reads < LAST_LOG_READS; reads++) process_read_log(self, log);
    process_close(&self->output);
    process_close(&self->log);
    *self = (process){0};
    return status;
}

const char *process_describe(int status, ls_arena *arena) {
    if (WIFEXITED(status)) return arena_format(arena, "exit status %d", WEXITSTATUS(status));
    return arena_format(arena, "signal %d (%s)", WTERMSIG(status), strsignal(WTERMSIG(status)));
}
