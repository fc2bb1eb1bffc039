#include "sides/per_case.h"

#include "base/file.h"
#include "os/clock.h"
#include "os/console.h"
#include "os/files.h"
#include "sides/link.h"
#include "sides/panic.h"

#include <errno.h>
#include <fcntl.h>
#include <poll.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/wait.h>
#include <unistd.h>
#include <wordexp.h>

// After this many crashes in a row that a retry repeated, a crash is taken to be the input's.
enum { POLL_MILLISECONDS = 20, ENOUGH_REPEATS = 20, MAX_CRASH_BYTES = 8 << 10 };

typedef enum run_state { RUN_GOING, RUN_ENDED, RUN_FLOODED, RUN_FAILED } run_state;

typedef struct case_run {
    run_state state;
    launch plan;
    process child;
    const char *folder;
    double start, timeout;
    bool is_overdue; // it is left running all the same, until a retry shows whether it hangs or is only slow
    int status;
    ls_buffer out, log;
    ls_arena arena;
} case_run;

static size_t run_count(const per_case_side *self) {
    return self->base.setup.jobs > 0 ? (size_t)self->base.setup.jobs : 1;
}

static case_run *retry_run(const per_case_side *self) {
    return &self->runs[run_count(self)];
}

// wordexp refuses bare braces, so they pass through it as control characters.
static void exchange_braces(char *text) {
    static const char pairs[] = "{\001}\002";
    for (const char *found; *text; text++)
        if ((found = strchr(pairs, *text))) *text = pairs[(found - pairs) ^ 1];
}

static bool split_words(per_case_side *self, const char *command) {
    ls_arena *arena = &self->base.arena;
    char *hidden = ls_arena_copy(arena, command, strlen(command) + 1);
    exchange_braces(hidden);
    wordexp_t split;
    if (wordexp(hidden, &split, WRDE_NOCMD) != 0)
        return problem(
            "%s is not a plain command: no shell runs it, so put pipes and redirections in a script",
            self->base.name);
    char **words = ls_arena_zeroed(arena, split.we_wordc + 1, sizeof *words);
    for (size_t i = 0; i < split.we_wordc; i++)
        exchange_braces(words[i] = ls_arena_copy(arena, split.we_wordv[i], strlen(split.we_wordv[i]) + 1));
    self->words = (const char *const *)words;
    self->word_count = split.we_wordc;
    wordfree(&split);
    return self->word_count > 0 || problem("'%s' names no command", self->base.name);
}

bool per_case_open(side *base, const char *command, const per_case_form *form) {
    per_case_side *self = (per_case_side *)base;
    self->form = form;
    base->starts_per_case = true;
    self->runs = ls_arena_zeroed(&base->arena, run_count(self) + 1, sizeof *self->runs);
    for (case_run *run = self->runs; run <= retry_run(self); run++)
        *run =
            (case_run){RUN_ENDED, .out = harness_buffer(), .log = harness_buffer(), .arena = harness_arena()};
    if (!split_words(self, command)) return false;
    self->scratch = path_make_temporary(&base->arena);
    return self->scratch != NULL;
}

static bool leaves_folder(const char *name, ls_arena *arena) {
    return *name == '/' || strstr(arena_format(arena, "/%s/", name), "/../");
}

// Scratch files need no atomic write, and O_EXCL shows a clash.
static bool write_new(const char *path, lockstep_text contents, launch *out) {
    int file = ls_file_make_parents(path) ? open(path, O_WRONLY | O_CREAT | O_EXCL | O_CLOEXEC, 0600) : -1;
    if (file < 0 && (errno == EEXIST || errno == ENOTDIR || errno == EISDIR || errno == ENAMETOOLONG)) {
        out->unsupported = "the case's file names do not fit a file system";
        return true;
    }
    bool written = (file >= 0 && ls_file_write_descriptor(file, contents)) || file_problem("write", path);
    process_close(&file);
    return written;
}

bool per_case_write_files(const request *asked, const char *folder, const char *input_name, ls_arena *arena,
                          launch *out) {
    for (const request_file *file = asked->files; file && file < asked->files + asked->file_count; file++) {
        if (leaves_folder(file->name, arena)) {
            out->unsupported = "a file of the case lies outside its folder";
        } else if (!write_new(arena_format(arena, "%s/%s", folder, file->name), file->text, out)) {
            return false;
        }
    }
    return write_new(arena_format(arena, "%s/%s", folder, input_name), asked->input, out);
}

static void feed(case_run *run) {
    lockstep_text *input = &run->plan.input;
    *input = ls_text_slice(*input, process_write(&run->child, *input), input->length);
    if (!input->length) process_close(&run->child.input);
}

