#include "tools.h"

#define MAIN_FILE LS_TEXT("main.jsonnet")

// Of indentation or blank lines. A mutated case with more would only measure memory.
enum { MAX_AMOUNT = 1000 };

// Go takes the last of several members with one name.
static const cJSON *last_member(const cJSON *object, const char *name) {
    const cJSON *last = NULL;
    for (const cJSON *member = object->child; member; member = member->next)
        if (strcmp(member->string, name) == 0) last = member;
    return cJSON_IsNull(last) ? NULL : last;
}

// In each of these, an absent member changes nothing, and one of the wrong form gives false.

static bool read_amount(const cJSON *member, size_t *amount) {
    if (!member) return true;
    double number = cJSON_GetNumberValue(member);
    if (!(number >= 0 && number <= MAX_AMOUNT && number == (int32_t)number)) return false;
    *amount = number > 0 ? (size_t)number : LOCKSTEP_JSONNET_FORMAT_LEAVE;
    return true;
}

// `letters` is in the order of the style's enumeration.
static bool read_style(const cJSON *member, const char *letters, int *style) {
    if (!member) return true;
    const char *value = cJSON_GetStringValue(member);
    if (!value || strlen(value) != 1 || !strchr(letters, *value)) return false;
    *style = (int)(strchr(letters, *value) - letters);
    return true;
}

static bool read_departure(const cJSON *member, bool by_default, bool *departs) {
    if (member) *departs = cJSON_IsTrue(member) != by_default;
    return !member || cJSON_IsBool(member);
}

bool jsonnet_read_format_options(lockstep_text json, lockstep_jsonnet_format_options *options) {
    if (!json.length) return true;
    cJSON *given = json_parse(json, NULL);
    int strings = 0, comments = 0;
    bool strips_comments = false, strips_code = false, strips_everything = false;
    bool is_valid =
        cJSON_IsObject(given) && read_amount(last_member(given, "indent"), &options->indent) &&
        read_amount(last_member(given, "max_blank_lines"), &options->max_blank_lines) &&
        read_style(last_member(given, "string_style"), "sdl", &strings) &&
        read_style(last_member(given, "comment_style"), "shl", &comments) &&
        read_departure(last_member(given, "pad_arrays"), false, &options->pad_arrays) &&
        read_departure(last_member(given, "pad_objects"), true, &options->unpad_objects) &&
        read_departure(last_member(given, "pretty_field_names"), true, &options->keep_field_names) &&
        read_departure(last_member(given, "sort_imports"), true, &options->keep_import_order) &&
        read_departure(last_member(given, "use_implicit_plus"), true, &options->explicit_plus) &&
        read_departure(last_member(given, "strip_comments"), false, &strips_comments) &&
        read_departure(last_member(given, "strip_all_but_comments"), false, &strips_code) &&
        read_departure(last_member(given, "strip_everything"), false, &strips_everything);
    cJSON_Delete(given);
    options->string_style = strings;
    options->comment_style = comments;
    options->strip = strips_comments     ? LOCKSTEP_JSONNET_STRIP_COMMENTS
                     : strips_code       ? LOCKSTEP_JSONNET_STRIP_ALL_BUT_COMMENTS
                     : strips_everything ? LOCKSTEP_JSONNET_STRIP_EVERYTHING
                                         : LOCKSTEP_JSONNET_STRIP_NOTHING;
    return is_valid;
}

answer jsonnet_format(const jsonnet_engine *self, const request *asked, ls_arena *arena) {
    lockstep_jsonnet_format_options options = {.budget = self->budget, .next = self->next};
    if (!jsonnet_read_format_options(asked->options, &options))
        return answer_saying(ANSWER_UNSUPPORTED, "malformed options");
    const lockstep_jsonnet_formatted *result = lockstep_jsonnet_format(MAIN_FILE, asked->input, &options);
    answer given = answer_saying(ANSWER_LIMIT, lockstep_stop_message(result->stop));
    if (result->status == LOCKSTEP_JSONNET_FORMAT_OK) {
        given = (answer){ANSWER_OK, .fields[FIELD_TEXT] = ls_arena_text(arena, result->text)};
    } else if (result->status == LOCKSTEP_JSONNET_FORMAT_SYNTAX_ERROR) {
        ls_buffer message = harness_buffer();
        ls_buffer_append_text(&message, result->text);
        ls_buffer_append_byte(&message, '\n');
        given = (answer){ANSWER_ERROR, .fields[FIELD_STAGE] = LS_TEXT_INIT("parse"),
                         .fields[FIELD_MESSAGE] = arena_take(arena, &message)};
    }
    lockstep_jsonnet_formatted_free(result);
    return given;
}

answer jsonnet_lint(jsonnet_engine *self, const request *asked, ls_arena *arena) {
    lockstep_jsonnet_lint_options options = {
        .budget = self->budget, .importer = jsonnet_importer_for(self, asked), .next = self->next};
    const lockstep_jsonnet_linted *result =
        lockstep_jsonnet_lint(&(lockstep_jsonnet_lint_file){MAIN_FILE, asked->input}, 1, &options);
    answer given = result->stop
                       ? answer_saying(ANSWER_LIMIT, lockstep_stop_message(result->stop))
                       : (answer){ANSWER_OK, .fields[FIELD_TEXT] = ls_arena_text(arena, result->report)};
    lockstep_jsonnet_linted_free(result);
    return given;
}
