// lockstep-expr: evaluates one GitHub Actions expression.
#include "base/display.h"
#include "base/file.h"
#include "base/utf8.h"
#include "context_file.h"

#include <lockstep/expr.h>

#include <errno.h>
#include <getopt.h>
#include <stdio.h>
#include <stdlib.h>
#include <unistd.h>

enum { EXIT_REJECTED = 1, EXIT_USAGE = 2, KEEP_GOING = -1 };

static const char help[] =
    "Usage: lockstep-expr [OPTION]... EXPR\n"
    "Evaluate a GitHub Actions expression exactly as the runner does.\n"
    "EXPR is the text between ${{ and }}, or - to read it from standard input.\n"
    "\n"
    "  --context FILE    a JSON object whose keys are the named values, such as github\n"
    "  --json            print any result as toJSON does, not just an array or object\n"
    "  --max-memory N    the runner's memory limit in bytes (default 1048576; a real job has 10485760)\n"
    "  --next            follow the runner's newer engine\n"
    "  --strict-json     with --next: fromJSON reads only standard JSON\n"
    "  -h, --help        show this help\n"
    "  --version         show the version\n"
    "\n"
    "success() and always() are true, failure() and cancelled() are false, and hashFiles() is ''.\n"
    "Exit status: 0 for a value, 1 if the expression fails, 2 for a usage or file error.\n"
    "\n"
    "Example:\n"
    "  lockstep-expr --context job.json \"startsWith(github.ref, 'refs/tags/')\"\n";

typedef struct command {
    const char *expression;
    const char *context_path;
    bool json;
    lockstep_expr_options options;

    ls_buffer input;
    ls_buffer out;
    ls_buffer err;
    lockstep_arena *values;
    lockstep_expr_context *context;
    lockstep_expr_engine *engine;
} command;

// Writes "lockstep-expr: SUBJECT: PROBLEM", where `subject` is the user's text, or NULL.
static int complain(command *self, const char *subject, const char *problem) {
    ls_buffer_append_string(&self->err, "lockstep-expr: ");
    if (subject) {
        ls_display_append(&self->err, ls_text_of(subject));
        ls_buffer_append_string(&self->err, ": ");
    }
    ls_buffer_format(&self->err, "%s\n", problem);
    return EXIT_USAGE;
}

static int take_expression(command *self, const char *argument) {
    if (self->expression)
        return complain(self, argument, "a second expression; quote the whole of it as one argument");
    self->expression = argument;
    return KEEP_GOING;
}

static int take_memory(command *self, const char *argument) {
    char *end = NULL;
    long long bytes = strtoll(argument, &end, 10);
    if (*end || bytes < 1 || bytes > INT32_MAX)
        return complain(self, argument, "--max-memory takes a number of bytes from 1 to 2147483647");
    if (self->options.max_memory)
        return complain(self, argument, "a second --max-memory; there can be only one");
    self->options.max_memory = (size_t)bytes;
    return KEEP_GOING;
}

static int take_option(command *self, int count, char **arguments) {
    static const struct option options[] = {
        {"context", required_argument, NULL, 'c'}, {"max-memory", required_argument, NULL, 'm'},
        {"json", no_argument, NULL, 'j'},          {"next", no_argument, NULL, 'n'},
        {"strict-json", no_argument, NULL, 's'},   {"help", no_argument, NULL, 'h'},
        {"version", no_argument, NULL, 'v'},       {0},
    };
    const char *argument = arguments[optind];
    switch (getopt_long(count, arguments, "+:h", options, NULL)) {
    case 'c':
        if (self->context_path) return complain(self, optarg, "a second --context; there can be only one");
        self->context_path = optarg;
        break;
    case 'm': return take_memory(self, optarg);
    case 'j': self->json = true; break;
    case 'n': self->options.dialect = LOCKSTEP_EXPR_RUNNER_NEXT; break;
    case 's': self->options.strict_json = true; break;
    case 'h': ls_buffer_append_string(&self->out, help); return EXIT_SUCCESS;
    case 'v':
        ls_buffer_append_string(&self->out, "lockstep-expr " LOCKSTEP_VERSION "\n");
        return EXIT_SUCCESS;
    case ':': return complain(self, argument, "needs a value");
    default: return complain(self, argument, "no such option; see --help");
    }
    return KEEP_GOING;
}

