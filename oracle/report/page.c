// The report as one HTML page. It has no script, and its policy forbids any: the filters are CSS.
#include "report/page.h"

#include "os/console.h"
#include "report/chart.h"
#include "report/text.h"

static const char style[] = {
#include "page_css.inc"
    0};

void page_append_element(ls_buffer *out, const char *start, const char *text, const char *end) {
    ls_buffer_append_string(out, start);
    text_append_markup(out, text);
    ls_buffer_append_string(out, end);
}

static void append_head(const report *self, ls_buffer *out, ls_arena *arena) {
    ls_buffer_append_string(out,
                            "<!DOCTYPE html>\n<html lang=\"en\">\n<head>\n<meta charset=\"utf-8\">\n"
                            "<meta http-equiv=\"Content-Security-Policy\" content=\"default-src 'none'; "
                            "style-src 'unsafe-inline'\">\n"
                            "<meta name=\"viewport\" content=\"width=device-width, initial-scale=1\">\n");
    page_append_element(out, "<title>", self->title ? self->title : "Lockstep", ": ");
    ls_buffer_format(out, "%s</title>\n<style>\n%s", report_headline(self, arena), style);
    for (const language *const *lang = self->languages; *lang; lang++)
        ls_buffer_format(out, "body:has(#show-%s:not(:checked)) .pair.of-%s { display: none; }\n",
                         (*lang)->name, (*lang)->name);
    ls_buffer_append_string(out, "</style>\n</head>\n<body>\n");
}

static void append_header(const report *self, ls_buffer *out, ls_arena *arena) {
    char date[40] = "";
    struct tm parts;
    if (gmtime_r(&self->time, &parts)) (void)strftime(date, sizeof date, "%Y-%m-%d %H:%M UTC", &parts);
    page_append_element(out, "<header><p class=\"note\"><b>", self->title ? self->title : "Lockstep", "</b>");
    ls_buffer_format(out, " · %s</p>\n<h1>%s</h1>\n", date, report_headline(self, arena));
    const tally *counts = &self->counts;
    ls_buffer_format(out, "<p>%s cases compared: %s agreed, %s known to differ, %s differing. Skipped: %s.",
                     grouped(tally_compared(counts)).text, grouped(counts->agreed).text,
                     grouped(counts->known).text, grouped(counts->differing).text,
                     report_uncompared(counts, arena));
    if (counts->relaxed)
        ls_buffer_format(out, " Of those compared, %s agreed only under a relaxed rule.",
                         grouped(counts->relaxed).text);
    if (counts->unasked)
        ls_buffer_format(out, " Not asked of a slow or recorded side: %s.", grouped(counts->unasked).text);
    for (size_t i = 0; i < self->shortfalls.count; i++)
        page_append_element(out, " <b class=\"new\">Incomplete: ", self->shortfalls.items[i], ".</b>");
    if (self->was_interrupted)
        ls_buffer_append_string(out, " <b class=\"new\">At least one run stopped early.</b>");
    ls_buffer_append_string(out, "</p></header>\n");
}

static void append_states(const report_pair *sides, ls_buffer *out) {
    for (size_t state = 0; state < STATE_COUNT; state++)
        if (sides->states[state])
            ls_buffer_format(out, " <span class=\"badge %s\">%s %s</span>", report_state_name(state),
                             grouped(sides->states[state]).text, report_state_name(state));
}

static void append_grid_entry(const report_pair *sides, size_t index, ls_buffer *out, ls_arena *arena) {
    const tally *counts = &sides->counts;
    bool all_agree = counts->agreed && counts->agreed == tally_compared(counts);
    const char *tone = sides->states[FINDING_NEW]            ? "new"
                       : sides->states[STATE_OPEN]           ? "open"
                       : all_agree && !sides->findings.count ? "fixed"
                                                             : "known";
    ls_buffer_format(out, "<a class=\"entry %s\"", tone);
    if (sides->findings.count) ls_buffer_format(out, " href=\"#pair-%zu\"", index);
    ls_buffer_format(out, " title=\"%s agreed, %s known, %s differing, %s skipped\"><b>%s</b>",
                     grouped(counts->agreed).text, grouped(counts->known).text,
                     grouped(counts->differing).text, grouped(counts->skipped).text,
                     report_agreement(counts, arena));
    append_states(sides, out);
    ls_buffer_append_string(out, "<small>");
    if (sides->op) page_append_element(out, "", sides->op, ": ");
    ls_buffer_format(out, "%s against ", grouped(tally_compared(counts)).text);
    page_append_element(out, "", sides->names[AGAINST], "");
    if (counts->skipped || counts->left_out)
        ls_buffer_format(out, "; skipped: %s", report_uncompared(counts, arena));
    ls_buffer_append_string(out, "</small></a>");
}

static void append_grid_row(const report *self, const char *name, ls_buffer *out, ls_arena *arena) {
    page_append_element(out, "<tr><th scope=\"row\">", name, "</th>");
    for (const language *const *lang = self->languages; *lang; lang++) {
        ls_buffer_append_string(out, "<td>");
        for (size_t i = 0; i < self->pairs.count; i++)
            if (self->pairs.items[i].lang == *lang && strcmp(self->pairs.items[i].names[IMPL], name) == 0)
                append_grid_entry(&self->pairs.items[i], i, out, arena);
        ls_buffer_append_string(out, "</td>");
    }
    ls_buffer_append_string(out, "</tr>\n");
}

