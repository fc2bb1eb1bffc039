// Digests that are stored, and so must never change: the first 64 bits of SHA-256.
#ifndef LOCKSTEP_MODEL_DIGEST_H
#define LOCKSTEP_MODEL_DIGEST_H

#include "model/language.h"

uint64_t digest_text(lockstep_text text);

// Of a request and two answers. A crash or a timeout counts by its status alone.
uint64_t digest_case(const language *lang, const request *asked, const answer *first, const answer *second);

#endif
