#include "model/answer.h"

static const char *const status_names[] = {"ok",    "error",   "unsupported", "limit",
                                           "crash", "timeout", "unrecorded"};
static const char *const field_names[FIELD_COUNT] = {"kind", "text", "json",  "code",    "template",
                                                     "line", "col",  "stage", "message", "location"};

const char *answer_status_name(answer_status status) {
    return status_names[status];
}

const char *answer_field_name(answer_field field) {
    return field_names[field];
}

static bool is_numeric(answer_field field) {
    return field == FIELD_LINE || field == FIELD_COL;
}

answer answer_copy(const answer *self, ls_arena *arena) {
    answer copy = {.status = self->status, .is_left_out = self->is_left_out};
    for (answer_field field = 0; field < FIELD_COUNT; field++)
        if (self->fields[field].data) copy.fields[field] = ls_arena_text(arena, self->fields[field]);
    return copy;
}

const char *answer_read(const cJSON *object, ls_arena *arena, answer *out) {
    *out = (answer){0};
    if (!cJSON_IsObject(object)) return "the answer is missing, or is not a JSON object";
    const char *status = json_member_string(object, "status");
    if (!status) return "\"status\" is missing, or is not a string";
    while (out->status < ANSWER_UNRECORDED && strcmp(status, status_names[out->status]) != 0) out->status++;
    if (out->status == ANSWER_UNRECORDED) return "\"status\" is not ok, error, unsupported, limit or crash";

    for (const cJSON *member = object->child; member; member = member->next) {
        answer_field field = 0;
        while (field < FIELD_COUNT && !json_is_bytes_key(member, field_names[field])) field++;
        if (field == FIELD_COUNT || cJSON_IsNull(member)) continue;
        if (is_numeric(field)) {
            if (!cJSON_IsNumber(member)) return arena_format(arena, "\"%s\" is not a number", member->string);
            out->fields[field] = json_compact(member, arena);
        } else if (!json_read_bytes(member, arena, &out->fields[field])) {
            return arena_format(arena, "\"%s\" is not %s", member->string,
                                cJSON_IsString(member) ? "base64" : "a string");
        }
    }
    return NULL;
}

void answer_write_members(const answer *self, json_writer *writer) {
    json_write_string(writer, "status", status_names[self->status]);
    for (answer_field field = 0; field < FIELD_COUNT; field++)
        if (self->fields[field].data)
            (is_numeric(field) ? json_write_raw : json_write_bytes)(writer, field_names[field],
                                                                    self->fields[field]);
}

void answer_write(const answer *self, json_writer *writer, const char *key) {
    json_open(writer, key, '{');
    answer_write_members(self, writer);
    json_close(writer, '}');
}
