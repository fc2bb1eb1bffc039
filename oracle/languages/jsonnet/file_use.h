// What a Jsonnet case would take from a real file system.
#ifndef LOCKSTEP_LANGUAGES_JSONNET_FILE_USE_H
#define LOCKSTEP_LANGUAGES_JSONNET_FILE_USE_H

#include "model/language.h"

file_use jsonnet_file_use(const request *asked);

#endif
