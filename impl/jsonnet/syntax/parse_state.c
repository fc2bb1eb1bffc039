// The parser's bookkeeping: errors, declared names and open lists.
#include "base/hash.h"
#include "jsonnet/syntax/literal.h"
#include "jsonnet/syntax/parse.h"

lockstep_text jast_token_text(jast_parser *self, const jast_token *token) {
    lockstep_text spelling = jast_spelling(self, token->range);
    if (token->kind == JAST_TOKEN_NUMBER && !token->plain) {
        ls_buffer_clear(&self->text);
        jast_append_digits(&self->text, spelling);
        return ls_buffer_text(&self->text);
    }
    if (token->kind != JAST_TOKEN_STRING) return spelling;
    if (token->detail <= JAST_SINGLE_QUOTED) return ls_text_slice(spelling, 1, spelling.length - 1);
    ls_buffer_clear(&self->text);
    jast_append_string_value(&self->text, spelling, token->detail);
    return ls_buffer_text(&self->text);
}

static const char *const kind_names[] = {
    [JAST_TOKEN_END] = "end of file",
    [JAST_TOKEN_INVALID] = "",
    [JAST_TOKEN_NAME] = "IDENTIFIER",
    [JAST_TOKEN_NUMBER] = "NUMBER",
    [JAST_TOKEN_OPERATOR] = "OPERATOR",
    [JAST_TOKEN_CLOSE_BRACKET] = "\"]\"",
    [JAST_TOKEN_CLOSE_PAREN] = "\")\"",
    [JAST_TOKEN_SEMICOLON] = "\";\"",
    [JAST_TOKEN_IN] = "in",
    [JAST_TOKEN_THEN] = "then",
};

static void describe(ls_buffer *out, const jast_token *token, lockstep_text text) {
    static const char *const quoting_names[] = {"STRING_DOUBLE", "STRING_SINGLE", "VERBATIM_STRING_DOUBLE",
                                                "VERBATIM_STRING_SINGLE", "STRING_BLOCK"};
    bool has_kind = token->kind <= JAST_TOKEN_OPERATOR;
    if (has_kind) {
        if (text.length) ls_buffer_append_byte(out, '(');
        ls_buffer_append_string(out, token->kind == JAST_TOKEN_STRING ? quoting_names[token->detail]
                                                                      : kind_names[token->kind]);
        if (!text.length) return;
    }
    ls_buffer_append_string(out, has_kind ? ", \"" : "\"");
    ls_buffer_append_text(out, text);
    ls_buffer_append_string(out, has_kind ? "\")" : "\"");
}

bool jast_fail_at(jast_parser *self, const jast_token *token, const char *format, const char *word) {
    ls_buffer message = ls_buffer_make(self->arena->meter);
    for (; *format; format++) {
        if (*format != '%')
            ls_buffer_append_byte(&message, *format);
        else if (*++format == 's')
            ls_buffer_append_string(&message, word);
        else if (*format == 'd')
            ls_buffer_append_text(&message, jast_token_text(self, token));
        else
            describe(&message, token, jast_token_text(self, token));
    }
    *self->error = (jast_error){ls_arena_text(self->arena, ls_buffer_text(&message)), token->range};
    ls_buffer_free(&message);
    return false;
}

bool jast_fail_expecting(jast_parser *self, jast_token_kind kind, const char *context) {
    char storage[96];
    ls_buffer format = ls_buffer_over(self->arena->meter, storage, sizeof storage);
    ls_buffer_format(&format, "Expected token %s but got %%t%%s", kind_names[kind]);
    return jast_fail_at(self, &self->lexer.token, ls_buffer_text(&format).data, context);
}

typedef struct declared {
    const char *data;
    uint32_t length;
    uint32_t space;
} declared;

// Up to this many names, comparing with each is quicker than hashing.
enum { FEW_NAMES = 16 };

static bool is_same(const declared *a, const declared *b) {
    return a->length == b->length && a->space == b->space && memcmp(a->data, b->data, a->length) == 0;
}

// Puts names[index] in the table, unless an equal name is there. Slots hold an index plus one.
static bool insert(jast_scope *scope, const declared *names, size_t index) {
    size_t slot = ls_hash_text((uintptr_t)scope, ls_text(names[index].data, names[index].length));
    for (; scope->table[slot &= scope->mask]; slot++)
        if (is_same(&names[scope->table[slot] - 1], &names[index])) return false;
    scope->table[slot] = (uint32_t)index + 1;
    return true;
}

bool jast_declare(jast_parser *self, jast_scope *scope, jast_namespace space, lockstep_text name,
                  const jast_token *token) {
    declared entry = {name.data, (uint32_t)name.length, space};
    size_t count = (self->names.length - scope->base) / sizeof entry;
    ls_buffer_append(&self->names, &entry, sizeof entry);
    if (self->names.failed) return false;
    const declared *names = (const declared *)(self->names.data + scope->base);

    bool is_new = true;
    if (count < FEW_NAMES) {
        for (size_t i = 0; i < count && is_new; i++) is_new = !is_same(&names[i], &entry);
    } else {
        if (2 * count > scope->mask) {
            scope->mask = 8 * count - 1; // `count` is a power of two here
            if (!(scope->table = ls_arena_zeroed(self->arena, 8 * count, sizeof *scope->table))) return false;
            for (size_t i = 0; i < count; i++) insert(scope, names, i);
        }
        is_new = insert(scope, names, count);
    }
    return is_new ||
           jast_fail_at(self, token, "Duplicate %s: %d", space == JAST_FIELDS ? "field" : "local var");
}

void *jast_close_list(jast_parser *self, size_t base, size_t item_size, size_t *count) {
    if (self->pending.failed) return NULL;
    size_t size = self->pending.length - base;
    void *items = ls_arena_allocate(self->arena, size);
    if (items) memcpy(items, self->pending.data + base, size);
    self->pending.length = base;
    *count = size / item_size;
    return items;
}
