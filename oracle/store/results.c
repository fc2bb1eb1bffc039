#include "store/results.h"

#include "base/utf8.h"
#include "os/console.h"
#include "os/files.h"
#include "store/stored.h"

#include <stdlib.h>

static const char *const name_keys[] = {"impl", "against"};
static const char *const own_name_keys[] = {"impl_name", "against_name"};
static const char *const version_keys[] = {"impl_version", "against_version"};

void results_free(results *self) {
    free(self->runs.items);
    finding_list_free(&self->findings);
    *self = results_make();
}

void results_add_run(results *self, const run_summary *run) {
    ls_arena *arena = &self->findings.arena;
    run_summary *added = LIST_ADD(&self->runs);
    *added = *run;
    const char **texts[] = {&added->op,          &added->names[0],    &added->names[1],
                            &added->versions[0], &added->versions[1], &added->own_names[0],
                            &added->own_names[1]};
    for (size_t i = 0; i < LS_COUNT(texts); i++)
        if (*texts[i]) *texts[i] = ls_arena_text(arena, ls_text_of(*texts[i])).data;
    added->timeline = ls_arena_copy(arena, run->timeline, run->sample_count * sizeof *run->timeline);
}

static bool is_same_finding(const finding *a, const finding *b) {
    return a->state == b->state && strcmp(a->id, b->id) == 0 && finding_is_between(a, b->identities);
}

void results_merge(results *self, const results *more) {
    for (size_t i = 0; i < more->runs.count; i++) results_add_run(self, &more->runs.items[i]);
    finding_list *all = &self->findings;
    size_t at = all->count;
    finding_list_add_all(all, &more->findings);
    while (at < all->count) {
        finding *later = &all->items[at];
        finding *first = all->items;
        while (!is_same_finding(first, later)) first++;
        if (first == later) {
            at++;
            continue;
        }
        finding_absorb(first, later, &all->arena);
        first->count += later->count;
        finding_list_remove(all, later);
    }
}

size_t results_count(const results *self, finding_state state) {
    size_t count = 0;
    for (size_t i = 0; i < self->findings.count; i++) count += self->findings.items[i].state == state;
    return count;
}

bool run_skips_too_many(const run_summary *run) {
    const tally *counts = &run->counts;
    return 100 * (double)counts->skipped >
           run->max_skipped * (double)(tally_compared(counts) + counts->skipped);
}

const char *run_shortfall(const run_summary *run, ls_arena *arena) {
    const tally *counts = &run->counts;
    uint64_t asked = tally_compared(counts) + counts->skipped;
    if (!tally_compared(counts)) return "nothing was compared";
    if (run_skips_too_many(run))
        return arena_format(arena,
                            "%s of %s cases were skipped, which is over the %g%% that --max-skipped allows",
                            grouped(counts->skipped).text, grouped(asked).text, run->max_skipped);
    if (counts->unreduced)
        return arena_format(arena, "there was no time to examine %s of the differing inputs",
                            grouped(counts->unreduced).text);
    return NULL;
}

int results_exit_status(const results *self) {
    bool has_findings = results_count(self, FINDING_NEW) + results_count(self, FINDING_FIXED) > 0;
    // A hunt has no end of its own, so what it found before it was stopped is its result.
    if (self->was_interrupted) return self->is_hunt && has_findings ? EXIT_FOUND : EXIT_SETUP;
    if (has_findings) return EXIT_FOUND;
    int status = self->runs.count ? EXIT_CLEAN : EXIT_SETUP;
    ls_arena scratch = harness_arena();
    for (const run_summary *run = self->runs.items; run < LIST_END(&self->runs) && status != EXIT_SETUP;
         run++)
        if (run_shortfall(run, &scratch)) status = tally_compared(&run->counts) ? EXIT_FOUND : EXIT_SETUP;
    ls_arena_free(&scratch);
    return status;
}

