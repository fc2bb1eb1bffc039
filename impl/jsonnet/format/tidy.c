// The changes that are local to one construct: line breaks, commas, redundant tokens and spellings.
// Each group is tidied before its parts, because it decides on the gaps before them.
#include "base/utf8.h"
#include "jsonnet/format/document.h"
#include "jsonnet/syntax/lexer.h"

static void start_line(jfmt *self, jfmt_part *part) {
    jfmt_end_line(self, &jfmt_first_token(part)->gap);
}

static void start_lines_between_items(jfmt *self, jfmt_part *list) {
    for (size_t i = 1; i < jfmt_item_count(list); i++) start_line(self, *jfmt_item(list, i));
}

// If either of these starts a line, both do.
static void break_together(jfmt *self, jfmt_part *first, jfmt_part *closer) {
    if (!jfmt_breaks(first) && !jfmt_breaks(closer)) return;
    start_line(self, first);
    start_line(self, closer);
}

static jfmt_part *first_item_or_closer(const jfmt_part *list) {
    return jfmt_item_count(list) ? *jfmt_item(list, 0) : *jfmt_closer(list);
}

// One line break in an array or object gives each item and clause a line.
static void break_collection(jfmt *self, jfmt_part *list) {
    jfmt_part *first = first_item_or_closer(list), *clauses = *jfmt_clauses(list),
              *closer = *jfmt_closer(list);
    bool breaks = jfmt_breaks(first) || jfmt_breaks(closer) || jfmt_breaks_between_items(list);
    for (size_t i = 0; clauses && i < clauses->count; i++) breaks = breaks || jfmt_breaks(clauses->parts[i]);
    if (!breaks) return;
    start_line(self, first);
    start_lines_between_items(self, list);
    for (size_t i = 0; clauses && i < clauses->count; i++) start_line(self, clauses->parts[i]);
    start_line(self, closer);
}

// The last item has a comma only if a line break follows it, and never in a comprehension.
static void settle_last_comma(jfmt *self, jfmt_part *list) {
    if (!jfmt_item_count(list)) return;
    jfmt_part **comma = jfmt_comma(list, jfmt_item_count(list) - 1);
    jfmt_part *clauses = *jfmt_clauses(list), *closer = *jfmt_closer(list);
    if (!*comma) {
        if (!clauses && jfmt_breaks(closer)) *comma = jfmt_new_token(self, LS_TEXT(","), JFMT_TIGHT);
    } else if (clauses) {
        size_t last_for = clauses->count - 1;
        while (clauses->parts[last_for]->kind != JFMT_FOR) last_for--;
        jfmt_move_gap(self, *comma, clauses->parts[last_for]->parts[0]);
        *comma = NULL;
    } else if (jfmt_breaks(*comma)) {
        jfmt_move_gap(self, *comma, closer);
    } else if (!jfmt_breaks(closer)) {
        jfmt_move_gap(self, *comma, closer);
        *comma = NULL;
    }
}

static void tidy_local(jfmt *self, jfmt_part *local) {
    bool breaks = false;
    for (size_t i = 1; i < local->count; i += 2) breaks = breaks || jfmt_breaks(local->parts[i]);
    for (size_t i = 3; breaks && i < local->count; i += 2) start_line(self, local->parts[i]);
}

// A pair of parentheses absorbs one pair directly inside it.
static void tidy_parens(jfmt *self, jfmt_part *outer) {
    jfmt_part *inner = outer->parts[1];
    break_together(self, inner, outer->parts[2]);
    if (inner->kind != JFMT_PARENS) return;
    break_together(self, inner->parts[1], inner->parts[2]);
    jfmt_move_gap(self, inner->parts[0], outer->parts[0]);
    jfmt_move_gap(self, inner->parts[2], outer->parts[2]);
    outer->parts[1] = inner->parts[1];
}

static bool prettifies(const jfmt *self, const jfmt_part *name) {
    return name->kind == JFMT_STRING && !self->options.keep_field_names &&
           self->options.strip != LOCKSTEP_JSONNET_STRIP_ALL_BUT_COMMENTS;
}

static bool unquote(jfmt_part *string) {
    lockstep_text contents = jfmt_string_contents(string);
    if (!jast_is_identifier(contents)) return false;
    string->kind = JFMT_TOKEN;
    string->text = contents;
    return true;
}

// The reference strips gaps before it joins these, and the two steps do not commute.
static void move_stripped_gap(jfmt *self, jfmt_part *from, jfmt_part *to) {
    jfmt_strip_gap(self, &from->gap);
    jfmt_strip_gap(self, &to->gap);
    jfmt_move_gap(self, from, to);
}

// ['a-b']: becomes 'a-b':, and 'a': becomes a:.
static void tidy_field(jfmt *self, jfmt_part *field) {
    jfmt_part *key = field->parts[0];
    if (key->kind == JFMT_KEY && prettifies(self, key->parts[1])) {
        move_stripped_gap(self, key->parts[0], key->parts[1]);
        move_stripped_gap(self, key->parts[2], jfmt_first_token(field->parts[field->parts[1] ? 1 : 2]));
        key->parts[1]->flags = key->parts[0]->flags;
        field->parts[0] = key = key->parts[1];
    }
    if (prettifies(self, key)) unquote(key);
}

