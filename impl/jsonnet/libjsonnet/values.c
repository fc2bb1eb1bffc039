// The values that libjsonnet's native functions take and give. One that is made here owns its parts.
#include "jsonnet/libjsonnet/machine.h"

#include <stdlib.h>

typedef struct JsonnetJsonValue json;

const char *jsonnet_json_extract_string(machine *vm, const json *value) {
    (void)vm;
    return value->plain.type == LOCKSTEP_JSONNET_TYPE_STRING ? value->plain.string.data : NULL;
}

int jsonnet_json_extract_number(machine *vm, const json *value, double *number) {
    (void)vm;
    if (value->plain.type != LOCKSTEP_JSONNET_TYPE_NUMBER) return 0;
    *number = value->plain.number;
    return 1;
}

int jsonnet_json_extract_bool(machine *vm, const json *value) {
    (void)vm;
    return value->plain.type == LOCKSTEP_JSONNET_TYPE_BOOLEAN ? value->plain.boolean : 2;
}

int jsonnet_json_extract_null(machine *vm, const json *value) {
    (void)vm;
    return value->plain.type == LOCKSTEP_JSONNET_TYPE_NULL;
}

static void *noted(machine *vm, void *memory) {
    if (!memory && vm) vm->starved = true;
    return memory;
}

static json *make(machine *vm, lockstep_jsonnet_value plain) {
    json *value = noted(vm, malloc(sizeof *value));
    if (value) *value = (json){.plain = plain};
    return value;
}

json *jsonnet_json_make_string(machine *vm, const char *string) {
    json *value = make(vm, (lockstep_jsonnet_value){.type = LOCKSTEP_JSONNET_TYPE_STRING});
    if (value) value->plain.string = ls_text_of(noted(vm, strdup(string)));
    return value;
}

json *jsonnet_json_make_number(machine *vm, double number) {
    return make(vm, (lockstep_jsonnet_value){.type = LOCKSTEP_JSONNET_TYPE_NUMBER, .number = number});
}

json *jsonnet_json_make_bool(machine *vm, int truth) {
    return make(vm, (lockstep_jsonnet_value){.type = LOCKSTEP_JSONNET_TYPE_BOOLEAN, .boolean = truth});
}

json *jsonnet_json_make_null(machine *vm) {
    return make(vm, (lockstep_jsonnet_value){.type = LOCKSTEP_JSONNET_TYPE_NULL});
}

json *jsonnet_json_make_array(machine *vm) {
    return make(vm, (lockstep_jsonnet_value){.type = LOCKSTEP_JSONNET_TYPE_ARRAY});
}

json *jsonnet_json_make_object(machine *vm) {
    return make(vm, (lockstep_jsonnet_value){.type = LOCKSTEP_JSONNET_TYPE_OBJECT});
}

// libjsonnet lets a client go on filling an item after it is appended, so each stays where it was made.
void jsonnet_json_array_append(machine *vm, json *array, json *item) {
    if (!array || !item) {
        jsonnet_json_destroy(vm, item);
        return;
    }
    item->previous = array->last;
    array->last = item;
    array->plain.count++;
}

void jsonnet_json_object_append(machine *vm, json *object, const char *name, json *item) {
    if (item) item->plain.name = ls_text_of(noted(vm, strdup(name)));
    jsonnet_json_array_append(vm, object, item);
}

// Both walks keep their work in the `previous` links, so that they need no stack.
static void queue_items(json *value) {
    if (!value->last) return;
    json *first = value->last;
    while (first->previous) first = first->previous;
    first->previous = value->previous;
    value->previous = value->last;
    value->last = NULL;
}

bool machine_gather(json *value) {
    value->copy = &value->plain;
    for (; value; value = value->previous) {
        size_t count = value->plain.count;
        lockstep_jsonnet_value *items = count ? calloc(count, sizeof *items) : NULL;
        if (count && !items) return false;
        value->plain.items = items;
        *value->copy = value->plain;
        for (json *item = value->last; item; item = item->previous) item->copy = &items[--count];
        queue_items(value);
    }
    return true;
}

void jsonnet_json_destroy(machine *vm, json *value) {
    (void)vm;
    while (value) {
        queue_items(value);
        json *next = value->previous;
        free((void *)value->plain.string.data);
        free((void *)value->plain.name.data);
        free((void *)value->plain.items);
        free(value);
        value = next;
    }
}
