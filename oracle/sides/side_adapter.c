// A named adapter or `exec:COMMAND`: a long-lived program that speaks the protocol.
//
// An adapter may hold back replies, so when it fails, the first unanswered request need not be at fault. A
// retry follows: it is restarted and asked the unanswered ones singly. Only a request on which a fresh
// process fails is blamed, and a failure that no blame explains is a lapse (sides/lapses.h).
#include "os/clock.h"
#include "os/console.h"
#include "sides/adapters.h"
#include "sides/history.h"
#include "sides/link.h"
#include "sides/side.h"

#include <math.h>
#include <signal.h>
#include <sys/wait.h>

enum { MAX_NOTES = 3, EXIT_SECONDS = 2 };

#define LAPSE_OF_GARBAGE "it printed what is no reply"

typedef struct adapter_state {
    side base;
    const char *const *command;
    adapter_link link;
    hello greeting;
    history sent;           // to this process
    uint64_t next_id;       // that of the first pending request
    size_t queued;          // how many pending requests this process has been given
    double warming_seconds; // more for its first case: a runtime that was slow to start is still slow
    size_t notes;

    // During a retry.
    size_t suspects; // how many to ask singly
    lapse_list unexplained;
    adapter_link silent; // the process that fell silent, left running: it may only be slow
    double silence_start, retry_start;
} adapter_state;

static bool start(adapter_state *self) {
    ls_arena scratch = harness_arena();
    ls_arena *arena = self->greeting.languages ? &scratch : &self->base.arena;
    hello greeting;
    double before = clock_seconds();
    process_setup program = {self->command, self->base.folder, NULL};
    const char *fault = link_start(&self->link, &program, self->base.full_timeout, arena, &greeting);
    if (!fault) {
        if (arena != &scratch) self->greeting = greeting;
        link_queue_setup(&self->link, self->base.setup.context);
    } else if (!interrupted()) {
        problem("%s did not start: %s", self->base.name, fault);
        note_log(ls_buffer_text(&self->link.log));
    }
    self->warming_seconds = 1 + 2 * (clock_seconds() - before);
    self->queued = 0;
    history_restart(&self->sent);
    ls_arena_free(&scratch);
    return !fault;
}

static bool open_command(side *base, const char *const *command) {
    adapter_state *self = (adapter_state *)base;
    self->command = command;
    self->next_id = 1;
    self->sent.lines = harness_buffer();
    if (!start(self)) return false;
    base->version = self->greeting.version;
    base->runtime = self->greeting.runtime;
    base->lacks = self->greeting.lacks;
    base->ops = self->greeting.ops;
    base->declared_name = self->greeting.name;
    base->lacks_language = !hello_has_language(&self->greeting, base->setup.lang->name);
    return true;
}

static bool open_named(side *base, const char *name) {
    adapter declared;
    if (!adapter_find(name, &base->arena, &declared)) return false;
    base->lacks_language = !adapter_has_language(&declared, base->setup.lang->name);
    if (base->lacks_language) return true;
    return adapter_require_installed(&declared) && open_command(base, declared.command);
}

static bool open_exec(side *base, const char *command) {
    return open_command(base, adapter_shell_command(command, &base->arena));
}

static void flush(side *base) {
    adapter_state *self = (adapter_state *)base;
    if (!self->link.child.id) return;
    size_t wanted = side_queue_length(base);
    if (self->suspects && wanted > 1) wanted = 1;
    if (self->queued >= wanted) return;
    ls_buffer *outgoing = &self->link.outgoing;
    size_t before = outgoing->length;
    for (; self->queued < wanted; self->queued++)
        link_queue_request(&self->link, self->next_id + self->queued, base->setup.lang,
                           side_pending(base, self->queued));
    ls_buffer_append(&self->sent.lines, outgoing->data + before, outgoing->length - before);
    link_flush(&self->link);
}

// ---- Failures ----

