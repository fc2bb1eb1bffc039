#include "report/excerpt.h"

#include "base/utf8.h"
#include "os/console.h"
#include "report/text.h"

enum { WHOLE_BYTES = 3000, CONTEXT_BYTES = 300, MIDDLE_BYTES = 1500, WORD_BYTES = 24 };

static excerpt split(lockstep_text text, size_t start, size_t end) {
    excerpt parts = {text.data != NULL, ls_text_slice(text, 0, start), ls_text_slice(text, start, end),
                     .after = ls_text_slice(text, end, text.length)};
    if (text.length <= WHOLE_BYTES) return parts;
    parts.cut_start = start > CONTEXT_BYTES ? text_head(text, start - CONTEXT_BYTES).length : 0;
    parts.before = ls_text_slice(text, parts.cut_start, start);
    parts.middle = text_head(parts.middle, MIDDLE_BYTES);
    parts.cut_middle = end - start - parts.middle.length;
    parts.after = text_head(parts.after, end ? CONTEXT_BYTES : WHOLE_BYTES);
    parts.cut_end = text.length - end - parts.after.length;
    return parts;
}

excerpt excerpt_of(lockstep_text text) {
    return split(text, 0, 0);
}

// Whether a mark that began or ended at `at` would split a character or, with `keeps_words`, a word.
static bool is_inside(lockstep_text text, size_t at, bool keeps_words) {
    if (at == 0 || at >= text.length) return false;
    return ls_utf8_is_continuation(text.data[at]) ||
           (keeps_words && ls_is_word_byte(text.data[at - 1]) && ls_is_word_byte(text.data[at]));
}

// The middle parts are what lies between the start and the end that the texts share.
static void split_both(lockstep_text a, lockstep_text b, excerpt *out) {
    size_t shortest = a.length < b.length ? a.length : b.length;
    size_t start = text_shared_start(a, b);
    size_t tail = 0;
    while (start + tail < shortest && a.data[a.length - 1 - tail] == b.data[b.length - 1 - tail]) tail++;
    for (int steps = 0; is_inside(a, start, steps < WORD_BYTES) || is_inside(b, start, steps < WORD_BYTES);
         steps++)
        start--;
    for (int steps = 0; is_inside(a, a.length - tail, steps < WORD_BYTES) ||
                        is_inside(b, b.length - tail, steps < WORD_BYTES);
         steps++)
        tail--;
    out[IMPL] = split(a, start, a.length - tail);
    out[AGAINST] = split(b, start, b.length - tail);
}

static answer_row row_of(const char *name, lockstep_text a, lockstep_text b, bool differs) {
    answer_row row = {name, differs, {excerpt_of(a), excerpt_of(b)}};
    if (differs) split_both(a, b, row.sides);
    return row;
}

// Answers are shown as they were given, but only a difference that counts is marked.
size_t answer_rows(const report_pair *sides, const finding *found, answer_row *rows) {
    ls_arena scratch = harness_arena();
    const answer *a = report_answer(sides, found, IMPL);
    const answer *b = report_answer(sides, found, AGAINST);
    answer normal_a = answer_normalized(found->lang, &found->minimal.asked, a, &scratch);
    answer normal_b = answer_normalized(found->lang, &found->minimal.asked, b, &scratch);
    size_t count = 0;
    rows[count++] = row_of("status", ls_text_of(answer_status_name(a->status)),
                           ls_text_of(answer_status_name(b->status)), a->status != b->status);
    for (answer_field field = 0; field < FIELD_COUNT; field++) {
        if (!a->fields[field].data && !b->fields[field].data) continue;
        bool counts =
            a->status == b->status && (field < FIELD_STAGE || found->minimal.outcome != VERDICT_VALUE);
        rows[count++] =
            row_of(answer_field_name(field), a->fields[field], b->fields[field],
                   counts && found->state != FINDING_FIXED && field_differs(&normal_a, &normal_b, field));
    }
    ls_arena_free(&scratch);
    return count;
}

static void append_cut(ls_buffer *out, size_t bytes, const char *const *marks) {
    if (bytes) ls_buffer_format(out, "%s[%s bytes left out]%s", marks[2], grouped(bytes).text, marks[3]);
}

void excerpt_append(const excerpt *self, ls_buffer *out, void (*append)(ls_buffer *, lockstep_text),
                    const char *const marks[4]) {
    append_cut(out, self->cut_start, marks);
    append(out, self->before);
    ls_buffer_append_string(out, marks[0]);
    append(out, self->middle);
    append_cut(out, self->cut_middle, marks);
    ls_buffer_append_string(out, marks[1]);
    append(out, self->after);
    append_cut(out, self->cut_end, marks);
}

void excerpt_append_plain(const excerpt *self, ls_buffer *out) {
    excerpt_append(self, out, ls_buffer_append_text, (const char *const[]){"", "", "", ""});
}

void answer_rows_append_plain(const answer_row *rows, size_t count, int index, ls_buffer *out) {
    for (const answer_row *row = rows; row < rows + count; row++) {
        if (!row->sides[index].is_present) continue;
        ls_buffer_format(out, "%s: ", row->name);
        excerpt_append_plain(&row->sides[index], out);
        if (out->data[out->length - 1] != '\n') ls_buffer_append_byte(out, '\n');
    }
}
