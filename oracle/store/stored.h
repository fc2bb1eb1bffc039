// What the stored formats share: recordings, fixtures, known.json and findings.json.
#ifndef LOCKSTEP_STORE_STORED_H
#define LOCKSTEP_STORE_STORED_H

#include "model/json.h"

enum { STORED_FORMAT = 1 };

// NULL, or what is wrong with the "format" of `object`.
static inline const char *stored_check_format_up_to(const cJSON *object, int latest) {
    double format = cJSON_GetNumberValue(json_member(object, "format"));
    if (format > latest) return "its \"format\" is that of a later Lockstep";
    return format >= 1 && format == (int)format ? NULL : "\"format\" is missing, or is not a format version";
}

static inline const char *stored_check_format(const cJSON *object) {
    return stored_check_format_up_to(object, STORED_FORMAT);
}

// A copy of a member that is a name or a sentence, or NULL.
static inline const char *stored_string(const cJSON *object, const char *key, ls_arena *arena) {
    const char *parsed = json_member_string(object, key);
    return parsed ? json_text(parsed, arena).data : NULL;
}

// A member that is a count, or 0.
static inline uint64_t stored_count(const cJSON *object, const char *key) {
    double count = cJSON_GetNumberValue(json_member(object, key));
    return count > 0 && count < 0x1p63 ? (uint64_t)count : 0;
}

#endif
