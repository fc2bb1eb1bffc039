// lockstep show: all that a run knows of one finding.
#include "report/show.h"

#include "base/display.h"
#include "cli/lockstep/command.h"
#include "model/text.h"
#include "store/stored.h"

enum { DEFAULT_INPUTS = 20, INPUT_BYTES = 200 };

static void append_line(ls_buffer *out, const char *label, lockstep_text text) {
    ls_buffer_format(out, "    %s", label);
    ls_display_append(out, text.length ? text : LS_TEXT("(empty)"));
    ls_buffer_append_byte(out, '\n');
}

static void append_patterns(ls_buffer *out, const finding *found, ls_arena *arena) {
    if (found->pattern_count) ls_buffer_append_string(out, "\n  Patterns:\n");
    for (size_t i = 0; i < found->pattern_count; i++)
        append_line(out, "", pattern_text(&found->patterns[i], arena));
    if (found->nearest.data) {
        ls_buffer_append_string(out, "\n  The sides agree on:\n");
        append_line(out, "", found->nearest);
    }
    if (found->reason) {
        ls_buffer_append_string(out, "\n  Accepted because:\n");
        append_line(out, "", ls_text_of(found->reason));
    }
}

static bool lists_finding(const cJSON *line, const finding *found) {
    const char *impl = json_member_string(line, "impl");
    const cJSON *ids = json_member(line, "findings");
    if (language_read(line) != found->lang || !impl || strcmp(impl, found->identities[IMPL]) != 0)
        return false;
    for (const cJSON *id = ids ? ids->child : NULL; id; id = id->next)
        if (cJSON_IsString(id) && strcmp(id->valuestring, found->id) == 0) return true;
    return false;
}

static void append_input(ls_buffer *out, const input_example *shown) {
    ls_buffer_append_string(out, "    ");
    if (shown->file) ls_display_append(out, ls_text_of(shown->file));
    if (shown->file && shown->line) ls_buffer_format(out, ":%zu", shown->line);
    if (shown->file) ls_buffer_append_string(out, ": ");
    lockstep_text head = text_head(shown->input, INPUT_BYTES);
    ls_display_append(out, head);
    ls_buffer_append_string(out, head.length < shown->input.length ? "...\n" : "\n");
}

// A findings.json that has come alone still has a few examples.
static void append_inputs(ls_buffer *out, const finding *found, lockstep_text lines, uint64_t most) {
    ls_arena arena = harness_arena();
    uint64_t shown = 0;
    if (found->count && !finding_is_lapse(found))
        ls_buffer_format(out, "\n  It stands for %s input%s:\n", grouped(found->count).text,
                         found->count > 1 ? "s" : "");
    for (size_t start = 0, end = 0; start < lines.length && shown < most;
         start = end + 1, ls_arena_reset(&arena)) {
        end = ls_text_find(lines, start, LS_TEXT("\n"));
        lockstep_text text = ls_text_slice(lines, start, end);
        const cJSON *line = ls_text_holds(text, ls_text_of(found->id)) ? json_parse_in(&arena, text) : NULL;
        request asked = {0};
        if (!cJSON_IsObject(line) || !lists_finding(line, found)) continue;
        if (request_read(line, &arena, &asked)) asked.input = LS_TEXT("");
        append_input(out, &(input_example){asked.input, stored_string(line, "file", &arena),
                                           stored_count(line, "line")});
        shown++;
    }
    for (size_t i = 0, listed = shown; !listed && i < found->example_count && shown < most; i++, shown++)
        append_input(out, &found->examples[i]);
    if (!shown && found->original.length)
        append_input(out, &(input_example){found->original, found->minimal.file, found->minimal.line});
    if (shown && shown < found->count)
        ls_buffer_format(out, "    ... and %s more%s\n", grouped(found->count - shown).text,
                         shown == most ? "; --inputs N shows more" : "");
    ls_arena_free(&arena);
}

static int run(arguments *given) {
    uint64_t most = DEFAULT_INPUTS;
    if ((given->word_count != 2 &&
         !usage_problem(given, "name the folder that holds findings.json, and one id")) ||
        !flag_count(given, "inputs", 1, UINT64_MAX, &most))
        return EXIT_SETUP;
    results found = results_make();
    ls_buffer out = harness_buffer();
    bool is_well = results_read(given->words[0], &found) && results_read_companions(given->words[0], &found);
    for (const finding *next = found.findings.items; is_well && next < LIST_END(&found.findings); next++) {
        if (strcmp(next->id, given->words[1]) != 0) continue;
        if (out.length) ls_buffer_append_byte(&out, '\n');
        show_finding(&out, next);
        append_patterns(&out, next, &given->arena);
        append_inputs(&out, next, ls_buffer_text(&found.findings.inputs), most);
    }
    if (is_well && !out.length) is_well = problem("%s has no finding %s", given->words[0], given->words[1]);
    results_free(&found);
    return print(&out) && is_well ? EXIT_CLEAN : EXIT_SETUP;
}

const command show_command = {
    .name = "show",
    .usage = "DIR ID [--inputs N]",
    .summary = "Show one finding, with its patterns and the inputs that it stands for",
    .examples = "lockstep show lockstep-out/diff expr-4a0755\n",
    .flags = (const flag[]){{"inputs", "N", "How many of its inputs to list (20)", 0}, {0}},
    .run = run,
};
