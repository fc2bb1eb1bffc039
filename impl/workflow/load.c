#include "load.h"

#include "workflow/yaml/document.h"

bool wf_add_file(wf_load *self, lockstep_text name) {
    lockstep_workflow *workflow = self->workflow;
    wf_file *file = &workflow->files[workflow->file_count];
    *file = (wf_file){.name = ls_arena_text(&workflow->arena, name)};
    if (!file->name.data) return false;
    wf_node place = {.file = (uint8_t)workflow->file_count++};
    return wf_charge(self->engine, wf_string_bytes(name), WF_NOWHERE, &place);
}

// One block holds the workflow and, for most files, all that it points to.
static lockstep_workflow *new_workflow(wf_engine *engine, size_t text_length) {
    size_t size = sizeof(lockstep_workflow) + wf_document_room(text_length) + 1024;
    lockstep_workflow *self = ls_allocate(&engine->meter, size);
    if (!self) return NULL;
    memset(self, 0, offsetof(lockstep_workflow, files));
    self->meter = (ls_meter){.uncounted = true, .allocator = engine->meter.allocator};
    self->arena = ls_arena_over(&engine->meter, self + 1, size - sizeof *self);
    self->block_size = size;
    return self;
}

static bool load(wf_load *self) {
    const lockstep_workflow_source *source = self->source;
    if (!wf_add_file(self, ls_text_of(source->name ? source->name : "main.yml")) ||
        !wf_read_file(self, source->text))
        return false;
    const wf_node *root = lockstep_workflow_root(self->workflow);
    wf_jobs jobs = {0};
    if (!wf_check_workflow(self, root, NULL, &jobs)) return false;
    self->workflow->jobs = jobs.items;
    self->workflow->job_count = jobs.count;
    return !source->read || wf_load_calls(self, jobs, wf_get(root, "permissions"), 1);
}

lockstep_workflow_status lockstep_workflow_load(lockstep_workflow_engine *engine,
                                                const lockstep_workflow_source *source,
                                                lockstep_workflow **workflow) {
    wf_begin(engine, NULL);
    lockstep_workflow *loaded = new_workflow(engine, source->text.length);
    engine->workflow = loaded;
    engine->is_loading = true;
    lockstep_workflow_status status =
        wf_end(engine, loaded && load(&(wf_load){engine, loaded, source}), NULL);
    if (loaded) loaded->arena.meter = &loaded->meter;
    if (status != LOCKSTEP_WORKFLOW_OK) lockstep_workflow_free(loaded);
    *workflow = status == LOCKSTEP_WORKFLOW_OK ? loaded : NULL;
    return status;
}

void lockstep_workflow_free(lockstep_workflow *workflow) {
    if (!workflow) return;
    ls_arena_free(&workflow->arena);
    ls_free(&workflow->meter, workflow, workflow->block_size);
}

const lockstep_workflow_node *lockstep_workflow_root(const lockstep_workflow *workflow) {
    return workflow->files[0].root;
}

lockstep_text lockstep_workflow_node_file(const lockstep_workflow *workflow,
                                          const lockstep_workflow_node *node) {
    return workflow->files[node->file].name;
}

const lockstep_workflow_job *lockstep_workflow_jobs(const lockstep_workflow *workflow, size_t *count) {
    *count = workflow->job_count;
    return workflow->jobs;
}
