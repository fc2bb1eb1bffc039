// The corpus readers. table.c lists them.
#ifndef LOCKSTEP_PROJECTS_READERS_H
#define LOCKSTEP_PROJECTS_READERS_H

#include "harness/corpus.h"

extern const corpus_reader workflow_reader, jsonnet_reader;

bool claims_yaml(const char *path, bool is_folder);

#endif
