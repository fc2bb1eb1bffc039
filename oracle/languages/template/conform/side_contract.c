// `contract:COMMAND`: a template implementation that keeps upstream's command-line contract (CNF-4). It runs
// in a copy of the case's directory, with the arguments that upstream's runner would give it.
#include "languages/template/conform/sides.h"
#include "os/files.h"

enum { MAX_ADDED_WORDS = 8, EXIT_TEMPLATE_ERROR = 2, MAX_LOG_BYTES = 400 };

typedef struct contract_state {
    per_case_side base;
    link_list links;
} contract_state;

void contract_set_links(side *self, link_list links) {
    ((contract_state *)self)->links = links;
}

// Returns the end of the words, or NULL having said why.
static const char **add_inputs(const char **word, const request *asked, const char *folder, ls_arena *arena) {
    if (request_find_file(asked, LS_TEXT("data.json"))) *word++ = "--data=data.json";
    if (request_find_file(asked, LS_TEXT("define.json"))) *word++ = "--define=define.json";
    lockstep_text environment = tree_fixed_environment(asked, arena);
    if (environment.data) {
        // Outside the root, where no template can include it.
        const char *path = arena_format(arena, "%s.json", folder);
        if (!write_file(path, environment)) return NULL;
        *word++ = arena_format(arena, "--env=%s", path);
    } else if (request_find_file(asked, LS_TEXT("env.json"))) {
        *word++ = "--env=env.json";
    }
    return word;
}

static bool prepare(per_case_side *self, const request *asked, const char *folder, ls_arena *arena,
                    launch *out) {
    tree_options options;
    if (!language_has_op(self->base.setup.lang, asked->op) || !tree_read_options(asked, arena, &options)) {
        out->unsupported = "the contract has no such op or option";
        return true;
    }
    const char **arguments = ls_arena_zeroed(arena, self->word_count + MAX_ADDED_WORDS, sizeof *arguments);
    memcpy((void *)arguments, (const void *)self->words, self->word_count * sizeof *arguments);
    const char **word = arguments + self->word_count;
    *word++ = asked->op.length ? ls_arena_text(arena, asked->op).data : "render";
    if (!ls_text_is(asked->op, "format")) {
        *word++ = arena_format(arena, "--root=%s", folder);
    } else if (options.indent) {
        *word++ = arena_format(arena, "--indent=%s", options.indent);
    }
    if (!asked->op.length && !(word = add_inputs(word, asked, folder, arena))) return false;
    if (options.delimiters) *word++ = arena_format(arena, "--delimiters=%s", options.delimiters);
    *word = ENTRY_FILE;
    out->arguments = arguments;
    out->folder = folder;
    return tree_write(folder, asked, ((contract_state *)self)->links, arena, out);
}

// Any ending that the contract does not give a valid case is a crash: exit status 1 is what an uncaught
// exception and a missing subcommand both give.
static answer interpret(per_case_side *self, const request *asked, const run_outcome *ran, ls_arena *arena) {
    (void)self;
    if (ran->exit_status == 0) return (answer){ANSWER_OK, .fields[FIELD_TEXT] = ran->out};
    const char *fault = NULL;
    answer given = {0};
    if (ran->exit_status == EXIT_TEMPLATE_ERROR) {
        cJSON *error = json_parse_strictly(ran->log);
        fault = check_read_error(error, ls_text_is(asked->op, "format"), arena, &given);
        cJSON_Delete(error);
        if (!fault && ls_text_is(given.fields[FIELD_CODE], "E_INTERNAL")) fault = "an internal error";
    }
    // The scratch folder's name would make the same error a different one each time.
    const char *folder = ran->folder;
    if (ran->exit_status == EXIT_TEMPLATE_ERROR && !fault) {
        lockstep_text *message = &given.fields[FIELD_MESSAGE];
        if (message->data) *message = text_replace(*message, folder, ".", arena);
        return given;
    }

    return answer_saying(ANSWER_CRASH,
                         arena_format(arena, "it ended with exit status %d%s%s%s%.*s", ran->exit_status,
                                      fault ? ": " : "", fault ? fault : "", ran->log.length ? "\n" : "",
                                      MAX_LOG_BYTES, text_replace(ran->log, folder, ".", arena).data));
}

// The command runs elsewhere, so a word that names a file here, alone or after an =, gets its full path.
static const char *anchored(const char *word, bool is_program, const char *here, ls_arena *arena) {
    const char *path = strchr(word, '=') && !path_exists(word) ? strchr(word, '=') + 1 : word;
    bool is_path = strchr(path, '/') || (!is_program && (strcmp(path, ".") == 0 || !path_is_folder(path)));
    if (*path == '/' || !is_path || !path_exists(path)) return word;
    return arena_format(arena, "%.*s%s/%s", (int)(path - word), word, here, path);
}

static bool open_contract(side *base, const char *command) {
    static const per_case_form form = {prepare, interpret};
    per_case_side *self = (per_case_side *)base;
    base->lacks_language = strcmp(base->setup.lang->name, "template") != 0;
    const char *here = path_of_working_folder(&base->arena);
    if (!here || !per_case_open(base, command, &form)) return false;
    const char **words = ls_arena_zeroed(&base->arena, self->word_count + 1, sizeof *words);
    for (size_t i = 0; i < self->word_count; i++)
        words[i] = anchored(self->words[i], i == 0, here, &base->arena);
    self->words = words;
    return true;
}

const side_kind contract_side = {sizeof(contract_state), open_contract, per_case_receive, per_case_flush,
                                 .close = per_case_close};
