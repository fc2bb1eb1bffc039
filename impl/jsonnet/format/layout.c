// Sets the indentation in every gap, by following the column at which each token will be printed.
//
// The reference's count of columns is not always the true one, and it passes over a few gaps, which keep
// the indentation of the source. Both show in its output, so both are reproduced, and noted where they occur.
#include "base/utf8.h"
#include "jsonnet/format/document.h"

// A comprehension's source is laid out again for each filter, so nesting them doubles the work at
// each level. This much work is far beyond any real program, and takes a fraction of a second.
enum { BASE_ALLOWANCE = 20000000, ALLOWANCE_PER_BYTE = 16 };

typedef struct layout {
    jfmt *document;
    size_t column;
    size_t unit; // one level of indentation
    uint64_t allowance;
} layout;

static void place_value(layout *self, jfmt_part *part, jfmt_margins margins);

// Passes a gap. Its last line, which holds the token, is indented by `last`, and any others by `inner`.
static void pass_gap(layout *self, jfmt_gap gap, int spacing, size_t inner, size_t last) {
    bool apart = spacing & JFMT_APART;
    jfmt_filler *last_break = NULL;
    for (jfmt_filler *filler = gap.fillers; gap.count--; filler++) {
        if (filler->kind == JFMT_INLINE) {
            self->column += apart + filler->comment.length;
        } else {
            if (last_break) last_break->indent = inner;
            last_break = filler;
            self->column = filler->indent = last;
        }
        apart = filler->kind == JFMT_INLINE;
    }
    self->column += apart && spacing & JFMT_SEPARATE;
}

static void place_closer(layout *self, const jfmt_part *token, size_t inner, size_t last) {
    pass_gap(self, token->gap, token->flags, inner, last);
    self->column += token->text.length;
}

static void place(layout *self, const jfmt_part *token, size_t indent) {
    if (token) place_closer(self, token, indent, indent);
}

// Does a line break come first before `part`?
static bool hangs(jfmt_part *part) {
    jfmt_gap gap = jfmt_first_token(part)->gap;
    return gap.count && gap.fillers[0].kind != JFMT_INLINE;
}

// The margins for what starts with `first`: one level in if that is on a new line, and otherwise lined up
// with it, `offset` columns from here. If `firmly`, even its blocks are indented from there.
static jfmt_margins nest(const layout *self, jfmt_part *first, jfmt_margins outer, size_t offset,
                         bool firmly) {
    if (hangs(first)) return (jfmt_margins){outer.base + self->unit, outer.base + self->unit};
    return (jfmt_margins){firmly ? self->column + offset : outer.base, self->column + offset};
}

// Places a value that is nested in `outer`, and returns its margins.
static jfmt_margins place_nested(layout *self, jfmt_part *value, jfmt_margins outer, size_t offset) {
    jfmt_margins inner = nest(self, value, outer, offset, false);
    place_value(self, value, inner);
    return inner;
}

// A filter's condition is passed over, and the source of its `for` is counted in its place.
static void place_clauses(layout *self, const jfmt_part *clauses, jfmt_margins margins) {
    jfmt_part *source = NULL;
    for (size_t i = 0; i < clauses->count; i++) {
        const jfmt_part *clause = clauses->parts[i];
        for (size_t token = 0; token + 1 < clause->count; token++)
            place(self, clause->parts[token], margins.line_up);
        if (clause->kind == JFMT_FOR) source = clause->parts[3];
        place_nested(self, source, margins, 0);
    }
}

static void place_list(layout *self, const jfmt_part *list, jfmt_margins outer) {
    size_t count = jfmt_item_count(list);
    jfmt_part *closer = *jfmt_closer(list);
    place(self, list->parts[0], outer.line_up);
    bool firmly =
        (list->kind == JFMT_ARRAY || list->kind == JFMT_ARGUMENTS) && jfmt_breaks_between_items(list);
    bool padded = closer->flags & JFMT_SEPARATE;
    jfmt_margins inner = nest(self, count ? *jfmt_item(list, 0) : closer, outer, padded, firmly);
    for (size_t i = 0; i < count; i++) {
        place_value(self, *jfmt_item(list, i), inner);
        place(self, *jfmt_comma(list, i), inner.line_up);
    }
    if (*jfmt_clauses(list)) place_clauses(self, *jfmt_clauses(list), inner);
    place_closer(self, closer, inner.line_up, list->kind == JFMT_PARAMETERS ? outer.line_up : outer.base);
}

