#include "campaign/fuzzing.h"

#include "campaign/corpora.h"
#include "hunt/inputs.h"
#include "hunt/witness.h"
#include "os/clock.h"
#include "os/console.h"
#include "os/files.h"

#include <inttypes.h>
#include <stdlib.h>

enum {
    // So many are replayed. AFL++ keeps a crash for each new path, and most share a cause.
    MAX_AFL_CRASHES = 200,
    MAX_AFL_HANGS = 3,
    AFL_START_SECONDS = 300, // its own clock starts once it has run the corpus
};

static const crash afl_only = {"a crash under AFL++ only", ""};

static const char *path_in(const fuzzing *self, const char *name, ls_arena *arena) {
    return arena_format(arena, "%s/%s", self->crashes.folder, name);
}

// What fails here has said why, on the console.
static bool settle(fuzzing *self, bool is_well) {
    if (interrupted()) self->failure = "it was interrupted";
    if (!is_well && !self->failure) self->failure = "a file could not be read or written";
    return !self->failure;
}

bool fuzzing_open(fuzzing *self, const target *of, const char *folder, const char *corpus, uint64_t seed) {
    *self = (fuzzing){.corpus = corpus, .seed = seed, .arena = harness_arena()};
    self->failure = target_lack(of, BUILT_FOR_LIBFUZZER, &self->arena);
    return settle(self, crashes_open(&self->crashes, of, folder));
}

void fuzzing_close(fuzzing *self) {
    crashes_close(&self->crashes);
    ls_arena_free(&self->arena);
}

// ---- What a fuzzer leaves ----

static bool file_input(fuzzing *self, lockstep_text input, crash witnessed, ls_arena *arena) {
    // It would end every later start.
    path_remove(corpus_path_of(self->corpus, input, arena));
    return crashes_add(&self->crashes, input, witnessed);
}

static bool file_folder(fuzzing *self, const char *name, size_t most, crash witnessed, ls_arena *arena) {
    const char *const *paths = paths_by_size(inputs_in(path_in(self, name, arena), arena), arena);
    for (; *paths && most; paths++, most--) {
        lockstep_text input;
        if (!path_ends_with(*paths, "/README.txt") &&
            !(read_file(*paths, arena, &input) && file_input(self, input, witnessed, arena)))
            return false;
        path_remove(*paths);
    }
    return true;
}

static bool file_leavings(fuzzing *self, crash witnessed, ls_arena *arena) {
    bool is_filed =
        corpus_take_in(self->corpus, inputs_in(path_in(self, "afl/default/queue", arena), arena)) &&
        file_folder(self, "untriaged", SIZE_MAX, witnessed, arena) &&
        file_folder(self, "afl/default/crashes", MAX_AFL_CRASHES, afl_only, arena) &&
        file_folder(self, "afl/default/hangs", MAX_AFL_HANGS, (crash){0}, arena);
    if (is_filed) path_remove(path_in(self, "afl", arena));
    return is_filed;
}

bool fuzzing_salvage(fuzzing *self) {
    return settle(self, file_leavings(self, (crash){0}, &self->arena));
}

// ---- One start of a fuzzer ----

// The numbers after each `label`: their sum, or the greatest.
static uint64_t figure_in(lockstep_text text, const char *label, bool adds_up) {
    uint64_t figure = 0;
    for (size_t at = 0; (at = ls_text_find(text, at, ls_text_of(label))) < text.length;) {
        at += strlen(label);
        uint64_t next = strtoull(text.data + at + strspn(text.data + at, " :"), NULL, 10);
        figure = adds_up ? figure + next : next > figure ? next : figure;
    }
    return figure;
}

static void count_work(fuzzing *self, lockstep_text figures, const char *runs, const char *edges) {
    uint64_t reached = figure_in(figures, edges, false);
    self->runs += figure_in(figures, runs, true);
    if (reached > self->edges) self->edges = reached;
}

static child_result start_libfuzzer(fuzzing *self, uint64_t seconds, word_list *environment,
                                    ls_arena *arena) {
    const char *const *command =
        WORDS(target_program(&self->crashes.of, BUILT_FOR_LIBFUZZER, arena), TARGET_LIMITS,
              "-print_final_stats=1", "-print_funcs=0", "-report_slow_units=1000", "-entropic=0",
              arena_format(arena, "-seed=%" PRIu64, self->seed),
              arena_format(arena, "-max_len=%d", DEFAULT_MAX_INPUT_LENGTH),
              arena_format(arena, "-dict=%s", path_in(self, "dictionary", arena)),
              arena_format(arena, "-max_total_time=%" PRIu64, seconds),
              arena_format(arena, "-artifact_prefix=%s", path_in(self, "untriaged/", arena)), self->corpus);
    words_add(environment, symbolizing_environment);
    child_result ran = child_run(&(child_setup){{command, NULL, words_finish(environment, arena)},
                                                (double)seconds + 2 * TARGET_TIMEOUT_SECONDS,
                                                path_in(self, "log", arena)},
                                 arena);
    count_work(self, ran.err, "stat::number_of_executed_units", " cov:");
    return ran;
}

