// The mutations that work within literals, on tokens and on bytes.
#include "base/utf8.h"
#include "gen/mutation.h"

#include <lockstep/fromjson.h>

#include <stdio.h>

enum { BYTES_GROWTH = 16 };

static const syntax_span *pick_token(mutator *self) {
    return self->tree.token_count ? &self->tree.tokens[mutator_below(self, self->tree.token_count)] : NULL;
}

static bool append_word(mutator *self) {
    text_list words = self->setup.grammar->words;
    if (words.count) ls_buffer_append_text(&self->piece, words.items[mutator_below(self, words.count)]);
    return words.count > 0;
}

// Selects nothing, at a character boundary from `start` to `end`.
static void select_place(mutator *self, size_t start, size_t end) {
    size_t at = start + mutator_below(self, end - start + 1);
    while (at > start && at < self->source.length && ls_utf8_is_continuation(self->source.data[at])) at--;
    self->start = self->end = at;
}

// Extends the selection by one character, if there is one before `end`.
static bool select_character(mutator *self, size_t end) {
    if (self->end >= end) return false;
    self->end += ls_utf8_decode(self->source.data + self->end, end - self->end).length;
    return true;
}

static lockstep_text selection(const mutator *self) {
    return ls_text_slice(self->source, self->start, self->end);
}

// Adds one to, or takes one from, the decimal digits in `piece`.
static void step_digits(mutator *self, bool up) {
    char *digits = self->piece.data;
    size_t at = self->piece.length;
    for (; at > 0 && digits[at - 1] == (up ? '9' : '0'); at--) digits[at - 1] = up ? '0' : '9';
    if (at > 0) digits[at - 1] = (char)(digits[at - 1] + (up ? 1 : -1));
    if (at == 0)
        buffer_replace(&self->piece, 0, up ? 0 : self->piece.length, up ? LS_TEXT("1") : LS_TEXT("-1"));
    if (self->piece.length > 1 && self->piece.data[0] == '0') buffer_replace(&self->piece, 0, 1, LS_TEXT(""));
}

// Works on any run of digits, so that numbers within strings change too.
bool mutate_number(mutator *self) {
    const char *text = self->source.data;
    size_t length = self->source.length;
    size_t at = mutator_below(self, length);
    size_t looked = 0;
    for (; looked < length && !ls_is_digit(text[at]); looked++) at = at + 1 < length ? at + 1 : 0;
    if (looked == length) return false;
    for (self->start = at; self->start > 0 && ls_is_digit(text[self->start - 1]);) self->start--;
    for (self->end = at; self->end < length && ls_is_digit(text[self->end]);) self->end++;

    size_t way = mutator_below(self, 10);
    if (way < 3) return mutator_append_generated(self, self->natural);
    if (way < 5) return mutator_append_generated(self, self->number);
    if (way == 5) ls_buffer_append_byte(&self->piece, '-');
    ls_buffer_append_text(&self->piece, selection(self));
    if (way == 6) ls_buffer_append_byte(&self->piece, (char)('0' + mutator_below(self, 10)));
    if (way > 6) step_digits(self, random_chance(self->random, 50));
    return true;
}

// Lets the fuzzer change the selection, or else changes one byte of it.
static bool append_mutated_bytes(mutator *self) {
    lockstep_text old = selection(self);
    ls_buffer_append_text(&self->piece, old);
    if (!old.length || !ls_buffer_reserve(&self->piece, BYTES_GROWTH)) return false;
    if (self->setup.mutate_bytes) {
        self->piece.length =
            self->setup.mutate_bytes((uint8_t *)self->piece.data, old.length, old.length + BYTES_GROWTH);
    } else {
        self->piece.data[mutator_below(self, old.length)] = (char)mutator_below(self, 0x80);
    }
    return true;
}

// A neighbouring code point, or the one where the other case usually is.
static bool append_neighbour(mutator *self) {
    static const int32_t steps[] = {1, -1, 0x20, -0x20};
    lockstep_text old = selection(self);
    int32_t code_point = (int32_t)ls_utf8_decode(old.data, old.length).code_point +
                         steps[mutator_below(self, LS_COUNT(steps))];
    if (code_point >= 0) ls_buffer_append_code_point(&self->piece, (uint32_t)code_point);
    return code_point >= 0;
}

static bool is_quoted(lockstep_text text) {
    return text.length > 1 && (text.data[0] == '"' || text.data[0] == '\'');
}

