#include "store/fixture.h"

#include "os/console.h"
#include "os/files.h"
#include "store/stored.h"

static const char *read_members(const cJSON *object, const char *path, corpus *into) {
    ls_arena *arena = &into->arena;
    const char *lang = json_member_string(object, "lang");
    const char *oracle = json_member_string(object, "oracle");
    const char *fault = json_member(object, "format") ? stored_check_format(object) : NULL;
    if (fault) return fault;
    if (!lang || !oracle) return "\"lang\" or \"oracle\" is missing";
    if (!language_read(object)) return "\"lang\" is not a language";
    if (strcmp(lang, into->lang->name) != 0) return NULL;

    answer *given = LS_ARENA_NEW(arena, answer);
    corpus_case added = {.recorded = given, .oracle = arena_format(arena, "%s", oracle), .file = path};
    fault = request_read(object, arena, &added.asked);
    if (!fault) fault = answer_read(json_member(object, "answer"), arena, given);
    if (!fault) *LIST_ADD(&into->cases) = added;
    return fault;
}

// A fixture that names no context has the shipped one.
static bool attach_context(corpus *into, request *asked) {
    lockstep_text shipped;
    if (asked->context.length) return true;
    if (!corpus_shipped_context(into->lang, &into->arena, &shipped)) return false;
    if (!ls_text_equal(shipped, into->context)) asked->context = shipped;
    return true;
}

bool fixture_read(const char *path, corpus *into) {
    cJSON *object = read_json_file(path);
    if (!object) return false;
    size_t index = into->cases.count;
    const char *fault = read_members(object, path, into);
    cJSON_Delete(object);
    if (fault) return problem("%s: %s", path, fault);
    return index == into->cases.count || attach_context(into, &into->cases.items[index].asked);
}

bool fixture_write(const char *path, const language *lang, const corpus_case *kept) {
    ls_buffer text = harness_buffer();
    json_writer writer = {.out = &text, .indented_depth = 2};
    json_open(&writer, NULL, '{');
    json_write_number(&writer, "format", STORED_FORMAT);
    language_write(lang, &writer);
    request_write(&kept->asked, &writer);
    json_write_string(&writer, "oracle", kept->oracle);
    answer_write(kept->recorded, &writer, "answer");
    json_close(&writer, '}');
    ls_buffer_append_byte(&text, '\n');
    bool written = write_file(path, ls_buffer_text(&text));
    ls_buffer_free(&text);
    return written;
}
