// During the pass, a line's `level` and `frozen` hold the change from the line before. They are summed
// at the end.
#include "template/indent.h"

#include "template/lexer.h"

enum { NAME_WINDOW = 64 };

// A stack of open elements is a pointer to its top. Nothing is ever changed, so saving one is free.
typedef struct element {
    const struct element *below;
    lockstep_text name; // in lower case
    uint32_t start;
    int32_t height;
    bool keeps_lines; // it is, or is inside, an element whose lines are left alone
} element;

typedef struct construct {
    struct construct *outer;
    const element *at_start;
    const element *after_branch;
    bool has_branched, has_else;
} construct;

typedef struct indenter {
    tpl_engine *engine;
    const lockstep_template *parsed;
    const char *source;
    uint32_t length;
    bool flat_blocks;
    tpl_line *lines;
    size_t line_count;
    size_t recent_line; // the last that was looked for

    const tpl_tag *next_tag;
    const element *elements;
    construct *constructs;
    lockstep_text raw_element; // the open one whose content is not HTML; empty if there is none
    uint32_t kept_from;        // where the content of the outermost element that keeps its lines began, or 0
} indenter;

__attribute__((format(printf, 3, 4))) static bool fail(const indenter *self, uint32_t at, const char *format,
                                                       ...) {
    va_list arguments;
    va_start(arguments, format);
    ls_tpl_vfail(self->engine, tpl_place_in(self->parsed, (tpl_span){at, at + 1}), LOCKSTEP_TEMPLATE_NO_CODE,
                 format, arguments);
    va_end(arguments);
    return false;
}

// ---- Lines ----

// One more line than there are takes the changes that come after the last.
static bool find_lines(indenter *self) {
    size_t column = 0;
    ls_tpl_locate(self->parsed->source, self->length, &self->line_count, &column);
    self->lines = ls_arena_zeroed(&self->engine->work, self->line_count + 1, sizeof *self->lines);
    if (!self->lines) return false;
    uint32_t at = 0;
    for (tpl_line *line = self->lines; line < self->lines + self->line_count; line++, at++) {
        line->indentation.start = at;
        while (tpl_is_blank(self->source[at])) at++;
        line->indentation.end = at;
        const char *feed = memchr(self->source + at, '\n', self->length - at);
        at = feed ? (uint32_t)(feed - self->source) : self->length;
    }
    return true;
}

static tpl_line *line_holding(indenter *self, uint32_t offset) {
    // It is nearly always close to the last one.
    enum { NEAR = 2 };
    size_t low = self->recent_line < NEAR ? 0 : self->recent_line - NEAR;
    size_t high = self->recent_line + NEAR;
    if (self->lines[low].indentation.start > offset) low = 0;
    if (high >= self->line_count || self->lines[high].indentation.start <= offset) high = self->line_count;
    while (high - low > 1) {
        size_t middle = low + (high - low) / 2;
        *(self->lines[middle].indentation.start <= offset ? &low : &high) = middle;
    }
    self->recent_line = low;
    return &self->lines[low];
}

// For the lines that start after `offset`.
static void shift(indenter *self, uint32_t offset, int32_t change) {
    line_holding(self, offset)[1].level += change;
}

// The same, but also for the line that holds `offset` if only blanks come before it.
static void shift_early(indenter *self, uint32_t offset, int32_t change) {
    tpl_line *line = line_holding(self, offset);
    line[line->indentation.end != offset].level += change;
}

static void outdent(indenter *self, uint32_t offset) {
    tpl_line *line = line_holding(self, offset);
    if (line->indentation.end == offset) line->outdented = true;
}

// For the lines that start strictly between `start` and `end`.
static void freeze(indenter *self, uint32_t start, uint32_t end) {
    if (end <= start) return;
    line_holding(self, start)[1].frozen++;
    line_holding(self, end - 1)[1].frozen--;
}

