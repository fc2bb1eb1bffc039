// std.parseYaml, which copies the YAML engine's value into the heap.
#include "jsonnet/std/members.h"
#include "jsonnet/std/support.h"

#include <lockstep/yaml.h>

static jn_value convert_yaml(jn_vm *vm, const lockstep_yaml_value *node);

static jn_value convert_collection(jn_vm *vm, void *context, jn_value unused) {
    (void)unused;
    const lockstep_yaml_value *node = *(const lockstep_yaml_value **)context;
    size_t count = lockstep_yaml_count(node);
    if (lockstep_yaml_kind_of(node) == LOCKSTEP_YAML_ARRAY) {
        jn_array *array = jn_array_with_room(vm, count);
        for (size_t i = 0; i < count; i++)
            jn_array_push(vm, array, jn_ready(convert_yaml(vm, lockstep_yaml_item(node, i))));
        return jn_array_value(array);
    }
    jn_object *object = jn_object_new(vm, count);
    for (size_t i = 0; i < count; i++) {
        jn_string *name = jn_as_string(jn_string_from(vm, lockstep_yaml_key(node, i)));
        jn_object_put(vm, object, name, jn_ready(convert_yaml(vm, lockstep_yaml_item(node, i))));
    }
    return jn_object_value(object);
}

static jn_value convert_yaml(jn_vm *vm, const lockstep_yaml_value *node) {
    switch (lockstep_yaml_kind_of(node)) {
    case LOCKSTEP_YAML_NULL: return JN_NULL;
    case LOCKSTEP_YAML_BOOLEAN: return jn_boolean(lockstep_yaml_boolean(node));
    case LOCKSTEP_YAML_NUMBER: return jn_number(lockstep_yaml_number(node));
    case LOCKSTEP_YAML_STRING: return jn_string_from(vm, lockstep_yaml_string(node));
    default: return jn_descend(vm, convert_collection, &node, JN_NULL);
    }
}

static jn_value convert_outcome(jn_vm *vm, void *yaml, jn_value unused) {
    (void)unused;
    const lockstep_yaml_error *failure = lockstep_yaml_failure(yaml);
    if (failure && failure->stop != LOCKSTEP_STOP_NONE) jn_stop(vm, failure->stop);
    if (failure) jn_raise_text(vm, failure->message);
    return convert_yaml(vm, lockstep_yaml_root(yaml));
}

static void *resize_on_meter(void *meter, void *block, size_t old_size, size_t new_size) {
    if (new_size > 0) return ls_resize(meter, block, old_size, new_size);
    ls_free(meter, block, old_size);
    return NULL;
}

jn_value jstd_parse_yaml(jn_vm *vm, const jn_argument *arguments) {
    lockstep_text text = jn_text(jn_need_string(vm, arguments[0].value));
    jn_step(vm, text.length / 4);
    lockstep_yaml_options options = {.allocator = {resize_on_meter, jn_meter(vm)},
                                     .budget = jn_meter(vm)->budget,
                                     .next = jn_options(vm)->next};
    options.budget.max_depth = options.budget.max_bytes = 0; // the vm's meter counts the bytes
    lockstep_yaml *yaml = lockstep_yaml_parse(text.data, text.length, &options);
    jn_value value = jn_protect(vm, convert_outcome, yaml, JN_NULL);
    lockstep_yaml_delete(yaml);
    if (jn_is_absent(value)) jn_rethrow(vm);
    return value;
}
