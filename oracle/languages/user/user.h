// A user's own language: a descriptor that is made at run time from a grammar, a folder with a
// `language.json`, or a folder of samples. See docs/any-language.md.
#ifndef LOCKSTEP_LANGUAGES_USER_USER_H
#define LOCKSTEP_LANGUAGES_USER_USER_H

#include "sides/side.h"

extern const language_loader users_languages;

// The side `grammar`.
extern const side_kind grammar_side;

#endif
