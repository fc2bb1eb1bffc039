// Reads `.grammar` files. A file is first cut into definitions; a rule's items are read when it is first
// named, once for each list of arguments.
#include "base/utf8.h"
#include "gen/load.h"

enum {
    MAX_PARAMETERS = 6,
    MAX_SUFFIXES = 4,
    MAX_KEY_LENGTH = 2000,
    MAX_SLOTS = 1000,
    MAX_BYTES_READ = 32 << 20
};

typedef struct definition {
    lockstep_text name;
    lockstep_text parameters[MAX_PARAMETERS];
    size_t parameter_count;
    size_t start, end;                             // of the alternatives
    struct definition *next;                       // in the file
    struct definition *extension, *last_extension; // those that add to it with |=
} definition;

// A name stays unresolved until it is used, since it may be only a pool's.
typedef struct argument {
    lockstep_text name;
    source_file *file;
    const grammar_item *item; // if it is not a bare name
    const char *key;
} argument;

// Tokens

// The next character that is neither white space nor in a comment, or -1.
static int peek(reader *self) {
    for (bool in_comment = false;; self->at++) {
        int c = here(self);
        in_comment = c == '#' || (in_comment && c != '\n');
        if (c < 0 || !(in_comment || c == ' ' || c == '\t' || c == '\r' || c == '\n')) return c;
    }
}

static bool accept(reader *self, char c) {
    peek(self);
    return accept_here(self, c);
}

static void expect(reader *self, char c) {
    if (!accept(self, c)) fail(self, "expected '%c'", c);
}

static bool starts_name(int c) {
    return ls_is_letter(c) || c == '_';
}

static lockstep_text read_name(reader *self) {
    if (!starts_name(peek(self))) fail(self, "expected a name");
    size_t start = self->at;
    for (int c = here(self); starts_name(c) || ls_is_digit(c) || c == '.' || c == '-'; c = here(self))
        self->at++;
    return ls_text_slice(self->file->text, start, self->at);
}

static int64_t read_integer(reader *self) {
    bool negative = accept(self, '-');
    if (!ls_is_digit(here(self))) fail(self, "expected a number");
    int64_t value = 0;
    for (; ls_is_digit(here(self)); self->at++) {
        if (value >= INT64_MAX / 100) fail(self, "this number is too large");
        value = value * 10 + here(self) - '0';
    }
    return negative ? -value : value;
}

static uint64_t read_weight(reader *self) {
    int64_t whole = read_integer(self);
    if (whole > MAX_COUNT) fail(self, "this weight is too large");
    uint64_t weight = (uint64_t)whole * WEIGHT_UNIT;
    if (!accept_here(self, '.')) return weight;
    for (uint64_t place = WEIGHT_UNIT / 10; ls_is_digit(here(self)); place /= 10, self->at++)
        weight += place * (uint64_t)(here(self) - '0');
    return weight;
}

static uint32_t read_hex(reader *self, size_t least, size_t most) {
    uint32_t value = 0;
    size_t count = 0;
    for (; count < most && ls_hex_value(here(self)) >= 0; count++, self->at++)
        value = value * 16 + (uint32_t)ls_hex_value(here(self));
    if (count < least) fail(self, "expected a hexadecimal digit");
    return value;
}

// One character of a text or a class. `*is_byte` tells \xFF from \u{FF}.
static uint32_t read_character(reader *self, bool *is_byte) {
    *is_byte = false;
    bool escaped = accept_here(self, '\\');
    if (here(self) < 0 || here(self) == '\n') fail(self, "this text or class is not closed on its line");
    ls_rune rune = ls_utf8_decode(self->file->text.data + self->at, self->end - self->at);
    self->at += rune.length;
    if (!escaped) return rune.code_point;
    switch (rune.code_point) {
    case 'n': return '\n';
    case 'r': return '\r';
    case 't': return '\t';
    case 'x': *is_byte = true; return read_hex(self, 2, 2);
    case 'u': {
        expect(self, '{');
        uint32_t code_point = read_hex(self, 1, 6);
        expect(self, '}');
        return code_point;
    }
    default:
        if (starts_name((int)rune.code_point) || ls_is_digit((int)rune.code_point))
            fail(self, "there is no escape \\%c", (char)rune.code_point);
        return rune.code_point;
    }
}

