// lockstep conform: chooses the template cases and the implementations, then checks, lists, updates or runs.
#include "base/display.h"
#include "cli/lockstep/sides.h"
#include "languages/template/conform/audit.h"
#include "languages/template/conform/runner.h"
#include "languages/template/conform/update.h"
#include "model/engines.h"
#include "os/clock.h"

#include <stdlib.h>

static const char contract_form[] = "contract:";

typedef struct plan {
    arguments *given;
    suite all;
    LIST(suite_case *) chosen;
    LIST(entrant) entrants;
    side_setup side;
} plan;

static bool is_form(const char *name) {
    return strcmp(name, ENGINE_NAME) == 0 || strncmp(name, contract_form, strlen(contract_form)) == 0;
}

// Reads c, contract:COMMAND, either of them after LABEL=, or a bare COMMAND.
static entrant entrant_of(const char *text, ls_arena *arena) {
    if (is_form(text))
        return (entrant){strcmp(text, ENGINE_NAME) == 0 ? text : text + strlen(contract_form), text};
    const char *equals = strchr(text, '=');
    if (equals && equals > text && is_form(equals + 1))
        return (entrant){arena_format(arena, "%.*s", (int)(equals - text), text), equals + 1};
    return (entrant){text, arena_format(arena, "%s%s", contract_form, text)};
}

static bool choose_entrants(plan *self) {
    pair_setup setup;
    if (!read_pair_setup(self->given, language_named("template"), &setup)) return false;
    self->side = setup.side;
    for (const char *const *text = flag_values(self->given, "impl"); *text; text++) {
        entrant added = entrant_of(*text, &self->given->arena);
        for (size_t i = 0; i < self->entrants.count; i++)
            if (strcmp(self->entrants.items[i].label, added.label) == 0)
                return usage_problem(self->given, "two implementations are called %s", added.label);
        *LIST_ADD(&self->entrants) = added;
    }
    if (!self->entrants.count) *LIST_ADD(&self->entrants) = (entrant){ENGINE_NAME, ENGINE_NAME};
    return true;
}

static bool choose_cases(plan *self) {
    if (!self->given->word_count && !suite_add_corpora(&self->all)) return false;
    for (size_t i = 0; i < self->given->word_count; i++) {
        size_t before = self->all.cases.count;
        if (!suite_add_path(&self->all, self->given->words[i])) return false;
        if (self->all.cases.count == before)
            return problem("%s holds no template case", self->given->words[i]);
    }
    const char *const *selectors = flag_values(self->given, "case");
    bool *is_used = ls_arena_zeroed(&self->given->arena, self->given->uses.count, sizeof *is_used);
    for (size_t i = 0; i < self->all.cases.count; i++) {
        bool is_chosen = !*selectors;
        for (size_t j = 0; selectors[j]; j++)
            if (suite_case_matches(&self->all.cases.items[i], selectors[j])) is_chosen = is_used[j] = true;
        if (is_chosen) *LIST_ADD(&self->chosen) = &self->all.cases.items[i];
    }
    for (size_t j = 0; selectors[j]; j++)
        if (!is_used[j]) return problem("there is no case or group %s; --list shows them", selectors[j]);
    return self->chosen.count || problem("there are no template cases; name a suite");
}

static int list_cases(const plan *self) {
    ls_buffer out = harness_buffer();
    for (size_t i = 0; i < self->chosen.count; i++) {
        ls_display_append(&out, ls_text_of(self->chosen.items[i]->id));
        ls_buffer_append_byte(&out, '\n');
    }
    ls_buffer_format(&out, "%zu case%s\n", self->chosen.count, self->chosen.count == 1 ? "" : "s");
    return print(&out) ? EXIT_CLEAN : EXIT_SETUP;
}

static int update_files(plan *self, side *source, const char *name, ls_buffer *out, size_t *written) {
    int status = EXIT_CLEAN;
    for (size_t i = 0; i < self->chosen.count && status != EXIT_SETUP; i++) {
        ls_arena scratch = harness_arena();
        update_result result = update_case(source, self->chosen.items[i], name, &scratch);
        ls_arena_free(&scratch);
        if (result >= UPDATE_REFUSED) status = result == UPDATE_REFUSED ? EXIT_FOUND : EXIT_SETUP;
        if (result != UPDATE_WRITTEN) continue;
        ls_display_append(out, ls_text_of(self->chosen.items[i]->source));
        ls_buffer_format(out, "/%s\n", name);
        ++*written;
    }
    return status;
}

// The kinds go in the order in which each decides whether a case has the next.
static int update_cases(plan *self) {
    static const char *const order[] = {"html", "error", "ast", "tokens", "format"};
    const char *const *wanted = flag_values(self->given, "update");
    for (const char *const *kind = wanted; *kind; kind++) {
        if (update_file_of_kind(*kind)) continue;
        usage_problem(self->given, "--update takes ast, html, error, tokens or format, not '%s'", *kind);
        return EXIT_SETUP;
    }
    if (self->entrants.count > 1) {
        usage_problem(self->given, "--update takes its answers from one --impl");
        return EXIT_SETUP;
    }
    side *source = side_open(self->entrants.items[0].name, &self->side);
    if (!source) return EXIT_SETUP;
    source->is_quiet = true;
    ls_buffer out = harness_buffer();
    size_t written = 0;
    int status = EXIT_CLEAN;
    for (size_t i = 0; i < LS_COUNT(order) && status != EXIT_SETUP; i++) {
        const char *const *kind = wanted;
        while (*kind && strcmp(*kind, order[i]) != 0) kind++;
        int ending =
            *kind ? update_files(self, source, update_file_of_kind(*kind), &out, &written) : EXIT_CLEAN;
        if (ending > status) status = ending;
    }
    side_close(source);
    ls_buffer_format(&out, "%zu file%s written.\n", written, written == 1 ? "" : "s");
    return print(&out) ? status : EXIT_SETUP;
}

