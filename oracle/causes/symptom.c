#include "causes/symptom.h"

#include "base/hash.h"

#include <float.h>
#include <math.h>
#include <stdlib.h>

enum { MAX_WORDS = 12, MAX_SCANNED_BYTES = 1000, MAX_NUMBER_BYTES = 400, SKETCH_BYTES = 256 };

static bool is_plain_word(lockstep_text word) {
    for (size_t i = 0; i < word.length; i++)
        if (!ls_is_letter(word.data[i]) && (i == 0 || !ls_is_one_of(word.data[i], "-'."))) return false;
    return word.length > 0;
}

// Past the closing quote and any punctuation after it, or the message's end.
static size_t quotation_end(lockstep_text message, size_t start) {
    for (size_t at = start + 2; at < message.length; at++) {
        size_t end = at + ls_is_one_of(message.data[at], ":.,;");
        if (message.data[at - 1] == message.data[start] &&
            (end == message.length || message.data[end] == ' '))
            return end;
    }
    return message.length;
}

// A message starts with its fixed words, perhaps after a label or a place, and goes on to quote the input.
static void append_gist(ls_buffer *out, lockstep_text message, lockstep_text input) {
    if (message.length > MAX_SCANNED_BYTES) message.length = MAX_SCANNED_BYTES;
    if (ls_text_holds(input, message)) return;
    size_t in_clause = 0;
    for (size_t at = 0, words = 0; at < message.length && words < MAX_WORDS; at++) {
        size_t start = at;
        while (at < message.length && !ls_is_one_of(message.data[at], " \t\r\n")) at++;
        lockstep_text word = ls_text_slice(message, start, at);
        if (!word.length) continue;
        if (in_clause > 0 && ls_is_one_of(word.data[0], "'\"`")) {
            at = quotation_end(message, start);
            if (at == message.length) return;
            word = ls_text_slice(message, at - 1, at);
        }
        bool ends_clause = ls_is_one_of(word.data[word.length - 1], ":.");
        bool is_label = ls_text_is(word, "ERROR:") || ls_text_is(word, "error:");
        word.length -= ls_is_one_of(word.data[word.length - 1], ":.,;");
        if (is_plain_word(word)) {
            ls_buffer_append_byte(out, ' ');
            ls_buffer_append_text(out, word);
            words++;
            in_clause++;
        }
        bool ends_line = at < message.length && message.data[at] == '\n';
        if (in_clause > 1 && !is_label && (ends_clause || ends_line)) return;
        if (ends_clause) in_clause = 0;
    }
}

void append_outcome(ls_buffer *out, const language *lang, const request *asked, const answer *given) {
    ls_buffer_append_string(out, answer_status_name(given->status));
    lockstep_text message = given->fields[FIELD_MESSAGE];
    if (given->status == ANSWER_CRASH) {
        // The harness's own first line, about how the process ended, is followed by the log.
        const char *line_break = message.length ? memchr(message.data, '\n', message.length) : NULL;
        if (line_break && ls_text_starts_with(message, LS_TEXT("it ended with")))
            message = ls_text_slice(message, (size_t)(line_break - message.data), message.length);
        append_gist(out, message, LS_TEXT(""));
    }
    if (given->status != ANSWER_ERROR) return;
    ls_arena scratch = harness_arena();
    answer normal = answer_normalized(lang, asked, given, &scratch);
    ls_buffer_format(out, " %.*s %.*s", LS_PRINTF_TEXT(normal.fields[FIELD_STAGE]),
                     LS_PRINTF_TEXT(normal.fields[FIELD_CODE]));
    append_gist(out, normal.fields[FIELD_MESSAGE], asked->input);
    ls_arena_free(&scratch);
}

const char *sort_of_quotation(lockstep_text message) {
    size_t at = 1;
    while (at + 2 < message.length &&
           !(message.data[at - 1] == ' ' && ls_is_one_of(message.data[at], "'\"`")))
        at++;
    if (at + 2 >= message.length) return "";
    char first = message.data[at + 1];
    if (ls_is_digit(first) || (ls_is_one_of(first, "+-.") && ls_is_digit(message.data[at + 2])))
        return "(number)";
    return ls_is_one_of(first, "()[]{},.:;") ? "(mark)" : "";
}

static bool is_in_number(lockstep_text text, size_t at) {
    char byte = text.data[at];
    bool follows_digit = at > 0 && ls_is_digit(text.data[at - 1]);
    if (ls_is_one_of(byte, "+-"))
        return !follows_digit && (byte == '-' || (at > 0 && ls_is_one_of(text.data[at - 1], "eE")));
    return ls_is_digit(byte) || (follows_digit && ls_is_one_of(byte, ".eE"));
}

// The number around `at`, or else the word.
static lockstep_text scalar_at(lockstep_text text, size_t at) {
    size_t start = at;
    size_t end = at;
    while (start > 0 && is_in_number(text, start - 1)) start--;
    while (end < text.length && is_in_number(text, end)) end++;
    if (end > start && (end > start + 1 || text.data[start] != '-')) return ls_text_slice(text, start, end);
    while (start > 0 && ls_is_letter(text.data[start - 1])) start--;
    while (end < text.length && ls_is_letter(text.data[end])) end++;
    return ls_text_slice(text, start, end);
}