static void write_tally(const tally *counts, json_writer *writer) {
    json_write_number(writer, "compared", (double)tally_compared(counts));
    json_write_number(writer, "agreed", (double)counts->agreed);
    json_write_number(writer, "relaxed", (double)counts->relaxed);
    if (counts->better) json_write_number(writer, "better", (double)counts->better);
    json_write_number(writer, "known", (double)counts->known);
    json_write_number(writer, "differing", (double)counts->differing);
    json_write_number(writer, "skipped", (double)counts->skipped);
    json_write_number(writer, "unrecorded", (double)counts->unrecorded);
    json_write_number(writer, "unsupported", (double)counts->unsupported);
    json_write_number(writer, "unreduced", (double)counts->unreduced);
    json_write_number(writer, "evaluated", (double)counts->evaluated);
    json_write_number(writer, "left_out", (double)counts->left_out);
    if (counts->unasked) json_write_number(writer, "unasked", (double)counts->unasked);
    if (counts->avoided) json_write_number(writer, "avoided", (double)counts->avoided);
}

static tally read_tally(const cJSON *object) {
    return (tally){stored_count(object, "agreed"),
                   stored_count(object, "known"),
                   stored_count(object, "skipped"),
                   stored_count(object, "differing"),
                   stored_count(object, "unrecorded"),
                   stored_count(object, "unsupported"),
                   stored_count(object, "unreduced"),
                   stored_count(object, "evaluated"),
                   stored_count(object, "left_out"),
                   stored_count(object, "relaxed"),
                   stored_count(object, "avoided"),
                   .better = stored_count(object, "better"),
                   .unasked = stored_count(object, "unasked")};
}

static void write_run(const run_summary *run, json_writer *writer) {
    json_open(writer, NULL, '{');
    language_write(run->lang, writer);
    json_write_string(writer, "op", run->op);
    for (int i = IMPL; i <= AGAINST; i++) {
        json_write_string(writer, name_keys[i], run->names[i]);
        json_write_string(writer, own_name_keys[i], run->own_names[i]);
        json_write_string(writer, version_keys[i], run->versions[i]);
    }
    json_write_string(writer, "level", level_name(run->level));
    ls_arena scratch = harness_arena();
    json_write_string(writer, "relax", relaxations_words(&run->relaxed, &scratch));
    ls_arena_free(&scratch);
    write_tally(&run->counts, writer);
    json_write_number(writer, "max_skipped", run->max_skipped);
    json_write_number(writer, "milliseconds", (double)(uint64_t)(run->seconds * 1000));
    json_open(writer, "timeline", '[');
    for (const sample *next = run->timeline; next && next < run->timeline + run->sample_count; next++) {
        json_open(writer, NULL, '{');
        json_write_number(writer, "seconds", (double)next->seconds);
        json_write_number(writer, "compared", (double)next->compared);
        json_write_number(writer, "edges", (double)next->edges);
        json_write_number(writer, "findings", (double)next->findings);
        json_close(writer, '}');
    }
    json_close(writer, ']');
    json_close(writer, '}');
}

static const char *read_run(const cJSON *object, results *into) {
    ls_arena *arena = &into->findings.arena;
    run_summary run = {.lang = language_read(object),
                       .op = stored_string(object, "op", arena),
                       .counts = read_tally(object),
                       .seconds = (double)stored_count(object, "milliseconds") / 1000,
                       .max_skipped = cJSON_GetNumberValue(json_member(object, "max_skipped"))};
    if (!(run.max_skipped >= 0)) run.max_skipped = DEFAULT_MAX_SKIPPED;
    for (int i = IMPL; i <= AGAINST; i++) {
        run.names[i] = stored_string(object, name_keys[i], arena);
        run.own_names[i] = stored_string(object, own_name_keys[i], arena);
        run.versions[i] = stored_string(object, version_keys[i], arena);
    }
    if (!run.lang || !run.names[IMPL] || !run.names[AGAINST] ||
        !level_named(json_member_string(object, "level"), &run.level))
        return "it needs \"lang\", \"impl\", \"against\" and \"level\"";
    const char *fault = relaxations_add(&run.relaxed, json_member_string(object, "relax"), arena);
    if (fault) return fault;
    const cJSON *timeline = json_member(object, "timeline");
    sample *samples = ls_arena_array(arena, (size_t)cJSON_GetArraySize(timeline), sizeof *samples);
    for (const cJSON *item = timeline ? timeline->child : NULL; item; item = item->next)
        samples[run.sample_count++] = (sample){stored_count(item, "seconds"), stored_count(item, "compared"),
                                               stored_count(item, "edges"), stored_count(item, "findings")};
    run.timeline = samples;
    *LIST_ADD(&into->runs) = run;
    return NULL;
}

