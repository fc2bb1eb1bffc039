// The structure of a lenient text: values, arrays, objects and constructors.
#include "lenient.h"

#include <math.h>

#include "unicode.h"

enum { MAX_DEPTH = 64 };

static const char *read_container(lenient_scope *parent, const char *at, lenient_kind kind,
                                  lockstep_value *out);

static inline const char *read_string(const lenient_scope *scope, const char *at, lockstep_value *out) {
    const char *close = fromjson_skip_plain(at + 1, scope->reader->end, *at);
    if (close == scope->reader->end || *close == '\\') return lenient_read_escaped_string(scope, at, out);
    *out = lockstep_value_string(at + 1, (size_t)(close - at - 1));
    return close + 1;
}

static const char *skip_comments(const lenient_scope *scope, const char *at) {
    while (at && fromjson_peek(scope->reader, at) == '/') {
        lockstep_value ignored;
        at = lenient_read_comment(scope, at, &ignored);
        if (at) at = lenient_skip_space(at, scope->reader->end);
    }
    return at;
}

// Finds the next token within a container, where there must be one.
static inline const char *next_token(const lenient_scope *scope, const char *at) {
    const char *end = scope->reader->end;
    at = lenient_skip_space(at, end);
    if (at < end && *at != '/') return at;
    bool has_content = scope->count > 0 || at < end;
    at = skip_comments(scope, at);
    return at == end ? lenient_fail_unclosed(scope, has_content) : at;
}

static lockstep_value undefined(const lenient_scope *scope) {
    if (!scope->as_text) return lockstep_value_string("", 0);
    lockstep_value word = lockstep_value_string("undefined", strlen("undefined"));
    word.tag = LENIENT_VERBATIM;
    return word;
}

// Json.NET prints these numbers as strings.
static const char *read_nonfinite(const lenient_scope *scope, const char *at, lockstep_text word,
                                  double number, const char *complaint, lockstep_value *out) {
    *out = scope->as_text ? lockstep_value_string(word.data, word.length) : lockstep_value_number(number);
    return lenient_read_word(scope, at, word, complaint);
}

static const char *fail_value(const lenient_scope *scope, const char *at) {
    const char *after = at;
    fromjson_category category = fromjson_category_of(fromjson_decode(&after, scope->reader->end));
    return lenient_fail_on(scope, at,
                           category == FROMJSON_DIGIT || category == FROMJSON_OTHER_NUMBER
                               ? "Unexpected character encountered while parsing number: "
                               : "Unexpected character encountered while parsing value: ");
}

// A value that is a word, or is left out.
static const char *read_literal(const lenient_scope *scope, const char *at, lockstep_value *out) {
    switch (*at) {
    case 't':
    case 'f':
        *out = lockstep_value_boolean(*at == 't');
        return lenient_read_word(scope, at, *at == 't' ? LS_TEXT("true") : LS_TEXT("false"),
                                 "Error parsing boolean value");
    case 'n':
        if (at + 1 < scope->reader->end && at[1] != 'u') return fail_value(scope, at);
        *out = lockstep_value_null();
        return lenient_read_word(scope, at, LS_TEXT("null"), "Error parsing null value");
    case 'u':
        *out = undefined(scope);
        return lenient_read_word(scope, at, LS_TEXT("undefined"), "Error parsing undefined value");
    case ',': *out = undefined(scope); return at;
    case 'N': return read_nonfinite(scope, at, LS_TEXT("NaN"), NAN, "Error parsing NaN value", out);
    case 'I':
        return read_nonfinite(scope, at, LS_TEXT("Infinity"), INFINITY, "Error parsing Infinity value", out);
    case '-':
        return read_nonfinite(scope, at, LS_TEXT("-Infinity"), -INFINITY, "Error parsing -Infinity value",
                              out);
    case ']':
    case ')': return lenient_fail_closing(scope, at);
    default: return fail_value(scope, at);
    }
}

// `at` is at a token. A message's path names an item only once it has been counted.
static inline const char *read_value(lenient_scope *scope, const char *at, lockstep_value *out) {
    if (!ls_meter_step(scope->reader->meter, 1)) return NULL;
    char first = *at;
    if (first == '"' || first == '\'') {
        at = read_string(scope, at, out);
    } else if (first == '{' || first == '[') {
        return read_container(scope, at + 1, first == '{' ? LENIENT_OBJECT : LENIENT_ARRAY, out);
    } else if (ls_is_digit(first) || first == '.' ||
               (first == '-' && fromjson_peek(scope->reader, at + 1) != 'I')) {
        return lenient_read_number(scope, at, out);
    } else if (first == 'n' && fromjson_peek(scope->reader, at + 1) == 'e') {
        at = lenient_read_constructor_name(scope, at, out);
        return at ? read_container(scope, at, LENIENT_CONSTRUCTOR, out) : NULL;
    } else {
        at = read_literal(scope, at, out);
    }
    scope->count++;
    return at;
}

// Goes on from the end of a value to the next entry, or to the closing bracket.
static inline const char *next_entry(const lenient_scope *scope, const char *at, char close) {
    at = next_token(scope, at);
    if (!at || *at == close) return at;
    if (*at == ',') return next_token(scope, at + 1);
    if (*at == ']' || *at == '}' || *at == ')') return lenient_fail_closing(scope, at);
    return lenient_fail_on(scope, at, "After parsing a value an unexpected character was encountered: ");
}

