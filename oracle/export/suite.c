#include "export/suite.h"

#include "base/utf8.h"
#include "model/digest.h"
#include "os/clock.h"
#include "os/console.h"
#include "os/files.h"
#include "sides/per_case.h"

#include <inttypes.h>
#include <stdlib.h>

#define LINES_FILE "cases.jsonl"

enum { NAME_DIGITS = 16 };

// A case's name depends on nothing but the case, so a later export changes few files.
typedef struct named_case {
    char name[NAME_DIGITS + 1];
    const corpus_case *of;
} named_case;

static int compare_names(const void *a, const void *b) {
    return strcmp(((const named_case *)a)->name, ((const named_case *)b)->name);
}

static const named_case *sorted_by_name(const corpus *cases, ls_arena *arena) {
    named_case *all = ls_arena_array(arena, cases->cases.count, sizeof *all);
    for (size_t i = 0; i < cases->cases.count; i++) {
        all[i].of = &cases->cases.items[i];
        uint64_t digest = digest_case(cases->lang, &all[i].of->asked, &(answer){0}, &(answer){0});
        memcpy(all[i].name, arena_format(arena, "%0*" PRIx64, NAME_DIGITS, digest), sizeof all[i].name);
    }
    qsort(all, cases->cases.count, sizeof *all, compare_names);
    return all;
}

static file_use file_use_of(const language *lang, const request *asked) {
    return lang->file_use_of ? lang->file_use_of(asked) : USES_OWN_FILES;
}

// Whether the input is all that there is to the case, under any file name.
static bool is_plain(const language *lang, const request *asked) {
    return !asked->file_count && !asked->options.length && !asked->context.length &&
           file_use_of(lang, asked) == USES_OWN_FILES &&
           corpus_case_text(lang, asked->input).length == asked->input.length;
}

// ---- JSON Lines ----

void suite_append_lines(const corpus *cases, ls_buffer *out) {
    ls_arena arena = harness_arena();
    const named_case *all = sorted_by_name(cases, &arena);
    for (const named_case *next = all; next < all + cases->cases.count; next++) {
        const request *asked = &next->of->asked;
        json_writer writer = {.out = out};
        json_open(&writer, NULL, '{');
        json_write_string(&writer, "name", next->name);
        json_write_string(&writer, "lang", cases->lang->name);
        json_write_bool(&writer, "plain",
                        is_plain(cases->lang, asked) && ls_utf8_is_valid(asked->input) &&
                            ls_utf8_is_valid(next->of->recorded->fields[FIELD_TEXT]));
        request_write(asked, &writer);
        json_write_string(&writer, "oracle", next->of->oracle);
        answer_write(next->of->recorded, &writer, "answer");
        json_close(&writer, '}');
        ls_buffer_append_byte(out, '\n');
    }
    ls_arena_free(&arena);
}

// ---- Golden files ----

typedef struct writing {
    const language *lang;
    const char *folder;
    ls_arena arena;
} writing;

static const char *path_of(writing *self, const char *name, const char *ending) {
    return arena_format(&self->arena, "%s/%s%s", self->folder, name, ending);
}

static void remove_case(writing *self, const char *name) {
    const char *endings[] = {"",       self->lang->file_ending, ".golden",
                             ".error", ".options.json",         ".context.json"};
    for (size_t i = 0; i < LS_COUNT(endings); i++) path_remove(path_of(self, name, endings[i]));
}

