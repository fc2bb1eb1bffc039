#include "sides/panic.h"

enum { TIMED_OUT = 124, WRAPPER_FAILED = 125, CANNOT_FIND = 127, SIGNAL_BASE = 128, LAST_SIGNAL = 31 };

// Where one part alone could be an implementation's ordinary error, a second must be there too.
typedef struct mark {
    const char *part, *second;
} mark;

static const mark panic_marks[] = {
    {"\ngoroutine ", NULL},                       // Go
    {"INTERNAL ERROR: (CRASH)", NULL},            // go-jsonnet, which recovers
    {"panicked at ", NULL},                       // Rust
    {"Exception in thread ", NULL},               // Java
    {"java.lang.", "\n\tat "},                    // the same, caught and printed
    {"panic: ", NULL},                            // Zig, and Go without its trace
    {"CallStack (from HasCallStack)", NULL},      // Haskell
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
    {"Aborted", NULL},
    {"Killed", NULL},
    {"Bus error", NULL},
    {"Illegal instruction", NULL},
    {"Floating point exception", NULL},
};

static const mark missing_program_marks[] = {
    {"sh: 0: cannot open ", NULL},
    {": command not found\n", NULL},
    {": can't open file '", "python"},
    {": No module named ", "python"},
    {"Can't open perl script ", NULL},
    {"Can't locate ", " in @INC"},
    {"Error: Could not find or load main class ", NULL},
    {"Error: Unable to access jarfile ", NULL},
};

static bool is_in_case(const request *asked, lockstep_text part) {
    for (size_t i = 0; i < asked->file_count; i++)
        if (ls_text_holds(asked->files[i].text, part)) return true;
    return ls_text_holds(asked->input, part) || ls_text_holds(asked->context, part);
}

static bool shows_any(const mark *marks, size_t count, lockstep_text output, const request *asked) {
    for (const mark *next = marks; next < marks + count; next++) {
        lockstep_text part = ls_text_of(next->part);
        if (ls_text_holds(output, part) && !is_in_case(asked, part) &&
            (!next->second || ls_text_holds(output, ls_text_of(next->second))))
            return true;
    }
    return false;
}

bool shows_panic(lockstep_text output, const request *asked) {
    return shows_any(panic_marks, LS_COUNT(panic_marks), output, asked);
}

bool shows_missing_program(lockstep_text output, const request *asked) {
    return shows_any(missing_program_marks, LS_COUNT(missing_program_marks), output, asked);
}

exit_meaning meaning_of_exit(int status) {
    if (status == TIMED_OUT) return MEANS_TIMEOUT;
    if (status >= WRAPPER_FAILED && status <= CANNOT_FIND) return MEANS_NOT_RUN;
    return status > SIGNAL_BASE && status <= SIGNAL_BASE + LAST_SIGNAL ? MEANS_SIGNAL : MEANS_ANSWER;
}