// Appends what is wrong with the suite, and returns whether it is sound. Only the cases that can run stay.
static bool audit_suite(plan *self, ls_buffer *out) {
    ls_arena *arena = &self->given->arena;
    bool is_partial = flag_given(self->given, "partial");
    ls_table seen = {0};
    size_t faults = 0;
    size_t kept = 0;
    for (size_t i = 0; i < self->chosen.count; i++) {
        suite_case *each = self->chosen.items[i];
        const char *place = each->kind == CASE_DIRECTORY
                                ? each->source
                                : arena_format(arena, "%s: %s", each->source, each->id);
        const char *fault = names_add(&seen, place, arena) ? audit_case(each, is_partial, arena)
                                                           : "an earlier case has this name";
        if (!each->fault) self->chosen.items[kept++] = each;
        if (!fault) continue;
        ls_display_append(out, ls_text_of(arena_format(arena, "%s: %s", place, fault)));
        ls_buffer_append_byte(out, '\n');
        faults++;
    }
    if (faults)
        ls_buffer_format(out, "The suite is faulty in %zu of %zu cases.%s\n", faults, self->chosen.count,
                         is_partial ? "" : " --partial accepts missing files.");
    self->chosen.count = kept;

    bool must_cover = flag_given(self->given, "require-coverage");
    bool is_whole = !flag_given(self->given, "case") && !is_partial;
    bool covers =
        !(must_cover || is_whole || flag_given(self->given, "check")) || audit_coverage(&self->all, out);
    return faults == 0 && (covers || !must_cover);
}

static int judge(plan *self) {
    ls_buffer audit = harness_buffer();
    runner_ending ending = audit_suite(self, &audit) ? RUNNER_PASSED : RUNNER_FAILED;
    if (!flag_given(self->given, "check") && self->chosen.count) {
        runner_ending ran = runner_run(&(runner_setup){self->side, self->entrants.items, self->entrants.count,
                                                       (const suite_case *const *)self->chosen.items,
                                                       self->chosen.count, flag_given(self->given, "quiet")});
        if (ran > ending) ending = ran;
    }
    if (!print(&audit) || ending == RUNNER_BROKE_OFF) return EXIT_SETUP;
    return ending == RUNNER_PASSED ? EXIT_CLEAN : EXIT_FOUND;
}

static int run(arguments *given) {
    plan self = {given, .all = suite_make()};
    int status = EXIT_SETUP;
    catch_interrupts();
    if (flag_given(given, "list") + flag_given(given, "check") + flag_given(given, "update") > 1) {
        usage_problem(given, "choose one of --list, --check and --update");
    } else if (choose_entrants(&self) && choose_cases(&self)) {
        status = flag_given(given, "list")     ? list_cases(&self)
                 : flag_given(given, "update") ? update_cases(&self)
                                               : judge(&self);
    }
    free((void *)self.chosen.items);
    free(self.entrants.items);
    suite_free(&self.all);
    return status;
}

const command conform_command = {
    .name = "conform",
    .usage = "[SUITE...] [OPTION...]",
    .summary = "Run template conformance cases against implementations",
    .details =
        "A SUITE is a folder of case directories, filesystem cases and expression vectors, or any part\n"
        "of one. Without it, Lockstep's own cases and those in ./corpora/template. The exit status is 1\n"
        "unless the suite is sound and every implementation passes every case.\n",
    .examples = "lockstep conform --impl contract:./my-template\n"
                "lockstep conform tests/ --impl c --impl 'php=contract:php bin/template.php' --quiet\n"
                "lockstep conform --case loop/meta --update ast --update tokens\n",
    .flags = (const flag[]){{"impl", "[LABEL=]X...", "c or contract:COMMAND; may be repeated (c)", 0},
                            {"case", "GROUP[/NAME]...", "Only this group or case; may be repeated", 0},
                            {"list", NULL, "Print the ids of the cases, and run nothing", 0},
                            {"check", NULL, "Check the suite itself, and run nothing", 0},
                            {"update", "KIND...",
                             "Write the expected ast, html, error, tokens or format; may be repeated", 0},
                            {"partial", NULL, "Accept cases that lack files, and compare what they have", 0},
                            {"require-coverage", NULL,
                             "Fail if a rule, a function or an error code has no case", 0},
                            {"quiet", NULL, "Show only the cases that fail", 'q'},
                            {"jobs", "N", "How many cases run at once (one for each core)", 0},
                            {"timeout", "SECONDS", "How long one run of a command may take (10)", 0},
                            {0}},
    .run = run,
};
