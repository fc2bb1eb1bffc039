// One finding on the page.
#include "os/console.h"
#include "report/excerpt.h"
#include "report/page.h"
#include "report/text.h"
#include "report/votes.h"

enum { VOTE_BYTES = 200 };

const char *page_anchor(const report *self, const report_pair *sides, const finding *found, ls_arena *arena) {
    return arena_format(arena, "%s-%td", found->id, sides - self->pairs.items);
}

static void append_excerpt(const excerpt *text, bool is_marked, ls_buffer *out) {
    if (!text->is_present) return;
    ls_buffer_append_string(out, "<pre>");
    if (text->before.length + text->middle.length + text->after.length == 0) {
        ls_buffer_append_string(out, "<i class=\"note\">empty</i>");
    } else {
        excerpt_append(text, out, text_append_annotated,
                       (const char *const[]){is_marked ? "<mark>" : "", is_marked ? "</mark>" : "",
                                             "<i class=\"note\">", "</i>"});
    }
    ls_buffer_append_string(out, "</pre>");
}

static void append_case_row(const char *class, const char *label, lockstep_text text, ls_buffer *out) {
    ls_buffer_format(out, "<tr class=\"%s\">", class);
    page_append_element(out, "<th scope=\"row\">", label, "</th><td colspan=\"2\">");
    excerpt part = excerpt_of(text.data ? text : LS_TEXT(""));
    append_excerpt(&part, false, out);
    ls_buffer_append_string(out, "</td></tr>\n");
}

static void append_vote(const finding *found, ls_buffer *out, ls_arena *arena) {
    for (size_t i = 0; i < found->votes.party_count; i++) {
        const party *next = &found->votes.parties[i];
        ls_buffer_format(out, "<tr class=\"party%s\"><th scope=\"row\">%s</th>", i ? "" : " first",
                         i ? "" : "vote");
        page_append_element(out, "<td colspan=\"2\">", votes_members(next, arena), ":<pre>");
        text_append_annotated(out, votes_brief_answer(&next->given, VOTE_BYTES, arena));
        ls_buffer_append_string(out, "</pre></td></tr>\n");
    }
}

static void append_case_and_answers(const report_pair *sides, const finding *found, ls_buffer *out,
                                    ls_arena *arena) {
    ls_buffer_append_string(out, "<table><col class=\"label\"><col><col>\n");
    size_t count = 0;
    const request_file *parts = report_parts(&found->minimal.asked, arena, &count);
    for (size_t i = 0; i < count; i++) append_case_row("case", parts[i].name, parts[i].text, out);
    if (found->pattern_count && found->patterns->hole_count)
        append_case_row("pattern", "pattern", pattern_text(found->patterns, arena), out);
    if (found->nearest.data) append_case_row("nearest", "they agree on", found->nearest, out);
    ls_buffer_append_string(out, "<tr><td></td>");
    for (int i = IMPL; i <= AGAINST; i++) {
        page_append_element(out, "<th scope=\"col\">", sides->names[i], " ");
        page_append_element(out, "<span class=\"note\">", sides->versions[i], "</span></th>");
    }
    ls_buffer_append_string(out, "</tr>\n");
    answer_row rows[MAX_ANSWER_ROWS];
    count = answer_rows(sides, found, rows);
    for (const answer_row *row = rows; row < rows + count; row++) {
        ls_buffer_format(out, "<tr class=\"answer\"><th scope=\"row\">%s</th>", row->name);
        for (int i = IMPL; i <= AGAINST; i++) {
            ls_buffer_append_string(out, "<td>");
            append_excerpt(&row->sides[i], row->differs, out);
            ls_buffer_append_string(out, "</td>");
        }
        ls_buffer_append_string(out, "</tr>\n");
    }
    append_vote(found, out, arena);
    ls_buffer_append_string(out, "</table>\n");
}

