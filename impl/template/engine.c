#include "template/engine.h"

#include "base/utf8.h"
#include "template/escape.h"
#include "template/functions.h"
#include "template/lexer.h"

#include <stdio.h>

// Only includes, blocks and evaluation recurse. This many of each fit a 512 KB stack.
enum { DEFAULT_DEPTH = 128 };

enum { LONGEST_QUOTATION = 100 };

const char *lockstep_template_code_name(tpl_code code) {
#define NAME(name) #name,
    static const char *const names[] = {NULL, LOCKSTEP_TEMPLATE_CODES(NAME)};
#undef NAME
    return (size_t)code < LS_COUNT(names) ? names[code] : NULL;
}

static bool is_delimiter(char c) {
    return c > ' ' && c <= '~' && c != '\\' && !tpl_is_name_part(c);
}

bool lockstep_template_are_delimiters(lockstep_text pair) {
    return pair.length == 2 && is_delimiter(pair.data[0]) && is_delimiter(pair.data[1]);
}

static lockstep_template_limits with_defaults(lockstep_template_limits limits) {
    if (!limits.iterations) limits.iterations = 1000000;
    if (!limits.nesting) limits.nesting = 32;
    if (!limits.output_bytes) limits.output_bytes = 16 << 20;
    if (!limits.expression_depth) limits.expression_depth = 64;
    if (!limits.value_bytes) limits.value_bytes = 64 << 20;
    if (limits.value_bytes > INT32_MAX) limits.value_bytes = INT32_MAX;
    return limits;
}

tpl_engine *lockstep_template_engine_new(const lockstep_template_options *options) {
    lockstep_template_options chosen = options ? *options : (lockstep_template_options){0};
    const char *pair = chosen.delimiters ? chosen.delimiters : "{}";
    if (!lockstep_template_are_delimiters(ls_text_of(pair))) return NULL;
    ls_meter meter;
    ls_meter_init(&meter, &chosen.allocator, &chosen.budget, DEFAULT_DEPTH);
    tpl_engine *self = ls_allocate(&meter, sizeof *self);
    if (!self) return NULL;
    *self = (tpl_engine){.meter = meter,
                         .limits = with_defaults(chosen.limits),
                         .loader = chosen.loader,
                         .open = pair[0],
                         .close = pair[1]};
    self->lasting = self->work = self->scratch.arena = ls_arena_make(&self->meter);
    self->result = self->text = self->stack = self->error_name = ls_buffer_make(&self->meter);
    ls_tpl_begin(self);
    return self;
}

void lockstep_template_engine_free(tpl_engine *engine) {
    if (!engine) return;
    for (size_t i = 0; i < engine->loaded.capacity; i++) {
        const tpl_loaded *loaded = engine->loaded.rows[i].item;
        if (loaded) lockstep_template_free(loaded->parsed);
    }
    ls_arena_free(&engine->lasting);
    ls_arena_free(&engine->work);
    ls_arena_free(&engine->scratch.arena);
    ls_buffer_free(&engine->result);
    ls_buffer_free(&engine->text);
    ls_buffer_free(&engine->stack);
    ls_buffer_free(&engine->error_name);
    ls_free(&engine->meter, engine, sizeof *engine);
}

void ls_tpl_begin(tpl_engine *self) {
    ls_meter_restart(&self->meter);
    ls_buffer_clear(&self->result);
    ls_buffer_clear(&self->text);
    ls_buffer_clear(&self->stack);
    ls_arena_reset(&self->work);
    self->failed = false;
    self->error = (lockstep_template_error){.name = LS_TEXT_INIT(""), .message = LS_TEXT_INIT("")};
}

bool ls_tpl_finish(tpl_engine *self, bool succeeded, lockstep_text *result) {
    if (!succeeded || self->meter.stop) succeeded = ls_tpl_fail_stopped(self, (tpl_place){0});
    if (result) *result = succeeded ? ls_buffer_text(&self->result) : LS_TEXT("");
    return succeeded;
}

static bool is_free_name(lockstep_text name) {
    return name.length && ls_tpl_name_end(name, 0) == name.length && ls_tpl_word_type(name) == TOKEN_IDENT;
}

static bool can_register(lockstep_text name) {
    const char *colons = name.length ? strstr(name.data, "::") : NULL;
    if (!colons) return is_free_name(name) && !ls_tpl_builtin_named(name);
    return is_free_name(ls_text(name.data, (size_t)(colons - name.data))) &&
           is_free_name(ls_text_of(colons + 2));
}