// a['b'] becomes a.b, and what stood before the closing bracket is lost.
static void tidy_index(jfmt *self, jfmt_part *index) {
    jfmt_part *name = index->parts[1];
    if (!prettifies(self, name) || !unquote(name)) return;
    jfmt_strip_gap(self, &name->gap);
    name->flags = JFMT_SEALED;
    index->parts[0]->text = LS_TEXT(".");
    index->kind = JFMT_DOT;
    index->count = 2;
}

// a + { b: 1 } becomes a { b: 1 }.
static void tidy_plus(jfmt *self, const jfmt_part *left, jfmt_part *link) {
    jfmt_part **parts = link->parts;
    if (link->kind == JFMT_BINARY && parts[1]->kind == JFMT_OBJECT && !*jfmt_clauses(parts[1]) &&
        ls_text_equal(parts[0]->text, LS_TEXT("+")) &&
        (left->kind == JFMT_VARIABLE || left->kind == JFMT_DOT || left->kind == JFMT_INDEX)) {
        jfmt_move_gap(self, parts[0], parts[1]->parts[0]);
        *link = (jfmt_part){.kind = JFMT_EXTEND, .count = 1, .parts = parts + 1};
    }
}

static void tidy_chain(jfmt *self, jfmt_part *chain) {
    if (chain->parts[0]->kind == JFMT_SUPER) return;
    for (size_t i = 1; i < chain->count; i++) {
        if (chain->parts[i]->kind == JFMT_INDEX) tidy_index(self, chain->parts[i]);
        if (!self->options.explicit_plus) tidy_plus(self, chain->parts[i - 1], chain->parts[i]);
    }
}

static void append_escaped(ls_buffer *out, lockstep_text value) {
    static const char meanings[] = "\\\b\f\n\r\t", letters[] = "\\bfnrt";
    for (size_t at = 0; at < value.length;) {
        ls_rune rune = ls_utf8_decode(value.data + at, value.length - at);
        const char *meaning = memchr(meanings, value.data[at], sizeof meanings - 1);
        if (meaning) {
            ls_buffer_append(out, (char[]){'\\', letters[meaning - meanings]}, 2);
        } else if (rune.code_point < ' ' || (rune.code_point >= 0x7F && rune.code_point <= 0x9F)) {
            ls_buffer_format(out, "\\u%04x", rune.code_point);
        } else {
            ls_buffer_append(out, value.data + at, rune.length);
        }
        at += rune.length;
    }
}

// A string is written afresh, in quotes that need no escape, unless it holds both kinds.
static void respell(jfmt *self, jfmt_part *string) {
    if (self->options.string_style == LOCKSTEP_JSONNET_STRINGS_LEAVE ||
        string->literal->quoting > JAST_SINGLE_QUOTED)
        return;
    lockstep_text value = string->literal->text;
    bool has_single = false, has_double = false, is_plain = value.data == string->text.data + 1;
    for (size_t i = 0; i < value.length; i++) {
        has_single |= value.data[i] == '\'';
        has_double |= value.data[i] == '"';
        is_plain &= value.data[i] >= ' ' && value.data[i] < 0x7F;
    }
    if (has_single && has_double) return;
    bool prefers_single = self->options.string_style == LOCKSTEP_JSONNET_STRINGS_SINGLE;
    char quote = has_double || (prefers_single && !has_single) ? '\'' : '"';
    if (is_plain && string->text.data[0] == quote) return;
    ls_buffer_append_byte(&self->scratch, quote);
    if (is_plain)
        ls_buffer_append_text(&self->scratch, value);
    else
        append_escaped(&self->scratch, value);
    ls_buffer_append_byte(&self->scratch, quote);
    string->text = jfmt_keep_scratch(self, 0);
}

// Kept out of the recursion, whose frames must be small.
__attribute__((noinline)) static void tidy_one(jfmt *self, jfmt_part *part) {
    switch (part->kind) {
    case JFMT_STRING: respell(self, part); break;
    case JFMT_ARRAY:
    case JFMT_OBJECT:
        break_collection(self, part);
        settle_last_comma(self, part);
        break;
    case JFMT_PARAMETERS:
    case JFMT_ARGUMENTS:
        break_together(self, first_item_or_closer(part), *jfmt_closer(part));
        if (jfmt_breaks_between_items(part)) start_lines_between_items(self, part);
        break;
    case JFMT_LOCAL: tidy_local(self, part); break;
    case JFMT_PARENS: tidy_parens(self, part); break;
    case JFMT_FIELD: tidy_field(self, part); break;
    case JFMT_CHAIN: tidy_chain(self, part); break;
    case JFMT_SLICE:
        if (!part->parts[4] || part->parts[5]) break;
        jfmt_move_gap(self, part->parts[4], part->parts[6]);
        part->parts[4] = NULL;
        break;
    }
}

static void tidy(jfmt *self, jfmt_part *part) {
    tidy_one(self, part);
    for (size_t i = 0; i < part->count; i++)
        if (part->parts[i] && part->parts[i]->kind >= JFMT_STRING) tidy(self, part->parts[i]);
}

void jfmt_tidy(jfmt *self) {
    jfmt_gap *first = &jfmt_first_token(self->root)->gap;
    for (; first->count && first->fillers->kind == JFMT_LINE_END; first->count--) first->fillers++;
    tidy(self, self->root);
}
