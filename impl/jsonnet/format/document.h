// The formatter's model of a program: every token, with the gap before it, in a tree of groups.
//
// The stages are read, sort_imports, tidy, write_pluses, strip, lay_out and print. All their memory belongs
// to the jfmt, so a spent budget simply unwinds to `stopped`, and no function here fails.
#ifndef LOCKSTEP_JSONNET_FORMAT_DOCUMENT_H
#define LOCKSTEP_JSONNET_FORMAT_DOCUMENT_H

#include "base/arena.h"
#include "base/buffer.h"
#include "jsonnet/syntax/tree.h"

#include <lockstep/jsonnet_format.h>

#include <setjmp.h>

typedef enum jfmt_filler_kind {
    JFMT_INLINE,    // a /* comment */ within a line
    JFMT_LINE_END,  // a line break, perhaps after a comment
    JFMT_PARAGRAPH, // a comment on lines of its own, and its line break
} jfmt_filler_kind;

typedef struct jfmt_filler {
    lockstep_text comment;
    size_t indent;   // of the line that follows
    uint32_t blanks; // empty lines before that one
    jfmt_filler_kind kind;
} jfmt_filler;

// What stands between two tokens, apart from spaces within a line.
typedef struct jfmt_gap {
    jfmt_filler *fillers;
    size_t count;
} jfmt_gap;

// A group's first part is always there; one marked ? may be NULL. Chains and sequences are flat, so
// the tree is only as deep as the program's nesting.
typedef enum jfmt_kind {
    JFMT_TOKEN,
    JFMT_VARIABLE,
    JFMT_DOLLAR,
    JFMT_SUPER,
    JFMT_STRING, // the last kind of token

    JFMT_KEYWORD,  // error value, import value
    JFMT_UNARY,    // operator value
    JFMT_PARENS,   // ( value )
    JFMT_FUNCTION, // function parameters value

    JFMT_ARRAY, // The lists: opener, then each item with its comma?, then clauses? and closer.
    JFMT_OBJECT,
    JFMT_PARAMETERS,
    JFMT_ARGUMENTS,
    JFMT_CLAUSES,       // for and filter groups
    JFMT_FOR,           // for name in value
    JFMT_FILTER,        // if value
    JFMT_NAMED,         // name = value, as a parameter or argument
    JFMT_FIELD,         // key parameters? colon value
    JFMT_BINDING,       // name parameters? = value
    JFMT_KEY,           // [ value ]
    JFMT_MEMBER_LOCAL,  // local binding
    JFMT_MEMBER_ASSERT, // assert value :? value?

    JFMT_SEQUENCE, // the next three kinds, and then a value unless the last has no `else`
    JFMT_LOCAL,    // local, then each binding with its comma or semicolon
    JFMT_ASSERT,   // assert value :? value? ;
    JFMT_IF,       // if value then value else?

    JFMT_CHAIN,    // a value or `super`, and then links, which are the remaining kinds
    JFMT_BINARY,   // operator value
    JFMT_EXTEND,   // object
    JFMT_IN_SUPER, // in super
    JFMT_DOT,      // . name
    JFMT_INDEX,    // [ value ]
    JFMT_SLICE,    // [ value? : value? :? value? ]
    JFMT_CALL,     // arguments tailstrict?
} jfmt_kind;

// How a token stands to what is before it, when no line break comes between them.
enum {
    JFMT_APART = 1,       // a comment keeps a space from the token before
    JFMT_SEPARATE = 2,    // this token keeps a space from a comment, and if APART, from the token before
    JFMT_PRINT_APART = 4, // APART in the output, although columns are counted without it
    JFMT_SPACING = 7,
    JFMT_SEALED = 8,  // the gap's comments and blank lines are left as they are
    JFMT_SILENT = 16, // the gap is not printed

    JFMT_TIGHT = 0,
    JFMT_FIRST = JFMT_SEPARATE,
    JFMT_SPACED = JFMT_APART | JFMT_SEPARATE,
};

// A line that continues a construct starts at `line_up`, and a nested block is indented from `base`.
typedef struct jfmt_margins {
    size_t base, line_up;
} jfmt_margins;

