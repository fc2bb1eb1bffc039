// toJSON(). The runner writes a key, a scalar or a bracket at a time, each with what leads up to
// it, and counts every such piece as a string against its memory limit.
#include "evaluate.h"
#include "fromjson/escape.h"

typedef struct writer {
    expr_tally tally;
    ls_buffer *out;
    size_t piece_start;
} writer;

static bool end_piece(writer *self) {
    if (self->out->failed) return false;
    lockstep_text piece = ls_text(self->out->data + self->piece_start, self->out->length - self->piece_start);
    self->piece_start = self->out->length;
    return expr_tally_add(&self->tally, expr_string_bytes(piece));
}

static void new_line(writer *self, size_t depth) {
    ls_buffer_append_byte(self->out, '\n');
    ls_buffer_append_repeated(self->out, ' ', 2 * depth);
}

static void write_string(writer *self, lockstep_text text) {
    ls_buffer_append_byte(self->out, '"');
    fromjson_append_escaped(self->out, text.data, text.length, '"');
    ls_buffer_append_byte(self->out, '"');
}

static bool write_value(writer *self, lockstep_value value, size_t depth);

static bool write_member(writer *self, const lockstep_member *member, size_t depth) {
    write_string(self, ls_text(member->key, member->key_length));
    if (!end_piece(self)) return false;
    ls_buffer_append_string(self->out, ": ");
    return write_value(self, member->value, depth);
}

static bool write_collection(writer *self, lockstep_value value, size_t depth) {
    ls_meter *meter = &self->tally.engine->meter;
    if (depth >= meter->budget.max_depth) return ls_meter_stop(meter, LOCKSTEP_STOP_DEPTH);
    bool is_array = value.kind == LOCKSTEP_KIND_ARRAY;
    ls_buffer_append_byte(self->out, is_array ? '[' : '{');
    if (value.length > 0 && !end_piece(self)) return false;
    for (size_t i = 0; i < value.length; i++) {
        if (i > 0) ls_buffer_append_byte(self->out, ',');
        new_line(self, depth + 1);
        if (!(is_array ? write_value(self, value.as.items[i], depth + 1)
                       : write_member(self, &value.as.members[i], depth + 1)))
            return false;
    }
    if (value.length > 0) new_line(self, depth);
    ls_buffer_append_byte(self->out, is_array ? ']' : '}');
    return end_piece(self);
}

static bool write_scalar(writer *self, lockstep_value value) {
    expr_digits digits;
    lockstep_text text = expr_text_of(value, self->tally.engine->dialect, &digits);
    if (value.kind == LOCKSTEP_KIND_STRING) {
        write_string(self, text);
    } else {
        ls_buffer_append_text(self->out, value.kind == LOCKSTEP_KIND_NULL ? LS_TEXT("null") : text);
    }
    return end_piece(self);
}

static bool write_value(writer *self, lockstep_value value, size_t depth) {
    return expr_is_primitive(value) ? write_scalar(self, value) : write_collection(self, value, depth);
}

bool expr_to_json(lockstep_expr_engine *engine, const expr_node *node, lockstep_value value,
                  lockstep_value *result) {
    size_t start = engine->text.length;
    writer self = {{engine, node, 0}, &engine->text, start};
    return write_value(&self, value, 0) && expr_take_text(engine, start, result);
}

lockstep_expr_status lockstep_expr_to_json(lockstep_expr_engine *engine, lockstep_value value,
                                           lockstep_text *text) {
    expr_resume(engine);
    lockstep_value json = lockstep_value_string("", 0);
    bool succeeded = expr_to_json(engine, NULL, value, &json);
    *text = ls_text(json.as.string, json.length);
    return expr_end(engine, succeeded);
}
