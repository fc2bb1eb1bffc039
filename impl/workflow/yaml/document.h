// YAML text to a tree, as YamlDotNet 5.3.0 reads it for the runner.
//
// The runner checks a file while it reads it, so a wrong key on line 2 is reported before bad syntax
// on line 9. To keep that order, a fault in the YAML is no failure here: the tree ends in a WF_FAULT
// node at the very point where the runner's reader would throw, and whoever gets there reports it.
#ifndef LOCKSTEP_WORKFLOW_YAML_DOCUMENT_H
#define LOCKSTEP_WORKFLOW_YAML_DOCUMENT_H

#include "base/vector.h"
#include "workflow/engine.h"

// The source and the decoded texts are read and copied this many bytes at a time.
enum { WF_PADDING = LS_VECTOR_SIZE };

typedef enum wf_style { WF_PLAIN, WF_SINGLE_QUOTED, WF_DOUBLE_QUOTED, WF_LITERAL, WF_FOLDED } wf_style;

typedef enum wf_tag {
    WF_NO_TAG,
    WF_TAG_STR,
    WF_TAG_NULL,
    WF_TAG_BOOL,
    WF_TAG_INT,
    WF_TAG_FLOAT,
    WF_TAG_OTHER
} wf_tag;

// Up to WF_TAG_OTHER.
extern const char *const wf_tag_names[];

typedef struct wf_fault {
    const char *problem; // NULL for none
    lockstep_text name;  // of an unknown anchor
    bool shows_marks;
    wf_mark from, to;
} wf_fault;

typedef struct wf_document {
    ls_arena *arena; // holds the nodes and their texts
    lockstep_text source;
    wf_node *nodes; // the root is first
    size_t count, capacity;
    wf_fault fault;
    lockstep_text other_tag; // of the first scalar with WF_TAG_OTHER
    size_t anchor_count;
    bool has_aliases;
    bool is_ascii; // every scalar is
    uint8_t file;
} wf_document;

// Bytes of an arena that are enough for an everyday file.
size_t wf_document_room(size_t length);

// Reads the first document of a copy of `text`. Every scalar is a string. Fails if the text is too long
// or not UTF-8, or if the meter stops.
bool wf_document_read(wf_engine *engine, lockstep_text text, uint8_t file, ls_arena *arena, wf_document *out);

// Puts a copy of its target in the place of each alias.
bool wf_document_expand(wf_engine *engine, wf_document *self);

// Reports the fault, and returns false.
bool wf_document_fail(wf_engine *engine, const wf_document *self);

// Gives a scalar its kind and value, by its tag or by YAML 1.2's core schema.
bool wf_resolve(wf_engine *engine, const wf_document *document, wf_node *scalar);

// False if wf_resolve is sure to leave the scalar a string.
static inline bool wf_may_resolve(const wf_node *scalar) {
    if (scalar->tag || scalar->style != WF_PLAIN) return scalar->tag;
    if (!scalar->length) return true;
    char first = *scalar->as.text;
    char letter = (char)(first | 0x20);
    if (first <= '9') return first >= '+' && first != '/';
    if (scalar->length != 4) return scalar->length == 5 ? letter == 'f' : first == '~';
    return letter == 't' || (letter == 'n' && scalar->as.text[1] != 'a');
}

// ---- For those that build a document ----

// The runner counts the starts of the stream and of the document too.
enum { WF_MAX_NODES = LOCKSTEP_WORKFLOW_MAX_EVENTS - 2 };

// The runner refuses a collection that is one level too deep only after reading what follows it.
enum { WF_MAX_LEVELS = LOCKSTEP_WORKFLOW_MAX_DEPTH + 1 };

// Records a fault that names no place, unless there is one already. Returns false.
bool wf_document_stop(wf_document *self, const char *problem, wf_mark place);

bool wf_document_grow(wf_document *self, wf_mark place);

// Room for one more node, or NULL. There is always room for the WF_FAULT after it.
static inline wf_node *wf_document_add(wf_document *self, wf_mark place) {
    if (self->count + 1 >= self->capacity && !wf_document_grow(self, place)) return NULL;
    return &self->nodes[self->count++];
}

// The mark of `offset`, which is not before `from`.
wf_mark wf_mark_after(lockstep_text source, wf_mark from, size_t offset);

#endif
