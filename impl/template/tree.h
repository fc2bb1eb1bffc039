// A parsed template.
//
// Its tags form a flat array in source order, in which ifs and loops are jumps. So nothing recurses
// over them, and they may nest to any depth. Each tag carries the text before it, and an end tag
// carries the last. An expression is a tree with links to parents, since chains of operators make it
// too deep for recursion as well.
#ifndef LOCKSTEP_TEMPLATE_TREE_H
#define LOCKSTEP_TEMPLATE_TREE_H

#include "template/value.h"

typedef struct tpl_span {
    uint32_t start, end;
} tpl_span;

// The expression tokens: name, and spelling if there is only one. Those that end an operand come first.
// clang-format off
#define TPL_TOKENS(X)                                                                                     \
    X(IDENT, "") X(NUMBER, "") X(STRING, "") X(DOT_IDENT, "") X(DOT_INDEX, "")                            \
    X(NULL, "null") X(TRUE, "true") X(FALSE, "false") X(RPAREN, ")") X(RBRACKET, "]")                     \
    X(LPAREN, "(") X(LBRACKET, "[") X(COMMA, ",") X(PIPE, "|") X(QUESTION, "?") X(COLON, ":")             \
    X(ELVIS, "?:") X(DOUBLE_COLON, "::") X(COALESCE, "??") X(ARROW, "=>") X(SPREAD, "...") X(BANG, "!")   \
    X(OR, "||") X(AND, "&&") X(EQ, "==") X(NE, "!=") X(SEQ, "===") X(SNE, "!==")                          \
    X(LT, "<") X(GT, ">") X(LE, "<=") X(GE, ">=") X(IN, "in")                                             \
    X(PLUS, "+") X(MINUS, "-") X(STAR, "*") X(SLASH, "/") X(PERCENT, "%") X(EOF, "")
// clang-format on

typedef enum tpl_token_type {
#define TPL_ENUMERATE(name, spelling) TOKEN_##name,
    TPL_TOKENS(TPL_ENUMERATE)
#undef TPL_ENUMERATE
    // What a tag holds outside its expressions.
    TOKEN_CLOSER,
    TOKEN_TARGET, // the variable of a loop or an assignment
    TOKEN_ASSIGN, // the operator after it
    TOKEN_WORD,   // a bare path, a block's id or a whole scope item
    TOKEN_KEYWORD,
    TOKEN_INVALID, // the lexer has recorded an error
} tpl_token_type;

typedef struct tpl_token {
    tpl_span span;
    tpl_token_type type;
} tpl_token;

static inline bool tpl_ends_operand(tpl_token_type type) {
    return type <= TOKEN_RBRACKET;
}

const char *ls_tpl_token_spelling(tpl_token_type type);

typedef enum tpl_node_kind {
    NODE_LITERAL,
    NODE_VAR,
    NODE_LOOP_META,
    NODE_MEMBER,
    NODE_INDEX,
    NODE_CALL,
    NODE_MEMBER_CALL, // the first child is the object
    NODE_CLASS_CALL,  // named "Class::method"
    NODE_UNARY,
    NODE_BINARY,
    NODE_TERNARY,
    NODE_ELVIS,
    NODE_LIST,
    NODE_MAP,
    NODE_SPREAD,
    NODE_PAIR,
    NODE_ITEM,  // of a block's scope: a name, and its value as the child
    NODE_SCOPE, // the items of a block tag
} tpl_node_kind;

typedef enum tpl_meta {
    META_INDEX,
    META_KEY,
    META_VALUE,
    META_FIRST,
    META_LAST,
    META_SIZE,
    META_COUNT
} tpl_meta;

extern const char *const ls_tpl_meta_names[META_COUNT];

typedef struct tpl_node {
    uint8_t kind;
    uint8_t op;    // an operator's token, a tpl_meta, or the number of a built-in function
    uint32_t slot; // of the variable that it names, in the template's `variables`
    tpl_span span;
    tpl_value value; // a literal; for other nodes their name, as a string
    struct tpl_node *first, *next, *last, *parent;
} tpl_node;

