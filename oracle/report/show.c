#include "report/show.h"

#include "base/display.h"
#include "base/utf8.h"
#include "os/console.h"
#include "os/table.h"
#include "report/votes.h"

enum {
    MAX_FINDINGS = 100,
    SHOWN_VARIANTS = 3,
    INPUT_BYTES = 400,
    CELL_BYTES = 160,
    LEAD_BYTES = 30,
    PAGE_COLUMNS = 120
};

// At most `limit` bytes of `text`, with the byte at `focus` among them.
static lockstep_text window(lockstep_text text, size_t focus, size_t limit, ls_arena *arena) {
    if (text.length <= limit) return text;
    size_t start = focus + LEAD_BYTES > limit ? focus - LEAD_BYTES : 0;
    size_t end = text.length - start > limit ? start + limit : text.length;
    while (start > 0 && ls_utf8_is_continuation(text.data[start])) start--;
    while (end > start && end < text.length && ls_utf8_is_continuation(text.data[end])) end--;
    ls_buffer cut = harness_buffer();
    ls_buffer_append_string(&cut, start ? "..." : "");
    ls_buffer_append_text(&cut, ls_text_slice(text, start, end));
    ls_buffer_format(&cut, "%s (%s bytes)", end < text.length ? "..." : "", grouped(text.length).text);
    return arena_take(arena, &cut);
}

static void show_part(ls_buffer *out, const char *label, lockstep_text text, size_t limit, ls_arena *arena) {
    ls_buffer_append_string(out, "    ");
    ls_display_append(out, ls_text_of(label));
    ls_display_append(out, text.length ? window(text, 0, limit, arena) : LS_TEXT("(empty)"));
    ls_buffer_append_byte(out, '\n');
}

static void show_request(ls_buffer *out, const request *asked, size_t limit, ls_arena *arena) {
    show_part(out, "", asked->input, limit, arena);
    if (asked->op.length) show_part(out, "op: ", asked->op, limit, arena);
    if (asked->context.length) show_part(out, "context: ", asked->context, limit, arena);
    if (asked->options.length) show_part(out, "options: ", asked->options, limit, arena);
    for (const request_file *file = asked->files; file && file < asked->files + asked->file_count; file++)
        show_part(out, arena_format(arena, "file %s: ", file->name), file->text, limit, arena);
}

static void add_field_row(table *rows, answer_field field, const answer *answers, size_t count,
                          size_t limit) {
    bool is_present = false;
    bool differs = false;
    size_t shared = answers[0].fields[field].length;
    for (size_t i = 0; i < count; i++) {
        lockstep_text text = answers[i].fields[field];
        is_present |= text.data != NULL;
        differs |= answers[i].status == answers[0].status && field_differs(&answers[0], &answers[i], field);
        shared = text_shared_start(text, ls_text_slice(answers[0].fields[field], 0, shared));
    }
    if (!is_present) return;
    table_cell(rows, "  %c %s", differs ? '*' : ' ', answer_field_name(field));
    for (size_t i = 0; i < count; i++) {
        lockstep_text text = answers[i].fields[field];
        if (text.data && !text.length) text = LS_TEXT("(empty)");
        table_text(rows, window(text, differs ? shared : 0, limit, &rows->arena));
    }
}

void show_answers(ls_buffer *out, const request *asked, const char *const *names, const answer *answers,
                  size_t count, bool is_whole) {
    table rows = table_make(count + 1);
    rows.wrap_columns = PAGE_COLUMNS / count > 30 ? PAGE_COLUMNS / count - 10 : 24;
    show_request(out, asked, is_whole ? SIZE_MAX : INPUT_BYTES, &rows.arena);
    table_text(&rows, LS_TEXT(""));
    bool differs = false;
    for (size_t i = 0; i < count; i++) {
        table_text(&rows, ls_text_of(names[i]));
        differs |= answers[i].status != answers[0].status;
    }
    table_cell(&rows, "  %c status", differs ? '*' : ' ');
    for (size_t i = 0; i < count; i++) table_text(&rows, ls_text_of(answer_status_name(answers[i].status)));
    for (answer_field field = 0; field < FIELD_COUNT; field++)
        add_field_row(&rows, field, answers, count, is_whole ? SIZE_MAX : CELL_BYTES);
    table_finish(&rows, out);
}

static void show_lapse(ls_buffer *out, const finding *found) {
    ls_arena arena = harness_arena();
    const char *label = arena_format(&arena, "%s, after %s answers: ", found->names[found->lapse.side],
                                     grouped(found->lapse.answered).text);
    lockstep_text message = found->minimal.answers[found->lapse.side].fields[FIELD_MESSAGE];
    size_t first_line_end = ls_text_find(message, 0, LS_TEXT("\n"));
    show_part(out, label, ls_text_slice(message, 0, first_line_end), INPUT_BYTES, &arena);
    if (first_line_end < message.length)
        append_log(out, ls_text_slice(message, first_line_end + 1, message.length));
    show_part(out, "about then it was asked: ", found->minimal.asked.input, INPUT_BYTES, &arena);
    ls_buffer_format(out, "    the requests that led to it are in %s" REQUESTS_ENDING "\n", found->id);
    ls_arena_free(&arena);
}

