// lockstep-jsonnet: stands in for go-jsonnet's jsonnet command.
#include "go_style/go_style.h"
#include "memory.h"
#include "multi.h"

#include <lockstep/jsonnet.h>

#include <stdio.h>
#include <stdlib.h>
#include <sys/stat.h>
#include <time.h>
#include <unistd.h>

#define VERSION_LINE(release)                                                                                \
    "lockstep-jsonnet " LOCKSTEP_VERSION ", compatible with go-jsonnet " release "\n"

static const char usage[] = VERSION_LINE(
    GO_JSONNET_VERSION) "\n"
                        "Usage: lockstep-jsonnet [OPTION]... [--] (FILE | - | -e CODE)\n"
                        "Evaluate Jsonnet exactly as go-jsonnet does.\n"
                        "\n"
                        "  -e, --exec                  the operand is the program itself\n"
                        "  -J, --jpath DIR             look for imports here too; later ones first, "
                        "JSONNET_PATH last\n"
                        "      --root DIR              refuse to read any file outside this folder\n"
                        "  -o, --output-file FILE      write here instead of to stdout\n"
                        "  -m, --multi DIR             write each field of the result to a file, and list "
                        "the files\n"
                        "  -c, --create-output-dirs    make the folders that the output needs\n"
                        "  -y, --yaml-stream           write each item of the result as a document of a YAML "
                        "stream\n"
                        "  -S, --string                write a string as it is, without quotes\n"
                        "      --next                  follow go-jsonnet " GO_JSONNET_NEXT "\n"
                        "      --no-trailing-newline   with --next: end the output without a line break\n"
                        "  -s, --max-stack N           the most stack frames (500)\n"
                        "  -t, --max-trace N           the most frames shown in an error (20; 0 shows all)\n"
                        "  -h, --help\n"
                        "  -v, --version\n"
                        "\n"
                        "For std.extVar, and for a program that is a function. Without =VALUE, it comes from "
                        "the environment.\n"
                        "  -V, --ext-str NAME[=VALUE]      -A, --tla-str NAME[=VALUE]\n"
                        "      --ext-code NAME[=CODE]          --tla-code NAME[=CODE]\n"
                        "      --ext-str-file NAME=FILE        --tla-str-file NAME=FILE\n"
                        "      --ext-code-file NAME=FILE       --tla-code-file NAME=FILE\n"
                        "\n"
                        "Budgets:\n"
                        "      --max-steps N           units of work\n"
                        "      --max-bytes N           memory held at one time (900 MiB)\n"
                        "      --max-depth N           nesting of source text and of values\n"
                        "      --max-seconds N         time\n";

typedef struct command {
    lockstep_jsonnet *jsonnet;
    lockstep_jsonnet_options options;
    const char *output_file, *multi_folder, *root;
    const char **libraries;
    size_t library_count;
    bool is_code, make_folders, as_stream, as_string, omits_newline;
    double deadline;
} command;

// ---- Options ----

static void bind_value(command *self, lockstep_jsonnet_binding binding, const char *pair) {
    const char *equals = strchr(pair, '=');
    const char *value = equals ? equals + 1 : getenv(pair);
    if (!value) go_fail("ERROR: environment variable %s was undefined", pair);
    go_need_memory(
        lockstep_jsonnet_bind(self->jsonnet, binding, ls_text(pair, strcspn(pair, "=")), ls_text_of(value)));
}

// The file is imported when the value is first used.
static void bind_file(command *self, lockstep_jsonnet_binding binding, const char *keyword,
                      const char *pair) {
    const char *equals = strchr(pair, '=');
    if (!equals) go_fail("ERROR: argument not in form <var>=<file> \"%s\"", pair);
    ls_buffer code = {0};
    ls_buffer_format(&code, "%s @'", keyword);
    for (const char *at = equals + 1; *at; at++) ls_buffer_append_repeated(&code, *at, *at == '\'' ? 2 : 1);
    ls_buffer_append_byte(&code, '\'');
    go_need_memory(!code.failed && lockstep_jsonnet_bind(self->jsonnet, binding, ls_text(pair, equals - pair),
                                                         ls_buffer_text(&code)));
    ls_buffer_free(&code);
}