static child_result start_afl(fuzzing *self, uint64_t seconds, word_list *environment, ls_arena *arena) {
    const target *of = &self->crashes.of;
    const char *program = target_program(of, BUILT_FOR_AFL, arena);
    const char *const *command = WORDS("afl-fuzz", "-i", self->corpus, "-o", path_in(self, "afl", arena),
                                       "-x", path_in(self, "dictionary", arena), "-c", program, "-s",
                                       arena_format(arena, "%" PRIu64, self->seed), "-G",
                                       arena_format(arena, "%d", DEFAULT_MAX_INPUT_LENGTH), "-t",
                                       arena_format(arena, "%d000", TARGET_TIMEOUT_SECONDS), "-V",
                                       arena_format(arena, "%" PRIu64, seconds), "--", program);
    words_add(environment, afl_environment);
    words_add(
        environment,
        WORDS(arena_format(arena, "AFL_CUSTOM_MUTATOR_LIBRARY=%s/bin/lockstep-afl-mutator.so", of->build),
              arena_format(arena, "LOCKSTEP_FUZZ_TARGET=%s", of->name)));
    child_result ran = child_run(&(child_setup){{command, NULL, words_finish(environment, arena)},
                                                2 * (double)seconds + AFL_START_SECONDS,
                                                path_in(self, "log", arena)},
                                 arena);
    const char *statistics = path_in(self, "afl/default/fuzzer_stats", arena);
    lockstep_text figures;
    if (path_exists(statistics) && read_file(statistics, arena, &figures))
        count_work(self, figures, "execs_done", "edges_found");
    return ran;
}

// Sets `*has_crashed` if the fuzzer ended for that, and so should start again.
static bool fuzz_once(fuzzing *self, fuzzer_engine engine, double seconds, bool *has_crashed,
                      ls_arena *arena) {
    const char *witness_file = path_in(self, "witness", arena);
    path_remove(witness_file);
    word_list environment = {0};
    *LIST_ADD(&environment) = arena_format(arena, WITNESS_VARIABLE "=%s", witness_file);
    self->seed = self->seed % INT32_MAX + 1; // to libFuzzer, 0 means a seed from the clock
    uint64_t whole_seconds = seconds < 1 ? 1 : (uint64_t)(seconds + 0.5);
    double start = clock_seconds();
    child_result ran =
        (engine == FUZZER_AFL ? start_afl : start_libfuzzer)(self, whole_seconds, &environment, arena);
    if (interrupted()) return false;

    crash witnessed = engine == FUZZER_AFL && ran.status < 0 ? afl_only : crash_from_log(ran.err, arena);
    const char *artifacts = path_in(self, "untriaged", arena);
    lockstep_text in_mutator = ran.status ? witness_read(witness_file, arena) : ls_text(NULL, 0);
    path_remove(witness_file);
    *has_crashed = *inputs_in(artifacts, arena) || (in_mutator.data && witnessed.cause);
    // For a crash in the mutator, libFuzzer saves an empty input.
    for (const char *const *path = inputs_in(artifacts, arena); in_mutator.data && *path; path++)
        path_remove(*path);
    if (in_mutator.data && !file_input(self, in_mutator, witnessed, arena)) return false;
    if (!file_leavings(self, witnessed, arena)) return false;
    // One that is still on a slow input when its time is long past has been stopped.
    if (ran.status == 0 || *has_crashed || clock_seconds() - start > seconds + 2 * TARGET_TIMEOUT_SECONDS)
        return true;
    // Such as a leak that shows only at the end.
    if (witnessed.cause && engine == FUZZER_LIBFUZZER)
        return crashes_add(&self->crashes, LS_TEXT(""), witnessed);
    self->failure =
        arena_format(&self->arena, "%s failed: %s", engine == FUZZER_AFL ? "afl-fuzz" : "libFuzzer",
                     child_last_words(&ran, arena));
    return false;
}

static bool prepare(fuzzing *self, const finding_list *earlier) {
    ls_arena *arena = &self->arena;
    const language *lang = self->crashes.of.lang;
    ls_buffer dictionary = harness_buffer();
    grammar_write_dictionary(language_grammar(lang, NULL, arena), &dictionary);
    return write_file(path_in(self, "dictionary", arena), arena_take(arena, &dictionary)) &&
           corpus_take_in(self->corpus, inputs_in(path_shipped(lang, "seeds", arena), arena)) &&
           corpus_take_in(path_in(self, "untriaged", arena), (const char *const[]){NULL}) &&
           crashes_recheck(&self->crashes, earlier) && file_leavings(self, (crash){0}, arena);
}

bool fuzzing_run(fuzzing *self, fuzzer_engine engine, double seconds, const finding_list *earlier) {
    self->runs = self->edges = 0;
    if (engine == FUZZER_AFL) self->failure = target_lack(&self->crashes.of, BUILT_FOR_AFL, &self->arena);
    bool is_well = !self->failure && prepare(self, earlier);
    ls_arena arena = harness_arena();
    double deadline = clock_seconds() + seconds;
    for (bool goes_on = true; is_well && goes_on; ls_arena_reset(&arena)) {
        is_well = fuzz_once(self, engine, deadline - clock_seconds(), &goes_on, &arena);
        goes_on &= clock_seconds() < deadline;
    }
    ls_arena_free(&arena);
    return settle(self, is_well);
}

const char *fuzzing_summary(fuzzing *self) {
    size_t count = self->crashes.found.findings.count;
    return arena_format(&self->arena, "%s runs, %s edges, %zu crash%s", grouped(self->runs).text,
                        grouped(self->edges).text, count, count == 1 ? "" : "es");
}