void show_finding(ls_buffer *out, const finding *found) {
    ls_buffer_format(out, "%s  %s", found->id, verdict_name(found->minimal.outcome));
    if (found->state == FINDING_FIXED) {
        ls_buffer_append_string(out, "  fixed: both sides now answer alike, so remove it from ");
        ls_display_append(out, ls_text_of(found->source ? found->source : "known.json"));
    } else if (finding_is_lapse(found)) {
        ls_buffer_format(out, "  %s failure%s that no single input repeats", grouped(found->count).text,
                         found->count > 1 ? "s" : "");
    } else {
        ls_buffer_format(out, "  %s input%s", grouped(found->count ? found->count : 1).text,
                         found->count > 1 ? "s" : "");
        ls_buffer_append_string(out, found->is_confirmed ? "" : "  unconfirmed");
    }
    if (votes_mark(found)) ls_buffer_format(out, "  %s", votes_mark(found));
    if (found->minimal.file) {
        ls_buffer_append_string(out, "  from ");
        ls_display_append(out, ls_text_of(found->minimal.file));
        if (found->minimal.line) ls_buffer_format(out, ":%zu", found->minimal.line);
    }
    ls_buffer_append_byte(out, '\n');
    if (found->title) {
        ls_buffer_append_string(out, "  ");
        ls_display_append(out, ls_text_of(found->title));
        ls_buffer_append_byte(out, '\n');
    }
    if (finding_is_lapse(found)) {
        show_lapse(out, found);
        return;
    }
    ls_arena arena = harness_arena();
    const char *names[] = {found->names[IMPL], found->names[AGAINST]};
    if (!found->is_confirmed)
        names[found->trusted] = arena_format(&arena, "c, for %s", found->identities[found->trusted]);
    show_answers(out, &found->minimal.asked, names, found->minimal.answers, 2, false);
    if (found->pattern_count && found->patterns->hole_count)
        show_part(out, "pattern: ", pattern_text(found->patterns, &arena), INPUT_BYTES, &arena);
    if (found->votes.party_count) {
        show_part(out, "vote: ", ls_text_of(votes_parties(found, &arena)), SIZE_MAX, &arena);
        const char *remark = votes_remark(found, &arena);
        if (remark) show_part(out, "      ", ls_text_of(remark), SIZE_MAX, &arena);
    }
    for (size_t i = 0, shown = 0; i < found->variant_count && shown < SHOWN_VARIANTS; i++) {
        if (ls_text_equal(found->variants[i], found->minimal.asked.input) || found->minimal.asked.op.length)
            continue;
        show_part(out, shown++ ? "      " : "also  ", found->variants[i], CELL_BYTES / 2, &arena);
    }
    ls_arena_free(&arena);
}

static void show_relaxed(ls_buffer *out, const results *shown) {
    ls_arena arena = harness_arena();
    for (const run_summary *run = shown->runs.items; run < LIST_END(&shown->runs); run++) {
        if (!run->counts.relaxed || !relaxes_anything(&run->relaxed)) continue;
        ls_display_append(
            out, ls_text_of(arena_format(&arena, "Relaxed: on %s more %s cases, %s agrees only under %s.",
                                         grouped(run->counts.relaxed).text, run->lang->name, run->names[IMPL],
                                         relaxations_words(&run->relaxed, &arena))));
        ls_buffer_append_byte(out, '\n');
    }
    ls_arena_free(&arena);
}

static void show_unasked(ls_buffer *out, const results *shown) {
    size_t listed = 0;
    for (const run_summary *run = shown->runs.items; run < LIST_END(&shown->runs); run++) {
        if (!run->counts.unasked) continue;
        ls_buffer_format(out, "%s%s of ", listed++ ? ", " : "Not asked: ", grouped(run->counts.unasked).text);
        ls_display_append(out, ls_text_of(run->names[IMPL]));
    }
    if (listed)
        ls_buffer_append_string(out, shown->is_hunt ? ", which had no time for them.\n"
                                                    : ", whose recording lacks them.\n");
}

