#include "store/ballot.h"

#include "model/trial.h"
#include "store/stored.h"

static const char *const standing_names[] = {"alone", "unknown", "shared", "tied", "outvoted"};

const char *standing_name(standing self) {
    return standing_names[self];
}

const party *ballot_party_of(const ballot *self, const char *name) {
    const party *alike = NULL;
    for (size_t i = 0; i < self->party_count; i++) {
        const party *next = &self->parties[i];
        for (size_t k = 0; k < next->count; k++) {
            if (strcmp(next->names[k], name) == 0) return next;
            if (strcmp(side_identity(next->names[k]), side_identity(name)) == 0) alike = next;
        }
    }
    return alike;
}

ballot ballot_copy(const ballot *self, ls_arena *arena) {
    ballot copy = *self;
    party *parties = ls_arena_array(arena, self->party_count, sizeof *parties);
    for (size_t i = 0; i < self->party_count; i++) {
        const party *from = &self->parties[i];
        const char **names = ls_arena_array(arena, from->count, sizeof *names);
        for (size_t k = 0; k < from->count; k++) names[k] = arena_format(arena, "%s", from->names[k]);
        parties[i] = (party){names, from->count, answer_copy(&from->given, arena)};
    }
    copy.parties = parties;
    if (self->same_id) {
        copy.same_id = arena_format(arena, "%s", self->same_id);
        copy.same_impl = arena_format(arena, "%s", self->same_impl);
    }
    return copy;
}

void ballot_write(const ballot *self, json_writer *writer) {
    if (!self->party_count) return;
    const party *end = self->parties + self->party_count;
    json_open(writer, "parties", '[');
    for (const party *next = self->parties; next < end; next++) {
        json_open(writer, NULL, '[');
        for (size_t i = 0; i < next->count; i++) json_write_string(writer, NULL, next->names[i]);
        json_close(writer, ']');
    }
    json_close(writer, ']');
    json_open(writer, "party_answers", '[');
    for (const party *next = self->parties; next < end; next++) answer_write(&next->given, writer, NULL);
    json_close(writer, ']');
    json_write_string(writer, "standing", standing_name(self->stands));
    if (!self->same_id) return;
    json_open(writer, "same_as", '{');
    json_write_string(writer, "id", self->same_id);
    json_write_string(writer, "impl", self->same_impl);
    json_close(writer, '}');
}

static const char *read_party(const cJSON *names, const cJSON *given, ls_arena *arena, party *out) {
    if (!cJSON_IsArray(names) || !names->child)
        return "\"parties\" holds something other than lists of names";
    const char **read = ls_arena_array(arena, (size_t)cJSON_GetArraySize(names), sizeof *read);
    *out = (party){read, .given.status = ANSWER_UNSUPPORTED};
    for (const cJSON *name = names->child; name; name = name->next) {
        if (!cJSON_IsString(name)) return "\"parties\" holds something other than lists of names";
        read[out->count++] = json_text(name->valuestring, arena).data;
    }
    const char *fault = given ? answer_read(given, arena, &out->given) : NULL;
    return fault ? arena_format(arena, "in \"party_answers\", %s", fault) : NULL;
}

const char *ballot_read(const cJSON *object, ls_arena *arena, ballot *out) {
    *out = (ballot){.stands = STANDING_UNKNOWN};
    const cJSON *lists = json_member(object, "parties");
    if (!lists) return NULL;
    if (!cJSON_IsArray(lists)) return "\"parties\" is not a list";
    party *parties = ls_arena_array(arena, (size_t)cJSON_GetArraySize(lists), sizeof *parties);
    out->parties = parties;
    const cJSON *given = cJSON_GetArrayItem(json_member(object, "party_answers"), 0);
    for (const cJSON *names = lists->child; names; names = names->next, given = given ? given->next : NULL) {
        const char *fault = read_party(names, given, arena, &parties[out->party_count++]);
        if (fault) return fault;
    }
    const char *stands = json_member_string(object, "standing");
    for (size_t i = 0; stands && strcmp(stands, standing_names[out->stands = (standing)i]) != 0;)
        if (++i == LS_COUNT(standing_names))
            return "\"standing\" is not alone, unknown, shared, tied or outvoted";
    const cJSON *same = json_member(object, "same_as");
    out->same_impl = stored_string(same, "impl", arena);
    out->same_id = out->same_impl ? stored_string(same, "id", arena) : NULL;
    return NULL;
}
