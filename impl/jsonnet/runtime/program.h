// Source files, and the code compiled from them. Both outlast an evaluation; values do not.
#ifndef LOCKSTEP_JSONNET_RUNTIME_PROGRAM_H
#define LOCKSTEP_JSONNET_RUNTIME_PROGRAM_H

#include "jsonnet/runtime/code.h"
#include "jsonnet/syntax/parser.h"
#include "jsonnet/syntax/place.h"

struct jn_source {
    lockstep_text name;      // in messages
    lockstep_text path;      // where its imports start
    lockstep_text this_file; // std.thisFile
    jast_lines lines;
    const jn_node *code; // NULL until it is compiled
    bool is_passing;     // it serves one evaluation, and is not an import

    // These belong to one evaluation.
    jn_lazy value;
    jn_value std, string;
    bool known_members[JN_STD_BUILTIN_COUNT]; // see jn_look_up

    jn_source *next, *next_in_bucket;
};

// A name in the source. There is one for each spelling, so that most comparisons are of pointers.
typedef struct jn_symbol {
    jn_string string;
    struct jn_variable *variable; // what it means where the compiler is now
    uint32_t stamp;               // the last list in which the compiler saw it
    uint32_t builtin;             // 0 until looked up, then 1 for none, or the index plus 2
} jn_symbol;

// What go-jsonnet's traces say a piece of code is part of.
typedef enum jn_context_kind {
    JN_CONTEXT_NONE,
    JN_CONTEXT_FILE,
    JN_CONTEXT_PLUS,
    JN_CONTEXT_FUNCTION,
    JN_CONTEXT_OBJECT,
    JN_CONTEXT_THUNK,
} jn_context_kind;

typedef struct jn_context {
    jn_source *source;
    const jn_string *name; // NULL if anonymous
    uint32_t parent;
    uint32_t anonymous[3]; // its children without a name, from JN_CONTEXT_FUNCTION on; 0 until needed
    uint8_t kind;
} jn_context;

enum { JN_SOURCE_BUCKETS = 128 };

typedef struct jn_program {
    ls_arena code;  // with the symbols
    ls_arena trees; // of the file being compiled
    ls_arena files;
    jn_symbol **symbols;
    size_t symbol_count, symbol_capacity;
    jn_context *contexts;
    size_t context_count, context_capacity;
    uint32_t stamp;
    size_t imported_bytes, passing_bytes; // of the source that was compiled: kept, and used once
    jn_source *imported, *passing;
    jn_source *buckets[JN_SOURCE_BUCKETS];
} jn_program;

// Uninitialised, and freed with the code.
void *jn_code_allocate(jn_vm *vm, size_t count, size_t item_size);

jn_symbol *jn_intern(jn_vm *vm, lockstep_text text);

// A source for this evaluation only. It borrows the texts.
jn_source *jn_source_passing(jn_vm *vm, lockstep_text name, lockstep_text path, lockstep_text text);

// Asks the importer. On failure it returns NULL, with the importer's message.
jn_source *jn_source_import(jn_vm *vm, lockstep_text from, lockstep_text path, lockstep_text *complaint);

const jast_lines *jn_source_lines(jn_vm *vm, jn_source *source); // with their index

// Sets `source->code`, unless it is set, or returns false with an error that lasts until the next call.
bool jn_compile(jn_vm *vm, jn_source *source, jast_error *error);

// Parses into the program's `trees`.
const jast_node *jn_parse(jn_vm *vm, const jn_source *source, jast_error *error);

// After an evaluation. Code that will not run again is dropped once it outweighs the imports' code.
void jn_program_tidy(jn_vm *vm);

// Between evaluations, these forget every file. The first may keep a little memory for the next.
void jn_program_forget(jn_vm *vm);
void jn_program_free(jn_vm *vm);

#endif