static void append_grid(const report *self, ls_buffer *out, ls_arena *arena) {
    ls_buffer_append_string(
        out, "<section><h2>Agreement</h2><div class=\"wide\"><table id=\"grid\">\n<tr><td></td>");
    for (const language *const *lang = self->languages; *lang; lang++)
        ls_buffer_format(out, "<th scope=\"col\">%s</th>", (*lang)->name);
    ls_buffer_append_string(out, "</tr>\n");
    for (size_t i = 0; i < self->pairs.count; i++) {
        const char *name = self->pairs.items[i].names[IMPL];
        size_t first = 0;
        while (strcmp(self->pairs.items[first].names[IMPL], name) != 0) first++;
        if (first == i) append_grid_row(self, name, out, arena);
    }
    ls_buffer_append_string(out, "</table></div></section>\n");
}

static void append_pair_heading(const report_pair *sides, ls_buffer *out, ls_arena *arena) {
    page_append_element(out, "<h3>", report_subject(sides, arena), ": ");
    page_append_element(out, "", sides->names[IMPL], " <span class=\"note\">against</span> ");
    page_append_element(out, "", sides->names[AGAINST], "</h3>\n");
}

static void append_charts(const report *self, ls_buffer *out, ls_arena *arena) {
    ls_buffer_append_string(out, "<section><h2>Over time</h2><div class=\"charts\">\n");
    size_t start = out->length;
    if (self->nights.count) {
        ls_buffer_append_string(out, "<div class=\"card\" id=\"nights\"><h3>From night to night</h3>\n");
        chart_append_nights(self, out);
        ls_buffer_append_string(out, "</div>\n");
    }
    for (const report_pair *sides = self->pairs.items; sides != LIST_END(&self->pairs); sides++) {
        if (!sides->hunts.count) continue;
        ls_buffer_append_string(out, "<div class=\"card\">");
        append_pair_heading(sides, out, arena);
        chart_append_hunts(sides, out);
        ls_buffer_append_string(out, "</div>\n");
    }
    if (out->length == start)
        ls_buffer_append_string(
            out, "<p class=\"note\">Charts need a hunt's results, or the nightly campaign's.</p>");
    ls_buffer_append_string(out, "</div></section>\n");
}

static void append_filter(ls_buffer *out, const char *name, size_t count) {
    if (count)
        ls_buffer_format(out,
                         "<label><input type=\"checkbox\" id=\"show-%s\" checked> %s <span "
                         "class=\"note\">%s</span></label>",
                         name, name, grouped(count).text);
}

static void append_filters(const report *self, ls_buffer *out) {
    ls_buffer_append_string(out, "<form class=\"filters\"><fieldset aria-label=\"States to show\">");
    for (size_t state = 0; state < STATE_COUNT; state++)
        append_filter(out, report_state_name(state), self->states[state] - self->repeats[state]);
    ls_buffer_append_string(out, "</fieldset><fieldset aria-label=\"Languages to show\">");
    for (const language *const *lang = self->languages; *lang; lang++) {
        size_t count = 0;
        for (const report_pair *sides = self->pairs.items; sides != LIST_END(&self->pairs); sides++)
            for (size_t i = 0; sides->lang == *lang && i < sides->findings.count; i++)
                count += !sides->findings.items[i].leader;
        append_filter(out, (*lang)->name, count);
    }
    ls_buffer_append_string(out, "</fieldset></form>\n");
}

static void append_pair(const report *self, size_t index, ls_buffer *out, ls_arena *arena) {
    const report_pair *sides = &self->pairs.items[index];
    ls_buffer_format(out, "<div id=\"pair-%zu\" class=\"pair of-%s", index, sides->lang->name);
    for (size_t state = 0; state < STATE_COUNT; state++)
        if (sides->states[state]) ls_buffer_format(out, " has-%s", report_state_name(state));
    ls_buffer_append_string(out, "\">");
    append_pair_heading(sides, out, arena);
    for (size_t i = 0; i < sides->findings.count && i < MAX_SHOWN_PER_PAIR; i++)
        page_append_finding(self, sides, &sides->findings.items[i], out);
    if (sides->findings.count > MAX_SHOWN_PER_PAIR)
        ls_buffer_format(out, "<p class=\"note\">findings.json has %s more.</p>",
                         grouped(sides->findings.count - MAX_SHOWN_PER_PAIR).text);
    ls_buffer_append_string(out, "</div>\n");
}

// The pairs that need attention come first.
static void append_findings(const report *self, ls_buffer *out, ls_arena *arena) {
    ls_buffer_append_string(out, "<section><h2>Findings</h2>\n");
    if (self->states[FINDING_NEW] + self->states[STATE_OPEN] + self->states[FINDING_KNOWN] +
        self->states[FINDING_FIXED]) {
        append_filters(self, out);
    } else {
        ls_buffer_append_string(out, "<p class=\"note\">There are none.</p>");
    }
    page_append_votes(self, out);
    for (int is_settled = 0; is_settled <= 1; is_settled++) {
        for (size_t i = 0; i < self->pairs.count; i++) {
            const report_pair *sides = &self->pairs.items[i];
            if (sides->findings.count &&
                (sides->findings.count == sides->states[FINDING_KNOWN]) == is_settled)
                append_pair(self, i, out, arena);
        }
    }
    ls_buffer_append_string(out, "</section>\n");
}

void report_append_page(const report *self, ls_buffer *out) {
    ls_arena arena = harness_arena();
    append_head(self, out, &arena);
    append_header(self, out, &arena);
    ls_buffer_append_string(out, "<main>\n");
    append_grid(self, out, &arena);
    append_charts(self, out, &arena);
    append_findings(self, out, &arena);
    ls_buffer_append_string(out, "</main>\n</body>\n</html>\n");
    ls_arena_free(&arena);
}
