// Calls out to the embedder: native functions and traces.
#include "jsonnet/runtime/vm.h"

struct lockstep_jsonnet_call {
    jn_vm *vm;
    jn_value answer; // absent after a failure
    const jn_setting *native;
    const lockstep_jsonnet_value *arguments;
};

jn_value jn_host_function(jn_vm *vm, jn_string *name) {
    for (jn_setting *native = vm->natives; native; native = native->next)
        if (ls_text_equal(native->name, jn_text(name)))
            return (jn_value){(uintptr_t)native + JN_TYPE_FUNCTION};
    return JN_NULL;
}

static lockstep_text terminated(jn_vm *vm, const jn_string *string) {
    char *bytes = NULL;
    jn_string_allocate(vm, string->cell.count + 1, &bytes);
    return ls_text(memcpy(bytes, string->data, string->cell.count), string->cell.count);
}

static jn_value export_value(jn_vm *vm, void *context, jn_value value) {
    lockstep_jsonnet_value *out = context;
    jn_type type = jn_type_of(value);
    if (type == JN_TYPE_BOOLEAN) {
        out->type = LOCKSTEP_JSONNET_TYPE_BOOLEAN;
        out->boolean = jn_as_boolean(value);
    } else if (type == JN_TYPE_NUMBER) {
        out->type = LOCKSTEP_JSONNET_TYPE_NUMBER;
        out->number = jn_as_number(value);
    } else if (type == JN_TYPE_STRING) {
        out->type = LOCKSTEP_JSONNET_TYPE_STRING;
        out->string = terminated(vm, jn_as_string(value));
    } else if (type != JN_TYPE_NULL) {
        const jn_listing *listing = type == JN_TYPE_OBJECT ? jn_object_list(vm, jn_as_object(value)) : NULL;
        out->type = listing ? LOCKSTEP_JSONNET_TYPE_OBJECT : LOCKSTEP_JSONNET_TYPE_ARRAY;
        out->count = listing ? listing->visible : jn_count(jn_as_array(value));
        lockstep_jsonnet_value *items = jn_scratch(vm, out->count, sizeof *items);
        out->items = items;
        for (size_t i = 0; i < out->count; i++) {
            if (listing) items[i].name = terminated(vm, listing->entries[i].name);
            jn_descend(vm, export_value, &items[i],
                       listing ? jn_object_at(vm, jn_as_object(value), &listing->entries[i])
                               : jn_item(vm, jn_as_array(value), i));
        }
    }
    return value;
}

static jn_value import_value(jn_vm *vm, void *context, jn_value unused) {
    const lockstep_jsonnet_value *value = context;
    switch (value->type) {
    case LOCKSTEP_JSONNET_TYPE_BOOLEAN: return jn_boolean(value->boolean);
    case LOCKSTEP_JSONNET_TYPE_NUMBER: return jn_checked_number(vm, value->number);
    case LOCKSTEP_JSONNET_TYPE_STRING: return jn_string_from_bytes(vm, value->string);
    case LOCKSTEP_JSONNET_TYPE_ARRAY: {
        jn_array *array = jn_array_new(vm, value->count);
        for (size_t i = 0; i < value->count; i++)
            array->items[i] = jn_ready(jn_descend(vm, import_value, (void *)&value->items[i], unused));
        return jn_array_value(array);
    }
    case LOCKSTEP_JSONNET_TYPE_OBJECT: {
        jn_object *object = jn_object_new(vm, value->count);
        for (size_t i = 0; i < value->count; i++) {
            jn_value field = jn_descend(vm, import_value, (void *)&value->items[i], unused);
            jn_object_put(vm, object, jn_as_string(jn_string_from_bytes(vm, value->items[i].name)),
                          jn_ready(field));
        }
        return jn_object_value(object);
    }
    default: return JN_NULL;
    }
}

static jn_value raise_failure(jn_vm *vm, void *message, jn_value unused) {
    (void)unused;
    jn_raise_text(vm, *(const lockstep_text *)message);
}

// Neither of these unwinds through the embedder's function. A failure stands, whatever follows it.
void lockstep_jsonnet_return(lockstep_jsonnet_call *call, const lockstep_jsonnet_value *value) {
    if (!jn_is_absent(call->answer))
        call->answer = jn_protect(call->vm, import_value, (void *)value, JN_NULL);
}

void lockstep_jsonnet_fail(lockstep_jsonnet_call *call, lockstep_text message) {
    if (!jn_is_absent(call->answer)) call->answer = jn_protect(call->vm, raise_failure, &message, JN_NULL);
}

static jn_value call_native(jn_vm *vm, void *context, jn_value unused) {
    (void)vm;
    lockstep_jsonnet_call *call = context;
    call->native->function(call->native->context, call->arguments, call);
    return unused;
}

jn_value jn_call_host(jn_vm *vm, const jn_setting *native, const jn_lazy *arguments) {
    lockstep_jsonnet_value *values = jn_scratch(vm, native->parameter_count, sizeof *values);
    for (size_t i = 0; i < native->parameter_count; i++) {
        // Writing it out evaluates all of it, with the errors and frames that go-jsonnet has.
        jn_value value = jn_force(vm, arguments[i]);
        ls_buffer *discarded = jn_buffer_open(vm);
        jn_append_json(vm, discarded, value);
        jn_buffer_close(vm, discarded);
        export_value(vm, &values[i], value);
    }
    // The answer may borrow from the arguments, which stay in the collector's sight through `call`.
    lockstep_jsonnet_call call = {vm, JN_NULL, native, values};
    vm->has_called_native = true;
    jn_on_callers_stack(vm, call_native, &call);
    if (jn_is_absent(call.answer)) jn_rethrow(vm);
    return call.answer;
}

typedef struct trace {
    lockstep_text file;
    size_t line;
    lockstep_text message;
} trace;

static jn_value deliver_trace(jn_vm *vm, void *context, jn_value unused) {
    const trace *self = context;
    vm->options.trace(vm->options.trace_context, self->file, self->line, self->message);
    return unused;
}

void jn_trace(jn_vm *vm, lockstep_text message) {
    if (vm->is_corrupt) jn_rethrow(vm); // Go crashes, having lost the call's place
    jn_step(vm, 1 + message.length / JN_BYTES_PER_STEP);
    if (!vm->options.trace) return;

    // Go repeats a trace with the field that holds it. That is not worth calling native functions again.
    if (!vm->has_called_native) jn_do_without(vm, JN_SHARE_FIELDS);
    vm->sharing_depth = 0;
    if (vm->traces_reached++ < vm->traces_delivered) return; // by an earlier attempt
    vm->traces_delivered++;
    trace found = {LS_TEXT("<std>"), 0, message};
    if (vm->site->op <= JN_SITE) {
        jn_source *source = vm->program.contexts[vm->site->context].source;
        found.file = source->name;
        found.line = jast_locate(jn_source_lines(vm, source), vm->site->range.begin).line;
    }
    jn_on_callers_stack(vm, deliver_trace, &found);
}