static bool read_binding(command *self, go_arguments *arguments) {
    static const struct {
        const char *letter, *name;
        lockstep_jsonnet_binding binding;
        const char *keyword;
    } forms[] = {
        {"-V", "--ext-str", LOCKSTEP_JSONNET_EXT_STRING, NULL},
        {NULL, "--ext-code", LOCKSTEP_JSONNET_EXT_CODE, NULL},
        {NULL, "--ext-str-file", LOCKSTEP_JSONNET_EXT_CODE, "importstr"},
        {NULL, "--ext-code-file", LOCKSTEP_JSONNET_EXT_CODE, "import"},
        {"-A", "--tla-str", LOCKSTEP_JSONNET_TLA_STRING, NULL},
        {NULL, "--tla-code", LOCKSTEP_JSONNET_TLA_CODE, NULL},
        {NULL, "--tla-str-file", LOCKSTEP_JSONNET_TLA_CODE, "importstr"},
        {NULL, "--tla-code-file", LOCKSTEP_JSONNET_TLA_CODE, "import"},
    };
    for (size_t i = 0; i < LS_COUNT(forms); i++) {
        if (!go_option_is(arguments, forms[i].letter, forms[i].name)) continue;
        if (forms[i].keyword) bind_file(self, forms[i].binding, forms[i].keyword, go_value(arguments));
        if (!forms[i].keyword) bind_value(self, forms[i].binding, go_value(arguments));
        return true;
    }
    return false;
}

static size_t number_from(go_arguments *arguments, const char *name, long long least) {
    long long number = go_integer_value(arguments);
    if (number < least) go_fail("ERROR: invalid %s value: %lld", name, number);
    return (size_t)number;
}

static double now(void) {
    struct timespec time;
    clock_gettime(CLOCK_MONOTONIC, &time);
    return (double)time.tv_sec + (double)time.tv_nsec / 1e9;
}

static bool is_late(void *deadline) {
    return now() > *(const double *)deadline;
}

static bool read_limit(command *self, go_arguments *arguments) {
    lockstep_budget *budget = &self->options.budget;
    if (go_option_is(arguments, "-s", "--max-stack")) {
        self->options.max_stack = number_from(arguments, "--max-stack", 1);
    } else if (go_option_is(arguments, "-t", "--max-trace")) {
        size_t frames = number_from(arguments, "--max-trace", 0);
        self->options.max_trace = frames ? frames : SIZE_MAX;
    } else if (go_option_is(arguments, NULL, "--max-steps")) {
        budget->max_steps = number_from(arguments, "--max-steps", 1);
    } else if (go_option_is(arguments, NULL, "--max-bytes")) {
        budget->max_bytes = number_from(arguments, "--max-bytes", 1);
    } else if (go_option_is(arguments, NULL, "--max-depth")) {
        budget->max_depth = number_from(arguments, "--max-depth", 1);
    } else if (go_option_is(arguments, NULL, "--max-seconds")) {
        self->deadline = now() + (double)number_from(arguments, "--max-seconds", 1);
        budget->is_cancelled = is_late;
        budget->cancel_context = &self->deadline;
    } else {
        return false;
    }
    return true;
}

static _Noreturn void print_and_exit(const char *text) {
    go_write_output(NULL, false, ls_text_of(text));
    exit(0);
}

static void read_option(command *self, go_arguments *arguments) {
    if (go_option_is(arguments, "-h", "--help")) print_and_exit(usage);
    if (go_option_is(arguments, "-v", "--version"))
        print_and_exit(self->options.next ? VERSION_LINE(GO_JSONNET_NEXT) : VERSION_LINE(GO_JSONNET_VERSION));
    if (go_option_is(arguments, "-e", "--exec")) {
        self->is_code = true;
    } else if (go_option_is(arguments, "-o", "--output-file")) {
        self->output_file = go_nonempty_value(arguments, "-o");
    } else if (go_option_is(arguments, "-J", "--jpath")) {
        self->libraries[self->library_count++] = go_nonempty_value(arguments, "-J");
    } else if (go_option_is(arguments, "-m", "--multi")) {
        self->multi_folder = go_nonempty_value(arguments, "-m");
    } else if (go_option_is(arguments, NULL, "--root")) {
        self->root = go_nonempty_value(arguments, "--root");
    } else if (go_option_is(arguments, "-c", "--create-output-dirs")) {
        self->make_folders = true;
    } else if (go_option_is(arguments, "-y", "--yaml-stream")) {
        self->as_stream = true;
    } else if (go_option_is(arguments, "-S", "--string")) {
        self->as_string = true;
    } else if (go_option_is(arguments, NULL, "--next")) {
        self->options.next = true;
    } else if (go_option_is(arguments, NULL, "--no-trailing-newline")) {
        self->omits_newline = true;
    } else if (!read_binding(self, arguments) && !read_limit(self, arguments)) {
        go_fail("ERROR: unrecognized argument: %s", arguments->option);
    }
}

// Returns the operand.
static const char *read_arguments(command *self, char **argv) {
    go_arguments arguments = go_arguments_make(argv);
    while (go_next_option(&arguments)) read_option(self, &arguments);
    if (self->omits_newline && !self->options.next)
        go_fail("ERROR: unrecognized argument: --no-trailing-newline");
    if (self->omits_newline && self->as_stream)
        go_fail("ERROR: cannot use --no-trailing-newline with --yaml-stream");
    const char *wanted = self->is_code ? "code" : "filename";
    if (!arguments.operand_count) go_fail("ERROR: must give %s\n\n%s", wanted, usage);
    if (arguments.operand_count > 1) go_fail("ERROR: only one %s is allowed", wanted);
    return arguments.operands[0];
}

