// nights.jsonl, to which the nightly campaign adds a line each night.
#include "base/utf8.h"
#include "os/console.h"
#include "os/files.h"
#include "report/report.h"
#include "store/stored.h"

#include <stdlib.h>

static void read_coverage(const cJSON *engines, ls_arena *arena, night *into) {
    engine_coverage *all = ls_arena_array(arena, (size_t)cJSON_GetArraySize(engines), sizeof *all);
    into->coverage = all;
    for (const cJSON *engine = cJSON_IsObject(engines) ? engines->child : NULL; engine;
         engine = engine->next) {
        uint64_t covered = stored_count(engine, "covered");
        uint64_t lines = stored_count(engine, "lines");
        if (lines && covered <= lines)
            all[into->coverage_count++] = (engine_coverage){json_text(engine->string, arena).data,
                                                            100 * (double)covered / (double)lines};
    }
}

static const char *read_night(const cJSON *object, ls_arena *arena, night *out) {
    if (!cJSON_IsObject(object)) return "not a JSON object";
    const char *date = json_member_string(object, "date");
    struct tm parts = {0};
    const char *rest = date ? strptime(date, "%Y-%m-%dT%H:%M:%SZ", &parts) : NULL;
    if (!rest || *rest) return "\"date\" is missing, or is not like 2030-01-31T03:00:00Z";
    *out = (night){.time = timegm(&parts), .corpus = stored_count(object, "corpus")};
    for (size_t state = 0; state < STATE_COUNT; state++)
        out->states[state] = stored_count(object, report_state_name(state));
    read_coverage(json_member(object, "coverage"), arena, out);
    return NULL;
}

// Shards each carry a copy of the earlier nights.
static void insert_night(report *self, night added) {
    size_t at = self->nights.count;
    while (at > 0 && self->nights.items[at - 1].time > added.time) at--;
    if (at > 0 && self->nights.items[at - 1].time == added.time) {
        self->nights.items[at - 1] = added;
        return;
    }
    LIST_ADD(&self->nights)->time = 0;
    memmove(self->nights.items + at + 1, self->nights.items + at,
            (self->nights.count - 1 - at) * sizeof added);
    self->nights.items[at] = added;
}

bool report_add_nights(report *self, const char *path) {
    lockstep_text text;
    if (!read_file(path, &self->arena, &text)) return false;
    text = ls_utf8_skip_bom(text);
    for (size_t start = 0, number = 1; start < text.length; number++) {
        const char *line_break = memchr(text.data + start, '\n', text.length - start);
        size_t end = line_break ? (size_t)(line_break - text.data) : text.length;
        if (start + strspn(text.data + start, " \t\r") < end) {
            cJSON *object = json_parse(ls_text_slice(text, start, end), NULL);
            night read;
            const char *fault = read_night(object, &self->arena, &read);
            cJSON_Delete(object);
            if (fault) return problem("%s:%zu: %s", path, number, fault);
            insert_night(self, read);
        }
        start = end + 1;
    }
    return true;
}
