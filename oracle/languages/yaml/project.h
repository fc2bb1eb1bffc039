// YAML files in a project.
#ifndef LOCKSTEP_LANGUAGES_YAML_PROJECT_H
#define LOCKSTEP_LANGUAGES_YAML_PROJECT_H

#include "store/corpus.h"

extern const corpus_reader yaml_reader;

bool claims_yaml(const char *path, bool is_folder);

#endif
