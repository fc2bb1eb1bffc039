// Finds a grammar's files, hands them to the reader of their notation, and holds them to the limits.
#include "gen/load.h"

#include "base/file.h"
#include "base/utf8.h"

#include <errno.h>

// Each is some hundred times what a published grammar needs.
enum { MAX_FILE_BYTES = 4 << 20, MAX_RULES = 20000, MAX_ITEMS = 500000, MAX_NESTING = 2000 };

// The prefix of a user's main file, whose own name may be anything.
#define OWN_PREFIX "own"

const char *take_scratch(loader *self) {
    const char *text = ls_arena_text(self->arena, ls_buffer_text(&self->scratch)).data;
    ls_buffer_clear(&self->scratch);
    return text;
}

void fail(const reader *self, const char *format, ...) {
    ls_buffer *message = &self->loader->scratch;
    ls_buffer_clear(message);
    if (self->file && !self->end) ls_buffer_format(message, "%s: ", self->file->shown);
    if (self->file && self->end) {
        size_t line = 1;
        for (size_t i = 0; i < self->at; i++) line += self->file->text.data[i] == '\n';
        ls_buffer_format(message, "%s:%zu: ", self->file->shown, line);
    }
    va_list arguments;
    va_start(arguments, format);
    ls_buffer_vformat(message, format, arguments);
    va_end(arguments);
    self->loader->error = take_scratch(self->loader);
    longjmp(self->loader->on_error, 1);
}

void fail_at_character(const reader *self) {
    if (here(self) < 0) fail(self, "unexpected end of the file");
    if (here(self) > ' ' && here(self) <= '~') fail(self, "unexpected '%c'", here(self));
    ls_rune rune = ls_utf8_decode(self->file->text.data + self->at, self->end - self->at);
    if (rune.valid && rune.code_point) fail(self, "unexpected U+%04X", rune.code_point);
    fail(self, "unexpected byte 0x%02X; a grammar is UTF-8 text", (unsigned)here(self));
}

void enter_nesting(const reader *self) {
    if (++self->loader->nesting > MAX_NESTING) fail(self, "rules and groups nest too deeply");
}

void count_item(const reader *self) {
    if (++self->loader->grammar->item_count > MAX_ITEMS)
        fail(self, "the grammar has more than %d items, or its rules expand without end", MAX_ITEMS);
}

grammar_item *new_item(const reader *self, item_kind kind) {
    count_item(self);
    grammar_item *item = LS_ARENA_NEW(self->loader->arena, grammar_item);
    item->kind = kind;
    item->id = (unsigned)self->loader->grammar->item_count;
    return item;
}

grammar_item *new_range(const reader *self, int64_t low, int64_t high) {
    if (low > high) fail(self, "this range is empty");
    if (low > MAX_CODE_POINT || (low >= FIRST_SURROGATE && high <= LAST_SURROGATE))
        fail(self, "UTF-8 cannot hold U+%04llX", (long long)low);
    grammar_item *item = new_item(self, ITEM_RANGE);
    item->low = low;
    item->high = high < MAX_CODE_POINT ? high : MAX_CODE_POINT;
    return item;
}

grammar_rule *new_rule(const reader *self, const char *key) {
    loader *load = self->loader;
    grammar *rules = load->grammar;
    if (rules->rule_count == MAX_RULES)
        fail(self, "the grammar has more than %d rules, or they expand without end", MAX_RULES);
    size_t prefix = strlen(rules->name);
    bool is_main = strncmp(key, rules->name, prefix) == 0 && key[prefix] == '.';
    grammar_rule *rule = LS_ARENA_NEW(load->arena, grammar_rule);
    *rule = (grammar_rule){.key = key,
                           .name = is_main ? key + prefix + 1 : key,
                           .body = new_item(self, ITEM_CHOICE),
                           .index = rules->rule_count++};
    *load->last_rule = rule;
    load->last_rule = &rule->next;
    *(grammar_rule **)ls_table_add(&rules->by_key, load->arena, ls_text_of(key), sizeof(grammar_rule *)) =
        rule;
    if (is_main)
        *(grammar_rule **)ls_table_add(&rules->by_name, load->arena, ls_text_of(rule->name),
                                       sizeof(grammar_rule *)) = rule;
    return rule;
}

// Its `data` is NULL if there is no such file.
static lockstep_text read_file(const reader *from, const char *path) {
    loader *self = from->loader;
    if (!ls_file_read(path, MAX_FILE_BYTES, &self->scratch)) {
        if (errno == EFBIG) fail(from, "%s is larger than %d MiB", path, MAX_FILE_BYTES >> 20);
        if (errno != ENOENT) fail(from, "cannot read %s: %s", path, strerror(errno));
        return ls_text(NULL, 0);
    }
    size_t length = self->scratch.length;
    return ls_text(take_scratch(self), length);
}

static lockstep_text built_in_text(const char *name) {
    const named_text *source = grammar_sources;
    while (source->name && strcmp(source->name, name) != 0) source++;
    return source->text;
}

static source_file *add_file(loader *self, source_file file) {
    file.text = ls_utf8_skip_bom(file.text);
    file.next = self->files;
    return self->files = ls_arena_copy(self->arena, &file, sizeof file);
}

