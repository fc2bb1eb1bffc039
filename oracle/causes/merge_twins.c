// Evidence from parts that must be equal for a case to differ.
#include "base/hash.h"
#include "causes/merge_evidence.h"
#include "model/text.h"

static bool are_twins(const syntax_span *a, const syntax_span *b, lockstep_text input) {
    return a->rule && b->rule && strcmp(a->rule, b->rule) == 0 && a->end <= b->start &&
           ls_text_equal(text_unquoted(syntax_text(a, input)), text_unquoted(syntax_text(b, input)));
}

static observation *renamed(probe *oracle, const request *asked, const syntax_span *node) {
    return probe_look_edited(
        oracle, asked, node->start, node->end,
        text_quoted_like(LS_TEXT("zq"), syntax_text(node, asked->input), true, &oracle->arena));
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
        lockstep_text text = text_unquoted(syntax_text(node, asked->input));
        if (node->flags & SYNTAX_LITERAL && text.length > 1) literals |= 1ULL << ls_hash_text(0, text) % 64;
        size_t first = 0;
        while (first < second && !are_twins(&tree.nodes[first], node, asked->input)) first++;
        // A literal's own rule is that of every value, and so does not say what the twins are.
        if (first == second || node->flags & SYNTAX_LITERAL) continue;
        observation *one = renamed(oracle, asked, node);
        observation *both = renamed(oracle, &one->done.asked, &tree.nodes[first]);
        probe_ask(oracle, (observation *[]){one, both}, 2);
        if (!observation_differs(one) && observation_differs(both))
            rules |= 1ULL << ls_hash_text(0, ls_text_of(node->rule)) % 64;
    }
    syntax_free(&tree);
    return rules ? ls_hash_mix(ls_hash_mix(1, rules), literals) | 2 : NO_TWINS;
}

// Both need two parts of one rule to be equal and little else, so telling those apart mends both. Where the
// twins are a name and its use, a fault can lie in anything that is named, so the failures must be alike too.
bool needs_same_twins(catalogue *known, const newcomer *ours, const form *other) {
    const observation *minimal = ours->seen;
    if (minimal->done.outcome == VERDICT_TIMEOUT || !failure_akin(&other->shape.fails, &minimal->fails))
        return false;
    if (outline_count(&ours->lines, ELEMENT_WORD) || outline_count(&other->lines, ELEMENT_WORD)) return false;
    if (outline_count(&ours->lines, ELEMENT_NAME) &&
        !failure_same_nulls(&other->shape.fails, &minimal->fails))
        return false;
    uint64_t twins = twins_of(known->oracle, &minimal->done.asked);
    return twins != NO_TWINS && twins == twins_of(known->oracle, &other->shape.example);
}