// Any quoted literal; `*content` is what is between its quotes.
static bool pick_string(mutator *self, syntax_span *content) {
    for (int draws = 0; draws < 4; draws++) {
        const syntax_span *span = mutator_pick_node(self, SYNTAX_LITERAL);
        if (!span || !is_quoted(syntax_text(span, self->source))) continue;
        *content = (syntax_span){.start = span->start + 1, .end = span->end - 1};
        return true;
    }
    return false;
}

// Selects the whole of `span`, or its start, its end or a middle part.
static void select_part(mutator *self, const syntax_span *span) {
    select_place(self, span->start, span->end);
    size_t start = random_chance(self->random, 50) ? span->start : self->start;
    select_place(self, start, span->end);
    if (random_chance(self->random, 50)) self->end = span->end;
    self->start = start;
}

static void append_upper_case(ls_buffer *out, lockstep_text text) {
    for (size_t at = 0; at < text.length;) {
        ls_rune rune = ls_utf8_decode(text.data + at, text.length - at);
        ls_buffer_append_code_point(out, lockstep_fold(rune.code_point));
        at += rune.length;
    }
}

// Searches, comparisons and look-ups do most with strings that overlap, and chance seldom makes those.
// So this puts a part of one string in another, or in itself.
bool mutate_echo(mutator *self) {
    syntax_span from;
    syntax_span to;
    if (!pick_string(self, &from) || !pick_string(self, &to)) return false;
    select_part(self, &from);
    (random_chance(self->random, 30) ? append_upper_case : ls_buffer_append_text)(&self->piece,
                                                                                  selection(self));
    if (random_chance(self->random, 50)) {
        mutator_select(self, &to);
    } else {
        select_part(self, &to);
        if (random_chance(self->random, 70)) self->start = self->end;
    }
    return true;
}

// Repeats a character of a literal until the literal is as long as some limit.
bool mutate_stretch(mutator *self) {
    const syntax_span *span = mutator_pick_node(self, SYNTAX_LITERAL);
    if (!span) return false;
    size_t quote = is_quoted(syntax_text(span, self->source));
    size_t length = span->end - span->start - 2 * quote;
    size_t wanted = mutator_draw_count(self);
    select_place(self, span->start + quote, span->end - quote);
    if (wanted <= length || wanted > self->max_length || !select_character(self, span->end - quote))
        return false;
    for (; length <= wanted; length++) ls_buffer_append_text(&self->piece, selection(self));
    return true;
}

bool mutate_literal(mutator *self) {
    const syntax_span *span =
        mutator_pick_node(self, random_chance(self->random, 85) ? SYNTAX_LITERAL : SYNTAX_NAME);
    if (!span && !self->tree.node_count) span = pick_token(self);
    if (!span) return false;
    bool quoted = is_quoted(syntax_text(span, self->source));
    // Most such edits make nonsense of a number or a keyword.
    if (!quoted && !self->setup.grammar->indents && random_chance(self->random, 80)) return false;
    size_t start = span->start + quoted;
    size_t end = span->end - quoted;
    select_place(self, start, end);
    if (random_chance(self->random, 30))
        self->start = self->end = random_chance(self->random, 50) ? start : end;

    switch (mutator_below(self, 12)) {
    case 0: select_character(self, end); // fall through
    case 1:
    case 2: return mutator_append_generated(self, self->unicode);
    case 3:
    case 4: return mutator_append_generated(self, self->text_piece);
    case 5: return mutator_append_generated(self, self->control);
    case 6: return append_word(self);
    case 7: return select_character(self, end);
    case 8: return select_character(self, end) && append_neighbour(self);
    case 9:
        if (!select_character(self, end)) return false;
        size_t count = random_chance(self->random, 60) ? 2 : mutator_draw_count(self);
        for (; count > 0 && self->piece.length <= self->max_length; count--)
            ls_buffer_append_text(&self->piece, selection(self));
        return true;
    default:
        self->start = start;
        self->end = end;
        if (random_chance(self->random, 50)) return append_mutated_bytes(self);
        ls_buffer_append_text(&self->piece, selection(self));
        change_case(self->piece.data, self->piece.length, self->random);
        return true;
    }
}

// The index of the first sibling whose word is not below (or if `past`, is above) `word`.
static size_t find_sibling(const grammar *rules, lockstep_text word, bool past) {
    size_t low = 0;
    for (size_t high = rules->sibling_count; low < high;) {
        size_t middle = (low + high) / 2;
        int order = ls_text_compare(rules->siblings[middle].word, word);
        if (order < 0 || (past && order == 0)) {
            low = middle + 1;
        } else {
            high = middle;
        }
    }
    return low;
}

