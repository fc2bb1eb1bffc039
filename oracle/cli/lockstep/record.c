// lockstep record: stores a live oracle's answers, or checks that the stored ones still hold.
#include "cli/lockstep/sides.h"
#include "languages/template/conform/sides.h"
#include "model/engines.h"
#include "model/request_map.h"
#include "os/clock.h"
#include "os/files.h"
#include "report/show.h"
#include "sides/adapters.h"
#include "store/paths.h"
#include "store/recording.h"

// An oracle that answers at random has not drifted, so a difference is asked about again.
enum { AHEAD = 512, RETRIES = 20, MAX_SHOWN = 20 };

typedef struct recorder {
    arguments *given;
    pair_setup setup;
    side *oracle;
    const char *name; // under which its answers are stored
    const char *path;
    corpus cases;
    answer *answers;    // the live ones, by case
    request_map stored; // the answers in the recording that is to be replaced
} recorder;

static bool is_reserved(const char *name) {
    for (const language *const *lang = languages; *lang; lang++)
        if (is_reference_name(*lang, name)) return true;
    return adapter_exists(name) || is_engine_name(name) || strcmp(name, GRAMMAR_SIDE) == 0;
}

static bool choose_name(recorder *self) {
    const side *oracle = self->oracle;
    if (oracle->is_engine || oracle->is_recorded)
        return problem("%s is not a live oracle, so it cannot be recorded", oracle->name);
    bool is_named = oracle->is_projects || adapter_exists(oracle->name);
    const char *name = self->name =
        flag_value(self->given, "name", is_named ? oracle->name : oracle->declared_name);
    if (!name) return usage_problem(self->given, "say what to call this oracle, with --name");
    for (const char *c = name; *c || c == name; c++)
        if (!ls_is_letter(*c) && !ls_is_digit(*c) && (c == name || !strchr("-_.", *c)))
            return usage_problem(
                self->given, "'%s' is not a name of letters, digits and dashes; give one with --name", name);
    if (is_reserved(name) && (oracle->is_projects || strcmp(name, oracle->name) != 0))
        return usage_problem(self->given,
                             "only %s itself is recorded under that name; give another with --name", name);
    ls_arena *arena = &self->given->arena;
    const char *relative = recording_name(name, ls_text_of(self->setup.side.op), arena);
    self->path = flag_value(self->given, "out", path_own(self->cases.lang, relative, arena));
    return true;
}

static bool add_recordings_of(recorder *self, const char *oracle, lockstep_text op) {
    ls_arena *arena = &self->given->arena;
    for (const char *const *path =
             paths_in_corpora(self->cases.lang, recording_name(oracle, op, arena), arena);
         *path; path++)
        if (!recording_read(*path, &self->cases, NULL)) return false;
    return true;
}

// Its cases come first in `cases`, and all of them must fit into the new recording.
static bool read_stored(recorder *self) {
    corpus *cases = &self->cases;
    recording_header header;
    if (!recording_read(self->path, cases, &header)) return false;
    if (!header.oracle || strcmp(header.oracle, self->name) != 0)
        return problem("%s holds the answers of %s; choose another --out, or --replace them", self->path,
                       header.oracle ? header.oracle : "nobody");
    bool is_alike = header.case_count == cases->cases.count;
    for (const corpus_case *next = cases->cases.items; next < LIST_END(&cases->cases); next++) {
        is_alike &= ls_text_is(next->asked.op, self->setup.side.op);
        if (next->recorded)
            request_map_add(&self->stored, ls_arena_copy(&cases->arena, &next->asked, sizeof next->asked),
                            (void *)next->recorded);
    }
    return is_alike ||
           problem("%s holds cases of another language or op; choose another --out, or --replace them",
                   self->path);
}

static bool gather_to_record(recorder *self) {
    corpus *cases = &self->cases;
    bool is_first = !path_exists(self->path) || flag_given(self->given, "replace");
    if ((!is_first && !read_stored(self)) || !read_corpus_flags(self->given, cases)) return false;
    if (!flag_given(self->given, "corpus")) {
        const char *reference = cases->lang->reference;
        if (is_first && reference && !add_recordings_of(self, reference, LS_TEXT(""))) return false;
        if (is_first && !corpus_add_template_cases(cases, NULL)) return false;
        if (!corpus_add_folders(cases, "seeds") || !corpus_add_folders(cases, "regressions")) return false;
    }
    corpus_select_op(cases, self->setup.side.op);
    corpus_drop_repeats(cases);
    return cases->cases.count || problem("there is no %s case to record", cases->lang->name);
}

