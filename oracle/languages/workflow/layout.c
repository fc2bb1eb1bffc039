#include "layout.h"

#define BLANKS " \t\r\n"

typedef struct writer {
    lockstep_text source;
    ls_buffer out;
} writer;

static lockstep_text trimmed(lockstep_text text) {
    while (text.length && ls_is_one_of(text.data[text.length - 1], BLANKS)) text.length--;
    return text;
}

static lockstep_text written(const writer *self, const lockstep_workflow_node *node) {
    lockstep_workflow_place place = lockstep_workflow_node_place(node);
    return trimmed(ls_text_slice(self->source, place.start, place.end));
}

// What stands before a collection's first child: its anchor and tag, and a bracket, dash or question mark.
static lockstep_text opening(const writer *self, const lockstep_workflow_node *node) {
    const lockstep_workflow_node *first = lockstep_workflow_node_first_child(node);
    return ls_text_slice(self->source, lockstep_workflow_node_place(node).start,
                         lockstep_workflow_node_place(first).start);
}

static bool holds_one_of(lockstep_text text, const char *bytes) {
    for (size_t i = 0; i < text.length; i++)
        if (ls_is_one_of(text.data[i], bytes)) return true;
    return false;
}

static bool is_block(const writer *self, const lockstep_workflow_node *node) {
    return lockstep_workflow_node_first_child(node) && !holds_one_of(opening(self, node), "[{");
}

static bool fits_brackets(const writer *self, const lockstep_workflow_node *node) {
    if (lockstep_workflow_node_kind(node) != LOCKSTEP_WORKFLOW_SEQUENCE) return false;
    for (const lockstep_workflow_node *item = lockstep_workflow_node_first_child(node); item;
         item = lockstep_workflow_node_next_sibling(item)) {
        lockstep_text text = written(self, item);
        if (!text.length || is_block(self, item) || holds_one_of(text, "\r\n:,?[]{}")) return false;
    }
    return true;
}

static void start_line(writer *self, size_t indent) {
    ls_buffer_append_byte(&self->out, '\n');
    ls_buffer_append_repeated(&self->out, ' ', indent);
}

// Its later lines lose the indentation of the first of them that has any text, and get `indent`.
static void write_leaf(writer *self, lockstep_text text, size_t indent) {
    size_t margin = SIZE_MAX;
    for (size_t at = 0; at < text.length;) {
        char byte = text.data[at++];
        if (byte != '\n') {
            if (byte != '\r') ls_buffer_append_byte(&self->out, byte);
            continue;
        }
        size_t start = at;
        while (at < text.length && at - start < margin && text.data[at] == ' ') at++;
        bool is_empty = at == text.length || ls_is_one_of(text.data[at], "\r\n");
        if (margin == SIZE_MAX && !is_empty) margin = at - start;
        start_line(self, is_empty ? 0 : indent);
    }
}

static void write_block(writer *self, const lockstep_workflow_node *node, size_t indent);

// After a dash or a colon that is in the column `indent`, or belongs to a key that is.
static void write_value(writer *self, const lockstep_workflow_node *node, size_t indent, bool is_item) {
    if (!is_block(self, node)) {
        lockstep_text text = written(self, node);
        ls_buffer_append_string(&self->out, text.length ? " " : "");
        write_leaf(self, text, indent + 1);
        return;
    }
    lockstep_text properties = opening(self, node);
    bool is_sequence = lockstep_workflow_node_kind(node) == LOCKSTEP_WORKFLOW_SEQUENCE;
    const char *line_end =
        holds_one_of(properties, "&!") ? memchr(properties.data, '\n', properties.length) : NULL;
    if (line_end) ls_buffer_format(&self->out, " %.*s", (int)(line_end - properties.data), properties.data);
    if (fits_brackets(self, node)) {
        const char *before = " [";
        for (const lockstep_workflow_node *item = lockstep_workflow_node_first_child(node); item;
             item = lockstep_workflow_node_next_sibling(item), before = ",") {
            ls_buffer_append_string(&self->out, before);
            ls_buffer_append_text(&self->out, written(self, item));
        }
        ls_buffer_append_byte(&self->out, ']');
        return;
    }
    indent += is_item ? strlen("- ") : !is_sequence;
    if (is_item && !line_end) {
        ls_buffer_append_byte(&self->out, ' ');
    } else {
        start_line(self, indent);
    }
    write_block(self, node, indent);
}

static void write_block(writer *self, const lockstep_workflow_node *node, size_t indent) {
    bool is_sequence = lockstep_workflow_node_kind(node) == LOCKSTEP_WORKFLOW_SEQUENCE;
    for (const lockstep_workflow_node *child = lockstep_workflow_node_first_child(node); child;) {
        if (!is_sequence) {
            ls_buffer_append_text(&self->out, written(self, child));
            child = lockstep_workflow_node_next_sibling(child);
        }
        ls_buffer_append_byte(&self->out, is_sequence ? '-' : ':');
        if (child) write_value(self, child, indent, is_sequence);
        if ((child = lockstep_workflow_node_next_sibling(child))) start_line(self, indent);
    }
}

lockstep_text workflow_plainer(lockstep_workflow_engine *engine, lockstep_text source, ls_arena *arena) {
    const lockstep_workflow_node *root = NULL;
    if (lockstep_workflow_read_yaml(engine, source.data, source.length, &root) != LOCKSTEP_WORKFLOW_OK)
        return ls_text(NULL, 0);
    writer self = {source, harness_buffer()};
    if (is_block(&self, root)) {
        write_block(&self, root, 0);
        return arena_take(arena, &self.out);
    }
    lockstep_text text = trimmed(lockstep_workflow_node_text(root));
    bool is_bare = text.length && ls_is_one_of(source.data[0], "\"'|>") && !holds_one_of(text, "\n");
    return is_bare ? ls_arena_text(arena, text) : ls_text(NULL, 0);
}
