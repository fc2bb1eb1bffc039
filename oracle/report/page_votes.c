// The grid of findings by implementation: a row for each case that was voted on, and each one's answer.
#include "model/parties.h"
#include "model/request_map.h"
#include "model/text.h"
#include "os/console.h"
#include "report/page.h"
#include "report/text.h"
#include "report/votes.h"

#include <stdlib.h>

enum { MAX_ROWS = 500, CELL_BYTES = 22, HINT_BYTES = 200 };

// The widths of the first two columns, and the least of each other one. A grid that needs more scrolls.
enum { FIXED_REMS = 31, CELL_REMS = 6 };

typedef struct row {
    const report_pair *sides;
    const finding *found;
} row;

typedef struct vote_grid {
    LIST(row) rows;
    LIST(const char *) columns; // without `recorded:`
    ls_table named;
    request_map cases;
    bool has_state[STATE_COUNT];
    ls_arena arena;
} vote_grid;

static void add_column(vote_grid *self, const char *name) {
    name = side_identity(name);
    if (strcmp(name, MAJORITY_SIDE) != 0 && names_add(&self->named, name, &self->arena))
        *LIST_ADD(&self->columns) = name;
}

// Findings of several implementations on one case would have equal rows.
static void add_rows(vote_grid *self, const report_pair *sides, size_t state, standing stands) {
    for (size_t i = 0; i < sides->findings.count && i < MAX_SHOWN_PER_PAIR; i++) {
        const report_finding *each = &sides->findings.items[i];
        const ballot *votes = &each->found->votes;
        if (!votes->party_count || each->leader || report_state_of(each->found) != state ||
            votes->stands != stands || !request_map_add(&self->cases, &each->found->minimal.asked, self))
            continue;
        *LIST_ADD(&self->rows) = (row){sides, each->found};
        self->has_state[state] = true;
    }
}

static void gather(vote_grid *self, const report *from, const language *lang) {
    static const size_t states[] = {FINDING_NEW, STATE_OPEN, FINDING_KNOWN};
    for (size_t turn = 0; turn < LS_COUNT(states); turn++)
        for (int stands = STANDING_ALONE; stands <= STANDING_OUTVOTED; stands++)
            for (const report_pair *sides = from->pairs.items; sides != LIST_END(&from->pairs); sides++)
                if (sides->lang == lang) add_rows(self, sides, states[turn], (standing)stands);
    for (const row *next = self->rows.items; next < LIST_END(&self->rows); next++)
        add_column(self, next->found->names[next->found->trusted]);
    for (const row *next = self->rows.items; next < LIST_END(&self->rows); next++)
        for (size_t i = 0; i < next->found->votes.party_count; i++)
            for (size_t k = 0; k < next->found->votes.parties[i].count; k++)
                add_column(self, next->found->votes.parties[i].names[k]);
}

static const party *trusted_party(const finding *found) {
    const char *name = found->names[found->trusted];
    return strcmp(name, MAJORITY_SIDE) == 0 ? found->votes.parties : ballot_party_of(&found->votes, name);
}

static void append_cell(const finding *found, const char *name, ls_buffer *out, ls_arena *arena) {
    const party *own = ballot_party_of(&found->votes, name);
    if (!own) {
        ls_buffer_append_string(out, "<td class=\"note\" title=\"It has no answer\">-</td>");
        return;
    }
    const answer *given = &own->given;
    bool is_broken = given->status > ANSWER_ERROR;
    bool agrees = own == trusted_party(found) && !is_broken;
    ls_buffer_format(out, "<td class=\"%s\" title=\"", agrees ? "agrees" : is_broken ? "breaks" : "differs");
    lockstep_text message = given->fields[FIELD_MESSAGE];
    text_append_markup_lines(out, given->status == ANSWER_OK ? votes_brief_answer(given, HINT_BYTES, arena)
                                                             : text_head(message, HINT_BYTES));
    ls_buffer_append_string(out, "\">");
    text_append_annotated(out, votes_brief_answer(given, CELL_BYTES, arena));
    ls_buffer_append_string(out, "</td>");
}

static void append_row(vote_grid *self, const report *from, const row *next, ls_buffer *out) {
    const finding *found = next->found;
    ls_buffer_format(out, "<tr class=\"is-%s\"><th scope=\"row\"><a href=\"#%s\">",
                     report_state_name(report_state_of(found)),
                     page_anchor(from, next->sides, found, &self->arena));
    text_append_title_markup(out, report_title(found));
    ls_buffer_format(out, "</a></th><td class=\"standing %s\">%s</td>", standing_name(found->votes.stands),
                     votes_mark(found) ? votes_mark(found) : "");
    for (size_t i = 0; i < self->columns.count; i++)
        append_cell(found, self->columns.items[i], out, &self->arena);
    ls_buffer_append_string(out, "</tr>\n");
}

static void append_grid(vote_grid *self, const report *from, const language *lang, ls_buffer *out) {
    ls_buffer_format(out, "<div class=\"pair of-%s", lang->name);
    for (size_t state = 0; state < STATE_COUNT; state++)
        if (self->has_state[state]) ls_buffer_format(out, " has-%s", report_state_name(state));
    ls_buffer_format(out,
                     "\"><h3>%s: who sides with whom</h3>\n<div class=\"wide tall\"><table class=\"votes\" "
                     "style=\"min-width: %zurem\">\n<col class=\"title\"><col "
                     "class=\"mark\"><thead><tr><td></td><td></td>",
                     lang->name, FIXED_REMS + CELL_REMS * self->columns.count);
    for (size_t i = 0; i < self->columns.count; i++)
        page_append_element(out, "<th scope=\"col\">", self->columns.items[i], "</th>");
    ls_buffer_append_string(out, "</tr></thead><tbody>\n");
    for (size_t i = 0; i < self->rows.count && i < MAX_ROWS; i++)
        append_row(self, from, &self->rows.items[i], out);
    ls_buffer_append_string(out,
                            "</tbody></table></div>\n<p class=\"note\">Green is the trusted side's answer, "
                            "≠ another one, and ✕ a crash or a hang.");
    if (self->rows.count > MAX_ROWS)
        ls_buffer_format(out, " findings.json has %s more.", grouped(self->rows.count - MAX_ROWS).text);
    ls_buffer_append_string(out, "</p></div>\n");
}

void page_append_votes(const report *self, ls_buffer *out) {
    for (const language *const *lang = self->languages; *lang; lang++) {
        vote_grid grid = {.arena = harness_arena()};
        gather(&grid, self, *lang);
        if (grid.rows.count) append_grid(&grid, self, *lang, out);
        free(grid.rows.items);
        free((void *)grid.columns.items);
        request_map_free(&grid.cases);
        ls_arena_free(&grid.arena);
    }
}
