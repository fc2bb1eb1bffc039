#include "model/compare.h"

#include <stdlib.h>

static const char *const verdict_names[] = {"agreed", "skipped", "message", "value",
                                            "status", "timeout", "crash",   "flaky"};
static const char *const level_names[] = {"status", "value", "message"};

const char *verdict_name(verdict self) {
    return verdict_names[self];
}

const char *level_name(compare_level self) {
    return level_names[self];
}

bool class_named(const char *name, verdict *out) {
    for (*out = VERDICT_MESSAGE; name && *out <= VERDICT_FLAKY; ++*out)
        if (strcmp(name, verdict_names[*out]) == 0) return true;
    return false;
}

bool level_named(const char *name, compare_level *out) {
    for (*out = COMPARE_STATUS; name && *out <= COMPARE_MESSAGE; ++*out)
        if (strcmp(name, level_names[*out]) == 0) return true;
    return false;
}

answer answer_normalized(const language *lang, const request *asked, const answer *given, ls_arena *scratch) {
    answer normal = *given;
    if (lang->normalize && given->status <= ANSWER_ERROR) lang->normalize(asked, &normal, scratch);
    return normal;
}

static int compare_keys(const void *a, const void *b) {
    return strcmp((*(const cJSON *const *)a)->string, (*(const cJSON *const *)b)->string);
}

static const cJSON **items_of(const cJSON *container, size_t count, ls_arena *scratch) {
    const cJSON **items = ls_arena_array(scratch, count, sizeof(const cJSON *));
    size_t at = 0;
    for (const cJSON *item = container->child; item; item = item->next) items[at++] = item;
    if (cJSON_IsObject(container)) qsort((void *)items, count, sizeof(const cJSON *), compare_keys);
    return items;
}

// cJSON_Compare takes neighbouring doubles for equal, and its time doubles with each level of objects.
static bool same_value(const cJSON *a, const cJSON *b, ls_arena *scratch) {
    size_t count = (size_t)cJSON_GetArraySize(a);
    if (a->type != b->type || count != (size_t)cJSON_GetArraySize(b)) return false;
    if (count == 0) return ls_text_equal(json_compact(a, scratch), json_compact(b, scratch));
    const cJSON **ours = items_of(a, count, scratch);
    const cJSON **theirs = items_of(b, count, scratch);
    for (size_t i = 0; i < count; i++)
        if ((cJSON_IsObject(a) && compare_keys(&ours[i], &theirs[i]) != 0) ||
            !same_value(ours[i], theirs[i], scratch))
            return false;
    return true;
}

static bool is_with_line_end(lockstep_text longer, lockstep_text shorter) {
    return longer.length == shorter.length + 1 && ls_text_starts_with(longer, shorter) &&
           longer.data[shorter.length] == '\n';
}

// A command ends its output with a line break, and lays JSON out as it likes. But where an answer has a
// kind, its text is a string form, in which 1E+15 and 1000000000000000 are not the same.
static bool same_output(const answer *a, const answer *b, ls_arena *scratch) {
    lockstep_text ours = a->fields[FIELD_TEXT];
    lockstep_text theirs = b->fields[FIELD_TEXT];
    if (ls_text_equal(ours, theirs) || is_with_line_end(ours, theirs) || is_with_line_end(theirs, ours))
        return true;
    cJSON *our_value = json_parse_strictly(ours);
    bool is_string_form = a->fields[FIELD_KIND].data || b->fields[FIELD_KIND].data;
    bool is_json = our_value && (!is_string_form || cJSON_IsArray(our_value) || cJSON_IsObject(our_value));
    cJSON *their_value = is_json ? json_parse_strictly(theirs) : NULL;
    bool same = their_value && same_value(our_value, their_value, scratch);
    cJSON_Delete(our_value);
    cJSON_Delete(their_value);
    return same;
}

static bool is_uncompared(answer_status status) {
    return status == ANSWER_UNSUPPORTED || status == ANSWER_LIMIT || status == ANSWER_UNRECORDED;
}

static verdict compare_fields(compare_level level, const answer *a, const answer *b) {
    answer_field end = level == COMPARE_MESSAGE ? FIELD_COUNT : FIELD_STAGE;
    for (answer_field field = 0; field < end; field++)
        if (field_differs(a, b, field)) return field < FIELD_STAGE ? VERDICT_VALUE : VERDICT_MESSAGE;
    return VERDICT_AGREED;
}

verdict compare_answers(const comparison *how, const request *asked, const answer *a, const answer *b,
                        ls_arena *scratch) {
    if (is_uncompared(a->status) || is_uncompared(b->status)) return VERDICT_SKIPPED;
    if (a->status == ANSWER_CRASH || b->status == ANSWER_CRASH) return VERDICT_CRASH;
    if (a->status == ANSWER_TIMEOUT || b->status == ANSWER_TIMEOUT)
        return a->status == b->status ? VERDICT_SKIPPED : VERDICT_TIMEOUT;
    if (a->status != b->status) return VERDICT_STATUS;
    if (how->level == COMPARE_STATUS) return VERDICT_AGREED;
    if (how->is_text_only)
        return a->status == ANSWER_ERROR || same_output(a, b, scratch) ? VERDICT_AGREED : VERDICT_VALUE;
    if (compare_fields(how->level, a, b) == VERDICT_AGREED) return VERDICT_AGREED;
    answer ours = answer_normalized(how->lang, asked, a, scratch);
    answer theirs = answer_normalized(how->lang, asked, b, scratch);
    return compare_fields(how->level, &ours, &theirs);
}
