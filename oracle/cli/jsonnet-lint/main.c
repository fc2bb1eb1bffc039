// lockstep-jsonnet-lint: takes the place of go-jsonnet's `jsonnet-lint`.
#include "base/arena.h"
#include "base/file.h"
#include "go_style/go_style.h"

#include <lockstep/jsonnet_lint.h>

#include <errno.h>
#include <stdlib.h>
#include <unistd.h>

enum { EXIT_PROBLEMS = 2 };

#define VERSION(release) "Jsonnet linter " release " (lockstep-jsonnet-lint " LOCKSTEP_VERSION ")\n"

static const char help[] =
    "Usage: lockstep-jsonnet-lint [OPTION]... FILE...\n"
    "Find unused variables, endless loops and type errors, exactly as go-jsonnet's jsonnet-lint does.\n"
    "FILE may be - for standard input. Problems go to standard error.\n"
    "\n"
    "  -J, --jpath DIR   also look for imports in DIR; the last one given is searched first\n"
    "      --next        follow go-jsonnet " GO_JSONNET_NEXT ", not " GO_JSONNET_VERSION "\n"
    "  -h, --help        show this help\n"
    "  -v, --version     show the version\n"
    "\n"
    "After those, the folders in JSONNET_PATH (a:b:c) are searched from the left.\n"
    "-ab means -a -b, and all that follows -- is a FILE.\n"
    "Exit status: 0 if all is well, 1 if the files could not be checked, 2 if there are problems.\n";

// Static, so that it is still reachable after an early exit.
static struct {
    lockstep_jsonnet_files *importer;
    ls_arena sources;
    ls_buffer input;
} held;

static void add_library(lockstep_text folder) {
    go_need_memory(lockstep_jsonnet_files_add_library(held.importer, folder));
}

static void take_option(go_arguments *arguments, lockstep_jsonnet_lint_options *options) {
    const char *version = options->next ? VERSION(GO_JSONNET_NEXT) : VERSION(GO_JSONNET_VERSION);
    if (go_option_is(arguments, "-h", "--help") || go_option_is(arguments, "-v", "--version")) {
        go_print(STDOUT_FILENO, ls_text_of(go_option_is(arguments, "-h", "--help") ? help : version));
        exit(EXIT_SUCCESS);
    }
    if (go_option_is(arguments, NULL, "--next"))
        options->next = true;
    else if (go_option_is(arguments, "-J", "--jpath"))
        add_library(ls_text_of(go_nonempty_value(arguments, "-J")));
    else
        go_fail("ERROR: unrecognized argument: %s", arguments->option);
}

static lockstep_jsonnet_lint_file read_file(const char *path) {
    ls_buffer_clear(&held.input);
    if (strcmp(path, "-") == 0)
        go_read_input(false, &path, &held.input);
    else if (!ls_file_read(path, LS_FILE_LIMIT, &held.input))
        go_fail_on_file("ERROR: ", errno == EISDIR || errno == EFBIG ? "read" : "open", path);
    lockstep_text source = ls_arena_text(&held.sources, ls_buffer_text(&held.input));
    go_need_memory(source.data);
    return (lockstep_jsonnet_lint_file){ls_text_of(path), source};
}

// On a terminal, the code that each problem is about is red.
static void print_report(const lockstep_jsonnet_linted *result) {
    const char *no_color = getenv("NO_COLOR");
    bool colors =
        isatty(STDERR_FILENO) && !(no_color && *no_color) && !ls_text_is(ls_text_of(getenv("TERM")), "dumb");
    size_t printed = 0;
    for (size_t i = 0; colors && i < result->problem_count; i++) {
        const lockstep_jsonnet_problem *problem = &result->problems[i];
        if (problem->quote_begin == problem->quote_end) continue;
        go_print(STDERR_FILENO, ls_text_slice(result->report, printed, problem->quote_begin));
        ls_file_write_descriptor(STDERR_FILENO, LS_TEXT("\x1b[31m"));
        go_print(STDERR_FILENO, ls_text_slice(result->report, problem->quote_begin, problem->quote_end));
        ls_file_write_descriptor(STDERR_FILENO, LS_TEXT("\x1b[0m"));
        printed = problem->quote_end;
    }
    go_print(STDERR_FILENO, ls_text_slice(result->report, printed, result->report.length));
    go_print(STDERR_FILENO, LS_TEXT("Problems found!\n"));
}

int main(__attribute__((unused)) int count, char **argv) {
    held.importer = lockstep_jsonnet_files_new(NULL, NULL);
    go_need_memory(held.importer);
    lockstep_text folders = ls_text_of(getenv("JSONNET_PATH"));
    for (lockstep_text folder; (folder = go_take_last_folder(&folders)).data;) add_library(folder);
    lockstep_jsonnet_lint_options options = {.importer = lockstep_jsonnet_files_importer(held.importer),
                                             .budget.max_bytes = GO_TOOL_MAX_BYTES};
    go_arguments arguments = go_arguments_make(argv);
    while (go_next_option(&arguments)) take_option(&arguments, &options);
    if (!arguments.operand_count) go_fail("ERROR: file not provided\n\n%.*s", (int)sizeof help - 2, help);

    lockstep_jsonnet_lint_file *files = ls_arena_array(&held.sources, arguments.operand_count, sizeof *files);
    go_need_memory(files);
    for (size_t i = 0; i < arguments.operand_count; i++) files[i] = read_file(arguments.operands[i]);
    const lockstep_jsonnet_linted *result = lockstep_jsonnet_lint(files, arguments.operand_count, &options);
    if (result->stop) go_fail("ERROR: cannot finish the check: %s", lockstep_stop_message(result->stop));
    int status = result->problem_count ? EXIT_PROBLEMS : EXIT_SUCCESS;
    if (result->problem_count) print_report(result);
    lockstep_jsonnet_linted_free(result);
    return status;
}
