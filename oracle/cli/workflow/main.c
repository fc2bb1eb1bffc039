// lockstep-workflow: checks GitHub Actions workflows, and shows what they will do.
#include "base/display.h"
#include "base/file.h"
#include "base/utf8.h"
#include "context_file.h"
#include "fromjson/escape.h"
#include "show.h"

#include <errno.h>
#include <getopt.h>
#include <stdlib.h>
#include <time.h>
#include <unistd.h>

enum { EXIT_REJECTED = 1, EXIT_USAGE = 2, KEEP_GOING = -1 };

// For one file. A plan for a person takes many calls of the engine, each with a budget of its own.
enum { MOST_SECONDS = 5, MOST_ENGINE_BYTES = 512 << 20, MOST_OUTPUT_BYTES = 256 << 20 };

static const char help[] =
    "Usage: lockstep-workflow check [--json] FILE...\n"
    "       lockstep-workflow matrix [--context FILE] [--event EVENT] [--json] FILE...\n"
    "       lockstep-workflow plan [--context FILE] [--event EVENT] [--status success|failure|cancelled] "
    "[--all] [--json] "
    "FILE...\n"
    "Check GitHub Actions workflows exactly as the runner's parser does, and show what they will do.\n"
    "check reports each file's first error, matrix lists each job's runs, and plan adds conditions and "
    "steps.\n"
    "FILE may be - for standard input.\n"
    "\n"
    "  --context FILE    a JSON object whose keys are the named values, such as github; all else is null\n"
    "  --event EVENT     a name, such as push, for github.event_name; or a JSON file for github.event; or "
    "both\n"
    "  --status STATUS   success, failure or cancelled (what the status functions tell; default success)\n"
    "  --all             show the steps of every run of a job, not just of the first four\n"
    "  --json            print a line of JSON for each file\n"
    "  -h, --help        show this help\n"
    "  --version         show the version\n"
    "\n"
    "Exit status: 0 if all is well, 1 if a workflow is refused or a part of it fails, 2 for a usage or file "
    "error.\n"
    "\n"
    "Example:\n"
    "  lockstep-workflow plan --event pull_request .github/workflows/ci.yml\n";

typedef enum action { CHECK, MATRIX, PLAN } action;

typedef struct command {
    action action;
    const char *context_path, *event_name, *event_path, *status;
    bool shows_all, json, has_many_files;

    ls_arena values;
    lockstep_workflow_scope scope;
    lockstep_workflow_engine *engine;
    clock_t start; // of the work on the file at hand
    unsigned polls;
    bool is_out_of_time;
    ls_meter output_meter;
    ls_buffer out, err;
} command;

// Writes "lockstep-workflow: SUBJECT: PROBLEM", where `subject` is the user's text, or NULL.
static int complain(command *self, const char *subject, const char *problem) {
    ls_buffer_append_string(&self->err, "lockstep-workflow: ");
    if (subject) {
        ls_display_append(&self->err, ls_text_of(subject));
        ls_buffer_append_string(&self->err, ": ");
    }
    ls_buffer_format(&self->err, "%s\n", problem);
    return EXIT_USAGE;
}

// ---- Arguments ----

// The place of `word` among `count` words, or `count`.
static size_t find_word(const char *word, const char *const *words, size_t count) {
    size_t index = 0;
    while (index < count && strcmp(word, words[index]) != 0) index++;
    return index;
}

static int take_once(command *self, const char **setting, const char *problem) {
    if (*setting) return complain(self, optarg, problem);
    *setting = optarg;
    return KEEP_GOING;
}

static int take_event(command *self) {
    size_t length = 0;
    while (ls_is_word_byte(optarg[length])) length++;
    if (length && !optarg[length])
        return take_once(self, &self->event_name, "a second name for --event; there can be only one");
    return take_once(self, &self->event_path, "a second file for --event; there can be only one");
}

static int take_status(command *self) {
    static const char *const names[] = {[LOCKSTEP_WORKFLOW_JOB_SUCCESS] = "success",
                                        [LOCKSTEP_WORKFLOW_JOB_FAILURE] = "failure",
                                        [LOCKSTEP_WORKFLOW_JOB_CANCELLED] = "cancelled"};
    size_t status = find_word(optarg, names, LS_COUNT(names));
    if (status == LS_COUNT(names))
        return complain(self, optarg, "--status takes success, failure or cancelled");
    self->scope.job_status = (lockstep_workflow_job_status)status;
    return take_once(self, &self->status, "a second --status; there can be only one");
}

static int take_option(command *self, int option, const char *argument) {
    switch (option) {
    case 'c': return take_once(self, &self->context_path, "a second --context; there can be only one");
    case 'e': return take_event(self);
    case 's': return take_status(self);
    case 'a': self->shows_all = true; return KEEP_GOING;
    case 'j': self->json = true; return KEEP_GOING;
    case 'h': ls_buffer_append_string(&self->out, help); return EXIT_SUCCESS;
    case 'v':
        ls_buffer_append_string(&self->out, "lockstep-workflow " LOCKSTEP_VERSION "\n");
        return EXIT_SUCCESS;
    case ':': return complain(self, argument, "needs a value");
    default:
        return complain(self, optopt ? (char[]){'-', (char)optopt, '\0'} : argument,
                        "no such option; see --help");
    }
}

