#include "jsonnet/lint/linter.h"

// Locals, then asserts if the order has them, then each field's name and value together.
static size_t nth_of_object(const jlint_term *object, jlint_order order, size_t n) {
    size_t fields = jlint_field_count(object);
    bool declares = order == JLINT_DECLARATION_ORDER;
    size_t before_fields = object->scope.count + (declares ? object->scope.asserts : 0);
    if (n < before_fields) return 2 * fields + n;
    n -= before_fields;
    return n / 2 + (n % 2 != declares ? fields : 0);
}

// Which child is the nth to be visited?
static size_t nth(const jlint_term *term, jlint_order order, size_t n) {
    if (order == JLINT_PARENTS_FIRST) return n;
    if (order == JLINT_CHILDREN_FIRST) return term->count - 1 - n; // and the whole list is then reversed
    if (term->kind == JLINT_OBJECT) return nth_of_object(term, order, n);
    bool body_is_last =
        term->kind == JLINT_LOCAL || (term->kind == JLINT_FUNCTION && order == JLINT_DECLARATION_ORDER);
    return body_is_last ? (n + 1) % term->count : n;
}

jlint_terms jlint_flatten(jlint *self, jlint_term *root, jlint_order order) {
    jlint_terms list = {0};
    JLINT_PUSH(self, self->pending) = root;
    while (self->pending.count) {
        jlint_step(self, 1);
        jlint_term *term = self->pending.items[--self->pending.count];
        JLINT_PUSH(self, list) = term;
        size_t count = term->count;
        if (term->kind == JLINT_OBJECT && order == JLINT_DECLARATION_ORDER) count += term->scope.asserts;
        while (count--) JLINT_PUSH(self, self->pending) = term->children[nth(term, order, count)];
    }
    for (size_t low = 0, high = list.count - 1; order == JLINT_CHILDREN_FIRST && low < high; low++, high--) {
        jlint_term *held = list.items[low];
        list.items[low] = list.items[high];
        list.items[high] = held;
    }
    return list;
}
