// Compiled code: a tree with names resolved, which the evaluator walks.
//
// A frame holds the variables of one activation: a call, a turn of a comprehension, or a layer of an
// object. Whatever runs at most once in an activation keeps its locals in that frame too, so a variable
// is a fixed number of hops and a slot away, and a thunk is only a node and a frame.
#ifndef LOCKSTEP_JSONNET_RUNTIME_CODE_H
#define LOCKSTEP_JSONNET_RUNTIME_CODE_H

#include "jsonnet/runtime/runtime.h"
#include "jsonnet/syntax/tree.h"

typedef struct jn_node jn_node;
typedef struct jn_shape jn_shape;
typedef struct jn_source jn_source;

// The cell counts the slots.
typedef struct jn_frame {
    jn_cell cell;
    struct jn_frame *parent;
    jn_lazy slots[];
} jn_frame;

// A layer's frame starts with these, followed by the object's locals.
enum { JN_SLOT_SELF, JN_SLOT_LAYER, JN_LAYER_SLOTS };

// How every kind of thunk starts. Forcing a JN_KIND_THUNK or JN_KIND_DEFERRED makes it JN_KIND_FORCED.
typedef struct jn_outcome {
    jn_cell cell;
    jn_value value;
} jn_outcome;

typedef struct jn_thunk {
    jn_cell cell;
    union {
        jn_frame *frame;
        jn_value value;
    };
    const jn_node *code;
} jn_thunk;

// The cell's flags count the captures. With fewer than three, the third is the cell's count.
typedef struct jn_deferred {
    jn_cell cell;
    jn_producer *produce;
    jn_lazy captures[];
} jn_deferred;

typedef struct jn_closure {
    jn_cell cell;
    jn_frame *frame;
    const jn_node *code;
} jn_closure;

// Each operation, and the function that runs it.
#define JN_OPERATIONS(X)                                                                                     \
    X(CONSTANT, constant)                                                                                    \
    X(SLOT, slot)                                                                                            \
    X(VARIABLE, variable)                                                                                    \
    X(SELF, self)                                                                                            \
    X(DOLLAR, dollar)                                                                                        \
    X(MEMBER, member)                                                                                        \
    X(STD, std)                                                                                              \
    X(SUPER_INDEX, super_index)                                                                              \
    X(IN_SUPER, in_super)                                                                                    \
    X(FIELD, field)                                                                                          \
    X(INDEX, index)                                                                                          \
    X(IF, if)                                                                                                \
    X(ERROR, error)                                                                                          \
    X(SCOPE, scope)                                                                                          \
    X(BIND, bind)                                                                                            \
    X(GUARD, guard)                                                                                          \
    X(FUNCTION, function)                                                                                    \
    X(CALL, call)                                                                                            \
    X(LAST_CALL, last_call)                                                                                  \
    X(STRICT_CALL, strict_call)                                                                              \
    X(BUILTIN_CALL, builtin_call)                                                                            \
    X(ARRAY, array)                                                                                          \
    X(ARRAY_FOR, array_for)                                                                                  \
    X(OBJECT, object)                                                                                        \
    X(COMPUTED_OBJECT, computed_object)                                                                      \
    X(OBJECT_FOR, object_for)                                                                                \
    X(IMPORT, import)                                                                                        \
    X(AND, and)                                                                                              \
    X(OR, or)                                                                                                \
    X(ADD, add)                                                                                              \
    X(SUBTRACT, subtract)                                                                                    \
    X(MULTIPLY, multiply)                                                                                    \
    X(DIVIDE, divide)                                                                                        \
    X(PERCENT, percent)                                                                                      \
    X(IN, in)                                                                                                \
    X(ORDER, order)                                                                                          \
    X(EQUAL, equal)                                                                                          \
    X(BITWISE, bitwise)                                                                                      \
    X(UNARY, unary)