// Leaves `optind` at the first file.
static int read_arguments(command *self, int count, char **arguments) {
    static const struct option options[] = {
        {"context", required_argument, NULL, 'c'}, {"event", required_argument, NULL, 'e'},
        {"status", required_argument, NULL, 's'},  {"all", no_argument, NULL, 'a'},
        {"json", no_argument, NULL, 'j'},          {"help", no_argument, NULL, 'h'},
        {"version", no_argument, NULL, 'v'},       {0},
    };
    static const char *const actions[] = {[CHECK] = "check", [MATRIX] = "matrix", [PLAN] = "plan"};
    for (int option; (option = getopt_long(count, arguments, ":h", options, NULL)) != -1;) {
        int status = take_option(self, option, arguments[optind - 1]);
        if (status != KEEP_GOING) return status;
    }
    if (optind == count) return complain(self, NULL, "say check, matrix or plan; see --help");
    size_t chosen = find_word(arguments[optind], actions, LS_COUNT(actions));
    if (chosen == LS_COUNT(actions))
        return complain(self, arguments[optind], "not check, matrix or plan; see --help");
    self->action = (action)chosen;
    self->has_many_files = count - ++optind > 1;
    return optind < count ? KEEP_GOING : complain(self, NULL, "no file given; see --help");
}

// ---- Named values ----

// Anything but an object is taken for an empty one.
static bool set_member(ls_arena *arena, lockstep_value *object, const char *key, lockstep_value value) {
    size_t count = object->kind == LOCKSTEP_KIND_OBJECT ? object->length : 0;
    lockstep_member *members = ls_arena_array(arena, count + 1, sizeof *members);
    if (!members) return false;
    if (count) memcpy(members, object->as.members, count * sizeof *members);
    members[count] = (lockstep_member){key, (uint32_t)strlen(key), 0, value};
    return lockstep_value_object(arena, members, count + 1, LOCKSTEP_KEYS_IGNORE_CASE, object);
}

static bool set_github(command *self, const char *key, lockstep_value value) {
    const lockstep_value *given = lockstep_value_get(self->scope.values, "github", strlen("github"));
    lockstep_value github = given ? *given : lockstep_value_null();
    return set_member(&self->values, &github, key, value) &&
           set_member(&self->values, &self->scope.values, "github", github);
}

static int load_values(command *self) {
    const char *program = "lockstep-workflow";
    lockstep_value event = lockstep_value_null();
    if (self->context_path && !context_file_read(program, self->context_path,
                                                 "a context is a JSON object, such as {\"github\": {}}",
                                                 &self->values, &self->scope.values, &self->err))
        return EXIT_USAGE;
    if (self->event_path && !context_file_read(program, self->event_path, "an event is a JSON object",
                                               &self->values, &event, &self->err))
        return EXIT_USAGE;
    const char *name = self->event_name;
    bool is_set = (!self->event_path || set_github(self, "event", event)) &&
                  (!name || set_github(self, "event_name", lockstep_value_string(name, strlen(name))));
    return is_set ? KEEP_GOING : complain(self, NULL, "out of memory");
}

// ---- One file ----

static void put_json_member(ls_buffer *out, const char *before, lockstep_text text) {
    ls_buffer_format(out, "%s:\"", before);
    // A file's name may be any bytes.
    for (size_t valid; text.length; text = ls_text_slice(text, valid + (valid < text.length), text.length)) {
        fromjson_append_escaped(out, text.data, valid = ls_utf8_valid_prefix(text), '"');
        if (valid < text.length) ls_buffer_append_code_point(out, LS_REPLACEMENT_CHARACTER);
    }
    ls_buffer_append_byte(out, '"');
}

static int reject(command *self, workflow_files *files) {
    const lockstep_workflow_error *error = lockstep_workflow_engine_error(self->engine);
    if (!self->json) {
        workflow_files_report(files, error, &self->err);
        return EXIT_REJECTED;
    }
    put_json_member(&self->out, "{\"file\"",
                    error->file.length ? error->file : ls_text_of(files->source.name));
    put_json_member(&self->out, ",\"valid\":false,\"error\"", error->full_message);
    put_json_member(&self->out, ",\"message\"", error->message);
    if (error->place.line)
        ls_buffer_format(&self->out, ",\"line\":%zu,\"column\":%zu", error->place.line, error->place.column);
    ls_buffer_append_string(&self->out, "}\n");
    return EXIT_REJECTED;
}

static bool lists_event(const lockstep_workflow_node *on, const char *event) {
    if (!on || ls_text_is(lockstep_workflow_node_text(on), event) || lockstep_workflow_node_get(on, event))
        return on;
    const lockstep_workflow_node *item = lockstep_workflow_node_kind(on) == LOCKSTEP_WORKFLOW_SEQUENCE
                                             ? lockstep_workflow_node_first_child(on)
                                             : NULL;
    while (item && !ls_text_is(lockstep_workflow_node_text(item), event))
        item = lockstep_workflow_node_next_sibling(item);
    return item;
}

