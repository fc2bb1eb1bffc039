#include "base/utf8.h"
#include "model/text.h"
#include "reduce/edits.h"

// A text that stays long is at a limit, where only its size matters, so it gets a sample of the edits.
enum { MAX_PLACES = 48, SLIDING_RUN = 3, SHORT_TEXT = 300, MAX_LOWERED_DIGITS = 6 };

void propose_runs(draft *self, const size_t *starts, const size_t *ends, size_t count) {
    size_t run = 1;
    while (run * 2 <= count) run *= 2;
    for (; run > 0 && count > 0; run = run > SLIDING_RUN + 1 ? run / 2 : run - 1) {
        if (run > count) continue;
        size_t step = run > SLIDING_RUN ? run : 1;
        if (self->text.length > SHORT_TEXT && count / step > MAX_PLACES) step = count / MAX_PLACES;
        for (size_t first = 0; first + run < count; first += step)
            propose_cut(self, starts[first], ends[first + run - 1]);
        propose_cut(self, starts[count - run], ends[count - 1]);
    }
}

static size_t character_end(lockstep_text text, size_t at) {
    return at + ls_utf8_decode(text.data + at, text.length - at).length;
}

// Cuts runs of the pieces into which `piece_end` divides the text.
static void drop_pieces(draft *self, size_t (*piece_end)(lockstep_text text, size_t at)) {
    size_t *bounds = ls_arena_zeroed(&self->arena, self->text.length + 1, sizeof *bounds);
    size_t count = 0;
    for (; bounds[count] < self->text.length; count++)
        bounds[count + 1] = piece_end(self->text, bounds[count]);
    propose_runs(self, bounds, bounds + 1, count);
}

static size_t line_end(lockstep_text text, size_t at) {
    const char *line_break = memchr(text.data + at, '\n', text.length - at);
    return line_break ? (size_t)(line_break - text.data) + 1 : text.length;
}

void drop_lines(draft *self) {
    if (self->text.length && line_end(self->text, 0) < self->text.length) drop_pieces(self, line_end);
}

void drop_characters(draft *self) {
    drop_pieces(self, character_end);
}

void drop_gaps(draft *self) {
    ls_buffer packed = harness_buffer();
    for (size_t i = 0; i < self->tree.token_count; i++)
        ls_buffer_append_text(&packed, syntax_text(&self->tree.tokens[i], self->text));
    propose_whole(self, &packed);
    for (size_t i = 0, start = 0; i <= self->tree.token_count && self->edits.count < SHORT_TEXT; i++) {
        size_t end = i < self->tree.token_count ? self->tree.tokens[i].start : self->text.length;
        if (end > start) propose_cut(self, start, end);
        if (end > start) propose(self, start, end, LS_TEXT(" "));
        if (i < self->tree.token_count) start = self->tree.tokens[i].end;
    }
}

// What lies between two tokens may be all that matters, alone or beside the simplest text.
void keep_one_piece(draft *self) {
    const simplest_texts *simplest = self->lang->simplest;
    for (size_t i = 0, start = 0; i <= self->tree.token_count && i < MAX_PLACES; i++) {
        size_t end = i < self->tree.token_count ? self->tree.tokens[i].start : self->text.length;
        lockstep_text gap = ls_text_slice(self->text, start, end);
        if (i < self->tree.token_count) start = self->tree.tokens[i].end;
        if (!gap.length || ls_text_is(gap, " ")) continue;
        propose(self, 0, self->text.length, gap);
        ls_buffer beside = harness_buffer();
        ls_buffer_append_text(&beside, gap);
        if (simplest && simplest->rule) ls_buffer_append_string(&beside, simplest->texts[0]);
        propose_whole(self, &beside);
    }
    // Without a tree no part can be hoisted, but a token can.
    for (size_t i = 0; !self->tree.node_count && i < self->tree.token_count && i < MAX_PLACES; i++)
        propose(self, 0, self->text.length, syntax_text(&self->tree.tokens[i], self->text));
}

void drop_tokens(draft *self) {
    size_t count = self->tree.token_count;
    size_t *starts = ls_arena_array(&self->arena, count, sizeof *starts);
    size_t *ends = ls_arena_array(&self->arena, count, sizeof *ends);
    for (size_t i = 0; i < count; i++) {
        starts[i] = self->tree.tokens[i].start;
        ends[i] = self->tree.tokens[i].end;
    }
    propose_runs(self, starts, ends, count);
}

