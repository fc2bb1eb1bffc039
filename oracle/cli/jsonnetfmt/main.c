// lockstep-jsonnetfmt: takes the place of go-jsonnet's `jsonnetfmt`.
#include "go_style/go_style.h"

#include <lockstep/jsonnet_format.h>

#include <stdlib.h>
#include <unistd.h>

enum { EXIT_UNFORMATTED = 2 };

#define VERSION(release) "Jsonnet reformatter " release " (lockstep-jsonnetfmt " LOCKSTEP_VERSION ")\n"

static const char help[] =
    "Usage: lockstep-jsonnetfmt [OPTION]... FILE...\n"
    "Format Jsonnet exactly as go-jsonnet's jsonnetfmt does. FILE may be - for standard input.\n"
    "\n"
    "  -e, --exec                 FILE is the program itself\n"
    "  -o, --output-file PATH     write there, making its folders, instead of to standard output\n"
    "  -c, --create-output-dirs   accepted; -o always makes them\n"
    "  -i, --in-place             rewrite each FILE that changes\n"
    "  --test                     write nothing, and exit with 2 if a FILE would change\n"
    "  --next                     follow go-jsonnet " GO_JSONNET_NEXT
    ", where -i and --test list those files\n"
    "\n"
    "  -n, --indent N             spaces for each level (default 2; 0 keeps the indentation)\n"
    "  --max-blank-lines N        blank lines in a row (default 2; 0 keeps them all)\n"
    "  --string-style s|d|l       'single' quotes (default), \"double\", or leave them\n"
    "  --comment-style s|h|l      // (default), #, or leave them\n"
    "  --pad-arrays               write [ 1, 2 ]\n"
    "  --no-pad-objects           write {a: 1}\n"
    "  --no-pretty-field-names    keep { 'a': b['c'] }\n"
    "  --no-sort-imports          keep the order of the imports at the top\n"
    "  --no-use-implicit-plus     write a + { b: 1 }\n"
    "\n"
    "  -h, --help                 show this help\n"
    "  -v, --version              show the version\n"
    "\n"
    "The last five style options are undone by adding or dropping no-. Only -i and --test take several "
    "files.\n"
    "-ab means -a -b, and all that follows -- is a FILE.\n"
    "Exit status: 0 for success, 1 for a syntax, usage or file error, 2 if --test finds a change.\n";

typedef struct command {
    bool is_code, in_place, tests;
    const char *output;
    lockstep_jsonnet_format_options options;
} command;

static size_t take_amount(go_arguments *arguments, const char *name) {
    long long amount = go_integer_value(arguments);
    if (amount < 0) go_fail("ERROR: invalid %s value: %lld", name, amount);
    return amount ? (size_t)amount : LOCKSTEP_JSONNET_FORMAT_LEAVE;
}

// `letters` is in the order of the style's enumeration.
static int take_style(go_arguments *arguments, const char *letters) {
    const char *name = arguments->option, *value = go_value(arguments);
    if (strlen(value) != 1 || !strchr(letters, *value)) go_fail("ERROR: invalid %s value: %s", name, value);
    return (int)(strchr(letters, *value) - letters);
}

static bool take_switch(lockstep_jsonnet_format_options *options, const char *option) {
    const struct {
        const char *name;
        bool *flag;
        bool is_default;
    } switches[] = {
        {"pad-arrays", &options->pad_arrays, false},
        {"pad-objects", &options->unpad_objects, true},
        {"pretty-field-names", &options->keep_field_names, true},
        {"sort-imports", &options->keep_import_order, true},
        {"use-implicit-plus", &options->explicit_plus, true},
    };
    bool on = !ls_text_starts_with(ls_text_of(option), LS_TEXT("--no-"));
    for (size_t i = 0; i < LS_COUNT(switches); i++) {
        if (strcmp(option + strlen(on ? "--" : "--no-"), switches[i].name) != 0) continue;
        *switches[i].flag = on != switches[i].is_default;
        return true;
    }
    return false;
}

