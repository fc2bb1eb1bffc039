// The descriptor of `jsonnet`.
#include "evaluate.h"
#include "file_use.h"
#include "spans.h"
#include "tools.h"

#include <stdlib.h>

// Far more than go-jsonnet gets through before the harness gives up on it.
enum { DEFAULT_STEPS = 100000000, DEFAULT_BYTES = 512 << 20 };

static void *open_engine(const engine_setup *setup) {
    lockstep_jsonnet *evaluator = lockstep_jsonnet_new(NULL);
    if (!evaluator) return NULL;
    jsonnet_engine *self = harness_allocate(1, sizeof *self);
    *self = (jsonnet_engine){.evaluator = evaluator,
                             .budget = setup->budget,
                             .next = setup->next,
                             .import_error = harness_buffer()};
    if (!self->budget.max_steps) self->budget.max_steps = DEFAULT_STEPS;
    if (!self->budget.max_bytes) self->budget.max_bytes = DEFAULT_BYTES;
    return self;
}

static void close_engine(void *engine) {
    jsonnet_engine *self = engine;
    lockstep_jsonnet_delete(self->evaluator);
    ls_buffer_free(&self->import_error);
    free(self);
}

static answer run(void *engine, const request *asked, ls_arena *arena) {
    jsonnet_engine *self = engine;
    if (ls_text_is(asked->op, "format")) return jsonnet_format(self, asked, arena);
    if (ls_text_is(asked->op, "lint")) return jsonnet_lint(self, asked, arena);
    return jsonnet_evaluate(self, asked, arena);
}

// A frame is a tab, a place, a tab and a name. Frames that are left out are a tab and three dots.
static bool is_trace_line(lockstep_text line) {
    if (!ls_text_starts_with(line, LS_TEXT("\t"))) return false;
    return ls_text_is(line, "\t...\n") || memchr(line.data + 1, '\t', line.length - 1);
}

// Takes the stack trace off a runtime error. Its innermost place is compared as the location.
static void normalize(const request *asked, answer *given, ls_arena *arena) {
    (void)asked;
    (void)arena;
    lockstep_text *message = &given->fields[FIELD_MESSAGE];
    if (!ls_text_starts_with(*message, LS_TEXT("RUNTIME ERROR: "))) return;
    for (const char *previous; (previous = memrchr(message->data, '\n', message->length - 1));) {
        size_t start = (size_t)(previous + 1 - message->data);
        if (!is_trace_line(ls_text_slice(*message, start, message->length))) break;
        message->length = start;
    }
}

// A string, a stream or several files are not one JSON value, even where they look like one.
static output_form output_of(const request *asked) {
    cJSON *options = asked->options.length ? json_parse(asked->options, NULL) : NULL;
    const char *output = json_member_string(options, "output");
    bool is_json = !asked->op.length && !cJSON_IsTrue(json_member(options, "string")) && !(output && *output);
    cJSON_Delete(options);
    return is_json ? OUTPUT_JSON_OF_DOUBLES : OUTPUT_BYTES;
}

static bool uses_feature(const request *asked, lockstep_text feature) {
    return ls_text_is(feature, "this_file") && ls_text_holds(asked->input, LS_TEXT("std.thisFile"));
}

// JSON is Jsonnet. The value is written on one line, to stand in for the expression.
static lockstep_text value_of(void *engine, const request *asked, const syntax_span *node, ls_arena *arena) {
    if (!node->rule || strcmp(node->rule, "expr") != 0) return ls_text(NULL, 0);
    ls_buffer source = harness_buffer();
    ls_buffer_append_string(&source, "std.manifestJsonMinified((");
    ls_buffer_append_text(&source, syntax_text(node, asked->input));
    ls_buffer_append_string(&source, "))");
    request part = {.input = arena_take(arena, &source),
                    .options = LS_TEXT("{\"string\":true}"),
                    .files = asked->files,
                    .file_count = asked->file_count};
    lockstep_text text = jsonnet_evaluate(engine, &part, arena).fields[FIELD_TEXT];
    return text.data ? ls_text_slice(text, 0, text.length - 1) : text;
}

extern const struct corpus_reader jsonnet_reader;

const language jsonnet_language = {
    .name = "jsonnet",
    .file_ending = ".jsonnet",
    .reader = &jsonnet_reader,
    .input_name = "main.jsonnet",
    .reference = "go-jsonnet",
    .next_reference = "go-jsonnet-0.22",
    .ops = (const char *const[]){"format", "lint", NULL},
    .pairs = (const recorded_pair[]){{"c", "recorded:go-jsonnet", COMPARE_MESSAGE, NULL},
                                     {"c", "recorded:go-jsonnet", COMPARE_MESSAGE, "format"},
                                     {"c", "recorded:go-jsonnet", COMPARE_MESSAGE, "lint"},
                                     {"c-next", "recorded:go-jsonnet-0.22", COMPARE_MESSAGE, NULL},
                                     {"c-next", "recorded:go-jsonnet-0.22", COMPARE_MESSAGE, "format"},
                                     {"c-next", "recorded:go-jsonnet-0.22", COMPARE_MESSAGE, "lint"},
                                     {0}},
    // go-jsonnet copies a string for each + and runs % in Jsonnet: 330,000 steps have taken it minutes.
    .hunt_steps = 50000,
    .open = open_engine,
    .close = close_engine,
    .run = run,
    .normalize = normalize,
    .output_of = output_of,
    .uses_feature = uses_feature,
    .file_use_of = jsonnet_file_use,
    .spans = jsonnet_spans,
    .simplest = jsonnet_simplest,
    .failing = (const simplest_texts[]){{"expr", (const char *const[]){"0()", NULL}}, {0}},
    .value_of = value_of,
};
