// Writes the document out, changing the marks of line comments on the way.
#include "jsonnet/format/document.h"

typedef struct printer {
    jfmt *document;
    ls_buffer *out;
    bool may_be_shebang; // no line has ended yet, other than one that starts with #!
} printer;

static void print_spaces(printer *self, size_t count) {
    ls_buffer_append_repeated(self->out, ' ', count);
}

// Takes the line at `*at` without its line break, and moves past that.
static lockstep_text take_line(lockstep_text text, size_t *at) {
    const char *line_break = memchr(text.data + *at, '\n', text.length - *at);
    lockstep_text line =
        ls_text_slice(text, *at, line_break ? (size_t)(line_break - text.data) : text.length);
    *at += line.length + 1;
    return line;
}

// Returns the mark that the filler's comment should start with, and cuts its own off `comment`.
static const char *restyle(printer *self, lockstep_text *comment) {
    lockstep_jsonnet_comment_style style = self->document->options.comment_style;
    if (style == LOCKSTEP_JSONNET_COMMENTS_SLASH && self->may_be_shebang &&
        ls_text_starts_with(*comment, LS_TEXT("#!")))
        return "";
    self->may_be_shebang = false;
    bool to_hash = style == LOCKSTEP_JSONNET_COMMENTS_HASH;
    lockstep_text old = to_hash ? LS_TEXT("//") : LS_TEXT("#");
    if (style == LOCKSTEP_JSONNET_COMMENTS_LEAVE || !ls_text_starts_with(*comment, old)) return "";
    *comment = ls_text_slice(*comment, old.length, comment->length);
    return to_hash ? "#" : "//";
}

// Prints a line end or a paragraph, up to and with its last line break.
static void print_lines(printer *self, const jfmt_filler *filler, bool sealed, size_t indent) {
    lockstep_text comment = filler->comment;
    const char *mark = sealed ? "" : restyle(self, &comment);
    if (filler->comment.length) {
        if (filler->kind == JFMT_LINE_END) print_spaces(self, 2);
        ls_buffer_append_string(self->out, mark);
    }
    for (size_t at = 0; at < comment.length;) {
        bool is_first = !at;
        lockstep_text line = take_line(comment, &at);
        if (!is_first) ls_buffer_append_byte(self->out, '\n');
        if (!is_first && line.length) print_spaces(self, indent);
        ls_buffer_append_text(self->out, line);
    }
    ls_buffer_append_byte(self->out, '\n');
}

// Returns whether the token must keep apart from what was printed last.
__attribute__((noinline)) static bool print_gap(printer *self, const jfmt_part *token, bool apart) {
    size_t start = self->out->length, indent = 0;
    for (size_t i = 0; i < token->gap.count; i++) {
        const jfmt_filler *filler = &token->gap.fillers[i];
        if (filler->kind == JFMT_INLINE) {
            print_spaces(self, apart);
            ls_buffer_append_text(self->out, filler->comment);
        } else {
            print_lines(self, filler, token->flags & JFMT_SEALED, indent);
            if (token == self->document->end && i + 1 == token->gap.count) break;
            ls_buffer_append_repeated(self->out, '\n', filler->blanks);
            print_spaces(self, indent = filler->indent);
        }
        apart = filler->kind == JFMT_INLINE;
    }
    // A silent gap is printed and taken back, because its lines still count as having ended.
    if (token->flags & JFMT_SILENT) self->out->length = start;
    jfmt_step(self->document, 1 + (self->out->length - start) / 64);
    return apart;
}

// The blanks at the start of the line that follows byte `at`.
static lockstep_text indentation_after(const char *at) {
    while (*at == '\n') at++;
    size_t length = 0;
    while (at[length] == ' ' || at[length] == '\t') length++;
    return ls_text(at, length);
}

static void print_block_indent(printer *self, const jfmt_part *block, lockstep_text original, size_t extra) {
    if (block->block_is_placed)
        print_spaces(self, block->block_margin + extra);
    else
        ls_buffer_append_text(self->out, original);
}

// Carriage returns are dropped. The reference crashes on an empty block, which here keeps one line.
__attribute__((noinline)) static void print_text_block(printer *self, const jfmt_part *block) {
    lockstep_text value = block->literal->text, spelling = block->text;
    lockstep_text indent = indentation_after(memchr(spelling.data, '\n', spelling.length));
    ls_buffer_append_string(self->out, ls_text_ends_with(value, LS_TEXT("\n")) ? "|||\n" : "|||-\n");
    size_t at = 0;
    do {
        lockstep_text line = take_line(value, &at);
        if (line.length || !value.length)
            print_block_indent(self, block, indent, self->document->options.indent);
        for (const char *found; (found = memchr(line.data, '\r', line.length));) {
            ls_buffer_append(self->out, line.data, (size_t)(found - line.data));
            line = ls_text_slice(line, (size_t)(found - line.data) + 1, line.length);
        }
        ls_buffer_append_text(self->out, line);
        ls_buffer_append_byte(self->out, '\n');
    } while (at < value.length);
    print_block_indent(self, block, indentation_after(memrchr(spelling.data, '\n', spelling.length)), 0);
    ls_buffer_append_string(self->out, "|||");
}

static inline void print_token(printer *self, const jfmt_part *token) {
    bool apart = token->flags & (JFMT_APART | JFMT_PRINT_APART);
    if (token->gap.count) apart = print_gap(self, token, apart);
    if (apart && token->flags & JFMT_SEPARATE) ls_buffer_append_byte(self->out, ' ');
    if (token->kind == JFMT_STRING && token->literal->quoting == JAST_TEXT_BLOCK)
        print_text_block(self, token);
    else
        ls_buffer_append_text(self->out, token->text);
}

static void print(printer *self, jfmt_part *const *parts, size_t count) {
    for (size_t i = 0; i < count; i++) {
        if (!parts[i]) continue;
        if (jfmt_is_token(parts[i]))
            print_token(self, parts[i]);
        else
            print(self, parts[i]->parts, parts[i]->count);
    }
}

void jfmt_print(jfmt *self) {
    jfmt_end_line(self, &self->end->gap);
    printer state = {.document = self, .out = &self->out, .may_be_shebang = true};
    print(&state, (jfmt_part *[]){self->root, self->end}, 2);
    if (self->out.failed) jfmt_stop(self);
}
