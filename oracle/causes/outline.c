#include "causes/outline.h"

#include "base/go_text.h"
#include "base/hash.h"
#include "base/utf8.h"
#include "model/text.h"

#include <stdlib.h>

static void add(outline *self, size_t start, size_t end, element_kind kind) {
    *LIST_ADD(&self->elements) = (element){start, end, kind};
}

// Text that the syntax calls no name or literal. Its tokens tell where a mark ends.
static void add_between(outline *self, const syntax *tree, size_t *token, size_t at, size_t end) {
    const char *text = self->text.data;
    while (at < end) {
        size_t start = at;
        while (*token < tree->token_count && tree->tokens[*token].end <= at) ++*token;
        const syntax_span *whole = *token < tree->token_count ? &tree->tokens[*token] : NULL;
        bool is_token = whole && whole->start == at && whole->end <= end;
        at = is_token ? whole->end : at + ls_utf8_decode(text + at, end - at).length;
        while (!is_token && ls_is_word_byte(text[start]) && at < end && ls_is_word_byte(text[at])) at++;
        lockstep_text piece = ls_text_slice(self->text, start, at);
        if (ls_text_is(piece, " ")) continue;
        bool is_literal = ls_is_digit(*piece.data) || (piece.length > 2 && text_is_quoted(piece)) ||
                          ls_utf8_ascii_prefix(piece) < piece.length ||
                          (*piece.data < ' ' && *piece.data != '\n');
        add(self, start, at,
            is_literal                     ? ELEMENT_LITERAL
            : ls_is_word_byte(*piece.data) ? ELEMENT_WORD
                                           : ELEMENT_MARK);
    }
}

// A literal may have a syntax of its own inside, as JSON in a string has.
static bool is_leaf(const syntax *tree, size_t index) {
    const syntax_span *node = &tree->nodes[index];
    for (size_t i = index + 1; i < node->after; i++)
        if (tree->nodes[i].end - tree->nodes[i].start < node->end - node->start) return false;
    return node->flags & (SYNTAX_LITERAL | SYNTAX_NAME);
}

static uint64_t magnitude(size_t size) {
    return size < 3 ? size : 2 + (uint64_t)(63 - __builtin_clzll(size - 1));
}

// Reduction has tried 0, 1 and 2, so a number that is one of those is so for a reason. Others count by
// length.
static uint64_t blur_digits(lockstep_text digits) {
    if (digits.length == 1) return *digits.data < '3' ? (uint64_t)*digits.data : '3';
    return 0x100 + magnitude(digits.length) + (*digits.data == '0' ? 0x100 : 0);
}

static uint64_t blur_number(lockstep_text text) {
    uint64_t hash = 1;
    for (size_t at = 0; at < text.length;) {
        size_t start = at++;
        bool is_digit = ls_is_digit(text.data[start]);
        while (at < text.length &&
               (is_digit ? ls_is_digit(text.data[at]) : text.data[at] == text.data[start]))
            at++;
        lockstep_text run = ls_text_slice(text, start, at);
        hash = ls_hash_mix(hash, is_digit ? blur_digits(run)
                                          : (unsigned char)*run.data + (magnitude(run.length) << 16));
    }
    return hash;
}

// The set of its characters, and roughly how many there are. Those beyond ASCII count by their length and by
// whether they can be seen. Beside one of those, a plain letter is only its partner, so any will do.
static uint64_t blur_text(lockstep_text text, bool blurs_letters) {
    uint64_t set[3] = {0};
    size_t count = 0;
    for (size_t at = 0; at < text.length; count++) {
        ls_rune next = ls_utf8_decode(text.data + at, text.length - at);
        uint32_t bit = next.code_point;
        if (bit >= 0x80) bit = 0x80 + (next.length == 4 ? 2 : next.valid) * 2 + ls_go_is_printable(bit);
        if (ls_is_digit((int)bit) && bit > '3') bit = '3';
        if (ls_is_letter((int)bit) && blurs_letters) bit = 'a';
        set[bit / 64] |= 1ULL << bit % 64;
        at += next.length;
    }
    return ls_hash_mix(ls_hash_mix(ls_hash_mix(magnitude(count) + 2, set[0]), set[1] + 1), set[2] + 1);
}

static bool is_ascii(lockstep_text text) {
    return ls_utf8_ascii_prefix(text) == text.length;
}

static uint64_t blur_literal(lockstep_text text, bool blurs_letters) {
    return text_is_quoted(text) || !is_ascii(text) ? blur_text(text, blurs_letters) : blur_number(text);
}

static rarity rarity_of_character(ls_rune next) {
    if (next.code_point == 0) return RARE_NUL;
    if (next.length == 4) return RARE_ASTRAL;
    if (next.code_point != '\n' && (!next.valid || !ls_go_is_printable(next.code_point)))
        return RARE_INVISIBLE;
    if (next.code_point >= 0x80) return RARE_FOREIGN;
    return RARE_NONE;
}

