// A named adapter or `exec:COMMAND`: a long-lived program that speaks the protocol.
//
// An adapter may hold back replies, so when it fails, the first unanswered request need not be at fault.
// It is restarted and asked the unanswered ones singly, and only a request that fails alone is blamed.
#include "os/clock.h"
#include "os/console.h"
#include "sides/adapters.h"
#include "sides/link.h"
#include "sides/side.h"

enum { MAX_NOTES = 3 };

typedef struct adapter_state {
    side base;
    const char *const *command;
    adapter_link link;
    hello greeting;
    uint64_t next_id;       // that of the first pending request
    size_t queued;          // how many pending requests this process has been given
    size_t suspects;        // how many to ask singly
    bool is_fresh;          // this process has answered nothing
    double warming_seconds; // more for its first case: a runtime that was slow to start is still slow
    size_t notes;
} adapter_state;

static bool start(adapter_state *self) {
    ls_arena scratch = harness_arena();
    ls_arena *arena = self->greeting.languages ? &scratch : &self->base.arena;
    hello greeting;
    double before = clock_seconds();
    const char *fault = link_start(&self->link, self->command, self->base.setup.timeout, arena, &greeting);
    if (!fault) {
        if (arena != &scratch) self->greeting = greeting;
        link_queue_setup(&self->link, self->base.setup.context);
    } else if (!interrupted()) {
        problem("%s did not start: %s", self->base.name, fault);
        note_log(ls_buffer_text(&self->link.log));
    }
    self->warming_seconds = 1 + 2 * (clock_seconds() - before);
    self->queued = 0;
    self->is_fresh = true;
    ls_arena_free(&scratch);
    return !fault;
}

static bool open_command(side *base, const char *const *command) {
    adapter_state *self = (adapter_state *)base;
    self->command = command;
    self->next_id = 1;
    if (!start(self)) return false;
    base->version = self->greeting.version;
    base->runtime = self->greeting.runtime;
    base->lacks = self->greeting.lacks;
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
    size_t wanted = side_pending_count(base);
    if (self->suspects && wanted > 1) wanted = 1;
    if (self->queued >= wanted) return;
    for (; self->queued < wanted; self->queued++)
        link_queue_request(&self->link, self->next_id + self->queued, base->setup.lang,
                           side_pending(base, self->queued));
    link_flush(&self->link);
}

// Stops the adapter, and says what it did in place of replying.
static answer failure_of(adapter_state *self, link_event event, const char *bad_reply, ls_arena *arena) {
    self->base.restarts++;
    int status = link_stop(&self->link, event == LINK_ENDED ? 1 : 0);
    if (event == LINK_SILENT)
        return answer_saying(ANSWER_TIMEOUT,
                             arena_format(arena, "no reply in %g s", self->base.setup.timeout));
    const char *what = event == LINK_FLOODED ? SIDE_FLOOD_MESSAGE : bad_reply;
    if (event == LINK_ENDED) what = arena_format(arena, "it ended with %s", process_describe(status, arena));
    return answer_saying(ANSWER_CRASH, what);
}

static void note_failure(adapter_state *self, const answer *failed) {
    if (self->base.is_quiet || self->notes++ >= MAX_NOTES) return;
    note("%s failed on `%s`: %s", self->base.name, text_preview(side_pending(&self->base, 0)->input).text,
         failed->fields[FIELD_MESSAGE].data);
    note_log(ls_buffer_text(&self->link.log));
}

static bool blame(adapter_state *self, answer *failed, ls_arena *arena) {
    note_failure(self, failed);
    if (!side_bear_failure(&self->base, failed->status)) return false;
    lockstep_text *message = &failed->fields[FIELD_MESSAGE];
    if (self->link.log.length)
        *message =
            ls_text_of(arena_format(arena, "%s\n%s", message->data, ls_buffer_text(&self->link.log).data));
    self->suspects = 0;
    return true;
}

static bool receive(side *base, ls_arena *arena, answer *out) {
    adapter_state *self = (adapter_state *)base;
    for (;; self->suspects = self->queued > self->suspects ? self->queued : self->suspects) {
        if (!self->link.child.id && !start(self)) return false;
        flush(base);
        double timeout = base->setup.timeout + (self->is_fresh ? self->warming_seconds : 0);
        lockstep_text line;
        link_event event = link_read_line(&self->link, timeout, &line);
        if (event == LINK_INTERRUPTED) return false;
        const char *bad_reply = event == LINK_LINE ? link_read_reply(line, self->next_id, arena, out) : NULL;
        if (event == LINK_LINE && !bad_reply) {
            self->queued--;
            self->suspects -= self->suspects > 0;
            self->is_fresh = false;
            base->has_answered = true;
            break;
        }
        *out = failure_of(self, event, bad_reply, arena);
        // It may also die, or print, after it has replied; but a silence is always the open request's.
        if (self->queued > 1 || (!self->is_fresh && event != LINK_SILENT)) continue;
        if (!blame(self, out, arena)) return false;
        break;
    }
    self->next_id++;
    return true;
}

static void close_adapter(side *base) {
    adapter_state *self = (adapter_state *)base;
    link_stop(&self->link, side_pending_count(base) ? 0 : 0.5);
    link_free(&self->link);
}

const side_kind adapter_side = {sizeof(adapter_state), open_named, receive, flush, .close = close_adapter};
const side_kind exec_side = {sizeof(adapter_state), open_exec, receive, flush, .close = close_adapter};