static void sum_changes(const indenter *self) {
    int32_t level = 0;
    int32_t frozen = 0;
    for (tpl_line *line = self->lines; line < self->lines + self->line_count; line++) {
        level += line->level;
        line->frozen = frozen += line->frozen;
        char first = self->source[line->indentation.end];
        bool blank = line->indentation.end == self->length || first == '\r' || first == '\n';
        line->level = blank || level < line->outdented ? 0 : level - line->outdented;
    }
}

// ---- Template tags ----

static int32_t height_of(const element *top) {
    return top ? top->height : 0;
}

static bool same_elements(const indenter *self, const element *a, const element *b) {
    if (height_of(a) != height_of(b)) return false;
    for (; a != b; a = a->below, b = b->below)
        if (!ls_text_equal(a->name, b->name) || !ls_meter_step(&self->engine->meter, 2)) return false;
    return true;
}

static bool open_construct(indenter *self, const tpl_tag *tag) {
    construct *opened = LS_ARENA_NEW(&self->engine->work, construct);
    if (!opened) return false;
    *opened = (construct){.outer = self->constructs, .at_start = self->elements};
    self->constructs = opened;
    if (!self->flat_blocks) shift(self, tag->span.end, 1);
    return true;
}

static bool end_branch(indenter *self, const tpl_tag *tag) {
    construct *open = self->constructs;
    uint32_t start = tag->span.start;
    if (open->has_branched && !same_elements(self, open->after_branch, self->elements))
        return fail(self, start, "this branch leaves other elements open than the one before it");
    int32_t opened = height_of(self->elements) - height_of(open->at_start);
    shift_early(self, start, -opened);
    if (!self->flat_blocks) outdent(self, start);
    if (tag->kind != TAG_CLOSE) {
        open->has_branched = true;
        open->has_else = tag->kind == TAG_ELSE;
        open->after_branch = self->elements;
        self->elements = open->at_start;
        return true;
    }
    if (!open->has_else && !same_elements(self, open->at_start, self->elements))
        return fail(self, start,
                    "without an else, a branch must close the elements that it opens, and no others");
    shift(self, tag->span.end, opened);
    if (!self->flat_blocks) shift(self, start, -1);
    self->constructs = open->outer;
    return true;
}

// Handles the next template tag, and moves `*at` past it.
static bool pass_template_tag(indenter *self, uint32_t *at) {
    const tpl_tag *tag = self->next_tag++;
    if (*at < tag->span.end) *at = tag->span.end;
    freeze(self, tag->span.start, tag->span.end);
    if (tpl_opens_construct(tag->kind)) return open_construct(self, tag);
    return (tag->kind != TAG_ELSE_IF && tag->kind != TAG_ELSE && tag->kind != TAG_CLOSE) ||
           end_branch(self, tag);
}

// ---- HTML ----

// `names` has a space on each side of each name.
static bool is_among(lockstep_text name, const char *names) {
    for (const char *found = names; (found = strstr(found, name.data)); found++)
        if (found[-1] == ' ' && found[name.length] == ' ') return true;
    return false;
}

static bool is_void(lockstep_text name) {
    return is_among(name, " area base br col embed hr img input link meta param source track wbr ");
}

// Moves from a `<` to just past its `>`.
static bool pass_html_tag(indenter *self, uint32_t *at) {
    uint32_t start = (*at)++;
    uint32_t quote = 0;
    while (*at < self->length) {
        if (*at == self->next_tag->span.start) {
            if (!pass_template_tag(self, at)) return false;
            continue;
        }
        char c = self->source[(*at)++];
        if (!quote && c == '>') return true;
        if (!quote && (c == '"' || c == '\'')) {
            quote = *at - 1;
        } else if (quote && c == self->source[quote]) {
            freeze(self, quote, *at - 1);
            quote = 0;
        }
    }
    return fail(self, start, "this HTML tag has no '>'");
}

static bool pass_html_comment(indenter *self, uint32_t *at) {
    const char *found = memmem(self->source + *at + 4, self->length - *at - 4, "-->", 3);
    uint32_t end = found ? (uint32_t)(found + 3 - self->source) : self->length;
    freeze(self, *at, end);
    for (*at = end; self->next_tag->span.start < end;)
        if (!pass_template_tag(self, at)) return false;
    return true;
}