// `what` the process did in place of replying, with its stderr and what it had been sent.
static lapse failure_of(adapter_state *self, answer_status status, const char *kind, const char *what,
                        ls_arena *arena) {
    ls_buffer message = harness_buffer();
    ls_buffer_format(&message, "%s%s", what, self->link.log.length ? "\n" : "");
    ls_buffer_append_text(&message, ls_buffer_text(&self->link.log));
    return (lapse){kind,
                   1,
                   {status, .fields[FIELD_MESSAGE] = arena_take(arena, &message)},
                   history_suspect(&self->sent, arena),
                   history_excerpt(&self->sent),
                   self->sent.answered};
}

static const char *ending_of(int wait_status, ls_arena *arena) {
    return arena_format(arena, "it ended with %s", process_describe(wait_status, arena));
}

// Stops the process, unless it is only silent.
static lapse describe_failure(adapter_state *self, link_event event, const char *bad_reply, ls_arena *arena) {
    if (event == LINK_SILENT)
        return failure_of(self, ANSWER_TIMEOUT, LAPSE_OF_SILENCE,
                          arena_format(arena, "no reply in %g s", self->base.setup.timeout), arena);
    const char *ending = ending_of(link_stop(&self->link, event == LINK_ENDED ? 1 : 0), arena);
    if (bad_reply) return failure_of(self, ANSWER_CRASH, LAPSE_OF_GARBAGE, bad_reply, arena);
    const char *what = event == LINK_FLOODED ? SIDE_FLOOD_MESSAGE : ending;
    return failure_of(self, ANSWER_CRASH, what, what, arena);
}

// One silent process at a time is left running, and only its silence can become a lapse.
static void begin_retry(adapter_state *self, const lapse *failed) {
    if (self->queued > self->suspects) self->suspects = self->queued;
    bool is_silent = failed->failure.status == ANSWER_TIMEOUT;
    if (is_silent && self->silent.child.id) {
        link_stop(&self->link, 0);
        return;
    }
    lapses_add(&self->unexplained, failed);
    if (!is_silent) return;
    self->silent = self->link;
    self->retry_start = clock_seconds();
    self->silence_start = self->retry_start - self->base.setup.timeout;
    self->link = (adapter_link){0};
}

// Another process has answered all that the silent one was asked. So the silent one hangs, if it still has no
// reply after the user's full timeout, and after as long again as the retry took.
static bool confirm_silence(adapter_state *self) {
    if (lapses_find(&self->base.lapses, LAPSE_OF_SILENCE)) return true;
    double now = clock_seconds();
    double rest = self->silence_start + self->base.full_timeout - now;
    lockstep_text line;
    link_event event =
        link_read_line(&self->silent, fmax(rest, 0) + fmax(now - self->retry_start, 0.2), &line);
    return event != LINK_LINE && event != LINK_INTERRUPTED;
}

// An input that exhausts time or memory need not fail in the same way twice.
static bool is_exhaustion(const lapse *failed, ls_arena *arena) {
    return failed->failure.status == ANSWER_TIMEOUT ||
           strcmp(failed->kind, ending_of(W_EXITCODE(0, SIGKILL), arena)) == 0;
}

// `blamed` is the failure of a single request; or NULL.
static void end_retry(adapter_state *self, const lapse *blamed, ls_arena *arena) {
    for (const lapse *next = self->unexplained.items; next < LIST_END(&self->unexplained); next++) {
        bool is_explained = blamed && (strcmp(next->kind, blamed->kind) == 0 || is_exhaustion(next, arena) ||
                                       is_exhaustion(blamed, arena));
        if (!is_explained && (next->failure.status != ANSWER_TIMEOUT || confirm_silence(self)))
            lapses_add(&self->base.lapses, next);
    }
    lapses_free(&self->unexplained);
    link_free(&self->silent);
    self->suspects = 0;
}

static bool blame(adapter_state *self, const lapse *failed, ls_arena *arena) {
    link_stop(&self->link, 0);
    end_retry(self, failed, arena);
    if (!self->base.is_quiet && self->notes++ < MAX_NOTES) {
        const char *message = failed->failure.fields[FIELD_MESSAGE].data;
        note("%s failed on `%s`: %.*s", self->base.name, text_preview(failed->asked.input).text,
             (int)strcspn(message, "\n"), message);
        note_log(ls_buffer_text(&self->link.log));
    }
    return side_bear_failure(&self->base, failed->failure.status);
}

