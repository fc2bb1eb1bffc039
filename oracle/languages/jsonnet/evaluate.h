// The default op of `jsonnet`. The input is the file main.jsonnet, and imports find the request's files
// by their exact names.
#ifndef LOCKSTEP_JSONNET_EVALUATE_H
#define LOCKSTEP_JSONNET_EVALUATE_H

#include "model/language.h"

#include <lockstep/jsonnet.h>

typedef struct jsonnet_engine {
    lockstep_jsonnet *evaluator;
    lockstep_budget budget;
    bool next;
    const request *asked; // whose files are imported
    ls_buffer import_error;
} jsonnet_engine;

// It serves until the engine's next request.
lockstep_jsonnet_importer jsonnet_importer_for(jsonnet_engine *self, const request *asked);

answer jsonnet_evaluate(jsonnet_engine *self, const request *asked, ls_arena *arena);

#endif
