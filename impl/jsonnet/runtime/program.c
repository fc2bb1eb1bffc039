// Keeps sources, symbols and compiled code.
#include "jsonnet/runtime/vm.h"

enum { FIRST_SYMBOLS = 128, TOLERATED_BYTES = 64 << 10, PASSING_OVERHEAD = 64 };

void *jn_code_allocate(jn_vm *vm, size_t count, size_t item_size) {
    return jn_granted(vm, ls_arena_array(&vm->program.code, count, item_size));
}

// ---- Symbols ----

static void grow_symbols(jn_vm *vm) {
    jn_program *program = &vm->program;
    size_t capacity = program->symbol_capacity ? program->symbol_capacity * 4 : FIRST_SYMBOLS;
    jn_symbol **table = jn_granted(vm, ls_allocate(&vm->meter, capacity * sizeof(jn_symbol *)));
    memset(table, 0, capacity * sizeof(jn_symbol *));
    for (size_t i = 0; i < program->symbol_capacity; i++) {
        if (!program->symbols[i]) continue;
        size_t at = program->symbols[i]->string.hash & (capacity - 1);
        while (table[at]) at = (at + 1) & (capacity - 1);
        table[at] = program->symbols[i];
    }
    ls_free(&vm->meter, program->symbols, program->symbol_capacity * sizeof(jn_symbol *));
    program->symbols = table;
    program->symbol_capacity = capacity;
}

jn_symbol *jn_intern(jn_vm *vm, lockstep_text text) {
    jn_program *program = &vm->program;
    if (program->symbol_count * 2 >= program->symbol_capacity) grow_symbols(vm);
    uint32_t hash = jn_hash_text(vm, text);
    size_t mask = program->symbol_capacity - 1;
    size_t at = hash & mask;
    for (jn_symbol *known = NULL; (known = program->symbols[at]); at = (at + 1) & mask)
        if (known->string.hash == hash && ls_text_equal(jn_text(&known->string), text)) return known;

    jn_symbol *symbol = jn_code_allocate(vm, 1, sizeof *symbol + text.length);
    jn_cell cell = {JN_KIND_STRING, true, false, 0, (uint32_t)text.length};
    *symbol = (jn_symbol){.string = {.cell = cell, .hash = hash, .data = (const char *)(symbol + 1)}};
    if (text.length) memcpy(symbol + 1, text.data, text.length);
    program->symbol_count++;
    return program->symbols[at] = symbol;
}

// ---- Sources ----

jn_source *jn_source_passing(jn_vm *vm, lockstep_text name, lockstep_text path, lockstep_text text) {
    jn_program *program = &vm->program;
    program->passing_bytes += text.length + PASSING_OVERHEAD;
    jn_source *source = jn_code_allocate(vm, 1, sizeof *source);
    *source =
        (jn_source){.name = name, .path = path, .this_file = path, .lines.text = text, .is_passing = true};
    source->next = program->passing;
    return program->passing = source;
}

static lockstep_text keep_text(jn_vm *vm, lockstep_text text) {
    lockstep_text copy = ls_arena_text(&vm->program.files, text);
    jn_granted(vm, (void *)copy.data);
    return copy;
}

typedef struct import_request {
    lockstep_text from, path;
    lockstep_jsonnet_import found;
} import_request;

static jn_value ask_importer(jn_vm *vm, void *context, jn_value unused) {
    (void)unused;
    import_request *asked = context;
    const lockstep_jsonnet_importer *importer = &vm->options.importer;
    if (!importer->import) asked->found.error = LS_TEXT("imports are not available");
    return jn_boolean(importer->import &&
                      importer->import(importer->context, asked->from, asked->path, &asked->found));
}

jn_source *jn_source_import(jn_vm *vm, lockstep_text from, lockstep_text path, lockstep_text *complaint) {
    import_request asked = {from, path, .found.error = LS_TEXT("")};
    bool is_found = jn_as_boolean(jn_on_callers_stack(vm, ask_importer, &asked));
    lockstep_jsonnet_import found = asked.found;
    if (!is_found) {
        if (!found.error.length) jn_stop(vm, LOCKSTEP_STOP_OUT_OF_MEMORY);
        *complaint = found.error;
        return NULL;
    }
    jn_program *program = &vm->program;
    jn_source **bucket = &program->buckets[jn_hash_text(vm, found.found_at) % JN_SOURCE_BUCKETS];
    for (jn_source *known = *bucket; known; known = known->next_in_bucket)
        if (ls_text_equal(known->path, found.found_at)) return known;

    jn_step(vm, 1 + found.contents.length / JN_BYTES_PER_STEP);
    jn_source *source = jn_granted(vm, LS_ARENA_NEW(&program->files, jn_source));
    source->name = source->path = source->this_file = keep_text(vm, found.found_at);
    source->lines.text = keep_text(vm, found.contents);
    source->next = program->imported;
    source->next_in_bucket = *bucket;
    return program->imported = *bucket = source;
}

const jast_lines *jn_source_lines(jn_vm *vm, jn_source *source) {
    if (!jast_lines_index(&source->lines, source->is_passing ? &vm->program.code : &vm->program.files))
        jn_stop(vm, LOCKSTEP_STOP_NONE);
    return &source->lines;
}

static void drop_code(jn_vm *vm) {
    jn_program *program = &vm->program;
    ls_arena_reset(&program->code);
    if (program->symbol_capacity > FIRST_SYMBOLS * 4) {
        ls_free(&vm->meter, program->symbols, program->symbol_capacity * sizeof(jn_symbol *));
        program->symbols = NULL;
        program->symbol_capacity = 0;
    }
    if (program->symbols) memset(program->symbols, 0, program->symbol_capacity * sizeof(jn_symbol *));
    program->symbol_count = program->context_count = 0;
    program->imported_bytes = program->passing_bytes = 0;
    program->stamp = 0;
    for (jn_source *source = program->imported; source; source = source->next) source->code = NULL;
}

void jn_program_tidy(jn_vm *vm) {
    jn_program *program = &vm->program;
    program->passing = NULL;
    for (jn_source *source = program->imported; source; source = source->next) {
        source->this_file = source->path;
        source->value.bits = source->std.bits = source->string.bits = 0;
        memset(source->known_members, 0, sizeof source->known_members);
    }
    // A stop may have left the compiler half way.
    if (vm->meter.stop || !program->imported_bytes ||
        program->passing_bytes > program->imported_bytes + TOLERATED_BYTES)
        drop_code(vm);
}

void jn_program_forget(jn_vm *vm) {
    jn_program *program = &vm->program;
    if (program->imported || program->code.chunk_size > TOLERATED_BYTES ||
        program->trees.chunk_size > TOLERATED_BYTES)
        jn_program_free(vm);
}

void jn_program_free(jn_vm *vm) {
    jn_program *program = &vm->program;
    ls_arena_free(&program->code);
    ls_arena_free(&program->trees);
    ls_arena_free(&program->files);
    ls_free(&vm->meter, program->symbols, program->symbol_capacity * sizeof(jn_symbol *));
    ls_free(&vm->meter, program->contexts, program->context_capacity * sizeof *program->contexts);
    ls_arena empty = ls_arena_make(&vm->meter);
    *program = (jn_program){.code = empty, .trees = empty, .files = empty};
}