static void take_option(command *self, go_arguments *arguments) {
    const char *version = self->options.next ? VERSION(GO_JSONNET_NEXT) : VERSION(GO_JSONNET_VERSION);
    if (go_option_is(arguments, "-h", "--help") || go_option_is(arguments, "-v", "--version")) {
        go_print(STDOUT_FILENO, ls_text_of(go_option_is(arguments, "-h", "--help") ? help : version));
        exit(EXIT_SUCCESS);
    } else if (go_option_is(arguments, "-e", "--exec")) {
        self->is_code = true;
    } else if (go_option_is(arguments, "-o", "--output-file")) {
        self->output = go_nonempty_value(arguments, "-o");
    } else if (go_option_is(arguments, "-i", "--in-place")) {
        self->in_place = true;
    } else if (go_option_is(arguments, NULL, "--test")) {
        self->tests = true;
    } else if (go_option_is(arguments, NULL, "--next")) {
        self->options.next = true;
    } else if (go_option_is(arguments, "-n", "--indent")) {
        self->options.indent = take_amount(arguments, "--indent");
    } else if (go_option_is(arguments, NULL, "--max-blank-lines")) {
        self->options.max_blank_lines = take_amount(arguments, "--max-blank-lines");
    } else if (go_option_is(arguments, NULL, "--string-style")) {
        self->options.string_style = take_style(arguments, "sdl");
    } else if (go_option_is(arguments, NULL, "--comment-style")) {
        self->options.comment_style = take_style(arguments, "shl");
    } else if (!go_option_is(arguments, "-c", "--create-output-dirs") &&
               !take_switch(&self->options, arguments->option)) {
        go_fail("ERROR: unrecognized argument: %s", arguments->option);
    }
}

// Returns false if --test finds a change.
static bool format_file(const command *self, const char *name, ls_buffer *storage) {
    if (self->in_place && strcmp(name, "-") == 0) go_fail("ERROR: cannot use --in-place with stdin");
    if (self->in_place && self->is_code) go_fail("ERROR: cannot use --in-place with --exec");
    bool is_file = !self->is_code && strcmp(name, "-") != 0;
    lockstep_text source = go_read_input(self->is_code, &name, storage);
    const lockstep_jsonnet_formatted *result =
        lockstep_jsonnet_format(ls_text_of(name), source, &self->options);
    if (result->status == LOCKSTEP_JSONNET_FORMAT_STOPPED) go_fail("ERROR: %s: %s", name, result->text.data);
    if (result->status == LOCKSTEP_JSONNET_FORMAT_SYNTAX_ERROR) {
        go_print(STDERR_FILENO, result->text);
        lockstep_jsonnet_formatted_free(result);
        go_fail("%s", "");
    }
    bool changes = !ls_text_equal(result->text, source);
    if (self->in_place && changes) go_write_output(name, false, result->text);
    if (!self->in_place && !self->tests) go_write_output(self->output, true, result->text);
    lockstep_jsonnet_formatted_free(result);
    if (!self->options.next) return self->in_place || !self->tests || !changes;
    if (changes && is_file && (self->in_place || self->tests)) {
        go_print(STDOUT_FILENO, ls_text_of(name));
        go_print(STDOUT_FILENO, LS_TEXT("\n"));
    }
    return !self->tests || !changes;
}

int main(__attribute__((unused)) int count, char **argv) {
    command self = {.options.budget.max_bytes = GO_TOOL_MAX_BYTES};
    go_arguments arguments = go_arguments_make(argv);
    while (go_next_option(&arguments)) take_option(&self, &arguments);
    const char *operand = self.is_code ? "code" : "filename";
    if (!arguments.operand_count) go_fail("ERROR: must give %s\n\n%.*s", operand, (int)sizeof help - 2, help);
    if (arguments.operand_count > 1 && !self.in_place && !self.tests)
        go_fail("ERROR: only one %s is allowed", operand);

    static ls_buffer storage; // still reachable after an early exit
    bool passes = true;
    for (size_t i = 0; i < arguments.operand_count && (passes || self.options.next); i++)
        passes &= format_file(&self, arguments.operands[i], &storage);
    return passes ? EXIT_SUCCESS : EXIT_UNFORMATTED;
}
