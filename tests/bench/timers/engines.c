// usage: time-engines
// The least that `make diff` has to do: inflate the recordings, and run the engines on their cases. It
// prints the number of cases.
#include "sides/side.h"
#include "store/paths.h"
#include "store/recording.h"
#include "timer.h"

#include <zlib.h>

typedef struct job {
    const recorded_pair *pair;
    corpus cases;
} job;

typedef LIST(job) job_list;

static void inflate_recording(const job *self, const char *side_name, ls_arena *arena) {
    if (side_identity(side_name) == side_name) return;
    const char *name = recording_name(side_identity(side_name), ls_text_of(self->pair->op), arena);
    gzFile file = gzopen(path_shipped(self->cases.lang, name, arena), "rb");
    timer_require(file, name);
    static char block[1 << 16];
    while (gzread(file, block, sizeof block) > 0) continue;
    gzclose(file);
}

static void run_engine(const job *self, ls_arena *arena) {
    bool is_next = strcmp(self->pair->impl, "c-next") == 0;
    if (!is_next && strcmp(self->pair->impl, "c") != 0) return;
    const corpus *cases = &self->cases;
    void *engine = cases->lang->open(&(engine_setup){.next = is_next, .context = cases->context});
    for (size_t i = 0; i < cases->cases.count; i++) {
        cases->lang->run(engine, &cases->cases.items[i].asked, arena);
        ls_arena_reset(arena);
    }
    cases->lang->close(engine);
}

static void run_jobs(void *context, bool prints) {
    const job_list *jobs = context;
    ls_arena arena = harness_arena();
    size_t count = 0;
    for (const job *next = jobs->items; next < jobs->items + jobs->count; next++) {
        inflate_recording(next, next->pair->impl, &arena);
        inflate_recording(next, next->pair->against, &arena);
        run_engine(next, &arena);
        count += next->cases.cases.count;
    }
    if (prints) printf("{\"compared\": %zu, \"skipped\": 0}\n", count);
    ls_arena_free(&arena);
}

int main(void) {
    static job_list jobs;
    ls_arena arena = harness_arena();
    for (const language *const *lang = languages; *lang; lang++) {
        side_setup setup = {.lang = *lang};
        timer_require(corpus_context(*lang, &arena, &setup.context), "reading the context");
        for (const recorded_pair *pair = (*lang)->pairs; pair->impl; pair++) {
            job *added = LIST_ADD(&jobs);
            *added = (job){pair, corpus_make(*lang, setup.context)};
            setup.op = pair->op;
            side *source = side_open(pair->against, &setup);
            timer_require(source && source->kind->add_cases(source, ls_text_of(pair->op), &added->cases),
                          pair->against);
            side_close(source);
        }
    }
    timer_run(run_jobs, &jobs);
    return 0;
}
