// lockstep-template: the template language's command-line contract.
#include "base/display.h"
#include "base/file.h"

#include <lockstep/template.h>

#include <errno.h>
#include <getopt.h>
#include <limits.h>
#include <stdio.h>
#include <stdlib.h>
#include <unistd.h>

enum { EXIT_USAGE = 1, EXIT_REJECTED = 2, KEEP_GOING = -1 };

// The language bounds neither time nor memory. These are far above what its own limits let a page spend.
static const lockstep_budget engine_budget = {.max_steps = 500000000, .max_bytes = 640 << 20};

static const char help[] =
    "Usage: lockstep-template parse  [--root DIR] [--delimiters OC] FILE\n"
    "       lockstep-template render [--data F] [--define F] [--env F] [--root DIR] [--delimiters OC] FILE\n"
    "       lockstep-template tokens [--root DIR] [--delimiters OC] FILE\n"
    "       lockstep-template format [--indent none|tab|N] [--delimiters OC] FILE\n"
    "Print a polyspec template's syntax tree, its output, its tokens, or its formatted source.\n"
    "\n"
    "  --root DIR        the folder that templates are loaded from (default: the one that holds FILE)\n"
    "  --data F          a JSON object of variables; a relative F is taken from the root\n"
    "  --define F        likewise, of block definitions\n"
    "  --env F           likewise, with \"timezone\" and \"now\"\n"
    "  --delimiters OC   the opening and the closing delimiter (default: {})\n"
    "  --indent N        1 to 8 spaces (default: 2), tab, or none to leave indentation alone\n"
    "  -h, --help        show this help\n"
    "  --version         show the version\n"
    "\n"
    "Exit status: 0 for success, 1 for a usage error, 2 for an error in the template or its data,\n"
    "which is described by one JSON object on standard error.\n"
    "\n"
    "Example:\n"
    "  lockstep-template render --data order.json mail/receipt.tpl\n";

// The first three are the JSON inputs, in the order that they are read.
enum { DATA, DEFINE, ENV, ROOT, DELIMITERS, INDENT, OPTION_COUNT };

static const struct option options[] = {
    {"data", required_argument, NULL, DATA},
    {"define", required_argument, NULL, DEFINE},
    {"env", required_argument, NULL, ENV},
    {"root", required_argument, NULL, ROOT},
    {"delimiters", required_argument, NULL, DELIMITERS},
    {"indent", required_argument, NULL, INDENT},
    {"help", no_argument, NULL, 'h'},
    {"version", no_argument, NULL, 'v'},
    {0},
};

typedef enum action { PARSE, RENDER, TOKENS, FORMAT, ACTION_COUNT } action;

static const struct {
    const char *name;
    unsigned options; // a bit for each
} actions[] = {
    [PARSE] = {"parse", 1 << ROOT | 1 << DELIMITERS},
    [RENDER] = {"render", 1 << DATA | 1 << DEFINE | 1 << ENV | 1 << ROOT | 1 << DELIMITERS},
    [TOKENS] = {"tokens", 1 << ROOT | 1 << DELIMITERS},
    [FORMAT] = {"format", 1 << INDENT | 1 << DELIMITERS},
};

typedef struct command {
    action action;
    const char *given[OPTION_COUNT];
    const char *file;
    lockstep_template_style style;

    ls_buffer root, file_path, input_path; // absolute, and each ending with a slash until it is used
    lockstep_text name;
    ls_buffer contents;
    lockstep_template_folder *folder;
    lockstep_template_store *store;
    lockstep_template_engine *engine;
} command;

// Writes "lockstep-template: SUBJECT: PROBLEM", where `subject` is the user's text, or NULL.
static int complain(const char *subject, const char *problem) {
    ls_buffer shown = {0};
    if (subject) ls_display_append(&shown, ls_text_of(subject));
    fprintf(stderr, "lockstep-template: %s%s%s\n", ls_buffer_text(&shown).data, subject ? ": " : "", problem);
    ls_buffer_free(&shown);
    return EXIT_USAGE;
}