// The node after `node` in a walk that takes parents first, or NULL at the end of its tree.
static inline const tpl_node *tpl_node_following(const tpl_node *node) {
    if (node->first) return node->first;
    while (node && !node->next) node = node->parent;
    return node ? node->next : NULL;
}

typedef enum tpl_tag_kind {
    TAG_ECHO,
    TAG_SET,
    TAG_INCLUDE,
    TAG_BLOCK,
    TAG_IF,
    TAG_IF_BLOCK,
    TAG_LOOP,
    TAG_ELSE_IF,
    TAG_ELSE,
    TAG_CLOSE,
    TAG_COMMENT, // these two carry no text: it passes on to the next tag
    TAG_DIRECTIVE,
    TAG_END,
} tpl_tag_kind;

static inline bool tpl_opens_construct(tpl_tag_kind kind) {
    return kind >= TAG_IF && kind <= TAG_LOOP;
}

// This many bytes can be read past a tag's text, so a short one is copied without a look at its length.
enum { TPL_TEXT_PADDING = 32 };

typedef enum tpl_action {
    ACTION_NONE,
    ACTION_ECHO,
    ACTION_TEST,
    ACTION_COMPARE,
    ACTION_JUMP,
    ACTION_LOOP,
    ACTION_TURN
} tpl_action;

enum { TPL_HINTS = 64 };

// How quick.c runs a tag.
typedef struct tpl_plan {
    uint8_t action;             // when the render comes to it from the tag before
    uint8_t own_test;           // of an else-if, when a test has failed
    uint8_t hint;               // below TPL_HINTS
    uint32_t cost;              // with its text
    uint32_t slot;              // of the operand's variable
    lockstep_text member;       // of that variable; `data` is NULL for the variable itself
    const struct tpl_tag *jump; // the tag after which the render goes on
} tpl_plan;

typedef struct tpl_tag {
    tpl_plan plan;
    uint8_t kind;
    bool ends_loop_body;
    uint32_t cost; // in steps: about the number of its nodes
    lockstep_text text;
    const tpl_node *expr; // of a block, its scope
    uint32_t slot;

    // Within an if, if-block or loop, as positions in `tags`.
    uint32_t opener;
    uint32_t next;  // the tag that ends this branch
    uint32_t close; // set in the opener only

    lockstep_text name; // a variable or an id; `data` is NULL if there is none
    lockstep_text path; // likewise
    tpl_span text_span;
    tpl_span span; // with any wrapper
    tpl_span body; // between the delimiters
    tpl_span sigil;
    tpl_span tokens; // those after the sigil, as positions in the template's `tokens`
} tpl_tag;

struct lockstep_template {
    lockstep_text name;
    lockstep_text source; // without a byte order mark, and terminated
    tpl_tag *tags;
    size_t tag_count, tag_capacity;
    tpl_token *tokens;
    size_t token_count, token_capacity;
    lockstep_text *variables; // each name once
    size_t variable_count, variable_capacity;
    ls_arena arena;
};

static inline lockstep_text tpl_source_text(const lockstep_template *parsed, tpl_span span) {
    return ls_text(parsed->source.data + span.start, span.end - span.start);
}

// NULL on failure. A bare expression gives a template whose one tag is an echo.
lockstep_template *ls_tpl_parse(lockstep_template_engine *engine, lockstep_text name, lockstep_text source);
lockstep_template *ls_tpl_parse_bare(lockstep_template_engine *engine, lockstep_text source);

// What the formatter must keep is the tree without spans, and if it indents, without indentation.
typedef enum tpl_detail { DETAIL_FULL, DETAIL_NO_SPANS, DETAIL_NO_INDENTATION } tpl_detail;

void ls_tpl_append_ast(ls_buffer *out, const lockstep_template *parsed, tpl_detail detail);

#endif