typedef enum jn_op {
#define JN_ENUMERATE(NAME, name) JN_OP_##NAME,
    JN_OPERATIONS(JN_ENUMERATE)
#undef JN_ENUMERATE

    // These are never run. They only stand in stack traces.
    JN_SITE,
    JN_SITE_PHRASE,
    JN_SITE_ITEM,
    JN_SITE_FIELD,
} jn_op;

// go-jsonnet drops the frame of a tailstrict call when its body makes a call in a tail position, among
// which it counts an operator's last operand.
enum { JN_NOT_TAIL, JN_OPERAND_TAIL, JN_TRUE_TAIL };

// Which results of a comparison make a JN_OP_ORDER true.
enum { JN_IF_LESS = 1, JN_IF_SAME = 2, JN_IF_GREATER = 4 };

typedef struct jn_nodes {
    const jn_node **items;
    size_t count;
} jn_nodes;

typedef struct jn_formal {
    jn_string *name;
    const jn_node *fallback; // or NULL
    uint32_t slot;           // a repeated name has the slot of the first
} jn_formal;

// What an object literal has besides fields.
typedef struct jn_extras {
    jn_nodes locals, assertions;
} jn_extras;

// `for` with the `if`s that follow it. Its variable is slot 0 of a new frame.
typedef struct jn_loop {
    const jn_node *items, *condition; // the latter may be NULL
    const struct jn_loop *inner;
    uint32_t slot_count;
} jn_loop;

// A node is only as large as its operation needs.
struct jn_node {
    uint8_t op; // jn_op
    union {
        uint8_t tail;    // of a call, or of what go-jsonnet turns into one
        uint8_t variant; // a jast_operator or a jast_kind, or JN_IF_ bits
    };
    uint16_t hops;
    uint32_t context : 31; // an index into the program's contexts
    uint32_t is_last : 1;  // after it, its function or thunk evaluates nothing but literals
    jast_range range;      // all zeros where go-jsonnet has none
    union {
        jn_value constant;
        uint32_t slot;
        const jn_node *operand;
        struct {
            const jn_node *left, *right;
            const jn_node *helper; // of % and `in`: the member of std that go-jsonnet calls
        };
        struct {
            jn_value function;
            bool *is_known;
        } member;
        struct {
            const jn_node *target;
            jn_string *name;
            const jn_shape *shape; // where the field was last found
            uint32_t index;
        } field;
        struct {
            const jn_node *condition, *then, *otherwise;
        } branch;
        struct {
            const jn_node *body;
            uint32_t slot_count;
        } scope;
        struct {
            const jn_node *body;
            const jn_node **values;
            uint32_t first_slot, count;
        } bind;
        struct {
            const jn_node *body;
            const jn_formal *formals;
            uint32_t count, slot_count;
            uint32_t enough; // this many positional arguments, or more, need no checks
            uint32_t eager; // the parameter that the body evaluates before all else, if that is below `count`
            bool is_closed; // it uses nothing from around it
        } function;
        struct {
            const jn_node *target;
            const jn_node **arguments;
            jn_string **names; // of the arguments after the positional ones
            uint32_t count, positional;
        } call;
        struct {
            jn_nodes items;
            const jn_array *constant; // the value, if every item is a literal
        } array;
        struct {
            jn_shape *shape;
            const jn_node **keys; // unless the shape has the names
            const jn_loop *loop;
            const jn_node *site; // of a comprehension's keys
        } object;
        struct {
            const jn_loop *loop;
            const jn_node *item;
        } array_for;
        struct {
            lockstep_text path;
            jn_source *found;
        } import;
        struct {
            union {
                const char *phrase;
                size_t index;
                const jn_string *name;
            };
        } site;
    };
};

typedef jn_value jn_runner(jn_vm *vm, const jn_node *node, jn_frame *frame);
extern jn_runner *const jn_runners[];

#define JN_DECLARE(NAME, name) jn_runner jn_run_##name;
JN_OPERATIONS(JN_DECLARE)
#undef JN_DECLARE

#endif