static lockstep_text read_text(reader *self) {
    if (accept(self, '\'')) {
        size_t start = self->at;
        for (; !accept_here(self, '\''); self->at++)
            if (here(self) < 0 || here(self) == '\n') fail(self, "this text is not closed on its line");
        return ls_text_slice(self->file->text, start, self->at - 1);
    }
    expect(self, '"');
    ls_buffer *text = &self->loader->scratch;
    while (!accept_here(self, '"')) {
        bool is_byte = false;
        uint32_t character = read_character(self, &is_byte);
        if (is_byte) ls_buffer_append_byte(text, (char)character);
        if (!is_byte) ls_buffer_append_code_point(text, character);
    }
    size_t length = text->length;
    return ls_text(take_scratch(self->loader), length);
}

// Files and rules

static grammar_item *read_choice(reader *self);
static grammar_item *read_item(reader *self);

// Where the next line that starts with a name begins.
static size_t next_definition(lockstep_text text, size_t at) {
    while (at < text.length && !(text.data[at - 1] == '\n' && starts_name(text.data[at]))) at++;
    return at;
}

// definition = name ("(" name % "," ")")? ("=" | "|=") alternatives
static void cut_into_definitions(loader *load, source_file *file) {
    reader self = {.loader = load, .file = file, .end = file->text.length};
    definition **last = &file->definitions;
    while (peek(&self) >= 0) {
        definition *found = LS_ARENA_NEW(load->arena, definition);
        found->name = read_name(&self);
        if (accept_here(&self, '(')) {
            do {
                if (found->parameter_count == MAX_PARAMETERS) fail(&self, "too many parameters");
                found->parameters[found->parameter_count++] = read_name(&self);
            } while (accept(&self, ','));
            expect(&self, ')');
        }
        bool extends = accept(&self, '|');
        expect(&self, '=');
        definition **first = ls_table_find(&file->by_name, found->name);
        if (first && !extends)
            fail(&self, "'%.*s' is already a rule; |= adds to it", LS_PRINTF_TEXT(found->name));
        if (first) {
            (*first)->last_extension = (*first)->last_extension->extension = found;
        } else {
            first = ls_table_add(&file->by_name, load->arena, found->name, sizeof(definition *));
            *first = found->last_extension = found;
        }
        found->start = self.at;
        found->end = self.at = next_definition(file->text, self.at);
        *last = found;
        last = &found->next;
    }
}

static source_file *open_file(const reader *from, lockstep_text name) {
    source_file *file = load_file(from, name);
    if (!file->definitions) cut_into_definitions(from->loader, file);
    return file;
}

static const char *rule_key(loader *self, const source_file *file, lockstep_text name,
                            const argument *arguments, size_t count) {
    ls_buffer_format(&self->scratch, "%s.%.*s", file->prefix, LS_PRINTF_TEXT(name));
    for (size_t i = 0; i < count; i++)
        ls_buffer_format(&self->scratch, "%c%s%s", i ? ',' : '(', arguments[i].key,
                         i + 1 == count ? ")" : "");
    return ls_buffer_text(&self->scratch).data;
}

static grammar_rule *instantiate(const reader *from, source_file *file, lockstep_text name,
                                 const argument *arguments, size_t count) {
    loader *load = from->loader;
    const char *dot = memchr(name.data, '.', name.length);
    if (dot) {
        size_t at = (size_t)(dot - name.data);
        file = open_file(from, ls_text_slice(name, 0, at));
        name = ls_text_slice(name, at + 1, name.length);
    }
    const char *key = rule_key(load, file, name, arguments, count);
    grammar_rule **known = ls_table_find(&load->grammar->by_key, ls_text_of(key));
    if (known) {
        ls_buffer_clear(&load->scratch);
        return *known;
    }
    if (count && strlen(key) > MAX_KEY_LENGTH) fail(from, "rules with parameters expand without end");
    definition **first = ls_table_find(&file->by_name, name);
    if (!first) fail(from, "there is no rule '%.*s'", LS_PRINTF_TEXT(name));

    grammar_rule *rule = new_rule(from, take_scratch(load));
    grammar_item **last = &rule->body->first;
    for (const definition *part = *first; part; part = part->extension) {
        if (part->parameter_count != count)
            fail(from, "'%.*s' takes %zu arguments", LS_PRINTF_TEXT(name), part->parameter_count);
        if ((load->bytes_read += part->end - part->start) > MAX_BYTES_READ)
            fail(from, "rules with parameters expand without end");
        reader self = {load, file, part->start, part->end, part, arguments, rule->key};
        *last = read_choice(&self)->first;
        if (peek(&self) >= 0) fail_at_character(&self);
        while (*last) last = &(*last)->next;
    }
    return rule;
}

