#include "languages/template/conform/runner.h"

#include "base/display.h"
#include "languages/template/conform/contender.h"
#include "os/clock.h"
#include "os/console.h"
#include "os/table.h"

#include <pthread.h>
#include <stdatomic.h>
#include <stdlib.h>

typedef enum mark { MARK_NOT_RUN, MARK_PASS, MARK_FAIL, MARK_EMPTY, MARK_COUNT } mark;

static const char *const mark_names[MARK_COUNT] = {"not run", "pass", "fail", "nothing to compare"};

// One case in one implementation.
typedef struct cell {
    mark result;
    ls_buffer failures;
} cell;

typedef struct runner {
    const runner_setup *setup;
    cell *cells; // a row for each case
    size_t cell_count;
    atomic_size_t next;
    atomic_bool broke_off;
    pthread_mutex_t printing;
} runner;

typedef struct worker {
    runner *of;
    side **sides; // one for each entrant, as a side serves one thread
    pthread_t thread;
} worker;

static void append_heading(ls_buffer *out, const runner_setup *setup, size_t index) {
    ls_display_append(out, ls_text_of(setup->cases[index / setup->entrant_count]->id));
    ls_buffer_append_string(out, " [");
    ls_display_append(out, ls_text_of(setup->entrants[index % setup->entrant_count].label));
    ls_buffer_append_byte(out, ']');
}

static bool run_cell(worker *self, size_t index) {
    const runner_setup *setup = self->of->setup;
    cell *into = &self->of->cells[index];
    into->failures = harness_buffer();
    double start = clock_seconds();
    int compared = contender_try(self->sides[index % setup->entrant_count],
                                 setup->cases[index / setup->entrant_count], &into->failures);
    if (compared < 0) return false;
    into->result = into->failures.length ? MARK_FAIL : compared ? MARK_PASS : MARK_EMPTY;
    if (setup->is_quiet && into->result != MARK_FAIL) return true;

    ls_buffer line = harness_buffer();
    append_heading(&line, setup, index);
    ls_buffer_format(&line, " %s (%.0f ms)\n", mark_names[into->result], (clock_seconds() - start) * 1000);
    pthread_mutex_lock(&self->of->printing);
    bool printed = print(&line);
    pthread_mutex_unlock(&self->of->printing);
    return printed;
}

static void *work(void *context) {
    worker *self = context;
    for (size_t index; !self->of->broke_off && (index = self->of->next++) < self->of->cell_count;)
        if (interrupted() || !run_cell(self, index)) self->of->broke_off = true;
    return NULL;
}

static bool run_cells(runner *self) {
    const runner_setup *setup = self->setup;
    size_t count = (size_t)setup->side.jobs < self->cell_count ? (size_t)setup->side.jobs : self->cell_count;
    size_t side_count = count * setup->entrant_count;
    worker *workers = harness_allocate(count, sizeof *workers);
    side **sides = (side **)harness_allocate(side_count, sizeof(side *));
    side_setup alone = setup->side;
    alone.jobs = 1;
    size_t opened = 0;
    while (opened < side_count &&
           (sides[opened] = side_open(setup->entrants[opened % setup->entrant_count].name, &alone)))
        sides[opened++]->may_always_fail = true;

    if (opened == side_count) {
        for (size_t i = 0; i < count; i++)
            workers[i] = (worker){self, .sides = sides + i * setup->entrant_count};
        size_t started = 1;
        while (started < count &&
               pthread_create(&workers[started].thread, NULL, work, &workers[started]) == 0)
            started++;
        work(&workers[0]);
        while (--started > 0) pthread_join(workers[started].thread, NULL);
    }
    for (size_t i = 0; i < opened; i++) side_close(sides[i]);
    free((void *)sides);
    free(workers);
    return opened == side_count;
}

static size_t count_marks(const runner *self, size_t column, mark wanted) {
    size_t count = 0;
    for (size_t i = column; i < self->cell_count; i += self->setup->entrant_count)
        count += self->cells[i].result == wanted;
    return count;
}

static void append_table(const runner *self, ls_buffer *out) {
    const runner_setup *setup = self->setup;
    table rows = table_make(setup->entrant_count + 1);
    table_text(&rows, LS_TEXT("case"));
    for (size_t column = 0; column < setup->entrant_count; column++)
        table_text(&rows, ls_text_of(setup->entrants[column].label));
    for (size_t i = 0; i < setup->case_count; i++) {
        const cell *row = &self->cells[i * setup->entrant_count];
        bool is_shown = false;
        for (size_t column = 0; column < setup->entrant_count; column++)
            is_shown |=
                setup->is_quiet ? row[column].result == MARK_FAIL : row[column].result != MARK_NOT_RUN;
        if (!is_shown) continue;
        table_text(&rows, ls_text_of(setup->cases[i]->id));
        for (size_t column = 0; column < setup->entrant_count; column++)
            table_text(&rows, ls_text_of(mark_names[row[column].result]));
    }
    table_text(&rows, LS_TEXT("passed"));
    for (size_t column = 0; column < setup->entrant_count; column++)
        table_cell(&rows, "%zu of %zu", count_marks(self, column, MARK_PASS), setup->case_count);
    table_finish(&rows, out);
}

static runner_ending summarize(const runner *self) {
    ls_buffer out = harness_buffer();
    size_t counts[MARK_COUNT] = {0};
    for (size_t i = 0; i < self->cell_count; i++) counts[self->cells[i].result]++;
    if (!self->setup->is_quiet || counts[MARK_FAIL]) ls_buffer_append_byte(&out, '\n');
    append_table(self, &out);
    for (size_t i = 0; i < self->cell_count; i++) {
        if (self->cells[i].result != MARK_FAIL) continue;
        ls_buffer_append_byte(&out, '\n');
        append_heading(&out, self->setup, i);
        ls_buffer_format(&out, "\n%s", ls_buffer_text(&self->cells[i].failures).data);
    }
    ls_buffer_format(&out, "\n%zu passed, %zu failed", counts[MARK_PASS], counts[MARK_FAIL]);
    if (counts[MARK_EMPTY]) ls_buffer_format(&out, ", %zu with nothing to compare", counts[MARK_EMPTY]);
    if (counts[MARK_NOT_RUN]) ls_buffer_format(&out, ", %zu not run", counts[MARK_NOT_RUN]);
    ls_buffer_append_string(&out, ".\n");
    if (!print(&out) || self->broke_off) return RUNNER_BROKE_OFF;
    if (counts[MARK_FAIL] || counts[MARK_PASS]) return counts[MARK_FAIL] ? RUNNER_FAILED : RUNNER_PASSED;
    problem("nothing was compared: no selected case has an expected file");
    return RUNNER_BROKE_OFF;
}

runner_ending runner_run(const runner_setup *setup) {
    runner self = {setup, .cell_count = setup->case_count * setup->entrant_count,
                   .printing = PTHREAD_MUTEX_INITIALIZER};
    self.cells = harness_allocate(self.cell_count, sizeof *self.cells);
    runner_ending ending = run_cells(&self) ? summarize(&self) : RUNNER_BROKE_OFF;
    for (size_t i = 0; i < self.cell_count; i++) ls_buffer_free(&self.cells[i].failures);
    free(self.cells);
    return ending;
}