static void show_runs(ls_buffer *out, const results *shown) {
    static const char *const headings[] = {"language", "impl",  "against", "level",
                                           "agreed",   "known", "skipped", "differing"};
    table rows = table_make(LS_COUNT(headings));
    rows.first_number_column = 4;
    for (size_t i = 0; i < LS_COUNT(headings); i++) table_text(&rows, ls_text_of(headings[i]));
    tally total = {0};
    for (const run_summary *run = shown->runs.items; run < LIST_END(&shown->runs); run++) {
        table_cell(&rows, "%s%s%s", run->lang->name, run->op ? " " : "", run->op ? run->op : "");
        for (int i = IMPL; i <= AGAINST; i++) table_text(&rows, ls_text_of(run->names[i]));
        table_text(&rows, ls_text_of(level_name(run->level)));
        uint64_t counts[] = {run->counts.agreed, run->counts.known, run->counts.skipped,
                             run->counts.differing};
        for (size_t i = 0; i < LS_COUNT(counts); i++) table_cell(&rows, "%s", grouped(counts[i]).text);
        tally_add(&total, &run->counts);
    }
    table_finish(&rows, out);
    if (total.skipped)
        ls_buffer_format(out, "Skipped: %s not recorded, %s unsupported, %s at a limit or too slow.\n",
                         grouped(total.unrecorded).text, grouped(total.unsupported).text,
                         grouped(total.skipped - total.unrecorded - total.unsupported).text);
    show_relaxed(out, shown);
    if (total.left_out)
        ls_buffer_format(out,
                         "Left out: %s that a side lacks or cannot be given, or that the run goes without.\n",
                         grouped(total.left_out).text);
    show_unasked(out, shown);
    uint64_t compared = tally_compared(&total);
    if (shown->is_hunt && compared)
        ls_buffer_format(out, "Of %s inputs compared, %.0f%% evaluated; %s more were skipped.\n",
                         grouped(compared).text, 100 * (double)total.evaluated / (double)compared,
                         grouped(total.skipped).text);
}

// Returns whether there was any.
static bool show_shortfalls(ls_buffer *out, const results *shown) {
    ls_arena arena = harness_arena();
    size_t before = out->length;
    for (const run_summary *run = shown->runs.items; run < LIST_END(&shown->runs); run++) {
        const char *shortfall = run_shortfall(run, &arena);
        if (!shortfall) continue;
        ls_display_append(out,
                          ls_text_of(arena_format(&arena, "Incomplete: in %s%s%s, %s against %s, %s.",
                                                  run->lang->name, run->op ? " " : "", run->op ? run->op : "",
                                                  run->names[IMPL], run->names[AGAINST], shortfall)));
        ls_buffer_append_byte(out, '\n');
    }
    ls_arena_free(&arena);
    return out->length > before;
}

// The findings of other implementations that have the cause of `found`.
static void show_followers(ls_buffer *out, const finding_list *findings, const finding *found) {
    for (const finding *next = findings->items; next < LIST_END(findings); next++) {
        if (!finding_follows(next, found)) continue;
        ls_buffer_append_string(out, "    the same cause in ");
        ls_display_append(out, ls_text_of(next->names[IMPL]));
        ls_buffer_format(out, ": %s, %s input%s\n", next->id, grouped(next->count ? next->count : 1).text,
                         next->count > 1 ? "s" : "");
    }
}

void show_results(ls_buffer *out, const results *shown, const char *folder) {
    show_runs(out, shown);
    size_t fresh = results_count(shown, FINDING_NEW);
    size_t fixed = results_count(shown, FINDING_FIXED);
    size_t listed = 0;
    for (const finding *next = shown->findings.items; next < LIST_END(&shown->findings); next++) {
        fresh -= next->state == FINDING_NEW && next->votes.same_id;
        if (next->state == FINDING_KNOWN || next->votes.same_id || listed == MAX_FINDINGS) continue;
        ls_buffer_append_byte(out, '\n');
        show_finding(out, next);
        show_followers(out, &shown->findings, next);
        listed++;
    }
    ls_buffer_append_byte(out, '\n');
    if (fresh + fixed > listed)
        ls_buffer_format(out, "... and %s more.\n", grouped(fresh + fixed - listed).text);
    bool is_incomplete = show_shortfalls(out, shown);
    if (shown->was_interrupted) ls_buffer_append_string(out, "Stopped early. ");
    if (fresh + fixed == 0) {
        ls_buffer_append_string(out, is_incomplete ? "No new finding, but too little was examined to pass.\n"
                                     : shown->was_interrupted ? "Nothing unexplained so far.\n"
                                                              : "Nothing unexplained.\n");
        return;
    }
    ls_buffer_format(out, "%s new finding%s", grouped(fresh).text, fresh == 1 ? "" : "s");
    if (fixed) ls_buffer_format(out, " and %s fixed", grouped(fixed).text);
    ls_buffer_append_string(out, folder ? ", in " : ", not saved.\n");
    if (!folder) return;
    ls_display_append(out, ls_text_of(folder));
    ls_buffer_append_string(out, "/findings.json\n");
}
