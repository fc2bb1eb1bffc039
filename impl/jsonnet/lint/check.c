// Reports the calls, indices and unary operators that cannot work on any value of their operands' types.
#include "base/go_text.h"
#include "jsonnet/lint/types.h"

enum { INDEXABLE = JLINT_IS_STRING | JLINT_IS_ARRAY | JLINT_IS_OBJECT };

typedef struct checker {
    jlint_graph *graph;
    jlint *linter;
    jlint_file *file;
    const jlint_question *next_question;
} checker;

static const jlint_type *type_of(const checker *self, const jlint_term *term) {
    const jlint_cell *cells = self->graph->cells.items;
    return &self->graph->types.items[cells[cells[term->cell].alias].type];
}

// The message may have been begun already.
__attribute__((format(printf, 3, 4))) static void complain(checker *self, const jlint_term *at,
                                                           const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    ls_buffer_vformat(&self->linter->message, format, arguments);
    va_end(arguments);
    jlint_report(self->linter, LOCKSTEP_JSONNET_PROBLEM_TYPE, self->file, at->range, at->unplaced);
}

// Checks the kind of the term's first child.
static bool expect(checker *self, const jlint_term *term, int kind, const char *complaint) {
    static const char *const words[] = {"a bool",     "a number",  "a string", "a null",
                                        "a function", "an object", "an array"};
    int kinds = type_of(self, term->children[0])->kinds;
    if (kinds & kind) return true;
    ls_buffer *message = &self->linter->message;
    ls_buffer_format(message, "%s it is assumed to be ", complaint);
    for (size_t i = 0; i < LS_COUNT(words); i++)
        if (kinds >> i & 1) ls_buffer_format(message, "%s%s", words[i], kinds >> (i + 1) ? " or " : "");
    complain(self, term, "%s", kinds ? "" : "void");
    return false;
}

static void check_arguments(checker *self, const jlint_term *call, const jlint_variable *parameters,
                            size_t count) {
    jlint_step(self->linter, count);
    size_t stamp = ++self->linter->calls_checked, given = call->count - 1, positional = given;
    while (positional && call->argument_names && call->argument_names[positional - 1]) positional--;
    for (size_t i = 0; i < count; i++) {
        parameters[i].name->accepted_by = stamp;
        if (i < positional) parameters[i].name->received_by = stamp;
    }
    for (size_t i = count; i < positional; i++)
        complain(self, call->children[1 + i],
                 "Too many arguments, there can be at most %zu, but %zu provided", count, positional);
    for (size_t i = positional; i < given; i++) {
        jlint_name *name = call->argument_names[i];
        if (name->received_by == stamp) {
            complain(self, call->children[1 + i], "Argument %.*s already provided",
                     LS_PRINTF_TEXT(name->text));
            return;
        }
        if (name->accepted_by != stamp) {
            complain(self, call->children[1 + i], "function has no parameter %.*s",
                     LS_PRINTF_TEXT(name->text));
            return;
        }
        name->received_by = stamp;
    }
    for (size_t i = 0; i < count; i++) {
        if (parameters[i].optional || parameters[i].name->received_by == stamp) continue;
        complain(self, call, "Missing argument: %.*s", LS_PRINTF_TEXT(parameters[i].name->text));
        return;
    }
}

static void check_call(checker *self, const jlint_term *call) {
    if (!expect(self, call, JLINT_IS_FUNCTION, "Called value must be a function, but")) return;
    const jlint_type *type = type_of(self, call->children[0]);
    uint32_t given = call->count - 1;
    if (type->parameters)
        check_arguments(self, call, type->parameters, type->most_arguments);
    else if (given < type->fewest_arguments)
        complain(self, call, "Too few arguments: got %u, but expected at least %u", given,
                 type->fewest_arguments);
    else if (given > type->most_arguments)
        complain(self, call, "Too many arguments: got %u, but expected at most %u", given,
                 type->most_arguments);
}

// Is it a literal index into an object whose fields are all known?
static bool needs_field(const checker *self, const jlint_term *term) {
    if (term->kind != JLINT_INDEX || term->children[1]->kind != JLINT_STRING) return false;
    const jlint_type *target = type_of(self, term->children[0]);
    return (target->kinds & INDEXABLE) == JLINT_IS_OBJECT && !target->has_other_fields;
}

static void check_index(checker *self, const jlint_term *term) {
    int target = type_of(self, term->children[0])->kinds & INDEXABLE,
        index = type_of(self, term->children[1])->kinds;
    if (!target) {
        complain(self, term, "Indexed value is neither an array nor an object nor a string");
    } else if (!(target & JLINT_IS_OBJECT) && !(index & JLINT_IS_NUMBER)) {
        complain(self, term, "Indexed value is assumed to be %s, but index is not a number",
                 target == JLINT_IS_STRING  ? "a string"
                 : target == JLINT_IS_ARRAY ? "an array"
                                            : "an array or a string");
    } else if (target == JLINT_IS_OBJECT && !(index & JLINT_IS_STRING)) {
        complain(self, term, "Indexed value is assumed to be an object, but index is not a string");
    } else if (!(index & (JLINT_IS_NUMBER | JLINT_IS_STRING))) {
        complain(
            self, term,
            "Index is neither a number (for indexing arrays and string) nor a string (for indexing objects)");
    } else if (needs_field(self, term) && !self->next_question++->answer) {
        ls_buffer_append_string(&self->linter->message, "Indexed object has no field ");
        ls_go_append_quoted(&self->linter->message, term->children[1]->text);
        jlint_report(self->linter, LOCKSTEP_JSONNET_PROBLEM_TYPE, self->file, term->range, false);
    }
}

// The questions about fields are answered together, and check_index takes the answers in the same order.
static void ask_about_fields(checker *self, jlint_terms terms) {
    JLINT_LIST(jlint_question) questions = {0};
    for (size_t i = 0; i < terms.count; i++) {
        const jlint_term *term = terms.items[i];
        if (!needs_field(self, term)) continue;
        JLINT_PUSH(self->linter, questions) =
            (jlint_question){.field_set = type_of(self, term->children[0])->field_set,
                             .selector = jlint_field_selector(self->linter, term->children[1]->text)};
    }
    jlint_answer(self->graph, questions.items, questions.count);
    self->next_question = questions.items;
}

void jlint_check_types(jlint_graph *self, jlint_file *file) {
    checker state = {.graph = self, .linter = self->linter, .file = file};
    jlint_terms terms = jlint_flatten(self->linter, file->root, JLINT_CHILDREN_FIRST);
    ask_about_fields(&state, terms);
    for (size_t i = 0; i < terms.count; i++) {
        const jlint_term *term = terms.items[i];
        if (term->kind == JLINT_CALL)
            check_call(&state, term);
        else if (term->kind == JLINT_INDEX)
            check_index(&state, term);
        else if (term->kind == JLINT_UNARY && term->op == JAST_OP_NOT)
            expect(&state, term, JLINT_IS_BOOLEAN, "Operand is not a boolean,");
        else if (term->kind == JLINT_UNARY)
            expect(&state, term, JLINT_IS_NUMBER, "Operand is not a number,");
    }
    jlint_release(self->linter, terms.items);
}
