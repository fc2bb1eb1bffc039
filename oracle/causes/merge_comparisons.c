// One truth value shows little of how two operands compare, so each pair is seen through every operator.
// One operand changes at a time, and only a little.
#include "causes/generalise.h"
#include "causes/indifference.h"
#include "causes/merge_walk.h"
#include "model/text.h"

enum { MAX_OPERATORS = 8, OTHER_CHARACTERS = 4, NEIGHBOURS = 3, LEAST_WORD_BYTES = 5 };

typedef struct comparing {
    walk *path;
    lockstep_text operands[2];
    const char *rule;                       // of those
    lockstep_text operators[MAX_OPERATORS]; // the grammar's that make a truth value of them
    size_t operator_count;
} comparing;

static observation *compared(const walk *path, lockstep_text left, lockstep_text mark, lockstep_text right) {
    ls_buffer text = harness_buffer();
    ls_buffer_append_text(&text, left);
    ls_buffer_append_text(&text, mark);
    ls_buffer_append_text(&text, right);
    observation *seen = walk_edited(path, 0, path->from->lines.text.length, ls_buffer_text(&text));
    ls_buffer_free(&text);
    return seen;
}

static bool is_truth(const answer *given) {
    lockstep_text text = given->fields[FIELD_TEXT];
    return given->status == ANSWER_OK &&
           (ls_text_starts_with(text, LS_TEXT("true")) || ls_text_starts_with(text, LS_TEXT("false")));
}

// An odd string beside a number is converted before any operator sees it.
static bool has_odd_operand(const comparing *self) {
    return text_is_quoted(self->operands[0]) != text_is_quoted(self->operands[1]) &&
           !is_simplest_text(self->path->oracle->lang, self->operands[text_is_quoted(self->operands[1])]);
}

static bool read_comparison(comparing *self) {
    const syntax *tree = &self->path->from->tree;
    lockstep_text input = self->path->from->lines.text;
    size_t left = 0;
    while (left < tree->node_count && tree->nodes[left].end == input.length) left++;
    if (left == tree->node_count || tree->nodes[left].after == tree->node_count) return false;
    const syntax_span *parts[] = {&tree->nodes[left], &tree->nodes[tree->nodes[left].after]};
    if (parts[0]->start != 0 || parts[1]->end != input.length) return false;
    for (size_t i = 0; i < 2; i++) self->operands[i] = syntax_text(parts[i], input);
    self->rule = parts[0]->rule;
    if (self->path->is_for_accepted && !has_odd_operand(self)) {
        self->operators[self->operator_count++] = ls_text_slice(input, parts[0]->end, parts[1]->start);
        return true;
    }
    text_list words = self->path->known->words;
    for (size_t i = 0; i < words.count && self->operator_count < MAX_OPERATORS; i++)
        if (is_token_of_kind(words.items[i], ELEMENT_MARK) &&
            is_truth(probe_expected(self->path->oracle, compared(self->path, self->operands[0],
                                                                 words.items[i], self->operands[1]))))
            self->operators[self->operator_count++] = words.items[i];
    return true;
}

// A string beside a number is converted, and beside a string compared, so an operand stays one or the other.
static void try_operand(comparing *self, size_t which, lockstep_text text) {
    if (text_is_quoted(text) != text_is_quoted(self->operands[which])) return;
    for (size_t i = 0; i < self->operator_count; i++) {
        walk_add_step(self->path, compared(self->path, text, self->operators[i], self->operands[!which]));
        walk_add_step(self->path, compared(self->path, self->operands[!which], self->operators[i], text));
    }
}

// The one that is not plain is likely what the fault needs, and then its partner may be of any sort.
static void try_simplest(comparing *self, size_t which) {
    const language *lang = self->path->oracle->lang;
    const char *sort = literal_sort(self->operands[which]);
    bool is_partner = !is_simplest_text(lang, self->operands[!which]);
    for (const char *const *text = texts_of_rule(lang->simplest, self->rule); *text; text++)
        if (is_partner ? !literal_is_word(ls_text_of(*text))
                       : literal_sort(ls_text_of(*text)) == sort && !literal_is_word(self->operands[which]))
            try_operand(self, which, ls_text_of(*text));
}

// A word has too many mixtures of cases to try, so only those that other forms have.
static void try_other_cases(comparing *self, size_t which) {
    if (self->operands[which].length < LEAST_WORD_BYTES) return;
    const catalogue *known = self->path->known;
    for (const form *next = known->forms.items; next < LIST_END(&known->forms); next++)
        for (size_t i = 0; i < next->lines.elements.count && next->shape.fails.how == DIFFERENCE_TRUTH; i++)
            if (text_equal_in_any_case(self->operands[which], outline_text(&next->lines, i)))
                try_operand(self, which, outline_text(&next->lines, i));
}

void step_in_comparison(walk *self) {
    comparing job = {self, .rule = NULL};
    if (!read_comparison(&job)) return;
    ls_arena *arena = &self->oracle->arena;
    try_operand(&job, 0, job.operands[0]);
    for (size_t which = 0; which < 2; which++) {
        lockstep_text operand = job.operands[which];
        try_simplest(&job, which);
        for (size_t i = 0; i < OTHER_CHARACTERS; i++)
            if (text_is_quoted(operand))
                try_operand(&job, which,
                            text_quoted_like(ls_text_of(assorted_characters[i]), operand, false, arena));
        lockstep_text near[MAX_NEIGHBOURS];
        size_t count = list_neighbours(operand, arena, near);
        for (size_t i = 0; i < count && i < NEIGHBOURS; i++) try_operand(&job, which, near[i]);
        try_other_cases(&job, which);
    }
}
