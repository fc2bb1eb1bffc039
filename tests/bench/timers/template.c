// usage: time-template TEMPLATE DATA
// Only rendering is timed.
#include "timer.h"

#include <lockstep/template.h>

typedef struct page {
    lockstep_template_engine *engine;
    lockstep_template *parsed;
    lockstep_template_request request;
} page;

static void render(void *context, bool prints) {
    const page *self = context;
    lockstep_text html;
    timer_require(lockstep_template_render(self->engine, self->parsed, &self->request, &html), "rendering");
    if (prints) fwrite(html.data, 1, html.length, stdout);
}

int main(int argc, char **argv) {
    (void)argc;
    lockstep_template_store *store = lockstep_template_store_new(NULL, NULL);
    page self = {.engine = lockstep_template_engine_new(NULL)};
    timer_require(store && self.engine, "allocating");
    timer_require(lockstep_template_parse(self.engine, LS_TEXT("page"), timer_input(argv, 1), &self.parsed),
                  "parsing");
    self.request.data = lockstep_template_from_json(store, timer_input(argv, 2));
    timer_run(render, &self);
    lockstep_template_free(self.parsed);
    lockstep_template_engine_free(self.engine);
    lockstep_template_store_free(store);
    return 0;
}
