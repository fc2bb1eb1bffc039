#include "evaluate.h"

#include "base/go_text.h"

#define MAIN_FILE LS_TEXT("main.jsonnet")

static bool import_file(void *context, lockstep_text from, lockstep_text path,
                        lockstep_jsonnet_import *result) {
    (void)from;
    jsonnet_engine *self = context;
    const request_file *file = request_find_file(self->asked, path);
    if (file) {
        *result = (lockstep_jsonnet_import){.found_at = ls_text_of(file->name), .contents = file->text};
        return true;
    }
    ls_buffer_clear(&self->import_error);
    ls_buffer_append_string(&self->import_error, "couldn't open import ");
    ls_go_append_quoted(&self->import_error, path);
    ls_buffer_append_string(&self->import_error, ": no match locally or in the Jsonnet library paths");
    result->error = ls_buffer_text(&self->import_error);
    return false;
}

lockstep_jsonnet_importer jsonnet_importer_for(jsonnet_engine *self, const request *asked) {
    self->asked = asked;
    return (lockstep_jsonnet_importer){import_file, self};
}

// ---- Options ----

typedef struct settings {
    size_t max_stack;
    bool as_string;
    const char *output;
} settings;

static bool bind_each(lockstep_jsonnet *evaluator, lockstep_jsonnet_binding binding, const cJSON *values,
                      ls_arena *arena) {
    if (!cJSON_IsObject(values)) return false;
    for (const cJSON *value = values->child; value; value = value->next) {
        if (!cJSON_IsString(value) ||
            !lockstep_jsonnet_bind(evaluator, binding, json_text(value->string, arena),
                                   json_text(value->valuestring, arena)))
            return false;
    }
    return true;
}

// False if it has the wrong form. An unknown option is ignored.
static bool read_option(lockstep_jsonnet *evaluator, const cJSON *option, settings *out, ls_arena *arena) {
    static const char *const bindings[] = {[LOCKSTEP_JSONNET_EXT_STRING] = "ext_str",
                                           [LOCKSTEP_JSONNET_EXT_CODE] = "ext_code",
                                           [LOCKSTEP_JSONNET_TLA_STRING] = "tla_str",
                                           [LOCKSTEP_JSONNET_TLA_CODE] = "tla_code"};
    for (size_t i = 0; i < LS_COUNT(bindings); i++)
        if (strcmp(option->string, bindings[i]) == 0) return bind_each(evaluator, i, option, arena);
    if (strcmp(option->string, "max_stack") == 0) {
        double frames = cJSON_GetNumberValue(option);
        if (!(frames >= 1 && frames <= INT32_MAX && frames == (int32_t)frames)) return false;
        out->max_stack = (size_t)frames;
    } else if (strcmp(option->string, "string") == 0) {
        if (!cJSON_IsBool(option)) return false;
        out->as_string = cJSON_IsTrue(option);
    } else if (strcmp(option->string, "output") == 0) {
        if (!cJSON_IsString(option)) return false;
        out->output = json_text(option->valuestring, arena).data;
    }
    return true;
}

static bool read_options(lockstep_jsonnet *evaluator, lockstep_text json, settings *out, ls_arena *arena) {
    if (!json.length) return true;
    cJSON *options = json_parse(json, NULL);
    bool is_valid = cJSON_IsObject(options);
    for (const cJSON *option = is_valid ? options->child : NULL; is_valid && option; option = option->next)
        is_valid = read_option(evaluator, option, out, arena);
    cJSON_Delete(options);
    return is_valid;
}

// ---- Answers ----

// Each file's name on a line, and then its text.
static lockstep_text list_files(const lockstep_jsonnet_result *result, ls_arena *arena) {
    ls_buffer out = harness_buffer();
    for (size_t i = 0; i < result->document_count; i++) {
        ls_buffer_append_text(&out, result->documents[i].name);
        ls_buffer_append_byte(&out, '\n');
        ls_buffer_append_text(&out, result->documents[i].text);
    }
    return arena_take(arena, &out);
}

static answer failure(const lockstep_jsonnet_result *result, ls_arena *arena) {
    bool is_static = result->status == LOCKSTEP_JSONNET_STATIC_ERROR;
    bool is_parse = is_static && ls_text_equal(result->frames[0].file, MAIN_FILE);
    // The command ends its report with an empty line, which is not part of the error.
    lockstep_text report = ls_text_slice(result->report, 0, result->report.length - 1);
    answer given = {ANSWER_ERROR, .fields[FIELD_STAGE] = ls_text_of(is_parse ? "parse" : "eval"),
                    .fields[FIELD_MESSAGE] = ls_arena_text(arena, report)};
    for (size_t i = 0; !is_static && i < result->frame_count; i++) {
        if (result->frames[i].range.line == 0) continue;
        given.fields[FIELD_LOCATION] = ls_arena_text(arena, result->frames[i].place);
        break;
    }
    return given;
}

answer jsonnet_evaluate(jsonnet_engine *self, const request *asked, ls_arena *arena) {
    lockstep_jsonnet_reset(self->evaluator);
    settings chosen = {.output = ""};
    if (!read_options(self->evaluator, asked->options, &chosen, arena))
        return answer_saying(ANSWER_UNSUPPORTED, "malformed options");
    bool is_multi = strcmp(chosen.output, "multi") == 0;
    lockstep_jsonnet_output output = chosen.as_string ? LOCKSTEP_JSONNET_STRING : LOCKSTEP_JSONNET_JSON;
    if (is_multi) {
        output = chosen.as_string ? LOCKSTEP_JSONNET_MULTI_STRINGS : LOCKSTEP_JSONNET_MULTI;
    } else if (strcmp(chosen.output, "stream") == 0) {
        output = LOCKSTEP_JSONNET_STREAM;
    } else if (*chosen.output) {
        return answer_saying(ANSWER_UNSUPPORTED, "no such output");
    }

    lockstep_jsonnet_configure(self->evaluator,
                               &(lockstep_jsonnet_options){.budget = self->budget,
                                                           .max_stack = chosen.max_stack,
                                                           .importer = jsonnet_importer_for(self, asked),
                                                           .next = self->next});
    const lockstep_jsonnet_result *result =
        lockstep_jsonnet_evaluate_as(self->evaluator, MAIN_FILE, asked->input, output);
    if (result->status == LOCKSTEP_JSONNET_STOPPED)
        return answer_saying(ANSWER_LIMIT, lockstep_stop_message(result->stop));
    if (result->status != LOCKSTEP_JSONNET_OK) return failure(result, arena);
    return (answer){ANSWER_OK, .fields[FIELD_TEXT] =
                                   is_multi ? list_files(result, arena) : ls_arena_text(arena, result->text)};
}
