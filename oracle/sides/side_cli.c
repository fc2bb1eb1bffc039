// `cli:COMMAND`: any command, run once for each case. {file} is the input, which otherwise comes on stdin,
// and {context} is a JSON file of the named values.
//
// The command runs in the user's folder, and {file} is a full path. A case that can see that path must get
// the bare name, as on any other side. So for it the command runs in the case's folder, among links to all
// that the user's folder holds.
#include "os/files.h"
#include "sides/per_case.h"

typedef enum bare_names { BARE_UNTRIED, BARE_ON_TRIAL, BARE_WORK, BARE_FAIL } bare_names;

typedef struct cli_state {
    per_case_side base;
    bool has_file, has_context;
    bare_names bare;
} cli_state;

static file_use file_use_of(const side *base, const request *asked) {
    return base->setup.lang->file_use_of ? base->setup.lang->file_use_of(asked) : USES_OWN_FILES;
}

// A script that changes its folder needs the full path. A second instance tries the simplest program there
// is.
static bool takes_bare_names(cli_state *self) {
    if (self->bare != BARE_UNTRIED) return self->bare != BARE_FAIL;
    const side *base = &self->base.base;
    side_setup setup = base->setup;
    setup.timeout = base->full_timeout;
    request simplest = {.input = ls_text_of(setup.lang->simplest->texts[0]), .op = ls_text_of(setup.op)};
    side *other = side_open(base->name, &setup);
    answer given;
    if (other) ((cli_state *)other)->bare = BARE_ON_TRIAL;
    bool works = other && side_ask(other, &simplest, &other->arena, &given) && given.status == ANSWER_OK;
    side_close(other);
    self->bare = works ? BARE_WORK : BARE_FAIL;
    return works;
}

static const char *cannot_take(side *base, const request *asked) {
    cli_state *self = (cli_state *)base;
    if (asked->options.length || !ls_text_is(asked->op, base->setup.op) ||
        (asked->context.length && !self->has_context) || (asked->file_count && !self->has_file))
        return "the command cannot be given this case's op, options, context or files";
    file_use use = file_use_of(base, asked);
    // Cases and answers end up in reports, and a case may be anybody's.
    if (use == USES_OUTSIDE_FILES) return "the command would read a file that is not the case's own";
    if (use == USES_OWN_NAME && (!self->has_file || !takes_bare_names(self)))
        return "the case can see its file's name, and the command cannot be given that alone";
    return NULL;
}

static bool prepare(per_case_side *base, const request *asked, const char *folder, ls_arena *arena,
                    launch *out) {
    const cli_state *self = (const cli_state *)base;
    const side_setup *setup = &base->base.setup;
    bool is_bare = self->bare == BARE_ON_TRIAL ||
                   (self->bare == BARE_WORK && file_use_of(&base->base, asked) == USES_OWN_NAME);
    const char *here = !is_bare ? "" : base->base.folder ? base->base.folder : path_of_working_folder(arena);
    if (!here) return false;
    const char *name = setup->lang->input_name ? setup->lang->input_name
                                               : arena_format(arena, "input%s", setup->lang->file_ending);
    const char *file = is_bare ? name : arena_format(arena, "%s/%s", folder, name);
    const char *context = arena_format(arena, "%s.json", folder);
    const char **arguments = ls_arena_zeroed(arena, base->word_count + 1, sizeof *arguments);
    for (size_t i = 0; i < base->word_count; i++) {
        lockstep_text word = text_replace(ls_text_of(base->words[i]), "{context}", context, arena);
        arguments[i] = text_replace(word, "{file}", file, arena).data;
        if (is_bare && ls_text_starts_with(word, LS_TEXT("../")))
            arguments[i] = arena_format(arena, "%s/%s", here, arguments[i]);
    }
    *out = (launch){arguments, is_bare ? folder : NULL, .input = self->has_file ? LS_TEXT("") : asked->input};
    if (self->has_context && !write_file(context, asked->context.length ? asked->context : setup->context))
        return false;
    if (self->has_file && !per_case_write_files(asked, folder, name, arena, out)) return false;
    if (is_bare) path_link_entries(here, folder, arena);
    return true;
}

// The scratch folder's name would make the same answer a different one each time.
static answer interpret(per_case_side *self, const request *asked, const run_outcome *ran, ls_arena *arena) {
    (void)self, (void)asked;
    const char *folder = arena_format(arena, "%s/", ran->folder);
    if (ran->exit_status == 0)
        return (answer){ANSWER_OK, .fields[FIELD_TEXT] = text_replace(ran->out, folder, "", arena)};
    return (answer){ANSWER_ERROR, .fields[FIELD_MESSAGE] =
                                      text_replace(ran->log.length ? ran->log : ran->out, folder, "", arena)};
}

static bool open_cli(side *base, const char *command) {
    static const per_case_form form = {prepare, interpret};
    cli_state *self = (cli_state *)base;
    base->is_text_only = true;
    if (!per_case_open(base, command, &form)) return false;
    for (const char *const *word = self->base.words; *word; word++) {
        self->has_file |= strstr(*word, "{file}") != NULL;
        self->has_context |= strstr(*word, "{context}") != NULL;
    }
    return true;
}

const side_kind cli_side = {sizeof(cli_state),       open_cli,
                            per_case_receive,        per_case_flush,
                            .close = per_case_close, .cannot_take = cannot_take};
