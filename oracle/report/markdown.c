// A finding as an issue, and the report as a GitHub job summary.
#include "base/display.h"
#include "model/log_commands.h"
#include "os/console.h"
#include "report/excerpt.h"
#include "report/label.h"
#include "report/text.h"
#include "report/votes.h"

// GitHub drops a step's summary that is over 1 MiB.
enum { MAX_SUMMARY_BYTES = 900 << 10, MAX_SUMMARY_FINDINGS = 50, VOTE_BYTES = 80 };

static void append_side(const report_pair *sides, int index, ls_buffer *out) {
    text_append_code_span(out, sides->labels[index]);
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

static void append_vote(const report_finding *each, ls_buffer *text, ls_arena *arena) {
    const ballot *votes = &each->found->votes;
    for (size_t i = 0; i < votes->party_count; i++) {
        ls_display_append(text, ls_text_of(each->parties[i]));
        ls_buffer_append_string(text, ": ");
        ls_buffer_append_text(text, votes_brief_answer(&votes->parties[i].given, VOTE_BYTES, arena));
        ls_buffer_append_byte(text, '\n');
    }
}

static bool append_neighbours(const report_finding *each, ls_buffer *out, ls_buffer *text, ls_arena *arena) {
    const finding *found = each->found;
    bool has_spelled = false;
    if (found->nearest.data) {
        ls_buffer_append_string(out, "They agree on this input");
        excerpt part = excerpt_of(found->nearest);
        excerpt_append_plain(&part, text);
        has_spelled |= append_block(out, text);
    }
    if (votes_mark(found)) {
        ls_buffer_append_string(out, "Who sides with whom");
        append_vote(each, text, arena);
        has_spelled |= append_block(out, text);
    }
    return has_spelled;
}

static void append_command(const report_finding *each, ls_buffer *out) {
    ls_buffer_append_string(out, "To reproduce it with Lockstep:\n\n");
    text_append_code_block(out, "sh", ls_text_of(each->command));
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
    has_spelled |= append_neighbours(each, out, &text, &arena);
    if (has_spelled)
        ls_buffer_append_string(
            out,
            "`\\r` and `<U+001B>` stand for such characters, and `<FF>` for a byte that is not UTF-8.\n\n");
    if (finding_is_lapse(each->found)) ls_buffer_format(out, "%s\n\n", report_explain_lapse(each, &arena));
    if (!each->found->is_confirmed)
        ls_buffer_append_string(
            out,
            "Not confirmed: Lockstep's own engine stood in for one side while the input was reduced.\n\n");
    ls_buffer_free(&text);
    ls_arena_free(&arena);
}

// A user's language is a path, and a command line is full of them.
static bool runs_elsewhere(const finding *found) {
    for (size_t i = 0; i < found->votes.party_count; i++)
        for (size_t k = 0; k < found->votes.parties[i].count; k++)
            if (is_command_line(found->votes.parties[i].names[k])) return false;
    return !found->lang->path && !is_command_line(found->names[IMPL]) &&
           !is_command_line(found->names[AGAINST]);
}

void report_append_issue(const report_pair *sides, const report_finding *each, bool stays_here,
                         ls_buffer *out) {
    const finding *found = each->found;
    ls_buffer_append_string(out, "### ");
    if (found->title) {
        text_append_title_markdown(out, found->title);
        ls_buffer_append_string(out, "\n\n");
    }
    text_append_code_span(out, sides->labels[IMPL]);
    ls_buffer_append_string(out, " and ");
    text_append_code_span(out, sides->labels[AGAINST]);
    ls_buffer_format(out, " disagree on one %s input: %s%s\n\n", sides->lang->name,
                     report_explain_class(found->minimal.outcome), found->title ? "." : "");
    append_finding(sides, each, out);
    if (stays_here || runs_elsewhere(found)) {
        append_command(each, out);
        ls_buffer_append_byte(out, '\n');
    }
    ls_buffer_format(out, "Found by differential testing with Lockstep, as `%s`.\n", found->id);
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
    ls_buffer_append_string(out, "</code>: ");
    text_append_title_markup(out, report_title(each->found));
    const char *mark =
        each->found->state == FINDING_FIXED ? report_explain_fixed(each->found) : votes_mark(each->found);
    if (mark) ls_buffer_format(out, " (%s)", mark);
    ls_buffer_append_string(out, "</summary>\n\n");
    append_finding(sides, each, out);
    append_command(each, out);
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
    size_t total = 0;
    for (int stands = STANDING_ALONE; stands <= STANDING_OUTVOTED; stands++) {
        for (const report_pair *sides = self->pairs.items; sides != LIST_END(&self->pairs); sides++) {
            for (const report_finding *each = sides->findings.items; each != LIST_END(&sides->findings);
                 each++) {
                if (each->found->state == FINDING_KNOWN || each->leader ||
                    (int)ballot_standing(&each->found->votes) != stands)
                    continue;
                total++;
                shown += shown < MAX_SUMMARY_FINDINGS && append_details(sides, each, out);
            }
        }
    }
    if (total > shown) ls_buffer_format(out, "\nThe HTML report has %s more.\n", grouped(total - shown).text);
    ls_arena_free(&arena);
}
