// The compiler's entry, and the expressions that bind no names.
#include "base/utf8.h"
#include "jsonnet/compile/compiler.h"

#include <math.h>

enum {
    GUARD_INTERVAL = 32,
    PARSER_BYTES_PER_LEVEL = 2560, // ample even with sanitizers
};

const jn_node *jn_compile_constant(jn_compiler *self, jn_value value, jast_range range) {
    jn_node *node = jn_node_new(self, JN_OP_CONSTANT, JN_NODE_SIZE(constant), self->no_context, range);
    node->constant = value;
    return node;
}

lockstep_text jn_literal_text(const jn_compiler *self, const jast_node *literal) {
    if (!self->in_super_index || literal->quoting > JAST_SINGLE_QUOTED) return literal->text;
    lockstep_text raw =
        ls_text_slice(self->source->lines.text, literal->range.begin + 1, literal->range.end - 1);
    return ls_utf8_is_valid(raw) ? raw : literal->text;
}

// A text that lies in the source, or is a C literal, is not copied.
static const jn_node *string_constant(jn_compiler *self, lockstep_text text, bool lasts, jast_range range) {
    if (text.length > JN_MAX_STRING) jn_stop(self->vm, LOCKSTEP_STOP_BYTES);
    jn_string *string = jn_code_allocate(self->vm, 1, sizeof *string + (lasts ? 0 : text.length));
    *string = (jn_string){.cell = {JN_KIND_STRING, true, false, 0, (uint32_t)text.length}, .data = text.data};
    if (!lasts) string->data = (const char *)(string + 1);
    if (!lasts && text.length) memcpy(string + 1, text.data, text.length);
    return jn_compile_constant(self, jn_string_value(string), range);
}

static const jn_node *compile_string(jn_compiler *self, const jast_node *tree) {
    lockstep_text text = jn_literal_text(self, tree);
    lockstep_text source = self->source->lines.text;
    return string_constant(self, text, (uintptr_t)text.data - (uintptr_t)source.data < source.length,
                           tree->range);
}

static jn_node *with_operand(jn_compiler *self, jn_op op, uint32_t context, jast_range range,
                             const jn_node *operand) {
    jn_node *node = jn_node_new(self, op, JN_NODE_SIZE(operand), context, range);
    node->operand = operand;
    return node;
}

static const jn_node *compile_number(jn_compiler *self, const jast_node *tree, jn_position position) {
    if (isfinite(tree->number)) return jn_compile_constant(self, jn_number(tree->number), tree->range);
    return with_operand(self, JN_OP_ERROR, position.context, tree->range,
                        string_constant(self, LS_TEXT("overflow"), true, tree->range));
}

static jn_position last_operand(jn_position position) {
    return (jn_position){.context = position.context,
                         .tail = position.tail ? JN_OPERAND_TAIL : JN_NOT_TAIL,
                         .is_last = position.is_last};
}

// Of a part of the expression at `position`, after which only `rest` is evaluated. That may be NULL.
static jn_position before(jn_position position, const jast_node *rest) {
    while (rest && rest->kind == JAST_PARENS) rest = rest->operand;
    bool is_literal =
        !rest || rest->kind <= JAST_FALSE || rest->kind == JAST_NUMBER || rest->kind == JAST_STRING;
    return (jn_position){.context = position.context, .is_last = position.is_last && is_literal};
}

static const jn_node *compile_unary(jn_compiler *self, const jast_node *tree, jn_position position) {
    const jn_node *operand = jn_compile_node(self, tree->operand, last_operand(position));
    if (tree->op == JAST_OP_MINUS && operand->op == JN_OP_CONSTANT && jn_is_number(operand->constant))
        return jn_compile_constant(self, jn_number(-jn_as_number(operand->constant)), tree->range);
    jn_node *node = with_operand(self, JN_OP_UNARY, position.context, tree->range, operand);
    node->variant = tree->op;
    return node;
}

