#include "sides/link.h"

#include "base/utf8.h"
#include "os/clock.h"
#include "store/stored.h"

#include <errno.h>
#include <inttypes.h>
#include <poll.h>

enum { POLL_MILLISECONDS = 50, LEAST_START_SECONDS = 30 };

static const char *with_line(const char *fault, lockstep_text line, ls_arena *arena) {
    return arena_format(arena, "%s: %s", fault, text_preview(line).text);
}

static const char *joined(const cJSON *array, ls_arena *arena) {
    if (!cJSON_IsArray(array)) return NULL;
    ls_buffer words = harness_buffer();
    for (const cJSON *item = array->child; item; item = item->next)
        if (cJSON_IsString(item))
            ls_buffer_format(&words, "%s%s", words.length ? "," : "", item->valuestring);
    return arena_take(arena, &words).data;
}

static const char *read_hello(lockstep_text line, ls_arena *arena, hello *out) {
    cJSON *object = json_parse(ls_utf8_skip_bom(line), NULL);
    *out =
        (hello){stored_string(object, "name", arena),        stored_string(object, "version", arena),
                stored_string(object, "runtime", arena),     joined(json_member(object, "languages"), arena),
                joined(json_member(object, "lacks"), arena), joined(json_member(object, "ops"), arena)};
    const char *fault = NULL;
    if (!json_member(object, "protocol")) {
        fault = "its first line is not the protocol's hello";
    } else if (cJSON_GetNumberValue(json_member(object, "protocol")) != PROTOCOL_VERSION) {
        fault = "its hello's \"protocol\" is not 1";
    } else if (!out->languages) {
        fault = "its hello has no list of \"languages\"";
    }
    cJSON_Delete(object);
    return fault ? with_line(fault, line, arena) : NULL;
}

bool hello_has_language(const hello *self, const char *name) {
    return words_hold(self->languages, ls_text_of(name));
}

const char *link_start(adapter_link *self, const process_setup *program, double timeout, ls_arena *arena,
                       hello *out) {
    if (timeout < LEAST_START_SECONDS) timeout = LEAST_START_SECONDS;
    link_free(self);
    self->outgoing = self->incoming = self->log = harness_buffer();
    if (!process_start(&self->child, program))
        return arena_format(arena, "cannot run %s: %s", program->arguments[0], strerror(errno));
    lockstep_text line;
    link_event event = link_read_line(self, timeout, &line);
    const char *fault = event == LINK_LINE ? read_hello(line, arena, out) : "its first line does not end";
    if (!fault) return NULL;
    int status = link_stop(self, event == LINK_ENDED ? 1 : 0);
    if (event == LINK_ENDED)
        return arena_format(arena, "it ended with %s before its hello line", process_describe(status, arena));
    if (event == LINK_SILENT)
        return arena_format(arena, "no hello line came in %g s; an adapter prints it first, and flushes it",
                            timeout);
    return event == LINK_INTERRUPTED ? "interrupted" : fault;
}

int link_stop(adapter_link *self, double grace) {
    return process_stop(&self->child, grace, &self->log);
}

void link_free(adapter_link *self) {
    link_stop(self, 0);
    ls_buffer_free(&self->outgoing);
    ls_buffer_free(&self->incoming);
    ls_buffer_free(&self->log);
    *self = (adapter_link){0};
}

void link_queue_setup(adapter_link *self, lockstep_text context) {
    if (context.length)
        ls_buffer_format(&self->outgoing, "{\"setup\":{\"context\":%.*s}}\n", LS_PRINTF_TEXT(context));
}

void link_append_request(ls_buffer *out, uint64_t id, const language *lang, const request *asked) {
    json_writer writer = {.out = out};
    json_open(&writer, NULL, '{');
    json_write_number(&writer, "id", (double)id);
    json_write_string(&writer, "lang", lang->name);
    request_write(asked, &writer);
    json_close(&writer, '}');
    ls_buffer_append_byte(out, '\n');
}

void link_queue_request(adapter_link *self, uint64_t id, const language *lang, const request *asked) {
    link_append_request(&self->outgoing, id, lang, asked);
}

// Drops a buffer's used start once that is most of it, so that no byte is moved often.
static void drop_used(ls_buffer *buffer, size_t *used) {
    if (*used <= buffer->length / 2) return;
    memmove(buffer->data, buffer->data + *used, buffer->length -= *used);
    *used = 0;
}

void link_flush(adapter_link *self) {
    lockstep_text queued = ls_buffer_text(&self->outgoing);
    self->written += process_write(&self->child, ls_text_slice(queued, self->written, queued.length));
    drop_used(&self->outgoing, &self->written);
}

static bool take_line(adapter_link *self, lockstep_text *line) {
    const char *data = ls_buffer_text(&self->incoming).data;
    for (const char *end;
         (end = memchr(data + self->scanned, '\n', self->incoming.length - self->scanned));) {
        *line = ls_text(data + self->read, (size_t)(end - data) - self->read);
        self->read = self->scanned = (size_t)(end - data) + 1;
        if (ls_text_ends_with(*line, LS_TEXT("\r"))) line->length--;
        if (line->length > 0) return true;
    }
    drop_used(&self->incoming, &self->read);
    self->scanned = self->incoming.length;
    return false;
}

link_event link_read_line(adapter_link *self, double timeout, lockstep_text *line) {
    process *child = &self->child;
    for (double deadline = 0; !take_line(self, line);) {
        if (self->incoming.length - self->read > LINK_MAX_LINE_BYTES) return LINK_FLOODED;
        if (child->output < 0) return LINK_ENDED;
        if (interrupted()) return LINK_INTERRUPTED;
        double now = clock_seconds();
        if (deadline == 0) deadline = now + timeout;
        if (now > deadline) return LINK_SILENT;

        link_flush(self);
        struct pollfd waits[] = {{child->output, POLLIN, 0},
                                 {child->log, POLLIN, 0},
                                 {self->outgoing.length ? child->input : -1, POLLOUT, 0}};
        int ready = poll(waits, LS_COUNT(waits), POLL_MILLISECONDS);
        if (waits[1].revents) process_read_log(child, &self->log);
        // What it started may hold its stdout open after it has died.
        bool has_ended = ready == 0 && process_has_ended(child);
        if (!process_read(&child->output, &self->incoming) && has_ended) return LINK_ENDED;
    }
    return LINK_LINE;
}

const char *link_read_reply(lockstep_text line, uint64_t id, const hello *greeting, ls_arena *arena,
                            answer *out) {
    cJSON *object = json_parse(line, NULL);
    const char *fault = NULL;
    if (!cJSON_IsObject(object)) {
        fault = "its reply is not a JSON object in UTF-8";
    } else if (cJSON_GetNumberValue(json_member(object, "id")) != (double)id) {
        fault = arena_format(arena, "its reply does not have the \"id\" %" PRIu64, id);
    } else if ((fault = answer_read(object, arena, out))) {
        fault = arena_format(arena, "in its reply, %s", fault);
    } else if (out->status == ANSWER_UNSUPPORTED) {
        out->is_left_out = words_hold(greeting->lacks, ls_text_of(json_member_string(object, "lacks")));
    }
    cJSON_Delete(object);
    return fault ? with_line(fault, line, arena) : NULL;
}
