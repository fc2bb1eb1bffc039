// The protocol's wire: lines to and from one adapter process, without ever blocking on a full pipe.
#ifndef LOCKSTEP_SIDES_LINK_H
#define LOCKSTEP_SIDES_LINK_H

#include "model/language.h"
#include "os/process.h"

enum { PROTOCOL_VERSION = 1, LINK_MAX_LINE_BYTES = 16 << 20 };

// All zeros is a link that has not started.
typedef struct adapter_link {
    process child;
    ls_buffer outgoing, incoming, log;
    size_t written;       // of `outgoing`
    size_t read, scanned; // of `incoming`: no line break lies between them
} adapter_link;

typedef enum link_event { LINK_LINE, LINK_ENDED, LINK_SILENT, LINK_FLOODED, LINK_INTERRUPTED } link_event;

typedef struct hello {
    const char *name, *version, *runtime; // may be NULL
    const char *languages, *lacks, *ops;  // with commas between; the last two may be NULL
} hello;

// Starts the program and reads its hello. Returns NULL, or what is wrong, having stopped it.
const char *link_start(adapter_link *self, const process_setup *program, double timeout, ls_arena *arena,
                       hello *out);
bool hello_has_language(const hello *self, const char *name);

// Returns the wait status. The log stays until the next start.
int link_stop(adapter_link *self, double grace);
void link_free(adapter_link *self);

// Appends a request's line.
void link_append_request(ls_buffer *out, uint64_t id, const language *lang, const request *asked);

void link_queue_setup(adapter_link *self, lockstep_text context);
void link_queue_request(adapter_link *self, uint64_t id, const language *lang, const request *asked);

// Writes what the pipe takes now.
void link_flush(adapter_link *self);

// Waits up to `timeout` seconds for a line that is not blank, writing meanwhile. `line` is valid until the
// next call.
link_event link_read_line(adapter_link *self, double timeout, lockstep_text *line);

// Returns NULL, or why `line` is not the reply to `id` from an adapter that gave this `greeting`.
const char *link_read_reply(lockstep_text line, uint64_t id, const hello *greeting, ls_arena *arena,
                            answer *out);

#endif
