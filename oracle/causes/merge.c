#include "causes/merge.h"

#include "base/hash.h"
#include "causes/generalise.h"
#include "model/text.h"

// No minimal case is this large unless its size is the point.
enum { LIMIT_ELEMENTS = 40, LIMIT_BYTES = 160 };

static bool is_telling(const failure *fails) {
    return gist_is_telling(&fails->gists[IMPL]) || gist_is_telling(&fails->gists[AGAINST]);
}

typedef enum bulk { BULK_SMALL, BULK_MANY_PARTS, BULK_LONG_PART } bulk;

static bulk bulk_of(const outline *lines) {
    if (lines->elements.count >= LIMIT_ELEMENTS) return BULK_MANY_PARTS;
    return lines->text.length >= LIMIT_BYTES ? BULK_LONG_PART : BULK_SMALL;
}

static bool is_made_of(const outline *whole, const outline *parts) {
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

// A panic names the check that failed. The same one, under the same functions, is the same fault.
static bool is_same_crash(const form *other, const outline *lines, const failure *fails) {
    return fails->outcome == VERDICT_CRASH && is_telling(fails) &&
           outline_count(&other->lines, ELEMENT_WORD) && outline_has_all(lines, &other->lines, ELEMENT_WORD);
}

size_t find_same_chance(catalogue *known, const observation *seen, const failure *fails) {
    catalogue_read(known, seen);
    for (const form *next = known->forms.items; next < LIST_END(&known->forms); next++)
        if (failure_akin(&next->shape.fails, fails) &&
            outline_has_all(&known->lines, &next->lines, ELEMENT_WORD))
            return next->finding;
    return NO_FINDING;
}

// How two cases fared with the same variants of a part that they share.
typedef struct profile {
    size_t both, neither, only_first, only_second;
} profile;

// `start` is where the part stands in `first`, and `other_start` in `second`. `rule` may be NULL.
static void add_to_profile(probe *oracle, profile *counts, const request *first, size_t start,
                           const request *second, size_t other_start, size_t length, const char *rule) {
    lockstep_text texts[MAX_NEIGHBOURS];
    size_t count = list_neighbours(ls_text_slice(first->input, start, start + length), &oracle->arena, texts);
    for (const char *const *text = texts_of_rule(oracle->lang->simplest, rule);
         *text && count < MAX_NEIGHBOURS; text++)
        texts[count++] = ls_text_of(*text);
    observation *variants[2 * MAX_NEIGHBOURS];
    for (size_t i = 0; i < count; i++) {
        variants[2 * i] = probe_look_edited(oracle, first, start, start + length, texts[i]);
        variants[2 * i + 1] = probe_look_edited(oracle, second, other_start, other_start + length, texts[i]);
    }
    probe_ask(oracle, variants, 2 * count);
    for (size_t i = 0; i < count; i++) {
        bool ours = observation_differs(variants[2 * i]);
        bool theirs = observation_differs(variants[2 * i + 1]);
        ++*(ours     ? (theirs ? &counts->both : &counts->only_first)
            : theirs ? &counts->only_second
                     : &counts->neither);
    }
}

// Given what the other side made of the part, as it is or as a string, the trusted side answers as that one
// did.
static bool carries_over(probe *oracle, const observation *whole, const syntax_span *node,
                         const observation *alone) {
    int trusted = oracle->live.trusted;
    lockstep_text wrong = alone->done.answers[!trusted].fields[FIELD_TEXT];
    if (ls_text_ends_with(wrong, LS_TEXT("\n"))) wrong.length--;
    const char *const *quotes = texts_of_rule(oracle->lang->simplest, node->rule);
    while (*quotes && !text_is_quoted(ls_text_of(*quotes))) quotes++;
    for (int margin = 0; margin <= (*quotes != NULL) && alone->done.outcome == VERDICT_VALUE; margin++) {
        const char *quote = *quotes ? *quotes : "";
        const char *text =
            arena_format(&oracle->arena, "%.*s%.*s%.*s", margin, quote, LS_PRINTF_TEXT(wrong), margin, quote);
        const trial *given = &probe_ask_one(oracle, probe_look_edited(oracle, &whole->done.asked, node->start,
                                                                      node->end, ls_text_of(text)))
                                  ->done;
        if (given->outcome != VERDICT_SKIPPED && given->answers[trusted].status == ANSWER_OK &&
            probe_same_answer(oracle, &given->asked, &given->answers[trusted],
                              &whole->done.answers[!trusted]))
            return true;
    }
    return false;
}

bool follows_its_part(probe *oracle, const observation *whole, const syntax_span *node,
                      const observation *inner) {
    if (whole->done.outcome >= VERDICT_TIMEOUT) return false;
    if (carries_over(oracle, whole, node, inner)) return true;
    request alone = whole->done.asked;
    alone.input = syntax_text(node, alone.input);
    profile counts = {0};
    add_to_profile(oracle, &counts, &whole->done.asked, node->start, &alone, 0, alone.input.length, NULL);
    return counts.both > 1 && counts.both >= 4 * counts.only_first && counts.both * 2 >= counts.only_second;
}

// The one word or mark in which two outlines differ, if they are otherwise built alike; or SIZE_MAX.
static size_t only_other_token(const outline *ours, const outline *theirs) {
    size_t found = SIZE_MAX;
    if (ours->elements.count != theirs->elements.count) return SIZE_MAX;
    for (size_t i = 0; i < ours->elements.count; i++) {
        element_kind kind = ours->elements.items[i].kind;
        if (kind != theirs->elements.items[i].kind) return SIZE_MAX;
        if (kind >= ELEMENT_NAME || ls_text_equal(outline_text(ours, i), outline_text(theirs, i))) continue;
        if (found != SIZE_MAX) return SIZE_MAX;
        found = i;
    }
    return found;
}

static bool is_simplest(const language *lang, lockstep_text text) {
    for (const simplest_texts *row = lang->simplest; row && row->rule; row++)
        for (const char *const *simple = row->texts; *simple; simple++)
            if (ls_text_is(text, *simple)) return true;
    return false;
}

// Which of these two results is, follows more from the plain values around a fault than from the fault.
static bool is_incidental(difference how) {
    return how == DIFFERENCE_SIGN || how == DIFFERENCE_NUMBER || how == DIFFERENCE_TRUTH ||
           how == DIFFERENCE_TEXT;
}

// Both need the same rare kind of text under the same words, so one repair mends both. An error that names
// the trouble vouches for the marks around it; otherwise those must be the same too.
static bool needs_same_rarity(const form *other, const outline *lines, const failure *fails) {
    const failure *theirs = &other->shape.fails;
    if (lines->rarest == RARE_NONE || lines->rarest != other->lines.rarest ||
        !failure_same_nulls(fails, theirs) ||
        (fails->how != theirs->how && !(is_incidental(fails->how) && is_incidental(theirs->how))))
        return false;
    if (is_telling(fails) && lines->rarest <= RARE_FOREIGN)
        return outline_has_all(lines, &other->lines, ELEMENT_WORD);
    // More marks may only lengthen a chain of the same steps, but they make something else of a lone literal.
    return is_made_of(lines, &other->lines) && outline_has_all(&other->lines, lines, ELEMENT_WORD) &&
           (outline_count(&other->lines, ELEMENT_MARK) || !outline_count(lines, ELEMENT_MARK));
}

static bool has_same_excerpts(const failure *a, const failure *b) {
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

// The evidence that needs no oracle.
static bool looks_same(catalogue *known, const observation *seen, const form *other) {
    if (!failure_akin(&other->shape.fails, &seen->fails) ||
        !ls_text_equal(other->shape.example.op, seen->done.asked.op))
        return false;
    catalogue_read(known, seen);
    return is_same_crash(other, &known->lines, &seen->fails) ||
           needs_same_rarity(other, &known->lines, &seen->fails) ||
           has_same_results(other, &known->lines, &seen->fails) ||
           echoes_alike(other, &known->lines, &seen->fails);
}

// Two operators or functions share a fault if they go wrong on the same unusual operands, and on no others.
static bool shares_trigger(catalogue *known, observation *minimal, const form *other) {
    probe *oracle = known->oracle;
    const request *asked = &minimal->done.asked;
    if (!failure_alike(&other->shape.fails, &minimal->fails) || minimal->done.outcome >= VERDICT_TIMEOUT)
        return false;
    catalogue_read(known, minimal);
    size_t place = only_other_token(&known->lines, &other->lines);
    if (place == SIZE_MAX) return false;
    element token = known->lines.elements.items[place];
    bool is_rare_operand = token.kind == ELEMENT_MARK && known->lines.rarest != RARE_NONE;
    lockstep_text theirs = outline_text(&other->lines, place);
    observation *swapped =
        probe_ask_one(oracle, probe_look_edited(oracle, asked, token.start, token.end, theirs));
    if (!observation_differs(swapped) ||
        (catalogue_find(known, swapped) != other->finding && !looks_same(known, swapped, other)))
        return false;
    if (is_rare_operand) return true;

    // Plain operands go wrong in many places, so then the two must also go wrong in the same words.
    bool vouches = is_telling(&minimal->fails) || has_same_excerpts(&minimal->fails, &swapped->fails);
    catalogue_read(known, minimal);
    profile counts = {0};
    for (const syntax_span *next = known->tree.nodes; next < known->tree.nodes + known->tree.node_count;
         next++) {
        bool is_leaf = next->after == (size_t)(next - known->tree.nodes) + 1;
        if (!is_leaf || (next->start < token.end && next->end > token.start)) continue;
        vouches |=
            next->flags & SYNTAX_LITERAL && !is_simplest(oracle->lang, syntax_text(next, asked->input));
        size_t moved =
            next->start < token.start ? next->start : next->start + theirs.length - (token.end - token.start);
        add_to_profile(oracle, &counts, asked, next->start, &swapped->done.asked, moved,
                       next->end - next->start, next->rule);
    }
    return vouches && counts.neither > 0 && counts.both > 1 && !counts.only_first && !counts.only_second;
}

// Whether the side that refuses says the same of nonsense in a literal's place, as a parser does.
static bool is_stock_error(catalogue *known, const observation *minimal, int refusing) {
    probe *oracle = known->oracle;
    catalogue_read(known, minimal);
    for (const element *next = known->lines.elements.items; next < LIST_END(&known->lines.elements); next++) {
        if (next->kind != ELEMENT_LITERAL) continue;
        const trial *broken =
            &probe_ask_one(oracle, probe_look_edited(oracle, &minimal->done.asked, next->start, next->end,
                                                     LS_TEXT("@0@")))
                 ->done;
        gist said = gist_of(oracle->lang, &broken->asked, &broken->answers[refusing], &oracle->arena);
        if (gist_alike(&said, &minimal->fails.gists[refusing])) return true;
    }
    return ls_text_is(minimal->done.answers[refusing].fields[FIELD_STAGE], "parse") ||
           !outline_count(&known->lines, ELEMENT_LITERAL);
}

// One function that refuses two cases in the same particular words does so in one place.
static bool has_same_refusal(catalogue *known, const observation *minimal, const form *other) {
    int refusing = minimal->fails.gists[IMPL].status == ANSWER_ERROR ? IMPL : AGAINST;
    if (minimal->done.outcome != VERDICT_STATUS || !failure_alike(&other->shape.fails, &minimal->fails) ||
        !is_telling(&minimal->fails))
        return false;
    catalogue_read(known, minimal);
    const outline *lines = &known->lines;
    bool is_same_place = outline_count(&other->lines, ELEMENT_WORD)
                             ? outline_has_all(lines, &other->lines, ELEMENT_WORD)
                             : is_built_alike(lines, &other->lines);
    return is_same_place && !is_stock_error(known, minimal, refusing);
}

static lockstep_text unquoted(lockstep_text text) {
    return text_is_quoted(text) ? ls_text_slice(text, 1, text.length - 1) : text;
}

static bool are_twins(const syntax_span *a, const syntax_span *b, lockstep_text input) {
    return a->rule && b->rule && strcmp(a->rule, b->rule) == 0 && a->end <= b->start &&
           ls_text_equal(unquoted(syntax_text(a, input)), unquoted(syntax_text(b, input)));
}

enum { NO_TWINS = 1, MAX_TWIN_PARTS = 32 };

// A hash of the rules whose parts must be equal for the case to differ, as two keys that clash must, and of
// its literals that are not plain. NO_TWINS if no parts must.
static uint64_t twins_of(probe *oracle, const request *asked) {
    syntax tree = {0};
    language_parse(oracle->lang, oracle->parser, asked->input, &tree);
    uint64_t rules = 0;
    uint64_t literals = 0;
    for (size_t second = 0; second < tree.node_count && tree.node_count <= MAX_TWIN_PARTS; second++) {
        const syntax_span *node = &tree.nodes[second];
        lockstep_text text = unquoted(syntax_text(node, asked->input));
        if (node->flags & SYNTAX_LITERAL && text.length > 1) literals |= 1ULL << ls_hash_text(0, text) % 64;
        size_t first = 0;
        while (first < second && !are_twins(&tree.nodes[first], node, asked->input)) first++;
        // A literal's own rule is that of every value, and so does not say what the twins are.
        if (first == second || node->flags & SYNTAX_LITERAL) continue;
        observation *one = probe_look_edited(oracle, asked, node->start, node->end, LS_TEXT("zq"));
        observation *both = probe_look_edited(oracle, &one->done.asked, tree.nodes[first].start,
                                              tree.nodes[first].end, LS_TEXT("zq"));
        probe_ask(oracle, (observation *[]){one, both}, 2);
        if (!observation_differs(one) && observation_differs(both))
            rules |= 1ULL << ls_hash_text(0, ls_text_of(node->rule)) % 64;
    }
    syntax_free(&tree);
    return rules ? ls_hash_mix(ls_hash_mix(1, rules), literals) | 2 : NO_TWINS;
}

// Both need two parts of one rule to be equal and little else, so telling those apart mends both. Where the
// twins are a name and its use, a fault can lie in anything that is named, so the failures must be alike too.
static bool needs_same_twins(catalogue *known, const observation *minimal, form *other) {
    if (minimal->done.outcome != VERDICT_VALUE || !failure_akin(&other->shape.fails, &minimal->fails))
        return false;
    catalogue_read(known, minimal);
    if (outline_count(&known->lines, ELEMENT_WORD) || outline_count(&other->lines, ELEMENT_WORD))
        return false;
    if (outline_count(&known->lines, ELEMENT_NAME) &&
        !failure_same_nulls(&other->shape.fails, &minimal->fails))
        return false;
    if (!other->twins) other->twins = twins_of(known->oracle, &other->shape.example);
    return other->twins != NO_TWINS && other->twins == twins_of(known->oracle, &minimal->done.asked);
}

enum { MAX_RELATIVES = 48, MAX_RELATIVE_CALLS = 160, MAX_RELATIVE_PARTS = 16 };

// Cases that fail as a minimal one does, and are reached from it by putting the simplest texts in its parts.
typedef struct relatives {
    observation *items[MAX_RELATIVES];
    size_t count, calls;
} relatives;

// Any two wrong truth values look alike, so they give no lead from one case to the next.
static bool has_relatives(const probe *oracle, const observation *minimal) {
    return minimal->done.outcome < VERDICT_TIMEOUT && minimal->fails.how != DIFFERENCE_TRUTH &&
           !oracle->is_costly;
}

static void add_relatives(probe *oracle, const observation *from, relatives *into) {
    syntax tree = {0};
    language_parse(oracle->lang, oracle->parser, from->done.asked.input, &tree);
    observation *variants[MAX_RELATIVE_CALLS];
    size_t count = 0;
    for (const syntax_span *node = tree.nodes;
         node < tree.nodes + tree.node_count && tree.node_count <= MAX_RELATIVE_PARTS; node++) {
        if (node->end - node->start == from->done.asked.input.length) continue;
        const char *const *text = texts_of_rule(oracle->lang->simplest, node->rule);
        // After the last text comes none at all.
        for (bool has_more = *text != NULL; has_more && into->calls + count < MAX_RELATIVE_CALLS;
             has_more = *text++ != NULL) {
            observation *variant =
                probe_look_edited(oracle, &from->done.asked, node->start, node->end, ls_text_of(*text));
            if (variant->forecast.status == from->forecast.status) variants[count++] = variant;
        }
    }
    syntax_free(&tree);
    for (size_t i = 0; i < count; i++) into->calls += !variants[i]->is_asked;
    probe_ask(oracle, variants, count);
    for (size_t i = 0; i < count && into->count < MAX_RELATIVES; i++) {
        size_t same = 0;
        while (same < into->count && into->items[same] != variants[i]) same++;
        if (same == into->count && observation_differs(variants[i]) &&
            failure_continues(&from->fails, &variants[i]->fails))
            into->items[into->count++] = variants[i];
    }
}

// Reduction goes only downwards, and may end in any of several hollows. Two steps sideways join those.
static size_t finding_of_relative(catalogue *known, observation *minimal) {
    if (!has_relatives(known->oracle, minimal)) return NO_FINDING;
    relatives found = {{minimal}, 1, 0};
    add_relatives(known->oracle, minimal, &found);
    for (size_t i = 1, first_steps = found.count; i < found.count && !probe_is_spent(known->oracle); i++) {
        size_t index = catalogue_find(known, found.items[i]);
        if (index != NO_FINDING) return index;
        if (i < first_steps) add_relatives(known->oracle, found.items[i], &found);
    }
    return NO_FINDING;
}

void remember_relatives(catalogue *known, observation *minimal, size_t index) {
    relatives found = {{minimal}, 1, 0};
    if (has_relatives(known->oracle, minimal)) add_relatives(known->oracle, minimal, &found);
    for (size_t i = 1; i < found.count; i++) catalogue_remember(known, found.items[i], index);
}

size_t find_same_cause(catalogue *known, observation *minimal) {
    size_t found = find_same_limit(known, minimal, true);
    for (size_t i = 0; i < known->forms.count && found == NO_FINDING; i++)
        if (looks_same(known, minimal, &known->forms.items[i])) found = known->forms.items[i].finding;
    for (size_t i = 0; i < known->forms.count && found == NO_FINDING; i++)
        if (has_same_refusal(known, minimal, &known->forms.items[i]) ||
            needs_same_twins(known, minimal, &known->forms.items[i]) ||
            shares_trigger(known, minimal, &known->forms.items[i]))
            found = known->forms.items[i].finding;
    return found != NO_FINDING ? found : finding_of_relative(known, minimal);
}
