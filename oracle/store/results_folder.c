// Writing results into a folder, which may be the user's own and hold anything.
#include "base/file.h"
#include "os/console.h"
#include "os/files.h"
#include "store/corpus.h"
#include "store/results.h"
#include "store/stored.h"

#include <sys/stat.h>
#include <unistd.h>

typedef struct folder_state {
    const char *path;
    ls_table earlier; // the files that an earlier run wrote, and that are still as it wrote them
    ls_table written;
    ls_arena arena;
} folder_state;

// What the findings.json in `folder` holds, or NULL. Sets `*is_there` if it is a file with anything in it.
static cJSON *earlier_results(const char *folder, bool *is_there) {
    ls_arena arena = harness_arena();
    const char *path = arena_format(&arena, "%s/" RESULTS_FILE, folder);
    struct stat file;
    *is_there = stat(path, &file) == 0 && S_ISREG(file.st_mode) && file.st_size > 0;
    cJSON *object = *is_there ? read_json_file(path) : NULL;
    ls_arena_free(&arena);
    return object;
}

bool results_may_go_in(const char *folder, bool is_hunt) {
    bool is_there = false;
    cJSON *object = earlier_results(folder, &is_there);
    ls_arena arena = harness_arena();
    bool is_ours =
        cJSON_IsNumber(json_member(object, "format")) && cJSON_IsArray(json_member(object, "findings"));
    bool holds_hunt = ls_text_is(ls_text_of(json_member_string(object, "command")), "hunt") ||
                      path_exists(arena_format(&arena, "%s/" HUNT_CORPUS, folder));
    ls_arena_free(&arena);
    cJSON_Delete(object);
    if (is_there && !is_ours)
        return problem("%s/" RESULTS_FILE
                       " is damaged, or is not Lockstep's; remove it, or choose another --out",
                       folder);
    return is_hunt || !holds_hunt ||
           problem("%s holds a hunt, whose findings this would replace; choose another --out", folder);
}

// Two pairs can show one cause, so an id may need several names: ID.expr, ID-2.expr and so on.
static const char *file_name(folder_state *self, const char *id, int number, const char *ending) {
    return number == 1 ? arena_format(&self->arena, "%s%s", id, ending)
                       : arena_format(&self->arena, "%s-%d%s", id, number, ending);
}

static const char *path_of(folder_state *self, const char *name) {
    return arena_format(&self->arena, "%s/%s", self->path, name);
}

static bool holds(const char *path, lockstep_text text) {
    ls_buffer present = harness_buffer();
    bool is_same = ls_file_read(path, text.length, &present) && ls_text_equal(ls_buffer_text(&present), text);
    ls_buffer_free(&present);
    return is_same;
}

static bool note_earlier(folder_state *self, const char *id, const char *ending, lockstep_text text) {
    for (int number = 1; path_exists(path_of(self, file_name(self, id, number, ending))); number++) {
        const char *name = file_name(self, id, number, ending);
        if (holds(path_of(self, name), text)) names_add(&self->earlier, name, &self->arena);
    }
    return true;
}

// Takes the first name that is free, or holds this text already, or holds only what an earlier run wrote.
static bool write_new(folder_state *self, const char *id, const char *ending, lockstep_text text) {
    for (int number = 1;; number++) {
        const char *name = file_name(self, id, number, ending);
        const char *path = path_of(self, name);
        if (!names_add(&self->written, name, &self->arena)) continue;
        if (holds(path, text)) return true;
        if (!path_exists(path) || ls_table_find(&self->earlier, ls_text_of(name)))
            return write_file(path, text);
    }
}

typedef bool file_action(folder_state *self, const char *id, const char *ending, lockstep_text text);

static bool for_each_file(folder_state *self, const finding_list *findings, file_action *act) {
    ls_buffer text = harness_buffer();
    bool is_well = true;
    for (const finding *next = findings->items; next < LIST_END(findings) && is_well; next++) {
        ls_buffer_clear(&text);
        corpus_append_case_file(next->lang, &next->minimal.asked, &text);
        is_well =
            act(self, next->id, next->lang->file_ending, ls_buffer_text(&text)) &&
            (!next->lapse.requests.length || act(self, next->id, REQUESTS_ENDING, next->lapse.requests));
    }
    ls_buffer_free(&text);
    return is_well;
}

// A finding that cannot be read leaves its files where they are.
static void find_earlier_files(folder_state *self) {
    bool is_there = false;
    cJSON *object = earlier_results(self->path, &is_there);
    const cJSON *listed = json_member(object, "findings");
    finding_list earlier = finding_list_make();
    for (const cJSON *item = listed ? listed->child : NULL; item; item = item->next)
        (void)finding_list_read(&earlier, item);
    for_each_file(self, &earlier, note_earlier);
    finding_list_free(&earlier);
    cJSON_Delete(object);
}

// These go with the findings.json, and are replaced or removed with it.
static bool write_companions(folder_state *self, finding_list *findings) {
    ls_buffer agreed = harness_buffer();
    if (findings->agreed.count) {
        json_writer writer = {.out = &agreed, .indented_depth = 3};
        json_open(&writer, NULL, '{');
        json_write_number(&writer, "format", STORED_FORMAT);
        agreed_write(&findings->agreed, &writer);
        json_close(&writer, '}');
    }
    const named_text files[] = {{INPUTS_FILE, ls_buffer_text(&findings->inputs)},
                                {AGREED_FILE, arena_take(&self->arena, &agreed)}};
    bool written = true;
    for (size_t i = 0; i < LS_COUNT(files) && written; i++) {
        const char *path = path_of(self, files[i].name);
        if (files[i].text.length) written = write_file(path, files[i].text);
        if (!files[i].text.length) unlink(path);
    }
    return written;
}

bool results_write(results *self, const char *folder) {
    folder_state into = {folder, .arena = harness_arena()};
    find_earlier_files(&into);
    ls_buffer text = harness_buffer();
    finding_list_sort(&self->findings);
    results_append_json(self, &text);
    bool written = write_file(path_of(&into, RESULTS_FILE), ls_buffer_text(&text)) &&
                   for_each_file(&into, &self->findings, write_new) &&
                   write_companions(&into, &self->findings);
    for (const char *const *name = path_list(folder, &into.arena); written && name && *name; name++)
        if (ls_table_find(&into.earlier, ls_text_of(*name)) &&
            !ls_table_find(&into.written, ls_text_of(*name)))
            unlink(path_of(&into, *name));
    ls_buffer_free(&text);
    ls_arena_free(&into.arena);
    return written;
}