static bool read_number(lockstep_text text, double *number) {
    char digits[MAX_NUMBER_BYTES + 1] = "";
    if (text.length == 0 || text.length > MAX_NUMBER_BYTES) return false;
    memcpy(digits, text.data, text.length);
    char *end = NULL;
    *number = strtod(digits, &end);
    return !*end;
}

static bool is_truth(lockstep_text text) {
    return ls_text_is(text, "true") || ls_text_is(text, "false");
}

static bool is_reordering(lockstep_text a, lockstep_text b) {
    long surplus[256] = {0};
    for (size_t i = 0; i < a.length; i++) surplus[(unsigned char)a.data[i]]++;
    for (size_t i = 0; i < b.length; i++)
        if (--surplus[(unsigned char)b.data[i]] < 0) return false;
    return a.length == b.length;
}

static difference difference_of_texts(lockstep_text a, lockstep_text b) {
    size_t at = text_shared_start(a, b);
    lockstep_text ours = scalar_at(a, at);
    lockstep_text theirs = scalar_at(b, at);
    double x = 0;
    double y = 0;
    bool are_numbers = !ls_text_equal(ours, theirs) && read_number(ours, &x) && read_number(theirs, &y);
    x = fmax(fmin(x, DBL_MAX), -DBL_MAX); // a rounded spelling may overflow
    y = fmax(fmin(y, DBL_MAX), -DBL_MAX);
    if (are_numbers && x == 0 && y == 0 && signbit(x) != signbit(y)) return DIFFERENT_SIGN;
    if (are_numbers && fabs(x - y) <= fabs(x) * 1e-14) return DIFFERENT_SPELLING;
    if (is_truth(ours) && is_truth(theirs) && ours.length != theirs.length) return DIFFERENT_TRUTH;
    if (ours.length < a.length && is_reordering(a, b)) return DIFFERENT_ORDER;
    if (are_numbers) return DIFFERENT_NUMBER;
    return !ls_text_equal(ours, theirs) && (read_number(ours, &x) || read_number(theirs, &y))
               ? DIFFERENT_NUMBER_AND_WORD
               : DIFFERENT_TEXT;
}

difference difference_of(const pair *sides, const trial *done) {
    if (done->outcome != VERDICT_VALUE && done->outcome != VERDICT_MESSAGE) return DIFFERENT_STATUS;
    ls_arena scratch = harness_arena();
    answer a = answer_normalized(sides->how.lang, &done->asked, &done->answers[IMPL], &scratch);
    answer b = answer_normalized(sides->how.lang, &done->asked, &done->answers[AGAINST], &scratch);
    answer_field field = sides->how.is_text_only ? FIELD_TEXT : FIELD_KIND;
    while (field < FIELD_LOCATION && !field_differs(&a, &b, field)) field++;
    // A value's JSON says more of it than its string form does.
    if (field == FIELD_TEXT && !sides->how.is_text_only && field_differs(&a, &b, FIELD_JSON))
        field = FIELD_JSON;
    difference found = field == FIELD_TEXT || field == FIELD_JSON
                           ? difference_of_texts(a.fields[field], b.fields[field])
                           : (difference)(DIFFERENT_FIELD + (field == FIELD_COL ? FIELD_LINE : field));
    ls_arena_free(&scratch);
    return found;
}

const char *difference_name(difference kind) {
    static const char *const names[] = {"spelling", "sign",  "number", "number and word",
                                        "truth",    "order", "text"};
    if (kind == DIFFERENT_STATUS) return "";
    return kind < DIFFERENT_FIELD ? names[kind] : answer_field_name((answer_field)(kind - DIFFERENT_FIELD));
}

void append_outcomes(ls_buffer *out, const pair *sides, const trial *done) {
    ls_buffer_append_string(out, verdict_name(done->outcome));
    for (int i = 0; i < 2; i++) {
        const answer *given = &done->answers[i ? !sides->trusted : sides->trusted];
        ls_buffer_append_byte(out, '|');
        // What the other side makes of an input that crashes this one does not matter.
        if (done->outcome < VERDICT_TIMEOUT || given->status > ANSWER_ERROR)
            append_outcome(out, sides->how.lang, &done->asked, given);
    }
}

static uint64_t hash_and_free(ls_buffer *text) {
    uint64_t hash = ls_hash_text(0, ls_buffer_text(text));
    ls_buffer_free(text);
    return hash;
}

uint64_t outcome_hash(const language *lang, const request *asked, const answer *given) {
    char storage[SKETCH_BYTES];
    ls_buffer text = ls_buffer_over(&harness_meter, storage, sizeof storage);
    append_outcome(&text, lang, asked, given);
    return hash_and_free(&text);
}

uint64_t symptom_hash(const pair *sides, const trial *done) {
    char storage[SKETCH_BYTES];
    ls_buffer text = ls_buffer_over(&harness_meter, storage, sizeof storage);
    append_outcomes(&text, sides, done);
    ls_buffer_append_byte(&text, (char)difference_of(sides, done));
    return hash_and_free(&text);
}

uint64_t failure_hash(const language *lang, const trial *done) {
    int failed = done->answers[IMPL].status >= ANSWER_CRASH ? IMPL : AGAINST;
    return outcome_hash(lang, &done->asked, &done->answers[failed]);
}
