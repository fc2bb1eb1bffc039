// The report as JUnit XML: a suite for each pair, and a test for each finding. A known finding is skipped,
// as it is no agreement, and a fixed one fails until it leaves known.json. An open one fails every night.
#include "os/console.h"
#include "report/excerpt.h"
#include "report/text.h"

#include <inttypes.h>

typedef struct test_counts {
    size_t tests, failures, errors, skipped;
} test_counts;

static test_counts count_tests(const report_pair *sides) {
    size_t skipped_cases = sides->counts.skipped || sides->counts.left_out;
    return (test_counts){sides->findings.count + (sides->counts.agreed > 0) + skipped_cases,
                         sides->states[FINDING_NEW] + sides->states[STATE_OPEN] +
                             sides->states[FINDING_FIXED] - sides->mended,
                         .skipped = sides->states[FINDING_KNOWN] + skipped_cases};
}

// Jenkins's schema, junit-10.xsd, allows `skipped` on a <testsuite> but not on the <testsuites> around them.
static void open_group(ls_buffer *out, bool is_root, const char *name, test_counts counts, double seconds) {
    ls_buffer_append_string(out, is_root ? "<testsuites name=\"" : "  <testsuite name=\"");
    text_append_markup(out, name);
    ls_buffer_format(out, "\" tests=\"%zu\" failures=\"%zu\" errors=\"%zu\"", counts.tests, counts.failures,
                     counts.errors);
    if (!is_root) ls_buffer_format(out, " skipped=\"%zu\"", counts.skipped);
    ls_buffer_format(out, " time=\"%.3f\">\n", seconds);
}

// `outcome` is the element inside it, or NULL for a pass.
static void append_test(ls_buffer *out, const char *suite, const char *name, const char *outcome,
                        const char *message, lockstep_text body) {
    ls_buffer_append_string(out, "    <testcase classname=\"");
    text_append_markup(out, suite);
    ls_buffer_format(out, "\" name=\"%s\"%s>", name, outcome ? "" : "/");
    if (outcome) {
        ls_buffer_format(out, "<%s message=\"", outcome);
        text_append_markup(out, message);
        ls_buffer_append_string(out, "\">");
        text_append_markup_lines(out, body);
        ls_buffer_format(out, "</%s></testcase>", outcome);
    }
    ls_buffer_append_byte(out, '\n');
}

static void append_finding(ls_buffer *out, const char *suite, const report_pair *sides,
                           const report_finding *each) {
    const finding *found = each->found;
    ls_buffer body = harness_buffer();
    report_append_issue(sides, each, true, &body);
    const char *message = found->state == FINDING_FIXED ? "fixed: remove it from known.json"
                          : found->reason               ? found->reason
                                                        : report_title(found);
    ls_arena arena = harness_arena();
    if (report_state_of(found) == STATE_OPEN && found->first_seen)
        message = arena_format(&arena, "open since %.10s: %s", found->first_seen, message);
    const char *outcome = found->state == FINDING_KNOWN ? "skipped"
                          : finding_is_mended(found)    ? NULL
                                                        : "failure";
    append_test(out, suite, found->id, outcome, message, ls_buffer_text(&body));
    ls_arena_free(&arena);
    ls_buffer_free(&body);
}

static void append_suite(ls_buffer *out, const report_pair *sides, ls_arena *arena) {
    const char *name = arena_format(arena, "%s: %s against %s", report_subject(sides, arena),
                                    sides->names[IMPL], sides->names[AGAINST]);
    open_group(out, false, name, count_tests(sides), sides->seconds);
    ls_buffer_format(out,
                     "    <properties><property name=\"compared\" value=\"%" PRIu64
                     "\"/><property name=\"agreed\" value=\"%" PRIu64 "\"/></properties>\n",
                     tally_compared(&sides->counts), sides->counts.agreed);
    // The names stay the same from night to night, so that a server can follow each test.
    if (sides->counts.agreed) append_test(out, name, "cases that agree", NULL, NULL, LS_TEXT(""));
    if (sides->counts.skipped || sides->counts.left_out)
        append_test(out, name, "cases not compared", "skipped",
                    arena_format(arena, "unrecorded, unsupported or at a limit: %s",
                                 report_uncompared(&sides->counts, arena)),
                    LS_TEXT(""));
    for (size_t i = 0; i < sides->findings.count; i++)
        append_finding(out, name, sides, &sides->findings.items[i]);
    ls_buffer_append_string(out, "  </testsuite>\n");
}

void report_append_junit(const report *self, ls_buffer *out) {
    ls_arena arena = harness_arena();
    const test_counts of_runs = {self->was_interrupted + self->shortfalls.count, self->shortfalls.count,
                                 .errors = self->was_interrupted};
    test_counts total = of_runs;
    double seconds = 0;
    for (size_t i = 0; i < self->pairs.count; i++) {
        test_counts counts = count_tests(&self->pairs.items[i]);
        total.tests += counts.tests;
        total.failures += counts.failures;
        seconds += self->pairs.items[i].seconds;
    }
    ls_buffer_append_string(out, "<?xml version=\"1.0\" encoding=\"UTF-8\"?>\n");
    open_group(out, true, self->title ? self->title : "Lockstep", total, seconds);
    for (size_t i = 0; i < self->pairs.count; i++) append_suite(out, &self->pairs.items[i], &arena);
    if (of_runs.tests) {
        open_group(out, false, "runs", of_runs, 0);
        if (self->was_interrupted)
            append_test(out, "runs", "every run finished", "error", "at least one run stopped early",
                        LS_TEXT(""));
        for (size_t i = 0; i < self->shortfalls.count; i++)
            append_test(out, "runs", "enough was examined", "failure", self->shortfalls.items[i],
                        LS_TEXT(""));
        ls_buffer_append_string(out, "  </testsuite>\n");
    }
    ls_buffer_append_string(out, "</testsuites>\n");
    ls_arena_free(&arena);
}
