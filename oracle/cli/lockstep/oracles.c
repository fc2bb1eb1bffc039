// lockstep oracles: the implementations that can be named, and which of them are ready.
#include "base/display.h"
#include "cli/lockstep/sides.h"
#include "os/clock.h"
#include "os/table.h"
#include "sides/adapters.h"
#include "sides/check.h"
#include "store/paths.h"
#include "store/recording.h"

#include <stdlib.h>
#include <unistd.h>

static const char other_forms[] =
    "Other forms:\n"
    "  c, c-next         Lockstep's own engines\n"
    "  NAME              An implementation in the project's lockstep.json\n"
    "  recorded:NAME     An oracle's recorded answers\n"
    "  exec:COMMAND      A program that speaks the protocol\n"
    "  cli:COMMAND       Any command, run once for each case; {file} is the input\n"
    "  contract:COMMAND  A template command that keeps upstream's contract\n"
    "  spec              The template cases that are derived from the specification\n";

static bool is_recorded(const adapter *declared, const char *name, ls_arena *arena) {
    const language *lang = language_named(name);
    return lang && *paths_in_corpora(lang, recording_name(declared->name, LS_TEXT(""), arena), arena);
}

static void write_json(const adapter *declared, json_writer *writer, ls_arena *arena) {
    json_open(writer, NULL, '{');
    json_write_string(writer, "name", declared->name);
    json_write_string(writer, "description", declared->description);
    json_write_bool(writer, "installed", declared->is_installed);
    json_write_string(writer, "install", declared->install);
    for (int only_recorded = 0; only_recorded < 2; only_recorded++) {
        json_open(writer, only_recorded ? "recorded" : "languages", '[');
        for (const char *const *lang = declared->languages; *lang; lang++)
            if (!only_recorded || is_recorded(declared, *lang, arena)) json_write_string(writer, NULL, *lang);
        json_close(writer, ']');
    }
    json_close(writer, '}');
}

static void add_row(const adapter *declared, table *rows) {
    const char *names = "";
    bool has_recording = false;
    for (const char *const *lang = declared->languages; *lang; lang++) {
        names = arena_format(&rows->arena, "%s%s%s", names, *names ? " " : "", *lang);
        has_recording |= is_recorded(declared, *lang, &rows->arena);
    }
    const char *cells[] = {declared->name, names, declared->is_installed ? "ready" : "not installed",
                           has_recording ? "yes" : "no", declared->description};
    for (size_t i = 0; i < LS_COUNT(cells); i++) table_text(rows, ls_text_of(cells[i]));
}

static void append_list(ls_buffer *out, const adapter *all, size_t count) {
    static const char *const headings[] = {"name", "languages", "live", "recorded", ""};
    table rows = table_make(LS_COUNT(headings));
    for (size_t i = 0; i < LS_COUNT(headings); i++) table_text(&rows, ls_text_of(headings[i]));
    for (size_t i = 0; i < count; i++) add_row(&all[i], &rows);
    table_finish(&rows, out);
    const char *heading = "\nTo get the rest:\n";
    for (size_t i = 0; i < count; i++) {
        if (all[i].is_installed) continue;
        ls_buffer_format(out, "%s  %s: %s\n", heading, all[i].name, all[i].install);
        heading = "";
    }
    ls_buffer_format(out, "\n%s", other_forms);
}

static int list(arguments *given) {
    ls_arena *arena = &given->arena;
    const char *const *names = adapter_names(arena);
    size_t count = 0;
    while (names[count]) count++;
    adapter *all = ls_arena_array(arena, count, sizeof *all);
    for (size_t i = 0; i < count; i++)
        if (!adapter_find(names[i], arena, &all[i])) return EXIT_SETUP;

    ls_buffer out = harness_buffer();
    if (flag_given(given, "json")) {
        json_writer writer = {.out = &out, .indented_depth = 2};
        json_open(&writer, NULL, '[');
        for (size_t i = 0; i < count; i++) write_json(&all[i], &writer, arena);
        json_close(&writer, ']');
        ls_buffer_append_byte(&out, '\n');
    } else {
        append_list(&out, all, count);
    }
    return print(&out) ? EXIT_CLEAN : EXIT_SETUP;
}