// An argument's items are shared between its uses, but each use is as much work as a copy would be.
static void count_shared(const reader *self, const grammar_item *item) {
    enter_nesting(self);
    count_item(self);
    for (const grammar_item *child = item->first; child; child = child->next) count_shared(self, child);
    self->loader->nesting--;
}

static const argument *argument_named(const reader *self, lockstep_text name) {
    for (size_t i = 0; i < self->definition->parameter_count; i++)
        if (ls_text_equal(self->definition->parameters[i], name)) return &self->arguments[i];
    return NULL;
}

// argument = name | choice
static argument read_argument(reader *self) {
    loader *load = self->loader;
    bool is_name = starts_name(peek(self));
    size_t start = self->at;
    if (is_name) {
        lockstep_text name = read_name(self);
        if (peek(self) == ',' || here(self) == ')') {
            const argument *passed_on = argument_named(self, name);
            if (passed_on) return *passed_on;
            rule_key(load, self->file, name, NULL, 0);
            return (argument){.name = name, .file = self->file, .key = take_scratch(load)};
        }
        self->at = start;
    }
    const grammar_item *item = read_choice(self);
    if (!item->first->next && item->first->weight) item = item->first;
    if (item->kind == ITEM_RULE) return (argument){.item = item, .key = item->rule->key};
    lockstep_text written = ls_text_slice(self->file->text, start, self->at);
    ls_buffer_format(&load->scratch, "%.*s%s", LS_PRINTF_TEXT(written),
                     item->kind == ITEM_TEXT ? "" : self->key);
    return (argument){.item = item, .key = take_scratch(load)};
}

// reference = name ("(" argument % "," ")")?
static grammar_item *read_reference(reader *self) {
    lockstep_text name = read_name(self);
    argument arguments[MAX_PARAMETERS];
    size_t count = 0;
    if (accept_here(self, '(')) {
        do {
            if (count == MAX_PARAMETERS) fail(self, "too many arguments");
            arguments[count] = read_argument(self);
            if (strlen(arguments[count++].key) > MAX_KEY_LENGTH)
                fail(self, "this argument is too long, or rules with parameters expand without end");
        } while (accept(self, ','));
        expect(self, ')');
    }
    grammar_item *item = new_item(self, ITEM_RULE);
    const argument *given = argument_named(self, name);
    if (given && given->item) {
        count_shared(self, given->item);
        *item = *given->item;
        return item;
    }
    item->rule =
        instantiate(self, given ? given->file : self->file, given ? given->name : name, arguments, count);
    return item;
}

// Items

static size_t read_slot(reader *self) {
    lockstep_text name = read_name(self);
    const argument *given = argument_named(self, name);
    if (given) name = given->item ? ls_text_of(given->key) : given->name;
    ls_buffer *slots = &self->loader->slots;
    text_list known = {BUFFER_ITEMS(*slots, lockstep_text), BUFFER_COUNT(*slots, lockstep_text)};
    size_t slot = text_list_find(known, name);
    if (slot == MAX_SLOTS) fail(self, "there are more than %d pools and counters", MAX_SLOTS);
    if (slot == known.count) BUFFER_PUSH(slots, lockstep_text, name);
    return slot;
}

