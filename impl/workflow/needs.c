// Checks that every job can start: each of its `needs` is a job, and none leads back to it.
#include "load.h"
#include "names.h"

typedef struct dependent {
    struct vertex *job;
    struct dependent *next;
} dependent;

typedef struct vertex {
    const wf_node *needs, *needs_end; // the strings
    size_t waiting_for;
    dependent *dependents;
    struct vertex *next_ready;
} vertex;

typedef struct graph {
    wf_engine *engine;
    wf_names ids; // each job's place, from 1
    vertex *vertices;
} graph;

// `*job` is NULL if there is none of that name.
static bool look_up(graph *self, const wf_node *name, vertex **job) {
    const uint32_t *place = wf_names_entry(&self->ids, wf_text(name));
    *job = place && *place ? &self->vertices[*place - 1] : NULL;
    return place;
}

static bool link_needs(graph *self, vertex *job) {
    for (const wf_node *need = job->needs; need < job->needs_end; need++) {
        vertex *needed = NULL;
        dependent *link = ls_arena_allocate(&self->engine->arena, sizeof *link);
        if (!link || !look_up(self, need, &needed)) return false;
        if (!needed) continue;
        *link = (dependent){job, needed->dependents};
        needed->dependents = link;
    }
    return true;
}

static void start_all(vertex *ready) {
    while (ready) {
        const dependent *link = ready->dependents;
        for (ready = ready->next_ready; link; link = link->next) {
            if (--link->job->waiting_for > 0) continue;
            link->job->next_ready = ready;
            ready = link->job;
        }
    }
}

static bool check_started(graph *self, const vertex *job, const wf_node *id) {
    for (const wf_node *need = job->needs; job->waiting_for && need < job->needs_end; need++) {
        vertex *needed = NULL;
        if (!look_up(self, need, &needed)) return false;
        if (needed && !needed->waiting_for) continue;
        return WF_FAIL(self->engine, WF_AT_NODE, need,
                       needed ? "Job '%' depends on job '%' which creates a cycle in the dependency graph."
                              : "Job '%' depends on unknown job '%'.",
                       wf_text(id), wf_text(need));
    }
    return true;
}

bool wf_check_needs(wf_engine *engine, const wf_node *mapping, wf_jobs jobs) {
    graph self;
    self.engine = engine;
    self.vertices = ls_arena_zeroed(&engine->arena, jobs.count, sizeof(vertex));
    if (!self.vertices) return false;
    vertex *ready = NULL;
    bool has_needs = false;
    for (size_t i = 0; i < jobs.count; i++) {
        vertex *job = &self.vertices[i];
        const wf_node *needs = wf_get(jobs.items[i].body, "needs");
        if (needs) {
            job->needs = needs + wf_is_collection(needs);
            job->needs_end = needs + needs->size - wf_is_collection(needs);
            job->waiting_for = (size_t)(job->needs_end - job->needs);
        }
        has_needs |= job->waiting_for > 0;
        if (job->waiting_for) continue;
        job->next_ready = ready;
        ready = job;
    }
    if (!ready)
        return wf_fail(engine, WF_AT_NODE, mapping,
                       "The workflow must contain at least one job with no dependencies.");
    if (!has_needs) return true;

    wf_names_init(&self.ids, &engine->arena);
    for (size_t i = 0; i < jobs.count; i++) {
        uint32_t *place = wf_names_entry(&self.ids, wf_text(jobs.items[i].id));
        if (!place) return false;
        *place = (uint32_t)i + 1;
    }
    for (size_t i = 0; i < jobs.count; i++)
        if (self.vertices[i].waiting_for && !link_needs(&self, &self.vertices[i])) return false;
    start_all(ready);
    for (size_t i = 0; i < jobs.count; i++)
        if (!check_started(&self, &self.vertices[i], jobs.items[i].id)) return false;
    return true;
}
