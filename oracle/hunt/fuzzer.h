// A fuzzer child of a hunt: libFuzzer or AFL++ around the instrumented C engine.
//
// The child queues each fresh input, with the engine's answer, in memory that it shares with this
// process, and sleeps while the queue is long. Nothing here blocks but fuzzer_stop. One thread at a time.
#ifndef LOCKSTEP_HUNT_FUZZER_H
#define LOCKSTEP_HUNT_FUZZER_H

#include "model/language.h"

typedef enum fuzzer_engine { FUZZER_LIBFUZZER, FUZZER_AFL } fuzzer_engine;

// Their names, and the NAME=VALUE settings that afl-fuzz always gets. Both end with NULL.
extern const char *const fuzzer_engine_names[], *const afl_environment[];

typedef enum fuzzer_mode {
    FUZZER_STRUCTURED, // the grammar's mutator and generator
    FUZZER_BYTES,      // the engine's own byte mutations, with the dictionary
    FUZZER_GENERATE,   // the generator alone
} fuzzer_mode;

// fuzzer_start copies what it needs.
typedef struct fuzzer_setup {
    fuzzer_engine engine;
    fuzzer_mode mode;
    const language *language;
    const char *op; // NULL for the default
    bool next;
    lockstep_text context;
    uint64_t seed; // give each child of a hunt its own
    // A folder of cases in their text form, made if need be. The child starts from it and adds to it.
    // Children may share one.
    const char *corpus;
    size_t max_length;   // 0 is 24,000 bytes
    const char *without; // grammar features to leave out, with commas between; may be NULL
    const char *folder;  // where the hunter programs are; NULL is beside this program
} fuzzer_setup;

// Valid until the next call of fuzzer_next.
typedef struct fuzzer_case {
    lockstep_text text; // the text form
    request asked;      // with the setup's `op`
    // The C engine's. It is ANSWER_CRASH or ANSWER_TIMEOUT if the child died on this input; the child
    // has then been restarted, and will not run it again.
    answer given;
} fuzzer_case;

typedef enum fuzzer_state {
    FUZZER_CASE,
    FUZZER_EMPTY,  // nothing yet: call again within FUZZER_POLL_MILLISECONDS
    FUZZER_FAILED, // for good: see fuzzer_failure
} fuzzer_state;

enum { FUZZER_POLL_MILLISECONDS = 2 };

typedef struct fuzzer_progress {
    uint64_t runs;    // of the C engine, with the inputs that were not worth asking about
    uint64_t limited; // fresh inputs that were not queued because it answered `limit` or `unsupported`
    size_t edges;     // covered
    size_t corpus_size;
} fuzzer_progress;

typedef struct fuzzer fuzzer;

// Never NULL: a failure to start shows in the first fuzzer_next.
fuzzer *fuzzer_start(const fuzzer_setup *setup);

// Only inputs worth asking about arrive: no duplicates, none that the C engine could not answer, and
// (but for FUZZER_BYTES) no more rejected inputs than accepted ones.
fuzzer_state fuzzer_next(fuzzer *self, fuzzer_case *out);

// A sentence that says what is wrong and what to do.
const char *fuzzer_failure(const fuzzer *self);

// Hands back a case, in its text form, whose outcomes were a new combination. It joins the corpus even if
// it covers nothing new. Each call writes a file, and those past the first 8,192 do nothing.
void fuzzer_favor(fuzzer *self, lockstep_text text);

fuzzer_progress fuzzer_read_progress(fuzzer *self);

// Removes what the children of a run that was killed left beside their corpus, which is in `folder`.
void fuzzer_sweep(const char *folder);

// Ends the child, and frees `self`. The child also ends if this process dies.
void fuzzer_stop(fuzzer *self);

#endif