static bool gather_to_check(recorder *self) {
    corpus *cases = &self->cases;
    if (flag_given(self->given, "corpus") || flag_given(self->given, "out")) {
        if (!read_corpus_flags(self->given, cases)) return false;
        if (flag_given(self->given, "out") && !recording_read(self->path, cases, NULL)) return false;
    } else if (!add_recordings_of(self, self->name, ls_text_of(self->setup.side.op)) ||
               !corpus_add_folders(cases, "regressions")) {
        return false;
    }
    size_t kept = 0;
    for (size_t i = 0; i < cases->cases.count; i++)
        if (cases->cases.items[i].recorded && strcmp(cases->cases.items[i].oracle, self->name) == 0)
            cases->cases.items[kept++] = cases->cases.items[i];
    cases->cases.count = kept;
    return kept || problem("there is no recorded %s answer of %s to check", cases->lang->name, self->name);
}

static bool ask_all(recorder *self) {
    size_t total = self->cases.cases.count;
    self->answers = ls_arena_array(&self->cases.arena, total, sizeof *self->answers);
    for (size_t done = 0, sent = 0; done < total; done++) {
        if (done % (AHEAD / 2) == 0) {
            while (sent < total && sent < done + AHEAD)
                side_send(self->oracle, &self->cases.cases.items[sent++].asked);
            progress("%s of %s cases answered", grouped(done).text, grouped(total).text);
        }
        if (!side_receive(self->oracle, &self->cases.arena, &self->answers[done]))
            return interrupted() && problem("interrupted; nothing was changed");
    }
    return true;
}

// Not what depends on the machine, and not what is no answer.
static bool is_worth_storing(const answer *given) {
    if (given->status != ANSWER_CRASH) return given->status <= ANSWER_ERROR;
    return !ls_text_starts_with(given->fields[FIELD_MESSAGE], LS_TEXT(SIDE_FLOOD_MESSAGE));
}

// An oracle that has stopped answering, or now crashes wholesale, is broken, and must not cost the old
// answers.
static bool keeps_stored_answers(recorder *self) {
    size_t stored = 0;
    size_t lost = 0;
    size_t crashed = 0;
    const request *example = NULL;
    for (size_t i = 0; i < self->cases.cases.count; i++) {
        const request *asked = &self->cases.cases.items[i].asked;
        const answer *old = request_map_find(&self->stored, asked);
        const answer *live = &self->answers[i];
        if (!old || !is_worth_storing(old) || live->is_left_out) continue;
        stored++;
        bool is_lost = !is_worth_storing(live);
        bool is_new_crash = !is_lost && live->status == ANSWER_CRASH && old->status != ANSWER_CRASH;
        if (is_lost ? !lost : is_new_crash && !example) example = asked;
        lost += is_lost;
        crashed += is_new_crash;
    }
    if (100 * (double)crashed > self->setup.max_skipped * (double)stored) lost += crashed;
    return !lost ||
           problem("%s no longer answers %s of the %s cases in %s, such as `%s`; nothing was changed. To "
                   "record what it says now, give that file as --corpus, with --replace",
                   self->name, grouped(lost).text, grouped(stored).text, self->path,
                   text_preview(example->input).text);
}

// Leaves in `cases` those to store, with their answers. One that was left out keeps the answer that it had.
static tally take_answers(recorder *self) {
    tally counts = {0};
    size_t kept = 0;
    for (size_t i = 0; i < self->cases.cases.count; i++) {
        request asked = self->cases.cases.items[i].asked;
        answer *given = &self->answers[i];
        ++*(given->is_left_out        ? &counts.left_out
            : is_worth_storing(given) ? &counts.agreed
                                      : &counts.skipped);
        // A crash's log holds addresses and paths, which differ from run to run.
        lockstep_text *message = &given->fields[FIELD_MESSAGE];
        if (given->status == ANSWER_CRASH && message->data) message->length = strcspn(message->data, "\n");
        const answer *recorded = is_worth_storing(given) ? given : request_map_find(&self->stored, &asked);
        if (recorded) self->cases.cases.items[kept++] = (corpus_case){asked, .recorded = recorded};
    }
    self->cases.cases.count = kept;
    return counts;
}

static int store(recorder *self) {
    size_t total = self->cases.cases.count;
    if (!keeps_stored_answers(self)) return EXIT_SETUP;
    run_summary run = {.counts = take_answers(self), .max_skipped = self->setup.max_skipped};
    recording_header header = {self->name, self->oracle->version, self->oracle->runtime,
                               .is_text_only = self->oracle->is_text_only};
    if (!run.counts.agreed && !problem("%s answered none of the %s cases", self->name, grouped(total).text))
        return EXIT_SETUP;
    if (!recording_write(self->path, &header, &self->cases)) return EXIT_SETUP;
    note("recorded %s answers of %s in %s", grouped(self->cases.cases.count).text, self->name, self->path);
    if (run.counts.left_out)
        note("did not ask about %s cases that it lacks, or cannot be given",
             grouped(run.counts.left_out).text);
    if (run.counts.skipped)
        note("left out %s that were unsupported, met a limit, were too long or timed out",
             grouped(run.counts.skipped).text);
    const char *shortfall = run_shortfall(&run, &self->cases.arena);
    if (shortfall) note("%s", shortfall);
    return shortfall ? EXIT_FOUND : EXIT_CLEAN;
}

