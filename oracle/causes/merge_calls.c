// Evidence from one call that two cases share, whatever is around it.
//
// A call can give the right value on its own, and yet leave something wrong behind: a damaged state, or a
// value that only prints as it should. How that comes out depends on what is around it.
#include "causes/merge_evidence.h"
#include "causes/repair.h"

enum { MAX_PARTS = 40 };

// A string or a number that gives what the case `alone` does; its `data` is NULL if there is none. Any other
// value may have lost what does not print, such as a hidden field.
static lockstep_text literal_for(probe *oracle, const observation *alone) {
    const request *asked = &alone->done.asked;
    const answer *right = &alone->done.answers[oracle->live.trusted];
    lockstep_text text = right->fields[FIELD_TEXT];
    if (ls_text_ends_with(text, LS_TEXT("\n"))) text.length--;
    if (right->status != ANSWER_OK || literal_is_word(text) || ls_text_equal(text, asked->input))
        return ls_text(NULL, 0);
    observation *written = probe_look_edited(oracle, asked, 0, asked->input.length, text);
    return probe_same_answer(oracle, asked, right, probe_expected(oracle, written)) ? text : ls_text(NULL, 0);
}

// For a part that is a name and then one pair of brackets, as a call is: that name. Otherwise it is empty.
// Other parts may mean something else on their own, as a function does that a program's runner calls.
static lockstep_text callee_of(const syntax *tree, const syntax_span *node, lockstep_text input) {
    size_t opening = node->start;
    size_t depth = 0;
    for (const syntax_span *token = tree->tokens; token < tree->tokens + tree->token_count; token++) {
        if (token->start < node->start || token->end != token->start + 1) continue;
        if (ls_is_one_of(input.data[token->start], "([{") && !depth++) opening = token->start;
        if (ls_is_one_of(input.data[token->start], ")]}") && depth && !--depth)
            return ls_text_slice(input, node->start, token->end == node->end ? opening : node->start);
    }
    return ls_text(NULL, 0);
}

// The innermost call that is right on its own, and in whose place its own value mends the case; or NULL.
static const syntax_span *find_latent_part(probe *oracle, const request *asked, const syntax *tree) {
    // An option may change how a value is printed.
    request plain = *asked;
    plain.options = LS_TEXT("");
    for (size_t i = tree->node_count; i-- > 0 && tree->node_count <= MAX_PARTS && !probe_is_spent(oracle);) {
        const syntax_span *node = &tree->nodes[i];
        if (!callee_of(tree, node, asked->input).length || node->end - node->start == asked->input.length)
            continue;
        observation *alone =
            probe_look_edited(oracle, &plain, 0, asked->input.length, syntax_text(node, asked->input));
        if (alone->forecast.status != ANSWER_OK ||
            probe_ask_one(oracle, alone)->done.outcome != VERDICT_AGREED)
            continue;
        lockstep_text value = literal_for(oracle, alone);
        if (value.data &&
            probe_ask_one(oracle, probe_look_edited(oracle, asked, node->start, node->end, value))
                    ->done.outcome == VERDICT_AGREED)
            return node;
    }
    return NULL;
}

// One side may report what went wrong within the part, which is each part's own affair.
static bool is_spoilt_alike(const failure *a, const failure *b) {
    if (failure_akin(a, b)) return true;
    for (int i = IMPL; i <= AGAINST && failure_same_statuses(a, b); i++)
        if (gist_is_telling(&a->gists[i]) && gist_alike(&a->gists[i], &b->gists[i])) return true;
    return false;
}

// Both parts must call one function, and each must spoil the other's case too.
bool shares_latent_part(catalogue *known, const newcomer *ours, const form *other) {
    probe *oracle = known->oracle;
    const request *asked = &ours->seen->done.asked;
    if (ours->seen->done.outcome == VERDICT_TIMEOUT || other->shape.fails.outcome == VERDICT_TIMEOUT)
        return false;
    const syntax_span *call = find_latent_part(oracle, asked, &ours->tree);
    lockstep_text callee = call ? callee_of(&ours->tree, call, asked->input) : ls_text(NULL, 0);
    if (!callee.length || !ls_text_holds(other->lines.text, callee)) return false;
    syntax tree = {0};
    language_parse(oracle->lang, oracle->parser, other->shape.example.input, &tree);
    const syntax_span *theirs = find_latent_part(oracle, &other->shape.example, &tree);
    bool is_shared = false;
    if (theirs && ls_text_equal(callee, callee_of(&tree, theirs, other->lines.text))) {
        observation *crossed[] = {
            probe_look_edited(oracle, asked, call->start, call->end, syntax_text(theirs, other->lines.text)),
            probe_look_edited(oracle, &other->shape.example, theirs->start, theirs->end,
                              syntax_text(call, asked->input))};
        probe_ask(oracle, crossed, LS_COUNT(crossed));
        is_shared = observation_differs(crossed[0]) && observation_differs(crossed[1]) &&
                    is_spoilt_alike(&crossed[1]->fails, &other->shape.fails);
    }
    syntax_free(&tree);
    return is_shared;
}

// An error within one argument of a call, which one side reports and the other does not.
typedef struct lost_error {
    lockstep_text callee; // empty if there is none
    size_t argument;      // how many children of the call come before it
    int reporter;
} lost_error;

static lost_error find_lost_error(probe *oracle, const observation *seen, const syntax *tree) {
    const request *asked = &seen->done.asked;
    part inner = tree->node_count <= MAX_PARTS ? find_failing_part(oracle, seen, tree) : (part){0};
    if (!inner.alone) return (lost_error){0};
    bool reports[2];
    for (int i = IMPL; i <= AGAINST; i++) {
        gist own =
            gist_of(oracle->lang, &inner.alone->done.asked, &inner.alone->done.answers[i], &oracle->arena);
        gist outer = gist_of(oracle->lang, asked, &seen->done.answers[i], &oracle->arena);
        reports[i] = gist_alike(&outer, &own);
    }
    lost_error found = {.reporter = reports[IMPL] ? IMPL : AGAINST};
    size_t child = inner.node;
    for (int call = tree->nodes[child].parent; call >= 0 && reports[IMPL] != reports[AGAINST];
         call = tree->nodes[call].parent) {
        found.callee = callee_of(tree, &tree->nodes[call], asked->input);
        if (found.callee.length) {
            for (size_t i = (size_t)call + 1; i < child; i = tree->nodes[i].after) found.argument++;
            break;
        }
        child = (size_t)call;
    }
    return found;
}

bool loses_same_error(catalogue *known, const newcomer *ours, const form *other) {
    probe *oracle = known->oracle;
    // A crash is a fault of its own, whatever led to it.
    if (ours->seen->done.outcome >= VERDICT_TIMEOUT || other->shape.fails.outcome >= VERDICT_TIMEOUT)
        return false;
    lost_error lost = find_lost_error(oracle, ours->seen, &ours->tree);
    if (!lost.callee.length || !ls_text_holds(other->lines.text, lost.callee)) return false;
    newcomer theirs = newcomer_make(oracle, ask_example(oracle, other));
    lost_error same = observation_differs(theirs.seen) ? find_lost_error(oracle, theirs.seen, &theirs.tree)
                                                       : (lost_error){0};
    newcomer_free(&theirs);
    return ls_text_equal(lost.callee, same.callee) && lost.argument == same.argument &&
           lost.reporter == same.reporter;
}
