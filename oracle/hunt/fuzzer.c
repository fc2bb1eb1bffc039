#include "hunt/fuzzer.h"

#include "base/file.h"
#include "base/hash.h"
#include "hunt/inputs.h"
#include "hunt/queue.h"
#include "os/files.h"
#include "os/process.h"
#include "store/paths.h"

#include <errno.h>
#include <signal.h>
#include <stdlib.h>
#include <unistd.h>

enum {
    CASES_PER_CHECK = 256, // of the child's health and output
    MAX_IDLE_DEATHS = 3,   // in a row, with no run between them
    KEPT_OUTPUT_BYTES = 1200,
    AFL_GRACE_SECONDS = 2, // to give back its System V memory
};

#define WORK_MARK ".fuzzer-"

struct fuzzer {
    fuzzer_setup setup; // without the context and the features, which the queue has
    ls_arena lasting, passing;
    const char *program, *afl_mutator;
    const char *work; // a folder of the child's own, beside the corpus
    const char *failure;

    queue *queue;
    int queue_descriptor;
    process child;
    ls_buffer output; // the last of it
    size_t starts, idle_deaths, unchecked_cases;
    uint64_t runs_at_start;
};

const char *const fuzzer_engine_names[] = {"libfuzzer", "afl", NULL};

const char *const afl_environment[] = {
    "AFL_NO_UI=1", "AFL_IGNORE_UNKNOWN_ENVS=1", "AFL_TRY_AFFINITY=1", "AFL_SKIP_CPUFREQ=1", "AFL_FAST_CAL=1",
    "AFL_CMPLOG_ONLY_NEW=1", "AFL_I_DONT_CARE_ABOUT_MISSING_CRASHES=1",
    // afl-fuzz refuses to start on other options, which the user may have meant for a side. Leaks are left to
    // libFuzzer.
    "ASAN_OPTIONS=abort_on_error=1:symbolize=0:detect_leaks=0:malloc_context_size=0",
    "LSAN_OPTIONS=symbolize=0:detect_leaks=0:malloc_context_size=0", "MSAN_OPTIONS=exit_code=86:symbolize=0",
    NULL};

typedef LIST(const char *) string_list;

static void add_all(string_list *list, const char *const *strings) {
    for (; *strings; strings++) *LIST_ADD(list) = *strings;
}

#define ADD(list, ...) add_all((list), (const char *const[]){__VA_ARGS__, NULL})

static bool fail_on_file(fuzzer *self, const char *verb, const char *path) {
    self->failure = arena_format(&self->lasting, "cannot %s %s: %s", verb, path, strerror(errno));
    return false;
}

static const char *work_path(fuzzer *self, const char *name) {
    return arena_format(&self->passing, "%s/%s", self->work, name);
}

// To libFuzzer, 0 means a seed from the clock.
static unsigned child_seed(const fuzzer *self) {
    return (unsigned)(ls_hash_mix(ls_hash_mix(1, self->setup.seed), self->starts) % INT32_MAX) + 1;
}

static void describe_libfuzzer(fuzzer *self, string_list *command) {
    ls_arena *arena = &self->passing;
    ADD(command, self->program, arena_format(arena, "-seed=%u", child_seed(self)),
        arena_format(arena, "-max_len=%zu", self->setup.max_length),
        arena_format(arena, "-timeout=%d", QUEUE_TIMEOUT_SECONDS),
        arena_format(arena, "-artifact_prefix=%s/", self->work), "-reload=2", "-print_funcs=0",
        "-detect_leaks=0");
    // A custom mutator turns off the gradual growth of inputs, which byte mutation needs.
    if (self->setup.mode == FUZZER_BYTES) ADD(command, "-len_control=100");
    // The entropic schedule takes a third of the time, and favours parents that the mutator passes over.
    if (self->setup.mode != FUZZER_BYTES) ADD(command, "-mutate_depth=8", "-entropic=0");
    ADD(command, arena_format(arena, "-dict=%s", work_path(self, "dictionary")), self->setup.corpus);
}

// AFL++ starts from one blank input. The mutator brings it the corpus, and copies its finds there.
static void describe_afl(fuzzer *self, string_list *command, string_list *environment) {
    ls_arena *arena = &self->passing;
    ADD(command, "afl-fuzz", "-i", work_path(self, "start"), "-o",
        arena_format(arena, "%s/%zu", self->work, self->starts), "-x", work_path(self, "dictionary"), "-s",
        arena_format(arena, "%u", child_seed(self)), "-G", arena_format(arena, "%zu", self->setup.max_length),
        "-t", arena_format(arena, "%d000", QUEUE_TIMEOUT_SECONDS));
    // CmpLog would take half of the runs to find words that the grammar already has.
    if (self->setup.mode == FUZZER_BYTES) ADD(command, "-c", self->program);
    ADD(command, "--", self->program);
    add_all(environment, afl_environment);
    ADD(environment, arena_format(arena, "AFL_CUSTOM_MUTATOR_LIBRARY=%s", self->afl_mutator));
    if (self->setup.mode != FUZZER_BYTES) ADD(environment, "AFL_CUSTOM_MUTATOR_ONLY=1", "AFL_DISABLE_TRIM=1");
}

