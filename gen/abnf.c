// Reads ABNF (RFC 5234 and RFC 7405) as specifications publish it.
//
// RFC 5234 has each rule start in the first column, but an RFC indents its rules, and not all by the same
// amount. So a rule ends where a line starts with a name and "=", and layout means nothing else.
#include "gen/load.h"

// RFC 5234, appendix B.1. None refers to another, since a grammar may give any of the names its own meaning.
static const char *const core_rules[][2] = {
    {"ALPHA", "%x41-5A / %x61-7A"},
    {"BIT", "%x30-31"},
    {"CHAR", "%x01-7F"},
    {"CR", "%x0D"},
    {"CRLF", "%x0D.0A"},
    {"CTL", "%x00-1F / %x7F"},
    {"DIGIT", "%x30-39"},
    {"DQUOTE", "%x22"},
    {"HEXDIG", "%x30-39 / %x41-46 / %x61-66"},
    {"HTAB", "%x09"},
    {"LF", "%x0A"},
    {"LWSP", "*([%x0D.0A] (%x20 / %x09))"},
    {"OCTET", "%x00-FF"},
    {"SP", "%x20"},
    {"VCHAR", "%x21-7E"},
    {"WSP", "%x20 / %x09"},
};

// What is known of a rule, under its name in lower case.
typedef struct abnf_rule {
    grammar_rule *rule;
    grammar_item **last; // where its next alternative goes
    size_t at;           // of its definition, or until then of its first mention
    bool is_defined;     // with "=", and not only added to
} abnf_rule;

// Tokens

static lockstep_text rest_of_line(const reader *self) {
    size_t end = self->at;
    while (end < self->end && self->file->text.data[end] != '\n') end++;
    return ls_text_slice(self->file->text, self->at, end);
}

// The lines around an RFC's page break: "Bray   Standards Track   [Page 7]" and "RFC 8259   JSON   ...".
static bool is_page_line(const reader *self) {
    if (self->at && !ls_is_one_of(self->file->text.data[self->at - 1], "\n\f")) return false;
    lockstep_text line = rest_of_line(self);
    if (ls_text_starts_with(line, LS_TEXT("RFC ")) && line.length > 4 && ls_is_digit(line.data[4]))
        return true;
    while (line.length && ls_is_one_of(line.data[line.length - 1], "0123456789] \r\f")) line.length--;
    return ls_text_ends_with(line, LS_TEXT("  [Page")) && !ls_text_holds(line, LS_TEXT("="));
}

// The next character that is neither white space nor in a comment, or -1.
static int peek(reader *self) {
    for (int c = here(self); c >= 0; c = here(self)) {
        if (ls_is_one_of((char)c, " \t\r\n\f")) {
            self->at++;
        } else if (c == ';' || (ls_is_letter(c) && is_page_line(self))) {
            self->at += rest_of_line(self).length;
        } else {
            return c;
        }
    }
    return -1;
}

static bool accept(reader *self, char c) {
    peek(self);
    return accept_here(self, c);
}

static lockstep_text read_name(reader *self) {
    size_t start = self->at;
    while (ls_is_word_byte(here(self)) || here(self) == '-') self->at++;
    return ls_text_slice(self->file->text, start, self->at);
}

static bool starts_rule(const reader *self) {
    reader ahead = *self;
    return read_name(&ahead).length && peek(&ahead) == '=';
}

// -1 if there is no digit.
static int64_t read_number(reader *self, int base, int64_t most) {
    int64_t value = -1;
    for (int digit; (digit = ls_hex_value(here(self))) >= 0 && digit < base; self->at++) {
        value = (value < 0 ? 0 : value * base) + digit;
        if (value > most) fail(self, "this number is above %lld", (long long)most);
    }
    return value;
}

// Rules

static lockstep_text lower_case(loader *load, lockstep_text name) {
    ls_buffer_clear(&load->scratch);
    for (size_t i = 0; i < name.length; i++) ls_buffer_append_byte(&load->scratch, ls_to_lower(name.data[i]));
    return ls_buffer_text(&load->scratch);
}

static abnf_rule *find_rule(const reader *self, lockstep_text name) {
    abnf_rule *known = ls_table_find(&self->file->by_name, lower_case(self->loader, name));
    ls_buffer_clear(&self->loader->scratch);
    return known;
}

static abnf_rule *mention_rule(const reader *self, lockstep_text name) {
    loader *load = self->loader;
    abnf_rule *known = find_rule(self, name);
    if (known) return known;
    lower_case(load, name);
    known = ls_table_add(&self->file->by_name, load->arena, ls_text_of(take_scratch(load)), sizeof *known);
    ls_buffer_format(&load->scratch, "%s.%.*s", self->file->prefix, LS_PRINTF_TEXT(name));
    known->rule = new_rule(self, take_scratch(load));
    known->rule->body->probes = true;
    known->last = &known->rule->body->first;
    known->at = self->at;
    return known;
}

static grammar_item *new_probing_item(const reader *self, item_kind kind) {
    grammar_item *item = new_item(self, kind);
    item->probes = true;
    return item;
}

static grammar_item *read_alternation(reader *self);

