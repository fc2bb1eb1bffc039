// The descriptor of `template`. A request is a case directory: its input is input.tpl, and its files are
// the other templates, data.json, define.json and env.json.
#include "languages/template/conform/sides.h"
#include "model/language.h"
#include "spans.h"
#include "uses.h"

#include <stdlib.h>

// Enough to reach each limit that the language itself sets.
enum { DEFAULT_STEPS = 100000000, DEFAULT_BYTES = 256 << 20 };

#define ENTRY_NAME LS_TEXT("input.tpl")

typedef struct template_engine {
    lockstep_budget budget;
    lockstep_template_engine *for_spans;
} template_engine;

static void *open_engine(const engine_setup *setup) {
    template_engine *self = harness_allocate(1, sizeof *self);
    self->budget = setup->budget;
    if (!self->budget.max_steps) self->budget.max_steps = DEFAULT_STEPS;
    if (!self->budget.max_bytes) self->budget.max_bytes = DEFAULT_BYTES;
    self->for_spans = lockstep_template_engine_new(NULL);
    if (self->for_spans) return self;
    free(self);
    return NULL;
}

static void close_engine(void *engine) {
    template_engine *self = engine;
    if (self) lockstep_template_engine_free(self->for_spans);
    free(self);
}

// ---- Running a case ----

static lockstep_template_found load(void *context, lockstep_text name, lockstep_template_source *source) {
    const request *asked = context;
    const request_file *file = request_find_file(asked, name);
    bool is_entry = ls_text_equal(name, ENTRY_NAME);
    if (!is_entry && !file) return LOCKSTEP_TEMPLATE_ABSENT;
    source->text = is_entry ? asked->input : file->text;
    return LOCKSTEP_TEMPLATE_FOUND;
}

// Returns NULL, or why the options cannot be honoured.
static const char *read_options(const cJSON *object, const char **delimiters,
                                lockstep_template_style *style) {
    *delimiters = json_member_string(object, "delimiters");
    if (json_member(object, "delimiters") && !lockstep_template_are_delimiters(ls_text_of(*delimiters)))
        return "delimiters must be two punctuation marks other than _ and \\";
    const cJSON *indent = json_member(object, "indent");
    lockstep_text word = ls_text_of(cJSON_GetStringValue(indent));
    double spaces = cJSON_GetNumberValue(indent);
    style->tabs = ls_text_is(word, "tab");
    style->keep_indentation = ls_text_is(word, "none");
    if (spaces >= 1 && spaces <= 8 && spaces == (int)spaces) style->spaces = (unsigned)spaces;
    bool known = !indent || style->tabs || style->keep_indentation || style->spaces;
    return known ? NULL : "indent must be \"none\", \"tab\" or a number from 1 to 8";
}

static lockstep_template_value read_json(lockstep_template_store *store, const request *asked,
                                         const char *name) {
    const request_file *file = request_find_file(asked, ls_text_of(name));
    return file ? lockstep_template_from_json(store, file->text) : (lockstep_template_value){0};
}

// A case must give the same answer on another day, so its clock stands at 0 unless it sets one.
static lockstep_template_value with_stopped_clock(lockstep_template_store *store,
                                                  lockstep_template_value given) {
    if ((given.kind != LOCKSTEP_TEMPLATE_NULL && given.kind != LOCKSTEP_TEMPLATE_MAP) ||
        lockstep_template_get(given, LS_TEXT("now")).kind != LOCKSTEP_TEMPLATE_NULL)
        return given;
    const lockstep_template_value members[] = {lockstep_template_string(store, LS_TEXT("timezone")),
                                               lockstep_template_get(given, LS_TEXT("timezone")),
                                               lockstep_template_string(store, LS_TEXT("now")),
                                               lockstep_template_number(0)};
    return lockstep_template_map(store, members, 2);
}

static bool render(lockstep_template_engine *engine, lockstep_template_store *store, const request *asked,
                   lockstep_text *text) {
    lockstep_template_request inputs = {.data = read_json(store, asked, "data.json")};
    inputs.definitions = read_json(store, asked, "define.json");
    inputs.environment = with_stopped_clock(store, read_json(store, asked, "env.json"));
    return lockstep_template_render_named(engine, ENTRY_NAME, &inputs, text);
}

static bool inspect(lockstep_template_engine *engine, const request *asked, lockstep_text *text) {
    lockstep_template *parsed = NULL;
    bool succeeded = lockstep_template_parse(engine, ENTRY_NAME, asked->input, &parsed) &&
                     (ls_text_is(asked->op, "parse") ? lockstep_template_ast_json(engine, parsed, text)
                                                     : lockstep_template_tokens_json(engine, parsed, text));
    lockstep_template_free(parsed);
    return succeeded;
}

static answer failure(const lockstep_template_error *error, ls_arena *arena) {
    answer given = {error->stop ? ANSWER_LIMIT : ANSWER_ERROR,
                    .fields[FIELD_MESSAGE] = ls_arena_text(arena, error->message)};
    if (error->unspecified && !error->stop) given.status = ANSWER_UNSUPPORTED;
    if (error->code == LOCKSTEP_TEMPLATE_E_INTERNAL) given.status = ANSWER_CRASH;
    if (given.status != ANSWER_ERROR) return given;
    given.fields[FIELD_KIND] = ls_text_of(error->reason);
    given.fields[FIELD_CODE] = ls_text_of(lockstep_template_code_name(error->code));
    if (!error->reason) given.fields[FIELD_TEMPLATE] = ls_arena_text(arena, error->name);
    given.fields[FIELD_LINE] = ls_text_of(arena_format(arena, "%zu", error->line));
    given.fields[FIELD_COL] = ls_text_of(arena_format(arena, "%zu", error->column));
    return given;
}