// ---- Running ----

static void print_trace(void *context, lockstep_text file, size_t line, lockstep_text message) {
    (void)context;
    ls_buffer out = {0};
    ls_buffer_format(&out, "TRACE: %.*s:%zu ", LS_PRINTF_TEXT(file), line);
    ls_buffer_append_text(&out, message);
    ls_buffer_append_byte(&out, '\n');
    go_need_memory(!out.failed);
    go_print(STDERR_FILENO, ls_buffer_text(&out));
    ls_buffer_free(&out);
}

static lockstep_jsonnet_files *open_files(const command *self) {
    lockstep_jsonnet_files *files = lockstep_jsonnet_files_new(NULL, self->root);
    if (!files && self->root) go_fail_on_file("ERROR: --root: ", "open", self->root);
    go_need_memory(files);
    lockstep_text list = ls_text_of(getenv("JSONNET_PATH"));
    for (lockstep_text folder; (folder = go_take_last_folder(&list)).data;)
        go_need_memory(lockstep_jsonnet_files_add_library(files, folder));
    for (size_t i = 0; i < self->library_count; i++)
        go_need_memory(lockstep_jsonnet_files_add_library(files, ls_text_of(self->libraries[i])));
    return files;
}

static const lockstep_jsonnet_result *evaluate(const command *self, const char *name, ls_buffer *storage) {
    lockstep_jsonnet_output output = self->as_string ? LOCKSTEP_JSONNET_STRING : LOCKSTEP_JSONNET_JSON;
    if (self->as_stream) output = LOCKSTEP_JSONNET_STREAM;
    if (self->multi_folder)
        output = self->as_string ? LOCKSTEP_JSONNET_MULTI_STRINGS : LOCKSTEP_JSONNET_MULTI;
    if (self->is_code || strcmp(name, "-") == 0) {
        lockstep_text source = go_read_input(self->is_code, &name, storage);
        return lockstep_jsonnet_evaluate(self->jsonnet, ls_text_of(name), source, output);
    }
    // As in Go, the file must be there by itself, and is not looked for in the libraries.
    struct stat status;
    if (stat(name, &status) != 0 || S_ISDIR(status.st_mode) || access(name, R_OK) != 0)
        go_read_input(false, &name, storage);
    return lockstep_jsonnet_evaluate_file(self->jsonnet, ls_text_of(name), output);
}

static _Noreturn void report_stop(const command *self, const lockstep_jsonnet_result *result) {
    if (result->stop == LOCKSTEP_STOP_CANCELLED) go_fail("ERROR: the time budget is used up");
    if (self->options.budget.max_bytes == GO_TOOL_MAX_BYTES &&
        ls_text_is(result->message, lockstep_stop_message(LOCKSTEP_STOP_BYTES)))
        go_fail("ERROR: the program needs over %d MiB of memory; --max-bytes allows more",
                GO_TOOL_MAX_BYTES >> 20);
    go_fail("ERROR: %s", result->message.data);
}

int main(int argc, char **argv) {
    command self = {.options = {.allocator = eager_allocator(), .budget.max_bytes = GO_TOOL_MAX_BYTES},
                    .libraries = calloc((size_t)argc, sizeof(char *))};
    self.jsonnet = lockstep_jsonnet_new(&self.options);
    go_need_memory(self.jsonnet && self.libraries);
    const char *operand = read_arguments(&self, argv);
    lockstep_jsonnet_files *files = open_files(&self);
    self.options.importer = lockstep_jsonnet_files_importer(files);
    self.options.trace = print_trace;
    lockstep_jsonnet_configure(self.jsonnet, &self.options);

    ls_buffer input = {0};
    const lockstep_jsonnet_result *result = evaluate(&self, operand, &input);
    int status = result->status != LOCKSTEP_JSONNET_OK;
    if (result->stop) report_stop(&self, result);
    if (status) {
        go_print(STDERR_FILENO, result->report);
    } else if (self.multi_folder) {
        multi_write(&(multi_options){self.multi_folder, self.output_file, self.make_folders,
                                     self.omits_newline, self.options.next},
                    result);
    } else {
        go_write_output(self.output_file, self.make_folders && !self.as_stream,
                        ls_text(result->text.data, result->text.length - self.omits_newline));
    }
    ls_buffer_free(&input);
    lockstep_jsonnet_delete(self.jsonnet);
    lockstep_jsonnet_files_delete(files);
    free(self.libraries);
    return status;
}
