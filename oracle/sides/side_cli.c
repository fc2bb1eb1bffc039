// `cli:COMMAND`: any command, run once for each case. {file} is the input, which otherwise comes on stdin,
// and {context} is a JSON file of the named values.
#include "os/files.h"
#include "sides/per_case.h"

static bool mentions(const per_case_side *self, const char *placeholder) {
    for (const char *const *word = self->words; *word; word++)
        if (strstr(*word, placeholder)) return true;
    return false;
}

static bool prepare(per_case_side *self, const request *asked, const char *folder, ls_arena *arena,
                    launch *out) {
    const side_setup *setup = &self->base.setup;
    bool has_file = mentions(self, "{file}");
    bool has_context = mentions(self, "{context}");
    if (asked->options.length || !ls_text_is(asked->op, setup->op) ||
        (asked->context.length && !has_context) || (asked->file_count && !has_file)) {
        out->unsupported = "the command cannot be given this case's op, options, context or files";
        return true;
    }
    const char *name = setup->lang->input_name ? setup->lang->input_name
                                               : arena_format(arena, "input%s", setup->lang->file_ending);
    const char *file = arena_format(arena, "%s/%s", folder, name);
    const char *context = arena_format(arena, "%s.json", folder);
    const char **arguments = ls_arena_zeroed(arena, self->word_count + 1, sizeof *arguments);
    for (size_t i = 0; i < self->word_count; i++) {
        lockstep_text word = text_replace(ls_text_of(self->words[i]), "{context}", context, arena);
        arguments[i] = text_replace(word, "{file}", file, arena).data;
    }
    out->arguments = arguments;
    if (has_context && !write_file(context, asked->context.length ? asked->context : setup->context))
        return false;
    if (!has_file) out->input = asked->input;
    return !has_file || per_case_write_files(asked, folder, name, arena, out);
}

// The scratch folder's name would make the same answer a different one each time.
static answer interpret(per_case_side *self, const request *asked, const run_outcome *ran, ls_arena *arena) {
    (void)asked;
    const char *folder = arena_format(arena, "%s/%zu/", self->scratch, self->first_run);
    if (ran->exit_status == 0)
        return (answer){ANSWER_OK, .fields[FIELD_TEXT] = text_replace(ran->out, folder, "", arena)};
    return (answer){ANSWER_ERROR, .fields[FIELD_MESSAGE] =
                                      text_replace(ran->log.length ? ran->log : ran->out, folder, "", arena)};
}

static bool open_cli(side *base, const char *command) {
    static const per_case_form form = {prepare, interpret};
    base->is_text_only = true;
    base->lacks = "this_file"; // a program could take its path apart
    return per_case_open(base, command, &form);
}

const side_kind cli_side = {sizeof(per_case_side), open_cli, per_case_receive, per_case_flush,
                            .close = per_case_close};
