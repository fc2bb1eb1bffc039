// std.manifestTomlEx.
#include "jsonnet/std/manifest.h"
#include "jsonnet/std/members.h"
#include "jsonnet/std/support.h"

typedef struct place {
    ls_buffer *out;
    lockstep_text indent;
    const jstd_path *path;
    size_t depth; // in tables
    size_t level; // as Go counts towards its limit: two for a table, and one for a value on a line
} place;

static void append_key(ls_buffer *out, const jn_string *name) {
    lockstep_text key = jn_text(name);
    bool is_bare = true;
    for (size_t i = 0; is_bare && i < key.length; i++)
        is_bare = ls_is_word_byte(key.data[i]) || key.data[i] == '-';
    if (is_bare) {
        ls_buffer_append_text(out, key.length > 0 ? key : LS_TEXT("''"));
    } else {
        jn_append_quoted(out, key);
    }
}

// ---- Values on one line ----

static void write_inline(jn_vm *vm, const place *parent, const jn_string *name, size_t index, jn_value value);

static jn_value write_inline_collection(jn_vm *vm, void *context, jn_value value) {
    const place *at = context;
    const jn_listing *fields = jn_is_object(value) ? jn_object_list(vm, jn_as_object(value)) : NULL;
    size_t count = fields ? fields->visible : jn_count(jn_as_array(value));
    jn_step(vm, count);
    ls_buffer_append_string(at->out, fields ? "{ " : count > 0 ? "[ " : "[");
    for (size_t i = 0; i < count; i++) {
        if (i > 0) ls_buffer_append_string(at->out, ", ");
        if (fields) {
            const jn_entry *field = &fields->entries[i];
            append_key(at->out, field->name);
            ls_buffer_append_string(at->out, " = ");
            write_inline(vm, at, field->name, 0, jn_object_at(vm, jn_as_object(value), field));
        } else {
            write_inline(vm, at, NULL, i, jn_item(vm, jn_as_array(value), i));
        }
    }
    ls_buffer_append_string(at->out, fields ? " }" : count > 0 ? " ]" : "]");
    return JN_NULL;
}

static void write_inline(jn_vm *vm, const place *parent, const jn_string *name, size_t index,
                         jn_value value) {
    jstd_path step = {parent->path, name, index};
    place at = {.out = parent->out, .path = &step, .level = parent->level + 1};
    jstd_check_level(vm, at.level);
    if (jn_is_null(value)) jstd_raise_at(vm, "Tried to manifest \"null\" at ", &step);
    if (jn_is_function(value)) jstd_raise_at(vm, "Tried to manifest function at ", &step);
    if (jn_is_array(value) || jn_is_object(value)) {
        jn_descend(vm, write_inline_collection, &at, value);
    } else if (jn_is_number(value)) {
        jn_append_number(parent->out, jn_as_number(value));
    } else if (jn_is_string(value)) {
        jn_append_quoted(parent->out, jn_text(jn_as_string(value)));
    } else {
        ls_buffer_append_string(parent->out, jn_as_boolean(value) ? "true" : "false");
    }
    jn_buffer_check(vm, parent->out);
}

// ---- Tables ----

// Every line break gets the table's indentation after it, even one that is part of the indent itself.
static void append_within_table(jn_vm *vm, const place *at, lockstep_text text) {
    for (size_t i = 0; i < text.length; i++) {
        ls_buffer_append_byte(at->out, text.data[i]);
        if (text.data[i] == '\n') jstd_append_indent(vm, at->out, at->indent, at->depth);
    }
}

// The outermost array has an item on each line.
static void write_pair(jn_vm *vm, const place *at, const jn_string *name, jn_value value) {
    jstd_append_indent(vm, at->out, at->indent, at->depth);
    append_key(at->out, name);
    ls_buffer_append_string(at->out, " = ");
    if (!jn_is_array(value) || jn_count(jn_as_array(value)) == 0) {
        write_inline(vm, at, name, 0, value);
        return;
    }
    jstd_path step = {at->path, name, 0};
    jstd_check_level(vm, at->level + 1);
    for (size_t i = 0; i < jn_count(jn_as_array(value)); i++) {
        append_within_table(vm, at, i == 0 ? LS_TEXT("[\n") : LS_TEXT(",\n"));
        append_within_table(vm, at, at->indent);
        write_inline(vm, &(place){.out = at->out, .path = &step, .level = at->level + 1}, NULL, i,
                     jn_item(vm, jn_as_array(value), i));
    }
    append_within_table(vm, at, LS_TEXT("\n]"));
}

