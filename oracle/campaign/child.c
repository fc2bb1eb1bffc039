#include "campaign/child.h"

#include "base/file.h"
#include "model/text.h"
#include "os/clock.h"
#include "os/files.h"

#include <errno.h>
#include <fcntl.h>
#include <poll.h>
#include <signal.h>
#include <stdlib.h>
#include <sys/wait.h>

enum {
    GRACE_SECONDS = 30,
    POLL_MILLISECONDS = 20,
    KEPT_ERR_BYTES = 4 << 20,
    LAST_LINES = 3,
    LAST_BYTES = 1000,
    CANNOT_START = 127,
};

void words_add(word_list *self, const char *const *more) {
    for (; *more; more++) *LIST_ADD(self) = *more;
}

const char *const *words_finish(word_list *self, ls_arena *arena) {
    *LIST_ADD(self) = NULL;
    const char *const *words = (const char *const *)ls_arena_copy(arena, (const void *)self->items,
                                                                  self->count * sizeof *self->items);
    free((void *)self->items);
    *self = (word_list){0};
    return words;
}

// False if nothing came. A log that cannot be written is no reason to stop a night's work.
static bool relay(int *stream, ls_buffer *into, int log) {
    size_t start = into->length;
    if (!process_read(stream, into)) return false;
    if (log >= 0) (void)ls_file_write_descriptor(log, ls_text(into->data + start, into->length - start));
    return true;
}

static void keep_end(ls_buffer *text) {
    if (text->length < 2 * (size_t)KEPT_ERR_BYTES) return;
    memmove(text->data, text->data + text->length - KEPT_ERR_BYTES, KEPT_ERR_BYTES);
    text->length = KEPT_ERR_BYTES;
}

static void attend(process *child, double seconds, int log, ls_buffer *out, ls_buffer *err) {
    double deadline = clock_seconds() + seconds;
    for (bool is_asked_to_stop = false;;) {
        bool has_ended = process_has_ended(child);
        bool has_spoken = relay(&child->output, out, log);
        has_spoken |= relay(&child->log, err, log);
        keep_end(err);
        bool is_late = clock_seconds() > deadline;
        if ((has_ended && !has_spoken) || (is_late && is_asked_to_stop)) return;
        if (!is_asked_to_stop && (is_late || interrupted())) {
            kill(child->id, SIGINT);
            is_asked_to_stop = true;
            deadline = clock_seconds() + GRACE_SECONDS;
        }
        struct pollfd streams[] = {{child->output, POLLIN, 0}, {child->log, POLLIN, 0}};
        if (!has_spoken) poll(streams, LS_COUNT(streams), POLL_MILLISECONDS);
    }
}

child_result child_run(const child_setup *setup, ls_arena *arena) {
    process child;
    if (!process_start(&child, &setup->program)) {
        const char *cause =
            arena_format(arena, "cannot run %s: %s", *setup->program.arguments, strerror(errno));
        return (child_result){CANNOT_START, LS_TEXT(""), ls_text_of(cause)};
    }
    process_close(&child.input);
    int log = setup->log ? open(setup->log, O_WRONLY | O_CREAT | O_TRUNC | O_CLOEXEC, 0666) : -1;
    ls_buffer out = harness_buffer();
    ls_buffer err = harness_buffer();
    attend(&child, setup->seconds, log, &out, &err);
    process_close(&log);
    int status = process_stop(&child, 0, NULL);
    return (child_result){WIFEXITED(status) ? WEXITSTATUS(status) : -WTERMSIG(status),
                          arena_take(arena, &out), arena_take(arena, &err)};
}

const char *child_last_words(const child_result *self, ls_arena *arena) {
    lockstep_text said = self->err.length ? self->err : self->out;
    LIST(lockstep_text) lines = {0};
    for (size_t start = 0, end = 0; start < said.length; start = end + 1) {
        end = ls_text_find(said, start, LS_TEXT("\n"));
        lockstep_text line =
            text_without_colours(text_head(ls_text_slice(said, start, end), LAST_BYTES), arena);
        line = ls_text_of(line.data + strspn(line.data, " "));
        if (line.length) *LIST_ADD(&lines) = line;
    }
    ls_buffer words = harness_buffer();
    for (size_t i = lines.count > LAST_LINES ? lines.count - LAST_LINES : 0; i < lines.count; i++)
        ls_buffer_format(&words, "%s%s", words.length ? " / " : "", lines.items[i].data);
    if (!lines.count)
        ls_buffer_format(&words, "it ended with %s %d", self->status < 0 ? "signal" : "exit status",
                         abs(self->status));
    free(lines.items);
    return arena_take(arena, &words).data;
}

const char *child_path_of_lockstep(ls_arena *arena) {
    return path_resolve("/proc/self/exe", arena);
}