static rarity rarity_of_text(lockstep_text text) {
    enum { LONG_DIGITS = 9 }; // what fills 32 bits, or nearly
    size_t run = 0;
    size_t codes = 0;
    rarity found = RARE_NONE;
    for (size_t at = 0; at < text.length; at++) {
        char next = text.data[at];
        run = ls_is_digit(next) || (run && (ls_is_letter(next) || next == '.')) ? run + 1 : 0;
        codes = run ? codes + (ls_is_letter(next) && ls_to_lower(next) != 'e') : 0;
        rarity own = run < LONG_DIGITS ? RARE_NONE : codes ? RARE_LONG_CODE : RARE_LONG_NUMBER;
        if (own < found) found = own;
    }
    return found;
}

static rarity rarest_in(const outline *self) {
    rarity found = RARE_NONE;
    for (size_t at = 0; at < self->text.length;) {
        ls_rune next = ls_utf8_decode(self->text.data + at, self->text.length - at);
        if (rarity_of_character(next) < found) found = rarity_of_character(next);
        at += next.length;
    }
    for (size_t i = 0; i < self->elements.count && found > RARE_LONG_CODE; i++) {
        element_kind kind = self->elements.items[i].kind;
        rarity own = kind >= ELEMENT_NAME ? rarity_of_text(outline_text(self, i)) : RARE_NONE;
        if (own < found) found = own;
    }
    return found;
}

static bool is_blurred_digit(lockstep_text text, size_t at) {
    bool follows_digit = at > 0 && ls_is_digit(text.data[at - 1]);
    bool leads = at + 1 < text.length && ls_is_digit(text.data[at + 1]);
    return ls_is_digit(text.data[at]) && (follows_digit || text.data[at] > (leads ? '0' : '2'));
}

lockstep_text outline_redraw_digits(const outline *self, ls_random *random, ls_arena *arena) {
    char *drawn = ls_arena_copy(arena, self->text.data, self->text.length);
    for (const element *next = self->elements.items; next < LIST_END(&self->elements); next++)
        for (size_t at = next->start; at < next->end && next->kind == ELEMENT_LITERAL; at++)
            if (is_blurred_digit(self->text, at)) drawn[at] = (char)('3' + ls_random_below(random, 7));
    return ls_text(drawn, self->text.length);
}

// Where capitals matter, it seldom matters which letters have them.
static uint64_t hash_of_word(uint64_t hash, lockstep_text word) {
    bool has_capital = false;
    for (size_t at = 0; at < word.length; at++) {
        hash = ls_hash_mix(hash + 1, (unsigned char)ls_to_lower(word.data[at]));
        has_capital |= ls_to_lower(word.data[at]) != word.data[at];
    }
    return ls_hash_mix(hash + 1, has_capital);
}

static uint64_t hash_of_other_parts(const request *asked) {
    request rest = *asked;
    rest.input = LS_TEXT("");
    return request_hash(&rest);
}

void outline_make(outline *self, const request *asked, const syntax *tree) {
    self->text = asked->input;
    self->elements.count = 0;
    size_t at = 0;
    size_t token = 0;
    for (size_t i = 0; i < tree->node_count; i++) {
        const syntax_span *node = &tree->nodes[i];
        if (node->start < at || !is_leaf(tree, i)) continue;
        add_between(self, tree, &token, at, node->start);
        add(self, node->start, at = node->end, node->flags & SYNTAX_LITERAL ? ELEMENT_LITERAL : ELEMENT_NAME);
    }
    add_between(self, tree, &token, at, self->text.length);

    bool blurs_letters = !is_ascii(self->text);
    self->frame = hash_of_other_parts(asked);
    self->hash = self->digits = 0;
    for (size_t i = 0; i < self->elements.count; i++) {
        element_kind kind = self->elements.items[i].kind;
        lockstep_text text = outline_text(self, i);
        self->frame = kind < ELEMENT_NAME ? hash_of_word(self->frame, text) : ls_hash_mix(self->frame, kind);
        if (kind != ELEMENT_LITERAL) continue;
        self->hash = ls_hash_mix(self->hash + 1, blur_literal(text, blurs_letters));
        for (size_t k = 0; k < text.length; k++)
            if (is_blurred_digit(text, k)) self->digits = ls_hash_mix(self->digits, (uint64_t)text.data[k]);
    }
    self->hash = ls_hash_mix(self->hash, self->frame);
    self->rarest = rarest_in(self);
}

void outline_free(outline *self) {
    free(self->elements.items);
    *self = (outline){0};
}

size_t outline_count(const outline *self, element_kind kind) {
    size_t count = 0;
    for (size_t i = 0; i < self->elements.count; i++) count += self->elements.items[i].kind == kind;
    return count;
}

bool outline_has_all(const outline *self, const outline *other, element_kind kind) {
    for (size_t wanted = 0; wanted < other->elements.count; wanted++) {
        if (other->elements.items[wanted].kind != kind) continue;
        size_t at = 0;
        while (at < self->elements.count &&
               !ls_text_equal(outline_text(self, at), outline_text(other, wanted)))
            at++;
        if (at == self->elements.count) return false;
    }
    return true;
}
