// How go-jsonnet's commands read arguments and files, and what they say when that fails. Every failure here
// prints Go's message and exits with 1.
//
// getopt_long cannot serve: Go reads -n2 as -n -2, and refuses --name=value and abbreviations.
#ifndef LOCKSTEP_CLI_GO_STYLE_H
#define LOCKSTEP_CLI_GO_STYLE_H

#include "base/buffer.h"

// The release that the commands stand in for, and the one that --next chooses.
#define GO_JSONNET_VERSION "v0.21.0"
#define GO_JSONNET_NEXT "v0.22.0"

// The commands' memory, which is over twenty times what kube-prometheus needs. An endless loop, a huge
// --indent or a very long chain would otherwise take all there is.
enum { GO_TOOL_MAX_BYTES = 900 << 20 };

typedef struct go_arguments {
    const char *option; // the current one
    char **operands;    // those passed so far, which are moved to the front of main's array
    size_t operand_count;

    char **next;
    const char *letters; // the rest of a group such as -abc
    char letter[3];
    bool splits; // no -- has come yet, even as a value
} go_arguments;

go_arguments go_arguments_make(char **argv);

// Moves to the next option, collecting operands on the way. False at the end.
bool go_next_option(go_arguments *self);

// Is the current option one of these? `short_name` may be NULL.
bool go_option_is(const go_arguments *self, const char *short_name, const char *long_name);

// Take the next argument as the option's value: any, one that is not empty, or a whole number.
const char *go_value(go_arguments *self);
const char *go_nonempty_value(go_arguments *self, const char *short_name);
long long go_integer_value(go_arguments *self);

// The next folder of a list such as JSONNET_PATH, from the last to the first, cut off `list`. Its `data` is
// NULL at the end. Start with ls_text_of(getenv(...)).
lockstep_text go_take_last_folder(lockstep_text *list);

// Writes exact bytes to a file or pipe, and shows a terminal the control characters instead of obeying them.
void go_print(int descriptor, lockstep_text text);

// Writes a line to stderr, and exits with 1.
__attribute__((format(printf, 1, 2))) _Noreturn void go_fail(const char *format, ...);

static inline void go_need_memory(bool granted) {
    if (!granted) go_fail("ERROR: out of memory");
}

// Fails with `prefix` and then "open PATH: no such file or directory", or whatever errno says.
_Noreturn void go_fail_on_file(const char *prefix, const char *operation, const char *path);

// The program that `*name` stands for: itself, stdin for -, or a file. For the first two, `*name` becomes
// <cmdline> or <stdin>. What is read replaces the contents of `storage`.
lockstep_text go_read_input(bool is_code, const char **name, ls_buffer *storage);

// Replaces the file as ls_file_replace does, or writes to stdout if `path` is NULL.
void go_write_output(const char *path, bool make_folders, lockstep_text text);

#endif
