#include "sides/panic.h"

enum { SHELL_CANNOT_RUN = 126, SHELL_CANNOT_FIND = 127, SHELL_SIGNAL_BASE = 128, LAST_SIGNAL = 31 };

// Where one part alone could be an implementation's ordinary error, a second must be there too.
static const struct {
    const char *part, *second;
} marks[] = {
    {"\ngoroutine ", NULL},                       // Go
    {"INTERNAL ERROR: (CRASH)", NULL},            // go-jsonnet, which recovers
    {"panicked at ", NULL},                       // Rust
    {"Exception in thread ", NULL},               // Java
    {"Unhandled exception.", NULL},               // .NET
    {"Unhandled Exception:", NULL},               // Mono
    {"Traceback (most recent call last):", NULL}, // Python
    {"  File \"", "\", line "},                   // Python, where the heading is cut off or absent
    {"\nNode.js v", NULL},                        // Node
    {"node:internal/", "\n    at "},
    {"(internal/modules/", "\n    at "},
    {"TypeError: ", "\n    at "}, // any JavaScript
    {"ReferenceError: ", "\n    at "},
    {"RangeError: ", "\n    at "},
    {"Uncaught ", "\n    at "},
    {".rb:", ":in "},                  // Ruby
    {"PHP Fatal error:", NULL},        // PHP
    {"\nstack traceback:\n", NULL},    // Lua
    {"Fatal error: exception ", NULL}, // OCaml
    {"terminate called ", NULL},       // C++
    {"Sanitizer: ", NULL},
    {"Segmentation fault", NULL}, // a shell
    {"(core dumped)", NULL},
};

static bool is_in_case(const request *asked, lockstep_text part) {
    for (size_t i = 0; i < asked->file_count; i++)
        if (ls_text_holds(asked->files[i].text, part)) return true;
    return ls_text_holds(asked->input, part) || ls_text_holds(asked->context, part);
}

bool shows_panic(lockstep_text output, const request *asked) {
    for (size_t i = 0; i < LS_COUNT(marks); i++) {
        lockstep_text part = ls_text_of(marks[i].part);
        if (ls_text_holds(output, part) && !is_in_case(asked, part) &&
            (!marks[i].second || ls_text_holds(output, ls_text_of(marks[i].second))))
            return true;
    }
    return false;
}

bool is_status_of_signal(int exit_status) {
    return exit_status > SHELL_SIGNAL_BASE && exit_status <= SHELL_SIGNAL_BASE + LAST_SIGNAL;
}

bool is_status_of_missing_command(int exit_status) {
    return exit_status == SHELL_CANNOT_RUN || exit_status == SHELL_CANNOT_FIND;
}
