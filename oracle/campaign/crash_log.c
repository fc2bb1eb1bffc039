#include "campaign/crash_log.h"

#include <regex.h>
#include <stdlib.h>

enum { FRAMES = 3, REPORT_LINES = 40 };

// The groups of `headline_form`, and of `frame_form`.
enum { PROPERTY = 1, UNDEFINED, FAULT = 4, HEADLINE_GROUPS };
enum { FUNCTION = 1, SOURCE, FRAME_GROUPS };

static const char headline_form[] =
    "(property failed: .*|Assertion `.*' failed)|runtime error: (.*)|"
    "ERROR: ([A-Za-z]+Sanitizer|libFuzzer): (deadly signal|detected memory leaks|[A-Za-z0-9_-]+)";
static const char frame_form[] =
    "^ *#[0-9]+ 0x[0-9a-f]+ in ([A-Za-z0-9_]+) .*/((impl|gen|oracle|fuzz)/[A-Za-z0-9_/]+\\.[ch]):[0-9]+";

static bool search(const char *form, const char *text, regmatch_t *groups, size_t count) {
    regex_t compiled;
    if (regcomp(&compiled, form, REG_EXTENDED | REG_NEWLINE) != 0) abort();
    bool is_found = regexec(&compiled, text, count, groups, 0) == 0;
    regfree(&compiled);
    return is_found;
}

static lockstep_text group_of(const char *text, regmatch_t group) {
    return ls_text(text + group.rm_so, (size_t)(group.rm_eo - group.rm_so));
}

static bool is_in_word(char byte) {
    return ls_is_alphanumeric(byte) || byte == '_';
}

static void append_without_numbers(ls_buffer *out, lockstep_text words) {
    const char *end = words.data + words.length;
    for (const char *at = words.data; at < end;) {
        const char *digit = at + (*at == '-' && at + 1 < end);
        if (!ls_is_digit(*digit) || (digit > words.data && is_in_word(digit[-1]))) {
            ls_buffer_append_byte(out, *at++);
            continue;
        }
        for (at = digit; at < end && (is_in_word(*at) || *at == '.' || *at == '+');) at++;
        ls_buffer_append_byte(out, 'N');
    }
}

// Adds the project's top functions on the report's first stack.
static void append_place(ls_buffer *cause, const char *report, ls_arena *arena) {
    lockstep_text kind = ls_buffer_text(cause);
    // Where these strike is chance.
    if (ls_text_is(kind, TIMEOUT_CAUSE) || ls_text_is(kind, "out-of-memory") ||
        ls_text_is(kind, "stack-overflow"))
        return;
    bool is_leak = ls_text_holds(kind, LS_TEXT("leak"));
    const char *top = strstr(report, "#0 ");
    lockstep_text rest = ls_text_of(top ? top : report);
    const char *stack =
        ls_arena_text(arena, ls_text_slice(rest, 0, ls_text_find(rest, 0, LS_TEXT("\n\n")))).data;
    regmatch_t groups[FRAME_GROUPS];
    for (int named = 0; named < FRAMES && search(frame_form, stack, groups, FRAME_GROUPS);
         stack += groups->rm_eo) {
        // Every allocation passes through impl/base, so its frames tell no two leaks apart.
        if (is_leak && ls_text_holds(group_of(stack, groups[SOURCE]), LS_TEXT("/base/"))) continue;
        ls_buffer_append_string(cause, named++ ? " < " : " in ");
        ls_buffer_append_text(cause, group_of(stack, groups[FUNCTION]));
    }
}

crash crash_from_log(lockstep_text log, ls_arena *arena) {
    char *text = ls_arena_allocate(arena, log.length + 1);
    for (size_t i = 0; i < log.length; i++) text[i] = (char)(log.data[i] ? log.data[i] : '?');
    text[log.length] = '\0';
    regmatch_t groups[HEADLINE_GROUPS];
    if (!search(headline_form, text, groups, HEADLINE_GROUPS)) return (crash){0};

    ls_buffer cause = harness_buffer();
    if (groups[UNDEFINED].rm_so >= 0) {
        append_without_numbers(&cause, group_of(text, groups[UNDEFINED]));
    } else {
        ls_buffer_append_text(&cause, group_of(text, groups[groups[PROPERTY].rm_so >= 0 ? PROPERTY : FAULT]));
    }
    char *report = text + groups->rm_so;
    while (report > text && report[-1] != '\n') report--;
    append_place(&cause, report, arena);
    char *end = report;
    for (int lines = 0; *end && (*end != '\n' || ++lines < REPORT_LINES);) end++;
    *end = '\0';
    return (crash){arena_take(arena, &cause).data, report};
}