static source_file *find_file(const loader *self, lockstep_text name, bool is_built_in) {
    source_file *file = self->files;
    while (file && !(file->is_built_in == is_built_in && ls_text_is(name, file->name))) file = file->next;
    return file;
}

static source_file *load_from_folder(const reader *from, const char *name) {
    loader *self = from->loader;
    source_file file = {.name = name, .prefix = name};
    ls_buffer_format(&self->scratch, "%s/%s.grammar", self->folder, name);
    file.shown = take_scratch(self);
    file.text = read_file(from, file.shown);
    if (!file.text.data) return NULL;
    // The built-in file of this name may be needed too.
    if (self->setup->path && (built_in_text(name).data || strcmp(name, OWN_PREFIX) == 0)) {
        ls_buffer_format(&self->scratch, OWN_PREFIX " %s", name);
        file.prefix = take_scratch(self);
    }
    return add_file(self, file);
}

source_file *load_file(const reader *from, lockstep_text wanted) {
    loader *self = from->loader;
    // What a user keeps beside a grammar does not change the built-in files that it draws on.
    bool sees_folder = !self->setup->path || (from->file && !from->file->is_built_in);
    const char *name = ls_arena_text(self->arena, wanted).data;
    source_file *file = sees_folder ? find_file(self, wanted, false) : NULL;
    if (!file && sees_folder && self->folder) file = load_from_folder(from, name);
    if (!file) file = find_file(self, wanted, true);
    if (file) return file;
    if (!built_in_text(name).data) fail(from, "there is no %s.grammar", name);
    ls_buffer_format(&self->scratch, "%s.grammar", name);
    return add_file(self, (source_file){name, name, take_scratch(self), true, .text = built_in_text(name)});
}

static source_file *load_users_file(const reader *from) {
    loader *self = from->loader;
    const char *path = self->setup->path;
    lockstep_text text = self->setup->text;
    text = text.data ? ls_arena_text(self->arena, text) : read_file(from, path);
    if (!text.data) fail(from, "cannot read %s: %s", path, strerror(ENOENT));
    const char *slash = strrchr(path, '/');
    const char *base = slash ? slash + 1 : path;
    self->folder = slash ? ls_arena_text(self->arena, ls_text(path, (size_t)(slash - path))).data : ".";
    if (self->setup->text.data) self->folder = NULL;
    const char *name = ls_arena_text(self->arena, ls_text(base, strcspn(base, "."))).data;
    return add_file(self, (source_file){name, OWN_PREFIX, path, .text = text});
}

static void load_rules(loader *self) {
    const grammar_setup *setup = self->setup;
    grammar *rules = self->grammar;
    const reader outside = {.loader = self};
    reader top = outside;
    top.file = setup->path ? load_users_file(&top) : load_file(&top, ls_text_of(setup->name));
    rules->name = top.file->prefix;
    rules->is_users = setup->path != NULL;

    bool is_abnf = setup->path && ls_text_ends_with(ls_text_of(setup->path), LS_TEXT(".abnf"));
    reader abnf = {self, top.file, .end = top.file->text.length};
    if (is_abnf) {
        rules->start = abnf_read(&abnf, setup->start);
        grammar_choose_weights(rules, self->arena);
    } else {
        read_all_rules(&top, ls_text_of(top.file->name));
        rules->start = read_rule(&top, setup->start ? setup->start : "start");
    }
    read_rule(&outside, "common.for_mutator");
    if (rules->is_users) read_all_rules(&outside, LS_TEXT(PLAIN_GRAMMAR));

    rules->slots.items = ls_arena_copy(self->arena, self->slots.data, self->slots.length);
    rules->slots.count = BUFFER_COUNT(self->slots, lockstep_text);
    rules->limits = ls_arena_copy(self->arena, self->limits.data, self->limits.length);
    rules->limit_count = BUFFER_COUNT(self->limits, size_t);
    if (!grammar_analyze(rules, self->arena)) fail(&top, "its rules depend on each other in too long chains");
    if (is_abnf) abnf_check_endings(&abnf);
    if (rules->start->body->rank == RANK_ENDLESS)
        fail(&top, "'%s' can produce nothing%s", rules->start->name,
             setup->without ? " without those features" : "");
}

static void try_to_load(loader *self) {
    if (!setjmp(self->on_error)) load_rules(self);
}

const grammar *grammar_load(const grammar_setup *setup, ls_arena *arena, const char **error) {
    grammar *result = LS_ARENA_NEW(arena, grammar);
    loader self = {setup, setup->folder, arena, result, .last_rule = &result->rules};
    self.scratch = self.slots = self.features = self.used_features = self.limits =
        ls_buffer_make(arena->meter);
    try_to_load(&self);
    result->features = grammar_take_sorted(&self.features, arena);
    result->used_features = grammar_take_sorted(&self.used_features, arena);
    ls_buffer_free(&self.scratch);
    ls_buffer_free(&self.slots);
    ls_buffer_free(&self.limits);
    *error = self.error;
    return self.error ? NULL : result;
}