static bool is_table_array(jn_vm *vm, jn_value value) {
    if (!jn_is_array(value)) return false;
    jn_array *array = jn_as_array(value);
    for (size_t i = 0; i < jn_count(array); i++)
        if (!jn_is_object(jn_item(vm, array, i))) return false;
    return jn_count(array) > 0;
}

static jn_value write_table(jn_vm *vm, void *context, jn_value table);

static void write_section(jn_vm *vm, place at, jn_value table) {
    bool in_array = at.path->name == NULL;
    ls_buffer_append_string(at.out, "\n\n");
    jstd_append_indent(vm, at.out, at.indent, at.depth);
    ls_buffer_append_string(at.out, in_array ? "[[" : "[");
    const jstd_path **steps = jstd_path_steps(vm, at.path);
    for (size_t i = 0; steps[i]; i++) {
        if (!steps[i]->name) continue;
        if (i > 0) ls_buffer_append_byte(at.out, '.');
        append_key(at.out, steps[i]->name);
        jn_buffer_check(vm, at.out);
    }
    ls_buffer_append_string(at.out, in_array ? "]]" : "]");
    if (jn_object_list(vm, jn_need_object(vm, table))->visible > 0) ls_buffer_append_byte(at.out, '\n');
    at.depth++;
    at.level += 2;
    jstd_check_level(vm, at.level);
    jn_descend(vm, write_table, &at, table);
}

// Fields are evaluated in the order of their names, but sections are written after all the pairs.
static jn_value write_table(jn_vm *vm, void *context, jn_value table) {
    const place *at = context;
    const jn_listing *fields = jn_object_list(vm, jn_as_object(table));
    ls_buffer *sections = jn_buffer_open(vm);
    bool has_pairs = false;
    for (size_t i = 0; i < fields->visible; i++) {
        jn_value value = jn_object_at(vm, jn_as_object(table), &fields->entries[i]);
        jstd_path step = {at->path, fields->entries[i].name, 0};
        if (jn_is_object(value)) {
            write_section(vm, (place){sections, at->indent, &step, at->depth, at->level}, value);
        } else if (is_table_array(vm, value)) {
            for (size_t j = 0; j < jn_count(jn_as_array(value)); j++) {
                write_section(
                    vm, (place){sections, at->indent, &(jstd_path){&step, NULL, j}, at->depth, at->level},
                    jn_item(vm, jn_as_array(value), j));
            }
        } else {
            if (has_pairs) ls_buffer_append_byte(at->out, '\n');
            has_pairs = true;
            write_pair(vm, at, step.name, value);
        }
    }
    jstd_charge_bytes(vm, sections->length);
    ls_buffer_append_text(at->out, ls_buffer_text(sections));
    jn_buffer_close(vm, sections);
    return JN_NULL;
}

static jn_value manifest(jn_vm *vm, jn_value value, lockstep_text indent) {
    jstd_require(vm, jn_is_object(value), "TOML body must be an object. Got ", value);
    place root = {.out = jn_buffer_open(vm), .indent = indent};
    write_table(vm, &root, value);
    return jn_buffer_finish(vm, root.out);
}

jn_value jstd_manifest_toml_ex(jn_vm *vm, const jn_argument *arguments) {
    return manifest(vm, arguments[0].value, jn_text(jn_need_string(vm, arguments[1].value)));
}

jn_value jstd_manifest_toml(jn_vm *vm, const jn_argument *arguments) {
    jn_enter(vm, 1);
    return manifest(vm, arguments[0].value, LS_TEXT("  "));
}
