#include "model/failure.h"

#include "base/hash.h"
#include "base/utf8.h"
#include "model/text.h"

#include <float.h>
#include <math.h>
#include <stdlib.h>

enum {
    MAX_GIST_BYTES = 400,
    MAX_TOKEN_BYTES = 120,
    LEAST_WORDS = 3, // fewer are only a label, such as "fatal error:"
    MAX_NUMBER_BYTES = 400,
    MAX_EXCERPT_BYTES = 40,
};

// Fifteen digits are what a double always keeps.
static const double rounding_error = 1e-14;

// Gists

static size_t line_end(lockstep_text text, size_t at) {
    return ls_text_find(text, at, LS_TEXT("\n"));
}

static size_t count_words(lockstep_text text) {
    size_t count = 0;
    for (size_t at = 1; at < text.length; at++)
        count += ls_is_letter(text.data[at]) && ls_is_letter(text.data[at - 1]) &&
                 (at == 1 || !ls_is_letter(text.data[at - 2]));
    return count;
}

// A long token that a message repeats would leave no room for the words after it, so only its ends are kept.
static void append_line(ls_buffer *out, lockstep_text line) {
    size_t limit = out->length + MAX_GIST_BYTES;
    for (size_t at = 0, end = 0; at < line.length && out->length < limit; at = end + 1) {
        end = ls_text_find(line, at, LS_TEXT(" "));
        lockstep_text token = ls_text_slice(line, at, end);
        if (at) ls_buffer_append_byte(out, ' ');
        ls_buffer_append_text(out, text_head(token, MAX_TOKEN_BYTES));
        size_t tail =
            token.length > MAX_TOKEN_BYTES + 2 ? token.length - 2 : text_head(token, MAX_TOKEN_BYTES).length;
        while (tail < token.length && ls_utf8_is_continuation(token.data[tail])) tail++;
        ls_buffer_append_text(out, ls_text_slice(token, tail, token.length));
    }
}

// An error says what is wrong on its first line, and then where. A crash may first print a trace, whose
// frames are indented, and after a blank line its threads.
static void append_telling_lines(ls_buffer *out, lockstep_text message, bool is_crash) {
    size_t words = 0;
    for (size_t at = 0; at < message.length && out->length < MAX_GIST_BYTES;) {
        lockstep_text line = ls_text_slice(message, at, line_end(message, at));
        at += line.length + 1;
        if (!line.length && words >= LEAST_WORDS && memchr(out->data, '\n', out->length)) return;
        if (!line.length || (is_crash && words && ls_is_one_of(*line.data, " \t"))) continue;
        if (words) ls_buffer_append_byte(out, '\n');
        append_line(out, line);
        words += count_words(text_head(line, MAX_GIST_BYTES));
        if (words >= LEAST_WORDS && (!is_crash || !ls_text_starts_with(message, LS_TEXT(CRASH_ENDING))))
            return;
    }
}

// Just past the quotation that opens at `start`. It may hold its own mark, but then not before a space.
static size_t quotation_end(lockstep_text text, size_t start) {
    for (size_t at = start + 1; at < text.length; at++) {
        size_t next = at + 1;
        while (next < text.length && ls_is_one_of(text.data[next], ".,:;)]")) next++;
        if (text.data[at] == text.data[start] &&
            (next == text.length || ls_is_one_of(text.data[next], " \n")))
            return next;
    }
    return text.length;
}

static bool is_echo(const request *asked, lockstep_text word) {
    bool is_held = ls_text_holds(asked->input, word) || ls_text_holds(asked->options, word);
    for (size_t i = 0; i < asked->file_count && !is_held; i++)
        is_held = ls_text_holds(asked->files[i].text, word) ||
                  ls_text_holds(ls_text_of(asked->files[i].name), word);
    return is_held;
}

static void add_word(gist *self, lockstep_text word, bool is_fixed) {
    uint64_t bit = ls_hash_text(0, word) % (64 * GIST_WORDS);
    self->words[bit / 64] |= 1ULL << bit % 64;
    if (is_fixed) self->fixed[bit / 64] |= 1ULL << bit % 64;
}

