#include "os/console.h"

#include "base/display.h"
#include "base/file.h"
#include "model/log_commands.h"
#include "os/clock.h"

#include <errno.h>
#include <inttypes.h>
#include <pthread.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/ioctl.h>
#include <unistd.h>

enum { LOG_LINES = 12, LOG_LINE_BYTES = 240, PROGRESS_SECONDS = 30 };

static const char erase_line[] = "\r\033[K";
static pthread_mutex_t screen = PTHREAD_MUTEX_INITIALIZER;
static bool progress_shown;

static void escape_commands(ls_buffer *text) {
    log_commands_escape(text, "\\u003a", "\\u005b");
}

// Writes `text` in place of the progress line, and frees it.
static void emit(ls_buffer *text, bool is_progress) {
    escape_commands(text);
    pthread_mutex_lock(&screen);
    if (progress_shown) (void)ls_file_write_descriptor(STDERR_FILENO, ls_text_of(erase_line));
    (void)ls_file_write_descriptor(STDERR_FILENO, ls_buffer_text(text));
    progress_shown = is_progress;
    pthread_mutex_unlock(&screen);
    ls_buffer_free(text);
}

__attribute__((format(printf, 1, 0))) static void say(const char *format, va_list arguments) {
    ls_buffer raw = harness_buffer();
    ls_buffer_vformat(&raw, format, arguments);
    ls_buffer line = harness_buffer();
    ls_buffer_append_string(&line, "lockstep: ");
    ls_display_append(&line, ls_buffer_text(&raw));
    ls_buffer_append_byte(&line, '\n');
    emit(&line, false);
    ls_buffer_free(&raw);
}

bool problem(const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    say(format, arguments);
    va_end(arguments);
    return false;
}

bool file_problem(const char *verb, const char *path) {
    return problem("cannot %s %s: %s", verb, path, strerror(errno));
}

void note(const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    say(format, arguments);
    va_end(arguments);
}

void append_log(ls_buffer *out, lockstep_text log) {
    while (ls_text_ends_with(log, LS_TEXT("\n"))) log.length--;
    size_t start = log.length;
    for (int lines = 0; start > 0 && (log.data[start - 1] != '\n' || ++lines < LOG_LINES);) start--;
    while (start < log.length) {
        const char *line_break = memchr(log.data + start, '\n', log.length - start);
        size_t end = line_break ? (size_t)(line_break - log.data) : log.length;
        size_t shown = end - start < LOG_LINE_BYTES ? end : start + LOG_LINE_BYTES;
        ls_buffer_append_string(out, "  | ");
        ls_display_append(out, ls_text_slice(log, start, shown));
        ls_buffer_append_byte(out, '\n');
        start = end + 1;
    }
}

void note_log(lockstep_text log) {
    ls_buffer out = harness_buffer();
    append_log(&out, log);
    emit(&out, false);
}

// The first call starts the clock, so a short run logs nothing.
static bool is_time_to_log(void) {
    static double last;
    const char *setting = getenv("LOCKSTEP_PROGRESS_SECONDS");
    double interval = setting && *setting ? strtod(setting, NULL) : PROGRESS_SECONDS;
    double now = clock_seconds();
    pthread_mutex_lock(&screen);
    bool is_time = last > 0 && interval > 0 && now - last >= interval;
    if (is_time || last == 0) last = now;
    pthread_mutex_unlock(&screen);
    return is_time;
}

void progress(const char *format, ...) {
    struct winsize window;
    bool is_terminal = ioctl(STDERR_FILENO, TIOCGWINSZ, &window) == 0;
    if (!is_terminal && !is_time_to_log()) return;
    ls_buffer line = harness_buffer();
    va_list arguments;
    va_start(arguments, format);
    if (is_terminal) ls_buffer_vformat(&line, format, arguments);
    if (!is_terminal) say(format, arguments);
    va_end(arguments);
    if (!is_terminal) return;
    // A line that wraps cannot be erased.
    if (window.ws_col > 0 && line.length >= window.ws_col) line.length = window.ws_col - 1U;
    emit(&line, true);
}

void progress_clear(void) {
    ls_buffer nothing = harness_buffer();
    emit(&nothing, false);
}

bool print(ls_buffer *text) {
    escape_commands(text);
    return print_exactly(text);
}

// A reader such as `head` that has seen enough is no failure.
bool print_exactly(ls_buffer *text) {
    progress_clear();
    bool printed = ls_file_write_descriptor(STDOUT_FILENO, ls_buffer_text(text)) || errno == EPIPE ||
                   file_problem("write", "the output");
    ls_buffer_free(text);
    return printed;
}

grouped_digits grouped(uint64_t number) {
    char digits[24];
    int count = snprintf(digits, sizeof digits, "%" PRIu64, number);
    grouped_digits out = {0};
    for (int from = 0, to = 0; from < count; from++) {
        if (from > 0 && (count - from) % 3 == 0) out.text[to++] = ',';
        out.text[to++] = digits[from];
    }
    return out;
}