// For input that has no tree: a pair of brackets goes with or without what it holds, and the word before it.
void drop_brackets(draft *self) {
    const char *text = self->text.data;
    size_t *open = ls_arena_array(&self->arena, self->text.length, sizeof *open);
    for (size_t at = 0, depth = 0; at < self->text.length && self->edits.count < SHORT_TEXT; at++) {
        if (ls_is_one_of(text[at], "([{")) open[depth++] = at;
        if (!depth || !ls_is_one_of(text[at], ")]}")) continue;
        size_t start = open[--depth];
        size_t word = start;
        while (word > 0 && ls_is_word_byte(text[word - 1])) word--;
        lockstep_text inside = ls_text_slice(self->text, start + 1, at);
        propose(self, 0, self->text.length, inside);
        if (depth) propose(self, 0, self->text.length, ls_text_slice(self->text, word, at + 1));
        if (self->lang->simplest && self->lang->simplest->rule)
            propose(self, word, at + 1, ls_text_of(self->lang->simplest->texts[0]));
        propose(self, word, at + 1, inside);
        propose_cut(self, start + 1, at);
    }
}

static bool is_at(lockstep_text text, size_t at, lockstep_text part) {
    size_t same = 0;
    while (same < part.length && at + same < text.length &&
           ls_to_lower(text.data[at + same]) == ls_to_lower(part.data[same]))
        same++;
    return same == part.length;
}

static bool is_quoted(const draft *self, const syntax_span *token) {
    return text_is_quoted(syntax_text(token, self->text));
}

// Replaces `part`, in either case, within every quoted token. Operands that must match shrink only together.
static void propose_within_quotes(draft *self, lockstep_text part, lockstep_text replacement) {
    ls_buffer changed = harness_buffer();
    size_t copied = 0;
    size_t places = 0;
    for (const syntax_span *token = self->tree.tokens;
         token && token < self->tree.tokens + self->tree.token_count; token++) {
        for (size_t at = token->start + 1; is_quoted(self, token) && at + part.length < token->end; at++) {
            if (at < copied || !is_at(self->text, at, part)) continue;
            ls_buffer_append_text(&changed, ls_text_slice(self->text, copied, at));
            ls_buffer_append_text(&changed, replacement);
            copied = at + part.length;
            places++;
        }
    }
    ls_buffer_append_text(&changed, ls_text_slice(self->text, copied, self->text.length));
    if (places > 1) propose_whole(self, &changed);
    ls_buffer_free(&changed);
}

// A string and the number or name that it spells, too.
static void propose_everywhere(draft *self, lockstep_text part, lockstep_text replacement) {
    ls_buffer changed = harness_buffer();
    size_t places = 0;
    for (size_t at = 0; at < self->text.length;) {
        bool is_found = is_at(self->text, at, part);
        bool is_capital = is_found && ls_to_lower(self->text.data[at]) != self->text.data[at];
        ls_buffer_append_text(&changed, !is_found ? ls_text(self->text.data + at, 1)
                                        : is_capital && ls_text_is(replacement, "a") ? LS_TEXT("A")
                                                                                     : replacement);
        at += is_found ? part.length : 1;
        places += is_found;
    }
    if (places > 1) propose_whole(self, &changed);
    ls_buffer_free(&changed);
}

static bool is_first_of_its_kind(lockstep_text text, size_t at, size_t end) {
    return memmem(text.data, end, text.data + at, end - at) == text.data + at;
}

void drop_everywhere(draft *self) {
    for (size_t at = 0, end = 0; at < self->text.length && at < SHORT_TEXT; at = end) {
        end = character_end(self->text, at);
        if (!is_first_of_its_kind(self->text, at, end)) continue;
        lockstep_text character = ls_text_slice(self->text, at, end);
        propose_within_quotes(self, character, LS_TEXT(""));
        propose_within_quotes(self, character, LS_TEXT("a"));
        if (ls_is_letter(*character.data)) propose_everywhere(self, character, LS_TEXT("a"));
        if (ls_is_alphanumeric(*character.data)) propose_everywhere(self, character, LS_TEXT(""));
    }
}

// A name is looked up as it is spelled, so a change of its case is a fault's trigger as likely as not.
static bool is_in_name(const draft *self, size_t at) {
    for (size_t i = 0; i < self->tree.node_count && self->tree.nodes[i].start <= at; i++)
        if (self->tree.nodes[i].flags & SYNTAX_NAME && at < self->tree.nodes[i].end) return true;
    return false;
}