static int read_arguments(command *self, int count, char **arguments) {
    int status = KEEP_GOING;
    while (status == KEEP_GOING && optind < count) {
        // An expression may begin with one hyphen, as -1 does, but never with two.
        lockstep_text argument = ls_text_of(arguments[optind]);
        if (ls_text_is(argument, "--")) {
            optind++;
        } else if (ls_text_starts_with(argument, LS_TEXT("--")) || ls_text_is(argument, "-h")) {
            status = take_option(self, count, arguments);
        } else {
            status = take_expression(self, arguments[optind++]);
        }
    }
    if (status != KEEP_GOING) return status;
    if (!self->expression) return complain(self, NULL, "no expression given; see --help");
    if (self->options.strict_json && self->options.dialect != LOCKSTEP_EXPR_RUNNER_NEXT)
        return complain(self, NULL, "--strict-json needs --next");
    return KEEP_GOING;
}

static int load_context(command *self) {
    lockstep_value values;
    if (!context_file_read("lockstep-expr", self->context_path,
                           "a context is a JSON object, such as {\"github\": {}}", self->values, &values,
                           &self->err))
        return EXIT_USAGE;
    if (!lockstep_expr_context_set_values(self->context, values))
        return complain(self, self->context_path, "out of memory");
    return KEEP_GOING;
}

static int reject_expression(command *self, lockstep_text source) {
    const lockstep_expr_error *error = lockstep_expr_engine_error(self->engine);
    ls_buffer_append_string(&self->err, "error: ");
    ls_display_append(&self->err, error->message);
    ls_buffer_append_byte(&self->err, '\n');
    if (error->span.end > error->span.start) ls_display_append_caret(&self->err, source, error->span.start);
    if (ls_text_starts_with(ls_text_slice(source, error->span.start, source.length), LS_TEXT("${{"))) {
        ls_buffer_append_string(&self->err, "hint: give only the text between ${{ and }}\n");
    } else if (!self->context_path &&
               ls_text_starts_with(error->message, LS_TEXT("Unrecognized named-value"))) {
        ls_buffer_append_string(&self->err, "hint: named values come from --context FILE\n");
    }
    return EXIT_REJECTED;
}

// A pipe gets the exact bytes; a terminal is shown control characters instead of obeying them.
static void print_result(command *self, lockstep_text text) {
    (isatty(STDOUT_FILENO) ? ls_display_append_lines : ls_buffer_append_text)(&self->out, text);
    ls_buffer_append_byte(&self->out, '\n');
}

static int evaluate(command *self) {
    lockstep_text source = ls_text_of(self->expression);
    if (ls_text_is(source, "-")) {
        if (!ls_file_read_descriptor(STDIN_FILENO, LS_FILE_LIMIT, &self->input))
            return complain(self, "standard input", strerror(errno));
        source = ls_utf8_skip_bom(ls_buffer_text(&self->input));
    }
    lockstep_value value;
    lockstep_text text;
    lockstep_expr_status status =
        lockstep_expr_run(self->engine, self->context, source.data, source.length, &value);
    if (status != LOCKSTEP_EXPR_OK) return reject_expression(self, source);
    bool as_json = self->json || value.kind == LOCKSTEP_KIND_ARRAY || value.kind == LOCKSTEP_KIND_OBJECT;
    status = (as_json ? lockstep_expr_to_json : lockstep_expr_to_string)(self->engine, value, &text);
    if (status != LOCKSTEP_EXPR_OK) return reject_expression(self, source);
    print_result(self, text);
    return EXIT_SUCCESS;
}

static int run(command *self, int count, char **arguments) {
    int status = read_arguments(self, count, arguments);
    if (status != KEEP_GOING) return status;
    self->values = lockstep_arena_new(NULL, NULL);
    self->context = lockstep_expr_context_new(NULL);
    self->engine = lockstep_expr_engine_new(&self->options);
    if (!self->values || !self->context || !self->engine ||
        !lockstep_expr_context_set_job_functions(self->context))
        return complain(self, NULL, "out of memory");
    if (self->context_path) status = load_context(self);
    return status == KEEP_GOING ? evaluate(self) : status;
}

int main(int count, char **arguments) {
    command self = {0};
    int status = run(&self, count, arguments);
    if (self.out.failed) {
        status = complain(&self, NULL, "out of memory");
    } else if (!ls_file_write_descriptor(STDOUT_FILENO, ls_buffer_text(&self.out))) {
        status = complain(&self, "standard output", strerror(errno));
    }
    ls_file_write_descriptor(STDERR_FILENO, ls_buffer_text(&self.err));
    lockstep_expr_engine_free(self.engine);
    lockstep_expr_context_free(self.context);
    lockstep_arena_free(self.values);
    ls_buffer_free(&self.input);
    ls_buffer_free(&self.out);
    ls_buffer_free(&self.err);
    return status;
}