static const jn_node *compile_binary(jn_compiler *self, const jast_node *tree, jn_position position) {
    static const struct {
        uint8_t op, order;
    } operations[] = {
        [JAST_OP_MULTIPLY] = {JN_OP_MULTIPLY, 0},
        [JAST_OP_DIVIDE] = {JN_OP_DIVIDE, 0},
        [JAST_OP_PERCENT] = {JN_OP_PERCENT, 0},
        [JAST_OP_PLUS] = {JN_OP_ADD, 0},
        [JAST_OP_MINUS] = {JN_OP_SUBTRACT, 0},
        [JAST_OP_SHIFT_LEFT] = {JN_OP_BITWISE, 0},
        [JAST_OP_SHIFT_RIGHT] = {JN_OP_BITWISE, 0},
        [JAST_OP_GREATER] = {JN_OP_ORDER, JN_IF_GREATER},
        [JAST_OP_GREATER_EQUAL] = {JN_OP_ORDER, JN_IF_GREATER | JN_IF_SAME},
        [JAST_OP_LESS] = {JN_OP_ORDER, JN_IF_LESS},
        [JAST_OP_LESS_EQUAL] = {JN_OP_ORDER, JN_IF_LESS | JN_IF_SAME},
        [JAST_OP_IN] = {JN_OP_IN, 0},
        [JAST_OP_EQUAL] = {JN_OP_EQUAL, 0},
        [JAST_OP_NOT_EQUAL] = {JN_OP_EQUAL, 0},
        [JAST_OP_BIT_AND] = {JN_OP_BITWISE, 0},
        [JAST_OP_BIT_XOR] = {JN_OP_BITWISE, 0},
        [JAST_OP_BIT_OR] = {JN_OP_BITWISE, 0},
        [JAST_OP_AND] = {JN_OP_AND, 0},
        [JAST_OP_OR] = {JN_OP_OR, 0},
    };
    uint8_t written = tree->kind == JAST_EXTEND ? JAST_OP_PLUS : tree->op;
    jn_op op = operations[written].op;
    bool is_call = op == JN_OP_PERCENT || op == JN_OP_IN;
    jn_node *node = jn_node_new(self, op, is_call ? JN_NODE_SIZE(helper) : JN_NODE_SIZE(right),
                                position.context, tree->range);
    node->variant = op == JN_OP_ORDER ? operations[written].order : written;
    jn_position left = before(position, tree->operand);
    jn_position right = last_operand(position);
    if (is_call) {
        node->helper = jn_compile_helper(self, op == JN_OP_IN ? LS_TEXT("objectHasAll") : LS_TEXT("mod"));
        node->context = self->no_context;
        node->tail = position.tail;
        right = left;
    }
    if (op == JN_OP_IN) node->right = jn_compile_node(self, tree->operand, right);
    node->left = jn_compile_node(self, tree->left, left);
    if (op != JN_OP_IN) node->right = jn_compile_node(self, tree->operand, right);
    return node;
}

static const jn_node *compile_index(jn_compiler *self, const jast_node *tree, jn_position position) {
    if (tree->kind == JAST_INDEX && tree->operand->kind != JAST_STRING) {
        jn_node *node = jn_node_new(self, JN_OP_INDEX, JN_NODE_SIZE(right), position.context, tree->range);
        node->left = jn_compile_node(self, tree->left, before(position, tree->operand));
        node->right = jn_compile_node(self, tree->operand, before(position, NULL));
        return node;
    }
    jn_symbol *name =
        jn_intern(self->vm, tree->kind == JAST_FIELD ? tree->text : jn_literal_text(self, tree->operand));
    const jast_node *left = tree->left;
    if (left->kind == JAST_VARIABLE && !self->std->variable && ls_text_equal(left->text, LS_TEXT("std"))) {
        const jn_builtin *builtin = jn_find_builtin(self->vm, name);
        if (builtin) return jn_compile_member(self, builtin, position.context, tree->range);
    }
    jn_node *node = jn_node_new(self, JN_OP_FIELD, JN_NODE_SIZE(field), position.context, tree->range);
    node->field.name = &name->string;
    node->field.shape = NULL;
    // go-jsonnet's traces name nothing before a dot.
    if (tree->kind == JAST_FIELD) position.context = self->no_context;
    node->field.target = jn_compile_node(self, left, before(position, NULL));
    return node;
}

