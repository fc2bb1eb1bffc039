// lockstep init: tries an implementation, and writes a project file for it.
#include "base/display.h"
#include "cli/lockstep/sides.h"
#include "model/engines.h"
#include "os/clock.h"
#include "os/files.h"
#include "report/show.h"

enum { SAMPLE_CASES = 100 };

typedef struct starter {
    arguments *given;
    const char *name;
    pair_setup setup;

    corpus cases;
    panel sides;
    tally counts;
    size_t accepted;       // by the implementation
    trial smallest_failed; // of those that the other side accepts
} starter;

// ---- Arguments ----

// A command without a form is a plain one.
static const char *with_form(const char *words, ls_arena *arena) {
    return project_has_form(words) ? words : arena_format(arena, "cli:%s", words);
}

static bool read_setup(starter *self, const language *lang) {
    arguments *given = self->given;
    const char *fault = project_check_name(self->name);
    const char *words = given->word_count == 2 ? given->words[1] : flag_value(given, "impl", NULL);
    if (!words || given->word_count + flag_given(given, "impl") != 2)
        return usage_problem(given,
                             "give a language and one command, in quotes, such as 'my-jsonnet {file}'");
    if (fault) return usage_problem(given, "--name: %s", fault);
    if (!read_pair_setup(given, lang, &self->setup)) return false;
    self->setup.names[IMPL] = with_form(words, &given->arena);
    if (self->setup.names[AGAINST]) return true;
    // These choices give the same result on every machine, whatever is installed there.
    self->setup.names[AGAINST] = !lang->reference ? GRAMMAR_SIDE
                                 : flag_given(given, "corpus")
                                     ? ENGINE_NAME
                                     : side_recorded_name(lang->reference, &given->arena);
    return lang->reference || lang->grammar_path ||
           usage_problem(
               given,
               "%s has neither a reference nor a grammar, so name a second implementation with --against",
               lang->name);
}

// ---- Trying it ----

static bool add_cases(starter *self) {
    side *against = self->sides.pairs->sides[AGAINST];
    if (flag_given(self->given, "corpus")) return read_corpus_flags(self->given, &self->cases);
    if (against->is_recorded)
        return against->kind->add_cases(against, ls_text_of(self->setup.side.op), &self->cases);
    if (self->cases.lang->grammar_path) corpus_add_generated(&self->cases, NULL, NULL, SAMPLE_CASES);
    return corpus_add_folders(&self->cases, "seeds");
}

static void keep_sample(corpus *cases) {
    size_t count = cases->cases.count;
    if (count <= SAMPLE_CASES) return;
    for (size_t i = 0; i < SAMPLE_CASES; i++)
        cases->cases.items[i] = cases->cases.items[i * count / SAMPLE_CASES];
    cases->cases.count = SAMPLE_CASES;
}

static void count_case(void *context, size_t pair_index, const trial *done) {
    (void)pair_index;
    starter *self = context;
    tally_count(&self->counts, AGAINST, done);
    self->accepted += done->answers[IMPL].status == ANSWER_OK;
    bool has_failed = verdict_differs(done->outcome) && done->answers[AGAINST].status == ANSWER_OK;
    if (has_failed && (!self->smallest_failed.is_answered[IMPL] ||
                       request_compare(&done->asked, &self->smallest_failed.asked) < 0))
        self->smallest_failed = trial_copy(done, &self->cases.arena);
}

static bool explain_failure(starter *self) {
    ls_buffer out = harness_buffer();
    const trial *failed = &self->smallest_failed;
    show_answers(&out, &failed->asked, (const char *const[]){self->name, self->setup.names[AGAINST]},
                 failed->answers, 2, true);
    (void)print(&out);
    return problem("%s accepted none of the inputs, so " PROJECT_FILE
                   " was not written; a command gets the input as {file}, "
                   "or else on stdin, prints the result, and exits with 0",
                   self->setup.names[IMPL]);
}

static bool try_out(starter *self, ls_buffer *out) {
    if (!panel_open(&self->sides, &self->setup)) return false;
    for (int i = IMPL; i <= AGAINST; i++)
        if (self->sides.pairs->sides[i]->lacks_language)
            return problem("%s", side_lack(self->sides.pairs->sides[i], &self->cases.arena));
    if (!add_cases(self)) return false;
    corpus_select_op(&self->cases, self->setup.side.op);
    keep_sample(&self->cases);
    if (!panel_run(&self->sides, &self->cases, count_case, self)) return false;
    uint64_t compared = tally_compared(&self->counts);
    if (!compared) return problem("there is no %s case that both sides can answer", self->cases.lang->name);
    if (!self->accepted && self->smallest_failed.is_answered[IMPL]) return explain_failure(self);
    ls_display_append(
        out, ls_text_of(arena_format(&self->cases.arena, "On a sample of %s cases, %s agrees with %s on %s.",
                                     grouped(compared).text, self->name, self->setup.names[AGAINST],
                                     grouped(compared - self->counts.differing).text)));
    ls_buffer_append_byte(out, '\n');
    return true;
}

