#include "normalize.h"

#include <stdlib.h>

// The runner cuts an error at 500 characters, and with an exception's type in front that comes sooner.
enum { COMPARED_BYTES = 400 };

// Where an error has no place, the runner reports "System.FormatException: MESSAGE\n   at ...", with the
// frames that the compiler happened to leave. Only MESSAGE is an answer.
static void drop_trace(char *message, bool is_always_placeless) {
    static const char type_end[] = "Exception: ";
    static const char *const trace_starts[] = {"\n   at ", "\n ---> "};
    size_t name_length = strcspn(message, " ") + 1;
    const char *found = strstr(message, type_end);
    bool has_type = found && found + strlen(type_end) == message + name_length;
    if (!has_type && !is_always_placeless) return;
    if (has_type) memmove(message, message + name_length, strlen(message + name_length) + 1);
    for (size_t i = 0; i < LS_COUNT(trace_starts); i++) {
        char *trace = strstr(message, trace_starts[i]);
        if (trace) *trace = '\0';
    }
    if (strlen(message) > COMPARED_BYTES) message[COMPARED_BYTES] = '\0';
}

static void drop_trace_of(const cJSON *part, bool is_always_placeless) {
    char *message = cJSON_GetStringValue(json_member(part, "error"));
    if (message && cJSON_GetArraySize(part) == 1) drop_trace(message, is_always_placeless);
}

// Only what a job evaluates can have a trace. A step's condition never has a place.
static void drop_traces(const cJSON *jobs) {
    const cJSON *job = NULL;
    const cJSON *run = NULL;
    const cJSON *step = NULL;
    const cJSON *part = NULL;
    cJSON_ArrayForEach(job, jobs) {
        const cJSON *runs = json_member(job, "runs");
        cJSON_ArrayForEach(run, runs) {
            drop_trace_of(json_member(run, "env"), false);
            const cJSON *steps = json_member(run, "steps");
            cJSON_ArrayForEach(step, steps) {
                cJSON_ArrayForEach(part, step) drop_trace_of(part, part == json_member(step, "if"));
            }
        }
    }
}

typedef struct member {
    cJSON *value;
    size_t index; // two keys can be equal, once half a surrogate pair has become U+FFFD
} member;

static int compare_members(const void *left, const void *right) {
    const member *a = left;
    const member *b = right;
    int order = strcmp(a->value->string, b->value->string);
    return order ? order : (a->index > b->index) - (a->index < b->index);
}

static void sort_keys(cJSON *value, ls_arena *arena) {
    size_t count = 0;
    for (cJSON *child = value->child; child; child = child->next, count++) sort_keys(child, arena);
    if (count < 2 || !cJSON_IsObject(value)) return;
    member *members = ls_arena_array(arena, count, sizeof *members);
    for (size_t i = 0; i < count; i++)
        members[i] = (member){cJSON_DetachItemViaPointer(value, value->child), i};
    qsort(members, count, sizeof *members, compare_members);
    for (size_t i = 0; i < count; i++) cJSON_AddItemToArray(value, members[i].value);
}

void workflow_normalize(const request *asked, answer *given, ls_arena *arena) {
    lockstep_text *text = &given->fields[FIELD_TEXT];
    cJSON *jobs = text->data ? json_parse_strictly(*text) : NULL;
    if (!jobs) return;
    if (!asked->op.length) drop_traces(jobs);
    sort_keys(jobs, arena);
    *text = json_compact(jobs, arena);
    cJSON_Delete(jobs);
}
