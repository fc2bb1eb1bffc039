// Copies the parser's tree into the plain form that embedders read.
#include "jsonnet/api/engine.h"

typedef lockstep_jsonnet_node node;

_Static_assert((int)LOCKSTEP_JSONNET_NODE_CALL == JAST_CALL, "the kinds of expression are in one order");

typedef struct copier {
    jn_vm *vm;
    const jast_lines *lines;

    // For going on with a long chain on new stack.
    node *out;
    const jast_node *tree;
} copier;

node *jn_give_children(jn_vm *vm, node *parent, size_t count) {
    jn_step(vm, count);
    node *children = jn_granted(vm, ls_arena_zeroed(&vm->result_arena, count, sizeof *children));
    parent->children = children;
    parent->count = count;
    return children;
}

static void begin(const copier *self, node *out, lockstep_jsonnet_kind kind, jast_range range,
                  lockstep_text text) {
    jast_position first = jast_locate(self->lines, range.begin);
    jast_position last = jast_locate(self->lines, range.end);
    *out = (node){.kind = kind,
                  .text = text.length ? jn_result_text(self->vm, text) : LS_TEXT(""),
                  .range = {first.line, first.column, last.line, last.column}};
}

static void copy(copier *self, node *out, const jast_node *tree);

static void copy_each(copier *self, node *out, size_t count, const jast_node *const *trees) {
    node *children = jn_give_children(self->vm, out, count);
    for (size_t i = 0; i < count; i++) copy(self, &children[i], trees[i]);
}

#define COPY_CHILDREN(self, out, ...)                                                                        \
    copy_each(self, out, sizeof((const jast_node *[]){__VA_ARGS__}) / sizeof(jast_node *),                   \
              (const jast_node *[]){__VA_ARGS__})

// One without a name is a positional argument or, among clauses, a filter. Returns where the next child goes.
static node *copy_bindings(copier *self, node *out, lockstep_jsonnet_kind kind, jast_bindings bindings) {
    for (const jast_binding *binding = bindings.items; bindings.count--; binding++, out++) {
        if (!binding->name.length && kind == LOCKSTEP_JSONNET_NODE_BINDING) {
            copy(self, out, binding->value);
            continue;
        }
        begin(self, out, binding->name.length ? kind : LOCKSTEP_JSONNET_NODE_FILTER, binding->range,
              binding->name);
        if (binding->value) COPY_CHILDREN(self, out, binding->value);
    }
    return out;
}

static void copy_member(copier *self, node *out, const jast_member *member) {
    if (member->kind == JAST_MEMBER_LOCAL) {
        begin(self, out, LOCKSTEP_JSONNET_NODE_BINDING, member->range, member->name);
        COPY_CHILDREN(self, out, member->value);
    } else if (member->kind == JAST_MEMBER_ASSERT) {
        begin(self, out, LOCKSTEP_JSONNET_NODE_ASSERTION, member->range, LS_TEXT(""));
        COPY_CHILDREN(self, out, member->key, member->value);
    } else {
        lockstep_text colons = ls_text_slice(LS_TEXT("+:::"), !member->plus, 2 + member->visibility);
        begin(self, out, LOCKSTEP_JSONNET_NODE_MEMBER, member->range, colons);
        bool bare = member->kind == JAST_MEMBER_NAMED;
        COPY_CHILDREN(self, out, bare ? NULL : member->key, member->value);
        jast_range name = {member->range.begin, (uint32_t)(member->range.begin + member->name.length)};
        if (bare) begin(self, (node *)out->children, LOCKSTEP_JSONNET_NODE_STRING, name, member->name);
    }
}

static lockstep_text text_of(const copier *self, const jast_node *tree) {
    switch (tree->kind) {
    case JAST_NUMBER: return ls_text_slice(self->lines->text, tree->range.begin, tree->range.end);
    case JAST_STRING:
    case JAST_VARIABLE:
    case JAST_SUPER_FIELD:
    case JAST_FIELD: return tree->text;
    case JAST_UNARY:
    case JAST_BINARY: return ls_text_of(jast_operator_text(tree->op));
    default: return LS_TEXT("");
    }
}