static grammar_item *read_quoted(reader *self, char closer) {
    if (closer == '"' && here(self) != '"') fail(self, "expected '\"'");
    size_t start = ++self->at;
    for (; here(self) != closer; self->at++)
        if (here(self) < 0 || here(self) == '\n') fail(self, "this text is not closed on its line");
    grammar_item *item = new_probing_item(self, ITEM_TEXT);
    item->text = ls_text_slice(self->file->text, start, self->at++);
    return item;
}

static grammar_item *read_caseless(reader *self) {
    grammar_item *item = read_quoted(self, '"');
    for (size_t i = 0; i < item->text.length; i++) item->any_case |= ls_is_letter(item->text.data[i]);
    return item;
}

static int64_t read_terminal(reader *self, int base) {
    int64_t value = read_number(self, base, INT32_MAX);
    if (value < 0) fail(self, "expected a digit of base %d", base);
    return value;
}

static grammar_item *new_probing_range(const reader *self, int64_t low, int64_t high) {
    grammar_item *item = new_range(self, low, high);
    item->probes = true;
    return item;
}

// num-val = "%" ("b" / "d" / "x") number [1*("." number) / "-" number]
// A run of ASCII becomes a text. Whether the rest are bytes or characters is not known until the end.
static grammar_item *read_terminals(reader *self, int base) {
    int64_t value = read_terminal(self, base);
    if (accept_here(self, '-')) return new_probing_range(self, value, read_terminal(self, base));
    grammar_item *sequence = new_probing_item(self, ITEM_SEQUENCE);
    bool is_ascii = true;
    for (grammar_item **last = &sequence->first;; last = &(*last)->next) {
        *last = new_probing_range(self, value, value);
        is_ascii &= value < 0x80;
        if (!accept_here(self, '.')) break;
        value = read_terminal(self, base);
    }
    if (!is_ascii) return sequence;
    for (const grammar_item *item = sequence->first; item; item = item->next)
        ls_buffer_append_byte(&self->loader->scratch, (char)item->low);
    grammar_item *item = new_probing_item(self, ITEM_TEXT);
    item->text.length = self->loader->scratch.length;
    item->text.data = take_scratch(self->loader);
    return item;
}

static grammar_item *read_percent(reader *self) {
    char kind = ls_to_lower((char)here(self));
    if (!ls_is_one_of(kind, "bdxis")) fail(self, "expected b, d, x, i or s after '%%'");
    self->at++;
    if (kind == 's') return read_quoted(self, '"');
    if (kind == 'i') return read_caseless(self);
    return read_terminals(self, kind == 'b' ? 2 : kind == 'd' ? 10 : 16);
}

static grammar_item *read_group(reader *self, char closer) {
    size_t start = self->at;
    enter_nesting(self);
    grammar_item *choice = read_alternation(self);
    self->loader->nesting--;
    if (accept(self, closer)) return choice->first->next ? choice : choice->first;
    if (here(self) >= 0 && !starts_rule(self)) fail_at_character(self);
    self->at = start;
    fail(self, "this group has no '%c'", closer);
}

// element = rulename / group / option / char-val / num-val / prose-val
static grammar_item *read_element(reader *self) {
    if (here(self) == '"') return read_caseless(self);
    if (accept_here(self, '%')) return read_percent(self);
    if (accept_here(self, '(')) return read_group(self, ')');
    if (accept_here(self, '[')) {
        grammar_item *option = new_probing_item(self, ITEM_OPTION);
        option->low = 50;
        option->first = read_group(self, ']');
        return option;
    }
    if (here(self) == '<') {
        lockstep_text prose = read_quoted(self, '>')->text;
        fail(self, "<%.*s> is prose; write rules in its place", LS_PRINTF_TEXT(prose));
    }
    if (here(self) == '|') fail(self, "unexpected '|'; ABNF puts '/' between alternatives");
    if (!ls_is_letter(here(self))) fail_at_character(self);
    grammar_item *item = new_probing_item(self, ITEM_RULE);
    item->rule = mention_rule(self, read_name(self))->rule;
    return item;
}

// repetition = [number / [number] "*" [number]] element
static grammar_item *read_repetition(reader *self) {
    int64_t low = read_number(self, 10, MAX_COUNT);
    bool has_star = accept_here(self, '*');
    if (low < 0 && !has_star) return read_element(self);
    int64_t high = has_star ? read_number(self, 10, MAX_COUNT) : low;
    if (high >= 0 && low > high) fail(self, "this range is empty");
    if (high == 0) {
        // RFC 3986 writes nothing as 0<pchar>.
        (void)(peek(self) == '<' ? read_quoted(self, '>') : read_element(self));
        return new_probing_item(self, ITEM_SEQUENCE);
    }
    grammar_item *item = new_probing_item(self, high < 0 ? ITEM_SOME : ITEM_REPEAT);
    item->low = low < 0 ? 0 : low;
    item->high = high;
    peek(self);
    item->first = read_element(self);
    return item;
}

static bool ends_concatenation(reader *self) {
    int c = peek(self);
    return c < 0 || c == '/' || c == ')' || c == ']' || starts_rule(self);
}

