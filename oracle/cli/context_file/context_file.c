#include "context_file.h"

#include "base/display.h"
#include "base/file.h"
#include "base/utf8.h"

#include <errno.h>

// Returns the problem, or NULL. `*offset` is set if the problem has a place.
static const char *parse(lockstep_text json, const char *expected, lockstep_arena *arena,
                         lockstep_value *object, size_t *offset) {
    if (!ls_utf8_is_valid(json)) {
        *offset = ls_utf8_valid_prefix(json);
        return "not UTF-8 text";
    }
    lockstep_fromjson_options strict = {.dialect = LOCKSTEP_FROMJSON_STRICT};
    lockstep_fromjson_error error;
    lockstep_fromjson_status status =
        lockstep_fromjson(arena, json.data, json.length, &strict, object, &error);
    if (status == LOCKSTEP_FROMJSON_INVALID) {
        *offset = error.offset;
        return "not valid JSON, or over 100 levels deep";
    }
    if (status != LOCKSTEP_FROMJSON_OK) return "out of memory";
    return object->kind == LOCKSTEP_KIND_OBJECT ? NULL : expected;
}

bool context_file_read(const char *program, const char *path, const char *expected, lockstep_arena *arena,
                       lockstep_value *object, ls_buffer *err) {
    ls_buffer contents = {0};
    size_t offset = SIZE_MAX;
    const char *problem = ls_file_read(path, LS_FILE_LIMIT, &contents) ? NULL : strerror(errno);
    lockstep_text json = ls_utf8_skip_bom(ls_buffer_text(&contents));
    if (!problem) problem = parse(json, expected, arena, object, &offset);
    if (problem) {
        ls_buffer_format(err, "%s: ", program);
        ls_display_append(err, ls_text_of(path));
        size_t line = 1;
        for (size_t i = 0; i < offset && i < json.length; i++) line += json.data[i] == '\n';
        if (offset != SIZE_MAX) ls_buffer_format(err, ": line %zu", line);
        ls_buffer_format(err, ": %s\n", problem);
        if (offset != SIZE_MAX) ls_display_append_caret(err, json, offset);
    }
    ls_buffer_free(&contents);
    return !problem;
}