static void copy_lists(copier *self, node *out, const jast_node *tree) {
    node *next = NULL;
    if (tree->kind == JAST_ARRAY || tree->kind == JAST_ARRAY_FOR) {
        next = jn_give_children(self->vm, out, tree->array.count + tree->array.clauses.count);
        for (size_t i = 0; i < tree->array.count; i++) copy(self, next++, tree->array.items[i]);
        copy_bindings(self, next, LOCKSTEP_JSONNET_NODE_FOR, tree->array.clauses);
    } else if (tree->kind == JAST_OBJECT || tree->kind == JAST_OBJECT_FOR) {
        next = jn_give_children(self->vm, out, tree->object.count + tree->object.clauses.count);
        for (size_t i = 0; i < tree->object.count; i++) copy_member(self, next++, &tree->object.members[i]);
        copy_bindings(self, next, LOCKSTEP_JSONNET_NODE_FOR, tree->object.clauses);
    } else if (tree->kind == JAST_FUNCTION) {
        next = jn_give_children(self->vm, out, tree->function.parameters.count + 1);
        copy(self, copy_bindings(self, next, LOCKSTEP_JSONNET_NODE_PARAMETER, tree->function.parameters),
             tree->function.body);
    } else if (tree->kind == JAST_LOCAL) {
        next = jn_give_children(self->vm, out, tree->local.count + 1);
        copy(self, copy_bindings(self, next, LOCKSTEP_JSONNET_NODE_BINDING, tree->local), tree->rest);
    } else if (tree->kind == JAST_CALL) {
        out->tailstrict = tree->tailstrict;
        next = jn_give_children(self->vm, out, tree->call.count + 1);
        copy(self, next, tree->left);
        copy_bindings(self, next + 1, LOCKSTEP_JSONNET_NODE_BINDING, tree->call);
    }
}

static jn_value resume(jn_vm *vm, void *context, jn_value unused) {
    (void)vm;
    copier *self = context;
    copy(self, self->out, self->tree);
    return unused;
}

static void copy(copier *self, node *out, const jast_node *tree) {
    if (!tree) {
        *out = (node){.kind = LOCKSTEP_JSONNET_NODE_OMITTED, .text = LS_TEXT("")};
        return;
    }
    if (jn_stack_is_low(&self->vm->stack)) {
        self->out = out;
        self->tree = tree;
        jn_on_new_stack(self->vm, resume, self, JN_NULL);
        return;
    }
    begin(self, out, (lockstep_jsonnet_kind)tree->kind, tree->range, text_of(self, tree));
    if (tree->kind == JAST_NUMBER) {
        out->number = tree->number;
    } else if (tree->kind >= JAST_SUPER_INDEX && tree->kind <= JAST_IMPORTBIN) {
        COPY_CHILDREN(self, out, tree->operand);
    } else if (tree->kind == JAST_ASSERT || tree->kind == JAST_IF) {
        COPY_CHILDREN(self, out, tree->branch.condition, tree->branch.consequence, tree->rest);
    } else if (tree->kind == JAST_BINARY || tree->kind == JAST_EXTEND || tree->kind == JAST_INDEX) {
        COPY_CHILDREN(self, out, tree->left, tree->operand);
    } else if (tree->kind == JAST_IN_SUPER || tree->kind == JAST_FIELD) {
        COPY_CHILDREN(self, out, tree->left);
    } else if (tree->kind == JAST_SLICE) {
        COPY_CHILDREN(self, out, tree->left, tree->slice[0], tree->slice[1], tree->slice[2]);
    } else {
        copy_lists(self, out, tree);
    }
}

typedef struct request {
    lockstep_text name, text;
    lockstep_jsonnet_form form;
} request;

static jn_value parse(jn_vm *vm, void *context, jn_value unused) {
    const request *asked = context;
    jn_source *source = jn_source_passing(vm, asked->name, LS_TEXT(""), asked->text);
    jast_error error = {0};
    bool desugar = asked->form == LOCKSTEP_JSONNET_DESUGARED;
    const jast_node *tree = desugar && !jn_compile(vm, source, &error) ? NULL : jn_parse(vm, source, &error);
    if (!tree) jn_raise_static(vm, source, &error);
    node *root = jn_granted(vm, LS_ARENA_NEW(&vm->result_arena, node));
    copy(&(copier){.vm = vm, .lines = jn_source_lines(vm, source)}, root, tree);
    if (desugar) jn_desugar(vm, root);
    vm->result.tree = root;
    return unused;
}

const lockstep_jsonnet_result *lockstep_jsonnet_parse(lockstep_jsonnet *self, lockstep_text name,
                                                      lockstep_text source, lockstep_jsonnet_form form) {
    return jn_perform(&self->vm, parse, &(request){name, source, form});
}
