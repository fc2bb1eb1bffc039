// std.manifestYamlDoc and std.manifestYamlStream.
#include "jsonnet/std/manifest.h"
#include "jsonnet/std/members.h"
#include "jsonnet/std/support.h"
#include "jsonnet/std/yaml_key.h"

typedef struct place {
    ls_buffer *out;
    size_t margin, level;
    bool indents_arrays, quotes_keys;
} place;

static void new_line(jn_vm *vm, const place *at) {
    jn_step(vm, 1 + at->margin / 32);
    ls_buffer_append_byte(at->out, '\n');
    ls_buffer_append_repeated(at->out, ' ', at->margin);
    jn_buffer_check(vm, at->out);
}

static place indented(const place *at) {
    place inner = *at;
    inner.margin += 2;
    return inner;
}

// A string that ends with a line break is a block.
static void write_string(jn_vm *vm, const place *at, lockstep_text text) {
    if (!ls_text_ends_with(text, LS_TEXT("\n"))) {
        jn_append_quoted(at->out, text);
        return;
    }
    ls_buffer_append_byte(at->out, '|');
    place inner = indented(at);
    for (size_t begin = 0, end = 0; begin < text.length; begin = end + 1) {
        end = ls_text_find(text, begin, LS_TEXT("\n"));
        new_line(vm, &inner);
        ls_buffer_append_text(at->out, ls_text_slice(text, begin, end));
    }
}

static bool is_block(jn_vm *vm, jn_value value) {
    return (jn_is_array(value) || jn_is_object(value)) && jstd_length_of(vm, value) > 0;
}

// As in Go, a function is written as nothing.
static void write_scalar(jn_vm *vm, const place *at, jn_value value) {
    switch (jn_type_of(value)) {
    case JN_TYPE_NULL: ls_buffer_append_string(at->out, "null"); break;
    case JN_TYPE_BOOLEAN: ls_buffer_append_string(at->out, jn_as_boolean(value) ? "true" : "false"); break;
    case JN_TYPE_NUMBER: jstd_append_fixed(at->out, jn_as_number(value), -1); break;
    case JN_TYPE_STRING: write_string(vm, at, jn_text(jn_as_string(value))); break;
    case JN_TYPE_ARRAY: ls_buffer_append_string(at->out, "[]"); break;
    case JN_TYPE_OBJECT: ls_buffer_append_string(at->out, "{}"); break;
    case JN_TYPE_FUNCTION: break;
    }
}

static jn_value write_block(jn_vm *vm, void *context, jn_value value);

static void write_sequence(jn_vm *vm, const place *at, jn_array *array) {
    place inner = indented(at);
    for (size_t i = 0; i < jn_count(array); i++) {
        if (i > 0) new_line(vm, at);
        jn_value item = jn_item(vm, array, i);
        jstd_check_level(vm, at->level);
        bool has_block = is_block(vm, item);
        ls_buffer_append_byte(at->out, '-');
        if (has_block && jn_is_array(item)) {
            new_line(vm, &inner);
        } else {
            ls_buffer_append_byte(at->out, ' ');
        }
        if (has_block) {
            write_block(vm, &inner, item);
        } else {
            write_scalar(vm, at, item);
        }
    }
}

static void write_mapping(jn_vm *vm, const place *at, jn_object *object) {
    const jn_listing *fields = jn_object_list(vm, object);
    for (size_t i = 0; i < fields->visible; i++) {
        jn_value value = jn_object_at(vm, object, &fields->entries[i]);
        jstd_check_level(vm, at->level);
        if (i > 0) new_line(vm, at);
        lockstep_text key = jn_text(fields->entries[i].name);
        if (at->quotes_keys || !jstd_is_bare_yaml_key(key)) {
            jn_append_quoted(at->out, key);
        } else {
            ls_buffer_append_text(at->out, key);
        }
        ls_buffer_append_byte(at->out, ':');
        if (!is_block(vm, value)) {
            ls_buffer_append_byte(at->out, ' ');
            write_scalar(vm, at, value);
            continue;
        }
        place inner = jn_is_object(value) || at->indents_arrays ? indented(at) : *at;
        new_line(vm, &inner);
        if (jn_options(vm)->next) {
            write_block(vm, &inner, value);
        } else if (jn_is_absent(jn_protect(vm, write_block, &inner, value))) {
            jn_drop_error(vm); // v0.21.0 goes on with the next field
        }
    }
}

static jn_value write_collection(jn_vm *vm, void *context, jn_value value) {
    if (jn_is_array(value)) {
        write_sequence(vm, context, jn_as_array(value));
    } else {
        write_mapping(vm, context, jn_as_object(value));
    }
    return JN_NULL;
}

static jn_value write_block(jn_vm *vm, void *context, jn_value value) {
    place inside = *(const place *)context;
    inside.level++;
    return jn_descend(vm, write_collection, &inside, value);
}

static bool flag_or(jn_vm *vm, jn_value value, bool otherwise) {
    return jn_is_absent(value) ? otherwise : jn_need_boolean(vm, value);
}

static void write_document(jn_vm *vm, ls_buffer *out, jn_value value, jn_value indents_arrays,
                           jn_value quotes_keys) {
    place root = {.out = out, .indents_arrays = flag_or(vm, indents_arrays, false)};
    root.quotes_keys = flag_or(vm, quotes_keys, true);
    if (is_block(vm, value)) {
        write_block(vm, &root, value);
    } else {
        write_scalar(vm, &root, value);
    }
}

jn_value jstd_manifest_yaml_doc(jn_vm *vm, const jn_argument *arguments) {
    ls_buffer *out = jn_buffer_open(vm);
    write_document(vm, out, arguments[0].value, arguments[1].value, arguments[2].value);
    return jn_buffer_finish(vm, out);
}

static jn_value force_if_given(jn_vm *vm, jn_argument argument, size_t frames) {
    return jn_is_absent(argument.value) ? JN_ABSENT : jn_force_under(vm, argument.lazy, frames);
}

jn_value jstd_manifest_yaml_stream(jn_vm *vm, const jn_argument *arguments) {
    jn_value value = arguments[0].value;
    jstd_require(vm, jn_is_array(value), "manifestYamlStream only takes arrays, got ", value);
    const jn_array *documents = jn_as_array(value);
    jn_step(vm, jn_count(documents));
    ls_buffer *out = jn_buffer_open(vm);
    ls_buffer_append_string(out, "---\n");
    size_t mark = jn_enter(vm, 2);
    for (size_t i = 0; i < jn_count(documents); i++) {
        if (i > 0) ls_buffer_append_string(out, "\n---\n");
        jn_value document = jstd_item_under(vm, documents, i, 2);
        jn_value indents_arrays = force_if_given(vm, arguments[1], 2);
        write_document(vm, out, document, indents_arrays, force_if_given(vm, arguments[3], 2));
        jn_buffer_check(vm, out);
    }
    jn_leave(vm, mark);
    ls_buffer_append_string(out, flag_or(vm, force_if_given(vm, arguments[2], 2), true) ? "\n...\n" : "\n");
    return jn_buffer_finish(vm, out);
}