static const jn_node *compile_if(jn_compiler *self, const jast_node *tree, jn_position position) {
    jn_node *node = jn_node_new(self, JN_OP_IF, JN_NODE_SIZE(branch), position.context, tree->range);
    position.name = NULL;
    node->branch.condition = jn_compile_node(self, tree->branch.condition,
                                             before(before(position, tree->branch.consequence), tree->rest));
    node->branch.then = jn_compile_node(self, tree->branch.consequence, position);
    node->branch.otherwise = tree->rest ? jn_compile_node(self, tree->rest, position)
                                        : jn_compile_constant(self, JN_NULL, tree->range);
    return node;
}

const jn_node *jn_compile_assertion(jn_compiler *self, const jast_node *condition, const jast_node *message,
                                    const jast_node *rest, jast_range range, jn_position position) {
    jn_node *node =
        jn_node_new(self, JN_OP_IF, JN_NODE_SIZE(branch), self->no_context, rest ? (jast_range){0} : range);
    position.name = NULL;
    node->branch.condition = jn_compile_node(self, condition, jn_within(position.context));
    node->branch.then =
        rest ? jn_compile_node(self, rest, position) : jn_compile_constant(self, JN_NULL, range);
    lockstep_text standard = rest ? LS_TEXT("Assertion failed") : LS_TEXT("Object assertion failed.");
    const jn_node *complaint = message ? jn_compile_node(self, message, jn_within(position.context))
                                       : string_constant(self, standard, true, range);
    node->branch.otherwise = with_operand(self, JN_OP_ERROR, self->no_context, range, complaint);
    return node;
}

static const jn_node *compile_import(jn_compiler *self, const jast_node *tree, jn_position position) {
    jn_node *node = jn_node_new(self, JN_OP_IMPORT, JN_NODE_SIZE(import), position.context, tree->range);
    node->variant = tree->kind;
    node->import.path = jn_text(&jn_intern(self->vm, jn_literal_text(self, tree->operand))->string);
    node->import.found = NULL;
    return node;
}

static const jn_node *compile_by_kind(jn_compiler *self, const jast_node *tree, jn_position position) {
    switch ((jast_kind)tree->kind) {
    case JAST_NULL: return jn_compile_constant(self, JN_NULL, tree->range);
    case JAST_TRUE:
    case JAST_FALSE: return jn_compile_constant(self, jn_boolean(tree->kind == JAST_TRUE), tree->range);
    case JAST_NUMBER: return compile_number(self, tree, position);
    case JAST_STRING: return compile_string(self, tree);
    case JAST_VARIABLE: return jn_compile_variable(self, tree, position);
    case JAST_SELF:
    case JAST_DOLLAR:
    case JAST_SUPER_FIELD:
    case JAST_SUPER_INDEX:
    case JAST_IN_SUPER: return jn_compile_self(self, tree, position);
    case JAST_PARENS: position.name = NULL; return jn_compile_node(self, tree->operand, position);
    case JAST_UNARY: return compile_unary(self, tree, position);
    case JAST_ERROR:
        return with_operand(self, JN_OP_ERROR, position.context, tree->range,
                            jn_compile_node(self, tree->operand, before(position, NULL)));
    case JAST_IMPORT:
    case JAST_IMPORTSTR:
    case JAST_IMPORTBIN: return compile_import(self, tree, position);
    case JAST_ARRAY: return jn_compile_array(self, tree, position);
    case JAST_OBJECT: return jn_compile_object(self, tree, position);
    case JAST_ARRAY_FOR:
    case JAST_OBJECT_FOR: return jn_compile_comprehension(self, tree, position);
    case JAST_FUNCTION: return jn_compile_function(self, tree, position);
    case JAST_LOCAL: return jn_compile_local(self, tree, position);
    case JAST_ASSERT:
        return jn_compile_assertion(self, tree->branch.condition, tree->branch.consequence, tree->rest,
                                    tree->range, position);
    case JAST_IF: return compile_if(self, tree, position);
    case JAST_BINARY:
    case JAST_EXTEND: return compile_binary(self, tree, position);
    case JAST_FIELD:
    case JAST_INDEX: return compile_index(self, tree, position);
    case JAST_SLICE: return jn_compile_slice(self, tree, position);
    case JAST_CALL: break;
    }
    return jn_compile_call(self, tree, position);
}

