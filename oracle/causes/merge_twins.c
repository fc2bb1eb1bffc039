// Evidence from parts that must be equal for a case to differ.
#include "base/hash.h"
#include "causes/merge_evidence.h"
#include "model/text.h"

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
bool needs_same_twins(catalogue *known, const observation *minimal, form *other) {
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
