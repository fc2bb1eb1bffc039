// lockstep fuzz: runs Lockstep's own fuzz targets, for `make fuzz`.
#include "base/display.h"
#include "campaign/fuzzing.h"
#include "campaign/plan.h"
#include "campaign/pool.h"
#include "cli/lockstep/runs.h"
#include "cli/lockstep/sides.h"
#include "os/clock.h"
#include "os/files.h"
#include "report/text.h"

#include <inttypes.h>
#include <stdlib.h>

enum { DEFAULT_SECONDS = 60 };

typedef struct session {
    LIST(fuzzing) targets;
    bool uses[FUZZER_AFL + 1];
    double seconds_each;
} session;

static void fuzz_target(void *context, size_t index) {
    session *self = context;
    fuzzing *next = &self->targets.items[index];
    for (fuzzer_engine engine = 0; engine <= FUZZER_AFL && !next->failure; engine++)
        if (self->uses[engine] && fuzzing_run(next, engine, self->seconds_each, &(finding_list){0}))
            note("%s under %s: %s", next->crashes.of.name, fuzzer_engine_names[engine],
                 fuzzing_summary(next));
    if (next->failure && !interrupted()) problem("%s: %s", next->crashes.of.name, next->failure);
}

static bool read_engines(const arguments *given, session *into) {
    const char *name = flag_value(given, "engine", fuzzer_engine_names[FUZZER_LIBFUZZER]);
    for (fuzzer_engine engine = 0; engine <= FUZZER_AFL; engine++)
        into->uses[engine] = strcmp(name, fuzzer_engine_names[engine]) == 0 || strcmp(name, "both") == 0;
    return into->uses[FUZZER_LIBFUZZER] || into->uses[FUZZER_AFL] ||
           usage_problem(given, "--engine takes libfuzzer, afl or both, not '%s'", name);
}

static bool open_targets(arguments *given, uint64_t seed, session *into) {
    ls_arena *arena = &given->arena;
    const char *const *names = target_names(arena);
    const char *patterns = flag_value(given, "target", "");
    const char *build = flag_path(given, "build", "build");
    const char *out = flag_path(given, "out", OUT_FOLDER "/fuzz");
    if (!*names)
        return problem("the fuzz targets are only in a checkout of Lockstep; `lockstep hunt` fuzzes yours");
    if (!patterns_all_match(patterns, names, "target") || !claim_folder(out)) return false;
    for (target of; *names; names++) {
        if (!patterns_choose(patterns, *names) || !target_find(*names, build, &of)) continue;
        const char *folder = arena_format(arena, "%s/%s", out, *names);
        fuzzing *added = LIST_ADD(&into->targets);
        if (!fuzzing_open(added, &of, folder, arena_format(arena, "%s/corpus", folder), seed))
            return problem("%s: %s", *names, added->failure);
    }
    return true;
}

static void append_crash(ls_buffer *out, const crash_list *crashes, const finding *found, ls_arena *arena) {
    lockstep_text message = found->minimal.answers[IMPL].fields[FIELD_MESSAGE];
    ls_buffer_format(out, "  %s  %s  ", found->id, verdict_name(found->minimal.outcome));
    ls_display_append(out, ls_text_slice(message, 0, ls_text_find(message, 0, LS_TEXT("\n"))));
    ls_buffer_append_string(out, "\n    ");
    text_append_shell_word(out, ls_text_of(target_program(&crashes->of, BUILT_FOR_LIBFUZZER, arena)));
    ls_buffer_append_byte(out, ' ');
    text_append_shell_word(out, ls_text_of(crashes_path_of(crashes, found, arena)));
    ls_buffer_append_byte(out, '\n');
}

static int show_crashes(const session *self, ls_arena *arena) {
    ls_buffer out = harness_buffer();
    bool is_whole =
        !interrupted() || problem("stopped; what was found is kept, and the same command goes on");
    for (const fuzzing *next = self->targets.items; next < LIST_END(&self->targets); next++) {
        const finding_list *findings = &next->crashes.found.findings;
        is_whole &= !next->failure;
        for (const finding *found = findings->items; found < LIST_END(findings); found++) {
            if (found->state != FINDING_NEW) continue;
            if (!out.length) ls_buffer_append_string(&out, "Crashes, each with a command that repeats it:\n");
            append_crash(&out, &next->crashes, found, arena);
        }
    }
    int status = out.length ? EXIT_FOUND : is_whole ? EXIT_CLEAN : EXIT_SETUP;
    if (status == EXIT_CLEAN) ls_buffer_append_string(&out, "No crashes.\n");
    return print(&out) ? status : EXIT_SETUP;
}

static int run(arguments *given) {
    session self = {0};
    side_setup cores;
    double seconds = DEFAULT_SECONDS;
    uint64_t seed = 0;
    int status = EXIT_SETUP;
    catch_interrupts();
    if ((!given->word_count || usage_problem(given, "targets are chosen with --target")) &&
        read_engines(given, &self) && flag_seconds(given, "seconds", &seconds) && read_jobs(given, &cores) &&
        read_seed(given, &seed) && open_targets(given, seed, &self)) {
        self.seconds_each = pool_seconds_each(self.targets.count, (size_t)cores.jobs, seconds) /
                            (self.uses[FUZZER_LIBFUZZER] + self.uses[FUZZER_AFL]);
        note("%.0f s for each target and engine, with seed %" PRIu64,
             self.seconds_each < 1 ? 1 : self.seconds_each, seed);
        pool_run(self.targets.count, (size_t)cores.jobs, fuzz_target, &self);
        status = show_crashes(&self, &given->arena);
    }
    for (size_t i = 0; i < self.targets.count; i++) fuzzing_close(&self.targets.items[i]);
    free(self.targets.items);
    return status;
}

const command fuzz_command = {
    .name = "fuzz",
    .usage = "[OPTION...]",
    .summary = "Fuzz Lockstep's own engines for crashes, in its checkout",
    .details = "`make fuzz` builds the targets and then runs this.\n",
    .examples = "lockstep fuzz --target 'jsonnet*' --seconds 600\n",
    .flags = (const flag[]){{"target", "NAMES", "Names or patterns (all)", 0},
                            {"engine", "NAME", "libfuzzer, afl or both (libfuzzer)", 0},
                            {"seconds", "N", "How long to fuzz, in all (60)", 0},
                            {"jobs", "N", "How many targets run at once (one for each core)", 0},
                            {"seed", "N", "The fuzzers' seed (random)", 0},
                            {"out", "DIR", "Where crashes and corpora go (" OUT_FOLDER "/fuzz)", 0},
                            {"build", "DIR", "Where the targets are built (build)", 0},
                            {0}},
    .run = run,
};