// The space before an argument's name is not counted.
static void place_named(layout *self, const jfmt_part *named, jfmt_margins margins) {
    const jfmt_part *name = named->parts[0], *sign = named->parts[1];
    if (sign->flags & JFMT_SILENT) {
        pass_gap(self, name->gap, name->flags & JFMT_APART, margins.line_up, margins.line_up);
        self->column += name->text.length + sign->text.length;
    } else {
        place(self, name, margins.line_up);
        place(self, sign, margins.line_up);
    }
    place_value(self, named->parts[2], margins);
}

// A field or binding. Returns the margins of its value.
static jfmt_margins place_definition(layout *self, const jfmt_part *definition, jfmt_margins margins,
                                     size_t offset) {
    place_value(self, definition->parts[0], margins);
    if (definition->parts[1]) place_list(self, definition->parts[1], margins);
    place(self, definition->parts[2], margins.line_up);
    return place_nested(self, definition->parts[3], margins, offset);
}

static void place_assert(layout *self, const jfmt_part *assert, jfmt_margins margins) {
    place(self, assert->parts[0], margins.line_up);
    jfmt_margins inner = nest(self, assert->parts[1], margins, 1, false);
    place_value(self, assert->parts[1], assert->kind == JFMT_ASSERT ? inner : margins);
    place(self, assert->parts[2], inner.line_up);
    if (assert->parts[3]) place_value(self, assert->parts[3], inner);
    if (assert->kind == JFMT_ASSERT) place(self, assert->parts[4], inner.line_up);
}

static void place_local(layout *self, const jfmt_part *local, jfmt_margins margins) {
    place(self, local->parts[0], margins.line_up);
    jfmt_margins inner = nest(self, local->parts[1], margins, 1, false);
    for (size_t i = 1; i < local->count; i += 2) {
        jfmt_margins value = place_definition(self, local->parts[i], inner, 1);
        place_closer(self, local->parts[i + 1], value.line_up, margins.base);
    }
}

static void place_sequence(layout *self, const jfmt_part *sequence, jfmt_margins margins) {
    for (size_t i = 0; i < sequence->count; i++) {
        jfmt_part *statement = sequence->parts[i];
        if (statement->kind != JFMT_IF) {
            place_value(self, statement, margins);
            continue;
        }
        place(self, statement->parts[0], margins.line_up);
        place_nested(self, statement->parts[1], margins, 1);
        place(self, statement->parts[2], margins.base);
        place_nested(self, statement->parts[3], margins, 1);
        place(self, statement->parts[4], margins.base);
        if (statement->parts[4]) margins = nest(self, sequence->parts[i + 1], margins, 1, false);
    }
}

// The gap before the closing bracket is passed over, and so is the colon of a[b:].
static void place_slice(layout *self, jfmt_part *const *parts, jfmt_margins margins) {
    place(self, parts[0], margins.line_up);
    if (parts[1]) place_nested(self, parts[1], margins, 0);
    if (!parts[1] || parts[3] || parts[5]) {
        jfmt_margins inner = nest(self, parts[2], margins, 0, false);
        place(self, parts[2], inner.line_up);
        if (parts[3]) place_value(self, parts[3], inner);
        place(self, parts[4], inner.line_up);
        if (parts[5]) place_value(self, parts[5], inner);
    }
    self->column++;
}

// `left` is the margins of the chain before this link.
static void place_link(layout *self, const jfmt_part *link, jfmt_margins left) {
    jfmt_part *const *parts = link->parts;
    jfmt_margins own = link->margins;
    switch (link->kind) {
    case JFMT_EXTEND: place_list(self, parts[0], left); return;
    case JFMT_SLICE: place_slice(self, parts, own); return;
    case JFMT_CALL:
        place_list(self, parts[0], (jfmt_margins){own.base, left.line_up});
        place(self, parts[1], own.base);
        return;
    }
    place(self, parts[0], left.line_up);
    if (link->kind == JFMT_BINARY || link->kind == JFMT_IN_SUPER) {
        place_value(self, parts[1], left);
    } else {
        jfmt_margins inner = place_nested(self, parts[1], own, 0);
        if (link->kind == JFMT_INDEX) place_closer(self, parts[2], inner.line_up, own.base);
    }
}