// ---- Replies ----

// While a silence is being traced, a used process gets little time: a fresh one will get all of it.
static double time_for_reply(const adapter_state *self) {
    if (!self->sent.answered) return self->base.setup.timeout + self->warming_seconds;
    return self->silent.child.id ? side_retry_timeout(&self->base) : self->base.setup.timeout;
}

static bool receive(side *base, ls_arena *arena, answer *out) {
    adapter_state *self = (adapter_state *)base;
    for (;;) {
        if (!self->link.child.id && !start(self)) return false;
        flush(base);
        lockstep_text line;
        link_event event = link_read_line(&self->link, time_for_reply(self), &line);
        if (event == LINK_INTERRUPTED) return false;
        const char *bad_reply =
            event == LINK_LINE ? link_read_reply(line, self->next_id, &self->greeting, arena, out) : NULL;
        if (event == LINK_LINE && !bad_reply) break;
        base->restarts++;
        lapse failed = describe_failure(self, event, bad_reply, arena);
        if (self->queued > 1 || self->sent.answered) {
            begin_retry(self, &failed);
            continue;
        }
        *out = failed.failure;
        self->next_id++;
        return blame(self, &failed, arena);
    }
    history_advance(&self->sent);
    self->queued--;
    self->next_id++;
    base->has_answered = true;
    if (self->suspects && --self->suspects == 0) end_retry(self, NULL, arena);
    return true;
}

// At the end of its input an adapter prints nothing more, and exits with 0. One that lingers is killed.
static void watch_exit(adapter_state *self, ls_arena *arena) {
    process *child = &self->link.child;
    link_flush(&self->link);
    if (self->link.outgoing.length) return; // it has not read its `setup`, and was asked nothing
    process_close(&child->input);
    lockstep_text line;
    link_event event = link_read_line(&self->link, EXIT_SECONDS, &line);
    const char *bad_reply = event == LINK_LINE ? arena_format(arena, "after its last reply it printed: %s",
                                                              text_preview(line).text)
                                               : NULL;
    if (bad_reply || event == LINK_FLOODED) {
        lapse failed = describe_failure(self, event, bad_reply, arena);
        lapses_add(&self->base.lapses, &failed);
    } else if (event == LINK_ENDED && process_wait(child, EXIT_SECONDS, &self->link.log)) {
        int status = link_stop(&self->link, 0);
        const char *ending = ending_of(status, arena);
        lapse failed = failure_of(self, ANSWER_CRASH, ending,
                                  arena_format(arena, "after its last reply %s", ending), arena);
        if (status != 0) lapses_add(&self->base.lapses, &failed);
    }
}

static void finish(side *base) {
    adapter_state *self = (adapter_state *)base;
    ls_arena arena = harness_arena();
    if (!interrupted()) {
        // A retry that is cut short has explained nothing, but neither has it shown that a silence was a
        // hang.
        for (const lapse *next = self->unexplained.items; next < LIST_END(&self->unexplained); next++)
            if (next->failure.status != ANSWER_TIMEOUT) lapses_add(&base->lapses, next);
        if (self->link.child.id && !self->queued) watch_exit(self, &arena);
    }
    lapses_free(&self->unexplained);
    link_free(&self->silent);
    link_stop(&self->link, 0);
    ls_arena_free(&arena);
}

static void close_adapter(side *base) {
    adapter_state *self = (adapter_state *)base;
    link_free(&self->link);
    ls_buffer_free(&self->sent.lines);
}

const side_kind adapter_side = {sizeof(adapter_state),  open_named,      receive, flush,
                                .close = close_adapter, .finish = finish};
const side_kind exec_side = {sizeof(adapter_state),  open_exec,       receive, flush,
                             .close = close_adapter, .finish = finish};