static run_state start(per_case_side *self, case_run *run, const request *asked) {
    ls_arena_reset(&run->arena);
    ls_buffer_clear(&run->out);
    ls_buffer_clear(&run->log);
    run->plan = (launch){0};
    run->is_overdue = false;
    run->folder = arena_format(&run->arena, "%s/%td", self->scratch, run - self->runs);
    path_remove(run->folder);
    if (!self->form->prepare(self, asked, run->folder, &run->arena, &run->plan)) return RUN_FAILED;
    if (run->plan.unsupported) return RUN_ENDED;
    const char *folder = run->plan.folder ? run->plan.folder : self->base.folder;
    if (!process_start(&run->child, &(process_setup){run->plan.arguments, folder, NULL})) {
        file_problem("run", run->plan.arguments[0]);
        return RUN_FAILED;
    }
    run->start = clock_seconds();
    run->timeout = self->base.setup.timeout;
    feed(run);
    return RUN_GOING;
}

void per_case_flush(side *base) {
    per_case_side *self = (per_case_side *)base;
    for (; self->started < side_queue_length(base) && self->started < run_count(self); self->started++) {
        case_run *run = &self->runs[(self->first_run + self->started) % run_count(self)];
        const case_run *before =
            &self->runs[(self->first_run + self->started + run_count(self) - 1) % run_count(self)];
        run->state =
            before->state == RUN_FAILED ? RUN_FAILED : start(self, run, side_pending(base, self->started));
    }
}

static void attend(case_run *run) {
    process *child = &run->child;
    bool has_ended = process_has_ended(child);
    feed(run);
    process_read_log(child, &run->log);
    size_t before = run->out.length;
    while (run->out.length <= LINK_MAX_LINE_BYTES && process_read(&child->output, &run->out)) continue;
    if (run->out.length > LINK_MAX_LINE_BYTES) {
        run->state = RUN_FLOODED;
    } else if (has_ended) {
        run->state = RUN_ENDED;
    } else if (run->out.length > before && clock_seconds() < run->start + run->timeout + 1) {
        return; // it may have been waiting for us to read
    } else if (clock_seconds() > run->start + run->timeout) {
        run->is_overdue = true;
    }
    if (run->state != RUN_GOING) run->status = process_stop(child, 0, &run->log);
}

static void stop(case_run *run) {
    process_stop(&run->child, 0, NULL);
    run->state = RUN_ENDED;
}

static void wait_for_any(per_case_side *self, ls_arena *arena) {
    struct pollfd *waits = ls_arena_array(arena, 3 * (run_count(self) + 1), sizeof *waits);
    size_t count = 0;
    bool is_ending = false;
    for (const case_run *run = self->runs; run <= retry_run(self); run++) {
        if (run->state != RUN_GOING) continue;
        waits[count++] = (struct pollfd){run->child.input, POLLOUT, 0};
        waits[count++] = (struct pollfd){run->child.output, POLLIN, 0};
        waits[count++] = (struct pollfd){run->child.log, POLLIN, 0};
        is_ending |= run->child.output < 0 && run->child.log < 0;
    }
    long nanoseconds = is_ending ? 100000 : POLL_MILLISECONDS * 1000000;
    ppoll(waits, count, &(struct timespec){0, nanoseconds}, NULL);
    for (case_run *run = self->runs; run <= retry_run(self); run++)
        if (run->state == RUN_GOING) attend(run);
}

// Until it has ended or is overdue. False if the run cannot go on.
static bool wait_for(per_case_side *self, const case_run *run) {
    ls_arena scratch = harness_arena();
    for (; run->state == RUN_GOING && !run->is_overdue && !interrupted(); ls_arena_reset(&scratch))
        wait_for_any(self, &scratch);
    ls_arena_free(&scratch);
    return run->state != RUN_FAILED && !interrupted();
}

// A script may send stderr to stdout, or lose the exit status in a pipeline.
static bool has_crashed(const run_outcome *ran, const request *asked) {
    if (ran->exit_status == 0) return !ran->out.length && shows_panic(ran->log, asked);
    return shows_panic(ran->log, asked) || shows_panic(ran->out, asked);
}

static answer crash_of(case_run *run, ls_arena *arena) {
    lockstep_text log = ls_buffer_text(run->log.length ? &run->log : &run->out);
    log = text_replace(text_head(log, MAX_CRASH_BYTES), arena_format(arena, "%s/", run->folder), "", arena);
    return answer_saying(ANSWER_CRASH,
                         arena_format(arena, "it ended with %s%s%s", process_describe(run->status, arena),
                                      log.length ? "\n" : "", log.data));
}