static answer run_with(const lockstep_template_options *options, const lockstep_template_style *style,
                       const request *asked, ls_arena *arena) {
    lockstep_template_engine *engine = lockstep_template_engine_new(options);
    lockstep_template_store *store = lockstep_template_store_new(NULL, &options->budget);
    answer given = answer_saying(ANSWER_LIMIT, "out of memory");
    if (engine && store) {
        lockstep_text text;
        bool succeeded = !asked->op.length ? render(engine, store, asked, &text)
                         : ls_text_is(asked->op, "format")
                             ? lockstep_template_format(engine, asked->input, style, &text)
                             : inspect(engine, asked, &text);
        given = succeeded ? (answer){ANSWER_OK, .fields[FIELD_TEXT] = ls_arena_text(arena, text)}
                          : failure(lockstep_template_engine_error(engine), arena);
    }
    lockstep_template_engine_free(engine);
    lockstep_template_store_free(store);
    return given;
}

static answer run(void *engine, const request *asked, ls_arena *arena) {
    const template_engine *self = engine;
    if (asked->context.length)
        return answer_saying(ANSWER_UNSUPPORTED, "a template's data is the file data.json");
    request files = *asked;
    lockstep_template_options options = {.budget = self->budget, .loader = {load, &files}};
    lockstep_template_style style = {0};
    cJSON *object = asked->options.length ? json_parse(asked->options, NULL) : NULL;
    const char *problem = read_options(object, &options.delimiters, &style);
    answer given =
        problem ? answer_saying(ANSWER_UNSUPPORTED, problem) : run_with(&options, &style, asked, arena);
    cJSON_Delete(object);
    return given;
}

// ---- Comparing ----

static int compare_keys(const void *a, const void *b) {
    return strcmp((*(const cJSON *const *)a)->string, (*(const cJSON *const *)b)->string);
}

static void write_sorted(json_writer *writer, const char *key, const cJSON *value) {
    bool is_object = cJSON_IsObject(value);
    if (!is_object && !cJSON_IsArray(value)) {
        json_write_value(writer, key, value);
        return;
    }
    LIST(const cJSON *) members = {0};
    for (const cJSON *member = value->child; member; member = member->next) *LIST_ADD(&members) = member;
    if (is_object && members.count)
        qsort((void *)members.items, members.count, sizeof(const cJSON *), compare_keys);
    json_open(writer, key, is_object ? '{' : '[');
    for (size_t i = 0; i < members.count; i++)
        write_sorted(writer, members.items[i]->string, members.items[i]);
    json_close(writer, is_object ? '}' : ']');
    free((void *)members.items);
}

// A message is free text. In a tree, neither the order of keys nor the spelling of a value counts.
static void normalize(const request *asked, answer *given, ls_arena *arena) {
    given->fields[FIELD_MESSAGE] = (lockstep_text){0};
    if (given->status != ANSWER_OK || !asked->op.length || ls_text_is(asked->op, "format")) return;
    cJSON *value = json_parse(given->fields[FIELD_TEXT], NULL);
    if (!value) return;
    ls_buffer sorted = harness_buffer();
    write_sorted(&(json_writer){.out = &sorted}, NULL, value);
    given->fields[FIELD_TEXT] = arena_take(arena, &sorted);
    cJSON_Delete(value);
}

// ---- Reducing ----

static void spans(void *engine, lockstep_text source, syntax *out) {
    template_spans(((template_engine *)engine)->for_spans, source, out);
}

// The scalar that an expression gives at the top of the case, as a literal.
static lockstep_text value_of(void *engine, const request *asked, const syntax_span *node, ls_arena *arena) {
    if (!node->rule || strcmp(node->rule, "expr") != 0) return (lockstep_text){0};
    lockstep_text expression = syntax_text(node, asked->input);
    request echo = {.files = asked->files, .file_count = asked->file_count};
    echo.input = ls_text_of(arena_format(arena, "{= json(%.*s) | raw}", LS_PRINTF_TEXT(expression)));
    lockstep_text json = run(engine, &echo, arena).fields[FIELD_TEXT];
    return json.length && json.data[0] != '[' && json.data[0] != '{' ? json : (lockstep_text){0};
}

const language template_language = {
    .name = "template",
    .file_ending = ".tpl",
    .reader = &template_reader,
    .forms = template_forms,
    .reference = "spec",
    .ops = (const char *const[]){"parse", "tokens", "format", NULL},
    .pairs = (const recorded_pair[]){{"c", "spec", COMPARE_MESSAGE, NULL},
                                     {"c", "spec", COMPARE_MESSAGE, "parse"},
                                     {"c", "spec", COMPARE_MESSAGE, "tokens"},
                                     {"c", "spec", COMPARE_MESSAGE, "format"},
                                     {0}},
    .open = open_engine,
    .close = close_engine,
    .run = run,
    .normalize = normalize,
    .uses_feature = template_uses_feature,
    .file_use_of = template_file_use,
    .spans = spans,
    .simplest =
        (const simplest_texts[]){{"statement", (const char *const[]){"a", "\n", NULL}},
                                 {"expr", (const char *const[]){"0", "1", "''", "null", "[]", "[0]", NULL}},
                                 {"value", (const char *const[]){"0", "\"\"", "[]", "{}", NULL}},
                                 {0}},
    .value_of = value_of,
};
