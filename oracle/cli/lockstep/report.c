// lockstep report: findings as an HTML page, a job summary and JUnit XML.
#include "report/report.h"

#include "cli/lockstep/command.h"
#include "os/files.h"
#include "store/paths.h"

// A form goes where its flag says. All go into the folder, unless only some were asked for.
static bool write_forms(arguments *given, const report *merged) {
    bool wants_all = true;
    for (const report_form *form = report_forms; form->name; form++)
        wants_all &= !flag_given(given, form->name);
    const char *folder = flag_value(given, "out", wants_all ? OUT_FOLDER "/report" : NULL);
    for (const report_form *form = report_forms; form->name; form++) {
        const char *path = flag_value(
            given, form->name, folder ? arena_format(&given->arena, "%s/%s", folder, form->file) : NULL);
        if (!path) continue;
        lockstep_text text = report_text(merged, form, &given->arena);
        if (strcmp(path, "-") == 0) {
            ls_buffer out = harness_buffer();
            ls_buffer_append_text(&out, text);
            if (!print(&out)) return false;
        } else {
            if (!write_file(path, text)) return false;
            note("wrote %s", path);
        }
    }
    return true;
}

static int run(arguments *given) {
    report merged = report_make(flag_value(given, "title", NULL));
    bool is_done = given->word_count ||
                   usage_problem(given, "name a folder that `lockstep diff` or `lockstep hunt` wrote");
    for (size_t i = 0; i < given->word_count && is_done; i++) is_done = report_add(&merged, given->words[i]);
    if (is_done) {
        report_merge(&merged);
        is_done = write_forms(given, &merged);
    }
    report_free(&merged);
    return is_done ? EXIT_CLEAN : EXIT_SETUP;
}

const command report_command = {
    .name = "report",
    .usage = "DIR... [OPTION...]",
    .summary = "Write findings as an HTML page, a GitHub job summary and JUnit XML",
    .details =
        "A DIR holds a findings.json, or folders that do; all are merged. A FILE of - is stdout. The exit\n"
        "status is 0 once the report is written, whatever it says.\n",
    .examples = "lockstep report lockstep-out\n"
                "lockstep report shards/ --title 'Nightly' --out site\n"
                "lockstep report lockstep-out/diff --markdown - >> \"$GITHUB_STEP_SUMMARY\"\n",
    .flags =
        (const flag[]){
            {"out", "DIR", "Where report.html, summary.md and junit.xml go (lockstep-out/report)", 0},
            {"html", "FILE", "Write the page here; without --out, only the forms named are written", 0},
            {"markdown", "FILE", "Write the job summary here", 0},
            {"junit", "FILE", "Write the JUnit XML here", 0},
            {"title", "TEXT", "What the report is of", 0},
            {0}},
    .run = run,
};