static bool open_element(indenter *self, lockstep_text name, tpl_span span) {
    if (is_void(name) || self->source[span.end - 2] == '/') return true;
    element *opened = LS_ARENA_NEW(&self->engine->work, element);
    name = ls_arena_text(&self->engine->work, name);
    if (!opened || !name.data) return false;
    const element *below = self->elements;
    bool is_raw = is_among(name, " script style textarea ");
    bool keeps_lines = is_raw || ls_text_is(name, "pre");
    *opened = (element){below, name, span.start, height_of(below) + 1,
                        keeps_lines || (below && below->keeps_lines)};
    self->elements = opened;
    if (is_raw) self->raw_element = name;
    if (keeps_lines && !self->kept_from) self->kept_from = span.end;
    shift(self, span.end, 1);
    return true;
}

static bool close_element(indenter *self, lockstep_text name, uint32_t start) {
    if (is_void(name)) return true;
    const element *top = self->elements;
    if (!top) return fail(self, start, "</%s> closes no element", name.data);
    if (!ls_text_equal(top->name, name))
        return fail(self, start, "expected </%s>, not </%s>", top->name.data, name.data);
    self->elements = top->below;
    self->raw_element.length = 0;
    shift(self, start, -1);
    outdent(self, start);
    if (self->kept_from && top->keeps_lines && !(top->below && top->below->keeps_lines)) {
        freeze(self, self->kept_from, start + 1);
        self->kept_from = 0;
    }
    return true;
}

// Moves from a `<` past whatever it begins.
static bool pass_markup(indenter *self, uint32_t *at) {
    uint32_t start = *at;
    const char *text = self->source + start;
    bool is_end_tag = text[1] == '/';
    char letters[NAME_WINDOW];
    lockstep_text name = {letters, 0};
    for (size_t i = 1 + is_end_tag; i < NAME_WINDOW; i++) {
        if (!ls_is_letter(text[i]) && (!name.length || (!ls_is_digit(text[i]) && text[i] != '-'))) break;
        letters[name.length++] = ls_to_lower(text[i]);
    }
    letters[name.length] = '\0';

    bool is_raw_text =
        self->raw_element.length && !(is_end_tag && ls_text_starts_with(name, self->raw_element));
    if (!is_raw_text && strncmp(text, "<!--", 4) == 0) return pass_html_comment(self, at);
    if (!is_raw_text && (text[1] == '!' || text[1] == '?')) return pass_html_tag(self, at);
    if (is_raw_text || !name.length) {
        ++*at;
        return true;
    }
    if (!pass_html_tag(self, at)) return false;
    // The lines that an HTML tag continues on.
    shift(self, start, 1);
    shift(self, *at - 1, -1);
    return is_end_tag ? close_element(self, name, start) : open_element(self, name, (tpl_span){start, *at});
}

bool ls_tpl_find_levels(tpl_engine *engine, const lockstep_template *parsed, bool flat_blocks,
                        const tpl_line **lines, size_t *count) {
    indenter self = {.engine = engine,
                     .parsed = parsed,
                     .source = parsed->source.data,
                     .length = (uint32_t)parsed->source.length,
                     .flat_blocks = flat_blocks,
                     .next_tag = parsed->tags};
    if (!find_lines(&self)) return false;
    for (uint32_t at = 0; at < self.length;) {
        if (at == self.next_tag->span.start) {
            if (!pass_template_tag(&self, &at)) return false;
        } else if (self.source[at] != '<') {
            at++;
        } else if (!ls_meter_step(&engine->meter, 8) || !pass_markup(&self, &at)) {
            return false;
        }
    }
    if (self.elements)
        return fail(&self, self.elements->start, "<%s> is never closed", self.elements->name.data);
    sum_changes(&self);
    *lines = self.lines;
    *count = self.line_count;
    return true;
}
