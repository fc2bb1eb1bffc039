// What a program takes from outside its text: imports, external variables and its file's std.
#include "jsonnet/runtime/object.h"

#include <math.h>

static jn_source *source_of(const jn_vm *vm, const jn_node *node) {
    return vm->program.contexts[node->context].source;
}

static jn_value import_code(jn_vm *vm, const jn_node *site, jn_source *source) {
    if (!source->value.bits) {
        jast_error error = {0};
        if (!jn_compile(vm, source, &error)) {
            ls_buffer *message = jn_buffer_open(vm);
            jn_append_static_error(message, source, &error);
            jn_raise_buffer(vm, message);
        }
        source->value = jn_delay(vm, source->code, NULL);
    }
    return jn_force_slot(vm, site, &source->value);
}

jn_value jn_run_import(jn_vm *vm, const jn_node *node, jn_frame *frame) {
    (void)frame;
    vm->site = node;
    jn_source *source = node->import.found;
    if (!source) {
        lockstep_text complaint = {0};
        source = jn_source_import(vm, source_of(vm, node)->path, node->import.path, &complaint);
        if (!source) jn_raise_text(vm, complaint);
        ((jn_node *)node)->import.found = source;
    }
    if (node->variant == JAST_IMPORT) return import_code(vm, node, source);
    lockstep_text text = source->lines.text;
    if (node->variant == JAST_IMPORTSTR) {
        if (jn_is_absent(source->string)) source->string = jn_string_from_bytes(vm, text);
        return source->string;
    }
    jn_array *bytes = jn_array_new(vm, text.length);
    for (size_t i = 0; i < text.length; i++)
        bytes->items[i] = jn_ready(jn_number((unsigned char)text.data[i]));
    return jn_array_value(bytes);
}

static void add_hidden(jn_vm *vm, jn_shape *shape, const char *name, jn_value value) {
    jn_string *key = &jn_intern(vm, ls_text_of(name))->string;
    jn_shape_add(shape, (jn_field){.name = key, .bound = jn_ready(value), .visibility = JAST_HIDDEN});
}

// The compiler resolves std.name by itself, so few programs need the object.
jn_value jn_run_std(jn_vm *vm, const jn_node *node, jn_frame *frame) {
    (void)frame;
    jn_source *source = source_of(vm, node);
    if (!jn_is_absent(source->std)) return source->std;
    jn_shape *shape = jn_shape_new(vm, JN_STD_BUILTIN_COUNT + 2);
    for (size_t i = 0; i < JN_STD_BUILTIN_COUNT; i++)
        if (jn_std_offers(vm, &jn_std_builtins[i]))
            add_hidden(vm, shape, jn_std_builtins[i].name, jn_builtin_value(&jn_std_builtins[i]));
    add_hidden(vm, shape, "pi", jn_number(M_PI));
    add_hidden(vm, shape, "thisFile", jn_string_from_bytes(vm, source->this_file));
    jn_object *std = jn_object_new(vm, 0);
    ((jn_leaf *)std)->shape = shape;
    std->cell.flags = JN_OBJECT_HIDES;
    return source->std = jn_object_value(std);
}

// ---- External variables and top-level arguments ----

// A pointer that is not to a cell is captured as a number, which the collector passes over.
static jn_value run_code(jn_vm *vm, jn_lazy address, jn_lazy unused, jn_lazy also_unused) {
    (void)unused;
    (void)also_unused;
    jn_source *source = jn_untag(address.bits - JN_NUMBER_OFFSET, 0);
    jast_error error = {0};
    if (!jn_compile(vm, source, &error)) jn_raise_static(vm, source, &error);
    return jn_run(vm, source->code, NULL);
}

jn_lazy jn_setting_value(jn_vm *vm, jn_setting *setting, const char *kind) {
    if (setting->value.bits) return setting->value;
    if (!setting->is_code) return setting->value = jn_ready(jn_string_from_bytes(vm, setting->text));
    ls_buffer *buffer = jn_buffer_open(vm);
    ls_buffer_format(buffer, "<%s:", kind);
    ls_buffer_append_text(buffer, setting->name);
    ls_buffer_append_byte(buffer, '>');
    jn_buffer_check(vm, buffer);
    lockstep_text name = jn_text(&jn_intern(vm, ls_buffer_text(buffer))->string);
    jn_buffer_close(vm, buffer);
    jn_source *source = jn_source_passing(vm, name, LS_TEXT(""), setting->text);
    source->this_file = name;
    jn_lazy address = {(uintptr_t)source + JN_NUMBER_OFFSET};
    return setting->value = jn_defer(vm, run_code, address, JN_NO_CAPTURE, JN_NO_CAPTURE);
}

jn_value jn_external(jn_vm *vm, jn_string *name) {
    for (jn_setting *setting = vm->externals; setting; setting = setting->next)
        if (ls_text_equal(setting->name, jn_text(name)))
            return jn_force(vm, jn_setting_value(vm, setting, "extvar"));
    jn_raise_about(vm, "Undefined external variable: ", jn_text(name), "");
}
