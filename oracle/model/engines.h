// The names of Lockstep's own engines, and the oracles that they follow. Nothing else spells these names: an
// open side tells what it is by its members (sides/side.h), and a stored name is looked up here.
#ifndef LOCKSTEP_MODEL_ENGINES_H
#define LOCKSTEP_MODEL_ENGINES_H

#include "model/language.h"

#define ENGINE_NAME "c"
#define NEXT_ENGINE_NAME "c-next"

bool is_engine_name(const char *name);

// The oracle that the engine `name` follows in `lang`. NULL if `name` is no engine, or `lang` lacks it.
const char *oracle_followed_by(const language *lang, const char *name);

// The engine that follows `oracle` in `lang`, and so can stand in for it; or NULL.
const char *engine_following(const language *lang, const char *oracle);

// The oracle that the implementation `name` is held to unless the user names another; NULL if there is none.
const char *reference_for(const language *lang, const char *name);

// Whether `identity` is the oracle whose answer is right. Never, in a language that has none.
bool is_reference_name(const language *lang, const char *identity);

#endif
