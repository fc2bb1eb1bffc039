// Gives the input to the readers of ABNF and of `.grammar` files. A grammar that loads must generate, parse
// and mutate without a fault, and its parser must accept what it generates. What follows a line of %% is a
// sample to parse.
#include "gen/edit.h"
#include "gen/mutator.h"
#include "gen/parser.h"
#include "model/memory.h"
#include "targets/target.h"

#include <assert.h>

enum { MAX_LENGTH = 100, INPUTS = 4 };

static void add_spans(void *reader, lockstep_text source, syntax *out) {
    parser_spans(reader, source, out);
}

static bool is_rejected(parser *reader, lockstep_text text) {
    uint8_t counters[16] = {0};
    return parser_cover(reader, text, counters, sizeof counters).status == PARSE_REJECTED;
}

static void check_spans(parser *reader, lockstep_text text) {
    syntax tree = {0};
    parser_spans(reader, text, &tree);
    syntax_finish(&tree, text);
    for (size_t i = 0; i < tree.node_count; i++)
        assert(tree.nodes[i].start < tree.nodes[i].end && tree.nodes[i].end <= text.length);
    syntax_free(&tree);
}

static void exercise(const grammar *rules, parser *reader, lockstep_text sample, ls_arena *arena) {
    ls_random random = {sample.length};
    generator *maker = generator_new(rules, NULL, &harness_meter);
    mutator_setup parts = {rules, maker, .spans = add_spans, .engine = reader,
                           .simplest = grammar_simplest(rules, arena)};
    mutator *changer = mutator_new(&parts, &harness_meter);
    bool must_accept = parser_is_exact(reader) && !grammar_uses_feature(rules, "invalid");
    check_spans(reader, sample);
    for (int i = 0; i < INPUTS; i++) {
        lockstep_text text = generator_case(maker, &random, MAX_LENGTH);
        if (!text.data) break;
        assert(!must_accept || section_start(text, 0) < text.length || !is_rejected(reader, text));
        text = mutator_mutate(changer, &random, text, MAX_LENGTH);
        if (text.data) check_spans(reader, text);
    }
    mutator_delete(changer);
    generator_delete(maker);
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size) {
    static const char *const paths[] = {"a.abnf", "a.grammar"};
    lockstep_text input = ls_text(size ? (const char *)data : "", size);
    size_t end = ls_text_find(input, 0, LS_TEXT("\n%%\n"));
    for (size_t i = 0; i < LS_COUNT(paths); i++) {
        ls_arena arena = harness_arena();
        const char *error = NULL;
        grammar_setup setup = {
            .without = size % 2 ? "invalid" : NULL, .path = paths[i], .text = ls_text(input.data, end)};
        const grammar *rules = grammar_load(&setup, &arena, &error);
        assert(!rules != !error);
        parser *reader = rules ? parser_new(rules, &harness_meter) : NULL;
        if (reader) {
            exercise(rules, reader, ls_text_slice(input, end < size ? end + 4 : size, size), &arena);
            parser_delete(reader);
        }
        ls_arena_free(&arena);
    }
    return 0;
}
