#include "go_style/go_style.h"

#include "base/display.h"
#include "base/file.h"
#include "base/go_text.h"

#include <errno.h>
#include <stdlib.h>
#include <unistd.h>

go_arguments go_arguments_make(char **argv) {
    return (go_arguments){.operands = argv, .next = argv + !!*argv, .letters = "", .splits = true};
}

// NULL at the end. A letter of a group is valid until the next call.
static char *take_argument(go_arguments *self) {
    if (!*self->letters) {
        if (!*self->next) return NULL;
        char *argument = *self->next++;
        if (strcmp(argument, "--") == 0) self->splits = false;
        if (!self->splits || argument[0] != '-' || strlen(argument) <= 2 || argument[1] == '-')
            return argument;
        self->letters = argument + 1;
    }
    self->letter[0] = '-';
    self->letter[1] = *self->letters++;
    return self->letter;
}

bool go_next_option(go_arguments *self) {
    bool are_operands = false;
    for (char *argument; (argument = take_argument(self));) {
        if (are_operands || argument[0] != '-' || !argument[1]) {
            if (argument == self->letter) go_fail("ERROR: unrecognized argument: %s", argument);
            self->operands[self->operand_count++] = argument;
        } else if (strcmp(argument, "--") == 0) {
            are_operands = true;
        } else {
            self->option = argument;
            return true;
        }
    }
    return false;
}

bool go_option_is(const go_arguments *self, const char *short_name, const char *long_name) {
    return (short_name && strcmp(self->option, short_name) == 0) || strcmp(self->option, long_name) == 0;
}

const char *go_value(go_arguments *self) {
    // Each value that a letter can become, so that it outlasts the next letter.
    static char letters[256][3];
    const char *value = take_argument(self);
    if (!value) go_fail("Expected another commandline argument.");
    return value == self->letter ? memcpy(letters[(unsigned char)value[1]], value, sizeof *letters) : value;
}

const char *go_nonempty_value(go_arguments *self, const char *short_name) {
    const char *value = go_value(self);
    if (!*value) go_fail("ERROR: %s argument was empty string", short_name);
    return value;
}

long long go_integer_value(go_arguments *self) {
    const char *value = go_value(self);
    char *end = NULL;
    errno = 0;
    long long number = strtoll(value, &end, 10);
    if (errno || *end || !ls_is_digit(value[*value == '-' || *value == '+']))
        go_fail("Invalid integer \"%s\"", value);
    return number;
}

lockstep_text go_take_last_folder(lockstep_text *list) {
    // A list that is empty from the start has no folder, but one that starts with a colon has an empty one.
    if (!list->data || !*list->data) return (lockstep_text){0};
    const char *colon = memrchr(list->data, ':', list->length);
    size_t start = colon ? (size_t)(colon - list->data) + 1 : 0;
    lockstep_text folder = ls_text_slice(*list, start, list->length);
    *list = colon ? ls_text_slice(*list, 0, start - 1) : (lockstep_text){0};
    return folder;
}

static bool write_shown(int descriptor, lockstep_text text) {
    if (!isatty(descriptor)) return ls_file_write_descriptor(descriptor, text);
    ls_buffer shown = {0};
    ls_display_append_lines(&shown, text);
    bool written = !shown.failed && ls_file_write_descriptor(descriptor, ls_buffer_text(&shown));
    ls_buffer_free(&shown);
    return written;
}

void go_print(int descriptor, lockstep_text text) {
    if (!write_shown(descriptor, text) && descriptor == STDOUT_FILENO)
        go_fail_on_file("", "write", "/dev/stdout");
}

void go_fail(const char *format, ...) {
    ls_buffer line = {0};
    va_list arguments;
    va_start(arguments, format);
    ls_buffer_vformat(&line, format, arguments);
    va_end(arguments);
    ls_buffer_append_byte(&line, '\n');
    write_shown(STDERR_FILENO, line.failed ? LS_TEXT("out of memory\n") : ls_buffer_text(&line));
    ls_buffer_free(&line);
    exit(EXIT_FAILURE);
}

void go_fail_on_file(const char *prefix, const char *operation, const char *path) {
    static ls_buffer complaint; // held until the exit
    ls_go_append_file_error(&complaint, operation, ls_text_of(path), errno);
    go_fail("%s%s", prefix, ls_buffer_text(&complaint).data);
}

lockstep_text go_read_input(bool is_code, const char **name, ls_buffer *storage) {
    ls_buffer_clear(storage);
    if (is_code) {
        lockstep_text code = ls_text_of(*name);
        *name = "<cmdline>";
        return code;
    }
    bool is_stdin = strcmp(*name, "-") == 0;
    if (is_stdin) *name = "<stdin>";
    if (is_stdin ? ls_file_read_descriptor(STDIN_FILENO, LS_FILE_LIMIT, storage)
                 : ls_file_read(*name, LS_FILE_LIMIT, storage))
        return ls_buffer_text(storage);
    bool opened = is_stdin || errno == EISDIR || errno == EFBIG;
    go_fail_on_file("", opened ? "Reading input file:" : "Opening input file:", *name);
}

void go_write_output(const char *path, bool make_folders, lockstep_text text) {
    if (!path) {
        go_print(STDOUT_FILENO, text);
    } else if (make_folders && !ls_file_make_parents(path)) {
        go_fail_on_file("", "mkdir for", path);
    } else if (!ls_file_replace(path, text)) {
        go_fail_on_file("", errno == ENOSPC || errno == EDQUOT || errno == EFBIG ? "write" : "open", path);
    }
}