static int print(lockstep_text text) {
    return ls_file_write_descriptor(STDOUT_FILENO, text) ? EXIT_SUCCESS
                                                         : complain("standard output", strerror(errno));
}

// ---- Arguments ----

static bool read_indent(const char *given, lockstep_template_style *style) {
    style->tabs = strcmp(given, "tab") == 0;
    style->keep_indentation = strcmp(given, "none") == 0;
    if (given[0] >= '1' && given[0] <= '8' && !given[1]) style->spaces = (unsigned)(given[0] - '0');
    return style->tabs || style->keep_indentation || style->spaces;
}

// getopt_long accepts any abbreviation, and the contract none.
static bool is_spelled_out(const char *argument, const struct option *option) {
    return strcspn(argument + 2, "=") == strlen(option->name);
}

static int read_options(command *self, int argc, char **argv) {
    opterr = 0;
    for (int at = optind, found; (found = getopt_long(argc, argv, "+:h", options, NULL)) != -1; at = optind) {
        if (found == 'h') return print(ls_text_of(help));
        if (found == 'v') return print(LS_TEXT("lockstep-template " LOCKSTEP_VERSION "\n"));
        if (found == ':') return complain(argv[at], "needs a value");
        if (found == '?' || !is_spelled_out(argv[at], &options[found]) || self->action == ACTION_COUNT ||
            !(actions[self->action].options & 1U << found))
            return complain(argv[at], "not an option here; try --help");
        if (self->given[found] && strcmp(self->given[found], optarg) != 0)
            return complain(argv[at], "is given twice, with different values");
        self->given[found] = optarg;
    }
    return KEEP_GOING;
}

static int read_arguments(command *self, int argc, char **argv) {
    while (self->action < ACTION_COUNT && (argc < 2 || strcmp(argv[1], actions[self->action].name) != 0))
        self->action++;
    optind = self->action == ACTION_COUNT ? 1 : 2;
    int status = read_options(self, argc, argv);
    if (status != KEEP_GOING) return status;
    if (self->action == ACTION_COUNT)
        return complain(argv[optind], "expected parse, render, tokens or format; try --help");
    if (optind == argc) return complain(NULL, "expected a FILE; try --help");
    if (optind + 1 < argc) return complain(argv[optind + 1], "nothing may follow FILE");
    self->file = argv[optind];
    const char *delimiters = self->given[DELIMITERS];
    if (delimiters && !lockstep_template_are_delimiters(ls_text_of(delimiters)))
        return complain(delimiters, "--delimiters takes two punctuation marks other than _ and \\");
    if (self->given[INDENT] && !read_indent(self->given[INDENT], &self->style))
        return complain(self->given[INDENT], "--indent takes none, tab, or a number from 1 to 8");
    return KEEP_GOING;
}

// ---- Paths ----

static void drop_last_segment(ls_buffer *path) {
    if (path->length > 1) path->length--;
    while (path->length && path->data[path->length - 1] != '/') path->length--;
}

// Sets `out` to `path` as seen from the absolute `base`, with a final slash. Like the contract's other
// commands it goes by spelling alone, so that a symbolic link is still there for the loader to refuse.
static void make_absolute(ls_buffer *out, const char *base, const char *path) {
    const char *parts[] = {*path == '/' ? "" : base, path};
    ls_buffer_clear(out);
    ls_buffer_append_byte(out, '/');
    for (size_t i = 0; i < LS_COUNT(parts); i++) {
        for (const char *at = parts[i]; *(at += strspn(at, "/"));) {
            lockstep_text segment = ls_text(at, strcspn(at, "/"));
            at += segment.length;
            if (ls_text_is(segment, "..")) {
                drop_last_segment(out);
            } else if (!ls_text_is(segment, ".")) {
                ls_buffer_append_text(out, segment);
                ls_buffer_append_byte(out, '/');
            }
        }
    }
}

