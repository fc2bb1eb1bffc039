// One shard of a night. Each job leaves its findings, its log and what it adds to the corpus in a folder of
// its own. A diff or a hunt is a process of its own, so that no crash takes the others with it.
#include "campaign/corpora.h"
#include "campaign/fuzzing.h"
#include "campaign/pool.h"
#include "campaign/state.h"
#include "model/digest.h"
#include "os/clock.h"
#include "os/console.h"
#include "os/files.h"
#include "store/stored.h"

#include <inttypes.h>
#include <math.h>

enum {
    MAX_DIFF_SECONDS = 3600, // far above what any recording takes
    WIND_DOWN_SECONDS = 900, // for a hunt to try its earlier findings, and to examine its last ones
    AFL_ONE_IN = 4,          // of Lockstep's own hunts; libFuzzer makes several times as many inputs
};

typedef struct shard {
    const night_setup *setup;
    const char *folder;
    size_t index;
    const job *jobs;
    size_t job_count;
    double seconds_each;
    size_t cores_each;
    finding_list open; // from the state
} shard;

// One job, while it runs.
typedef struct task {
    const job *what;
    const char *folder;
    uint64_t seed;
    results earlier; // the open findings that it had
    const char *summary, *failure;
    ls_arena arena;
} task;

static const char *path_in(task *self, const char *name) {
    return arena_format(&self->arena, "%s/%s", self->folder, name);
}

static void fuzz(const shard *owner, task *self) {
    target of;
    target_find(self->what->corpus, owner->setup->build, &of);
    fuzzing run;
    if (fuzzing_open(&run, &of, self->folder, path_in(self, HUNT_CORPUS), self->seed) &&
        fuzzing_run(&run, self->what->engine, owner->seconds_each, &self->earlier.findings)) {
        self->summary = arena_format(&self->arena, "%s", fuzzing_summary(&run));
    } else {
        self->failure = arena_format(&self->arena, "%s", run.failure);
    }
    fuzzing_close(&run);
}

// It takes no finding in, since that may load a language, which only one thread may do.
static void summarize(task *self) {
    cJSON *found = read_json_file(path_in(self, RESULTS_FILE));
    int count = cJSON_GetArraySize(json_member(found, "findings"));
    if (!found || cJSON_IsTrue(json_member(found, "interrupted"))) self->failure = "it did not end in time";
    self->summary = arena_format(&self->arena, "%s compared, %d finding%s",
                                 grouped(stored_count(found, "compared")).text, count, count == 1 ? "" : "s");
    cJSON_Delete(found);
}

static void compare(const shard *owner, task *self) {
    ls_arena *arena = &self->arena;
    bool is_hunt = self->what->kind == JOB_HUNT;
    double seconds = fmax(1, owner->seconds_each);
    word_list command = {0};
    *LIST_ADD(&command) = child_path_of_lockstep(arena);
    words_add(&command, self->what->arguments);
    words_add(&command,
              WORDS("--out", self->folder, "--jobs", arena_format(arena, "%zu", owner->cores_each)));
    if (is_hunt)
        words_add(&command, WORDS("--seconds", arena_format(arena, "%.1f", seconds), "--seed",
                                  arena_format(arena, "%" PRIu64, self->seed), "--engine",
                                  fuzzer_engine_names[owner->setup->build && self->seed % AFL_ONE_IN == 0]));
    child_result ran =
        child_run(&(child_setup){{.arguments = words_finish(&command, arena)},
                                 is_hunt ? 1.2 * seconds + WIND_DOWN_SECONDS : MAX_DIFF_SECONDS,
                                 path_in(self, "log")},
                  arena);
    if (ran.status == EXIT_CLEAN || ran.status == EXIT_FOUND) {
        summarize(self);
    } else {
        self->failure = child_last_words(&ran, arena);
    }
}

// An implementation may have left the check since, and a hunt sets all findings aside if one is not its own.
static bool is_to_go_on_from(const job *what, const finding *open) {
    bool is_its_side = !what->impls;
    for (const char *const *impl = what->impls; impl && *impl; impl++)
        is_its_side |= strcmp(*impl, open->names[IMPL]) == 0;
    return is_its_side && words_hold(open->jobs, ls_text_of(what->name));
}

// A hunt goes on from the findings in its folder. It keeps their ids, and drops those that no longer differ.
static bool prepare(const shard *owner, task *self, const char *const *inherited) {
    for (const finding *next = owner->open.items; next < LIST_END(&owner->open); next++) {
        if (!is_to_go_on_from(self->what, next)) continue;
        finding_list_add(&self->earlier.findings, next)->count = 0;
    }
    self->earlier.is_hunt = true;
    path_remove(path_in(self, OUTCOME_FILE));
    if (self->what->kind == JOB_DIFF) return corpus_take_in(self->folder, inherited);
    return corpus_take_in(path_in(self, HUNT_CORPUS), inherited) &&
           (self->what->kind != JOB_HUNT || path_exists(path_in(self, RESULTS_FILE)) ||
            write_findings(&self->earlier, self->folder));
}

