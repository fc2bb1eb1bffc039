// A recording: an oracle's answers, as gzip JSON Lines. docs/formats.md describes it.
#ifndef LOCKSTEP_STORE_RECORDING_H
#define LOCKSTEP_STORE_RECORDING_H

#include "store/corpus.h"

enum { RECORDING_MAX_BYTES = 256 << 20 }; // once inflated

typedef struct recording_header {
    const char *oracle;
    const char *version, *runtime; // may be NULL
    bool is_text_only;             // the oracle was a plain command
    uint64_t case_count;           // once read: of all languages
} recording_header;

// Its name in a language's corpus. `op` may be empty.
const char *recording_name(const char *oracle, lockstep_text op, ls_arena *arena);

// Adds the cases of the corpus's language. A file without a header is taken to hold the reference's answers
// with the shipped context, and may leave answers out. `header` may be NULL; its strings are in the corpus.
bool recording_read(const char *path, corpus *into, recording_header *header);

// Every case has an answer. The same cases, in any order, give the same bytes.
bool recording_write(const char *path, const recording_header *header, const corpus *cases);

#endif