// Reads the rest of an array, or a constructor's arguments, and adds them to those pushed since `mark`.
static const char *read_items(lenient_scope *scope, const char *at, size_t mark, lockstep_value *out) {
    fromjson_reader *reader = scope->reader;
    char close = scope->kind == LENIENT_ARRAY ? ']' : ')';
    for (at = next_token(scope, at); at && *at != close; at = next_entry(scope, at, close)) {
        lockstep_value item;
        at = read_value(scope, at, &item);
        if (!at || !fromjson_push(reader, &item, sizeof item)) return NULL;
    }
    if (!at) return NULL;
    size_t count = 0;
    const lockstep_value *items = fromjson_pop(reader, mark, sizeof *items, &count);
    return lockstep_value_array(reader->arena, items, count, out) ? at + 1 : NULL;
}

// Reads a name and its colon, and goes on to the value.
static inline const char *read_key(lenient_scope *scope, const char *at) {
    lockstep_value key;
    at = *at == '"' || *at == '\'' ? read_string(scope, at, &key) : lenient_read_bare_key(scope, at, &key);
    if (!at) return NULL;
    at = lenient_skip_space(at, scope->reader->end);
    if (fromjson_peek(scope->reader, at) != ':') {
        return lenient_fail_on(scope, at,
                               "Invalid character after parsing property name. Expected ':' but got: ");
    }
    scope->key = ls_text(key.as.string, key.length);
    scope->count++;
    return next_token(scope, at + 1);
}

// Json.NET merges exact repeats, and only then does the runner merge those that differ in case.
static bool make_object(const lenient_scope *scope, const lockstep_member *members, size_t count,
                        lockstep_value *out) {
    ls_arena *arena = scope->reader->arena;
    if (!scope->as_text) {
        if (!lockstep_value_object(arena, members, count, LOCKSTEP_KEYS_IGNORE_CASE, out)) return false;
        if (count - out->length < 2) return true; // One repeat comes out the same either way.
    }
    if (!lockstep_value_object(arena, members, count, LOCKSTEP_KEYS_EXACT, out)) return false;
    return scope->as_text ||
           lockstep_value_object(arena, out->as.members, out->length, LOCKSTEP_KEYS_IGNORE_CASE, out);
}

static const char *read_members(lenient_scope *scope, const char *at, lockstep_value *out) {
    fromjson_reader *reader = scope->reader;
    size_t mark = reader->pending.length;
    for (at = next_token(scope, at); at && *at != '}'; at = next_entry(scope, at, '}')) {
        at = read_key(scope, at);
        if (!at) return NULL;
        lockstep_member member = {.key = scope->key.data, .key_length = (uint32_t)scope->key.length};
        at = read_value(scope, at, &member.value);
        if (!at || !fromjson_push(reader, &member, sizeof member)) return NULL;
    }
    if (!at) return NULL;
    size_t count = 0;
    const lockstep_member *members = fromjson_pop(reader, mark, sizeof *members, &count);
    return make_object(scope, members, count, out) ? at + 1 : NULL;
}

// `*value` comes in as the constructor's name.
static const char *read_arguments(lenient_scope *scope, const char *at, lockstep_value *value) {
    fromjson_reader *reader = scope->reader;
    if (value->length == 0) {
        // Not one of the reader's own errors, so it has no path, and the newer engine lets it through.
        ls_buffer_append_string(fromjson_reject(reader, at),
                                "Constructor name cannot be empty. (Parameter 'name')");
        return NULL;
    }
    size_t mark = reader->pending.length;
    at = fromjson_push(reader, value, sizeof *value) ? read_items(scope, at, mark, value) : NULL;
    if (!at) return NULL;
    value->tag = LENIENT_CALL;
    return scope->parent->as_text || lenient_print(reader, value) ? at : NULL;
}

// `at` is just past the opening bracket.
static const char *read_container(lenient_scope *parent, const char *at, lenient_kind kind,
                                  lockstep_value *out) {
    fromjson_reader *reader = parent->reader;
    parent->count++;
    lenient_scope scope = {.reader = reader,
                           .parent = parent,
                           .kind = kind,
                           .depth = parent->depth + 1,
                           .as_text = parent->as_text || kind == LENIENT_CONSTRUCTOR};
    if (scope.depth > MAX_DEPTH)
        return lenient_fail(&scope, at, "The reader's MaxDepth of 64 has been exceeded");
    if (!ls_meter_enter(reader->meter)) return NULL;
    switch (kind) {
    case LENIENT_OBJECT: at = read_members(&scope, at, out); break;
    case LENIENT_ARRAY: at = read_items(&scope, at, reader->pending.length, out); break;
    default: at = read_arguments(&scope, at, out); break;
    }
    ls_meter_leave(reader->meter);
    return at;
}

// Only the first value is read, and here a comment is one.
const char *fromjson_read_lenient(fromjson_reader *self, lockstep_value *out) {
    lenient_scope top = {.reader = self, .kind = LENIENT_TOP};
    const char *at = lenient_skip_space(self->start, self->end);
    if (at == self->end) return lenient_fail(&top, at, "Error reading JToken from JsonReader");
    return *at == '/' ? lenient_read_comment(&top, at, out) : read_value(&top, at, out);
}
