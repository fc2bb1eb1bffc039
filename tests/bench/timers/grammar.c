// usage: time-grammar GRAMMAR generate SIZE BYTES | time-grammar GRAMMAR check|spans FILE
//
// A round generates valid inputs of about SIZE inner nodes until it has BYTES, or parses FILE.
#include "timer.h"

#include "gen/generator.h"
#include "gen/parser.h"
#include "model/memory.h"

#include <stdlib.h>

typedef struct job {
    generator *generator;
    parser *parser;
    piece_order order;
    size_t bytes;
    lockstep_text input;
    syntax tree;
} job;

static void generate(void *context, bool prints) {
    job *self = context;
    ls_random random = {1};
    for (size_t made = 0; made < self->bytes;) {
        lockstep_text text = generator_piece(self->generator, &random, &self->order);
        made += text.length;
        if (!prints || !text.data) continue;
        timer_print_string(text);
        putchar('\n');
    }
}

static void check(void *context, bool prints) {
    job *self = context;
    parse_result result = parser_check(self->parser, self->input);
    if (prints) puts((const char *[]){"accepted", "rejected", "too hard"}[result.status]);
}

static void find_spans(void *context, bool prints) {
    job *self = context;
    syntax_clear(&self->tree);
    parser_spans(self->parser, self->input, &self->tree);
    syntax_finish(&self->tree, self->input);
    if (prints) printf("%zu nodes\n", self->tree.node_count);
}

int main(int argc, char **argv) {
    timer_require(argc > 3, "an argument is missing");
    ls_arena arena = harness_arena();
    const char *error = NULL;
    const grammar *rules = grammar_load(&(grammar_setup){.path = argv[1]}, &arena, &error);
    timer_require(rules, error);
    job work = {generator_new(rules, NULL, &harness_meter), .parser = parser_new(rules, &harness_meter)};
    if (strcmp(argv[2], "generate") == 0) {
        timer_require(argc > 4, "an argument is missing");
        work.bytes = strtoul(argv[4], NULL, 10);
        work.order =
            (piece_order){grammar_start(rules), strtoul(argv[3], NULL, 10), .max_length = work.bytes};
        timer_run(generate, &work);
    } else {
        work.input = timer_input(argv, 3);
        timer_run(strcmp(argv[2], "check") == 0 ? check : find_spans, &work);
    }
    return 0;
}