// Margins flow from the last link, which is the outermost, to the first. Operators and calls line up
// with the start of the chain, and an operator at a line break does so firmly.
static void place_chain(layout *self, jfmt_part *chain, jfmt_margins margins) {
    size_t start = self->column + (jfmt_first_token(chain)->flags & JFMT_APART);
    bool lines_up = !hangs(chain);
    for (size_t i = chain->count - 1; i > 0; i--) {
        jfmt_part *link = chain->parts[i];
        link->margins = margins;
        if (!lines_up || (link->kind != JFMT_BINARY && link->kind != JFMT_EXTEND && link->kind != JFMT_CALL))
            continue;
        margins.line_up = start;
        if (link->kind == JFMT_BINARY && (jfmt_breaks(link) || jfmt_breaks(link->parts[1])))
            margins.base = start;
    }
    place_value(self, chain->parts[0], margins);
    for (size_t i = 1; i < chain->count; i++) {
        place_link(self, chain->parts[i], margins);
        margins = chain->parts[i]->margins;
    }
}

static void place_string(layout *self, jfmt_part *string, jfmt_margins margins) {
    pass_gap(self, string->gap, string->flags, margins.line_up, margins.line_up);
    if (string->literal->quoting == JAST_TEXT_BLOCK) {
        string->block_is_placed = true;
        string->block_margin = margins.base;
        self->column = margins.base + strlen("|||");
    } else {
        bool is_verbatim = string->literal->quoting > JAST_SINGLE_QUOTED;
        self->column += is_verbatim ? ls_utf8_count(string->text) : string->text.length;
    }
}

// A space is counted between an operator and $, though none is printed.
static void place_unary(layout *self, jfmt_part *const *parts, jfmt_margins margins) {
    place(self, parts[0], margins.line_up);
    jfmt_part *first = jfmt_first_token(parts[1]);
    uint8_t flags = first->flags;
    if (first->kind == JFMT_DOLLAR) first->flags |= JFMT_APART;
    place_nested(self, parts[1], margins, 0);
    first->flags = flags;
}

static void place_value(layout *self, jfmt_part *part, jfmt_margins margins) {
    size_t work = 1 + part->count + (jfmt_is_token(part) ? part->gap.count : 0);
    if (__builtin_sub_overflow(self->allowance, work, &self->allowance)) {
        ls_meter_stop(&self->document->meter, LOCKSTEP_STOP_STEPS);
        jfmt_stop(self->document);
    }
    jfmt_step(self->document, 1);
    switch (part->kind) {
    case JFMT_STRING: place_string(self, part, margins); break;
    case JFMT_UNARY: place_unary(self, part->parts, margins); break;
    case JFMT_ARRAY:
    case JFMT_OBJECT: place_list(self, part, margins); break;
    case JFMT_NAMED: place_named(self, part, margins); break;
    case JFMT_FIELD: place_definition(self, part, margins, 0); break;
    case JFMT_MEMBER_ASSERT:
    case JFMT_ASSERT: place_assert(self, part, margins); break;
    case JFMT_LOCAL: place_local(self, part, margins); break;
    case JFMT_SEQUENCE: place_sequence(self, part, margins); break;
    case JFMT_CHAIN: place_chain(self, part, margins); break;
    case JFMT_MEMBER_LOCAL:
        place(self, part->parts[0], margins.line_up);
        place_definition(self, part->parts[1], margins, 0);
        break;
    case JFMT_KEY:
        for (size_t i = 0; i < part->count; i++) place_value(self, part->parts[i], margins);
        break;
    case JFMT_KEYWORD:
    case JFMT_FUNCTION:
        place(self, part->parts[0], margins.line_up);
        if (part->kind == JFMT_FUNCTION) place_list(self, part->parts[1], margins);
        place_nested(self, part->parts[part->count - 1], margins, 1);
        break;
    case JFMT_PARENS: {
        place(self, part->parts[0], margins.line_up);
        jfmt_margins inner = nest(self, part->parts[1], margins, 0, true);
        place_value(self, part->parts[1], inner);
        place_closer(self, part->parts[2], inner.line_up, margins.base);
        break;
    }
    default: place(self, part, margins.line_up);
    }
}

void jfmt_lay_out(jfmt *self, size_t source_length) {
    layout state = {.document = self,
                    .unit = self->options.indent,
                    .allowance = BASE_ALLOWANCE + (uint64_t)ALLOWANCE_PER_BYTE * source_length};
    place_value(&state, self->root, (jfmt_margins){0});
    place(&state, self->end, 0);
}
