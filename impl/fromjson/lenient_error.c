// Json.NET's messages: the problem, then "Path 'a[0]', line 1, position 7."
#include "base/utf8.h"
#include "escape.h"
#include "lenient.h"
#include "unicode.h"

static const char *const kind_names[] = {"None", "Object", "Array", "Constructor"};

size_t lenient_units_left(const fromjson_reader *reader, const char *at, size_t enough) {
    size_t units = 0;
    while (at < reader->end && units < enough) {
        ls_rune rune = ls_utf8_decode(at, (size_t)(reader->end - at));
        units += rune.code_point > 0xFFFF ? 2 : 1;
        at += rune.length;
    }
    return units < enough ? units : enough;
}

// Half of a surrogate pair becomes U+FFFD, and past the end Json.NET finds its buffer's NUL.
static void append_units(ls_buffer *out, lockstep_text text, size_t units) {
    if (text.length == 0) ls_buffer_append_byte(out, '\0');
    for (size_t at = 0; at < text.length && units > 0;) {
        ls_rune rune = ls_utf8_decode(text.data + at, text.length - at);
        bool pair = rune.code_point > 0xFFFF;
        bool cut = pair && units == 1;
        ls_buffer_append_code_point(out, cut ? LS_REPLACEMENT_CHARACTER : rune.code_point);
        units -= pair && !cut ? 2 : 1;
        at += rune.length;
    }
}

static bool needs_brackets(lockstep_text key) {
    static const char special[] = ". '/\"[]()\t\n\r\f\b\\";
    const char *end = key.data + key.length;
    for (const char *at = key.data; at < end;) {
        uint32_t character = fromjson_decode(&at, end);
        if (character < 0x80 && memchr(special, (int)character, sizeof special - 1)) return true;
        if (character == 0x85 || character == 0x2028 || character == 0x2029) return true;
    }
    return false;
}

// `start` is where the path began in `out`.
static void append_path(ls_buffer *out, size_t start, const lenient_scope *scope) {
    if (!scope->parent) return;
    append_path(out, start, scope->parent);
    if (scope->count == 0) return;
    if (scope->kind != LENIENT_OBJECT) {
        ls_buffer_format(out, "[%zu]", scope->count - 1);
    } else if (needs_brackets(scope->key)) {
        ls_buffer_append_string(out, "['");
        fromjson_append_escaped(out, scope->key.data, scope->key.length, '\'');
        ls_buffer_append_string(out, "']");
    } else {
        if (out->length > start) ls_buffer_append_byte(out, '.');
        ls_buffer_append_text(out, scope->key);
    }
}

static void append_position(ls_buffer *out, const lenient_scope *scope, const char *at, size_t overshoot) {
    const fromjson_reader *reader = scope->reader;
    size_t line = 1;
    const char *line_start = reader->start;
    for (const char *byte = reader->start; byte < at; byte++) {
        if (*byte != '\r' && *byte != '\n') continue;
        // A CRLF that ends the text counts as two lines.
        if (*byte == '\r' && byte + 1 < at && byte[1] == '\n' && byte + 2 < reader->end) byte++;
        line++;
        line_start = byte + 1;
    }
    size_t position = ls_utf8_utf16_length(ls_text(line_start, (size_t)(at - line_start))) + overshoot;
    // Json.NET takes this for not having started.
    if (position == 0 && !scope->parent) line = 0;
    ls_buffer_format(out, "line %zu, position %zu.", line, position);
}

const char *lenient_report(const lenient_scope *scope, const char *at, lenient_problem problem) {
    ls_buffer *out = fromjson_reject(scope->reader, at);
    if (scope->reader->dialect == LOCKSTEP_FROMJSON_NEXT) {
        ls_buffer_append_string(out, "Error parsing fromJson");
        return NULL;
    }
    ls_buffer_append_string(out, problem.before);
    if (problem.quoted_units) {
        append_units(out, problem.quoted, problem.quoted_units);
    } else {
        ls_buffer_append_text(out, problem.quoted);
    }
    ls_buffer_append_text(out, ls_text_of(problem.after));
    ls_buffer_append_string(out, ". Path '");
    append_path(out, out->length, scope);
    ls_buffer_append_string(out, "', ");
    append_position(out, scope, at, problem.overshoot);
    return NULL;
}

const char *lenient_fail(const lenient_scope *scope, const char *at, const char *before) {
    return lenient_report(scope, at, (lenient_problem){.before = before});
}

const char *lenient_fail_on(const lenient_scope *scope, const char *at, const char *before) {
    lockstep_text rest = ls_text(at, (size_t)(scope->reader->end - at));
    return lenient_report(scope, at, (lenient_problem){.before = before, .quoted = rest, .quoted_units = 1});
}

const char *lenient_fail_closing(const lenient_scope *scope, const char *at) {
    // The container is left before the check. If it was empty, its parent is taken for empty too.
    lenient_scope outer = scope->parent ? *scope->parent : *scope;
    if (scope->count == 0) outer.count = 0;
    lenient_problem problem = {.before = "JsonToken EndConstructor is not valid for closing JsonType ",
                               .after = kind_names[scope->kind]};
    if (*at == ']') problem.before = "JsonToken EndArray is not valid for closing JsonType ";
    if (*at == '}') problem.before = "JsonToken EndObject is not valid for closing JsonType ";
    return lenient_report(&outer, at + 1, problem);
}

const char *lenient_fail_unclosed(const lenient_scope *scope, bool has_content) {
    const lenient_scope *root = scope;
    while (root->depth > 1) root = root->parent;
    lenient_problem problem = {.before = "Unexpected end of content while loading J",
                               .quoted = ls_text_of(kind_names[root->kind])};
    if (root == scope && !has_content) {
        problem.before = "Error reading J";
        problem.after = " from JsonReader";
    }
    return lenient_report(scope, scope->reader->end, problem);
}