// bounds = "~" number | number (","? number)?
static void read_bounds(reader *self, grammar_item *item) {
    if (accept(self, '~')) {
        int64_t limit = read_integer(self);
        BUFFER_PUSH(&self->loader->limits, size_t, (size_t)limit);
        item->low = limit > NEAR_LIMIT ? limit - NEAR_LIMIT : 0;
        item->high = limit + NEAR_LIMIT;
    } else {
        item->low = item->high = read_integer(self);
        if (accept(self, ',') || ls_is_digit(peek(self)) || here(self) == '-')
            item->high = read_integer(self);
    }
    if (item->low > item->high) fail(self, "this range is empty");
    if (item->kind != ITEM_INT && (item->low < 0 || item->high > MAX_COUNT))
        fail(self, "a count is from 0 to %d", MAX_COUNT);
}

static bool ends_sequence(int c) {
    return c < 0 || c == '|' || c == ')' || c == '>' || c == ',';
}

// sequence = item*
static grammar_item *read_sequence(reader *self) {
    grammar_item *sequence = new_item(self, ITEM_SEQUENCE);
    for (grammar_item **last = &sequence->first; !ends_sequence(peek(self)); last = &(*last)->next)
        *last = read_item(self);
    return sequence->first && !sequence->first->next ? sequence->first : sequence;
}

// Each directive's operands: pool, bounds, text, replacement, one item, a sequence.
static const struct {
    const char *name;
    item_kind kind;
    const char *operands;
} directives[] = {
    {"int", ITEM_INT, "b"},         {"count", ITEM_COUNT, "pb"},      {"fresh", ITEM_FRESH, "t"},
    {"bind", ITEM_BIND, "ps"},      {"let", ITEM_LET, "ps"},          {"use", ITEM_USE, "p"},
    {"last", ITEM_LAST, "p"},       {"need", ITEM_NEED, "p"},         {"lack", ITEM_LACK, "p"},
    {"scope", ITEM_SCOPE, "s"},     {"apart", ITEM_APART, "s"},       {"nl", ITEM_NEWLINE, ""},
    {"indent", ITEM_INDENT, "is"},  {"align", ITEM_ALIGN, "s"},       {"json", ITEM_JSON, "s"},
    {"anycase", ITEM_ANYCASE, "s"}, {"replace", ITEM_REPLACE, "trs"}, {"file", ITEM_FILE, "is"},
    {"context", ITEM_CONTEXT, "s"}, {"options", ITEM_OPTIONS, "s"},   {"sized", ITEM_SIZED, "bs"},
};

// directive = "<" name operand* ">"
static grammar_item *read_directive(reader *self) {
    lockstep_text name = read_name(self);
    size_t row = 0;
    while (row < LS_COUNT(directives) && !ls_text_is(name, directives[row].name)) row++;
    if (row == LS_COUNT(directives)) fail(self, "there is no directive <%.*s>", LS_PRINTF_TEXT(name));

    grammar_item *item = new_item(self, directives[row].kind);
    for (const char *operand = directives[row].operands; *operand; operand++) {
        switch (*operand) {
        case 'p': item->slot = read_slot(self); break;
        case 'b': read_bounds(self, item); break;
        case 't': item->text = read_text(self); break;
        case 'r': item->replacement = read_text(self); break;
        case 'i': item->first = read_item(self); break;
        default: *(item->first ? &item->first->next : &item->first) = read_sequence(self);
        }
    }
    if (item->kind == ITEM_REPLACE && !item->text.length) fail(self, "<replace> needs a text to look for");
    if (item->kind == ITEM_NEWLINE) self->loader->grammar->indents = true;
    expect(self, '>');
    return item;
}

// class = "[" (character ("-" character)?)+ "]"
static grammar_item *read_class(reader *self) {
    grammar_item *choice = new_item(self, ITEM_CHOICE);
    while (!accept_here(self, ']')) {
        bool is_byte = false;
        uint32_t low = read_character(self, &is_byte);
        bool last_is_hyphen = self->at + 1 < self->end && self->file->text.data[self->at + 1] == ']';
        bool is_range = !last_is_hyphen && accept_here(self, '-');
        grammar_item *range = new_range(self, low, is_range ? read_character(self, &is_byte) : low);
        range->weight = (uint64_t)(range->high - range->low + 1);
        range->next = choice->first;
        choice->first = range;
    }
    if (!choice->first) fail(self, "this class is empty");
    return choice;
}

