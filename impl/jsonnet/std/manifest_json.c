// std.manifestJsonEx and its two presets. Unlike the output, they write strings as Go's encoding/json
// does, and numbers in their fewest digits.
#include "jsonnet/std/manifest.h"
#include "jsonnet/std/members.h"
#include "jsonnet/std/support.h"

typedef struct layout {
    lockstep_text indent, newline, colon;
    ls_buffer *out;
} layout;

typedef struct place {
    const layout *layout;
    const jstd_path *path;
    size_t depth;
} place;

static void append_string(ls_buffer *out, lockstep_text text) {
    ls_buffer_append_byte(out, '"');
    size_t copied = 0;
    for (size_t at = 0; at < text.length; at++) {
        unsigned char byte = (unsigned char)text.data[at];
        bool is_separator = byte == 0xE2 && text.data[at + 1] == '\x80' && (text.data[at + 2] | 1) == '\xA9';
        if (byte >= ' ' && byte != '"' && byte != '\\' && !is_separator) continue;
        ls_buffer_append(out, text.data + copied, at - copied);
        if (is_separator) {
            at += 2;
            ls_buffer_append_string(out, text.data[at] & 1 ? "\\u2029" : "\\u2028");
        } else if (byte >= ' ' || (byte >= '\b' && byte <= '\r' && byte != '\v')) {
            ls_buffer_append(out, (char[]){'\\', byte >= ' ' ? (char)byte : "btnvfr"[byte - '\b']}, 2);
        } else {
            ls_buffer_format(out, "\\u%04x", byte);
        }
        copied = at + 1;
    }
    ls_buffer_append_text(out, ls_text_slice(text, copied, text.length));
    ls_buffer_append_byte(out, '"');
}

static void write_value(jn_vm *vm, place *at, jn_value value);

// An empty collection has both line breaks too.
static jn_value write_collection(jn_vm *vm, void *context, jn_value value) {
    const place *at = context;
    const layout *style = at->layout;
    ls_buffer *out = style->out;
    const jn_listing *fields = jn_is_object(value) ? jn_object_list(vm, jn_as_object(value)) : NULL;
    size_t count = fields ? fields->visible : jn_count(jn_as_array(value));
    ls_buffer_append_byte(out, fields ? '{' : '[');
    if (count == 0) ls_buffer_append_text(out, style->newline);
    for (size_t i = 0; i < count; i++) {
        jstd_path step = {at->path, fields ? fields->entries[i].name : NULL, i};
        if (i > 0) ls_buffer_append_byte(out, ',');
        ls_buffer_append_text(out, style->newline);
        jstd_append_indent(vm, out, style->indent, at->depth + 1);
        if (fields) {
            append_string(out, jn_text(step.name));
            ls_buffer_append_text(out, style->colon);
        }
        write_value(vm, &(place){style, &step, at->depth + 1},
                    fields ? jn_object_at(vm, jn_as_object(value), &fields->entries[i])
                           : jn_item(vm, jn_as_array(value), i));
    }
    ls_buffer_append_text(out, style->newline);
    jstd_append_indent(vm, out, style->indent, at->depth);
    ls_buffer_append_byte(out, fields ? '}' : ']');
    return JN_NULL;
}

static void write_value(jn_vm *vm, place *at, jn_value value) {
    ls_buffer *out = at->layout->out;
    jstd_check_level(vm, at->depth);
    switch (jn_type_of(value)) {
    case JN_TYPE_NULL: ls_buffer_append_string(out, "null"); break;
    case JN_TYPE_BOOLEAN: ls_buffer_append_string(out, jn_as_boolean(value) ? "true" : "false"); break;
    case JN_TYPE_NUMBER: jstd_append_fixed(out, jn_as_number(value), -1); break;
    case JN_TYPE_STRING: append_string(out, jn_text(jn_as_string(value))); break;
    case JN_TYPE_FUNCTION: jstd_raise_at(vm, "tried to manifest function at ", at->path);
    default: jn_descend(vm, write_collection, at, value);
    }
}

static jn_value manifest(jn_vm *vm, jn_value value, layout style) {
    style.out = jn_buffer_open(vm);
    write_value(vm, &(place){.layout = &style}, value);
    return jn_buffer_finish(vm, style.out);
}

static lockstep_text text_or(jn_vm *vm, jn_value value, lockstep_text otherwise) {
    return jn_is_absent(value) ? otherwise : jn_text(jn_need_string(vm, value));
}

jn_value jstd_manifest_json_ex(jn_vm *vm, const jn_argument *arguments) {
    layout style = {.indent = jn_text(jn_need_string(vm, arguments[1].value))};
    style.newline = text_or(vm, arguments[2].value, LS_TEXT("\n"));
    style.colon = text_or(vm, arguments[3].value, LS_TEXT(": "));
    return manifest(vm, arguments[0].value, style);
}

jn_value jstd_manifest_json(jn_vm *vm, const jn_argument *arguments) {
    jn_enter(vm, 1);
    return manifest(vm, arguments[0].value, (layout){LS_TEXT("    "), LS_TEXT("\n"), LS_TEXT(": "), NULL});
}

jn_value jstd_manifest_json_minified(jn_vm *vm, const jn_argument *arguments) {
    jn_enter(vm, 1);
    return manifest(vm, arguments[0].value, (layout){LS_TEXT(""), LS_TEXT(""), LS_TEXT(":"), NULL});
}
