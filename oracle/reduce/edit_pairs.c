// Two literals that must match each other, as in `18 == '0x12'`, shrink only together.
#include "base/utf8.h"
#include "model/text.h"
#include "reduce/edits.h"

enum { MAX_LITERALS = 4, MAX_LITERAL_BYTES = 64, MAX_FORMS = 24, MAX_SIMPLEST = 3 };

typedef struct literal {
    const syntax_span *node;
    // Its shorter forms: without its first or last characters, which pair up, and then with little else.
    lockstep_text forms[MAX_FORMS];
    size_t trimmed_count, count;
} literal;

static void add_form(draft *self, literal *into, size_t from, size_t to, const char *suffix) {
    lockstep_text text = syntax_text(into->node, self->text);
    size_t margin = text_is_quoted(text);
    if (into->count == MAX_FORMS || from > to) return;
    ls_buffer form = harness_buffer();
    ls_buffer_append(&form, text.data, margin);
    ls_buffer_append_text(&form, ls_text_slice(text, from, to));
    ls_buffer_append_string(&form, suffix);
    ls_buffer_append(&form, text.data, margin);
    into->forms[into->count++] = arena_take(&self->arena, &form);
}

static void list_forms(draft *self, literal *into) {
    lockstep_text text = syntax_text(into->node, self->text);
    size_t margin = text_is_quoted(text);
    size_t bounds[MAX_LITERAL_BYTES + 1] = {margin};
    size_t count = 0;
    for (; bounds[count] < text.length - margin; count++)
        bounds[count + 1] =
            bounds[count] +
            ls_utf8_decode(text.data + bounds[count], text.length - margin - bounds[count]).length;
    for (size_t cut = 1; cut <= 2 && cut < count; cut++) {
        add_form(self, into, bounds[cut], bounds[count], "");
        add_form(self, into, margin, bounds[count - cut], "");
    }
    into->trimmed_count = into->count;
    for (size_t kept = 1; kept <= 3 && kept < count; kept++) add_form(self, into, margin, bounds[kept], "0");
    for (size_t i = 0; i < count; i++)
        if (!ls_is_alphanumeric(text.data[bounds[i]])) add_form(self, into, bounds[i], bounds[i + 1], "");
}

static void propose_both(draft *self, const literal *one, lockstep_text its_form, const literal *other,
                         lockstep_text other_form) {
    bool is_first = one->node->start < other->node->start;
    const syntax_span *first = is_first ? one->node : other->node;
    const syntax_span *second = is_first ? other->node : one->node;
    ls_buffer both = harness_buffer();
    ls_buffer_append_text(&both, is_first ? its_form : other_form);
    ls_buffer_append_text(&both, ls_text_slice(self->text, first->end, second->start));
    ls_buffer_append_text(&both, is_first ? other_form : its_form);
    propose(self, first->start, second->end, arena_take(&self->arena, &both));
}

static void pair_up(draft *self, const literal *one, const literal *other) {
    const char *const *simplest = texts_of_rule(self->lang->simplest, other->node->rule);
    for (size_t i = 0; i < one->count; i++) {
        for (size_t k = 0; k < MAX_SIMPLEST && simplest[k]; k++)
            propose_both(self, one, one->forms[i], other, ls_text_of(simplest[k]));
        // Both lose their start, or both their end.
        for (size_t k = i % 2; i < one->trimmed_count && k < other->trimmed_count && one < other; k += 2)
            propose_both(self, one, one->forms[i], other, other->forms[k]);
    }
}

void shorten_in_pairs(draft *self) {
    literal literals[MAX_LITERALS];
    size_t count = 0;
    for (size_t i = 0, end = 0; i < self->tree.node_count && count < MAX_LITERALS; i++) {
        const syntax_span *node = &self->tree.nodes[i];
        size_t width = node->end - node->start;
        bool is_leaf = node->after == i + 1 || node[1].end - node[1].start == width;
        if (!(node->flags & SYNTAX_LITERAL) || !is_leaf || node->start < end || width < 2 ||
            width > MAX_LITERAL_BYTES)
            continue;
        end = node->end;
        literals[count] = (literal){.node = node};
        list_forms(self, &literals[count++]);
    }
    for (size_t one = 0; one < count; one++)
        for (size_t other = 0; other < count; other++)
            if (one != other) pair_up(self, &literals[one], &literals[other]);
}
