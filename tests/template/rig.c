#include "rig.h"

const char *describe_error(const lockstep_template_engine *engine) {
    const lockstep_template_error *error = lockstep_template_engine_error(engine);
    if (error->stop) return lockstep_stop_message(error->stop);
    assert_true(error->message.length && error->offset <= error->end);
    const char *code = lockstep_template_code_name(error->code);
    return test_format("%s %s:%zu:%zu", code ? code + 2 : error->reason, error->name.data, error->line,
                       error->column);
}

lockstep_template_found load_from_scene(void *context, lockstep_text name, lockstep_template_source *source) {
    const scene *self = context;
    const char *found = ls_text_is(name, "t") ? self->source : NULL;
    for (const char *const *file = self->files; *file; file += 2)
        if (ls_text_is(name, *file)) found = file[1];
    source->text = ls_text_of(found);
    return found ? LOCKSTEP_TEMPLATE_FOUND : LOCKSTEP_TEMPLATE_ABSENT;
}

static lockstep_template_value read_json(lockstep_template_store *store, const char *json) {
    return json ? lockstep_template_from_json(store, ls_text_of(json)) : (lockstep_template_value){0};
}

const char *play(const scene *self) {
    scene files = *self;
    lockstep_template_options options = self->options;
    if (!options.loader.load) options.loader = (lockstep_template_loader){load_from_scene, &files};
    lockstep_template_engine *engine = lockstep_template_engine_new(&options);
    lockstep_template_store *store = lockstep_template_store_new(NULL, NULL);
    lockstep_template_request request = {.data = read_json(store, self->data),
                                         .definitions = read_json(store, self->definitions),
                                         .environment = read_json(store, self->environment)};
    lockstep_text output;
    const char *result = lockstep_template_render_named(engine, LS_TEXT("t"), &request, &output)
                             ? test_format("%s", output.data)
                             : describe_error(engine);
    lockstep_template_store_free(store);
    lockstep_template_engine_free(engine);
    return result;
}

const char *repeat(const char *head, const char *middle, size_t count, const char *tail) {
    ls_buffer text = {0};
    for (size_t i = 0; i < count; i++) ls_buffer_append_string(&text, middle);
    const char *joined = test_format("%s%s%s", head, ls_buffer_text(&text).data, tail);
    ls_buffer_free(&text);
    return joined;
}
