// A whole case directory, from a finding.
#include "languages/template/conform/audit.h"
#include "languages/template/conform/update.h"
#include "model/engines.h"
#include "os/console.h"
#include "os/files.h"

#include <stdio.h>

typedef struct new_case {
    request files; // with room for those that describe it
    request_file *room;
    const char *delimiters;
    check_kind found_by;
    answer answers[CHECK_COUNT];
    ls_arena arena;
} new_case;

enum { MAX_ADDED_FILES = 8 };

static void add_file(new_case *self, const char *name, lockstep_text text) {
    self->room[self->files.file_count++] = (request_file){name, text};
}

static bool is_input_name(const char *name) {
    if (strcmp(name, "data.json") == 0 || strcmp(name, "define.json") == 0 || strcmp(name, "env.json") == 0)
        return true;
    return tree_is_name(name) && path_ends_with(name, ".tpl") && *name != '.' && !strstr(name, "/.") &&
           strcmp(name, ENTRY_FILE) != 0 && !tree_describes_case(name);
}

// False if the request has a file or an option that a case directory cannot hold.
static bool take_request(new_case *self, const request *asked) {
    self->room = ls_arena_array(&self->arena, asked->file_count + MAX_ADDED_FILES, sizeof *self->room);
    lockstep_text environment = tree_fixed_environment(asked, &self->arena);
    self->files = (request){ls_arena_text(&self->arena, asked->input), .files = self->room};
    for (const request_file *file = asked->files; file && file < asked->files + asked->file_count; file++) {
        if (!is_input_name(file->name)) return false;
        if (!environment.data || strcmp(file->name, "env.json") != 0) add_file(self, file->name, file->text);
    }
    if (environment.data) add_file(self, "env.json", environment);

    tree_options options;
    if (!tree_read_options(asked, &self->arena, &options)) return false;
    self->delimiters = options.delimiters;
    while (!ls_text_equal(check_request(self->found_by, asked, NULL, &self->arena).op, asked->op))
        if (++self->found_by == CHECK_COUNT) return false;
    if (self->found_by != CHECK_INDENT || !options.indent || strcmp(options.indent, "2") == 0) return true;
    self->found_by = CHECK_KEEP;
    return strcmp(options.indent, "none") == 0;
}

// The rules are a start: only a person can say which one the finding is about.
static void add_description(new_case *self) {
    static const char *const rule_of_run[CHECK_COUNT] = {"RT-3", "AST-1", "FMT-1", "FMT-3", "FMT-3"};
    const char *error_rule = audit_rule_of_code(self->answers[self->found_by].fields[FIELD_CODE]);
    bool is_late_stage = error_rule || self->delimiters || self->files.file_count > 1;
    add_file(self, "case.json",
             ls_text_of(arena_format(&self->arena, "{\"rules\": [\"%s\"], \"stage\": %d}\n",
                                     error_rule ? error_rule : rule_of_run[self->found_by],
                                     is_late_stage ? 3 : 1)));
    if (!self->delimiters) return;
    ls_buffer options = harness_buffer();
    ls_buffer_append_text(&options,
                          check_request(CHECK_RENDER, &self->files, self->delimiters, &self->arena).options);
    ls_buffer_append_byte(&options, '\n');
    add_file(self, "options.json", arena_take(&self->arena, &options));
}

// False if the answers make no complete case, or one without the run that showed the finding.
static bool add_expected_files(new_case *self) {
    const answer *render = &self->answers[CHECK_RENDER];
    check_kind last = audit_wants_ast(render) ? CHECK_INDENT : CHECK_RENDER;
    if (last == CHECK_RENDER && self->found_by != CHECK_RENDER) return false;
    if (last == CHECK_RENDER && self->answers[CHECK_PARSE].status != ANSWER_ERROR) return false;
    for (check_kind run = CHECK_RENDER; run <= last; run++) {
        lockstep_text text;
        const char *name = check_expected_file(run, self->answers, &self->arena, &text);
        if (!text.data) return false;
        add_file(self, name, text);
    }
    return true;
}

static update_result complete(new_case *self, const answer *right) {
    side *engine = side_open(
        ENGINE_NAME, &(side_setup){language_named("template"), .timeout = SIDE_DEFAULT_TIMEOUT, .jobs = 1});
    bool answered = engine != NULL;
    for (check_kind run = 0; run < CHECK_COUNT && answered; run++) {
        request asked = check_request(run, &self->files, self->delimiters, &self->arena);
        answered = side_ask(engine, &asked, &self->arena, &self->answers[run]);
    }
    side_close(engine);
    if (!answered) return UPDATE_BROKE_OFF;
    self->answers[self->found_by] = *right;
    add_description(self);
    return add_expected_files(self) ? UPDATE_WRITTEN : UPDATE_REFUSED;
}

// It is written under a hidden name first, so that a suite never holds half a case.
static bool write_directory(new_case *self, const char *folder) {
    const char *name = strrchr(folder, '/') + 1;
    const char *draft = arena_format(&self->arena, "%.*s.%s", (int)(name - folder), folder, name);
    path_remove(draft);
    bool written = true;
    add_file(self, ENTRY_FILE, self->files.input);
    for (size_t i = 0; i < self->files.file_count && written; i++)
        written =
            write_file(arena_format(&self->arena, "%s/%s", draft, self->room[i].name), self->room[i].text);
    written = written && (rename(draft, folder) == 0 || file_problem("write", folder));
    if (!written) path_remove(draft);
    return written;
}

update_result update_add_case(const char *folder, const request *asked, const answer *right) {
    if (path_exists(folder)) return UPDATE_UNCHANGED;
    new_case self = {.arena = harness_arena()};
    update_result result = take_request(&self, asked) ? complete(&self, right) : UPDATE_REFUSED;
    if (result == UPDATE_WRITTEN && !write_directory(&self, folder)) result = UPDATE_BROKE_OFF;
    ls_arena_free(&self.arena);
    return result;
}
