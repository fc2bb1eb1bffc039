// An outline is a case with its names and literals blurred: `f(1.25e30)` and `f(7.75e41)` have the same one.
// Once one has been reduced to a finding, the other need not be, provided that it fails alike.
#ifndef LOCKSTEP_CAUSES_OUTLINE_H
#define LOCKSTEP_CAUSES_OUTLINE_H

#include "base/random.h"
#include "model/language.h"

typedef enum element_kind {
    ELEMENT_WORD, // a keyword, or a name that the language defines
    ELEMENT_MARK, // an operator, a bracket or a separator
    ELEMENT_NAME, // one that the input chose
    ELEMENT_LITERAL,
} element_kind;

typedef struct element {
    size_t start, end;
    element_kind kind;
} element;

// The kinds of text that reduction takes out wherever it can, the rarest first. If a minimal case still has
// one, then taking it out is a repair that mends the case.
typedef enum rarity {
    RARE_NUL,
    RARE_INVISIBLE, // any other control character, or a space or mark beyond ASCII
    RARE_ASTRAL,    // beyond U+FFFF
    RARE_FOREIGN,   // beyond ASCII
    RARE_LONG_CODE, // many digits, with letters among them
    RARE_LONG_NUMBER,
    RARE_NONE,
} rarity;

// All zeros is empty. It borrows the case that it was last made from.
typedef struct outline {
    lockstep_text text;
    LIST(element) elements;
    uint64_t frame;  // a hash of the words and marks, and of the case's other parts
    uint64_t hash;   // of those and of the blurred names and literals
    uint64_t digits; // of the digits that `hash` blurs; 0 if there are none
    rarity rarest;
} outline;

// `tree` is the syntax of the case's input.
void outline_make(outline *self, const request *asked, const syntax *tree);
void outline_free(outline *self);

// The same text with other digits in those places.
lockstep_text outline_redraw_digits(const outline *self, ls_random *random, ls_arena *arena);

static inline lockstep_text outline_text(const outline *self, size_t index) {
    return ls_text_slice(self->text, self->elements.items[index].start, self->elements.items[index].end);
}

// How many of its elements are of `kind`.
size_t outline_count(const outline *self, element_kind kind);

// Whether each element of `kind` in `other` occurs in `self` too.
bool outline_has_all(const outline *self, const outline *other, element_kind kind);

#endif
