#include "causes/traits.h"

#include "base/hash.h"
#include "base/utf8.h"
#include "causes/symptom.h"

#include <stdlib.h>
#include <strings.h>

enum { LONG_NUMBER_DIGITS = 10, MAX_TRAITS = 64 };

static int compare_words(const void *left, const void *right) {
    const lockstep_text *a = left;
    const lockstep_text *b = right;
    return a->length != b->length ? (a->length > b->length) - (a->length < b->length)
                                  : strncasecmp(a->data, b->data, a->length);
}

// The grammar's texts, such as "std.join(", cut into words.
void trait_reader_open(trait_reader *self, const language *lang, void *parser) {
    *self = (trait_reader){lang, parser, .arena = harness_arena()};
    const char *error = NULL;
    const grammar *rules = grammar_load(&(grammar_setup){.name = lang->name}, &self->arena, &error);
    text_list texts = rules ? grammar_words(rules) : (text_list){0};
    LIST(lockstep_text) words = {0};
    for (const lockstep_text *text = texts.items; text < LIST_END(&texts); text++) {
        for (size_t at = 0, start = 0; at < text->length; start = ++at) {
            while (at < text->length && ls_is_word_byte(text->data[at])) at++;
            if (at - start > 1) *LIST_ADD(&words) = ls_text_slice(*text, start, at);
        }
    }
    if (words.count) qsort(words.items, words.count, sizeof *words.items, compare_words);
    self->words =
        (text_list){ls_arena_copy(&self->arena, words.items, words.count * sizeof *words.items), words.count};
    free(words.items);
}

void trait_reader_close(trait_reader *self) {
    syntax_free(&self->tree);
    ls_arena_free(&self->arena);
}

static void add(traits *self, trait_kind kind, lockstep_text name) {
    size_t at = 0;
    while (at < self->count && compare_words(&self->items[at].name, &name) < 0) at++;
    if (self->count == MAX_TRAITS || (at < self->count && compare_words(&self->items[at].name, &name) == 0))
        return;
    LIST_ADD(self);
    memmove(self->items + at + 1, self->items + at, (self->count - 1 - at) * sizeof *self->items);
    self->items[at] = (trait){kind, name};
    self->kinds |= kind;
}

// The rarest first.
typedef enum oddity {
    ODD_BAD_BYTE,
    ODD_UTF16_ORDER, // characters that UTF-16 and code points put in different orders
    ODD_NUL,
    ODD_BLANK,
    ODD_NOT_ASCII,
    ODD_ESCAPE,
    ODD_RADIX,
    ODD_MANY_DIGITS,
    ODD_NONE,
} oddity;

static const char *const oddity_names[] = {"(bad byte)",  "(UTF-16 order)", "(NUL)",   "(blank or control)",
                                           "(not ASCII)", "(escape)",       "(radix)", "(many digits)"};

static oddity oddity_of(ls_rune rune) {
    uint32_t c = rune.code_point;
    if (!rune.valid) return ODD_BAD_BYTE;
    if (c == 0) return ODD_NUL;
    if (c < ' ' || (c >= 0x7F && c <= 0xA0) || c == 0x1680 || c == 0x180E || (c >= 0x2000 && c <= 0x205F) ||
        c == 0x3000 || c == 0xFEFF)
        return c == '\n' ? ODD_NONE : ODD_BLANK;
    return c > 0x7F ? ODD_NOT_ASCII : c == '\\' ? ODD_ESCAPE : ODD_NONE;
}

// One bit for each.
static unsigned oddities_of(lockstep_text text) {
    unsigned found = 0;
    bool has_astral = false;
    bool has_high = false;
    for (size_t at = 0, digits = 0; at < text.length;) {
        ls_rune rune = ls_utf8_decode(text.data + at, text.length - at);
        char here = text.data[at];
        found |= 1U << oddity_of(rune);
        has_astral |= rune.code_point > 0xFFFF;
        has_high |= rune.code_point >= 0xE000 && rune.code_point <= 0xFFFF;
        if (digits == 1 && text.data[at - 1] == '0' && ls_is_one_of(here, "xXoObB")) found |= 1U << ODD_RADIX;
        digits = ls_is_digit(here) ? digits + 1 : 0;
        if (digits == LONG_NUMBER_DIGITS) found |= 1U << ODD_MANY_DIGITS;
        at += rune.length;
    }
    return found | (unsigned)(has_astral && has_high) << ODD_UTF16_ORDER;
}

