// lockstep export: gathers cases with their answers, thins them out, and writes a suite.
#include "cli/lockstep/sides.h"
#include "export/distil.h"
#include "export/suite.h"
#include "model/engines.h"
#include "os/clock.h"
#include "os/files.h"
#include "store/recording.h"

// A distilled suite has room for one case in this many.
enum { DISTILLED_SHARE = 10 };

// How many cases are sent to --impl at once.
enum { SEND_BATCH = 256 };

typedef struct exporter {
    arguments *given;
    pair_setup setup;
    corpus cases;
    recording_header header; // for --recording
} exporter;

// ---- Sources ----

static bool add_recorded(exporter *self, const char *name) {
    side *source = open_serving(name, &self->setup.side);
    bool is_added = source && source->kind->add_cases(source, ls_text_of(self->setup.side.op), &self->cases);
    if (is_added && source->version)
        self->header.version = arena_format(&self->given->arena, "%s", source->version);
    side_close(source);
    return is_added;
}

// A finding's right answer is the trusted side's, under the name of whoever really gave it.
static bool add_findings(exporter *self, const char *path) {
    results found = results_make();
    bool is_read = results_read(path, &found);
    ls_arena *arena = &self->cases.arena;
    for (const finding *next = found.findings.items; next < LIST_END(&found.findings); next++) {
        if (next->lang != self->cases.lang || next->minimal.outcome == VERDICT_FLAKY) continue;
        trial *kept = LS_ARENA_NEW(arena, trial);
        *kept = trial_copy(&next->minimal, arena);
        const char *oracle = next->is_confirmed ? side_identity(next->names[next->trusted]) : ENGINE_NAME;
        *LIST_ADD(&self->cases.cases) = (corpus_case){kept->asked, &kept->answers[next->trusted],
                                                      .oracle = arena_format(arena, "%s", oracle)};
    }
    results_free(&found);
    return is_read;
}

static bool add_source(exporter *self, const char *word) {
    if (side_identity(word) != word) return add_recorded(self, word);
    bool has_findings = path_ends_with(word, RESULTS_FILE) ||
                        path_exists(arena_format(&self->given->arena, "%s/" RESULTS_FILE, word));
    return has_findings ? add_findings(self, word) : corpus_add_path(&self->cases, word);
}

static bool add_sources(exporter *self) {
    const language *lang = self->cases.lang;
    for (size_t i = 1; i < self->given->word_count; i++)
        if (!add_source(self, self->given->words[i])) return false;
    if (self->given->word_count > 1) return true;
    return lang->reference
               ? add_recorded(self, side_recorded_name(lang->reference, &self->given->arena))
               : usage_problem(self->given, "%s has no reference, so name a recording, fixtures or findings",
                               lang->name);
}

// ---- Thinning ----

static void note_dropped(size_t count, const char *why) {
    if (count) note("left out %s case%s %s", grouped(count).text, count == 1 ? "" : "s", why);
}

static void keep_where(exporter *self, bool (*is_kept)(exporter *, const corpus_case *), const char *why) {
    size_t kept = 0;
    for (size_t i = 0; i < self->cases.cases.count; i++)
        if (is_kept(self, &self->cases.cases.items[i]))
            self->cases.cases.items[kept++] = self->cases.cases.items[i];
    note_dropped(self->cases.cases.count - kept, why);
    self->cases.cases.count = kept;
}

static bool has_op(exporter *self, const corpus_case *one) {
    return ls_text_is(one->asked.op, self->setup.side.op);
}

static bool has_answer(exporter *self, const corpus_case *one) {
    (void)self;
    return one->recorded && one->recorded->status <= ANSWER_ERROR;
}

static bool passes(exporter *self, const side *impl, const corpus_case *one, const answer *given,
                   ls_arena *arena) {
    comparison how = {self->cases.lang, self->setup.has_level ? self->setup.level : COMPARE_VALUE,
                      impl->is_text_only || self->cases.has_text_only_answers, self->setup.relaxed};
    return compare_answers(&how, &one->asked, given, one->recorded, arena) == VERDICT_AGREED &&
           (!flag_given(self->given, "exact") || given->status != ANSWER_OK ||
            ls_text_equal(given->fields[FIELD_TEXT], one->recorded->fields[FIELD_TEXT]));
}

// The side holds on to the requests, so the list is only closed up at the end.
static bool keep_passing(exporter *self, const char *name) {
    side *impl = open_serving(name, &self->setup.side);
    if (!impl) return false;
    side_set_quiet(impl, true);
    corpus_case *cases = self->cases.cases.items;
    size_t count = self->cases.cases.count;
    ls_arena arena = harness_arena();
    size_t done = 0;
    for (size_t sent = 0; done < count; done++, ls_arena_reset(&arena)) {
        while (sent < count && sent < (done / SEND_BATCH + 1) * SEND_BATCH)
            side_send(impl, &cases[sent++].asked);
        answer given;
        if (!side_receive(impl, &arena, &given)) break;
        if (!passes(self, impl, &cases[done], &given, &arena)) cases[done].recorded = NULL;
        progress("%s of %s cases tried", grouped(done).text, grouped(count).text);
    }
    side_close(impl);
    if (done == count) keep_where(self, has_answer, arena_format(&arena, "that %s does not pass", name));
    ls_arena_free(&arena);
    return done == count;
}