void simplify_tokens(draft *self) {
    for (size_t i = 0; i < self->tree.token_count && i < MAX_PLACES; i++) {
        const syntax_span *token = &self->tree.tokens[i];
        lockstep_text text = syntax_text(token, self->text);
        bool is_string = is_quoted(self, token);
        if (!is_string && !ls_is_word_byte(*text.data)) continue;
        if (is_string) text = ls_text_slice(text, 1, text.length - 1);
        if (is_string) propose(self, token->start, token->end, LS_TEXT("0"));
        if (is_string && text.length == 1) propose(self, token->start, token->end, text);
        if (text.length < 2) continue;
        propose_everywhere(self, text, LS_TEXT("0"));
        propose_everywhere(self, text, LS_TEXT("a"));
        propose(self, token->start, token->end, is_string ? text : LS_TEXT("0"));
        if (is_string || is_in_name(self, token->start)) continue;
        char *lower = ls_arena_copy(&self->arena, text.data, text.length);
        for (size_t k = 0; k < text.length; k++) lower[k] = ls_to_lower(lower[k]);
        propose(self, token->start, token->end, ls_text(lower, text.length));
    }
}

// A bare word is a keyword or a name: changing one letter only breaks it.
static bool is_in_bare_word(const draft *self, size_t at) {
    for (const syntax_span *token = self->tree.tokens;
         token && token < self->tree.tokens + self->tree.token_count; token++)
        if (token->start <= at && at < token->end)
            return token->end - token->start > 2 && ls_is_letter(self->text.data[token->start]);
    return false;
}

static bool is_in_quotes(const draft *self, size_t at) {
    for (size_t i = 0; i < self->tree.token_count && self->tree.tokens[i].start <= at; i++)
        if (at < self->tree.tokens[i].end) return is_quoted(self, &self->tree.tokens[i]);
    return false;
}

// A bracket or a quote is there for its partner, and cannot change alone.
static bool is_structural(const draft *self, size_t at) {
    for (size_t i = 0; i < self->tree.token_count; i++) {
        const syntax_span *token = &self->tree.tokens[i];
        if (is_quoted(self, token) && (at == token->start || at + 1 == token->end)) return true;
    }
    bool is_data = false;
    for (size_t i = 0; i < self->tree.node_count && self->tree.nodes[i].start <= at; i++)
        if (at < self->tree.nodes[i].end) is_data = self->tree.nodes[i].flags & SYNTAX_LITERAL;
    return !is_data && ls_is_one_of(self->text.data[at], "()[]{}");
}

void simplify_characters(draft *self) {
    for (size_t at = 0, end = 0; at < self->text.length && at < SHORT_TEXT; at = end) {
        end = character_end(self->text, at);
        char first = self->text.data[at];
        if (is_in_bare_word(self, at) || is_in_name(self, at) || is_structural(self, at)) continue;
        lockstep_text character = ls_text_slice(self->text, at, end);
        const char *plainer = ls_is_digit(first) ? "01" : (unsigned char)first < ' ' ? "0a \n" : "01a";
        for (; *plainer; plainer++) {
            if (is_first_of_its_kind(self->text, at, end))
                propose_everywhere(self, character, ls_text(plainer, 1));
            propose(self, at, end, ls_text(plainer, 1));
        }
        // What is quoted is data, where a change of case is a change of meaning.
        if (ls_to_lower(first) != first && !is_in_quotes(self, at))
            propose(self, at, end, ls_arena_text(&self->arena, ls_text(&(char){ls_to_lower(first)}, 1)));
    }
}

// Where a fault starts at some value, every number beyond it comes down to that one.
void lower_numbers(draft *self) {
    for (size_t start = 0, end = 0; start < self->text.length && start < SHORT_TEXT; start = end + 1) {
        unsigned value = 0;
        for (end = start; end < self->text.length && ls_is_digit(self->text.data[end]); end++)
            value = value * 10 + (unsigned)(self->text.data[end] - '0');
        if (end - start > MAX_LOWERED_DIGITS || value < 3) continue;
        for (unsigned step = value / 2; step > 0; step /= 2)
            propose(self, start, end, ls_text_of(arena_format(&self->arena, "%u", value - step)));
    }
}
