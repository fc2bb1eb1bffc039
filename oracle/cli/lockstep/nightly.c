// lockstep nightly: a night of checks and hunts, or one shard of it, or its merge.
#include "campaign/night.h"
#include "cli/lockstep/runs.h"
#include "cli/lockstep/sides.h"
#include "os/clock.h"
#include "os/files.h"

#include <stdlib.h>

enum { DEFAULT_SECONDS = 3600, MAX_SHARDS = 1000 };

#define NIGHTLY_FOLDER OUT_FOLDER "/nightly"

typedef struct part {
    size_t index, count; // no shard is run if `count` is 0
    bool merges;
} part;

static bool read_part(const arguments *given, part *out) {
    const char *text = flag_value(given, "shard", NULL);
    *out = text ? (part){.merges = strcmp(text, "merge") == 0} : (part){1, 1, true};
    if (out->merges) return true;
    char *end = NULL;
    out->index = strtoul(text, &end, 10);
    if (*end == '/') out->count = strtoul(end + 1, &end, 10);
    return (!*end && out->index >= 1 && out->index <= out->count && out->count <= MAX_SHARDS) ||
           usage_problem(given, "--shard takes I/N, with I from 1 to N and N up to %d, or merge; not '%s'",
                         MAX_SHARDS, text);
}

static const char *read_forgotten(arguments *given) {
    ls_buffer ids = harness_buffer();
    for (const char *const *id = flag_values(given, "forget"); *id; id++) ls_buffer_format(&ids, "%s,", *id);
    return text_replace(arena_take(&given->arena, &ids), " ", ",", &given->arena).data;
}

// The flags' paths lead from where the command was given, and the usual ones from the project's folder.
static bool read_setup(arguments *given, night_setup *out, const project **own) {
    ls_arena *arena = &given->arena;
    side_setup cores;
    *out = (night_setup){flag_path(given, "out", NULL), flag_path(given, "state", NULL),
                         flag_path(given, "build", NULL), read_forgotten(given), .seconds = DEFAULT_SECONDS};
    if (given->word_count)
        return usage_problem(given, "jobs are chosen with --only, as in --only '%s'", *given->words);
    if (!flag_seconds(given, "seconds", &out->seconds) || !read_jobs(given, &cores) ||
        !read_seed(given, &out->seed) || (!out->build && !(*own = project_enter())))
        return false;
    out->jobs = (size_t)cores.jobs;
    if (!out->out && !hide_out_folder()) return false;
    if (!out->out) out->out = flag_path(given, "out", NIGHTLY_FOLDER);
    if (!out->state) out->state = arena_format(arena, "%s/state", out->out);
    return true;
}

static int run(arguments *given) {
    part chosen;
    night_setup setup;
    const project *own = NULL;
    if (!read_part(given, &chosen) || !read_setup(given, &setup, &own)) return EXIT_SETUP;
    catch_interrupts();
    plan all = plan_make(flag_value(given, "only", ""));
    bool has_run = !chosen.count || ((own ? plan_project(&all, own) : plan_lockstep(&all, setup.build)) &&
                                     night_run_shard(&setup, &all, chosen.index, chosen.count));
    plan_free(&all);
    return !has_run ? EXIT_SETUP : chosen.merges ? night_merge(&setup) : EXIT_CLEAN;
}

const command nightly_command = {
    .name = "nightly",
    .usage = "[OPTION...]",
    .summary = "Run and hunt the checks in lockstep.json for a night, going on from the last",
    .details =
        "It fails until each finding is fixed or accepted, and its report tells new ones from old. Shards\n"
        "may run on separate machines: bring their folders together in OUT/shards, then merge.\n",
    .examples = "lockstep nightly --seconds 7200\n"
                "lockstep nightly --shard 1/2 && lockstep nightly --shard 2/2\n"
                "lockstep nightly --shard merge\n",
    .flags =
        (const flag[]){
            {"seconds", "N", "How long a shard fuzzes, in all (3600)", 0},
            {"shard", "I/N|merge", "Run only shard I of N, or only the merge", 0},
            {"only", "JOBS", "Names or patterns, such as 'hunt-*'; give each shard the same", 0},
            {"out", "DIR", "Where the shards and the report go (" NIGHTLY_FOLDER ")", 0},
            {"state", "DIR", "What is carried from night to night (OUT/state)", 0},
            {"forget", "ID...", "Drop this open finding; give each shard and the merge the same", 0},
            {"jobs", "N", "How many cores to use (all)", 0},
            {"seed", "N", "The fuzzers' seed (random)", 0},
            {"build", "DIR", "Run Lockstep's own campaign, on the targets built here", 0},
            {0}},
    .run = run,
};
