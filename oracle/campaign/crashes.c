#include "campaign/crashes.h"

#include "campaign/corpora.h"
#include "campaign/state.h"
#include "model/digest.h"
#include "os/clock.h"
#include "os/files.h"

#include <inttypes.h>

enum { REDUCTION_SECONDS = 45 };

#define SYMBOLIZED "ASAN_OPTIONS=symbolize=1:handle_abort=1"
#define OTHER_SANITIZERS "UBSAN_OPTIONS=print_stacktrace=1", "LSAN_OPTIONS="

const char *const symbolizing_environment[] = {SYMBOLIZED, OTHER_SANITIZERS, NULL};

// While it fuzzes, a target records only the top of the stack for each allocation.
static const char *const replaying_environment[] = {(SYMBOLIZED ":malloc_context_size=30"), OTHER_SANITIZERS,
                                                    NULL};

bool finding_is_crash_of_target(const finding *self) {
    return strcmp(self->names[AGAINST], EXPECTED_SIDE) == 0;
}

// The first line of its message.
static bool has_cause(const finding *found, const char *cause) {
    lockstep_text message = found->minimal.answers[IMPL].fields[FIELD_MESSAGE];
    return cause && message.data &&
           ls_text_is(ls_text_slice(message, 0, ls_text_find(message, 0, LS_TEXT("\n"))), cause);
}

static bool replay(const target *of, lockstep_text input, ls_arena *arena, crash *out) {
    const char *folder = path_make_temporary(arena);
    if (!folder || !write_file(arena_format(arena, "%s/input", folder), input)) return false;
    const char *program = target_program(of, BUILT_FOR_LIBFUZZER, arena);
    child_result ran =
        child_run(&(child_setup){{WORDS(program, TARGET_LIMITS, "input"), folder, replaying_environment},
                                 .seconds = 3 * TARGET_TIMEOUT_SECONDS},
                  arena);
    path_remove(folder);
    *out = ran.status ? crash_from_log(ran.err, arena) : (crash){0};
    if (ran.status && !out->cause)
        *out = (crash){arena_format(arena, "exit status %d", ran.status), child_last_words(&ran, arena)};
    return !interrupted();
}

// libFuzzer keeps any smaller input that crashes, so this picks the smallest with the same cause.
static bool reduce_input(const target *of, const char *cause, lockstep_text *input, ls_arena *arena) {
    const char *folder = path_make_temporary(arena);
    if (!folder || !write_file(arena_format(arena, "%s/input", folder), *input)) return false;
    target_run_in(target_program(of, BUILT_FOR_LIBFUZZER, arena), folder,
                  WORDS("-minimize_crash=1", "-runs=10000", "input"), "ASAN_OPTIONS=symbolize=0",
                  REDUCTION_SECONDS, arena);
    bool is_well = true;
    for (const char *const *path = paths_by_size(inputs_in(folder, arena), arena); *path && is_well; path++) {
        if (!ls_text_starts_with(ls_text_of(strrchr(*path, '/')), LS_TEXT("/minimized-"))) continue;
        lockstep_text smaller;
        crash again = {0};
        is_well = read_file(*path, arena, &smaller) && replay(of, smaller, arena, &again);
        if (!is_well || !ls_text_is(ls_text_of(again.cause), cause)) continue;
        *input = smaller;
        break;
    }
    path_remove(folder);
    return is_well;
}

static finding finding_of(const target *of, crash what, lockstep_text input, bool repeats, ls_arena *arena) {
    bool is_timeout = strcmp(what.cause, TIMEOUT_CAUSE) == 0;
    const char *name = arena_format(arena, "fuzz-%s", of->name);
    answer died = answer_saying(is_timeout ? ANSWER_TIMEOUT : ANSWER_CRASH,
                                arena_format(arena, "%s\n\n%s", what.cause, what.report));
    return (finding){
        .id = arena_format(arena, "%s-%06" PRIx64, of->lang->name, digest_text(ls_text_of(what.cause)) >> 40),
        .lang = of->lang,
        .names = {name, EXPECTED_SIDE},
        .identities = {name, EXPECTED_SIDE},
        .trusted = AGAINST,
        .minimal = {.asked = {.input = input},
                    .answers = {died, {.status = ANSWER_OK}},
                    .is_answered = {true, true},
                    .outcome = !repeats     ? VERDICT_FLAKY
                               : is_timeout ? VERDICT_TIMEOUT
                                            : VERDICT_CRASH},
        .is_confirmed = true,
        .original = input,
        .title = what.cause};
}

