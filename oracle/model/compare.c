#include "model/compare.h"

#include "model/same_value.h"

static const char *const verdict_names[] = {"agreed", "skipped", "message", "value",
                                            "status", "timeout", "crash",   "flaky"};
static const char *const level_names[] = {"status", "value", "message"};

const char *verdict_name(verdict self) {
    return verdict_names[self];
}

const char *level_name(compare_level self) {
    return level_names[self];
}

bool class_named(const char *name, verdict *out) {
    for (*out = VERDICT_MESSAGE; name && *out <= VERDICT_FLAKY; ++*out)
        if (strcmp(name, verdict_names[*out]) == 0) return true;
    return false;
}

bool level_named(const char *name, compare_level *out) {
    for (*out = COMPARE_STATUS; name && *out <= COMPARE_MESSAGE; ++*out)
        if (strcmp(name, level_names[*out]) == 0) return true;
    return false;
}

answer answer_normalized(const language *lang, const request *asked, const answer *given, ls_arena *scratch) {
    answer normal = *given;
    if (lang->normalize && given->status <= ANSWER_ERROR) lang->normalize(asked, &normal, scratch);
    return normal;
}

static output_form output_form_of(const language *lang, const request *asked) {
    if (lang->output_of) return lang->output_of(asked);
    return asked->op.length && lang->output != OUTPUT_IGNORED ? OUTPUT_BYTES : lang->output;
}

static bool are_alike(const comparison *how, lockstep_text a, lockstep_text b) {
    return ls_text_equal(a, b) || (relaxes_numbers(&how->relaxed) && texts_are_near(a, b, how->relaxed.ulps));
}

static bool hold_same_value(const comparison *how, output_form form, lockstep_text a, lockstep_text b,
                            ls_arena *scratch) {
    value_rules rules = {form == OUTPUT_JSON_OF_DOUBLES, relaxes_numbers(&how->relaxed), how->relaxed.ulps};
    return same_value(a, b, &rules, scratch);
}

static bool field_agrees(const comparison *how, const answer *a, const answer *b, answer_field field,
                         ls_arena *scratch) {
    if (field == FIELD_MESSAGE && how->relaxed.error_text) return true;
    lockstep_text ours = a->fields[field];
    lockstep_text theirs = b->fields[field];
    if (!ours.data != !theirs.data) return false;
    return are_alike(how, ours, theirs) || (field == FIELD_JSON && how->relaxed.key_order &&
                                            hold_same_value(how, OUTPUT_JSON, ours, theirs, scratch));
}

// Only what a command printed lacks a kind, and only that may have gained a line break.
static bool is_printed_line_of(const comparison *how, const answer *printed, const answer *other) {
    lockstep_text line = printed->fields[FIELD_TEXT];
    return !printed->fields[FIELD_KIND].data && ls_text_ends_with(line, LS_TEXT("\n")) &&
           are_alike(how, ls_text_slice(line, 0, line.length - 1), other->fields[FIELD_TEXT]);
}

// The mildest class of difference that the texts show.
static verdict compare_texts(const comparison *how, const request *asked, const answer *a, const answer *b,
                             ls_arena *scratch) {
    lockstep_text ours = a->fields[FIELD_TEXT];
    lockstep_text theirs = b->fields[FIELD_TEXT];
    // A command cannot tell an empty text from none.
    if (how->is_text_only ? are_alike(how, ours, theirs) : field_agrees(how, a, b, FIELD_TEXT, scratch))
        return VERDICT_AGREED;
    output_form form = output_form_of(how->lang, asked);
    if (form == OUTPUT_IGNORED || (form == OUTPUT_LINE && how->is_text_only &&
                                   (is_printed_line_of(how, a, b) || is_printed_line_of(how, b, a))))
        return VERDICT_AGREED;
    bool is_json = form == OUTPUT_JSON || form == OUTPUT_JSON_OF_DOUBLES;
    if (!(is_json || how->relaxed.key_order) || !hold_same_value(how, form, ours, theirs, scratch))
        return VERDICT_VALUE;
    return how->relaxed.key_order ? VERDICT_AGREED : VERDICT_MESSAGE;
}