gist gist_make(answer_status status, lockstep_text text, const request *asked) {
    gist made = {status, text, .words = {0}};
    // How a process ended counts whole, with the number of its status or signal.
    size_t at = ls_text_starts_with(text, LS_TEXT(CRASH_ENDING)) ? line_end(text, 0) : 0;
    if (at) add_word(&made, ls_text_slice(text, 0, at), true);
    while (at < text.length) {
        size_t start = at;
        bool has_digit = false;
        for (; at < text.length && ls_is_word_byte(text.data[at]); at++)
            has_digit |= ls_is_digit(text.data[at]);
        lockstep_text word = ls_text_slice(text, start, at);
        if (word.length > 1 && !has_digit) add_word(&made, word, !is_echo(asked, word));
        if (word.length) continue;
        bool opens = ls_is_one_of(text.data[at], "'\"`") && (at == 0 || !ls_is_word_byte(text.data[at - 1]));
        // A lone mark in quotes is the piece of syntax that is meant, unless the input has it in quotes too.
        if (opens && at + 2 < text.length && text.data[at + 2] == text.data[at] && text.data[at + 1] > ' ' &&
            text.data[at + 1] < 0x7F && !ls_is_word_byte(text.data[at + 1]))
            add_word(&made, ls_text_slice(text, at + 1, at + 2),
                     !is_echo(asked, ls_text_slice(text, at, at + 3)));
        at = opens ? quotation_end(text, at) : at + 1;
    }
    return made;
}

gist gist_of(const language *lang, const request *asked, const answer *given, ls_arena *arena) {
    if (given->status != ANSWER_ERROR && given->status != ANSWER_CRASH)
        return (gist){.status = given->status};
    answer normal = answer_normalized(lang, asked, given, arena);
    char storage[2 * MAX_GIST_BYTES];
    ls_buffer text = ls_buffer_over(&harness_meter, storage, sizeof storage);
    append_telling_lines(&text, normal.fields[FIELD_MESSAGE], given->status == ANSWER_CRASH);
    if (normal.fields[FIELD_CODE].length)
        ls_buffer_format(&text, " (%.*s)", LS_PRINTF_TEXT(normal.fields[FIELD_CODE]));
    return gist_make(given->status, arena_take(arena, &text), asked);
}

bool gist_holds(const gist *whole, const gist *part) {
    uint64_t missing = 0;
    for (size_t i = 0; i < GIST_WORDS; i++) missing |= part->fixed[i] & ~whole->words[i];
    return whole->status == part->status && !missing;
}

bool gist_alike(const gist *a, const gist *b) {
    return gist_holds(a, b) && gist_holds(b, a);
}

bool gist_nearly_alike(const gist *a, const gist *b) {
    int only_ours = 0;
    int only_theirs = 0;
    int shared = 0;
    for (size_t i = 0; i < GIST_WORDS; i++) {
        only_ours += __builtin_popcountll(a->fixed[i] & ~b->words[i]);
        only_theirs += __builtin_popcountll(b->fixed[i] & ~a->words[i]);
        shared += __builtin_popcountll(a->words[i] & b->words[i]);
    }
    return a->status == b->status &&
           (only_ours + only_theirs == 0 || (only_ours <= 1 && only_theirs <= 1 && shared >= LEAST_WORDS));
}

// A shell names the signal that ended its command, which says no more than the status did.
static bool is_only_a_signal(lockstep_text text) {
    static const char *const names[] = {
        "Segmentation fault",      "Aborted", "Killed", "Bus error", "Illegal instruction",
        "Floating point exception"};
    if (!ls_text_starts_with(text, LS_TEXT(CRASH_ENDING))) return false;
    size_t start = line_end(text, 0);
    while (start < text.length && text.data[start] == '\n') start++;
    if (line_end(text, start) + 1 < text.length) return false;
    for (size_t i = 0; i < LS_COUNT(names); i++)
        if (ls_text_starts_with(ls_text_slice(text, start, text.length), ls_text_of(names[i]))) return true;
    return false;
}

bool gist_is_telling(const gist *self) {
    if (is_only_a_signal(self->text)) return false;
    int count = 0;
    for (size_t i = 0; i < GIST_WORDS; i++) count += __builtin_popcountll(self->fixed[i]);
    return count >= LEAST_WORDS;
}

uint64_t gist_hash(const gist *self) {
    uint64_t hash = self->status;
    for (size_t i = 0; i < GIST_WORDS; i++) hash = ls_hash_mix(hash + 1, self->fixed[i]);
    return hash;
}

// Results

static bool is_in_number(lockstep_text text, size_t at) {
    char byte = text.data[at];
    bool follows_digit = at > 0 && ls_is_digit(text.data[at - 1]);
    if (ls_is_one_of(byte, "+-"))
        return !follows_digit && (byte == '-' || (at > 0 && ls_is_one_of(text.data[at - 1], "eE")));
    return ls_is_digit(byte) || (follows_digit && ls_is_one_of(byte, ".eE"));
}

static bool is_in_word(lockstep_text text, size_t at) {
    return at < text.length &&
           (ls_is_word_byte(text.data[at]) || text.data[at] & 0x80 || is_in_number(text, at));
}