static void write_outcome(task *self, size_t inherited) {
    ls_buffer text = harness_buffer();
    json_writer writer = {.out = &text, .indented_depth = 1};
    json_open(&writer, NULL, '{');
    json_write_number(&writer, "format", STORED_FORMAT);
    json_write_string(&writer, "summary", self->summary);
    json_write_string(&writer, "failure", self->failure);
    json_write_number(&writer, "inherited", (double)inherited);
    json_close(&writer, '}');
    (void)write_file(path_in(self, OUTCOME_FILE), arena_take(&self->arena, &text));
    note("%s: %s%s", self->what->name, self->failure ? "failed: " : "",
         self->failure ? self->failure : self->summary);
}

static void run_job(void *context, size_t index) {
    const shard *owner = context;
    const job *what = &owner->jobs[index];
    task self = {what, .earlier = results_make(), .arena = harness_arena()};
    ls_arena *arena = &self.arena;
    self.folder = arena_format(arena, "%s/%s", owner->folder, what->name);
    self.seed = digest_text(ls_text_of(arena_format(arena, "%" PRIu64 " %zu %s", owner->setup->seed,
                                                    owner->index, what->name))) >>
                34;
    const char *const *inherited =
        what->corpus
            ? inputs_in(arena_format(arena, "%s/" CORPORA_FOLDER "/%s", owner->setup->state, what->corpus),
                        arena)
            : (const char *const[]){NULL};
    if (!prepare(owner, &self, inherited)) {
        self.failure = "its folder could not be prepared";
    } else if (what->kind == JOB_FUZZ) {
        fuzz(owner, &self);
    } else {
        compare(owner, &self);
    }
    // What the state has already need not travel to the merge.
    for (const char *const *path = inherited; *path; path++)
        path_remove(arena_format(arena, "%s/" HUNT_CORPUS "%s", self.folder, strrchr(*path, '/')));
    if (!interrupted()) write_outcome(&self, paths_count(inherited));
    results_free(&self.earlier);
    ls_arena_free(arena);
}

static bool write_outline(const shard *self, plan *all, size_t count) {
    ls_buffer text = harness_buffer();
    json_writer writer = {.out = &text, .indented_depth = 2};
    json_open(&writer, NULL, '{');
    json_write_number(&writer, "format", STORED_FORMAT);
    json_write_number(&writer, "index", (double)self->index);
    json_write_number(&writer, "count", (double)count);
    json_open(&writer, "plan", '[');
    for (size_t i = 0; i < all->jobs.count; i++) json_write_string(&writer, NULL, all->jobs.items[i].name);
    json_close(&writer, ']');
    json_open(&writer, "jobs", '[');
    for (const job *next = self->jobs; next < self->jobs + self->job_count; next++) {
        json_open(&writer, NULL, '{');
        json_write_string(&writer, "name", next->name);
        json_write_string(&writer, "kind", (const char *[]){"diff", "fuzz", "hunt"}[next->kind]);
        json_write_string(&writer, "language", language_argument_for(next->lang));
        json_write_string(&writer, "op", next->op);
        json_write_string(&writer, "target", next->corpus);
        json_close(&writer, '}');
    }
    json_close(&writer, ']');
    json_close(&writer, '}');
    return write_file(arena_format(&all->arena, "%s/" SHARD_FILE, self->folder),
                      arena_take(&all->arena, &text));
}

bool night_run_shard(const night_setup *setup, plan *all, size_t index, size_t count) {
    shard self = {setup,
                  arena_format(&all->arena, "%s/" SHARDS_FOLDER "/%zu-of-%zu", setup->out, index, count),
                  index, .open = finding_list_make()};
    self.jobs = plan_share(all, index, count, &self.job_count);
    size_t timed = 0;
    for (size_t i = 0; i < self.job_count; i++) timed += self.jobs[i].kind != JOB_DIFF;
    self.seconds_each = pool_seconds_each(timed, setup->jobs, setup->seconds);
    self.cores_each = timed && timed < setup->jobs ? setup->jobs / timed : 1;
    int lock = state_read(setup, &self.open) ? lock_folder(self.folder) : -1;
    bool is_ready = lock >= 0 && write_outline(&self, all, count);
    if (is_ready) {
        note("shard %zu of %zu: %zu job%s, %.0f s for each fuzzer and hunt", index, count, self.job_count,
             self.job_count == 1 ? "" : "s", ceil(self.seconds_each));
        pool_run(self.job_count, setup->jobs, run_job, &self);
    }
    process_close(&lock);
    finding_list_free(&self.open);
    return is_ready &&
           (!interrupted() ||
            problem("stopped; what was found is kept in %s, and the same command goes on", self.folder));
}