// Sets `*fits` if the case can be given as files.
static bool write_input(writing *self, const named_case *one, bool *fits) {
    const language *lang = self->lang;
    const request *asked = &one->of->asked;
    *fits = file_use_of(lang, asked) != USES_OUTSIDE_FILES &&
            corpus_case_text(lang, asked->input).length == asked->input.length;
    if (!*fits) return true;
    if (is_plain(lang, asked)) return write_file(path_of(self, one->name, lang->file_ending), asked->input);
    launch plan = {0};
    const char *name =
        lang->input_name ? lang->input_name : arena_format(&self->arena, "input%s", lang->file_ending);
    if (!per_case_write_files(asked, path_of(self, one->name, ""), name, &self->arena, &plan)) return false;
    *fits = !plan.unsupported;
    return (!asked->options.length ||
            write_file(path_of(self, one->name, ".options.json"), asked->options)) &&
           (!asked->context.length || write_file(path_of(self, one->name, ".context.json"), asked->context));
}

static bool write_case(writing *self, const named_case *one, size_t *lines_only) {
    bool fits = false;
    if (!write_input(self, one, &fits)) return false;
    if (!fits) {
        remove_case(self, one->name);
        ++*lines_only;
        return true;
    }
    const answer *right = one->of->recorded;
    bool is_ok = right->status == ANSWER_OK;
    return write_file(path_of(self, one->name, is_ok ? ".golden" : ".error"),
                      right->fields[is_ok ? FIELD_TEXT : FIELD_MESSAGE]);
}

// ---- The folder ----

typedef LIST(const char *) name_list;

static const char *name_in(writing *self, lockstep_text line) {
    const cJSON *object = json_parse_in(&self->arena, line);
    const char *name = json_member_string(object, "name");
    return name && strlen(name) == NAME_DIGITS && strspn(name, "0123456789abcdef") == NAME_DIGITS &&
                   ls_text_is(ls_text_of(json_member_string(object, "lang")), self->lang->name)
               ? name
               : NULL;
}

// The lines of an earlier suite say which files are its own.
static bool remove_earlier(writing *self) {
    const char *path = path_of(self, LINES_FILE, "");
    lockstep_text rest = LS_TEXT("");
    if (path_exists(path) && !read_file(path, &self->arena, &rest)) return false;
    name_list names = {0};
    bool is_ours = true;
    for (rest = ls_utf8_skip_bom(rest); rest.length && is_ours;) {
        const char *end = memchr(rest.data, '\n', rest.length);
        lockstep_text line = ls_text(rest.data, end ? (size_t)(end - rest.data) + 1 : rest.length);
        rest = ls_text_slice(rest, line.length, rest.length);
        if (strspn(line.data, " \t\r\n") < line.length)
            is_ours = (*LIST_ADD(&names) = name_in(self, line)) != NULL;
    }
    for (size_t i = 0; is_ours && i < names.count; i++) remove_case(self, names.items[i]);
    free((void *)names.items);
    return is_ours || problem("%s is not that of a %s suite from Lockstep; choose another --out", path,
                              self->lang->name);
}

// The lines go first, so that the next export knows the files of one that was cut short.
static bool write_shared_files(writing *self, const corpus *cases) {
    ls_buffer lines = harness_buffer();
    suite_append_lines(cases, &lines);
    const char *attributes = path_of(self, ".gitattributes", "");
    return write_file(path_of(self, LINES_FILE, ""), arena_take(&self->arena, &lines)) &&
           (!cases->context.length || write_file(path_of(self, "context.json", ""), cases->context)) &&
           (path_exists(attributes) ||
            write_file(attributes, LS_TEXT("# Line endings are part of the cases.\n* -text\n")));
}

bool suite_write(const corpus *cases, const char *folder, size_t *lines_only) {
    writing self = {cases->lang, folder, harness_arena()};
    const named_case *all = sorted_by_name(cases, &self.arena);
    *lines_only = 0;
    bool is_written = claim_folder(folder) && remove_earlier(&self) && write_shared_files(&self, cases);
    for (size_t i = 0; is_written && i < cases->cases.count; i++) {
        progress("%s of %s cases written", grouped(i).text, grouped(cases->cases.count).text);
        is_written = !interrupted() && write_case(&self, &all[i], lines_only);
    }
    ls_arena_free(&self.arena);
    return is_written;
}
