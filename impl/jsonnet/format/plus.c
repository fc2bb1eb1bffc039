// Turns a { b: 1 } into a + { b: 1 }. The sum binds more loosely, so go-jsonnet v0.22.0 adds parentheses
// wherever that matters, except before a slice. v0.21.0 adds none.
#include "jsonnet/format/document.h"

// Each pair deepens the tree, which later stages walk by recursion.
enum { MAX_ADDED_PARENS = 200 };

static bool has_operator(const jfmt_part *link, const char *operators) {
    if (link->kind != JFMT_BINARY) return false;
    lockstep_text sign = link->parts[0]->text;
    return sign.length == 1 && strchr(operators, sign.data[0]);
}

static bool binds_its_left(const jfmt_part *link) {
    return link->kind == JFMT_DOT || link->kind == JFMT_INDEX || link->kind == JFMT_CALL ||
           has_operator(link, "*/%");
}

static jfmt_part *as_sum(jfmt *self, const jfmt_part *extension) {
    jfmt_part *link = jfmt_new_group(self, JFMT_BINARY, 2);
    link->parts[0] = jfmt_new_token(self, LS_TEXT("+"), JFMT_SPACED);
    link->parts[1] = extension->parts[0];
    return link;
}

// Puts the chain's first `count` parts in parentheses. Their first gap stays inside.
static void enclose(jfmt *self, jfmt_part *chain, size_t count) {
    jfmt_part *inner = jfmt_new_group(self, JFMT_CHAIN, count);
    memcpy(inner->parts, chain->parts, count * sizeof(jfmt_part *));
    jfmt_part *first = jfmt_first_token(inner), *parens = jfmt_new_group(self, JFMT_PARENS, 3);
    parens->parts[0] = jfmt_new_token(self, LS_TEXT("("), first->flags);
    parens->parts[1] = inner;
    parens->parts[2] = jfmt_new_token(self, LS_TEXT(")"), JFMT_TIGHT);
    first->flags = JFMT_FIRST;
    chain->parts += count - 1;
    chain->count -= (uint32_t)count - 1;
    chain->parts[0] = parens;
}

// `is_bound` says that the operator before the chain binds tightly. Returns how many pairs it added.
static size_t rewrite_chain(jfmt *self, jfmt_part *chain, bool is_bound, size_t allowed) {
    size_t added = 0;
    for (size_t i = 1; i < chain->count; i++) {
        if (chain->parts[i]->kind != JFMT_EXTEND) continue;
        chain->parts[i] = as_sum(self, chain->parts[i]);
        bool needs_parens = i + 1 < chain->count ? binds_its_left(chain->parts[i + 1]) : is_bound;
        if (!needs_parens || !self->options.next) continue;
        if (++added > allowed) {
            ls_meter_stop(&self->meter, LOCKSTEP_STOP_DEPTH);
            jfmt_stop(self);
        }
        enclose(self, chain, i + 1);
        i = 0;
    }
    return added;
}

static void rewrite(jfmt *self, jfmt_part *group, bool is_bound, size_t allowed) {
    if (group->kind == JFMT_CHAIN) allowed -= rewrite_chain(self, group, is_bound, allowed);
    bool binds = group->kind == JFMT_UNARY || has_operator(group, "*/%+-");
    for (size_t i = 0; i < group->count; i++)
        if (group->parts[i] && !jfmt_is_token(group->parts[i]))
            rewrite(self, group->parts[i], binds, allowed);
    if (group->kind == JFMT_CHAIN && group->count == 1) *group = *group->parts[0];
}

void jfmt_write_pluses(jfmt *self) {
    rewrite(self, self->root, false, MAX_ADDED_PARENS);
}
