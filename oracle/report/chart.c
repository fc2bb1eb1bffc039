#include "report/chart.h"

#include "os/console.h"
#include "report/text.h"

#include <stdlib.h>

enum { WIDTH = 300, HEIGHT = 130, LEFT = 48, RIGHT = 10, TOP = 10, BOTTOM = 22, MAX_DOTS = 40 };

typedef struct point {
    double x, y;
    const char *style; // set on the first point of each line: its CSS class
} point;

typedef struct chart {
    const char *title;   // markup
    const char *subject; // text that follows it; may be NULL
    bool has_dates;      // `x` is a time of day rather than a duration
    bool is_percent;
    LIST(point) points;
} chart;

// The least of 2, 4, 6, 8 and 10 times a power of ten that holds `most`, so that its half is whole too.
static double round_up(double most) {
    double unit = 1;
    while (most > 10 * unit) unit *= 10;
    int steps = 2;
    while (most > steps * unit) steps += 2;
    return steps * unit;
}

static void append_x(ls_buffer *out, const chart *self, double x) {
    char date[32] = "";
    struct tm parts;
    if (!self->has_dates) {
        double unit = x >= 7200 ? 3600 : x >= 300 ? 60 : 1;
        ls_buffer_format(out, "%.3g %s", x / unit, unit == 1 ? "s" : unit == 60 ? "min" : "h");
    } else if (gmtime_r(&(time_t){(time_t)x}, &parts) && strftime(date, sizeof date, "%Y-%m-%d", &parts)) {
        ls_buffer_append_string(out, date);
    }
}

static void append_y(ls_buffer *out, const chart *self, double y) {
    if (self->is_percent) {
        ls_buffer_format(out, "%.3g%%", y);
    } else {
        ls_buffer_append_string(out, grouped((uint64_t)y).text);
    }
}

static void append_axes(ls_buffer *out, const chart *self, point least, point most) {
    for (int half = 0; half <= 2; half++) {
        int y = HEIGHT - BOTTOM - half * (HEIGHT - BOTTOM - TOP) / 2;
        ls_buffer_format(out,
                         "<path class=\"rule\" d=\"M%d %dH%d\"/><text x=\"%d\" y=\"%d\" text-anchor=\"end\">",
                         LEFT, y, WIDTH - RIGHT, LEFT - 6, y + 4);
        double value = most.y * half / 2;
        if (value < 10000) {
            append_y(out, self, value);
        } else {
            ls_buffer_format(out, "%g%c", value / (value < 1e6 ? 1e3 : 1e6), value < 1e6 ? 'k' : 'M');
        }
        ls_buffer_append_string(out, "</text>");
    }
    for (int end = least.x == most.x; end <= 1; end++) {
        ls_buffer_format(out, "<text x=\"%d\" y=\"%d\" text-anchor=\"%s\">", end ? WIDTH - RIGHT : LEFT,
                         HEIGHT - 5, end ? "end" : "start");
        append_x(out, self, end ? most.x : least.x);
        ls_buffer_append_string(out, "</text>");
    }
}

static point place(const point *of, point least, point most) {
    double across = most.x > least.x ? (of->x - least.x) / (most.x - least.x) : 1;
    return (point){LEFT + across * (WIDTH - LEFT - RIGHT),
                   HEIGHT - BOTTOM - of->y / most.y * (HEIGHT - BOTTOM - TOP), NULL};
}

// A line of few points gets a dot on each, and any other on its last. A dot names its values.
static void append_line(ls_buffer *out, const chart *self, const point *points, size_t count, point least,
                        point most) {
    ls_buffer_format(out, "<g class=\"%s\"><polyline points=\"", points->style);
    double drawn = 0;
    for (size_t i = 0; i < count; i++) {
        point at = place(&points[i], least, most);
        if (at.x - drawn < 0.5 && i + 1 < count) continue;
        ls_buffer_format(out, "%.1f,%.1f ", at.x, at.y);
        drawn = at.x;
    }
    ls_buffer_append_string(out, "\"/>");
    for (size_t i = self->has_dates && count <= MAX_DOTS ? 0 : count - 1; i < count; i++) {
        point at = place(&points[i], least, most);
        ls_buffer_format(out, "<circle cx=\"%.1f\" cy=\"%.1f\" r=\"3\"><title>", at.x, at.y);
        append_x(out, self, points[i].x);
        ls_buffer_append_string(out, ": ");
        append_y(out, self, points[i].y);
        ls_buffer_append_string(out, "</title></circle>");
    }
    ls_buffer_append_string(out, "</g>");
}

