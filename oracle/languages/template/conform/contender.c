#include "languages/template/conform/contender.h"

#include "base/display.h"
#include "os/clock.h"
#include "os/files.h"

#include <lockstep/template.h>
#include <stdlib.h>

// One case on its way through one implementation.
typedef struct attempt {
    side *of;
    ls_buffer *failures;
    int compared; // -1 once the side has given up
    ls_arena arena;
} attempt;

// The C engine with a store for its inputs.
typedef struct native {
    lockstep_template_engine *engine;
    lockstep_template_store *store;
} native;

static bool native_open(native *self, const lockstep_template_options *options) {
    *self = (native){lockstep_template_engine_new(options), lockstep_template_store_new(NULL, NULL)};
    return self->engine && self->store;
}

static void native_close(native *self) {
    lockstep_template_store_free(self->store);
    lockstep_template_engine_free(self->engine);
}

static answer native_answer(native *self, bool succeeded, lockstep_text output, ls_arena *arena) {
    answer given = {ANSWER_OK, .fields[FIELD_TEXT] = ls_arena_text(arena, output)};
    if (succeeded) return given;
    cJSON *error = json_parse(lockstep_template_engine_error_json(self->engine), NULL);
    const char *fault = check_read_error(error, false, arena, &given);
    cJSON_Delete(error);
    return fault ? answer_saying(ANSWER_CRASH, fault) : given;
}

static lockstep_template_value native_input(native *self, const request *files, const char *name) {
    const request_file *file = request_find_file(files, ls_text_of(name));
    return lockstep_template_from_json(self->store, file ? file->text : LS_TEXT("{}"));
}

// Unlike the harness's `c`, this reads real files, and has the language's limits alone.
static answer render_natively(const suite_case *each, const char *root, ls_arena *arena) {
    answer given = answer_saying(ANSWER_UNSUPPORTED, "the delimiters are not valid");
    lockstep_template_folder *folder = lockstep_template_folder_new(root, NULL);
    native ours = {0};
    if (folder &&
        native_open(&ours, &(lockstep_template_options){.loader = lockstep_template_folder_loader(folder),
                                                        .delimiters = each->delimiters})) {
        lockstep_template_request inputs = {.data = native_input(&ours, &each->files, "data.json"),
                                            .definitions = native_input(&ours, &each->files, "define.json"),
                                            .environment = native_input(&ours, &each->files, "env.json")};
        lockstep_text environment = tree_fixed_environment(&each->files, arena);
        if (environment.data) inputs.environment = lockstep_template_from_json(ours.store, environment);
        lockstep_text output = {0};
        bool rendered = lockstep_template_render_named(ours.engine, LS_TEXT(ENTRY_FILE), &inputs, &output);
        given = native_answer(&ours, rendered, output, arena);
    }
    native_close(&ours);
    lockstep_template_folder_free(folder);
    return given;
}

bool contender_ask(side *self, const suite_case *each, check_kind run, ls_arena *arena, answer *out) {
    if (self->is_engine && each->kind == CASE_DIRECTORY && run == CHECK_RENDER) {
        *out = render_natively(each, each->source, arena);
    } else if (self->is_engine && each->kind == CASE_TREE) {
        const char *root = path_make_temporary(arena);
        if (!root) return false;
        launch plan = {0};
        bool written = tree_write(root, &each->files, each->links, arena, &plan);
        if (written)
            *out = plan.unsupported ? answer_saying(ANSWER_UNSUPPORTED, plan.unsupported)
                                    : render_natively(each, root, arena);
        path_remove(root);
        if (!written) return false;
    } else {
        request asked = check_request(run, &each->files, each->delimiters, arena);
        if (!self->is_engine) contract_set_links(self, each->links);
        return side_ask(self, &asked, arena, out);
    }
    return !interrupted();
}

static void conclude(attempt *self, const char *what, const char *difference) {
    self->compared++;
    if (!difference) return;
    ls_buffer_format(self->failures, "  %s: ", what);
    ls_display_append(self->failures, ls_text_of(difference));
    ls_buffer_append_byte(self->failures, '\n');
}

// ---- Vectors ----

typedef enum vector_part { VECTOR_TOKENS, VECTOR_AST, VECTOR_VALUE } vector_part;

static const char echo_start[] = "{=";