static int describe(command *self, workflow_files *files, const lockstep_workflow *workflow) {
    lockstep_text name = ls_text_of(files->source.name);
    lockstep_workflow_view view = self->action == MATRIX ? LOCKSTEP_WORKFLOW_MATRIX
                                  : self->shows_all      ? LOCKSTEP_WORKFLOW_WHOLE_PLAN
                                                         : LOCKSTEP_WORKFLOW_PLAN;
    if (self->event_name &&
        !lists_event(lockstep_workflow_node_get(lockstep_workflow_root(workflow), "on"), self->event_name)) {
        ls_display_append(&self->err, name);
        ls_buffer_format(&self->err,
                         ": note: `on` does not list %s, so that event would not start this workflow\n",
                         self->event_name);
    }
    if (self->json) {
        lockstep_text json;
        if (lockstep_workflow_to_json(self->engine, workflow, view, &self->scope, &json) !=
            LOCKSTEP_WORKFLOW_OK)
            return reject(self, files);
        ls_buffer_append_text(&self->out, json);
        ls_buffer_append_byte(&self->out, '\n');
        return lockstep_workflow_engine_failed_parts(self->engine) ? EXIT_REJECTED : EXIT_SUCCESS;
    }
    if (self->has_many_files) {
        ls_buffer_append_string(&self->out, "# ");
        ls_display_append(&self->out, name);
        ls_buffer_append_byte(&self->out, '\n');
    }
    show shown = {self->engine, workflow, files, view, self->scope, .out = &self->out, .err = &self->err};
    show_workflow(&shown);
    if (shown.has_failed && !shown.is_stopped && !self->context_path)
        ls_buffer_append_string(&self->err,
                                "hint: named values, such as needs, are null without --context FILE\n");
    return shown.has_failed ? EXIT_REJECTED : EXIT_SUCCESS;
}

static int examine(command *self, workflow_files *files) {
    lockstep_workflow *workflow = NULL;
    if (lockstep_workflow_load(self->engine, &files->source, &workflow) != LOCKSTEP_WORKFLOW_OK)
        return reject(self, files);
    int status = self->action == CHECK ? EXIT_SUCCESS : describe(self, files, workflow);
    if (self->action == CHECK && self->json) {
        put_json_member(&self->out, "{\"file\"", ls_text_of(files->source.name));
        ls_buffer_append_string(&self->out, ",\"valid\":true}\n");
    }
    lockstep_workflow_free(workflow);
    return status;
}

static bool is_out_of_time(void *context) {
    command *self = context;
    // Each expression polls, and the clock is slower than most of them.
    if (++self->polls % 64 == 0)
        self->is_out_of_time = (clock() - self->start) / CLOCKS_PER_SEC >= MOST_SECONDS;
    return self->is_out_of_time;
}

static int process(command *self, const char *path) {
    self->start = clock();
    self->is_out_of_time = false;
    workflow_files files;
    int status =
        workflow_files_open(&files, path) ? examine(self, &files) : complain(self, path, strerror(errno));
    if (self->is_out_of_time) complain(self, path, "stopped, since it takes too long to evaluate");
    if (self->out.failed) {
        ls_buffer_clear(&self->out);
        ls_meter_restart(&self->output_meter);
        status = complain(self, path, "the output is too large");
    }
    workflow_files_close(&files);
    return status;
}

// ---- The whole run ----

static bool flush(command *self) {
    bool is_written = ls_file_write_descriptor(STDOUT_FILENO, ls_buffer_text(&self->out));
    if (!is_written) complain(self, "standard output", strerror(errno));
    ls_file_write_descriptor(STDERR_FILENO, ls_buffer_text(&self->err));
    ls_buffer_clear(&self->out);
    ls_buffer_clear(&self->err);
    return is_written;
}

static int run(command *self, int count, char **arguments) {
    int status = read_arguments(self, count, arguments);
    if (status == KEEP_GOING) status = load_values(self);
    if (status != KEEP_GOING) return status;
    lockstep_budget budget = {
        .max_bytes = MOST_ENGINE_BYTES, .is_cancelled = is_out_of_time, .cancel_context = self};
    if (!(self->engine = lockstep_workflow_engine_new(&(lockstep_workflow_options){.budget = budget})))
        return complain(self, NULL, "out of memory");
    int worst = EXIT_SUCCESS;
    for (int i = optind; i < count; i++) {
        if ((status = process(self, arguments[i])) > worst) worst = status;
        if (!flush(self)) return EXIT_USAGE;
    }
    return worst;
}

int main(int count, char **arguments) {
    command self = {0};
    ls_meter_init(&self.output_meter, NULL, &(lockstep_budget){.max_bytes = MOST_OUTPUT_BYTES}, 0);
    self.out = ls_buffer_make(&self.output_meter);
    int status = run(&self, count, arguments);
    if (!flush(&self)) status = EXIT_USAGE;
    lockstep_workflow_engine_free(self.engine);
    ls_arena_free(&self.values);
    ls_buffer_free(&self.out);
    ls_buffer_free(&self.err);
    return status;
}