const char *crashes_path_of(const crash_list *self, const finding *found, ls_arena *arena) {
    return arena_format(arena, "%s/%s%s", self->folder, found->id, found->lang->file_ending);
}

// results_write would escape an input that looks like a case with sections.
static bool save(crash_list *self) {
    finding_list *findings = &self->found.findings;
    ls_arena arena = harness_arena();
    bool is_saved = mark_accepted(findings, NULL);
    for (const finding *next = findings->items; next < LIST_END(findings) && is_saved; next++)
        is_saved = write_file(crashes_path_of(self, next, &arena), next->minimal.asked.input);
    ls_arena_free(&arena);
    return is_saved && write_findings(&self->found, self->folder);
}

bool crashes_open(crash_list *self, const target *of, const char *folder) {
    *self = (crash_list){*of, folder, results_make()};
    const char *path = arena_format(&self->found.findings.arena, "%s/" RESULTS_FILE, folder);
    return !path_exists(path) || results_read(path, &self->found);
}

void crashes_close(crash_list *self) {
    results_free(&self->found);
}

// `repeated` is what the input does on its own.
static bool file_crash(crash_list *self, lockstep_text input, crash repeated, crash witnessed,
                       ls_arena *arena) {
    crash what = repeated.cause ? repeated : witnessed;
    bool is_timeout = ls_text_is(ls_text_of(what.cause), TIMEOUT_CAUSE);
    // A busy machine is the usual cause of a timeout that does not repeat.
    if (!what.cause || (is_timeout && !repeated.cause)) return true;
    finding_list *findings = &self->found.findings;
    finding fresh = finding_of(&self->of, what, input, repeated.cause != NULL, arena);
    finding *kept = finding_list_find(findings, fresh.id, NULL);
    bool is_better = !kept || (repeated.cause && kept->minimal.outcome == VERDICT_FLAKY);
    if (!kept) kept = finding_list_add(findings, &fresh);
    kept->count++;
    if (!is_better) return save(self);
    kept->minimal = trial_copy(&fresh.minimal, &findings->arena);
    kept->original = kept->minimal.asked.input;
    if (!save(self)) return false;
    if (!repeated.cause || is_timeout) return true;
    if (!reduce_input(&self->of, what.cause, &input, arena)) return false;
    kept->minimal.asked.input = ls_arena_text(&findings->arena, input);
    return save(self);
}

bool crashes_add(crash_list *self, lockstep_text input, crash witnessed) {
    ls_arena arena = harness_arena();
    crash repeated;
    bool is_well =
        replay(&self->of, input, &arena, &repeated) && file_crash(self, input, repeated, witnessed, &arena);
    ls_arena_free(&arena);
    return is_well;
}

bool crashes_recheck(crash_list *self, const finding_list *earlier) {
    finding_list old = self->found.findings;
    finding_list_add_all(&old, earlier);
    self->found.findings = finding_list_make();
    finding_list *kept = &self->found.findings;
    crash *now = ls_arena_zeroed(&old.arena, old.count + 1, sizeof *now);
    bool is_well = true;
    for (size_t i = 0; i < old.count && is_well; i++) {
        finding *next = &old.items[i];
        if (next->state == FINDING_FIXED || finding_list_find(kept, next->id, NULL)) continue;
        is_well = replay(&self->of, next->minimal.asked.input, &old.arena, &now[i]);
        next->state = FINDING_NEW;
        next->reason = NULL;
        if (has_cause(next, now[i].cause)) next->title = now[i].cause;
        if (has_cause(next, now[i].cause) || next->minimal.outcome == VERDICT_FLAKY) {
            finding_list_add(kept, next);
        } else if (is_well) {
            path_remove(crashes_path_of(self, next, &old.arena));
        }
    }
    is_well = is_well && save(self);
    // An input may now meet another fault, or repeat one that it did not before.
    for (size_t i = 0; i < old.count && is_well; i++)
        if (now[i].cause)
            is_well = file_crash(self, old.items[i].minimal.asked.input, now[i], (crash){0}, &old.arena);
    finding_list_free(&old);
    return is_well;
}
