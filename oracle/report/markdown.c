// A finding as an issue, and the report as a GitHub job summary.
#include "base/display.h"
#include "model/log_commands.h"
#include "os/console.h"
#include "report/excerpt.h"
#include "report/text.h"

// GitHub drops a step's summary that is over 1 MiB.
enum { MAX_SUMMARY_BYTES = 900 << 10, MAX_SUMMARY_FINDINGS = 50 };

static void append_side(const report_pair *sides, int index, ls_buffer *out) {
    text_append_code_span(out, sides->names[index]);
    if (!sides->versions[index]) return;
    ls_buffer_append_string(out, " (");
    text_append_code_span(out, sides->versions[index]);
    ls_buffer_append_byte(out, ')');
}

// Empties `text` into a block. Returns whether something in it was spelled out.
static bool append_block(ls_buffer *out, ls_buffer *text) {
    ls_buffer shown = harness_buffer();
    ls_display_append_lines(&shown, ls_buffer_text(text));
    log_commands_escape(&shown, "<U+003A>", "<U+005B>");
    bool has_spelled = shown.length > text->length;
    ls_buffer_append_string(out, ":\n\n");
    text_append_code_block(out, "text", ls_buffer_text(&shown));
    ls_buffer_append_byte(out, '\n');
    ls_buffer_free(&shown);
    ls_buffer_clear(text);
    return has_spelled;
}

static void append_finding(const report_pair *sides, const report_finding *each, ls_buffer *out) {
    ls_arena arena = harness_arena();
    ls_buffer text = harness_buffer();
    bool has_spelled = false;
    size_t count = 0;
    const request_file *parts = report_parts(&each->found->minimal.asked, &arena, &count);
    for (size_t i = 0; i < count; i++) {
        ls_buffer_append_string(out, i == 0 ? "Input" : "With ");
        if (i > 0) text_append_code_span(out, parts[i].name);
        excerpt part = excerpt_of(parts[i].text);
        excerpt_append_plain(&part, &text);
        has_spelled |= append_block(out, &text);
    }
    answer_row rows[MAX_ANSWER_ROWS];
    count = answer_rows(sides, each->found, rows);
    for (int i = IMPL; i <= AGAINST; i++) {
        append_side(sides, i, out);
        ls_buffer_append_string(out, " gives");
        answer_rows_append_plain(rows, count, i, &text);
        has_spelled |= append_block(out, &text);
    }
    if (has_spelled)
        ls_buffer_append_string(
            out,
            "`\\r` and `<U+001B>` stand for such characters, and `<FF>` for a byte that is not UTF-8.\n\n");
    if (finding_is_lapse(each->found)) ls_buffer_format(out, "%s\n\n", report_explain_lapse(each, &arena));
    if (!each->found->is_confirmed)
        ls_buffer_append_string(
            out,
            "Not confirmed: Lockstep's own engine stood in for one side while the input was reduced.\n\n");
    ls_buffer_append_string(out, "To reproduce it with Lockstep:\n\n");
    text_append_code_block(out, "sh", ls_text_of(each->command));
    ls_buffer_free(&text);
    ls_arena_free(&arena);
}

void report_append_issue(const report_pair *sides, const report_finding *each, ls_buffer *out) {
    ls_buffer_append_string(out, "### ");
    text_append_code_span(out, sides->names[IMPL]);
    ls_buffer_append_string(out, " and ");
    text_append_code_span(out, sides->names[AGAINST]);
    ls_buffer_format(out, " disagree on one %s input: %s\n\n", sides->lang->name,
                     report_explain_class(each->found->minimal.outcome));
    append_finding(sides, each, out);
    ls_buffer_format(out, "\nFound by differential testing, as `%s`.\n", each->found->id);
}

static void append_table(const report *self, ls_buffer *out, ls_arena *arena) {
    bool has_open = self->states[STATE_OPEN] > 0;
    ls_buffer_format(
        out,
        "| Language | Implementation | Against | Compared | Agreement | Skipped | New | Known | Fixed |%s\n"
        "| --- | --- | --- | ---: | ---: | ---: | ---: | ---: | ---: |%s\n",
        has_open ? " Open |" : "", has_open ? " ---: |" : "");
    for (const report_pair *sides = self->pairs.items; sides != LIST_END(&self->pairs); sides++) {
        const char *cells[] = {report_subject(sides, arena), sides->names[IMPL], sides->names[AGAINST]};
        for (size_t i = 0; i < LS_COUNT(cells); i++) {
            ls_buffer_append_string(out, "| ");
            text_append_code_span(out, cells[i]);
            ls_buffer_append_byte(out, ' ');
        }
        ls_buffer_format(out, "| %s | %s | %s ", grouped(tally_compared(&sides->counts)).text,
                         report_agreement(&sides->counts, arena), report_uncompared(&sides->counts, arena));
        for (size_t state = 0; state < (has_open ? STATE_COUNT : STATE_OPEN); state++)
            ls_buffer_format(out, "| %s ", grouped(sides->states[state]).text);
        ls_buffer_append_string(out, "|\n");
    }
    if (self->counts.relaxed)
        ls_buffer_format(
            out,
            "\nOf those compared, %s agreed only under a relaxed rule, which is not counted as agreement.\n",
            grouped(self->counts.relaxed).text);
}

// Returns whether it fitted.
static bool append_details(const report_pair *sides, const report_finding *each, ls_buffer *out) {
    size_t start = out->length;
    ls_buffer_format(out, "\n<details><summary><b>%s</b> <code>%s</code> <code>",
                     report_state_name(report_state_of(each->found)), each->found->id);
    text_append_markup(out, sides->names[IMPL]);
    ls_buffer_format(out, "</code>: %s</summary>\n\n",
                     each->found->state == FINDING_FIXED
                         ? report_explain_fixed(each->found)
                         : report_explain_class(each->found->minimal.outcome));
    append_finding(sides, each, out);
    ls_buffer_append_string(out, "\n</details>\n");
    if (out->length <= MAX_SUMMARY_BYTES) return true;
    out->length = start;
    return false;
}

void report_append_summary(const report *self, ls_buffer *out) {
    ls_arena arena = harness_arena();
    ls_buffer_format(out, "## Lockstep: %s\n\n", report_headline(self, &arena));
    if (self->title) {
        text_append_code_span(out, self->title);
        ls_buffer_append_string(out, "\n\n");
    }
    if (self->was_interrupted) ls_buffer_append_string(out, "At least one run stopped early.\n\n");
    for (size_t i = 0; i < self->shortfalls.count; i++) {
        ls_buffer_append_string(out, "Incomplete: ");
        text_append_code_span(out, self->shortfalls.items[i]);
        ls_buffer_append_string(out, "\n\n");
    }
    append_table(self, out, &arena);
    size_t shown = 0;
    for (const report_pair *sides = self->pairs.items; sides != LIST_END(&self->pairs); sides++)
        for (size_t i = 0; i < sides->findings.count && shown < MAX_SUMMARY_FINDINGS; i++)
            if (sides->findings.items[i].found->state != FINDING_KNOWN)
                shown += append_details(sides, &sides->findings.items[i], out);
    size_t total = self->states[FINDING_NEW] + self->states[STATE_OPEN] + self->states[FINDING_FIXED];
    if (total > shown) ls_buffer_format(out, "\nThe HTML report has %s more.\n", grouped(total - shown).text);
    ls_arena_free(&arena);
}
