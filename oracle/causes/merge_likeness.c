// Evidence that lies in the two cases and their answers, and needs no oracle.
#include "causes/merge.h"
#include "causes/merge_evidence.h"
#include "model/text.h"

// No minimal case is this large unless its size is the point.
enum { LIMIT_ELEMENTS = 40, LIMIT_BYTES = 160 };

bool is_telling(const failure *fails) {
    return gist_is_telling(&fails->gists[IMPL]) || gist_is_telling(&fails->gists[AGAINST]);
}

typedef enum bulk { BULK_SMALL, BULK_MANY_PARTS, BULK_LONG_PART } bulk;

static bulk bulk_of(const outline *lines) {
    if (lines->elements.count >= LIMIT_ELEMENTS) return BULK_MANY_PARTS;
    return lines->text.length >= LIMIT_BYTES ? BULK_LONG_PART : BULK_SMALL;
}

bool may_fail_by_size(catalogue *known, const observation *whole, const observation *inner) {
    catalogue_read(known, whole);
    return whole->done.outcome != inner->done.outcome && bulk_of(&known->lines) != BULK_SMALL;
}

bool is_made_of(const outline *whole, const outline *parts) {
    return outline_has_all(whole, parts, ELEMENT_WORD) && outline_has_all(whole, parts, ELEMENT_MARK);
}

static bool is_built_alike(const outline *a, const outline *b) {
    return is_made_of(a, b) && is_made_of(b, a);
}

size_t find_same_limit(catalogue *known, const observation *seen, bool is_minimal) {
    catalogue_read(known, seen);
    const outline *lines = &known->lines;
    if (bulk_of(lines) == BULK_SMALL) return NO_FINDING;
    for (const form *next = known->forms.items; next < LIST_END(&known->forms); next++) {
        if (bulk_of(&next->lines) == BULK_SMALL || !failure_akin(&next->shape.fails, &seen->fails)) continue;
        bool is_as_long = is_minimal && lines->text.length == next->lines.text.length;
        bool is_same_kind =
            bulk_of(&next->lines) == bulk_of(lines) && failure_alike(&next->shape.fails, &seen->fails);
        if (is_as_long || (is_same_kind && (is_telling(&seen->fails) || is_built_alike(lines, &next->lines))))
            return next->finding;
    }
    return NO_FINDING;
}

size_t find_missing_limit(catalogue *known, const trial *done) {
    probe *oracle = known->oracle;
    int trusted = oracle->live.trusted;
    if (done->outcome < VERDICT_TIMEOUT || done->answers[trusted].status != ANSWER_ERROR) return NO_FINDING;
    gist said = gist_of(oracle->lang, &done->asked, &done->answers[trusted], &oracle->arena);
    for (const form *next = known->forms.items; next < LIST_END(&known->forms); next++)
        if (next->shape.fails.outcome == VERDICT_STATUS && bulk_of(&next->lines) != BULK_SMALL &&
            done->asked.input.length >= next->lines.text.length &&
            ls_text_equal(done->asked.op, next->shape.example.op) && gist_is_telling(&said) &&
            gist_alike(&said, &next->shape.fails.gists[trusted]))
            return next->finding;
    return NO_FINDING;
}

// A panic names the check that failed. The same one, under the same functions, is the same fault. Where there
// is no function, its numbers must be the same too: they may be its line.
static bool is_same_crash(const form *other, const outline *lines, const failure *fails) {
    if (fails->outcome != VERDICT_CRASH || !is_telling(fails)) return false;
    if (outline_count(&other->lines, ELEMENT_WORD))
        return outline_has_all(lines, &other->lines, ELEMENT_WORD);
    return !outline_count(lines, ELEMENT_WORD) && is_made_of(lines, &other->lines) &&
           ls_text_equal(fails->gists[IMPL].text, other->shape.fails.gists[IMPL].text) &&
           ls_text_equal(fails->gists[AGAINST].text, other->shape.fails.gists[AGAINST].text);
}

size_t find_same_chance(catalogue *known, const observation *seen, const failure *fails) {
    catalogue_read(known, seen);
    for (const form *next = known->forms.items; next < LIST_END(&known->forms); next++)
        if (failure_akin(&next->shape.fails, fails) &&
            outline_has_all(&known->lines, &next->lines, ELEMENT_WORD))
            return next->finding;
    return NO_FINDING;
}

// Which of these two results is, follows more from the plain values around a fault than from the fault.
static bool is_incidental(difference how) {
    return how == DIFFERENCE_SIGN || how == DIFFERENCE_NUMBER || how == DIFFERENCE_TRUTH ||
           how == DIFFERENCE_TEXT;
}

static size_t count_strings(const outline *lines) {
    size_t count = 0;
    for (size_t i = 0; i < lines->elements.count; i++)
        count += lines->elements.items[i].kind == ELEMENT_LITERAL && text_is_quoted(outline_text(lines, i));
    return count;
}

