// The descriptor of `yaml`. An answer is what the jsonnet command prints for std.parseYaml(input).
#include "languages/yaml/project.h"
#include "spans.h"

#include <lockstep/yaml.h>

#include <stdlib.h>

// Far above what a real file spends. Aliases can make a short input print gigabytes.
enum { DEFAULT_STEPS = 200000000, DEFAULT_BYTES = 512 << 20, MAX_OUTPUT = 64 << 20 };

// The command's default stack. Printing takes a frame for each level below the root.
enum { JSONNET_STACK = 500 };

static void *open_engine(const engine_setup *setup) {
    lockstep_yaml_options *options = harness_allocate(1, sizeof *options);
    options->budget = setup->budget;
    options->next = setup->next;
    if (!setup->budget.max_steps) options->budget.max_steps = DEFAULT_STEPS;
    if (!setup->budget.max_bytes) options->budget.max_bytes = DEFAULT_BYTES;
    return options;
}

static bool has_value_at_level(const lockstep_yaml_value *value, size_t level) {
    if (!level) return true;
    if (lockstep_yaml_depth(value) < level) return false;
    for (size_t i = 0; i < lockstep_yaml_count(value); i++)
        if (has_value_at_level(lockstep_yaml_item(value, i), level - 1)) return true;
    return false;
}

static answer runtime_error(lockstep_text message) {
    return (answer){ANSWER_ERROR,
                    .fields = {[FIELD_STAGE] = LS_TEXT_INIT("eval"), [FIELD_MESSAGE] = message}};
}

static bool collect(void *buffer, const char *bytes, size_t length) {
    ls_buffer_append(buffer, bytes, length);
    return ((ls_buffer *)buffer)->length <= MAX_OUTPUT;
}

static answer print(const lockstep_yaml_value *root, const lockstep_yaml_options *options, ls_arena *arena) {
    if (has_value_at_level(root, JSONNET_STACK)) return runtime_error(LS_TEXT("max stack frames exceeded."));
    ls_buffer out = harness_buffer();
    lockstep_stop stop = lockstep_yaml_write_json(root, collect, &out, options);
    if (!stop) return (answer){ANSWER_OK, .fields[FIELD_TEXT] = arena_take(arena, &out)};
    const char *reason = out.length > MAX_OUTPUT ? "the output is over 64 MB" : lockstep_stop_message(stop);
    ls_buffer_free(&out);
    return answer_saying(ANSWER_LIMIT, reason);
}

static answer run(void *engine, const request *asked, ls_arena *arena) {
    const lockstep_yaml_options *options = engine;
    lockstep_yaml *yaml = lockstep_yaml_parse(asked->input.data, asked->input.length, options);
    const lockstep_yaml_error *error = lockstep_yaml_failure(yaml);
    answer given = !error        ? print(lockstep_yaml_root(yaml), options, arena)
                   : error->stop ? answer_saying(ANSWER_LIMIT, lockstep_stop_message(error->stop))
                                 : runtime_error(ls_arena_text(arena, error->message));
    lockstep_yaml_delete(yaml);
    return given;
}

// The trace starts on the second line, except where the message quotes a scalar that has lines of its own.
static lockstep_text without_heading_and_trace(lockstep_text message) {
    const lockstep_text heading = LS_TEXT("RUNTIME ERROR: ");
    const lockstep_text end_of_quote = LS_TEXT("` as a !!");
    if (!ls_text_starts_with(message, heading)) return message;
    size_t end = message.length;
    while (end > heading.length && !ls_text_ends_with(ls_text_slice(message, 0, end), end_of_quote)) end--;
    while (end < message.length && message.data[end] != '\n') end++;
    return ls_text_slice(message, heading.length, end);
}

// The length of what comes before the fault in Go's messages.
static size_t preamble_length(lockstep_text message) {
    static const char *const clauses[] = {
        "failed to parse YAML: ", "error converting YAML to JSON: ", "yaml: ", "line "};
    size_t at = 0;
    for (size_t i = 0; i < LS_COUNT(clauses); i++) {
        if (!ls_text_starts_with(ls_text_slice(message, at, message.length), ls_text_of(clauses[i])))
            return at;
        at += strlen(clauses[i]);
    }
    while (at < message.length && message.data[at++] != ' ') continue;
    return at;
}

// Findings are told apart by a message's first words, so the preamble moves to the end.
static void normalize(const request *asked, answer *given, ls_arena *arena) {
    (void)asked;
    lockstep_text *message = &given->fields[FIELD_MESSAGE];
    *message = without_heading_and_trace(*message);
    size_t preamble = preamble_length(*message);
    if (!preamble) return;
    ls_buffer out = harness_buffer();
    ls_buffer_append_text(&out, ls_text_slice(*message, preamble, message->length));
    ls_buffer_append_byte(&out, '\n');
    ls_buffer_append(&out, message->data, preamble);
    *message = arena_take(arena, &out);
}

static bool has_span_of(const char *rule, lockstep_text source) {
    syntax spans = {0};
    yaml_spans(NULL, source, &spans);
    syntax_finish(&spans, source);
    bool has = false;
    for (size_t i = 0; i < spans.node_count; i++) has |= ls_text_is(ls_text_of(spans.nodes[i].rule), rule);
    syntax_free(&spans);
    return has;
}

static bool uses_feature(const request *asked, lockstep_text feature) {
    if (ls_text_is(feature, "anchors")) return has_span_of("anchor", asked->input);
    if (ls_text_is(feature, "tags")) return has_span_of("loose_tag", asked->input);
    if (ls_text_is(feature, "merge")) return ls_text_holds(asked->input, LS_TEXT("<<:"));
    return ls_text_is(feature, "bom") && ls_text_holds(asked->input, LS_TEXT("\xEF\xBB\xBF"));
}

const language yaml_language = {
    .name = "yaml",
    .file_ending = ".yaml",
    .reader = &yaml_reader,
    .reference = "go-jsonnet",
    .output = OUTPUT_JSON_OF_DOUBLES,
    .next_reference = "go-jsonnet-0.22",
    .pairs = (const recorded_pair[]){{"c", "recorded:go-jsonnet", COMPARE_MESSAGE, NULL},
                                     {"c-next", "recorded:go-jsonnet-0.22", COMPARE_MESSAGE, NULL},
                                     {0}},
    .open = open_engine,
    .close = free,
    .run = run,
    .normalize = normalize,
    .uses_feature = uses_feature,
    .spans = yaml_spans,
    .simplest = yaml_simplest,
};
