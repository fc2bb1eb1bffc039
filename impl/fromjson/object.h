// Building objects in the ways that only the readers need.
#ifndef FROMJSON_OBJECT_H
#define FROMJSON_OBJECT_H

#include "lockstep/fromjson.h"

typedef enum fromjson_repeats { FROMJSON_LAST_WINS, FROMJSON_FIRST_WINS } fromjson_repeats;

// As lockstep_value_object, with a choice of which value a repeated key takes.
bool fromjson_object(lockstep_arena *arena, const lockstep_member *members, size_t count, lockstep_keys keys,
                     fromjson_repeats repeats, lockstep_value *out);

// Room for an object with the very keys of the one whose `count` members are `model`. The caller fills in the
// members. NULL if memory runs out.
lockstep_member *fromjson_members_like(lockstep_arena *arena, const lockstep_member *model, size_t count);

#endif