// Both need the same rare kind of text under the same words, so one repair mends both. An error that names
// the trouble vouches for the marks around it; otherwise those must be the same too.
static bool needs_same_rarity(const form *other, const outline *lines, const failure *fails) {
    const failure *theirs = &other->shape.fails;
    if (lines->rarest == RARE_NONE || lines->rarest != other->lines.rarest ||
        !failure_same_nulls(fails, theirs) ||
        (fails->how != theirs->how && !(is_incidental(fails->how) && is_incidental(theirs->how))))
        return false;
    // A case that stays long needs its length too, and so is another fault than a short one.
    if ((bulk_of(lines) == BULK_SMALL) != (bulk_of(&other->lines) == BULK_SMALL)) return false;
    // A string beside a number is converted, and beside a string compared.
    if (fails->how == DIFFERENCE_TRUTH && count_strings(lines) != count_strings(&other->lines)) return false;
    if (is_telling(fails) && lines->rarest <= RARE_FOREIGN)
        return outline_has_all(lines, &other->lines, ELEMENT_WORD);
    // More marks may only lengthen a chain of the same steps, but they make something else of a lone literal.
    return is_made_of(lines, &other->lines) && outline_has_all(&other->lines, lines, ELEMENT_WORD) &&
           (outline_count(&other->lines, ELEMENT_MARK) || !outline_count(lines, ELEMENT_MARK));
}

bool has_same_excerpts(const failure *a, const failure *b) {
    return a->how != DIFFERENCE_TRUTH && ls_text_equal(a->excerpts[IMPL], b->excerpts[IMPL]) &&
           ls_text_equal(a->excerpts[AGAINST], b->excerpts[AGAINST]);
}

// Two spellings of one input: built alike, and each side gives the same uncommon result for both.
static bool has_same_results(const form *other, const outline *lines, const failure *fails) {
    enum { UNCOMMON_BYTES = 5 };
    return lines->frame == other->lines.frame && has_same_excerpts(fails, &other->shape.fails) &&
           fails->excerpts[IMPL].length + fails->excerpts[AGAINST].length > UNCOMMON_BYTES;
}

static const element *only_literal(const outline *lines) {
    const element *found = NULL;
    for (const element *next = lines->elements.items; next < LIST_END(&lines->elements); next++)
        if (next->kind == ELEMENT_LITERAL && found)
            return NULL;
        else if (next->kind == ELEMENT_LITERAL)
            found = next;
    return found;
}

// The letter that says what sort of number it is, such as the x of 0x1f; 0 if there is none, or no digit.
static char code_letter(lockstep_text text) {
    for (size_t at = 1; at < text.length; at++)
        if (ls_is_letter(text.data[at]) && ls_is_digit(text.data[at - 1])) return ls_to_lower(text.data[at]);
    return 0;
}

// One side hands a literal back as it stands, where the other makes a truth value of both, or a number in one
// radix.
static bool echoes_alike(const form *other, const outline *lines, const failure *fails) {
    const failure *theirs = &other->shape.fails;
    const element *ours = only_literal(lines);
    if (lines->frame != other->lines.frame || !ours || fails->how != theirs->how) return false;
    lockstep_text text = ls_text_slice(lines->text, ours->start, ours->end);
    lockstep_text their_text = ls_text_slice(other->lines.text, only_literal(&other->lines)->start,
                                             only_literal(&other->lines)->end);
    for (int i = IMPL; i <= AGAINST; i++)
        if (ls_text_equal(fails->excerpts[i], text) && ls_text_equal(theirs->excerpts[i], their_text) &&
            fails->sorts[!i] == theirs->sorts[!i] && code_letter(text) == code_letter(their_text) &&
            (code_letter(text) ? fails->sorts[!i] == '0' : fails->sorts[!i] == 't'))
            return true;
    return false;
}

static bool is_echoed(const failure *fails, lockstep_text input) {
    return ls_text_equal(fails->excerpts[IMPL], input) || ls_text_equal(fails->excerpts[AGAINST], input);
}

static bool differ_only_in_numbers(const outline *a, const outline *b) {
    if (a->frame != b->frame || a->elements.count != b->elements.count) return false;
    for (size_t i = 0; i < a->elements.count; i++)
        if (!ls_text_equal(outline_text(a, i), outline_text(b, i)) &&
            (excerpt_sort(outline_text(a, i)) != '0' || excerpt_sort(outline_text(b, i)) != '0'))
            return false;
    return true;
}

// One function's last digits, or the way in which it writes a number, come from one routine. A side that
// hands a number back as text has not read it at all.
static bool has_same_digits_wrong(const form *other, const outline *lines, const failure *fails) {
    return fails->how == other->shape.fails.how &&
           (fails->how == DIFFERENCE_ROUNDING || fails->how == DIFFERENCE_SPELLING) &&
           differ_only_in_numbers(lines, &other->lines) && !is_echoed(fails, lines->text) &&
           !is_echoed(&other->shape.fails, other->lines.text);
}

bool looks_same(catalogue *known, const observation *seen, const form *other) {
    if (!failure_akin(&other->shape.fails, &seen->fails) ||
        !ls_text_equal(other->shape.example.op, seen->done.asked.op))
        return false;
    catalogue_read(known, seen);
    return is_same_crash(other, &known->lines, &seen->fails) ||
           needs_same_rarity(other, &known->lines, &seen->fails) ||
           has_same_results(other, &known->lines, &seen->fails) ||
           has_same_digits_wrong(other, &known->lines, &seen->fails) ||
           echoes_alike(other, &known->lines, &seen->fails);
}
