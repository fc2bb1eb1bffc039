#include "store/results.h"

#include "base/file.h"
#include "os/console.h"
#include "os/files.h"
#include "store/stored.h"

#include <stdlib.h>
#include <unistd.h>

enum { ID_DIGITS = 6 };

static const char *const name_keys[] = {"impl", "against"};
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
    const char **texts[] = {&added->op, &added->names[0], &added->names[1], &added->versions[0],
                            &added->versions[1]};
    for (size_t i = 0; i < LS_COUNT(texts); i++)
        if (*texts[i]) *texts[i] = ls_arena_text(arena, ls_text_of(*texts[i])).data;
    added->timeline = ls_arena_copy(arena, run->timeline, run->sample_count * sizeof *run->timeline);
}

size_t results_count(const results *self, finding_state state) {
    size_t count = 0;
    for (size_t i = 0; i < self->findings.count; i++) count += self->findings.items[i].state == state;
    return count;
}

static void write_tally(const tally *counts, json_writer *writer) {
    json_write_number(writer, "compared", (double)tally_compared(counts));
    json_write_number(writer, "agreed", (double)counts->agreed);
    json_write_number(writer, "known", (double)counts->known);
    json_write_number(writer, "differing", (double)counts->differing);
    json_write_number(writer, "skipped", (double)counts->skipped);
    json_write_number(writer, "unrecorded", (double)counts->unrecorded);
    json_write_number(writer, "unsupported", (double)counts->unsupported);
    json_write_number(writer, "unreduced", (double)counts->unreduced);
    json_write_number(writer, "evaluated", (double)counts->evaluated);
}

static tally read_tally(const cJSON *object) {
    return (tally){stored_count(object, "agreed"),     stored_count(object, "known"),
                   stored_count(object, "skipped"),    stored_count(object, "differing"),
                   stored_count(object, "unrecorded"), stored_count(object, "unsupported"),
                   stored_count(object, "unreduced"),  stored_count(object, "evaluated")};
}

static void write_run(const run_summary *run, json_writer *writer) {
    json_open(writer, NULL, '{');
    language_write(run->lang, writer);
    json_write_string(writer, "op", run->op);
    for (int i = IMPL; i <= AGAINST; i++) {
        json_write_string(writer, name_keys[i], run->names[i]);
        json_write_string(writer, version_keys[i], run->versions[i]);
    }
    json_write_string(writer, "level", level_name(run->level));
    write_tally(&run->counts, writer);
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
                       .seconds = (double)stored_count(object, "milliseconds") / 1000};
    for (int i = IMPL; i <= AGAINST; i++) {
        run.names[i] = stored_string(object, name_keys[i], arena);
        run.versions[i] = stored_string(object, version_keys[i], arena);
    }
    if (!run.lang || !run.names[IMPL] || !run.names[AGAINST] ||
        !level_named(json_member_string(object, "level"), &run.level))
        return "it needs \"lang\", \"impl\", \"against\" and \"level\"";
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
    if (path_is_folder(path)) path = arena_format(&into->findings.arena, "%s/findings.json", path);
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

// Such as expr-3fa2c1.expr, or expr-3fa2c1-2.expr.
static bool is_input_name(const char *name) {
    for (const language *const *lang = languages; *lang; lang++) {
        size_t length = strlen((*lang)->name);
        if (strncmp(name, (*lang)->name, length) != 0 || name[length] != '-') continue;
        const char *rest = name + length + 1;
        if (strspn(rest, "0123456789abcdef") < ID_DIGITS) continue;
        if (strcmp(rest + strspn(rest, "0123456789abcdef-"), (*lang)->file_ending) == 0) return true;
    }
    return false;
}

static bool write_input(const char *path, const request *asked) {
    ls_buffer text = harness_buffer();
    ls_buffer present = harness_buffer();
    request_append_text(asked, &text);
    bool written = (ls_file_read(path, text.length, &present) &&
                    ls_text_equal(ls_buffer_text(&present), ls_buffer_text(&text))) ||
                   write_file(path, ls_buffer_text(&text));
    ls_buffer_free(&text);
    ls_buffer_free(&present);
    return written;
}

static bool write_inputs(const finding_list *findings, const char *folder, ls_arena *arena) {
    ls_table names = {0};
    bool written = true;
    for (const finding *next = findings->items; next < LIST_END(findings) && written; next++) {
        const char *name = arena_format(arena, "%s%s", next->id, next->lang->file_ending);
        // Two pairs can show one cause.
        for (int twin = 2; !names_add(&names, name, arena); twin++)
            name = arena_format(arena, "%s-%d%s", next->id, twin, next->lang->file_ending);
        written = write_input(arena_format(arena, "%s/%s", folder, name), &next->minimal.asked);
    }
    for (const char *const *name = path_list(folder, arena); written && name && *name; name++)
        if (is_input_name(*name) && !ls_table_find(&names, ls_text_of(*name)))
            unlink(arena_format(arena, "%s/%s", folder, *name));
    return written;
}

bool results_write(results *self, const char *folder) {
    ls_arena arena = harness_arena();
    ls_buffer text = harness_buffer();
    finding_list_sort(&self->findings);
    results_append_json(self, &text);
    bool written = write_file(arena_format(&arena, "%s/findings.json", folder), ls_buffer_text(&text)) &&
                   write_inputs(&self->findings, folder, &arena);
    ls_buffer_free(&text);
    ls_arena_free(&arena);
    return written;
}