typedef struct job {
    jn_compiler *compiler;
    const jast_node *tree;
    jn_position position;
    const jn_node *node;
} job;

static jn_value resume(jn_vm *vm, void *context, jn_value unused) {
    (void)vm;
    job *self = context;
    self->node = jn_compile_node(self->compiler, self->tree, self->position);
    return unused;
}

// Chains such as a + b + c can be as long as the source. They are compiled, and run, on new stack as needed.
const jn_node *jn_compile_node(jn_compiler *self, const jast_node *tree, jn_position position) {
    if (jn_stack_is_low(&self->vm->stack)) {
        job work = {self, tree, position, NULL};
        jn_on_new_stack(self->vm, resume, &work, JN_NULL);
        return work.node;
    }
    self->nesting++;
    const jn_node *node = compile_by_kind(self, tree, position);
    ((jn_node *)node)->is_last = position.is_last;
    if (self->nesting-- % GUARD_INTERVAL || node->op <= JN_OP_STD) return node;
    return with_operand(self, JN_OP_GUARD, node->context, node->range, node);
}

// ---- Files ----

typedef struct parse_job {
    const jn_source *source;
    size_t max_depth;
    jast_error *error;
    const jast_node *tree;
} parse_job;

static jn_value parse(jn_vm *vm, void *context, jn_value unused) {
    parse_job *self = context;
    ls_arena_reset(&vm->program.trees);
    jast_source source = {self->source->name, self->source->lines.text, vm->options.next};
    self->tree = jast_parse(&vm->program.trees, source, self->max_depth, self->error);
    return unused;
}

const jast_node *jn_parse(jn_vm *vm, const jn_source *source, jast_error *error) {
    size_t max_depth = vm->meter.budget.max_depth;
    size_t fitting = jn_stack_room(vm) / PARSER_BYTES_PER_LEVEL + 1;
    parse_job work = {source, max_depth < fitting ? max_depth : fitting, error, NULL};
    parse(vm, &work, JN_NULL);
    if (vm->meter.stop == LOCKSTEP_STOP_DEPTH && max_depth > fitting) {
        vm->meter.stop = LOCKSTEP_STOP_NONE;
        work.max_depth = max_depth;
        jn_with_ample_stack(vm, parse, &work, JN_NULL);
    }
    if (vm->meter.stop) jn_rethrow(vm);
    return work.tree;
}

bool jn_compile(jn_vm *vm, jn_source *source, jast_error *error) {
    if (source->code) return true;
    const jast_node *tree = jn_parse(vm, source, error);
    if (!tree) return false;

    jn_compiler self = {.vm = vm, .source = source, .std = jn_intern(vm, LS_TEXT("std"))};
    self.no_context = jn_context_new(&self, JN_CONTEXT_NONE, 0, NULL);
    self.plus_context = jn_context_new(&self, JN_CONTEXT_PLUS, 0, NULL);
    const jn_node *code =
        jn_compile_node(&self, tree, jn_whole_of(jn_context_new(&self, JN_CONTEXT_FILE, 0, NULL)));
    if (self.stray_dollar)
        self.error = (jast_error){LS_TEXT("No top-level object found."), self.stray_dollar->range};
    *error = self.error;
    if (!source->is_passing)
        *(error->message.data ? &vm->program.passing_bytes : &vm->program.imported_bytes) +=
            source->lines.text.length;
    if (!error->message.data) source->code = code;
    return source->code != NULL;
}