// How much of each text lies between `at` and the end that they share.
static void find_extent(const lockstep_text texts[2], size_t at, size_t lengths[2]) {
    size_t ends[2] = {texts[0].length, texts[1].length};
    while (ends[0] > at && ends[1] > at && texts[0].data[ends[0] - 1] == texts[1].data[ends[1] - 1]) {
        ends[0]--;
        ends[1]--;
    }
    bool is_short = ends[0] - at <= MAX_EXCERPT_BYTES && ends[1] - at <= MAX_EXCERPT_BYTES;
    for (int i = 0; i < 2; i++) {
        // Several differences, or one of several lines, are known by how they start.
        lengths[i] = ends[i] - at;
        is_short &= !memchr(texts[i].data + at, '\n', lengths[i]);
    }
    for (int i = 0; i < 2 && !is_short; i++) lengths[i] = at < texts[i].length;
}

static lockstep_text without_margins(lockstep_text text) {
    while (text.length > 1 && ls_is_one_of(text.data[text.length - 1], " \n")) text.length--;
    while (text.length > 1 && ls_is_one_of(*text.data, " \n")) text = ls_text_slice(text, 1, text.length);
    return text.length > 2 && text_is_quoted(text) ? ls_text_slice(text, 1, text.length - 1) : text;
}

// What each has in the first place where they differ, widened to whole words and numbers.
static void find_excerpts(const lockstep_text texts[2], lockstep_text excerpts[2]) {
    size_t at = text_shared_start(texts[0], texts[1]);
    size_t lengths[2];
    find_extent(texts, at, lengths);
    bool starts_in_word = false;
    bool ends_in_word = false;
    for (int i = 0; i < 2; i++) {
        starts_in_word |= lengths[i] && is_in_word(texts[i], at);
        ends_in_word |= lengths[i] && is_in_word(texts[i], at + lengths[i] - 1);
    }
    for (int i = 0; i < 2; i++) {
        size_t start = at;
        size_t end = at + lengths[i];
        while (starts_in_word && start > 0 && at - start < MAX_NUMBER_BYTES &&
               is_in_word(texts[i], start - 1))
            start--;
        while (ends_in_word && end - at < MAX_NUMBER_BYTES && is_in_word(texts[i], end)) end++;
        excerpts[i] = without_margins(ls_text_slice(texts[i], start, end));
    }
    // They differ in a margin, so the word beside it is not the point.
    bool is_margin = ls_text_equal(excerpts[0], excerpts[1]) && at < texts[0].length && at < texts[1].length;
    for (int i = 0; i < 2 && is_margin; i++)
        if (ls_is_one_of(texts[i].data[at], " \n")) {
            excerpts[i] = ls_text_slice(texts[i], at, at + 1);
            excerpts[!i].length = 0;
        }
}

// A rounded spelling may overflow, so the value is kept finite.
static bool read_number(lockstep_text text, double *number) {
    char digits[MAX_NUMBER_BYTES + 1];
    if (text.length == 0 || text.length > MAX_NUMBER_BYTES || ls_is_letter(*text.data)) return false;
    memcpy(digits, text.data, text.length);
    digits[text.length] = '\0';
    char *end = NULL;
    *number = fmax(fmin(strtod(digits, &end), DBL_MAX), -DBL_MAX);
    return !*end;
}

static bool is_truth(lockstep_text text) {
    return ls_text_is(text, "true") || ls_text_is(text, "false");
}

static bool is_reordering(lockstep_text a, lockstep_text b) {
    if (a.length != b.length) return false;
    long surplus[256] = {0};
    for (size_t i = 0; i < a.length; i++) surplus[(unsigned char)a.data[i]]++;
    for (size_t i = 0; i < b.length; i++)
        if (--surplus[(unsigned char)b.data[i]] < 0) return false;
    return true;
}

static difference difference_between(lockstep_text a, lockstep_text b, lockstep_text excerpts[2]) {
    find_excerpts((lockstep_text[]){a, b}, excerpts);
    lockstep_text ours = excerpts[IMPL];
    lockstep_text theirs = excerpts[AGAINST];
    double x = 0;
    double y = 0;
    bool are_numbers = !ls_text_equal(ours, theirs) && read_number(ours, &x) && read_number(theirs, &y);
    if (are_numbers && x == -y && signbit(x) != signbit(y)) return DIFFERENCE_SIGN;
    if (are_numbers && x == y) return DIFFERENCE_SPELLING;
    if (are_numbers && fabs(x - y) <= fabs(x) * rounding_error) return DIFFERENCE_ROUNDING;
    if (is_truth(ours) && is_truth(theirs) && ours.length != theirs.length) return DIFFERENCE_TRUTH;
    if (ours.length < a.length && is_reordering(a, b)) return DIFFERENCE_ORDER;
    return are_numbers ? DIFFERENCE_NUMBER : DIFFERENCE_TEXT;
}

