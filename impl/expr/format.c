// format(). The runner checks the whole pattern and counts its literal text before it evaluates any
// argument, so the pattern is read twice: that decides which of two errors is reported.
#include "evaluate.h"

enum { LARGEST_INDEX = 255 };

typedef enum piece_kind { PIECE_TEXT, PIECE_ARGUMENT, PIECE_INVALID } piece_kind;

typedef struct piece {
    piece_kind kind;
    lockstep_text text; // literal text, or an argument's specifier with its `}}` still doubled
    size_t index;
    const char *end;
} piece;

// An argument is evaluated when it is first used, and only then.
typedef struct argument {
    const expr_node *unevaluated;
    lockstep_value value;
} argument;

static bool is_doubled(const char *at, const char *end) {
    return end - at >= 2 && at[1] == at[0];
}

// {index} or {index:specifier}, with `at` just past the brace.
static piece read_placeholder(const char *at, const char *end) {
    const piece invalid = {.kind = PIECE_INVALID};
    const char *digits = at;
    size_t index = 0;
    for (; at < end && ls_is_digit(*at) && index <= LARGEST_INDEX; at++)
        index = index * 10 + (size_t)(*at - '0');
    if (at == digits || at == end || index > LARGEST_INDEX) return invalid;
    if (*at == '}') return (piece){PIECE_ARGUMENT, {at, 0}, index, at + 1};
    if (*at != ':') return invalid;
    const char *specifier = ++at;
    for (; at < end; at++) {
        if (*at != '}') continue;
        if (!is_doubled(at, end))
            return (piece){PIECE_ARGUMENT, {specifier, (size_t)(at - specifier)}, index, at + 1};
        at++;
    }
    return invalid;
}

static piece read_piece(const char *start, const char *end) {
    const char *at = start;
    while (at < end && *at != '{' && *at != '}') at++;
    size_t length = (size_t)(at - start);
    if (at == end) return (piece){PIECE_TEXT, {start, length}, 0, end};
    if (is_doubled(at, end)) return (piece){PIECE_TEXT, {start, length + 1}, 0, at + 2};
    if (length > 0) return (piece){PIECE_TEXT, {start, length}, 0, at};
    return *at == '{' ? read_placeholder(at + 1, end) : (piece){.kind = PIECE_INVALID};
}

static bool check_pattern(expr_tally *tally, lockstep_text pattern) {
    const char *end = pattern.data + pattern.length;
    // Text before a brace is counted only once what the brace begins has proved valid.
    size_t uncounted = 0;
    for (const char *at = pattern.data; at < end;) {
        piece next = read_piece(at, end);
        if (next.kind == PIECE_INVALID ||
            (next.kind == PIECE_ARGUMENT && next.index + 1 >= tally->node->count)) {
            ls_buffer *message = expr_report_at(
                tally->engine, tally->node,
                next.kind == PIECE_INVALID
                    ? "The following format string is invalid: "
                    : "The following format string references more arguments than were supplied: ");
            ls_buffer_append_text(message, pattern);
            return false;
        }
        if (next.kind == PIECE_TEXT) uncounted = expr_string_bytes(next.text);
        bool stops_at_brace = next.kind == PIECE_TEXT && next.end < end && next.end == at + next.text.length;
        if (!stops_at_brace) {
            if (!expr_tally_add(tally, uncounted)) return false;
            uncounted = 0;
        }
        at = next.end;
    }
    return true;
}

static bool fail_specifier(const expr_tally *tally, lockstep_text specifier, lockstep_value value) {
    ls_buffer *message = expr_report_at(tally->engine, tally->node, "The format specifiers '");
    for (size_t i = 0; i < specifier.length; i += specifier.data[i] == '}' ? 2 : 1) {
        ls_buffer_append_byte(message, specifier.data[i]);
    }
    ls_buffer_format(message, "' are not valid for objects of type '%s'", lockstep_kind_name(value.kind));
    return false;
}

static bool append_argument(expr_evaluation *self, expr_tally *tally, argument *used,
                            lockstep_text specifier) {
    if (used->unevaluated != NULL && !expr_evaluate(self, used->unevaluated, &used->value)) return false;
    used->unevaluated = NULL;
    if (specifier.length > 0) return fail_specifier(tally, specifier, used->value);
    expr_digits digits;
    lockstep_text text = expr_text_of(used->value, self->engine->dialect, &digits);
    return text.length == 0 || expr_tally_append(tally, text);
}

bool expr_format(expr_evaluation *self, const expr_node *node, lockstep_value *result) {
    lockstep_expr_engine *engine = self->engine;
    if (!expr_evaluate(self, node->first, result)) return false;
    expr_digits digits;
    lockstep_text pattern = expr_text_of(*result, engine->dialect, &digits);
    expr_tally tally = {engine, node, 0};
    if (!check_pattern(&tally, pattern)) return false;

    argument *arguments = ls_arena_array(&engine->arena, node->count, sizeof *arguments);
    if (arguments == NULL) return false;
    size_t count = 0;
    for (const expr_node *given = node->first->next; given != NULL; given = given->next) {
        arguments[count++] = (argument){.unevaluated = given};
    }

    size_t start = engine->text.length;
    const char *end = pattern.data + pattern.length;
    for (const char *at = pattern.data; at < end;) {
        piece next = read_piece(at, end);
        if (next.kind == PIECE_TEXT) {
            ls_buffer_append_text(&engine->text, next.text);
        } else if (!append_argument(self, &tally, &arguments[next.index], next.text)) {
            return false;
        }
        at = next.end;
    }
    return expr_take_text(engine, start, result);
}