static grammar_item *read_primary(reader *self) {
    int c = peek(self);
    if (starts_name(c)) return read_reference(self);
    if (accept(self, '<')) return read_directive(self);
    if (accept(self, '[')) return read_class(self);
    if (accept(self, '(')) {
        grammar_item *group = read_choice(self);
        expect(self, ')');
        return group;
    }
    if (c < 0) fail(self, "expected an item");
    if (c != '"' && c != '\'') fail_at_character(self);
    grammar_item *item = new_item(self, ITEM_TEXT);
    item->text = read_text(self);
    return item;
}

// suffix = "?" number? | ("*" | "+" | "{" (bounds | name) "}") ("%" item)?
static grammar_item *read_suffix(reader *self, grammar_item *inner) {
    int mark = here(self);
    self->at++;
    grammar_item *item = new_item(self, mark == '?' ? ITEM_OPTION : mark == '{' ? ITEM_REPEAT : ITEM_SOME);
    item->first = inner;
    if (mark == '?') {
        item->low = ls_is_digit(here(self)) ? read_integer(self) : 50;
        return item;
    }
    item->low = mark == '+';
    if (mark == '{') {
        if (starts_name(peek(self))) item->kind = ITEM_COUNTED;
        if (item->kind == ITEM_COUNTED) item->slot = read_slot(self);
        if (item->kind == ITEM_REPEAT) read_bounds(self, item);
        expect(self, '}');
    }
    if (accept(self, '%')) inner->next = read_item(self);
    return item;
}

// item = primary suffix*
static grammar_item *read_item(reader *self) {
    enter_nesting(self);
    grammar_item *item = read_primary(self);
    for (size_t suffixes = 0; here(self) > 0 && strchr("?*+{", here(self)); suffixes++) {
        if (suffixes == MAX_SUFFIXES) fail(self, "this item has too many repetitions");
        item = read_suffix(self, item);
    }
    self->loader->nesting--;
    return item;
}

static bool is_left_out(const char *without, lockstep_text feature) {
    for (const char *name = without; name && *name; name += strspn(name, ", ")) {
        size_t length = strcspn(name, ", ");
        if (ls_text_equal(ls_text(name, length), feature)) return true;
        name += length;
    }
    return false;
}

// alternative = (weight | "@" name)* sequence
static grammar_item *read_alternative(reader *self) {
    loader *load = self->loader;
    uint64_t weight = WEIGHT_UNIT;
    bool left_out = false;
    while (peek(self) == '@' || ls_is_digit(here(self))) {
        if (!accept(self, '@')) {
            weight = read_weight(self);
            continue;
        }
        lockstep_text feature = read_name(self);
        bool lacking = is_left_out(load->setup->without, feature);
        BUFFER_PUSH(&load->features, lockstep_text, feature);
        if (!lacking) BUFFER_PUSH(&load->used_features, lockstep_text, feature);
        left_out |= lacking;
    }
    if (ends_sequence(here(self))) fail(self, "this alternative is empty; write \"\" for nothing");
    grammar_item *alternative = read_sequence(self);
    alternative->weight = left_out ? 0 : weight;
    return alternative;
}

// choice = "|"? alternative % "|"
static grammar_item *read_choice(reader *self) {
    grammar_item *choice = new_item(self, ITEM_CHOICE);
    grammar_item **last = &choice->first;
    accept(self, '|');
    do {
        *last = read_alternative(self);
        last = &(*last)->next;
    } while (accept(self, '|'));
    return choice;
}

grammar_rule *read_rule(const reader *from, const char *name) {
    return instantiate(from, from->file, ls_text_of(name), NULL, 0);
}

void read_all_rules(const reader *from, lockstep_text file_name) {
    source_file *file = open_file(from, file_name);
    for (const definition *part = file->definitions; part; part = part->next)
        if (!part->parameter_count) instantiate(from, file, part->name, NULL, 0);
}