static bool keep_distilled(exporter *self) {
    size_t count = self->cases.cases.count;
    uint64_t room = count / DISTILLED_SHARE;
    uint64_t edges = 0;
    if (!flag_count(self->given, "max-cases", 1, CORPUS_MAX_CASES, &room) ||
        !distil(&self->cases, room, &edges))
        return false;
    note("%s of %s cases reach the same %s %s", grouped(self->cases.cases.count).text, grouped(count).text,
         grouped(edges).text, self->cases.lang->run ? "edges of the engine" : "parts of the grammar");
    return true;
}

static bool thin_out(exporter *self) {
    keep_where(self, has_op, "of another op, which --op chooses");
    keep_where(self, has_answer, "without an answer to expect");
    corpus_drop_repeats(&self->cases);
    const char *impl = flag_value(self->given, "impl", NULL);
    if (impl && !keep_passing(self, impl)) return false;
    if (!self->cases.cases.count) return problem("there is no %s case to export", self->cases.lang->name);
    return !flag_given(self->given, "distil") || keep_distilled(self);
}

// ---- Writing ----

static bool is_of_first_oracle(exporter *self, const corpus_case *one) {
    return strcmp(one->oracle, self->header.oracle) == 0;
}

static bool write_recording(exporter *self, const char *path) {
    self->header.oracle = self->cases.cases.items[0].oracle;
    self->header.is_text_only = self->cases.has_text_only_answers;
    keep_where(self, is_of_first_oracle,
               arena_format(&self->given->arena, "whose answer is not that of %s from the recording",
                            self->header.oracle));
    if (!recording_write(path, &self->header, &self->cases)) return false;
    note("wrote %s cases to %s", grouped(self->cases.cases.count).text, path);
    return true;
}

static bool write_lines(exporter *self, const char *path) {
    ls_buffer lines = harness_buffer();
    suite_append_lines(&self->cases, &lines);
    if (strcmp(path, "-") == 0) return print(&lines);
    if (!write_file(path, arena_take(&self->given->arena, &lines))) return false;
    note("wrote %s cases to %s", grouped(self->cases.cases.count).text, path);
    return true;
}

static bool write_folder(exporter *self, const char *folder) {
    size_t lines_only = 0;
    if (!suite_write(&self->cases, folder, &lines_only)) return false;
    note("wrote %s cases to %s", grouped(self->cases.cases.count).text, folder);
    if (lines_only)
        note("%s of them cannot be given as files, and are only in cases.jsonl", grouped(lines_only).text);
    return true;
}

static bool write_forms(exporter *self) {
    const char *lines = flag_value(self->given, "jsonl", NULL);
    const char *recording = flag_value(self->given, "recording", NULL);
    const char *usual = arena_format(&self->given->arena, OUT_FOLDER "/export-%s", self->cases.lang->name);
    const char *folder = flag_value(self->given, "out", lines || recording ? NULL : usual);
    return (!folder || write_folder(self, folder)) && (!lines || write_lines(self, lines)) &&
           (!recording || write_recording(self, recording));
}

static bool check_flags(const arguments *given) {
    static const char *const needs[][2] = {
        {"exact", "impl"}, {"compare", "impl"}, {"relax", "impl"}, {"max-cases", "distil"}};
    for (size_t i = 0; i < LS_COUNT(needs); i++)
        if (flag_given(given, needs[i][0]) && !flag_given(given, needs[i][1]))
            return usage_problem(given, "--%s goes with --%s", needs[i][0], needs[i][1]);
    return true;
}

static int run(arguments *given) {
    const language *lang = language_argument(given, 0);
    exporter self = {.given = given};
    if (!lang || !check_flags(given) || !read_pair_setup(given, lang, &self.setup)) return EXIT_SETUP;
    catch_interrupts();
    self.cases = corpus_make(lang, self.setup.side.context);
    bool is_done = add_sources(&self) && thin_out(&self) && write_forms(&self);
    corpus_free(&self.cases);
    return is_done ? EXIT_CLEAN : EXIT_SETUP;
}

const command export_command = {
    .name = "export",
    .usage = "LANG [SOURCE...] [OPTION...]",
    .summary = "Write cases and their answers as tests that run without Lockstep",
    .details = "A SOURCE is a folder with a findings.json, a fixture or a folder of them, a recording, or\n"
               "recorded:NAME. Without one, it is the reference's recording with the fixtures.\n",
    .examples = "lockstep export jsonnet --distil --impl mine --out tests/golden\n"
                "lockstep export expr lockstep-out/check --jsonl bugs.jsonl\n",
    .flags =
        (const flag[]){
            {"out", "DIR", "Where golden files and cases.jsonl go (lockstep-out/export-LANG)", 0},
            {"jsonl", "FILE", "Write the JSON Lines here; without --out, only the forms named are written",
             0},
            {"recording", "FILE", "Write the cases as a recording", 0},
            {"distil", NULL, "Keep a small set that reaches all of the engine that the whole does", 0},
            {"max-cases", "N", "Distil to this many, unless reaching it all takes more (a tenth)", 0},
            {"impl", "X", "Keep only the cases that this implementation passes today", 0},
            {"exact", NULL, "To pass, its output must be the golden file byte for byte", 0},
            FLAG_COMPARE,
            FLAG_COMMAND_JOBS,
            FLAGS_OF_SIDES,
            {0}},
    .run = run,
};
