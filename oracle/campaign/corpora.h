// A fuzzer's corpus: a folder of inputs, each named by its SHA-1, as libFuzzer names them.
#ifndef LOCKSTEP_CAMPAIGN_CORPORA_H
#define LOCKSTEP_CAMPAIGN_CORPORA_H

#include "campaign/target.h"

// Lists of paths end with NULL.

// The files in and below a folder, which need not exist, but for hidden ones.
const char *const *inputs_in(const char *folder, ls_arena *arena);
size_t paths_count(const char *const *paths);
const char *const *paths_by_size(const char *const *paths, ls_arena *arena); // the smallest first

// Where `input` is, or would be, in the corpus.
const char *corpus_path_of(const char *folder, lockstep_text input, ls_arena *arena);

// Makes the folder, and copies in each file that a fuzzer could use. Says why when it fails.
bool corpus_take_in(const char *folder, const char *const *paths);

// These keep a corpus from growing night after night. They return NULL, or what went wrong.

// Keeps the smallest inputs that cover all that was covered in the target. One that crashes it is dropped.
const char *corpus_prune_for_target(const char *folder, const target *of, ls_arena *arena);

// For a corpus with no target: once it is large, distils it (export/distil.h). `op` may be NULL.
const char *corpus_prune_for_hunt(const char *folder, const language *lang, const char *op, ls_arena *arena);

#endif
