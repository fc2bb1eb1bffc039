// The way in and out of a reading, and the pieces that both dialects use.
#include "reader.h"

ls_buffer *fromjson_reject(fromjson_reader *self, const char *at) {
    self->invalid_at = at;
    self->scratch.length = 0;
    return &self->scratch;
}

bool fromjson_keep_scratch(fromjson_reader *self, lockstep_value *out) {
    if (self->scratch.length > LOCKSTEP_VALUE_MAX_LENGTH)
        return ls_meter_stop(self->meter, LOCKSTEP_STOP_BYTES);
    return !self->scratch.failed &&
           lockstep_value_string_copy(self->arena, self->scratch.data, self->scratch.length, out);
}

size_t fromjson_read_hex4(const fromjson_reader *self, const char *at, uint32_t *unit) {
    return ls_read_hex4(at, at < self->end ? (size_t)(self->end - at) : 0, unit);
}

static lockstep_fromjson_status explain(fromjson_reader *self, lockstep_fromjson_error *error) {
    if (self->invalid_at && !self->scratch.failed) {
        lockstep_text message = ls_arena_text(self->arena, ls_buffer_text(&self->scratch));
        if (message.data) {
            *error = (lockstep_fromjson_error){.message = message.data,
                                               .message_length = message.length,
                                               .offset = (size_t)(self->invalid_at - self->start)};
            return LOCKSTEP_FROMJSON_INVALID;
        }
    }
    // An arena without a meter leaves no reason, and can have only one.
    lockstep_stop stop = self->meter->stop ? self->meter->stop : LOCKSTEP_STOP_OUT_OF_MEMORY;
    const char *phrase = lockstep_stop_message(stop);
    *error = (lockstep_fromjson_error){.message = phrase, .message_length = strlen(phrase), .stop = stop};
    return LOCKSTEP_FROMJSON_STOPPED;
}

// Strings without escapes point into the text, so one copy of it serves them all.
static bool read_text(fromjson_reader *self, lockstep_text text, bool borrow, bool tries_plain,
                      lockstep_value *out) {
    if (text.length == 0) {
        text = LS_TEXT("");
    } else if (!borrow) {
        text = ls_arena_text(self->arena, text);
    }
    // Long strings and comments are paid for here, a step for about what a value costs.
    if (!text.data || !ls_meter_step(self->meter, text.length / 64)) return false;
    self->start = text.data;
    self->end = text.data + text.length;
    if (tries_plain && fromjson_read_plain(self, out)) return true;
    if (self->meter->stop) return false;
    return (self->dialect == LOCKSTEP_FROMJSON_STRICT ? fromjson_read_strict(self, out)
                                                      : fromjson_read_lenient(self, out)) != NULL;
}

lockstep_fromjson_status fromjson_read(lockstep_arena *arena, lockstep_text text,
                                       const lockstep_fromjson_options *options, bool tries_plain,
                                       lockstep_value *value, lockstep_fromjson_error *error) {
    lockstep_fromjson_error unwanted;
    if (!error) error = &unwanted;
    if (text.length > LOCKSTEP_VALUE_MAX_LENGTH) {
        lockstep_text phrase = LS_TEXT("the text is 2 GiB or longer");
        *error = (lockstep_fromjson_error){.message = phrase.data, .message_length = phrase.length};
        return LOCKSTEP_FROMJSON_TOO_LONG;
    }

    ls_meter unbounded;
    ls_meter *meter = arena->meter;
    if (!meter) {
        meter = &unbounded;
        ls_meter_init(meter, NULL, NULL, FROMJSON_DEFAULT_DEPTH);
    }
    _Alignas(lockstep_member) char pending[2048];
    char scratch[256];
    // Member by member, since clearing the whole would take a good part of a short reading.
    fromjson_reader reader;
    reader.dialect = options ? options->dialect : LOCKSTEP_FROMJSON_LEGACY;
    reader.arena = arena;
    reader.meter = meter;
    reader.pending = ls_buffer_over(meter, pending, sizeof pending);
    reader.scratch = ls_buffer_over(meter, scratch, sizeof scratch);
    reader.invalid_at = NULL;
    lockstep_value result;
    lockstep_fromjson_status status = LOCKSTEP_FROMJSON_OK;
    if (read_text(&reader, text, options && options->borrow_text, tries_plain, &result)) {
        *value = result;
    } else {
        status = explain(&reader, error);
    }
    ls_buffer_free(&reader.pending);
    ls_buffer_free(&reader.scratch);
    return status;
}

lockstep_fromjson_status lockstep_fromjson(lockstep_arena *arena, const char *text, size_t length,
                                           const lockstep_fromjson_options *options, lockstep_value *value,
                                           lockstep_fromjson_error *error) {
    return fromjson_read(arena, ls_text(text, length), options, true, value, error);
}