static int find_name(command *self) {
    char here[PATH_MAX];
    if (!getcwd(here, sizeof here)) return complain("the working folder", strerror(errno));
    make_absolute(&self->file_path, here, self->file);
    make_absolute(&self->root, here, self->given[ROOT] ? self->given[ROOT] : self->file);
    if (!self->given[ROOT]) drop_last_segment(&self->root);
    if (self->root.failed || self->file_path.failed) return complain(NULL, strerror(ENOMEM));
    lockstep_text path = ls_buffer_text(&self->file_path);
    if (path.length == self->root.length || !ls_text_starts_with(path, ls_buffer_text(&self->root)))
        return complain(self->file, "not inside the root");
    self->name = ls_text_slice(path, self->root.length, path.length - 1);
    return KEEP_GOING;
}

// ---- Actions ----

static bool read_file(command *self, const char *path) {
    ls_buffer_clear(&self->contents);
    if (ls_file_read(path, LS_FILE_LIMIT, &self->contents)) return true;
    complain(path, strerror(errno));
    return false;
}

static int conclude(const command *self, bool succeeded, const lockstep_text *output) {
    if (succeeded) return print(*output);
    fprintf(stderr, "%s\n", lockstep_template_engine_error_json(self->engine).data);
    return EXIT_REJECTED;
}

static int render(command *self) {
    lockstep_template_request request = {0};
    lockstep_template_value *inputs[] = {&request.data, &request.definitions, &request.environment};
    for (size_t i = 0; i < LS_COUNT(inputs); i++) {
        if (!self->given[i]) continue;
        make_absolute(&self->input_path, ls_buffer_text(&self->root).data, self->given[i]);
        if (self->input_path.length > 1) self->input_path.length--;
        if (!read_file(self, ls_buffer_text(&self->input_path).data)) return EXIT_USAGE;
        *inputs[i] = lockstep_template_from_json(self->store, ls_buffer_text(&self->contents));
        if (inputs[i]->kind == LOCKSTEP_TEMPLATE_FAILURE) break;
    }
    ls_buffer_free(&self->contents);
    lockstep_text output;
    return conclude(self, lockstep_template_render_named(self->engine, self->name, &request, &output),
                    &output);
}

static int inspect(command *self) {
    if (!read_file(self, self->file)) return EXIT_USAGE;
    lockstep_text source = ls_buffer_text(&self->contents);
    lockstep_text output;
    if (self->action == FORMAT)
        return conclude(self, lockstep_template_format(self->engine, source, &self->style, &output), &output);
    lockstep_template *parsed = NULL;
    bool succeeded = lockstep_template_parse(self->engine, self->name, source, &parsed) &&
                     (self->action == PARSE ? lockstep_template_ast_json(self->engine, parsed, &output)
                                            : lockstep_template_tokens_json(self->engine, parsed, &output));
    lockstep_template_free(parsed);
    return conclude(self, succeeded, &output);
}

static int run(command *self) {
    self->folder = lockstep_template_folder_new(ls_buffer_text(&self->root).data, NULL);
    self->store = lockstep_template_store_new(NULL, &engine_budget);
    self->engine = lockstep_template_engine_new(&(lockstep_template_options){
        .budget = engine_budget,
        .loader = lockstep_template_folder_loader(self->folder),
        .delimiters = self->given[DELIMITERS],
    });
    if (!self->folder || !self->store || !self->engine) return complain(NULL, strerror(ENOMEM));
    return self->action == RENDER ? render(self) : inspect(self);
}

int main(int argc, char **argv) {
    command self = {0};
    int status = read_arguments(&self, argc, argv);
    if (status == KEEP_GOING) status = find_name(&self);
    if (status == KEEP_GOING) status = run(&self);
    lockstep_template_engine_free(self.engine);
    lockstep_template_store_free(self.store);
    lockstep_template_folder_free(self.folder);
    ls_buffer_free(&self.root);
    ls_buffer_free(&self.file_path);
    ls_buffer_free(&self.input_path);
    ls_buffer_free(&self.contents);
    return status;
}
