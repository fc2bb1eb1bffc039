// Writes values as JSON, on one line or on many, and shapes the evaluation's output.
#include "base/go_text.h"
#include "base/number.h"
#include "jsonnet/runtime/object.h"

#include <math.h>

enum {
    INDENT = 3,
    STRIDE = 48, // spaces that are written at once, since a fixed count needs no call
};

void jn_append_quoted(ls_buffer *out, lockstep_text text) {
    ls_jsonnet_append_string(out, text);
}

static inline bool append_non_finite(ls_buffer *out, double number) {
    if (isfinite(number)) return false;
    ls_buffer_append_string(out, isnan(number) ? "NaN" : number > 0 ? "+Inf" : "-Inf");
    return true;
}

void jn_append_number(ls_buffer *out, double number) {
    if (!append_non_finite(out, number)) ls_jsonnet_append_number(out, number);
}

void jn_append_go_number(ls_buffer *out, double number) {
    if (append_non_finite(out, number)) return;
    if (signbit(number)) ls_buffer_append_byte(out, '-');
    ls_decimal decimal = ls_decimal_shortest(number);
    if (decimal.exponent < -4 || decimal.exponent >= 6) {
        ls_decimal_append_scientific(out, &decimal, 'e', 2);
    } else {
        ls_decimal_append_fixed(out, &decimal);
    }
}

// ---- JSON ----

typedef struct writer {
    ls_buffer *out;
    bool on_lines;
    size_t indent;
} writer;

static void write_value(jn_vm *vm, writer *self, const jn_node *site, jn_value value);

// Writes a bracket or a comma, if any, then starts a line or leaves a space.
JN_INLINE void write_break(jn_vm *vm, const writer *self, char mark) {
    ls_buffer *out = self->out;
    jn_step(vm, 1 + self->indent / JN_BYTES_PER_STEP);
    char *room = ls_buffer_reserve(out, self->indent + 2 * STRIDE);
    if (JN_UNLIKELY(!room || out->length > JN_MAX_STRING)) jn_stop(vm, room ? LOCKSTEP_STOP_BYTES : 0);
    char *at = room;
    *at = mark;
    at += mark != 0;
    if (self->on_lines) {
        *at++ = '\n';
        memset(at, ' ', STRIDE);
        if (self->indent > STRIDE) memset(at, ' ', self->indent);
        at += self->indent;
    } else if (mark == ',') {
        *at++ = ' ';
    }
    out->length += (size_t)(at - room);
}

static void write_string(jn_vm *vm, ls_buffer *out, const jn_string *string) {
    jn_step(vm, string->cell.count / JN_BYTES_PER_STEP);
    ls_jsonnet_append_string(out, jn_text(string));
}

static jn_value write_array(jn_vm *vm, void *context, jn_value value) {
    writer *self = context;
    jn_array *array = jn_as_array(value);
    if (!jn_count(array)) {
        ls_buffer_append_string(self->out, "[ ]");
        return value;
    }
    jn_node site;
    site.op = JN_SITE_ITEM;
    self->indent += INDENT;
    for (size_t i = 0; i < jn_count(array); i++) {
        site.site.index = i;
        write_break(vm, self, i ? ',' : '[');
        jn_value item = jn_force_slot(vm, &site, &array->items[i]);
        if (jn_is_number(item) && vm->depth < vm->room) {
            jn_append_number(self->out, jn_as_number(item));
        } else {
            write_value(vm, self, &site, item);
        }
    }
    self->indent -= INDENT;
    write_break(vm, self, 0);
    ls_buffer_append_byte(self->out, ']');
    return value;
}

static const jn_listing *checked_listing(jn_vm *vm, jn_object *object) {
    static const jn_node checking = {.op = JN_SITE_PHRASE, .site.phrase = "Checking object assertions"};
    if (object->cell.flags & JN_OBJECT_UNCHECKED) jn_run_assertions(vm, &checking, object);
    return jn_object_list(vm, object);
}

