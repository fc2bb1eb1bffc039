#include "causes/diagnosis.h"

#include "causes/symptom.h"

enum { MAX_PARTS = 48 };

// A part of a minimal case, run on its own.
typedef struct part {
    size_t start, end;
    observation *alone;
} part;

static bool ask_parts(judge *oracle, const observation *whole, part *parts, size_t *count) {
    lockstep_text input = whole->done.asked.input;
    const language *lang = oracle->live.how.lang;
    syntax tree = {0};
    if (lang->spans) lang->spans(oracle->parser, input, &tree);
    syntax_finish(&tree, input);
    observation *batch[MAX_PARTS];
    bool is_alive = true;
    *count = 0;
    for (size_t i = tree.node_count; i-- > 0 && *count < MAX_PARTS && is_alive;) {
        const syntax_span *node = &tree.nodes[i];
        const char *root = tree.nodes[0].rule;
        bool can_stand_alone =
            node->flags & SYNTAX_LITERAL || (node->rule && root && strcmp(node->rule, root) == 0);
        if (!can_stand_alone || node->end - node->start == input.length) continue;
        request candidate = whole->done.asked;
        candidate.input = syntax_text(node, input);
        observation *alone = judge_look(oracle, &candidate);
        bool is_repeat = false;
        for (size_t k = 0; k < *count; k++) is_repeat |= batch[k] == alone;
        if (!(is_alive = alone != NULL) || is_repeat || alone->is_hopeless) continue;
        parts[*count] = (part){node->start, node->end, alone};
        batch[(*count)++] = alone;
    }
    syntax_free(&tree);
    return is_alive && judge_ask(oracle, batch, *count);
}

// Whether the trusted side answers as the other did, once it is given the other's text for `number`.
static bool follows_text(judge *oracle, const observation *whole, const part *number, const char *quote,
                         bool *follows) {
    const pair *live = &oracle->live;
    request candidate = whole->done.asked;
    lockstep_text input = candidate.input;
    lockstep_text text = number->alone->done.answers[!live->trusted].fields[FIELD_TEXT];
    while (ls_text_ends_with(text, LS_TEXT("\n"))) text.length--;
    ls_buffer changed = harness_buffer();
    ls_buffer_append(&changed, input.data, number->start);
    ls_buffer_format(&changed, "%s%.*s%s", quote, LS_PRINTF_TEXT(text), quote);
    ls_buffer_append_text(&changed, ls_text_slice(input, number->end, input.length));
    candidate.input = arena_take(&oracle->arena, &changed);
    observation *seen = judge_look(oracle, &candidate);
    if (!seen || !judge_ask(oracle, &seen, 1)) return false;
    *follows = compare_answers(&live->how, &candidate, &seen->done.answers[live->trusted],
                               &whole->done.answers[!live->trusted], &oracle->arena) == VERDICT_AGREED;
    return true;
}

// A number that is only spelled differently matters where it is printed: its text, as a string, carries
// the difference over. If its text as a number does too, the spelling hid a different value.
static bool is_printed(judge *oracle, const observation *whole, const part *number, bool *printed) {
    bool as_number = false;
    if (!follows_text(oracle, whole, number, "'", printed) ||
        !follows_text(oracle, whole, number, "", &as_number))
        return false;
    *printed &= !as_number || difference_of(&oracle->live, &number->alone->done) == DIFFERENT_SIGN;
    return true;
}

static bool is_inner_error(const trial *whole, const trial *alone) {
    return whole->outcome == VERDICT_STATUS && alone->answers[IMPL].status == ANSWER_ERROR &&
           alone->answers[AGAINST].status == ANSWER_ERROR &&
           ls_text_is(alone->answers[AGAINST].fields[FIELD_STAGE], "eval");
}

// Many numbers are spelled in two ways, so one may well be in a case that differs for another reason.
static bool may_be_beside_the_point(const pair *sides, const trial *whole, const trial *alone) {
    difference of_part = difference_of(sides, alone);
    difference of_whole = difference_of(sides, whole);
    return (of_part == DIFFERENT_SPELLING || of_part == DIFFERENT_SIGN) &&
           !ls_text_is(alone->answers[sides->trusted].fields[FIELD_KIND], "String") &&
           (of_whole == DIFFERENT_TRUTH || of_whole == DIFFERENT_NUMBER || of_whole >= DIFFERENT_FIELD);
}

bool diagnose(judge *oracle, const observation *whole, diagnosis *out) {
    part parts[MAX_PARTS];
    size_t count = 0;
    *out = (diagnosis){0};
    if (whole->done.outcome >= VERDICT_TIMEOUT) return true;
    if (!ask_parts(oracle, whole, parts, &count)) return false;
    for (const part *next = parts; next < parts + count && !out->culprit; next++) {
        const trial *alone = &next->alone->done;
        out->has_inner_error |= is_inner_error(&whole->done, alone);
        bool explains = alone->outcome == VERDICT_VALUE || alone->outcome == VERDICT_STATUS ||
                        (alone->outcome == VERDICT_MESSAGE && whole->done.outcome == VERDICT_MESSAGE);
        if (explains && may_be_beside_the_point(&oracle->live, &whole->done, alone) &&
            !is_printed(oracle, whole, next, &explains))
            return false;
        if (explains) out->culprit = next->alone;
    }
    return true;
}
