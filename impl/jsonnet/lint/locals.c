// The checks that need no types: variables that are never used, and locals that are defined by themselves.
#include "jsonnet/lint/linter.h"

void jlint_find_unused(jlint *self, jlint_file *file) {
    jlint_terms terms = jlint_flatten(self, file->root, JLINT_DECLARATION_ORDER);
    for (size_t i = 0; i < terms.count; i++) {
        const jlint_term *term = terms.items[i];
        for (size_t n = 0; jlint_has_locals(term) && n < term->scope.count; n++) {
            const jlint_variable *variable = &term->scope.variables[n];
            if (variable->used) continue;
            ls_buffer_format(&self->message, "Unused variable: %.*s", LS_PRINTF_TEXT(variable->name->text));
            jlint_report(self, LOCKSTEP_JSONNET_PROBLEM_UNUSED, file, variable->range, variable->unplaced);
        }
    }
    jlint_release(self, terms.items);
}

// How many of the first children may be evaluated at once, in the term's own scope?
static size_t count_eager(const jlint_term *term) {
    switch (term->kind) {
    case JLINT_ARRAY:
    case JLINT_FUNCTION:
    case JLINT_LOCAL: return 0;
    case JLINT_CALL: return 1;
    case JLINT_OBJECT: return jlint_field_count(term);
    default: return term->count;
    }
}

// Follows the variables of `local` from one of their values, and returns the first use of one that this
// search has met before. As in the reference, that includes the second `a` of `local a = 1, b = a + a`.
static const jlint_term *search(jlint *self, const jlint_term *local, size_t number) {
    JLINT_PUSH(self, self->pending) = local->children[number];
    while (self->pending.count) {
        jlint_step(self, 1);
        const jlint_term *term = self->pending.items[--self->pending.count];
        for (size_t i = count_eager(term); i--;) JLINT_PUSH(self, self->pending) = term->children[i];
        if (term->kind != JLINT_VARIABLE || term->variable->owner != local) continue;
        if (term->variable->first_search == number) {
            self->pending.count = 0;
            return term;
        }
        if (term->variable->first_search) continue;
        term->variable->first_search = number;
        JLINT_PUSH(self, self->pending) = term->variable->value;
    }
    return NULL;
}

void jlint_find_loops(jlint *self, jlint_file *file) {
    for (size_t i = 0; i < file->terms.count; i++) {
        const jlint_term *local = file->terms.items[i], *use = NULL;
        for (size_t number = 1; local->kind == JLINT_LOCAL && number < local->count && !use; number++)
            use = search(self, local, number);
        if (!use) continue;
        ls_buffer_append_string(&self->message, "Endless loop in local definition");
        jlint_report(self, LOCKSTEP_JSONNET_PROBLEM_LOOP, file, use->range, false);
    }
}