static jn_value write_object(jn_vm *vm, void *context, jn_value value) {
    writer *self = context;
    jn_object *object = jn_as_object(value);
    const jn_listing *listing = checked_listing(vm, object);
    if (!listing->visible) {
        ls_buffer_append_string(self->out, "{ }");
        return value;
    }
    jn_node site;
    site.op = JN_SITE_FIELD;
    self->indent += INDENT;
    for (size_t i = 0; i < listing->visible; i++) {
        const jn_entry *entry = &listing->entries[i];
        site.site.name = entry->name;
        write_break(vm, self, i ? ',' : '{');
        write_string(vm, self->out, entry->name);
        ls_buffer_append_string(self->out, ": ");
        write_value(vm, self, &site, jn_field_at(vm, &site, object, (jn_place){entry->layer, entry->index}));
    }
    self->indent -= INDENT;
    write_break(vm, self, 0);
    ls_buffer_append_byte(self->out, '}');
    return value;
}

// go-jsonnet takes a frame for every value that it writes.
static void write_value(jn_vm *vm, writer *self, const jn_node *site, jn_value value) {
    size_t depth = jn_push(vm, site, 1);
    switch (jn_type_of(value)) {
    case JN_TYPE_STRING: write_string(vm, self->out, jn_as_string(value)); break;
    case JN_TYPE_NUMBER: jn_append_number(self->out, jn_as_number(value)); break;
    case JN_TYPE_NULL: ls_buffer_append_string(self->out, "null"); break;
    case JN_TYPE_BOOLEAN:
        if (jn_as_boolean(value)) ls_buffer_append_string(self->out, "true");
        if (!jn_as_boolean(value)) ls_buffer_append_string(self->out, "false");
        break;
    case JN_TYPE_ARRAY: jn_descend(vm, write_array, self, value); break;
    case JN_TYPE_OBJECT: jn_descend(vm, write_object, self, value); break;
    case JN_TYPE_FUNCTION: vm->site = NULL; jn_raise(vm, "couldn't manifest function as JSON");
    }
    vm->depth = depth;
}

void jn_append_json(jn_vm *vm, ls_buffer *out, jn_value value) {
    const jn_node *site = vm->site;
    write_value(vm, &(writer){.out = out}, site, value);
    vm->site = site;
}

void jn_append_value(jn_vm *vm, ls_buffer *out, jn_value value) {
    if (jn_is_string(value)) {
        ls_buffer_append_text(out, jn_text(jn_as_string(value)));
    } else {
        jn_append_json(vm, out, value);
    }
}

jn_value jn_to_string(jn_vm *vm, jn_value value) {
    if (jn_is_string(value)) return value;
    ls_buffer *out = jn_buffer_open(vm);
    jn_append_json(vm, out, value);
    return jn_buffer_finish(vm, out);
}

// ---- The output ----

static const jn_node manifesting = {.op = JN_SITE_PHRASE, .site.phrase = "During manifestation"};

static void write_document(jn_vm *vm, const jn_node *site, jn_value value) {
    write_value(vm, &(writer){.out = &vm->output, .on_lines = true}, site, value);
    ls_buffer_append_byte(&vm->output, '\n');
    jn_buffer_check(vm, &vm->output);
}

static void write_raw(jn_vm *vm, const jn_node *site, jn_value value) {
    vm->site = site;
    if (!jn_is_string(value))
        jn_raise(vm, "expected string result, got: %s", jn_type_name(jn_type_of(value)));
    jn_append_value(vm, &vm->output, value);
    ls_buffer_append_byte(&vm->output, '\n');
    jn_buffer_check(vm, &vm->output);
}

// Until the output stops moving, a document's text is an offset and a length.
static void end_document(jn_vm *vm, lockstep_jsonnet_document *document, size_t start) {
    document->text = ls_text((const char *)start, vm->output.length - start);
}

static lockstep_jsonnet_document *documents_new(jn_vm *vm, size_t count) {
    lockstep_jsonnet_document *documents = jn_scratch(vm, count, sizeof *documents);
    vm->result.document_count = count;
    return documents;
}

static lockstep_jsonnet_document *write_stream(jn_vm *vm, jn_value value, bool as_strings) {
    if (!jn_is_array(value)) {
        write_document(vm, &manifesting, value);
        vm->site = &manifesting;
        jn_raise(vm,
                 "stream mode: top-level object was a %s, should be an array whose elements hold the JSON "
                 "for each document in the stream.",
                 jn_type_name(jn_type_of(value)));
    }
    jn_array *array = jn_as_array(value);
    lockstep_jsonnet_document *documents = documents_new(vm, jn_count(array));
    jn_push(vm, &manifesting, 1);
    for (size_t i = 0; i < jn_count(array); i++) {
        jn_node site = {.op = JN_SITE_ITEM, .site.index = i};
        ls_buffer_append_string(&vm->output, "---\n");
        size_t start = vm->output.length;
        (as_strings ? write_raw : write_document)(vm, &site, jn_force_slot(vm, &site, &array->items[i]));
        end_document(vm, &documents[i], start);
    }
    if (jn_count(array)) ls_buffer_append_string(&vm->output, "...\n");
    return documents;
}