// ---- Writing ----

static void write_list(json_writer *writer, const char *key, const char *const *items) {
    if (!*items) return;
    json_open(writer, key, '[');
    for (; *items; items++) json_write_string(writer, NULL, *items);
    json_close(writer, ']');
}

static void write_implementation(json_writer *writer, const char *name, const char *words) {
    json_open(writer, name, '{');
    json_write_string(writer, "command", words);
    json_close(writer, '}');
}

static bool write_project(starter *self) {
    arguments *given = self->given;
    const char *against = self->setup.names[AGAINST];
    const char *other = strcmp(self->name, "theirs") == 0 ? "other" : "theirs";
    bool names_against = project_has_form(against) && side_identity(against) == against;
    ls_buffer text = harness_buffer();
    json_writer writer = {.out = &text, .indented_depth = 3};
    json_open(&writer, NULL, '{');
    json_open(&writer, "implementations", '{');
    write_implementation(&writer, self->name, self->setup.names[IMPL]);
    if (names_against) write_implementation(&writer, other, against);
    json_close(&writer, '}');
    json_open(&writer, "checks", '[');
    json_open(&writer, NULL, '{');
    json_write_string(&writer, "lang", language_argument_for(self->cases.lang));
    json_write_string(&writer, "op", self->setup.side.op);
    write_list(&writer, "impl", (const char *const[]){self->name, NULL});
    json_write_string(&writer, "against", names_against ? other : against);
    write_list(&writer, "corpus", flag_values(given, "corpus"));
    write_list(&writer, "libraries", flag_values(given, "library"));
    json_write_string(&writer, "compare", flag_value(given, "compare", NULL));
    write_list(&writer, "relax", flag_values(given, "relax"));
    if (flag_given(given, "timeout")) json_write_number(&writer, "timeout", self->setup.side.timeout);
    json_close(&writer, '}');
    json_close(&writer, ']');
    json_close(&writer, '}');
    ls_buffer_append_byte(&text, '\n');
    return write_file(PROJECT_FILE, arena_take(&given->arena, &text));
}

static int run(arguments *given) {
    const language *lang = language_argument(given, 0);
    starter self = {given, flag_value(given, "name", "mine"), .accepted = 0};
    if (!lang || !read_setup(&self, lang)) return EXIT_SETUP;
    if (path_exists(PROJECT_FILE)) {
        problem("there is a " PROJECT_FILE " here already; add to it by hand, or remove it");
        return EXIT_SETUP;
    }
    catch_interrupts();
    self.cases = corpus_make(lang, self.setup.side.context);
    ls_buffer out = harness_buffer();
    bool is_done = try_out(&self, &out) && write_project(&self);
    panel_close(&self.sides);
    corpus_free(&self.cases);
    if (is_done)
        ls_buffer_append_string(
            &out, "Wrote " PROJECT_FILE ". Next:\n"
                  "  lockstep check              compares all cases, and shows each cause of difference\n"
                  "  lockstep accept             takes those as the baseline, so that only a change fails\n"
                  "  lockstep check --hunt 300   fuzzes for more\n");
    return print(&out) && is_done ? EXIT_CLEAN : EXIT_SETUP;
}

const command init_command = {
    .name = "init",
    .usage = "LANG COMMAND [OPTION...]",
    .summary = "Try an implementation, and write a lockstep.json for it",
    .details =
        "COMMAND is run once for each case, with {file} for the input; without {file}, the input comes on\n"
        "stdin. For an adapter, which is much faster, write exec:COMMAND.\n",
    .examples = "lockstep init jsonnet './build/my-jsonnet {file}'\n"
                "lockstep init expr 'exec:node adapter.mjs' --relax numbers\n"
                "lockstep init ./my.abnf './new-parser {file}' --against 'cli:./old-parser {file}'\n",
    .flags = (const flag[]){{"name", "NAME", "What to call it, in findings and in known.json (mine)", 0},
                            {"impl", "X", "The command, as other commands take it", 0},
                            {"against", "Y",
                             "What to compare it with (the recorded reference, or else the grammar)", 0},
                            FLAG_CORPUS,
                            FLAG_COMPARE,
                            FLAGS_OF_SIDES,
                            {0}},
    .run = run,
};
