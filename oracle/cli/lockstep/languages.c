// lockstep languages: what the descriptors declare.
#include "cli/lockstep/sides.h"
#include "os/table.h"

static void append_json(ls_buffer *out) {
    json_writer writer = {.out = out, .indented_depth = 2};
    json_open(&writer, NULL, '[');
    for (const language *const *row = languages; *row; row++) {
        json_open(&writer, NULL, '{');
        json_write_string(&writer, "name", (*row)->name);
        json_write_string(&writer, "file_ending", (*row)->file_ending);
        json_write_string(&writer, "reference", (*row)->reference);
        json_write_string(&writer, "next_reference", (*row)->next_reference);
        json_open(&writer, "ops", '[');
        for (const char *const *op = (*row)->ops; op && *op; op++) json_write_string(&writer, NULL, *op);
        json_close(&writer, ']');
        json_close(&writer, '}');
    }
    json_close(&writer, ']');
    ls_buffer_append_byte(out, '\n');
}

static void append_table(ls_buffer *out) {
    static const char *const headings[] = {"language", "files", "reference", "ops"};
    table rows = table_make(LS_COUNT(headings));
    for (size_t i = 0; i < LS_COUNT(headings); i++) table_cell(&rows, "%s", headings[i]);
    for (const language *const *row = languages; *row; row++) {
        table_cell(&rows, "%s", (*row)->name);
        table_cell(&rows, "*%s", (*row)->file_ending);
        table_cell(&rows, "%s", (*row)->reference);
        ls_buffer ops = harness_buffer();
        for (const char *const *op = (*row)->ops; op && *op; op++)
            ls_buffer_format(&ops, "%s%s", ops.length ? " " : "", *op);
        table_text(&rows, arena_take(&rows.arena, &ops));
    }
    table_finish(&rows, out);
}

static int run(arguments *given) {
    if (given->word_count && !usage_problem(given, "unexpected '%s'", given->words[0])) return EXIT_SETUP;
    ls_buffer out = harness_buffer();
    (flag_given(given, "json") ? append_json : append_table)(&out);
    return print(&out) ? EXIT_CLEAN : EXIT_SETUP;
}

const command languages_command = {
    .name = "languages",
    .usage = "[--json]",
    .summary = "List the languages, their references and their ops",
    .examples = "lockstep languages\n",
    .flags = (const flag[]){FLAG_JSON, {0}},
    .run = run,
};