static _Noreturn void refuse_file(jn_vm *vm, lockstep_text name, jn_type type) {
    static const char *const go_types[] = {[JN_TYPE_NULL] = "<nil>",
                                           [JN_TYPE_ARRAY] = "[]interface {}",
                                           [JN_TYPE_OBJECT] = "map[string]interface {}",
                                           [JN_TYPE_BOOLEAN] = "bool",
                                           [JN_TYPE_NUMBER] = "float64"};
    ls_buffer *message = jn_buffer_open(vm);
    ls_buffer_append_string(message, "multi mode: top-level object's key ");
    ls_buffer_append_text(message, name);
    ls_buffer_format(message, " has a value of type %s, should be a string", go_types[type]);
    vm->depth = 0;
    vm->site = &manifesting;
    jn_raise_buffer(vm, message);
}

static lockstep_jsonnet_document *write_files(jn_vm *vm, jn_value value, bool as_strings) {
    // Any other error comes before one about the types, since go-jsonnet looks at those last.
    if (!jn_is_object(value) || as_strings) write_document(vm, &manifesting, value);
    vm->output.length = 0;
    vm->site = &manifesting;
    if (!jn_is_object(value))
        jn_raise(vm,
                 "multi mode: top-level object was a %s, should be an object whose keys are filenames and "
                 "values hold the JSON for that file.",
                 jn_type_name(jn_type_of(value)));
    jn_push(vm, &manifesting, 1);
    const jn_listing *listing = checked_listing(vm, jn_as_object(value));
    lockstep_jsonnet_document *documents = documents_new(vm, listing->visible);
    for (size_t i = 0; i < listing->visible; i++) {
        jn_node site = {.op = JN_SITE_FIELD, .site.name = listing->entries[i].name};
        documents[i].name = jn_text(site.site.name);
        vm->site = &site;
        jn_value file = jn_object_at(vm, jn_as_object(value), &listing->entries[i]);
        size_t start = vm->output.length;
        if (!as_strings) {
            write_document(vm, &site, file);
        } else if (jn_is_string(file)) {
            jn_append_value(vm, &vm->output, file);
            if (vm->options.next) ls_buffer_append_byte(&vm->output, '\n');
        } else {
            refuse_file(vm, documents[i].name, jn_type_of(file));
        }
        end_document(vm, &documents[i], start);
    }
    return documents;
}

void jn_manifest(jn_vm *vm, jn_value value, lockstep_jsonnet_output output) {
    lockstep_jsonnet_document *documents = NULL;
    jn_forget_dropped_error(vm);
    vm->site = &manifesting;
    if (output == LOCKSTEP_JSONNET_JSON) {
        write_document(vm, &manifesting, value);
    } else if (output == LOCKSTEP_JSONNET_STRING) {
        write_raw(vm, &manifesting, value);
    } else if (output == LOCKSTEP_JSONNET_STREAM || output == LOCKSTEP_JSONNET_STREAM_STRINGS) {
        documents = write_stream(vm, value, output == LOCKSTEP_JSONNET_STREAM_STRINGS);
    } else {
        documents = write_files(vm, value, output == LOCKSTEP_JSONNET_MULTI_STRINGS);
    }
    if (vm->output.failed) jn_stop(vm, LOCKSTEP_STOP_NONE);
    vm->result.text = ls_buffer_text(&vm->output);
    if (!documents) return;

    size_t count = vm->result.document_count;
    for (size_t i = 0; i < count; i++) {
        documents[i].text.data = vm->result.text.data + (size_t)documents[i].text.data;
        documents[i].name = jn_result_text(vm, documents[i].name);
    }
    vm->result.documents =
        jn_granted(vm, ls_arena_copy(&vm->result_arena, documents, count * sizeof *documents));
}
