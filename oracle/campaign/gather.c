#include "campaign/gather.h"

#include "campaign/fuzzing.h"
#include "os/console.h"
#include "os/files.h"
#include "store/stored.h"

#include <stdlib.h>

enum { MAX_NAMED_SHARDS = 20 };

// What the shards say that there should be.
typedef struct expectation {
    word_list planned; // jobs
    uint64_t shard_count;
    ls_table shards, dealt;
} expectation;

static void add_problem(harvest *self, const char *subject, const char *what) {
    *LIST_ADD(&self->problems) = arena_format(&self->arena, "%s: %s", subject, what);
}

// NULL, having said why, if it is damaged or is of a later Lockstep.
static cJSON *read_stored(const char *path) {
    cJSON *object = read_json_file(path);
    const char *fault = object ? stored_check_format(object) : NULL;
    if (!fault) return object;
    problem("%s: %s", path, fault);
    cJSON_Delete(object);
    return NULL;
}

// NULL if it ran well.
static const char *read_failure(harvest *self, const job_result *done) {
    const char *path = arena_format(&self->arena, "%s/" OUTCOME_FILE, done->folder);
    cJSON *outcome = path_exists(path) ? read_stored(path) : NULL;
    const char *fault = outcome ? stored_string(outcome, "failure", &self->arena) : "it did not finish";
    cJSON_Delete(outcome);
    return fault;
}

static void salvage(harvest *self, const job_result *done, const char *build) {
    target of;
    if (!done->corpus || !target_find(done->corpus, build, &of) || !path_is_folder(done->folder)) return;
    fuzzing killed;
    if (fuzzing_open(&killed, &of, done->folder, arena_format(&self->arena, "%s/" HUNT_CORPUS, done->folder),
                     0))
        fuzzing_salvage(&killed);
    fuzzing_close(&killed);
}

// A name becomes part of a path.
static const char *read_name(const cJSON *object, const char *key, ls_arena *arena) {
    const char *name = stored_string(object, key, arena);
    return name && *name && *name != '.' && !strchr(name, '/') ? name : NULL;
}

static bool gather_job(harvest *self, const char *shard, const cJSON *described, const char *build) {
    ls_arena *arena = &self->arena;
    job_result done = {read_name(described, "name", arena), read_name(described, "target", arena),
                       stored_string(described, "language", arena), stored_string(described, "op", arena),
                       .found = results_make()};
    if (!done.name || !done.language)
        return problem("%s/" SHARD_FILE ": a job lacks its \"name\" or \"language\"", shard);
    done.folder = arena_format(arena, "%s/%s", shard, done.name);
    const char *fault = read_failure(self, &done);
    if (fault && ls_text_is(ls_text_of(json_member_string(described, "kind")), "fuzz"))
        salvage(self, &done, build);
    bool is_there = path_exists(arena_format(arena, "%s/" RESULTS_FILE, done.folder));
    bool is_read = is_there && results_read(done.folder, &done.found) &&
                   results_read_companions(done.folder, &done.found);
    if (!fault && !is_read) fault = "its " RESULTS_FILE " is missing or damaged";
    if (fault) add_problem(self, done.name, fault);
    done.has_finished = !fault;
    *LIST_ADD(&self->jobs) = done;
    return true;
}

static bool gather_shard(harvest *self, const char *folder, const char *build, expectation *expected) {
    ls_arena *arena = &self->arena;
    cJSON *outline = claim_folder(folder) ? read_stored(arena_format(arena, "%s/" SHARD_FILE, folder)) : NULL;
    if (!outline) return false;
    uint64_t count = stored_count(outline, "count");
    if (count > expected->shard_count) expected->shard_count = count;
    names_add(&expected->shards,
              arena_format(arena, "%zu of %zu", (size_t)stored_count(outline, "index"), (size_t)count),
              arena);
    const cJSON *planned = json_member(outline, "plan");
    for (const cJSON *name = planned ? planned->child : NULL; name; name = name->next)
        if (cJSON_IsString(name)) *LIST_ADD(&expected->planned) = json_text(name->valuestring, arena).data;
    const cJSON *jobs = json_member(outline, "jobs");
    bool is_read = true;
    for (const cJSON *next = jobs ? jobs->child : NULL; next && is_read; next = next->next)
        if ((is_read = gather_job(self, folder, next, build)))
            names_add(&expected->dealt, self->jobs.items[self->jobs.count - 1].name, arena);
    cJSON_Delete(outline);
    return is_read;
}

static void find_missing(harvest *self, expectation *expected) {
    for (size_t index = 1, named = 0; index <= expected->shard_count && named < MAX_NAMED_SHARDS; index++) {
        const char *name = arena_format(&self->arena, "%zu of %zu", index, (size_t)expected->shard_count);
        if (ls_table_find(&expected->shards, ls_text_of(name))) continue;
        add_problem(self, arena_format(&self->arena, "shard %s", name), "it is missing");
        named++;
    }
    ls_buffer names = harness_buffer();
    for (size_t i = 0; i < expected->planned.count; i++)
        if (names_add(&expected->dealt, expected->planned.items[i], &self->arena))
            ls_buffer_format(&names, "%s%s", names.length ? ", " : "no shard has ",
                             expected->planned.items[i]);
    if (names.length)
        add_problem(self, "a shard is missing, or had another plan", ls_buffer_text(&names).data);
    ls_buffer_free(&names);
}

bool harvest_gather(harvest *self, const night_setup *setup) {
    *self = (harvest){.arena = harness_arena()};
    const char *shards = arena_format(&self->arena, "%s/" SHARDS_FOLDER, setup->out);
    expectation expected = {0};
    bool is_read = true;
    for (const char *const *name = path_list(shards, &self->arena); name && *name && is_read; name++) {
        const char *folder = arena_format(&self->arena, "%s/%s", shards, *name);
        if (path_exists(arena_format(&self->arena, "%s/" SHARD_FILE, folder)))
            is_read = gather_shard(self, folder, setup->build, &expected);
    }
    find_missing(self, &expected);
    free((void *)expected.planned.items);
    return is_read && (expected.shard_count || problem("there is no shard to merge in %s", shards));
}

void harvest_free(harvest *self) {
    for (size_t i = 0; i < self->jobs.count; i++) results_free(&self->jobs.items[i].found);
    free(self->jobs.items);
    free((void *)self->problems.items);
    ls_arena_free(&self->arena);
}

bool harvest_has_finished(const harvest *self, lockstep_text name) {
    bool has_run = false;
    for (const job_result *next = self->jobs.items; next < LIST_END(&self->jobs); next++) {
        if (!ls_text_is(name, next->name)) continue;
        if (!next->has_finished) return false;
        has_run = true;
    }
    return has_run;
}