static answer ask_vector_natively(vector_part part, lockstep_text source, lockstep_text data,
                                  ls_arena *arena) {
    answer given = answer_saying(ANSWER_LIMIT, "out of memory");
    native ours;
    if (native_open(&ours, NULL)) {
        lockstep_text json = {0};
        bool succeeded =
            part == VECTOR_TOKENS ? lockstep_template_expression_tokens(ours.engine, source, &json)
            : part == VECTOR_AST
                ? lockstep_template_expression_ast(ours.engine, source, &json)
                : lockstep_template_expression_value(ours.engine, source,
                                                     lockstep_template_from_json(ours.store, data), &json);
        given = native_answer(&ours, succeeded, json, arena);
    }
    native_close(&ours);
    return given;
}

// A value passes through a variable, because a call around the expression would add to its depth.
static bool ask_vector(attempt *self, vector_part part, lockstep_text source, lockstep_text data,
                       answer *out) {
    if (self->compared < 0) return false;
    if (self->of->is_engine) {
        *out = ask_vector_natively(part, source, data, &self->arena);
        return true;
    }
    ls_buffer text = harness_buffer();
    ls_buffer_append_string(&text, part == VECTOR_AST ? echo_start : "{:value = ");
    ls_buffer_append_text(&text, source);
    ls_buffer_append_string(&text, part == VECTOR_AST ? "}" : "}{= json(value) | raw}");
    suite_case wrapped = {CASE_VECTOR,
                          .files = {arena_take(&self->arena, &text),
                                    .files = &(request_file){"data.json", data}, .file_count = 1}};
    if (!contender_ask(self->of, &wrapped, part == VECTOR_AST ? CHECK_PARSE : CHECK_RENDER, &self->arena,
                       out))
        self->compared = -1;
    return self->compared >= 0;
}

// Makes the spans below an echo tag count from its expression's source.
static void shift_spans(const cJSON *node) {
    for (cJSON *child = node->child; child; child = child->next) {
        if (cJSON_IsNumber(child) && ls_text_is(ls_text_of(node->string), "span"))
            child->valuedouble -= (double)strlen(echo_start);
        shift_spans(child);
    }
}

static const char *judge_vector(attempt *self, vector_part part, const cJSON *expected, const answer *given) {
    cJSON *output = given->status == ANSWER_OK ? json_parse_strictly(given->fields[FIELD_TEXT]) : NULL;
    if (!output)
        return arena_format(&self->arena, "expected JSON, got %s", check_describe(given, &self->arena));
    const cJSON *found = output;
    if (part == VECTOR_AST && !self->of->is_engine) {
        shift_spans(output);
        found = json_member(cJSON_GetArrayItem(json_member(output, "body"), 0), "expr");
    }
    const char *difference = json_difference(expected, found, &self->arena);
    cJSON_Delete(output);
    return difference;
}

static void try_vector(attempt *self, const cJSON *vector) {
    ls_arena *arena = &self->arena;
    lockstep_text source = json_text(json_member_string(vector, "expr"), arena);
    lockstep_text no_data = LS_TEXT("{}");
    const char *code = json_member_string(vector, "error");
    answer given;
    if (!ask_vector(self, VECTOR_AST, source, no_data, &given)) return;
    if (code) {
        bool matches = given.status == ANSWER_ERROR && ls_text_is(given.fields[FIELD_CODE], code);
        conclude(self, "ast",
                 matches ? NULL
                         : arena_format(arena, "expected %s, got %s", code, check_describe(&given, arena)));
        return;
    }
    conclude(self, "ast", judge_vector(self, VECTOR_AST, json_member(vector, "ast"), &given));
    // The contract has no way to ask for an expression's tokens.
    if (self->of->is_engine && ask_vector(self, VECTOR_TOKENS, source, no_data, &given))
        conclude(self, "tokens", judge_vector(self, VECTOR_TOKENS, json_member(vector, "tokens"), &given));
    size_t number = 1;
    for (const cJSON *each = json_member(vector, "cases")->child; each; each = each->next, number++)
        if (ask_vector(self, VECTOR_VALUE, source, json_compact(json_member(each, "data"), arena), &given))
            conclude(self, arena_format(arena, "value %zu", number),
                     judge_vector(self, VECTOR_VALUE, json_member(each, "value"), &given));
}

int contender_try(side *self, const suite_case *each, ls_buffer *failures) {
    attempt current = {self, failures, .arena = harness_arena()};
    if (each->vector) try_vector(&current, each->vector);
    for (check_kind run = 0; run < CHECK_COUNT && current.compared >= 0; run++) {
        if (!each->expected[run]) continue;
        answer given;
        if (contender_ask(self, each, run, &current.arena, &given)) {
            conclude(&current, check_name(run),
                     check_judge(run, each->expected[run], &given, &current.arena));
        } else {
            current.compared = -1;
        }
    }
    ls_arena_free(&current.arena);
    return current.compared;
}