// Waits for the run, and reads its answer. False, having said why, if the command cannot be run at all.
static bool await_answer(per_case_side *self, case_run *run, ls_arena *arena, answer *out) {
    if (!wait_for(self, run)) return false;
    const request *asked = side_pending(&self->base, 0);
    run_outcome ran = {WEXITSTATUS(run->status), ls_arena_text(arena, ls_buffer_text(&run->out)),
                       ls_arena_text(arena, ls_buffer_text(&run->log)), run->folder};
    exit_meaning meaning = WIFEXITED(run->status) ? meaning_of_exit(ran.exit_status) : MEANS_SIGNAL;
    if (run->plan.unsupported) {
        *out = answer_leaving_out(arena_format(arena, "%s", run->plan.unsupported));
    } else if (run->state == RUN_FLOODED) {
        *out = answer_saying(ANSWER_CRASH, SIDE_FLOOD_MESSAGE);
    } else if (run->is_overdue) {
        *out = answer_saying(ANSWER_TIMEOUT, arena_format(arena, "no reply in %g s", run->timeout));
    } else if (meaning == MEANS_TIMEOUT) {
        *out = answer_saying(ANSWER_TIMEOUT, "it ended with exit status 124, as `timeout` does");
    } else if (meaning == MEANS_NOT_RUN || (ran.exit_status != 0 && shows_missing_program(ran.log, asked))) {
        problem("%s cannot find or run its program, and ended with exit status %d", self->base.name,
                ran.exit_status);
        note_log(ran.log);
        return false;
    } else if (meaning == MEANS_SIGNAL || has_crashed(&ran, asked)) {
        *out = crash_of(run, arena);
    } else {
        *out = self->form->interpret(self, asked, &ran, arena);
    }
    return true;
}

static void add_lapse(per_case_side *self, const answer *failed, ls_arena *arena) {
    const request *asked = side_pending(&self->base, 0);
    const char *message = failed->fields[FIELD_MESSAGE].data;
    const char *kind = failed->status == ANSWER_TIMEOUT
                           ? LAPSE_OF_SILENCE
                           : arena_format(arena, "%.*s", (int)strcspn(message, "\n"), message);
    ls_buffer line = harness_buffer();
    link_append_request(&line, self->answered + 1, self->base.setup.lang, asked);
    lapses_add(&self->base.lapses,
               &(lapse){kind, 1, *failed, *asked, arena_take(arena, &line), self->answered});
}

// `*given` is the crash or the timeout of `run`, and becomes the second answer if that is neither.
static bool retry(per_case_side *self, case_run *run, ls_arena *arena, answer *given) {
    case_run *again = retry_run(self);
    again->state = start(self, again, side_pending(&self->base, 0));
    if (run->is_overdue) again->timeout = side_retry_timeout(&self->base);
    answer second;
    if (!await_answer(self, again, arena, &second)) return false;
    stop(again);
    if (given->status == ANSWER_CRASH)
        self->repeated_crashes = second.status >= ANSWER_CRASH ? self->repeated_crashes + 1 : 0;
    if (second.status >= ANSWER_CRASH) return true;
    // An overdue run hangs only if it also outlasts the user's full timeout, which may be longer than its
    // own.
    bool has_hung_before = lapses_find(&self->base.lapses, LAPSE_OF_SILENCE) != NULL;
    if (run->is_overdue && !(has_hung_before && run->state == RUN_GOING)) {
        run->timeout = self->base.full_timeout;
        run->is_overdue = false;
        if (!await_answer(self, run, arena, given)) return false;
    }
    if (given->status >= ANSWER_CRASH) add_lapse(self, given, arena);
    *given = second;
    return true;
}

bool per_case_receive(side *base, ls_arena *arena, answer *out) {
    per_case_side *self = (per_case_side *)base;
    per_case_flush(base);
    case_run *run = &self->runs[self->first_run];
    if (!await_answer(self, run, arena, out)) return false;
    bool was_only_slow = run->is_overdue && run->state == RUN_ENDED;
    bool may_be_lapse = out->status == ANSWER_CRASH ? self->repeated_crashes < ENOUGH_REPEATS
                                                    : out->status == ANSWER_TIMEOUT && !was_only_slow;
    if (may_be_lapse && !retry(self, run, arena, out)) return false;
    stop(run);
    // Its crashes are quick, so it may go on with those.
    if (out->status == ANSWER_TIMEOUT && !side_bear_failure(base, ANSWER_TIMEOUT)) return false;
    base->has_answered |= out->status != ANSWER_TIMEOUT && !run->plan.unsupported;
    self->answered++;
    self->first_run = (self->first_run + 1) % run_count(self);
    self->started--;
    return true;
}

void per_case_close(side *base) {
    per_case_side *self = (per_case_side *)base;
    for (case_run *run = self->runs; self->runs && run <= retry_run(self); run++) {
        stop(run);
        ls_buffer_free(&run->out);
        ls_buffer_free(&run->log);
        ls_arena_free(&run->arena);
    }
    if (self->scratch) path_remove(self->scratch);
}