void results_append_json(const results *self, ls_buffer *out) {
    tally total = {0};
    for (size_t i = 0; i < self->runs.count; i++) tally_add(&total, &self->runs.items[i].counts);
    json_writer writer = {.out = out, .indented_depth = 4};
    json_open(&writer, NULL, '{');
    json_write_number(&writer, "format", STORED_FORMAT);
    json_write_string(&writer, "command", self->is_hunt ? "hunt" : "diff");
    json_write_bool(&writer, "interrupted", self->was_interrupted);
    write_tally(&total, &writer);
    json_open(&writer, "runs", '[');
    for (size_t i = 0; i < self->runs.count; i++) write_run(&self->runs.items[i], &writer);
    json_close(&writer, ']');
    json_open(&writer, "findings", '[');
    for (size_t i = 0; i < self->findings.count; i++) finding_write(&self->findings.items[i], &writer, false);
    json_close(&writer, ']');
    json_close(&writer, '}');
    ls_buffer_append_byte(out, '\n');
}

static const char *read_one_finding(const cJSON *object, results *into) {
    return finding_list_read(&into->findings, object);
}

static bool read_each(const char *path, const cJSON *array, const char *what,
                      const char *(*read)(const cJSON *, results *), results *into) {
    size_t number = 1;
    for (const cJSON *item = array ? array->child : NULL; item; item = item->next, number++) {
        const char *fault = read(item, into);
        if (fault) return problem("%s: %s %zu: %s", path, what, number, fault);
    }
    return true;
}

bool results_read(const char *path, results *into) {
    if (path_is_folder(path)) path = arena_format(&into->findings.arena, "%s/" RESULTS_FILE, path);
    cJSON *object = read_json_file(path);
    if (!object) return false;
    const cJSON *findings = json_member(object, "findings");
    const char *command = json_member_string(object, "command");
    const char *fault = stored_check_format(object);
    if (!fault && !cJSON_IsArray(findings)) fault = "\"findings\" is missing, or is not a list";
    into->is_hunt |= command && strcmp(command, "hunt") == 0;
    into->was_interrupted |= cJSON_IsTrue(json_member(object, "interrupted"));
    bool read = fault ? problem("%s: %s", path, fault)
                      : read_each(path, json_member(object, "runs"), "run", read_run, into) &&
                            read_each(path, findings, "finding", read_one_finding, into);
    cJSON_Delete(object);
    return read;
}

bool results_read_companions(const char *path, results *into) {
    finding_list *findings = &into->findings;
    const char *slash = strrchr(path, '/');
    if (!path_is_folder(path) && strcmp(slash ? slash + 1 : path, RESULTS_FILE) != 0) return true;
    const char *folder = path_is_folder(path) ? path
                         : slash ? arena_format(&findings->arena, "%.*s", (int)(slash - path), path)
                                 : ".";
    const char *inputs = arena_format(&findings->arena, "%s/" INPUTS_FILE, folder);
    lockstep_text lines = {0};
    if (path_exists(inputs) && !read_file(inputs, &findings->arena, &lines)) return false;
    ls_buffer_append_text(&findings->inputs, ls_utf8_skip_bom(lines));
    if (lines.length && lines.data[lines.length - 1] != '\n') ls_buffer_append_byte(&findings->inputs, '\n');

    const char *agreed = arena_format(&findings->arena, "%s/" AGREED_FILE, folder);
    if (!path_exists(agreed)) return true;
    cJSON *object = read_json_file(agreed);
    if (!object) return false;
    const char *fault = stored_check_format(object);
    if (!fault) fault = agreed_read(object, &findings->agreed, &findings->arena);
    cJSON_Delete(object);
    return !fault || problem("%s: %s", agreed, fault);
}
