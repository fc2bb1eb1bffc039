// Rewrites a public tree in the core language, for embedders to read. The evaluator does not use it.
#include "jsonnet/api/engine.h"

typedef lockstep_jsonnet_node node;

#define KIND(name) LOCKSTEP_JSONNET_NODE_##name

static node leaf(lockstep_jsonnet_kind kind, const char *text) {
    return (node){.kind = kind, .text = ls_text_of(text)};
}

static node with_children(jn_vm *vm, node parent, size_t count, const node *children) {
    memcpy(jn_give_children(vm, &parent, count), children, count * sizeof *children);
    return parent;
}

#define BRANCH(vm, parent, ...)                                                                              \
    with_children(vm, parent, sizeof((node[]){__VA_ARGS__}) / sizeof(node), (node[]){__VA_ARGS__})

// A node that stands where `original` did.
static node instead_of(const node *original, lockstep_jsonnet_kind kind) {
    return (node){.kind = kind, .text = LS_TEXT(""), .range = original->range};
}

static node std_member(jn_vm *vm, const char *name) {
    return BRANCH(vm, leaf(KIND(INDEX), ""), leaf(KIND(VARIABLE), "$std"), leaf(KIND(STRING), name));
}

static node or_else(node given, node standard) {
    return given.kind == KIND(OMITTED) ? standard : given;
}

static node or_null(node given) {
    return or_else(given, leaf(KIND(NULL), ""));
}

static node assertion(jn_vm *vm, const node *original, node rest, const char *standard) {
    node failure = BRANCH(vm, instead_of(original, KIND(ERROR)),
                          or_else(original->children[1], leaf(KIND(STRING), standard)));
    return BRANCH(vm, instead_of(original, KIND(IF)), original->children[0], rest, failure);
}

static size_t count_before_clauses(const node *tree) {
    size_t count = 0;
    while (count < tree->count && tree->children[count].kind != KIND(FOR)) count++;
    return count;
}

// Wraps `item` in a flatMap for each `for`, from the innermost outwards.
static node loops(jn_vm *vm, const node *tree, node item) {
    node body = BRANCH(vm, leaf(KIND(ARRAY), ""), item);
    size_t first = count_before_clauses(tree);
    for (size_t end = tree->count, at = end; at-- > first;) {
        const node *clause = &tree->children[at];
        if (clause->kind != KIND(FOR)) continue;
        if (at + 1 < end) {
            node condition = clause[1].children[0];
            for (size_t i = at + 2; i < end; i++)
                condition = BRANCH(vm, leaf(KIND(BINARY), "&&"), condition, tree->children[i].children[0]);
            body = BRANCH(vm, leaf(KIND(IF), ""), condition, body, leaf(KIND(ARRAY), ""));
        }
        node turn = BRANCH(vm, leaf(KIND(FUNCTION), ""), leaf(KIND(PARAMETER), clause->text.data), body);
        body = BRANCH(vm, instead_of(tree, KIND(CALL)), std_member(vm, "$flatMapArray"), turn,
                      clause->children[0]);
        end = at;
    }
    return body;
}

// The members alone. The outermost object defines $.
static node plain_object(jn_vm *vm, const node *tree, bool outermost) {
    size_t count = count_before_clauses(tree);
    node object = instead_of(tree, KIND(OBJECT));
    node *members = jn_give_children(vm, &object, count + outermost);
    if (count) memcpy(members, tree->children, count * sizeof *members);
    if (outermost) members[count] = BRANCH(vm, leaf(KIND(BINDING), "$"), leaf(KIND(SELF), ""));
    return object;
}

