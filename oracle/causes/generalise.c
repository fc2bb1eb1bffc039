#include "causes/generalise.h"

#include "base/utf8.h"
#include "model/text.h"

enum {
    SAMPLES = 24,       // a part that matters in one case of five escapes this many once in 200 times
    COSTLY_SAMPLES = 8, // where each costs a process
    LEAST_SUPPORT = 4,
    DRAWS = 300, // most texts of a rule have the wrong type for any one place
    SAMPLE_BATCH = 6,
    MAX_SAMPLE_BYTES = 80,
    MAX_PARTS = 40, // a case with more is at a limit, where only their number matters
};

void sampler_open(sampler *self, const side_setup *setup) {
    *self = (sampler){.arena = harness_arena()};
    self->rules = language_grammar(setup->lang, NULL, &self->arena);
    if (self->rules) self->maker = language_generator(self->rules, setup->op, setup->context);
}

void sampler_close(sampler *self) {
    if (self->maker) generator_delete(self->maker);
    ls_arena_free(&self->arena);
    *self = (sampler){0};
}

// The trial of one part.
typedef struct hole_test {
    probe *oracle;
    sampler *samples;
    const observation *minimal;
    const syntax_span *part;
    const char *sort; // of the literals to try; NULL for any text of the rule
    ls_random random;
    syntax tree;
} hole_test;

// The rule's simplest texts first, since they are of every type. Its `data` is NULL if there is none.
static lockstep_text draw(hole_test *self, size_t number) {
    const char *const *simplest = texts_of_rule(self->oracle->lang->simplest, self->part->rule);
    for (size_t i = 0; simplest[i]; i++)
        if (i == number) return ls_text_of(simplest[i]);
    const grammar_rule *rule =
        self->samples->rules ? grammar_find(self->samples->rules, self->part->rule) : NULL;
    if (!rule) return ls_text(NULL, 0);
    generator_begin(self->samples->maker, 0);
    piece_order order = {.rule = rule,
                         .size = self->sort ? 0 : number % 4,
                         .max_length = MAX_SAMPLE_BYTES,
                         .column = text_column(self->minimal->done.asked.input, self->part->start)};
    return generator_piece(self->samples->maker, &self->random, &order);
}

// Precedence or indentation may make something else of a text than a part in this place.
static bool stands_in_place(hole_test *self, const observation *variant, size_t length) {
    language_parse(self->oracle->lang, self->oracle->parser, variant->done.asked.input, &self->tree);
    for (size_t i = 0; i < self->tree.node_count; i++) {
        const syntax_span *node = &self->tree.nodes[i];
        if (node->start != self->part->start || node->end - node->start != length) continue;
        if (self->sort ? node->flags & SYNTAX_LITERAL
                       : node->rule && strcmp(node->rule, self->part->rule) == 0)
            return true;
    }
    return false;
}

typedef enum testimony { SAYS_NOTHING, SUPPORTS, REFUTES } testimony;

// A variant that is wrong in a way of its own says nothing, unless one side still refuses it as before.
static testimony weigh(probe *oracle, const observation *minimal, const observation *variant) {
    const failure *wanted = &minimal->fails;
    const answer *answers = variant->done.answers;
    int trusted = oracle->live.trusted;
    if (observation_differs(variant) && failure_akin(&variant->fails, wanted)) return SUPPORTS;
    if (variant->done.outcome == VERDICT_SKIPPED) return SAYS_NOTHING;
    if (wanted->outcome == VERDICT_STATUS && wanted->gists[!trusted].status == ANSWER_ERROR) {
        gist refusal = gist_of(oracle->lang, &variant->done.asked, &answers[!trusted], &oracle->arena);
        if (gist_alike(&refusal, &wanted->gists[!trusted]) && gist_is_telling(&refusal)) return SUPPORTS;
    }
    if (answers[IMPL].status == ANSWER_OK && answers[AGAINST].status == ANSWER_OK) return REFUTES;
    return variant->done.outcome == VERDICT_AGREED && wanted->gists[trusted].status != ANSWER_OK
               ? REFUTES
               : SAYS_NOTHING;
}

// Variants that the engine accepts can refute, so they go first.
static size_t choose_variants(hole_test *self, observation **chosen, size_t wanted) {
    const request *asked = &self->minimal->done.asked;
    observation *rejected[SAMPLES];
    size_t count = 0;
    size_t rejected_count = 0;
    for (size_t number = 0; number < DRAWS && count < wanted && !probe_is_spent(self->oracle); number++) {
        lockstep_text text = draw(self, number);
        if (!text.length || (self->sort && literal_sort(text) != self->sort)) continue;
        observation *variant =
            probe_look_edited(self->oracle, asked, self->part->start, self->part->end, text);
        bool is_repeat = variant == self->minimal;
        for (size_t i = 0; i < count; i++) is_repeat |= chosen[i] == variant;
        for (size_t i = 0; i < rejected_count; i++) is_repeat |= rejected[i] == variant;
        if (is_repeat || !stands_in_place(self, variant, text.length)) continue;
        if (variant->forecast.status == ANSWER_OK ||
            variant->forecast.status == self->minimal->forecast.status) {
            chosen[count++] = variant;
        } else if (rejected_count < SAMPLES) {
            rejected[rejected_count++] = variant;
        }
    }
    for (size_t i = 0; i < rejected_count && count < wanted; i++) chosen[count++] = rejected[i];
    return count;
}