static bool is_as_recorded(recorder *self, const corpus_case *stored, const answer *live) {
    if (live->status > ANSWER_ERROR) return live->status == stored->recorded->status;
    comparison how = {self->cases.lang, COMPARE_MESSAGE, .is_text_only = self->oracle->is_text_only};
    return compare_answers(&how, &stored->asked, stored->recorded, live, &self->cases.arena) ==
           VERDICT_AGREED;
}

static int check(recorder *self) {
    const char *names[] = {side_recorded_name(self->name, &self->cases.arena), self->oracle->name};
    ls_buffer out = harness_buffer();
    size_t drifted = 0;
    size_t unsteady = 0;
    size_t left_out = 0;
    bool is_alive = true;
    for (size_t i = 0; i < self->cases.cases.count && is_alive; i++) {
        const corpus_case *stored = &self->cases.cases.items[i];
        answer *live = &self->answers[i];
        left_out += live->is_left_out;
        if (live->is_left_out) continue;
        int retries = drifted < MAX_SHOWN && live->status <= ANSWER_ERROR ? RETRIES : 0;
        int tries = 0;
        while (is_alive && !is_as_recorded(self, stored, live) && tries++ < retries)
            is_alive = side_ask(self->oracle, &stored->asked, &self->cases.arena, live);
        unsteady += tries > 0 && tries <= retries;
        if (!is_alive || tries <= retries || drifted++ >= MAX_SHOWN) continue;
        show_answers(&out, &stored->asked, names, (answer[]){*stored->recorded, *live}, 2, false);
        ls_buffer_append_byte(&out, '\n');
    }
    if (unsteady) note("%s answers vary from one asking to the next", grouped(unsteady).text);
    if (left_out)
        note("did not ask about %s cases that it lacks, or cannot be given", grouped(left_out).text);
    if (left_out == self->cases.cases.count) is_alive = problem("nothing was compared");
    if (is_alive)
        ls_buffer_format(&out, "%s: %s of %s recorded answers of %s have changed.\n",
                         drifted ? "Drift" : "No drift", grouped(drifted).text,
                         grouped(self->cases.cases.count - left_out).text, self->name);
    if (!print(&out) || !is_alive) return EXIT_SETUP;
    return drifted ? EXIT_FOUND : EXIT_CLEAN;
}

static int run(arguments *given) {
    const language *lang = language_argument(given, 0);
    const char *oracle = flag_value(given, "oracle", NULL);
    recorder self = {.given = given};
    if (!lang || !read_pair_setup(given, lang, &self.setup)) return EXIT_SETUP;
    if ((!oracle || given->word_count > 1) && !usage_problem(given, "name one language, and an --oracle"))
        return EXIT_SETUP;
    bool is_check = flag_given(given, "check");
    if (is_check && flag_given(given, "replace") &&
        !usage_problem(given, "--check does not go with --replace"))
        return EXIT_SETUP;
    catch_interrupts();
    self.cases = corpus_make(lang, self.setup.side.context);
    int status = EXIT_SETUP;
    if ((self.oracle = open_serving(oracle, &self.setup.side)) && choose_name(&self) &&
        (is_check ? gather_to_check : gather_to_record)(&self) && ask_all(&self))
        status = is_check ? check(&self) : store(&self);
    side_close(self.oracle);
    request_map_free(&self.stored);
    corpus_free(&self.cases);
    return status;
}

const command record_command = {
    .name = "record",
    .usage = "LANG --oracle NAME [OPTION...]",
    .summary = "Store a live oracle's answers, or check that they still hold",
    .details =
        "The cases already in the recording are kept, and asked again. Without --corpus, the seeds and\n"
        "fixtures are added, and a first recording starts from the reference's cases.\n",
    .examples = "lockstep record expr --oracle js --corpus my-inputs/\n"
                "lockstep record expr --oracle runner --check\n",
    .flags = (const flag[]){{"oracle", "NAME", "A named adapter, or a command in one of the forms", 0},
                            FLAG_CORPUS,
                            {"check", NULL, "Write nothing; exit with 1 if an answer has changed", 0},
                            {"replace", NULL, "Drop the cases that the recording holds now", 0},
                            {"name", "NAME", "What to call a command's answers (the name in its hello)", 0},
                            {"out", "FILE", "The recording (corpora/LANG/recorded/NAME.jsonl.gz)", 0},
                            FLAG_MAX_SKIPPED,
                            FLAG_COMMAND_JOBS,
                            FLAGS_OF_SIDES,
                            {0}},
    .run = run,
};
