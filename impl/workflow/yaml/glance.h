// What comes next in the text, where a glance is enough to tell: `key:`, `- `, or a scalar after a key.
//
// Most lines of most files are of these forms, and scanning them cannot fail before their first node. So
// while the scanner holds no tokens, the parser takes them straight from the text, and leaves the scanner
// just as if it had made their tokens. Anything else goes the long way.
#ifndef LOCKSTEP_WORKFLOW_YAML_GLANCE_H
#define LOCKSTEP_WORKFLOW_YAML_GLANCE_H

#include "scanner.h"

typedef enum wf_sight { SEES_NOTHING, SEES_KEY, SEES_ENTRY } wf_sight;

// Every block that a line ends looks at it again.
typedef struct wf_glance {
    const char *at;
    const char *indicator; // the `:` or the `-`
    wf_sight sight;
} wf_glance;

static inline bool wf_is_idle(const wf_scanner *self) {
    return self->count == self->ready && self->level == 0 && !self->is_done;
}

// Passes on to the next token of an idle scanner.
static inline __attribute__((always_inline)) wf_sight wf_glance_ahead(wf_scanner *self, wf_glance *glance) {
    const char *at = self->at;
    if (at == glance->at) return glance->sight;
    if (!ls_is_letter(*at)) {
        // After `key:` comes a new line, and after `-` a space.
        at += *at == ' ';
        if (*at == '\n') {
            at = wf_skip_spaces(self->origin = at + 1);
            self->line++;
            self->allows_key = true;
        }
        self->at = at;
        if (!ls_is_letter(*at) && *at != '-') {
            wf_skip_to_token(self);
            at = self->at;
        }
    }
    const char *indicator = at;
    wf_sight sight = *at == '-' ? SEES_ENTRY : SEES_NOTHING;
    if (ls_is_letter(*at)) {
        indicator = wf_find_special(at, ':', '#');
        if (*indicator == ':' && indicator[-1] != ' ' && indicator - at < WF_LONGEST_KEY) sight = SEES_KEY;
    }
    char after = indicator[1];
    if ((after != ' ' && after != '\n' && after != '\r') || !self->allows_key) sight = SEES_NOTHING;
    *glance = (wf_glance){at, indicator, sight};
    return sight;
}

// Takes the plain scalar at `at` if it fills its line, and the next line is sure not to go on with it.
// Otherwise the result is empty.
static inline lockstep_text wf_take_rest_of_line(wf_scanner *self, const char *at) {
    const char *end = wf_find_special(at, ':', '#');
    if (*end != '\n' || end[-1] == ' ') return ls_text(at, 0);
    const char *line = end + 1;
    uint32_t breaks = 1;
    for (; *line == '\n'; line++) breaks++;
    const char *next = wf_skip_spaces(line);
    if (next - line > self->indent || (!ls_is_letter(*next) && *next != '-')) return ls_text(at, 0);
    self->at = next;
    self->origin = line;
    self->line += breaks;
    self->allows_key = true;
    return ls_text(at, (size_t)(end - at));
}

typedef bool wf_scalar_scanner(wf_scanner *self, wf_token *token);

// What scans the scalar that follows a key's colon by one space. NULL if none is seen to.
static inline wf_scalar_scanner *wf_scanner_of_value(const char *at) {
    if (*at != ' ') return NULL;
    char first = at[1];
    if (ls_is_letter(first) || first == '$' || (first >= '.' && first <= '9')) return wf_scan_plain;
    if (first == '|' || first == '>') return wf_scan_block;
    return first == '"' || first == '\'' ? wf_scan_quoted : NULL;
}

#endif
