#include "base/go_text.h"
#include "jsonnet/lint/linter.h"

// Each problem quotes whole lines, so a report can be as long as the square of its source.
enum { MAX_REPORT = 128 << 20 };

// Quotes every line that the problem touches.
static void quote(ls_buffer *out, const jast_lines *lines, jast_range range,
                  lockstep_jsonnet_problem *problem) {
    size_t begin = lines->starts[problem->range.line - 1], last = problem->range.end_line;
    size_t end = last < lines->count ? lines->starts[last] - 1 : lines->text.length;
    ls_buffer_append_byte(out, '\n');
    ls_go_append_repaired(out, ls_text_slice(lines->text, begin, range.begin));
    problem->quote_begin = out->length;
    ls_go_append_repaired(out, ls_text_slice(lines->text, range.begin, range.end));
    problem->quote_end = out->length;
    ls_go_append_repaired(out, ls_text_slice(lines->text, range.end, end));
    ls_buffer_append_byte(out, '\n');
}

void jlint_report(jlint *self, lockstep_jsonnet_problem_kind kind, jlint_file *file, jast_range range,
                  bool unplaced) {
    jast_position begin = jast_locate(&file->lines, range.begin), end = jast_locate(&file->lines, range.end);
    lockstep_jsonnet_problem problem = {
        .kind = kind,
        .file = jlint_copy(self, &self->kept, file->path->text),
        .range = {begin.line, begin.column, end.line, end.column},
        .message = jlint_copy(self, &self->kept, ls_buffer_text(&self->message)),
    };
    self->message.length = 0;

    ls_buffer *out = &self->report;
    size_t start = out->length;
    if (!unplaced) jast_append_place(out, problem.file, &file->lines, range);
    ls_buffer_append_byte(out, ' ');
    ls_buffer_append_text(out, problem.message);
    ls_buffer_append_byte(out, '\n');
    if (!unplaced) quote(out, &file->lines, range, &problem);
    ls_buffer_append_string(out, "\n\n");
    ls_buffer_append(&self->problems, &problem, sizeof problem);
    if (self->meter.stop || out->length > MAX_REPORT) jlint_stop(self, LOCKSTEP_STOP_BYTES);
    jlint_step(self, 1 + (out->length - start) / 64);
}