typedef struct jfmt_part jfmt_part;
struct jfmt_part {
    uint8_t kind; // jfmt_kind
    uint8_t flags;
    bool block_is_placed;
    uint32_t count; // of a group's parts
    union {
        struct { // a token
            jfmt_gap gap;
            lockstep_text text;
            const jast_node *literal; // of a JFMT_STRING
            size_t block_margin;      // of a text block, once it is placed
        };
        struct { // a group
            jfmt_part **parts;
            jfmt_margins margins; // of a link: those of the chain that ends with it
        };
    };
};

typedef struct jfmt {
    lockstep_jsonnet_format_options options; // with the defaults filled in
    ls_meter meter;
    ls_arena arena;
    ls_buffer scratch, out;
    jfmt_part *root;
    jfmt_part *end; // an empty token, for the last gap
    jmp_buf stopped;
} jfmt;

// The stages.
void jfmt_read(jfmt *self, lockstep_text source, const jast_node *tree);
void jfmt_sort_imports(jfmt *self);
void jfmt_tidy(jfmt *self);
void jfmt_write_pluses(jfmt *self);
void jfmt_strip(jfmt *self);
void jfmt_lay_out(jfmt *self, size_t source_length);
void jfmt_print(jfmt *self);

// document.c
_Noreturn void jfmt_stop(jfmt *self);
jfmt_part *jfmt_new_token(jfmt *self, lockstep_text text, int flags);
jfmt_part *jfmt_new_group(jfmt *self, jfmt_kind kind, size_t count);

// Moves the text from `base` on out of the scratch buffer.
lockstep_text jfmt_keep_scratch(jfmt *self, size_t base);

// A string as the reference holds it: with its escapes, but without its quotes.
lockstep_text jfmt_string_contents(const jfmt_part *string);

// gap.c
jfmt_gap jfmt_read_gap(jfmt *self, lockstep_text source, jast_range range, bool sealed);
jfmt_gap jfmt_join_gaps(jfmt *self, jfmt_gap first, jfmt_gap second);
void jfmt_move_gap(jfmt *self, jfmt_part *from, jfmt_part *to); // to the front of that one's
void jfmt_end_line(jfmt *self, jfmt_gap *gap);                  // unless it ends with a line break
void jfmt_strip_gap(const jfmt *self, jfmt_gap *gap);

static inline void jfmt_step(jfmt *self, size_t steps) {
    if (!ls_meter_step(&self->meter, steps)) jfmt_stop(self);
}

static inline void *jfmt_allocate(jfmt *self, size_t count, size_t size) {
    void *block = ls_arena_array(&self->arena, count, size);
    if (!block) jfmt_stop(self);
    return block;
}

static inline bool jfmt_is_token(const jfmt_part *part) {
    return part->kind <= JFMT_STRING;
}

static inline jfmt_part *jfmt_first_token(jfmt_part *part) {
    while (!jfmt_is_token(part)) part = part->parts[0];
    return part;
}

static inline bool jfmt_gap_breaks(jfmt_gap gap) {
    for (size_t i = 0; i < gap.count; i++)
        if (gap.fillers[i].kind != JFMT_INLINE) return true;
    return false;
}

// Is there a line break before `part`?
static inline bool jfmt_breaks(jfmt_part *part) {
    return jfmt_gap_breaks(jfmt_first_token(part)->gap);
}

// The parts of a list.
static inline size_t jfmt_item_count(const jfmt_part *list) {
    return (list->count - 3) / 2;
}

static inline jfmt_part **jfmt_item(const jfmt_part *list, size_t index) {
    return &list->parts[1 + 2 * index];
}

static inline jfmt_part **jfmt_comma(const jfmt_part *list, size_t index) {
    return &list->parts[2 + 2 * index];
}

static inline jfmt_part **jfmt_clauses(const jfmt_part *list) {
    return &list->parts[list->count - 2];
}

static inline jfmt_part **jfmt_closer(const jfmt_part *list) {
    return &list->parts[list->count - 1];
}

// Is there a line break before any item but the first?
bool jfmt_breaks_between_items(const jfmt_part *list);

#endif
