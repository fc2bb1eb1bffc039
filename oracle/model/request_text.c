// The text form of a case, as request.h describes it.
#include "model/request.h"

#include <stdlib.h>

static const lockstep_text marker = LS_TEXT_INIT("%%lockstep ");

// Finds the next line after `from` that is the marker with any number of extra % before it. Returns
// where the line starts, or the text's length.
static size_t find_marked_line(lockstep_text text, size_t from, size_t *extra) {
    while (from < text.length) {
        const char *found = memmem(text.data + from, text.length - from, marker.data, marker.length);
        if (!found) break;
        size_t at = (size_t)(found - text.data);
        size_t start = at;
        while (start > from && text.data[start - 1] == '%') start--;
        *extra = at - start;
        if (start == 0 || text.data[start - 1] == '\n') return start;
        from = at + marker.length;
    }
    return text.length;
}

// Copies `text` with one % more, or one fewer, on each line that looks like a heading.
static void append_content(ls_buffer *out, lockstep_text text, bool quoting) {
    size_t copied = 0;
    size_t extra = 0;
    for (size_t at = 0; (at = find_marked_line(text, at, &extra)) < text.length;
         at += extra + marker.length) {
        ls_buffer_append_text(out, ls_text_slice(text, copied, at));
        if (quoting) ls_buffer_append_byte(out, '%');
        copied = at + (!quoting && extra > 0);
    }
    ls_buffer_append_text(out, ls_text_slice(text, copied, text.length));
}

static void append_section(ls_buffer *out, const char *heading, const char *name, lockstep_text content) {
    ls_buffer_format(out, "\n%s%s%s\n", marker.data, heading, name);
    append_content(out, content, true);
}

void request_append_text(const request *self, ls_buffer *out) {
    append_content(out, self->input, true);
    if (self->op.length) append_section(out, "op", "", self->op);
    if (self->context.length) append_section(out, "context", "", self->context);
    if (self->options.length) append_section(out, "options", "", self->options);
    for (size_t i = 0; i < self->file_count; i++)
        append_section(out, "file ", self->files[i].name, self->files[i].text);
}

// Reads from `*at` to the next heading, and leaves `*at` there.
static lockstep_text read_content(lockstep_text text, size_t *at, ls_arena *arena) {
    size_t start = *at;
    size_t extra = 0;
    while ((*at = find_marked_line(text, *at, &extra)) < text.length && extra > 0)
        *at += extra + marker.length;
    size_t end = *at;
    if (end < text.length && end > start) {
        // A file that was saved with CRLF shows it in the heading's own line end.
        const char *heading_end = memchr(text.data + end, '\n', text.length - end);
        end--;
        end -= heading_end && heading_end[-1] == '\r' && end > start && text.data[end - 1] == '\r';
    }
    ls_buffer content = harness_buffer();
    append_content(&content, ls_text_slice(text, start, end), false);
    return arena_take(arena, &content);
}

static lockstep_text without_line_end(lockstep_text text) {
    while (text.length > 0 && strchr(" \r\n", text.data[text.length - 1])) text.length--;
    return text;
}

static bool read_json(lockstep_text content, ls_arena *arena, lockstep_text *out) {
    cJSON *value = json_parse(content, NULL);
    bool is_object = cJSON_IsObject(value);
    if (is_object) *out = json_compact(value, arena);
    cJSON_Delete(value);
    return is_object;
}

static int compare_names(const void *a, const void *b) {
    return strcmp(((const request_file *)a)->name, ((const request_file *)b)->name);
}

static bool sort_and_find_twins(request_file *files, size_t count) {
    if (count) qsort(files, count, sizeof *files, compare_names);
    for (size_t i = 1; i < count; i++)
        if (compare_names(&files[i - 1], &files[i]) == 0) return true;
    return false;
}

request request_from_text(lockstep_text text, ls_arena *arena) {
    const request bare = {.input = text.data ? text : LS_TEXT("")};
    size_t extra = 0;
    if (find_marked_line(text, 0, &extra) == text.length) return bare;

    size_t at = 0;
    request result = {.input = read_content(text, &at, arena)};
    LIST(request_file) files = {0};
    bool well_formed = true;
    while (well_formed && at < text.length) {
        const char *line_break = memchr(text.data + at, '\n', text.length - at);
        size_t end = line_break ? (size_t)(line_break - text.data) : text.length;
        lockstep_text heading = ls_text_slice(text, at + marker.length, end);
        if (ls_text_ends_with(heading, LS_TEXT("\r"))) heading.length--;
        at = line_break ? end + 1 : end;
        lockstep_text content = read_content(text, &at, arena);

        if (ls_text_is(heading, "op")) {
            result.op = without_line_end(content);
            well_formed = request_is_file_name(result.op);
        } else if (ls_text_is(heading, "context")) {
            well_formed = read_json(content, arena, &result.context);
        } else if (ls_text_is(heading, "options")) {
            well_formed = read_json(content, arena, &result.options);
        } else if (ls_text_starts_with(heading, LS_TEXT("file "))) {
            lockstep_text name = ls_text_slice(heading, strlen("file "), heading.length);
            well_formed = request_is_file_name(name);
            *LIST_ADD(&files) = (request_file){ls_arena_text(arena, name).data, content};
        } else {
            well_formed = false;
        }
    }
    result.files = ls_arena_copy(arena, files.items, files.count * sizeof *files.items);
    result.file_count = files.count;
    well_formed = well_formed && !sort_and_find_twins(files.items, files.count);
    free(files.items);
    return well_formed ? result : bare;
}

bool request_ignored_sections(lockstep_text text, const request *read) {
    size_t extra = 0;
    return read->input.data == text.data && find_marked_line(text, 0, &extra) < text.length;
}