static void start_child(fuzzer *self) {
    string_list command = {0};
    string_list environment = {0};
    ADD(&environment,
        arena_format(&self->passing, QUEUE_VARIABLE "=/proc/%d/fd/%d", getpid(), self->queue_descriptor));
    if (self->setup.engine == FUZZER_AFL) describe_afl(self, &command, &environment);
    if (self->setup.engine == FUZZER_LIBFUZZER) describe_libfuzzer(self, &command);
    *LIST_ADD(&command) = NULL;
    *LIST_ADD(&environment) = NULL;
    self->starts++;
    self->runs_at_start = self->queue->runs;
    ls_buffer_clear(&self->output);
    if (!process_start(&self->child, &(process_setup){command.items, NULL, environment.items}))
        fail_on_file(self, self->setup.engine == FUZZER_AFL ? "run AFL++'s" : "run", command.items[0]);
    free((void *)command.items);
    free((void *)environment.items);
}

static bool find_programs(fuzzer *self, const char *folder) {
    bool is_afl = self->setup.engine == FUZZER_AFL;
    if (!folder) folder = path_of_hunters(&self->lasting);
    self->program =
        arena_format(&self->lasting, "%s/lockstep-hunter-%s", folder, is_afl ? "afl" : "libfuzzer");
    self->afl_mutator = arena_format(&self->lasting, "%s/lockstep-afl-mutator.so", folder);
    const char *missing = is_afl && !path_exists(self->afl_mutator) ? self->afl_mutator : self->program;
    if (path_exists(missing)) return true;
    self->failure = arena_format(&self->lasting, "there is no %s: install %s, then build Lockstep again",
                                 missing, is_afl ? "AFL++" : "clang with its libFuzzer runtime");
    return false;
}

static bool write_work_file(fuzzer *self, const char *name, lockstep_text contents) {
    const char *path = work_path(self, name);
    return (ls_file_make_parents(path) && ls_file_replace(path, contents)) ||
           fail_on_file(self, "write", path);
}

static bool prepare_folders(fuzzer *self) {
    const char *corpus = self->setup.corpus;
    const char *folder = arena_format(&self->passing, "%s/", corpus);
    if (!ls_file_make_parents(folder) || access(folder, W_OK) != 0)
        return fail_on_file(self, "write in", corpus);
    // An absolute path cannot be taken for a flag.
    char absolute[PATH_MAX];
    if (!realpath(corpus, absolute)) return fail_on_file(self, "find", corpus);
    self->setup.corpus = arena_format(&self->lasting, "%s", absolute);
    char *work = (char *)arena_format(&self->lasting, "%s" WORK_MARK "XXXXXX", absolute);
    self->work = mkdtemp(work);
    return self->work ? write_work_file(self, "start/blank", LS_TEXT("\n"))
                      : fail_on_file(self, "make", work);
}

static bool write_dictionary(fuzzer *self) {
    const char *error = NULL;
    grammar_setup wanted = language_grammar_setup(self->setup.language, self->setup.without);
    const grammar *rules = grammar_load(&wanted, &self->passing, &error);
    if (!rules) {
        self->failure = arena_format(&self->lasting, "%s", error);
        return false;
    }
    ls_buffer dictionary = harness_buffer();
    grammar_write_dictionary(rules, &dictionary);
    if (!dictionary.length) ls_buffer_append_string(&dictionary, "\" \"\n"); // libFuzzer refuses an empty one
    return write_work_file(self, "dictionary", arena_take(&self->passing, &dictionary));
}

static bool open_queue(fuzzer *self) {
    self->queue = queue_create(&self->setup, &self->queue_descriptor);
    if (!self->queue) return fail_on_file(self, "share", "memory with the fuzzer");
    const char *const *names = path_list(self->setup.corpus, &self->passing);
    for (; names && *names; names++) {
        if (ls_text_starts_with(ls_text_of(*names), LS_TEXT(FAVORED_PREFIX)))
            hash_set_add(&self->queue->favored, strtoull(*names + strlen(FAVORED_PREFIX), NULL, 16));
    }
    return true;
}