static bool is_hole(hole_test *self) {
    bool is_costly = self->oracle->is_costly || self->minimal->done.outcome >= VERDICT_TIMEOUT;
    observation *variants[SAMPLES];
    self->random = (ls_random){self->part->start};
    size_t count = choose_variants(self, variants, is_costly ? COSTLY_SAMPLES : SAMPLES);
    size_t support = 0;
    for (size_t i = 0; i < count; i++) {
        if (probe_is_spent(self->oracle)) return false;
        size_t batch = is_costly ? 1 : count - i < SAMPLE_BATCH ? count - i : SAMPLE_BATCH;
        if (!variants[i]->is_asked) probe_ask(self->oracle, variants + i, batch);
        testimony said = weigh(self->oracle, self->minimal, variants[i]);
        if (said == REFUTES) return false;
        support += said == SUPPORTS;
    }
    return support >= LEAST_SUPPORT && support * 2 >= count;
}

pattern generalise(probe *oracle, sampler *samples, observation *minimal) {
    lockstep_text input = minimal->done.asked.input;
    syntax tree = {0};
    language_parse(oracle->lang, oracle->parser, input, &tree);
    hole *holes = ls_arena_array(&oracle->arena, tree.node_count, sizeof *holes);
    pattern made = {minimal->done.asked, holes, 0, minimal->fails};
    hole_test test = {oracle, samples, minimal, .tree = {0}};
    for (size_t i = 0; i < tree.node_count && tree.node_count <= MAX_PARTS;) {
        test.part = &tree.nodes[i++];
        if (!test.part->rule) continue;
        // The whole is no hole: a side that fails on everything has no pattern, and hides all else.
        test.sort = NULL;
        bool is_any = test.part->end - test.part->start < input.length && is_hole(&test);
        test.sort = literal_sort(syntax_text(test.part, input));
        if (!is_any && !(test.part->flags & SYNTAX_LITERAL && is_hole(&test))) continue;
        holes[made.hole_count++] = (hole){test.part->start, test.part->end, is_any ? test.part->rule : NULL};
        i = test.part->after;
    }
    syntax_free(&test.tree);
    syntax_free(&tree);
    return made;
}

size_t list_neighbours(lockstep_text literal, ls_arena *arena, lockstep_text out[MAX_NEIGHBOURS]) {
    size_t margin = text_is_quoted(literal);
    size_t count = 0;
    // From the end, where a number's least digits are.
    for (size_t end = literal.length - margin; end > margin && count + 3 <= MAX_NEIGHBOURS;) {
        size_t start = end - 1;
        while (start > margin && ls_utf8_is_continuation(literal.data[start])) start--;
        uint32_t character = ls_utf8_decode(literal.data + start, end - start).code_point;
        uint32_t others[] = {character - 1, character + 1};
        if (ls_is_digit((int)character)) {
            others[0] = character == '0' ? '5' : character - 1;
            others[1] = character == '9' ? '5' : character + 1;
        }
        for (size_t i = 0; i <= LS_COUNT(others); i++) {
            bool is_deletion = i == LS_COUNT(others);
            if (!is_deletion && character < 0x80 &&
                !(ls_is_alphanumeric((int)character) && ls_is_alphanumeric((int)others[i])))
                continue;
            ls_buffer text = harness_buffer();
            ls_buffer_append_text(&text, ls_text_slice(literal, 0, start));
            if (!is_deletion) ls_buffer_append_code_point(&text, others[i]);
            ls_buffer_append_text(&text, ls_text_slice(literal, end, literal.length));
            out[count] = arena_take(arena, &text);
            count += out[count].length > 0;
        }
        end = start;
    }
    return count;
}

// The bytes of each that lie between what they share at the start and at the end.
static size_t distance_between(lockstep_text a, lockstep_text b) {
    size_t start = text_shared_start(a, b);
    while (a.length > start && b.length > start && a.data[a.length - 1] == b.data[b.length - 1]) {
        a.length--;
        b.length--;
    }
    return (a.length > b.length ? a.length : b.length) - start;
}

const observation *nearest_agreeing(probe *oracle, const observation *minimal) {
    enum { MAX_TRIED = 64 };
    const request *asked = &minimal->done.asked;
    observation *variants[MAX_TRIED];
    size_t most = oracle->is_costly || minimal->done.outcome >= VERDICT_TIMEOUT ? COSTLY_SAMPLES : MAX_TRIED;
    size_t count = 0;
    syntax tree = {0};
    language_parse(oracle->lang, oracle->parser, asked->input, &tree);
    for (size_t i = tree.node_count ? tree.node_count : tree.token_count; i-- > 0 && count < most;) {
        const syntax_span *part = tree.node_count ? &tree.nodes[i] : &tree.tokens[i];
        lockstep_text texts[MAX_NEIGHBOURS];
        size_t near = part->flags & (SYNTAX_LITERAL | SYNTAX_TOKEN)
                          ? list_neighbours(syntax_text(part, asked->input), &oracle->arena, texts)
                          : 0;
        for (const char *const *text = texts_of_rule(oracle->lang->simplest, part->rule);
             *text && near < MAX_NEIGHBOURS; text++)
            texts[near++] = ls_text_of(*text);
        for (size_t k = 0; k < near && count < most; k++) {
            observation *variant = probe_look_edited(oracle, asked, part->start, part->end, texts[k]);
            if (variant->forecast.status != ANSWER_ERROR) variants[count++] = variant;
        }
    }
    syntax_free(&tree);
    const observation *nearest = NULL;
    size_t least = SIZE_MAX;
    if (!probe_is_spent(oracle)) probe_ask(oracle, variants, count);
    for (size_t i = 0; i < count; i++) {
        const trial *done = &variants[i]->done;
        size_t distance = distance_between(asked->input, done->asked.input);
        if (done->answers[IMPL].status != ANSWER_OK) distance += asked->input.length;
        if (!variants[i]->is_asked || done->outcome != VERDICT_AGREED || distance >= least) continue;
        nearest = variants[i];
        least = distance;
    }
    return nearest;
}