static bool is_among(lockstep_text token, const char *const *texts) {
    while (*texts && !ls_text_is(token, *texts)) texts++;
    return *texts != NULL;
}

static void read_token(const trait_reader *reader, lockstep_text token, bool is_called, traits *out) {
    static const char *const plain[] = {"(", ")", "[", "]",    "{",     "}",    ",", ":",
                                        ";", ".", "-", "true", "false", "null", NULL};
    static const char *const comparisons[] = {"<", ">", "<=", ">=", "==", "!=", NULL};
    char first = *token.data;
    if (is_among(token, plain) || ls_is_digit(first) || first == '"' || first == '\'') return;
    if (ls_is_word_byte(first)) {
        if (reader->words.count &&
            bsearch(&token, reader->words.items, reader->words.count, sizeof token, compare_words))
            add(out, is_called ? TRAIT_CALL : TRAIT_SYNTAX, token);
    } else if (is_among(token, comparisons)) {
        add(out, TRAIT_SYNTAX, LS_TEXT("(comparison)"));
    } else if (token.length <= 3 && first > ' ' && first < 0x7F &&
               !ls_is_digit(token.data[token.length - 1])) {
        add(out, TRAIT_SYNTAX, token);
    }
}

static void read_text(trait_reader *reader, lockstep_text text, traits *out) {
    syntax *tree = &reader->tree;
    syntax_clear(tree);
    if (reader->lang->spans) reader->lang->spans(reader->parser, text, tree);
    syntax_finish(tree, text);
    // A word on its own is a literal, whose answers say enough.
    for (size_t i = 0; i < tree->token_count && tree->token_count > 1; i++) {
        bool is_called = i + 1 < tree->token_count && text.data[tree->tokens[i + 1].start] == '(';
        read_token(reader, syntax_text(&tree->tokens[i], text), is_called, out);
    }
}

void traits_read(trait_reader *reader, const trial *done, traits *out) {
    const request *asked = &done->asked;
    out->count = out->kinds = 0;
    read_text(reader, asked->input, out);
    for (size_t i = 0; i < asked->file_count; i++) read_text(reader, asked->files[i].text, out);
    unsigned found = oddities_of(asked->input);
    for (size_t i = 0; i < asked->file_count; i++) found |= oddities_of(asked->files[i].text);
    for (oddity next = 0; next < ODD_NONE; next++)
        if (found >> next & 1)
            add(out,
                out->kinds & TRAIT_ODDITY || next == ODD_MANY_DIGITS ? TRAIT_LESSER_ODDITY : TRAIT_ODDITY,
                ls_text_of(oddity_names[next]));
    for (const answer *given = done->answers; given < done->answers + 2; given++) {
        const char *sort = ls_text_is(given->fields[FIELD_STAGE], "parse")
                               ? sort_of_quotation(given->fields[FIELD_MESSAGE])
                               : "";
        if (*sort) add(out, TRAIT_COMPLAINT, ls_text_of(sort));
    }
    if (asked->options.length) add(out, TRAIT_SYNTAX, asked->options);
}

void traits_append(const traits *self, unsigned kinds, ls_buffer *out) {
    for (const trait *next = self->items; next < LIST_END(self); next++) {
        if (!(next->kind & kinds)) continue;
        ls_buffer_append_byte(out, ' ');
        for (const char *c = next->name.data; c < next->name.data + next->name.length; c++)
            ls_buffer_append_byte(out, ls_to_lower(*c));
    }
}

bool traits_have_calls_of(const traits *self, const traits *other) {
    const trait *ours = self->items;
    for (const trait *call = other->items; call < LIST_END(other); call++) {
        if (call->kind != TRAIT_CALL) continue;
        while (ours < LIST_END(self) && compare_words(&ours->name, &call->name) != 0) ours++;
        if (ours == LIST_END(self)) return false;
    }
    return true;
}

uint64_t traits_sketch(const traits *self, unsigned kinds) {
    uint64_t bits = 0;
    for (const trait *next = self->items; next < LIST_END(self); next++) {
        uint64_t hash = 0;
        for (size_t i = 0; i < next->name.length; i++)
            hash = ls_hash_mix(hash, (uint64_t)(next->name.data[i] | 0x20));
        if (next->kind & kinds) bits |= (uint64_t)1 << (hash >> 58);
    }
    return bits;
}
