// usage: time-workflow WORKFLOWS
// Loads a JSON array of workflows. It prints whether each one loads.
#include "timer.h"

#include <lockstep/workflow.h>

typedef struct work {
    lockstep_workflow_engine *engine;
    lockstep_value sources;
} work;

static void load_all(void *context, bool prints) {
    const work *self = context;
    for (size_t i = 0; i < self->sources.length; i++) {
        lockstep_value text = self->sources.as.items[i];
        lockstep_workflow_source source = {.text = {text.as.string, text.length}};
        lockstep_workflow *workflow = NULL;
        lockstep_workflow_status status = lockstep_workflow_load(self->engine, &source, &workflow);
        lockstep_workflow_free(workflow);
        if (prints) puts(status == LOCKSTEP_WORKFLOW_OK ? "true" : "false");
    }
}

int main(int argc, char **argv) {
    (void)argc;
    lockstep_arena *arena = lockstep_arena_new(NULL, NULL);
    work self = {.engine = lockstep_workflow_engine_new(NULL)};
    timer_require(arena && self.engine, "starting the engine");
    lockstep_text json = timer_input(argv, 1);
    timer_require(lockstep_fromjson(arena, json.data, json.length, NULL, &self.sources, NULL) ==
                      LOCKSTEP_FROMJSON_OK,
                  "reading JSON");
    timer_run(load_all, &self);
    return 0;
}