static void append_facts(const report_finding *each, ls_buffer *out) {
    const finding *found = each->found;
    if (found->state == FINDING_FIXED) {
        ls_buffer_append_string(out, report_explain_fixed(found));
        return;
    }
    if (report_state_of(found) == STATE_OPEN && found->first_seen) {
        ls_buffer_append_string(out, "since ");
        text_append_markup_lines(out, text_head(ls_text_of(found->first_seen), strlen("2030-01-31")));
        ls_buffer_append_string(out, " · ");
    }
    if (finding_is_lapse(found)) {
        ls_arena arena = harness_arena();
        ls_buffer_append_string(out, report_explain_lapse(each, &arena));
        ls_arena_free(&arena);
        return;
    }
    if (found->title) ls_buffer_format(out, "%s · ", report_explain_class(found->minimal.outcome));
    ls_buffer_format(out, "%s input%s", grouped(each->count).text, each->count == 1 ? "" : "s");
    if (!found->is_confirmed) ls_buffer_append_string(out, " · not confirmed by a live oracle");
    if (!found->minimal.file) return;
    page_append_element(out, " · from ", found->minimal.file, "");
    if (found->minimal.line) ls_buffer_format(out, ":%zu", found->minimal.line);
}

static void append_examples(const report_finding *each, ls_buffer *out) {
    const finding *found = each->found;
    if (!found->example_count) return;
    ls_buffer_append_string(out, "<details class=\"examples\"><summary>The inputs that it stands for");
    if (each->count > found->example_count)
        ls_buffer_format(out, ": %zu of %s", found->example_count, grouped(each->count).text);
    ls_buffer_append_string(out, "</summary><ul>");
    for (const input_example *next = found->examples; next < found->examples + found->example_count; next++) {
        page_append_element(out, "<li><span class=\"note\">", next->file, "");
        if (next->file && next->line) ls_buffer_format(out, ":%zu", next->line);
        ls_buffer_append_string(out, "</span>");
        excerpt part = excerpt_of(next->input);
        append_excerpt(&part, false, out);
        ls_buffer_append_string(out, "</li>\n");
    }
    ls_buffer_append_string(out, "</ul></details>\n");
}

static void append_ways_on(const report_pair *sides, const report_finding *each, ls_buffer *out,
                           ls_arena *arena) {
    page_append_element(out, "<pre class=\"copy command\" title=\"A click selects it all\">", each->command,
                        "</pre>\n");
    append_examples(each, out);
    ls_buffer issue = harness_buffer();
    report_append_issue(sides, each, false, &issue);
    ls_buffer_append_string(out, "<details><summary>Markdown to file upstream</summary><pre class=\"copy "
                                 "issue\" title=\"A click selects it all\">");
    text_append_markup_lines(out, arena_take(arena, &issue));
    ls_buffer_append_string(out, "</pre></details>");
}

void page_append_finding(const report *self, const report_pair *sides, const report_finding *each,
                         ls_buffer *out) {
    ls_arena arena = harness_arena();
    const finding *found = each->found;
    const char *state = report_state_name(report_state_of(found));
    const char *anchor = page_anchor(self, sides, found, &arena);
    ls_buffer_format(out, "<article class=\"card is-%s\" id=\"%s\"><h4><span class=\"badge %s\">%s</span> ",
                     state, anchor, state, state);
    text_append_title_markup(out, report_title(found));
    ls_buffer_format(out, " <a class=\"note\" href=\"#%s\">%s</a></h4>\n<p class=\"facts note\">", anchor,
                     found->id);
    if (votes_mark(found))
        ls_buffer_format(out, "<b class=\"%s\">%s</b> · ", standing_name(found->votes.stands),
                         votes_mark(found));
    append_facts(each, out);
    ls_buffer_append_string(out, "</p>\n");
    if (found->reason) page_append_element(out, "<p class=\"reason\">", found->reason, "</p>\n");
    if (each->leader) {
        ls_buffer_format(out, "<p class=\"same\">The same cause as <a href=\"#%s\">%s</a>",
                         page_anchor(self, each->leaders_pair, each->leader->found, &arena),
                         each->leader->found->id);
        page_append_element(out, " in ", each->leaders_pair->names[IMPL], ".</p>\n");
        append_examples(each, out);
    } else {
        append_case_and_answers(sides, found, out, &arena);
        const char *remark = votes_remark(found, &arena);
        if (remark) page_append_element(out, "<p class=\"remark\">Mind that ", remark, ".</p>\n");
        append_ways_on(sides, each, out, &arena);
    }
    ls_buffer_append_string(out, "</article>\n");
    ls_arena_free(&arena);
}