// The locals move into the field.
static node object_comprehension(jn_vm *vm, const node *tree, bool outermost) {
    node object = plain_object(vm, tree, outermost);
    if (object.count > 1) {
        node local = leaf(KIND(LOCAL), "");
        node *next = jn_give_children(vm, &local, object.count);
        const node *member = object.children;
        for (const node *child = object.children; child < object.children + object.count; child++) {
            if (child->kind == KIND(BINDING)) *next++ = *child;
            if (child->kind == KIND(MEMBER)) member = child;
        }
        *next = member->children[1];
        object = BRANCH(vm, object, BRANCH(vm, *member, member->children[0], local));
    }
    return BRANCH(vm, instead_of(tree, KIND(CALL)), std_member(vm, "$objectFlatMerge"),
                  loops(vm, tree, object));
}

static node binary(jn_vm *vm, const node *tree) {
    const node *operands = tree->children;
    node call = instead_of(tree, KIND(CALL));
    if (ls_text_is(tree->text, "%")) return BRANCH(vm, call, std_member(vm, "mod"), operands[0], operands[1]);
    if (ls_text_is(tree->text, "in"))
        return BRANCH(vm, call, std_member(vm, "objectHasAll"), operands[1], operands[0]);
    return *tree;
}

// The children are in the core language already.
static JN_OUT_OF_LINE void rewrite(jn_vm *vm, node *tree, bool in_object) {
    const node *parts = tree->children;
    node name = leaf(KIND(STRING), tree->text.data);
    switch (tree->kind) {
    case KIND(DOLLAR): *tree = (node){KIND(VARIABLE), .text = LS_TEXT("$"), .range = tree->range}; break;
    case KIND(EXTEND):
        tree->kind = KIND(BINARY);
        tree->text = LS_TEXT("+");
        break;
    case KIND(PARENS): *tree = parts[0]; break;
    case KIND(SUPER_FIELD): *tree = BRANCH(vm, instead_of(tree, KIND(SUPER_INDEX)), name); break;
    case KIND(FIELD): *tree = BRANCH(vm, instead_of(tree, KIND(INDEX)), parts[0], name); break;
    case KIND(BINARY): *tree = binary(vm, tree); break;
    case KIND(IF): ((node *)parts)[2] = or_null(parts[2]); break;
    case KIND(ASSERT): *tree = assertion(vm, tree, parts[2], "Assertion failed"); break;
    case KIND(ASSERTION):
        *tree = BRANCH(vm, *tree, assertion(vm, tree, leaf(KIND(TRUE), ""), "Object assertion failed."));
        break;
    case KIND(SLICE):
        *tree = BRANCH(vm, instead_of(tree, KIND(CALL)), std_member(vm, "slice"), parts[0], or_null(parts[1]),
                       or_null(parts[2]), or_null(parts[3]));
        break;
    case KIND(ARRAY_FOR): *tree = loops(vm, tree, parts[0]); break;
    case KIND(OBJECT): *tree = plain_object(vm, tree, !in_object); break;
    case KIND(OBJECT_FOR): *tree = object_comprehension(vm, tree, !in_object); break;
    default: break;
    }
}

// An object's scope covers its values, locals and assertions, but not its names and clauses.
static bool enters_object(const node *tree, size_t child) {
    if (tree->kind == KIND(MEMBER)) return child == 1;
    if (tree->kind != KIND(OBJECT) && tree->kind != KIND(OBJECT_FOR)) return false;
    return tree->children[child].kind == KIND(BINDING) || tree->children[child].kind == KIND(ASSERTION);
}

static jn_value desugar(jn_vm *vm, void *context, jn_value in_object) {
    if (jn_stack_is_low(&vm->stack)) return jn_on_new_stack(vm, desugar, context, in_object);
    node *tree = context;
    for (size_t i = 0; i < tree->count; i++)
        desugar(vm, (node *)&tree->children[i], enters_object(tree, i) ? jn_boolean(true) : in_object);
    rewrite(vm, tree, jn_as_boolean(in_object));
    return in_object;
}

void jn_desugar(jn_vm *vm, node *tree) {
    desugar(vm, tree, jn_boolean(false));
}