// Becomes the script that `make oracles` runs.
static int install(arguments *given) {
    ls_arena *arena = &given->arena;
    const char **words = ls_arena_zeroed(arena, given->word_count + 2, sizeof *words);
    words[0] = arena_format(arena, "%s/tools/oracles", path_of_data(arena));
    for (size_t i = 0; i < given->word_count; i++) words[i + 1] = given->words[i];
    if (setenv("LOCKSTEP_ORACLES", path_of_oracles(arena), true) == 0) execv(words[0], (char *const *)words);
    file_problem("run", words[0]);
    return EXIT_SETUP;
}

static void append_check(ls_buffer *out, const check_report *report, size_t broken) {
    for (size_t i = 0; i < report->rules.count; i++) {
        const checked_rule *checked = &report->rules.items[i];
        ls_buffer_format(out, "%s  %s\n", checked->fault ? "FAIL" : "ok  ", checked->rule);
        if (!checked->fault) continue;
        ls_buffer_append_string(out, "      ");
        ls_display_append(out, ls_text_of(checked->fault));
        ls_buffer_format(out, "\n      %s\n", checked->advice);
    }
    if (broken) {
        ls_buffer_format(out, "\nIt breaks %zu rule%s%s.\n", broken, broken == 1 ? "" : "s",
                         report->is_cut_short ? ", and the rest could not be tested" : "");
    } else {
        ls_buffer_append_string(out, "\nIt keeps the protocol. `lockstep diff` compares its answers.\n");
    }
}

static void append_check_json(ls_buffer *out, const check_report *report) {
    json_writer writer = {.out = out, .indented_depth = 2};
    json_open(&writer, NULL, '{');
    json_write_bool(&writer, "complete", !report->is_cut_short);
    json_open(&writer, "rules", '[');
    for (size_t i = 0; i < report->rules.count; i++) {
        const checked_rule *checked = &report->rules.items[i];
        json_open(&writer, NULL, '{');
        json_write_string(&writer, "rule", checked->rule);
        json_write_bool(&writer, "kept", !checked->fault);
        if (checked->fault) {
            json_write_string(&writer, "fault", checked->fault);
            json_write_string(&writer, "advice", checked->advice);
        }
        json_close(&writer, '}');
    }
    json_close(&writer, ']');
    json_close(&writer, '}');
    ls_buffer_append_byte(out, '\n');
}

static int print_check(const arguments *given, const check_report *report) {
    size_t broken = 0;
    for (size_t i = 0; i < report->rules.count; i++) broken += report->rules.items[i].fault != NULL;
    ls_buffer out = harness_buffer();
    if (flag_given(given, "json")) {
        append_check_json(&out, report);
    } else {
        append_check(&out, report, broken);
    }
    if (!print(&out)) return EXIT_SETUP;
    if (broken && report->log.length) {
        note("its stderr:");
        note_log(report->log);
    }
    return broken ? EXIT_FOUND : EXIT_CLEAN;
}

static int check(arguments *given) {
    double timeout = SIDE_DEFAULT_TIMEOUT;
    if (!flag_seconds(given, "timeout", &timeout)) return EXIT_SETUP;
    const char *named = flag_value(given, "lang", NULL);
    const language *only = named ? language_of_word(given, named) : NULL;
    if (named && !only) return EXIT_SETUP;
    catch_interrupts();
    check_report report;
    int status = check_adapter(flag_value(given, "check", NULL), only, timeout, &given->arena, &report)
                     ? print_check(given, &report)
                     : EXIT_SETUP;
    free(report.rules.items);
    return status;
}

static int run(arguments *given) {
    if (flag_given(given, "install")) return install(given);
    if (given->word_count && !usage_problem(given, "only --install takes names")) return EXIT_SETUP;
    return flag_given(given, "check") ? check(given) : list(given);
}

const command oracles_command = {
    .name = "oracles",
    .usage = "[OPTION...] [NAME...]",
    .summary = "Say which live oracles are ready, and how to get the rest",
    .examples = "lockstep oracles\nlockstep oracles --install js go-jsonnet\n"
                "lockstep oracles --check 'exec:python3 adapter.py'\n",
    .flags =
        (const flag[]){
            {"install", NULL, "Install the adapters NAME, or each usual one whose toolchain is here", 0},
            {"check", "X", "Test a named adapter or exec:COMMAND against the protocol", 0},
            {"lang", "LANG", "The language for --check, such as ./my.abnf (the built-in ones)", 0},
            {"timeout", "SECONDS", "How long --check waits for one reply (10)", 0},
            FLAG_JSON,
            {0}},
    .run = run,
};
