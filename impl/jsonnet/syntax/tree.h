// The raw syntax tree of a Jsonnet program: what was written, with nothing desugared or checked for scope.
//
// The tree lives in an arena and borrows from the source text. It holds no comments or white space;
// those lie between the tokens, where the formatter finds them.
//
// Nesting is bounded, so a walker may recurse, except along two kinds of spine, which can be as long
// as the source and must be walked with a loop:
//   - `left`, in chains such as a + b + c and a.b(c)[d]. Go down with jast_leftmost, then up by `outer`.
//   - `rest`, in chains of local, assert and else.
#ifndef LOCKSTEP_JSONNET_SYNTAX_TREE_H
#define LOCKSTEP_JSONNET_SYNTAX_TREE_H

#include <lockstep/base.h>

// Byte offsets; `end` is exclusive. These are the ranges that go-jsonnet reports.
typedef struct jast_range {
    uint32_t begin, end;
} jast_range;

typedef enum jast_kind {
    JAST_NULL,
    JAST_TRUE,
    JAST_FALSE,
    JAST_SELF,
    JAST_DOLLAR,
    JAST_NUMBER,      // number
    JAST_STRING,      // text (decoded, valid UTF-8), quoting
    JAST_VARIABLE,    // text
    JAST_SUPER_FIELD, // super.text; the range is that of `super` alone
    JAST_SUPER_INDEX, // super[operand]; likewise
    JAST_PARENS,      // (operand)
    JAST_UNARY,       // op operand
    JAST_ERROR,       // error operand
    JAST_IMPORT,      // import operand, which is a JAST_STRING
    JAST_IMPORTSTR,   // likewise
    JAST_IMPORTBIN,   // likewise
    JAST_ARRAY,       // array
    JAST_ARRAY_FOR,   // array, with one item and some clauses
    JAST_OBJECT,      // object
    JAST_OBJECT_FOR,  // object, with one computed field, any locals and some clauses
    JAST_FUNCTION,    // function

    // These have `rest`.
    JAST_LOCAL,  // local ...; rest
    JAST_ASSERT, // assert branch.condition : branch.consequence (or NULL); rest
    JAST_IF,     // if branch.condition then branch.consequence else rest (or NULL)

    // These have `left`.
    JAST_BINARY,   // left op operand
    JAST_EXTEND,   // left operand, which is a JAST_OBJECT or JAST_OBJECT_FOR
    JAST_IN_SUPER, // left in super
    JAST_FIELD,    // left.text
    JAST_INDEX,    // left[operand]
    JAST_SLICE,    // left[slice[0]:slice[1]:slice[2]], any of them NULL
    JAST_CALL,     // left(call) tailstrict; the range ends at the parenthesis
} jast_kind;

typedef enum jast_operator {
    JAST_OP_MULTIPLY,
    JAST_OP_DIVIDE,
    JAST_OP_PERCENT,
    JAST_OP_PLUS,  // also unary
    JAST_OP_MINUS, // also unary
    JAST_OP_SHIFT_LEFT,
    JAST_OP_SHIFT_RIGHT,
    JAST_OP_GREATER,
    JAST_OP_GREATER_EQUAL,
    JAST_OP_LESS,
    JAST_OP_LESS_EQUAL,
    JAST_OP_IN,
    JAST_OP_EQUAL,
    JAST_OP_NOT_EQUAL,
    JAST_OP_BIT_AND,
    JAST_OP_BIT_XOR,
    JAST_OP_BIT_OR,
    JAST_OP_AND,
    JAST_OP_OR,
    JAST_OP_NOT,     // only unary
    JAST_OP_BIT_NOT, // only unary
} jast_operator;

typedef enum jast_quoting {
    JAST_DOUBLE_QUOTED,
    JAST_SINGLE_QUOTED,
    JAST_VERBATIM_DOUBLE,
    JAST_VERBATIM_SINGLE,
    JAST_TEXT_BLOCK,
} jast_quoting;

typedef struct jast_node jast_node;

// A name with a value: a local, a parameter or an argument. The range runs from the name to the value's end.
typedef struct jast_binding {
    lockstep_text name; // empty for a positional argument
    jast_node *value;   // NULL for a parameter without a default
    jast_range range;
} jast_binding;

// Arguments have the positional ones first. Repeated parameters and named arguments are not refused here.
typedef struct jast_bindings {
    jast_binding *items;
    size_t count;
} jast_bindings;

typedef enum jast_member_kind {
    JAST_MEMBER_NAMED,    // name: value
    JAST_MEMBER_QUOTED,   // "name": value; `key` is the JAST_STRING, and `name` its text
    JAST_MEMBER_COMPUTED, // [key]: value
    JAST_MEMBER_LOCAL,    // local name = value; the range starts at the name
    JAST_MEMBER_ASSERT,   // assert key : value (or NULL)
} jast_member_kind;

typedef enum jast_visibility { JAST_INHERIT, JAST_HIDDEN, JAST_VISIBLE } jast_visibility; // : :: :::

// The parser refuses a name that is spelt twice, but "a" and "\u0061" pass as different, as in go-jsonnet.
typedef struct jast_member {
    lockstep_text name;
    jast_node *key;
    jast_node *value;
    jast_range range;
    uint8_t kind;       // jast_member_kind
    uint8_t visibility; // jast_visibility
    bool plus;          // +:
} jast_member;

// `for variable in value`, or with an empty variable, `if value`. The first clause is a `for`, and the
// outermost. The range starts at the keyword. Each clause counts as one level of nesting.
typedef jast_binding jast_clause;

// A node is only as large as its kind needs, so never copy one.
struct jast_node {
    uint8_t kind;    // jast_kind
    uint8_t op;      // jast_operator
    uint8_t quoting; // jast_quoting
    bool tailstrict;
    // A JAST_FUNCTION written as f(x) = ... or f(x): ..., whose range is that of its binding or member.
    // go-jsonnet gives one inside an object (field or local) no range at all.
    bool sugared;
    jast_range range;
    jast_node *outer; // the node whose `left` this is, or NULL
    union {
        jast_node *left;
        jast_node *rest;
    };
    union {
        double number; // an infinity on overflow
        lockstep_text text;
        jast_node *operand;
        jast_node *slice[3];
        jast_bindings call;
        jast_bindings local;
        struct {
            jast_node *condition, *consequence;
        } branch;
        struct {
            jast_bindings parameters;
            jast_node *body;
        } function;
        struct {
            jast_node **items;
            size_t count;
            jast_bindings clauses;
        } array;
        struct {
            jast_member *members;
            size_t count;
            jast_bindings clauses;
        } object;
    };
};

static inline bool jast_has_left(const jast_node *node) {
    return node->kind >= JAST_BINARY;
}

static inline bool jast_has_rest(const jast_node *node) {
    return node->kind >= JAST_LOCAL && node->kind <= JAST_IF;
}

static inline const jast_node *jast_leftmost(const jast_node *node) {
    while (jast_has_left(node)) node = node->left;
    return node;
}

// The operator as it is written.
const char *jast_operator_text(jast_operator op);

#endif
