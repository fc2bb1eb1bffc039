#include <lockstep/workflow.h>

#include <stdio.h>
#include <string.h>

static const char text[] = "jobs:\n"
                           "  test:\n"
                           "    runs-on: ${{ matrix.os }}-latest\n"
                           "    strategy: {matrix: {os: [ubuntu, macos], python: [3.10]}}\n";

static bool list_runs(lockstep_workflow_engine *engine, const lockstep_workflow *workflow,
                      const lockstep_workflow_job *job, lockstep_arena *arena) {
    const lockstep_workflow_node *runs_on = lockstep_workflow_node_get(job->body, "runs-on");
    const lockstep_workflow_run *runs;
    size_t count;
    if (lockstep_workflow_expand(engine, workflow, job, NULL, arena, &runs, &count)) return false;
    for (size_t i = 0; i < count; i++) {
        lockstep_workflow_scope scope = {.run = &runs[i]};
        lockstep_value label;
        if (lockstep_workflow_evaluate(engine, workflow, runs_on, &scope, arena, &label)) return false;
        printf("%.*s runs on %.*s, by line %zu\n", (int)runs[i].name.length, runs[i].name.data,
               (int)label.length, label.as.string, lockstep_workflow_node_place(runs_on).line);
    }
    return true;
}

int main(void) {
    lockstep_workflow_engine *engine = lockstep_workflow_engine_new(NULL);
    lockstep_arena *arena = lockstep_arena_new(NULL, NULL);
    lockstep_workflow_source source = {.text = {text, strlen(text)}};
    lockstep_workflow *workflow = NULL;
    size_t count;
    bool ok = engine && arena && lockstep_workflow_load(engine, &source, &workflow) == LOCKSTEP_WORKFLOW_OK &&
              list_runs(engine, workflow, lockstep_workflow_jobs(workflow, &count), arena);
    if (!ok && engine) puts(lockstep_workflow_engine_error(engine)->full_message.data);

    lockstep_workflow_free(workflow);
    lockstep_arena_free(arena);
    lockstep_workflow_engine_free(engine);
    return ok ? 0 : 1;
}