// Puts another alternative of the same choice in a token's place, as one operator for another.
bool mutate_sibling(mutator *self) {
    const grammar *rules = self->setup.grammar;
    for (int draws = 0; draws < 4 && self->tree.token_count; draws++) {
        lockstep_text word = mutator_select(self, pick_token(self));
        size_t first = find_sibling(rules, word, false);
        size_t count = find_sibling(rules, word, true) - first;
        if (!count) continue;
        size_t seen = 0;
        for (const grammar_item *other = rules->siblings[first + mutator_below(self, count)].choice->first;
             other; other = other->next) {
            if (other->kind == ITEM_TEXT && other->weight && mutator_below(self, ++seen) == 0)
                word = grammar_trim(other->text);
        }
        ls_buffer_append_text(&self->piece, word);
        return true;
    }
    return false;
}

// Selects the white space and comments before a token, or after the last.
static lockstep_text select_gap(mutator *self) {
    size_t index = mutator_below(self, self->tree.token_count + 1);
    self->start = index ? self->tree.tokens[index - 1].end : 0;
    self->end = index < self->tree.token_count ? self->tree.tokens[index].start : self->source.length;
    return ls_text_slice(self->source, self->start, self->end);
}

// Drops a gap, changes it, or puts another of the source's gaps in its place.
bool mutate_gap(mutator *self) {
    lockstep_text other = select_gap(self);
    select_gap(self);
    if (other.length > 1 && random_chance(self->random, 50)) {
        ls_buffer_append_text(&self->piece, other);
        return true;
    }
    if (random_chance(self->random, 20)) return true;
    if (random_chance(self->random, 50)) self->start = self->end;
    return mutator_append_generated(self, self->gap);
}

// Breaks one token, to reach the errors that lie next to valid input.
bool mutate_token(mutator *self) {
    const syntax_span *token = pick_token(self);
    self->start = self->end = 0;
    if (!token) return append_word(self);
    lockstep_text text = mutator_select(self, token);
    const syntax_span *next = token + 1;
    switch (mutator_below(self, 8)) {
    case 0: return true;
    case 1: return append_word(self);
    case 2: self->end = token->start; return append_word(self);
    case 3: self->start = token->end; return append_word(self);
    case 4:
        self->end = token->start;
        text = syntax_text(pick_token(self), self->source);
        break;
    case 5: self->end = token->start; break;
    case 6:
        select_place(self, token->start, token->end);
        self->end = random_chance(self->random, 60) ? self->source.length : token->end;
        return true;
    default:
        if (next == self->tree.tokens + self->tree.token_count) return false;
        self->end = next->end;
        ls_buffer_append_text(&self->piece, syntax_text(next, self->source));
        ls_buffer_append_text(&self->piece, ls_text_slice(self->source, token->end, next->start));
    }
    ls_buffer_append_text(&self->piece, text);
    return true;
}

bool mutate_bytes(mutator *self) {
    if (random_chance(self->random, 30)) {
        select_place(self, 0, self->source.length);
        return mutator_append_generated(self,
                                        random_chance(self->random, 70) ? self->unicode : self->control);
    }
    const syntax_span *token = pick_token(self);
    syntax_span whole = {.end = self->source.length};
    mutator_select(self, token && random_chance(self->random, 60) ? token : &whole);
    return append_mutated_bytes(self);
}

// The rule value_of_KEY, which gives the values that mean something for that member; or NULL.
static const grammar_rule *rule_for_key(const mutator *self, const syntax_span *key) {
    if (key->end - key->start <= 2) return NULL;
    char name[64];
    snprintf(name, sizeof name, "value_of_%.*s", (int)(key->end - key->start) - 2,
             self->source.data + key->start + 1);
    return grammar_find(self->setup.grammar, name);
}

// Keeps a context or options section well formed: only a value that is one token changes.
bool mutate_json(mutator *self) {
    const syntax_span *token = pick_token(self);
    if (!token || token == self->tree.tokens || token + 1 == self->tree.tokens + self->tree.token_count)
        return false;
    char before = self->source.data[token[-1].start];
    char after = self->source.data[token[1].start];
    char first = mutator_select(self, token).data[0];
    if (!strchr(":,[", before) || !strchr(",]}", after) || first == '[' || first == '{' || first == ']')
        return false;
    if (first == 't' || first == 'f') ls_buffer_append_string(&self->piece, first == 't' ? "false" : "true");
    if (self->piece.length) return true;
    const grammar_rule *own =
        before == ':' && token - 2 >= self->tree.tokens ? rule_for_key(self, token - 2) : NULL;
    return mutator_append_generated(self, own ? own : ls_is_digit(first) ? self->natural : self->json);
}
