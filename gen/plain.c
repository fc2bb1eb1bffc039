// The syntax that most text formats share: lines, brackets with commas inside, and tokens.
#include "base/utf8.h"
#include "gen/parser.h"
#include "gen/tree.h"

#define RULE(name) PLAIN_GRAMMAR "." name

// The text outside all brackets, or a bracket that is not closed yet.
typedef struct level {
    size_t start;
    char closer;
    size_t line_start, line_end; // of the tokens since the last separator; equal if there are none
} level;

static level *innermost(const ls_buffer *levels) {
    return &BUFFER_ITEMS(*levels, level)[BUFFER_COUNT(*levels, level) - 1];
}

static void extend_line(level *at, size_t start, size_t end) {
    if (at->line_start == at->line_end) at->line_start = start;
    at->line_end = end;
}

static void end_line(level *at, syntax *out) {
    syntax_add(out, at->line_start, at->line_end, RULE("line"), SYNTAX_ITEM);
    at->line_start = at->line_end;
}

// Of two spans with one extent the first is the parent, so a line has to be added before its only value.
static void note_value(ls_buffer *values, size_t start, size_t end, const char *rule, unsigned flags) {
    BUFFER_PUSH(values, syntax_span, {.start = start, .end = end, .rule = rule, .flags = flags});
}

static void note_token(ls_buffer *values, lockstep_text source, size_t start, size_t end) {
    char first = source.data[start];
    if (ls_is_digit(first)) {
        note_value(values, start, end, RULE("number"), SYNTAX_LITERAL);
    } else if (ls_is_word_byte(first)) {
        note_value(values, start, end, RULE("word"), SYNTAX_NAME);
    } else if (ls_is_one_of(first, "\"'") && end > start + 1) {
        note_value(values, start, end, RULE("string"), SYNTAX_LITERAL);
    }
}

// They are the tokens too, so that the text is not cut any finer.
static void add_runs_of_lines(lockstep_text source, syntax *out) {
    enum { RUNS = 4096 };
    size_t least = source.length / RUNS;
    for (size_t start = 0, end = 0; start < source.length; start = end) {
        end = start + least < source.length ? start + least : source.length;
        while (end < source.length && end < start + 2 * least && source.data[end - 1] != '\n') end++;
        while (end < source.length && end < start + 3 * least && ls_utf8_is_continuation(source.data[end]))
            end++;
        syntax_add(out, start, end, NULL, SYNTAX_ITEM | SYNTAX_UNSEPARATED);
        syntax_add(out, start, end, NULL, SYNTAX_TOKEN);
    }
}

void plain_spans(lockstep_text source, syntax *out) {
    if (source.length > MAX_TREE_BYTES) {
        add_runs_of_lines(source, out);
        return;
    }
    ls_buffer levels = ls_buffer_make(out->storage.meter);
    ls_buffer values = levels;
    BUFFER_PUSH(&levels, level, {0});
    for (size_t start = 0, end = 0; start < source.length; start = end) {
        end = syntax_plain_token_end(source, start);
        char first = source.data[start];
        level *at = innermost(&levels);
        if (first == '\n' || (first == ',' && at->closer)) {
            end_line(at, out);
        } else if (ls_is_one_of(first, "([{")) {
            extend_line(at, start, end);
            BUFFER_PUSH(&levels, level,
                        {.start = start,
                         .closer = first == '('   ? ')'
                                   : first == '[' ? ']'
                                                  : '}'});
        } else if (at->closer && first == at->closer) {
            end_line(at, out);
            note_value(&values, at->start, end, RULE("group"), 0);
            levels.length -= sizeof(level);
            innermost(&levels)->line_end = end;
        } else if (!ls_is_one_of(first, " \t\r")) {
            extend_line(at, start, end);
            note_token(&values, source, start, end);
        }
    }
    for (; levels.length; levels.length -= sizeof(level)) end_line(innermost(&levels), out);
    for (size_t i = 0; i < BUFFER_COUNT(values, syntax_span); i++) {
        const syntax_span *value = &BUFFER_ITEMS(values, syntax_span)[i];
        syntax_add(out, value->start, value->end, RULE("value"), 0);
        syntax_add(out, value->start, value->end, value->rule, value->flags);
    }
    ls_buffer_free(&levels);
    ls_buffer_free(&values);
}

const char *plain_kind_of(lockstep_text text) {
    ls_rune rune = ls_utf8_decode(text.data, text.length);
    if (!rune.valid) return RULE("bad_utf8");
    if (rune.length > 1) return RULE("unicode");
    if (ls_is_one_of(text.data[0], " \t\r\n")) return RULE("blank");
    if (!rune.code_point || ls_is_one_of(text.data[0], "\v\f\x7F")) return RULE("odd_control");
    if (rune.code_point < ' ') return RULE("control");
    if (ls_is_digit(text.data[0])) return RULE("digit");
    return ls_is_letter(text.data[0]) ? RULE("letter") : RULE("mark");
}
