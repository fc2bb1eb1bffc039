// Fills in what a user's files say of a language: its name, grammar, seeds, file ending and so on.
#ifndef LOCKSTEP_LANGUAGES_USER_SETTINGS_H
#define LOCKSTEP_LANGUAGES_USER_SETTINGS_H

#include "model/language.h"

#define SETTINGS_FILE "language.json"

// From the files at `into->path`. The texts go to `arena`. Returns NULL, or what is wrong and where.
const char *settings_read(language *into, ls_arena *arena);

// From what language_write stored, for a language whose files are not at hand. False if that is damaged.
bool settings_restore(language *into, const char *name, const cJSON *stored, ls_arena *arena);

#endif
