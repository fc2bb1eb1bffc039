// Reading files, and everything that they import.
#include "jsonnet/lint/linter.h"
#include "jsonnet/syntax/parser.h"

// Real programs take a few steps for each byte. Inference can take the square of that, or more.
enum { ALLOWANCE_PER_BYTE = 64 };

static uint32_t offset_of(const jlint_file *file, size_t line, size_t column) {
    return file->lines.starts[line - 1] + (uint32_t)column - 1;
}

// The evaluator decides what is a static error, and which of several comes first.
static bool is_well_formed(jlint *self, jlint_file *file) {
    const lockstep_jsonnet_lint_options *options = &self->options;
    if (!self->checker)
        self->checker = lockstep_jsonnet_new(&(lockstep_jsonnet_options){
            .allocator = options->allocator, .budget = options->budget, .next = options->next});
    if (!self->checker) jlint_stop(self, LOCKSTEP_STOP_OUT_OF_MEMORY);
    const lockstep_jsonnet_result *result =
        lockstep_jsonnet_check(self->checker, file->path->text, file->lines.text);
    if (result->status == LOCKSTEP_JSONNET_OK) return true;
    if (result->status == LOCKSTEP_JSONNET_STOPPED) jlint_stop(self, result->stop);
    lockstep_jsonnet_range range = result->frames[0].range;
    file->error = jlint_copy(self, &self->arena, result->message);
    file->error_range = (jast_range){offset_of(file, range.line, range.column),
                                     offset_of(file, range.end_line, range.end_column)};
    return false;
}

jlint_file *jlint_add_file(jlint *self, lockstep_text path, lockstep_text source) {
    if (source.length > INT32_MAX) jlint_stop(self, LOCKSTEP_STOP_BYTES);
    self->allowance += (uint64_t)ALLOWANCE_PER_BYTE * source.length;
    jlint_file *file = jlint_allocate(self, 1, sizeof *file);
    file->path = jlint_intern(self, path);
    file->path->file = file;
    file->lines.text = source.data ? source : LS_TEXT("");
    if (!jast_lines_index(&file->lines, &self->arena)) jlint_stop(self, LOCKSTEP_STOP_OUT_OF_MEMORY);
    if (!is_well_formed(self, file)) return file;
    lockstep_jsonnet_forget_imports(self->checker); // and with them its copy of the tree

    jast_error error;
    const jast_node *tree = jast_parse(&self->tree, (jast_source){path, source, self->options.next},
                                       self->meter.budget.max_depth, &error);
    if (!tree) jlint_stop(self, LOCKSTEP_STOP_OUT_OF_MEMORY);
    file->root = jlint_lower(self, source, tree);
    ls_arena_reset(&self->tree);
    file->terms = jlint_flatten(self, file->root, JLINT_PARENTS_FIRST);
    JLINT_PUSH(self, self->programs) = file;
    return file;
}

// Returns the file of an import of code, or NULL, after reporting any problem.
static jlint_file *resolve(jlint *self, jlint_file *from, const jlint_term *import) {
    lockstep_jsonnet_importer importer = self->options.importer;
    lockstep_jsonnet_import found = {.error = LS_TEXT_INIT("there is no importer")};
    if (importer.import) found.error = (lockstep_text){0};
    if (!importer.import ||
        !importer.import(importer.context, from->path->text, import->import.path->text, &found)) {
        if (!found.error.length) jlint_stop(self, LOCKSTEP_STOP_OUT_OF_MEMORY);
        ls_buffer_append_text(&self->message, found.error);
        jlint_report(self, LOCKSTEP_JSONNET_PROBLEM_IMPORT, from, import->range, false);
        return NULL;
    }
    if (import->import_kind != JAST_IMPORT) return NULL;

    lockstep_text path = jlint_copy(self, &self->arena, found.found_at);
    jlint_file *file = jlint_intern(self, path)->file;
    if (!file || (file->is_given && !ls_text_equal(file->lines.text, found.contents)))
        file = jlint_add_file(self, path, jlint_copy(self, &self->arena, found.contents));
    if (file->root) return file;
    jast_append_place(&self->message, path, &file->lines, file->error_range);
    ls_buffer_append_byte(&self->message, ' ');
    ls_buffer_append_text(&self->message, file->error);
    jlint_report(self, LOCKSTEP_JSONNET_PROBLEM_IMPORT, from, import->range, false);
    return NULL;
}

// Depth first, and without recursion, since files may import each other in a chain of any length.
void jlint_follow_imports(jlint *self, jlint_file *file) {
    file->imports_followed = true;
    while (file) {
        if (file->next_term == file->terms.count) {
            file = file->importer;
            continue;
        }
        jlint_term *term = file->terms.items[file->next_term++];
        if (term->kind != JLINT_IMPORT) continue;
        jlint_file *imported = term->import.file = resolve(self, file, term);
        if (!imported || imported->imports_followed) continue;
        imported->imports_followed = true;
        imported->importer = file;
        file = imported;
    }
}