// A command ends its report with a line break or two, where a message has one or none.
static answer with_one_line_end(const answer *given, ls_arena *scratch) {
    answer ended = *given;
    lockstep_text message = given->fields[FIELD_MESSAGE];
    while (ls_text_ends_with(message, LS_TEXT("\n"))) message.length--;
    ls_buffer text = harness_buffer();
    ls_buffer_append_text(&text, message);
    ls_buffer_append_byte(&text, '\n');
    ended.fields[FIELD_MESSAGE] = arena_take(scratch, &text);
    return ended;
}

static answer as_compared(const comparison *how, const request *asked, const answer *given,
                          ls_arena *scratch) {
    answer ended =
        how->is_text_only && given->status == ANSWER_ERROR ? with_one_line_end(given, scratch) : *given;
    return answer_normalized(how->lang, asked, &ended, scratch);
}

// The gravest difference between two answers of one status, whatever the level.
static verdict compare_fields(const comparison *how, const request *asked, const answer *a, const answer *b,
                              ls_arena *scratch) {
    if (how->is_text_only && a->status == ANSWER_ERROR)
        return field_agrees(how, a, b, FIELD_MESSAGE, scratch) ? VERDICT_AGREED : VERDICT_MESSAGE;
    verdict gravest = compare_texts(how, asked, a, b, scratch);
    for (answer_field field = 0; field < FIELD_COUNT && !how->is_text_only; field++) {
        if (field == FIELD_TEXT || field_agrees(how, a, b, field, scratch)) continue;
        if (field < FIELD_STAGE) return VERDICT_VALUE;
        if (gravest == VERDICT_AGREED) gravest = VERDICT_MESSAGE;
    }
    return gravest;
}

static bool are_identical(const answer *a, const answer *b) {
    for (answer_field field = 0; field < FIELD_COUNT; field++)
        if (field_differs(a, b, field)) return false;
    return true;
}

static bool has_no_value(const language *lang, const answer *given) {
    return lang->path && ls_text_is(given->fields[FIELD_KIND], KIND_OF_NO_VALUE);
}

verdict compare_answers(const comparison *how, const request *asked, const answer *a, const answer *b,
                        ls_arena *scratch) {
    if (a->status == ANSWER_CRASH && b->status == ANSWER_CRASH && how->relaxed.shared_crashes)
        return VERDICT_AGREED;
    if (a->status == ANSWER_CRASH || b->status == ANSWER_CRASH) return VERDICT_CRASH;
    if (answer_abstains(a) || answer_abstains(b)) return VERDICT_SKIPPED;
    if (a->status == ANSWER_TIMEOUT || b->status == ANSWER_TIMEOUT)
        return a->status == b->status ? VERDICT_SKIPPED : VERDICT_TIMEOUT;
    if (a->status != b->status) return VERDICT_STATUS;
    if (how->level == COMPARE_STATUS || are_identical(a, b)) return VERDICT_AGREED;
    if (has_no_value(how->lang, a) || has_no_value(how->lang, b)) return VERDICT_AGREED;
    answer ours = as_compared(how, asked, a, scratch);
    answer theirs = as_compared(how, asked, b, scratch);
    verdict found = compare_fields(how, asked, &ours, &theirs, scratch);
    return found == VERDICT_MESSAGE && how->level != COMPARE_MESSAGE ? VERDICT_AGREED : found;
}

bool agree_only_relaxed(const comparison *how, const request *asked, const answer *a, const answer *b,
                        ls_arena *scratch) {
    if (!relaxes_anything(&how->relaxed)) return false;
    comparison strict = *how;
    strict.relaxed = (relaxations){0};
    return compare_answers(&strict, asked, a, b, scratch) != VERDICT_AGREED;
}