static bool add_function(tpl_engine *self, lockstep_text name, tpl_host_function function) {
    if (!can_register(name))
        return ls_tpl_fail(self, (tpl_place){0}, TPL_E(RUNTIME_HOST_FUNCTION),
                           "a host function cannot be named '%.*s'", TPL_QUOTED(name));
    tpl_host_function *row = ls_table_find(&self->functions, name);
    if (!row) {
        name = ls_arena_text(&self->lasting, name);
        row = name.data ? ls_table_add(&self->functions, &self->lasting, name, sizeof *row) : NULL;
    }
    if (row) *row = function;
    return row;
}

bool lockstep_template_engine_register(tpl_engine *engine, const char *name,
                                       lockstep_template_function *function, void *data) {
    ls_tpl_begin(engine);
    return ls_tpl_finish(engine, add_function(engine, ls_text_of(name), (tpl_host_function){function, data}),
                         NULL);
}

// ---- Errors ----

void ls_tpl_locate(lockstep_text source, size_t offset, size_t *line, size_t *column) {
    size_t line_start = 0;
    *line = 1;
    for (size_t at = 0; at < offset; at++) {
        if (source.data[at] != '\n') continue;
        ++*line;
        line_start = at + 1;
    }
    *column = offset - line_start + 1;
}

int ls_tpl_quoted_length(lockstep_text text) {
    if (text.length <= LONGEST_QUOTATION) return (int)text.length;
    return (int)ls_utf8_valid_prefix(ls_text(text.data, LONGEST_QUOTATION));
}

bool ls_tpl_vfail(tpl_engine *self, tpl_place place, tpl_code code, const char *format, va_list arguments) {
    if (self->failed) return false;
    self->failed = true;
    lockstep_template_error *error = &self->error;
    ls_buffer_clear(&self->error_name);
    if (place.name.length) ls_buffer_append_text(&self->error_name, place.name);
    error->name = ls_buffer_text(&self->error_name);
    if (place.source.data) {
        error->offset = place.span.start;
        error->end = place.span.end < place.source.length ? place.span.end : place.source.length;
        ls_tpl_locate(place.source, error->offset, &error->line, &error->column);
    }
    // Work that was cut short can look like a fault of the template's.
    error->stop = self->meter.stop;
    if (error->stop) {
        error->code = TPL_E(RUNTIME_LIMIT);
        error->message = ls_text_of(lockstep_stop_message(error->stop));
        return false;
    }
    error->code = code;
    vsnprintf(self->message, sizeof self->message, format, arguments);
    error->message = ls_text(self->message, ls_utf8_valid_prefix(ls_text_of(self->message)));
    self->message[error->message.length] = '\0';
    return false;
}

bool ls_tpl_fail(tpl_engine *self, tpl_place place, tpl_code code, const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    ls_tpl_vfail(self, place, code, format, arguments);
    va_end(arguments);
    return false;
}

bool ls_tpl_fail_stopped(tpl_engine *self, tpl_place place) {
    return ls_tpl_fail(self, place, TPL_E(INTERNAL), "the engine failed without a cause");
}

bool ls_tpl_fail_with(tpl_engine *self, tpl_place place, tpl_value failure) {
    if (failure.depth) ls_meter_stop(&self->meter, (lockstep_stop)failure.depth);
    return ls_tpl_fail(self, place, (tpl_code)failure.length, "%s", failure.as.string);
}

const lockstep_template_error *lockstep_template_engine_error(const tpl_engine *engine) {
    return &engine->error;
}

lockstep_text lockstep_template_engine_error_json(tpl_engine *engine) {
    const lockstep_template_error *error = &engine->error;
    const char *code = lockstep_template_code_name(error->code);
    const char *quote = code ? "\"" : "";
    ls_buffer *out = &engine->result;
    ls_buffer_clear(out);
    ls_buffer_append_byte(out, '{');
    if (error->reason) ls_buffer_format(out, "\"reason\":\"%s\",", error->reason);
    ls_buffer_format(out, "\"code\":%s%s%s", quote, code ? code : "null", quote);
    if (!error->reason) {
        ls_buffer_append_string(out, ",\"template\":");
        ls_tpl_append_json_string(out, error->name, false);
    }
    ls_buffer_format(out, ",\"line\":%zu,\"col\":%zu", error->line, error->column);
    if (!error->reason) ls_buffer_format(out, ",\"offset\":%zu,\"end\":%zu", error->offset, error->end);
    ls_buffer_append_string(out, ",\"message\":");
    ls_tpl_append_json_string(out, error->message, false);
    ls_buffer_append_byte(out, '}');
    return out->failed ? LS_TEXT("") : ls_buffer_text(out);
}
