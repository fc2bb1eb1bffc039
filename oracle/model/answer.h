// What an implementation says to a request.
#ifndef LOCKSTEP_MODEL_ANSWER_H
#define LOCKSTEP_MODEL_ANSWER_H

#include "model/json.h"

typedef enum answer_status {
    ANSWER_OK,
    ANSWER_ERROR,
    ANSWER_UNSUPPORTED,
    ANSWER_LIMIT, // the implementation's own budget ran out
    ANSWER_CRASH,
    ANSWER_TIMEOUT,
    ANSWER_UNRECORDED, // a recording lacks the case; never sent or stored
} answer_status;

// In the order of comparison levels: those before FIELD_STAGE count at `value`, the rest at `message`.
typedef enum answer_field {
    FIELD_KIND,
    FIELD_TEXT,
    FIELD_JSON,
    FIELD_CODE,
    FIELD_TEMPLATE,
    FIELD_LINE, // decimal digits here, a number in JSON
    FIELD_COL,  // likewise
    FIELD_STAGE,
    FIELD_MESSAGE,
    FIELD_LOCATION,
    FIELD_COUNT,
} answer_field;

// It borrows its texts. A field whose `data` is NULL is absent, which differs from being empty.
typedef struct answer {
    answer_status status;
    lockstep_text fields[FIELD_COUNT];
    bool is_left_out; // with ANSWER_UNSUPPORTED: the side had declared that it lacks what the case needs
} answer;

// How the message of a crash starts when the process ended. The rest of that line says how, and its log
// follows.
#define CRASH_ENDING "it ended with "

// An answer with only a status and a message, which it borrows.
static inline answer answer_saying(answer_status status, const char *message) {
    return (answer){.status = status, .fields[FIELD_MESSAGE] = ls_text_of(message)};
}

static inline answer answer_leaving_out(const char *why) {
    return (answer){ANSWER_UNSUPPORTED, .fields[FIELD_MESSAGE] = ls_text_of(why), .is_left_out = true};
}

// Whether it says nothing of the case, so that it is not compared and has no vote.
static inline bool answer_abstains(const answer *self) {
    return self->status == ANSWER_UNSUPPORTED || self->status == ANSWER_LIMIT ||
           self->status == ANSWER_UNRECORDED;
}

const char *answer_status_name(answer_status status);
const char *answer_field_name(answer_field field);

answer answer_copy(const answer *self, ls_arena *arena);

// Reads the answer's members of `object`, ignoring others. Returns NULL, or what is wrong.
const char *answer_read(const cJSON *object, ls_arena *arena, answer *out);

// Writes the answer's members into an open object; or the whole object, under `key`.
void answer_write_members(const answer *self, json_writer *writer);
void answer_write(const answer *self, json_writer *writer, const char *key);

#endif