char excerpt_sort(lockstep_text excerpt) {
    if (!excerpt.length) return 0;
    if (ls_text_is(excerpt, "null")) return 'n';
    if (is_truth(excerpt)) return 't';
    double number = 0;
    if (read_number(excerpt, &number)) return '0';
    // One letter after a mark is an escape.
    if (excerpt.length == 2 && !is_in_word(excerpt, 0)) return *excerpt.data;
    for (size_t at = 0; at < excerpt.length; at++)
        if (is_in_word(excerpt, at)) return 'a';
    return *excerpt.data;
}

static void describe_results(failure *self, const comparison *how, const trial *done, ls_arena *arena) {
    answer a = answer_normalized(how->lang, &done->asked, &done->answers[IMPL], arena);
    answer b = answer_normalized(how->lang, &done->asked, &done->answers[AGAINST], arena);
    // A value's JSON says more of it than its string form does, unless it is only spelled otherwise. Not
    // every side gives it.
    answer_field field = FIELD_JSON;
    if (!a.fields[field].data || !b.fields[field].data || !field_differs(&a, &b, field)) field = FIELD_TEXT;
    self->how = difference_between(a.fields[field], b.fields[field], self->excerpts);
    if (self->how == DIFFERENCE_SPELLING && field == FIELD_JSON && field_differs(&a, &b, FIELD_TEXT))
        self->how = difference_between(a.fields[FIELD_TEXT], b.fields[FIELD_TEXT], self->excerpts);
    if (!field_differs(&a, &b, field)) self->how = DIFFERENCE_TEXT;
    for (int i = IMPL; i <= AGAINST; i++) self->sorts[i] = excerpt_sort(self->excerpts[i]);
}

// Failures

failure failure_of(const comparison *how, const trial *done, ls_arena *arena) {
    failure made = {.outcome = done->outcome};
    const answer *answers = done->answers;
    if (done->outcome == VERDICT_FLAKY) {
        for (int i = IMPL; i <= AGAINST; i++) made.gists[i].status = answers[i].status;
        return made;
    }
    bool has_broken = answers[IMPL].status >= ANSWER_CRASH || answers[AGAINST].status >= ANSWER_CRASH;
    for (int i = IMPL; i <= AGAINST; i++)
        if (!has_broken || answers[i].status >= ANSWER_CRASH)
            made.gists[i] = gist_of(how->lang, &done->asked, &answers[i], arena);
    if (answers[IMPL].status == ANSWER_OK && answers[AGAINST].status == ANSWER_OK) {
        describe_results(&made, how, done, arena);
    } else if (!has_broken && ls_text_equal(made.gists[IMPL].text, made.gists[AGAINST].text) &&
               answers[IMPL].status == answers[AGAINST].status) {
        made.how = DIFFERENCE_PLACE;
    }
    return made;
}

failure failure_copy(const failure *self, ls_arena *arena) {
    failure copy = *self;
    for (int i = IMPL; i <= AGAINST; i++) {
        copy.gists[i].text = ls_arena_text(arena, self->gists[i].text);
        copy.excerpts[i] = ls_arena_text(arena, self->excerpts[i]);
    }
    return copy;
}

bool failure_akin(const failure *a, const failure *b) {
    return a->outcome == b->outcome && gist_alike(&a->gists[IMPL], &b->gists[IMPL]) &&
           gist_alike(&a->gists[AGAINST], &b->gists[AGAINST]);
}

bool failure_continues(const failure *a, const failure *b) {
    if (!failure_akin(a, b)) return false;
    if (a->how == b->how && memcmp(a->sorts, b->sorts, sizeof a->sorts) == 0) return true;
    if ((a->how == DIFFERENCE_ORDER) != (b->how == DIFFERENCE_ORDER)) return false;
    // One character can stand on a side again by chance, but seldom a whole value; or nothing, where one is
    // missing.
    for (int i = IMPL; i <= AGAINST; i++)
        if (ls_text_equal(a->excerpts[i], b->excerpts[i]) &&
            (a->excerpts[i].length > 1 || (!a->sorts[i] && a->how == b->how)))
            return true;
    return false;
}

uint64_t failure_hash(const failure *self) {
    uint64_t hash = ls_hash_mix(self->outcome, gist_hash(&self->gists[IMPL]));
    return ls_hash_mix(ls_hash_mix(hash, self->how), gist_hash(&self->gists[AGAINST]));
}

const char *difference_name(difference self) {
    static const char *const names[DIFFERENCE_COUNT] = {NULL,    "spelling", "rounding", "sign", "number",
                                                        "truth", "order",    "text",     "place"};
    return names[self];
}