// Draws the chart, unless it has no points, and frees it.
static void finish(chart *self, ls_buffer *out) {
    const point *points = self->points.items;
    if (!points) return;
    point least = {.x = self->has_dates ? points->x : 0};
    point most = {0};
    for (size_t i = 0; i < self->points.count; i++) {
        if (points[i].x < least.x) least.x = points[i].x;
        if (points[i].x > most.x) most.x = points[i].x;
        if (points[i].y > most.y) most.y = points[i].y;
    }
    most.y = self->is_percent ? 100 : round_up(most.y);
    ls_buffer_format(out, "<figure><figcaption>%s", self->title);
    text_append_markup(out, self->subject);
    ls_buffer_format(out, "</figcaption><svg viewBox=\"0 0 %d %d\">", WIDTH, HEIGHT);
    append_axes(out, self, least, most);
    for (size_t start = 0, end = 0; start < self->points.count; start = end) {
        while (++end < self->points.count && !points[end].style) continue;
        append_line(out, self, points + start, end - start, least, most);
    }
    ls_buffer_append_string(out, "</svg></figure>\n");
    free(self->points.items);
}

static void add_point(chart *self, time_t time, double y, const char *style) {
    *LIST_ADD(&self->points) = (point){(double)time, y, style};
}

static void append_coverage(const report *self, const char *engine, ls_buffer *out) {
    chart lines = {"Lines covered: ", engine, .has_dates = true, .is_percent = true};
    for (const night *each = self->nights.items; each != LIST_END(&self->nights); each++)
        for (size_t i = 0; i < each->coverage_count; i++)
            if (strcmp(each->coverage[i].name, engine) == 0)
                add_point(&lines, each->time, each->coverage[i].percent,
                          lines.points.count ? NULL : "coverage");
    finish(&lines, out);
}

void chart_append_nights(const report *self, ls_buffer *out) {
    chart findings = {"Findings: <b class=\"new\">new</b>, <b class=\"open\">open</b>,"
                      " <b class=\"known\">known</b>, <b class=\"fixed\">fixed</b>",
                      .has_dates = true};
    chart inputs = {"Inputs in the corpus", .has_dates = true};
    const night *nights = self->nights.items;
    const night *measured = nights;
    for (size_t state = STATE_COUNT; state-- > 0;)
        for (size_t i = 0; i < self->nights.count; i++)
            add_point(&findings, nights[i].time, (double)nights[i].states[state],
                      i ? NULL : report_state_name(state));
    for (size_t i = 0; i < self->nights.count; i++) {
        add_point(&inputs, nights[i].time, (double)nights[i].corpus, i ? NULL : "coverage");
        if (nights[i].coverage_count) measured = &nights[i];
    }
    finish(&findings, out);
    finish(&inputs, out);
    for (size_t i = 0; i < measured->coverage_count; i++)
        append_coverage(self, measured->coverage[i].name, out);
}

void chart_append_hunts(const report_pair *sides, ls_buffer *out) {
    chart edges = {.title = "Edges covered"};
    chart findings = {.title = "New findings"};
    for (const run_summary *hunt = sides->hunts.items; hunt != LIST_END(&sides->hunts); hunt++) {
        for (size_t i = 0; i < hunt->sample_count; i++) {
            const sample *at = &hunt->timeline[i];
            *LIST_ADD(&edges.points) = (point){(double)at->seconds, (double)at->edges, i ? NULL : "coverage"};
            *LIST_ADD(&findings.points) =
                (point){(double)at->seconds, (double)at->findings, i ? NULL : "new"};
        }
    }
    finish(&edges, out);
    finish(&findings, out);
}