fuzzer *fuzzer_start(const fuzzer_setup *setup) {
    fuzzer *self = harness_allocate(1, sizeof *self);
    *self = (fuzzer){*setup, harness_arena(), harness_arena(), .queue_descriptor = -1,
                     .output = harness_buffer()};
    if (!setup->max_length) self->setup.max_length = DEFAULT_MAX_INPUT_LENGTH;
    if (setup->max_length > QUEUE_MAX_INPUT) self->setup.max_length = QUEUE_MAX_INPUT;
    if (find_programs(self, setup->folder) && prepare_folders(self) && write_dictionary(self) &&
        open_queue(self))
        start_child(self);
    return self;
}

// Reads the number after the last `label` that has a whole line.
static void read_figure(lockstep_text output, const char *label, _Atomic size_t *figure) {
    const char *end = memrchr(output.data, '\n', output.length);
    for (const char *at = output.data; end && (at = memmem(at, (size_t)(end - at), label, strlen(label)));
         at++)
        *figure = strtoul(at + strlen(label), NULL, 10);
}

static void read_output(fuzzer *self) {
    ls_buffer *output = &self->output;
    while (process_read(&self->child.output, output) || process_read(&self->child.log, output)) {
        // libFuzzer's status lines; AFL++ updates its figures only once a minute, so the child counts.
        read_figure(ls_buffer_text(output), " cov: ", &self->queue->edges);
        read_figure(ls_buffer_text(output), " corp: ", &self->queue->corpus_size);
        if (output->length <= KEPT_OUTPUT_BYTES) continue;
        memmove(output->data, output->data + output->length - KEPT_OUTPUT_BYTES, KEPT_OUTPUT_BYTES);
        output->length = KEPT_OUTPUT_BYTES;
    }
}

// The next child reports the input that the last one died on.
static void check_child(fuzzer *self) {
    self->unchecked_cases = 0;
    bool has_ended = process_has_ended(&self->child);
    read_output(self);
    if (!has_ended) return;
    int status = process_stop(&self->child, 0, NULL);
    self->idle_deaths = self->queue->runs == self->runs_at_start ? self->idle_deaths + 1 : 0;
    if (self->idle_deaths < MAX_IDLE_DEATHS) {
        start_child(self);
        return;
    }
    self->failure = arena_format(&self->lasting, "the fuzzer keeps ending with %s. Its last words:\n%s",
                                 process_describe(status, &self->passing),
                                 text_without_colours(ls_buffer_text(&self->output), &self->passing).data);
}

fuzzer_state fuzzer_next(fuzzer *self, fuzzer_case *out) {
    ls_arena_reset(&self->passing);
    if (self->failure) return FUZZER_FAILED;
    bool has_case = queue_pop(self->queue, &self->passing, &out->text, &out->given);
    if (!has_case || ++self->unchecked_cases == CASES_PER_CHECK) check_child(self);
    if (!has_case) return self->failure ? FUZZER_FAILED : FUZZER_EMPTY;
    out->asked = request_from_text(out->text, &self->passing);
    out->asked.op = ls_text_of(self->queue->op);
    return FUZZER_CASE;
}

const char *fuzzer_failure(const fuzzer *self) {
    return self->failure;
}

void fuzzer_favor(fuzzer *self, lockstep_text text) {
    if (self->queue && hash_set_add(&self->queue->favored, queue_hash(text)))
        queue_save_in_corpus(self->queue, FAVORED_PREFIX, text);
}

fuzzer_progress fuzzer_read_progress(fuzzer *self) {
    if (self->failure) return (fuzzer_progress){0};
    read_output(self);
    return (fuzzer_progress){self->queue->runs, self->queue->limited, self->queue->edges,
                             self->queue->corpus_size};
}

void fuzzer_sweep(const char *folder) {
    ls_arena arena = harness_arena();
    for (const char *const *name = path_list(folder, &arena); name && *name; name++)
        if (ls_text_starts_with(ls_text_of(*name), LS_TEXT(HUNT_CORPUS WORK_MARK)))
            path_remove(arena_format(&arena, "%s/%s", folder, *name));
    ls_arena_free(&arena);
}

void fuzzer_stop(fuzzer *self) {
    bool is_gentle = self->child.id && self->setup.engine == FUZZER_AFL;
    if (is_gentle) {
        self->queue->closing = true;
        kill(self->child.id, SIGTERM);
        read_output(self);
    }
    process_stop(&self->child, is_gentle ? AFL_GRACE_SECONDS : 0, NULL);
    if (self->work) path_remove(self->work);
    queue_release(self->queue);
    process_close(&self->queue_descriptor);
    ls_buffer_free(&self->output);
    ls_arena_free(&self->passing);
    ls_arena_free(&self->lasting);
    free(self);
}