// concatenation = 1*repetition
static grammar_item *read_concatenation(reader *self) {
    reader start = *self;
    grammar_item *sequence = new_probing_item(self, ITEM_SEQUENCE);
    for (grammar_item **last = &sequence->first; !ends_concatenation(self); last = &(*last)->next)
        *last = read_repetition(self);
    if (!sequence->first) fail(&start, "this alternative is empty; write \"\" for nothing");
    return sequence->first->next ? sequence : sequence->first;
}

// alternation = concatenation *("/" concatenation)
static grammar_item *read_alternation(reader *self) {
    grammar_item *choice = new_probing_item(self, ITEM_CHOICE);
    grammar_item **last = &choice->first;
    do {
        *last = read_concatenation(self);
        last = &(*last)->next;
    } while (accept(self, '/'));
    return choice;
}

static void read_alternatives_of(reader *self, abnf_rule *rule) {
    *rule->last = read_alternation(self)->first;
    while (*rule->last) rule->last = &(*rule->last)->next;
}

// rule = rulename ("=" / "=/") alternation
static void read_definition(reader *self) {
    if (!ls_is_letter(here(self))) fail_at_character(self);
    if (!starts_rule(self)) fail(self, "expected a rule, as in: name = \"text\"");
    abnf_rule *rule = mention_rule(self, read_name(self));
    accept(self, '=');
    if (!accept_here(self, '/')) {
        if (rule->is_defined) fail(self, "'%s' is already a rule; =/ adds to it", rule->rule->name);
        rule->is_defined = true;
        rule->at = self->at;
    }
    read_alternatives_of(self, rule);
}

static void add_core_rules(const reader *self) {
    for (size_t i = 0; i < LS_COUNT(core_rules); i++) {
        abnf_rule *rule = find_rule(self, ls_text_of(core_rules[i][0]));
        if (!rule || rule->is_defined) continue;
        source_file file = {.shown = self->file->shown, .text = ls_text_of(core_rules[i][1])};
        read_alternatives_of(&(reader){self->loader, &file, .end = file.text.length}, rule);
        rule->is_defined = true;
    }
}

static bool has_wide_terminal(const grammar_item *item) {
    bool found = item->kind == ITEM_RANGE && item->high > 0xFF;
    for (item = item->first; item && !found; item = item->next) found = has_wide_terminal(item);
    return found;
}

// Returns whether one of them is beyond ASCII.
static bool make_terminals_bytes(grammar_item *item) {
    bool found = item->is_byte = item->kind == ITEM_RANGE && item->high > 0x7F;
    for (item = item->first; item; item = item->next) found |= make_terminals_bytes(item);
    return found;
}

// ABNF leaves the encoding to the specification. One that goes above %xFF means Unicode, and others octets.
static void choose_encoding(loader *load) {
    for (const grammar_rule *rule = load->grammar->rules; rule; rule = rule->next)
        if (has_wide_terminal(rule->body)) return;
    for (const grammar_rule *rule = load->grammar->rules; rule; rule = rule->next)
        if (make_terminals_bytes(rule->body))
            BUFFER_PUSH(&load->used_features, lockstep_text, LS_TEXT("bad_utf8"));
}

grammar_rule *abnf_read(reader *self, const char *start) {
    while (peek(self) >= 0) read_definition(self);
    add_core_rules(self);
    grammar *rules = self->loader->grammar;
    for (const grammar_rule *rule = rules->rules; rule; rule = rule->next) {
        const abnf_rule *known = find_rule(self, ls_text_of(rule->name));
        self->at = known->at;
        if (!known->is_defined)
            fail(self, "there is no rule '%s'%s", rule->name, rule->body->first ? " for =/ to add to" : "");
    }
    choose_encoding(self->loader);

    reader whole = {self->loader, self->file, .end = 0};
    if (!rules->rules) fail(&whole, "it has no rule");
    const abnf_rule *chosen = find_rule(self, ls_text_of(start ? start : rules->rules->name));
    if (!chosen) fail(&whole, "there is no rule '%s' to start from", start);
    return chosen->rule;
}

// A rule that `item` cannot do without and that cannot end, or NULL.
static const grammar_rule *endless_part(const grammar_item *item) {
    if (item->rank < RANK_ENDLESS) return NULL;
    const grammar_rule *found = item->rule;
    for (item = item->first; item && !found; item = item->next) found = endless_part(item);
    return found;
}

void abnf_check_endings(reader *self) {
    const grammar *rules = self->loader->grammar;
    const grammar_rule *rule = rules->rules;
    while (rule && (rule->name == rule->key || rule->body->rank < RANK_ENDLESS)) rule = rule->next;
    if (!rule) return;
    // The fault is in a cycle, and not in the rules that lead to it.
    bool *seen = ls_arena_zeroed(self->loader->arena, rules->rule_count, sizeof(bool));
    for (; !seen[rule->index]; rule = endless_part(rule->body)) seen[rule->index] = true;
    self->at = find_rule(self, ls_text_of(rule->name))->at;
    fail(self, "'%s' cannot end: each of its alternatives needs a rule that needs itself", rule->name);
}
