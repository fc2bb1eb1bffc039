#include "rig.h"

bool read_listed(void *files, lockstep_text name, lockstep_text *text) {
    const char *const *file = files;
    while (*file && !ls_text_is(name, *file)) file += 2;
    if (*file) *text = ls_text_of(strcmp(file[1], "?") == 0 ? NULL : file[1]);
    return *file;
}

lockstep_text ask(question asked) {
    lockstep_workflow_engine *engine = lockstep_workflow_engine_new(&asked.options);
    lockstep_workflow_source source = {ls_text_of(asked.text), NULL, asked.files ? read_listed : NULL,
                                       (void *)asked.files};
    lockstep_workflow_scope scope = {.job_status = asked.job_status};
    lockstep_workflow *workflow = NULL;
    lockstep_text json = {0};
    bool is_answered =
        lockstep_workflow_load(engine, &source, &workflow) == LOCKSTEP_WORKFLOW_OK &&
        lockstep_workflow_to_json(engine, workflow, asked.view, &scope, &json) == LOCKSTEP_WORKFLOW_OK;
    ls_buffer shown = {0};
    for (size_t i = 0; i < json.length; i++)
        ls_buffer_append_byte(&shown, (char)(json.data[i] == '"' ? '\'' : json.data[i]));
    const char *kept =
        test_format("%s", is_answered ? ls_buffer_text(&shown).data
                                      : lockstep_workflow_engine_error(engine)->full_message.data);
    ls_buffer_free(&shown);
    lockstep_workflow_free(workflow);
    lockstep_workflow_engine_free(engine);
    return ls_text_of(kept);
}

const char *repeated(const char *format, size_t count) {
    lockstep_text whole = ls_text_of(format);
    size_t hole = ls_text_find(whole, 0, LS_TEXT("%zu"));
    ls_buffer text = {0};
    for (size_t i = 0; i < count; i++) {
        ls_buffer_append(&text, format, hole);
        if (hole < whole.length) ls_buffer_format(&text, "%zu%s", i, format + hole + strlen("%zu"));
    }
    const char *kept = test_format("%s", ls_buffer_text(&text).data);
    ls_buffer_free(&text);
    return kept;
}
