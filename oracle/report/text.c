#include "report/text.h"

#include "base/display.h"
#include "base/utf8.h"
#include "model/log_commands.h"

// One character, and how it is shown.
typedef struct character {
    lockstep_text bytes, shown;
    bool is_visible;
    char storage[16];
} character;

// Moves the first character of `text` to `out`. False at the end.
static bool take_character(lockstep_text *text, character *out) {
    if (text->length == 0) return false;
    out->bytes = ls_text(text->data, ls_utf8_decode(text->data, text->length).length);
    *text = ls_text_slice(*text, out->bytes.length, text->length);
    ls_buffer shown = ls_buffer_over(&harness_meter, out->storage, sizeof out->storage);
    ls_display_append(&shown, out->bytes);
    out->shown = ls_buffer_text(&shown);
    out->is_visible = ls_text_equal(out->shown, out->bytes);
    return true;
}

static bool is_layout(const character *self) {
    return self->bytes.data[0] == '\n' || self->bytes.data[0] == '\t';
}

static bool is_made_of(lockstep_text text, const char *others) {
    for (size_t i = 0; i < text.length; i++)
        if (!ls_is_alphanumeric(text.data[i]) && !ls_is_one_of(text.data[i], others)) return false;
    return text.length > 0;
}

bool text_is_visible(lockstep_text text) {
    for (size_t at = 0; at < text.length; at++)
        if (text.data[at] == '[' && log_command_is_at(text, at)) return false;
    for (character next; take_character(&text, &next);)
        if (!next.is_visible) return false;
    return true;
}

static void append_escaped(ls_buffer *out, lockstep_text text) {
    static const char special[] = "&<>\"'";
    static const char *const entities[] = {"&amp;", "&lt;", "&gt;", "&quot;", "&#39;"};
    for (size_t i = 0; i < text.length; i++) {
        const char *found = memchr(special, text.data[i], LS_COUNT(entities));
        ls_buffer_append_text(out, found ? ls_text_of(entities[found - special]) : ls_text(text.data + i, 1));
    }
}

void text_append_markup(ls_buffer *out, const char *string) {
    lockstep_text text = ls_text_of(string);
    for (character next; take_character(&text, &next);) append_escaped(out, next.shown);
}

void text_append_markup_lines(ls_buffer *out, lockstep_text text) {
    for (character next; take_character(&text, &next);)
        append_escaped(out, is_layout(&next) ? next.bytes : next.shown);
}

void text_append_annotated(ls_buffer *out, lockstep_text text) {
    for (character next; take_character(&text, &next);) {
        if (next.is_visible) {
            append_escaped(out, next.bytes);
        } else if (is_layout(&next)) {
            ls_buffer_append_string(out, next.bytes.data[0] == '\n' ? "<i class=\"lf\"></i>\n"
                                                                    : "<i class=\"tab\">\t</i>");
        } else {
            ls_buffer_append_string(out, "<i class=\"spelled\">");
            append_escaped(out, next.shown);
            ls_buffer_append_string(out, "</i>");
        }
    }
}

// Markdown takes an entity for text, whatever it stands for.
static void append_with_entities(ls_buffer *out, lockstep_text text, const char *harmless) {
    for (character next; take_character(&text, &next);) {
        for (size_t i = 0; i < next.shown.length; i++) {
            unsigned char byte = (unsigned char)next.shown.data[i];
            bool is_plain = byte >= 0x80 || is_made_of(ls_text(next.shown.data + i, 1), harmless);
            ls_buffer_format(out, is_plain ? "%c" : "&#%d;", byte);
        }
    }
}

static void append_code_element(ls_buffer *out, lockstep_text text) {
    ls_buffer_append_string(out, "<code>");
    append_with_entities(out, text, " ");
    ls_buffer_append_string(out, "</code>");
}

// Backticks cannot protect a | in a table, so anything unusual becomes entities.
void text_append_code_span(ls_buffer *out, const char *string) {
    if (is_made_of(ls_text_of(string), " +,-./:=_'")) {
        ls_buffer_format(out, "`%s`", string);
    } else {
        append_code_element(out, ls_text_of(string));
    }
}

// Moves what stands before the next backtick to `piece`. False at the end.
static bool take_piece(const char **rest, lockstep_text *piece) {
    if (!**rest) return false;
    *piece = ls_text(*rest, strcspn(*rest, "`"));
    *rest += piece->length + ((*rest)[piece->length] != '\0');
    return true;
}

// Backticks in the user's code cannot be told from those around it, so then they all stay text.
static bool has_plain_code(const char *title) {
    size_t count = 0;
    for (const char *at = title; (at = strchr(at, '`')); at++) count++;
    return count % 2 == 0 && !strstr(title, "``");
}

void text_append_title_markup(ls_buffer *out, const char *title) {
    if (!has_plain_code(title)) {
        text_append_markup(out, title);
        return;
    }
    bool is_code = false;
    for (lockstep_text piece; take_piece(&title, &piece); is_code = !is_code) {
        ls_buffer_append_string(out, is_code ? "<code>" : "");
        for (character next; take_character(&piece, &next);) append_escaped(out, next.shown);
        ls_buffer_append_string(out, is_code ? "</code>" : "");
    }
}

void text_append_title_markdown(ls_buffer *out, const char *title) {
    static const char harmless[] = " ,-'";
    if (!has_plain_code(title)) {
        append_with_entities(out, ls_text_of(title), harmless);
        return;
    }
    bool is_code = false;
    for (lockstep_text piece; take_piece(&title, &piece); is_code = !is_code) {
        if (!is_code) {
            append_with_entities(out, piece, harmless);
        } else if (text_is_visible(piece)) {
            ls_buffer_format(out, "`%.*s`", LS_PRINTF_TEXT(piece));
        } else {
            append_code_element(out, piece);
        }
    }
}

void text_append_code_block(ls_buffer *out, const char *info, lockstep_text text) {
    size_t fence = 3;
    for (size_t i = 0, run = 0; i < text.length; i++) {
        run = text.data[i] == '`' ? run + 1 : 0;
        if (run >= fence) fence = run + 1;
    }
    ls_buffer_append_repeated(out, '`', fence);
    ls_buffer_format(out, "%s\n", info);
    ls_display_append_lines(out, text);
    if (text.length && !ls_text_ends_with(text, LS_TEXT("\n"))) ls_buffer_append_byte(out, '\n');
    ls_buffer_append_repeated(out, '`', fence);
    ls_buffer_append_byte(out, '\n');
}

void text_append_printf(ls_buffer *out, lockstep_text text) {
    ls_buffer_append_string(out, "printf '");
    const lockstep_text whole = text;
    for (character next; take_character(&text, &next);) {
        char first = next.bytes.data[0];
        if (first == '%' || first == '\\') {
            ls_buffer_append_repeated(out, first, 2);
        } else if (is_layout(&next)) {
            ls_buffer_append_text(out, next.shown);
        } else if (first == '\'') {
            ls_buffer_append_string(out, "'\\''");
        } else if (next.is_visible && !log_command_is_at(whole, (size_t)(next.bytes.data - whole.data)) &&
                   (first != '-' || next.bytes.data != whole.data)) { // a leading - is an option
            ls_buffer_append_text(out, next.bytes);
        } else {
            for (size_t i = 0; i < next.bytes.length; i++)
                ls_buffer_format(out, "\\%03o", (unsigned char)next.bytes.data[i]);
        }
    }
    ls_buffer_append_byte(out, '\'');
}

static bool holds_any(lockstep_text text, const char *bytes) {
    for (; *bytes; bytes++)
        if (text.length && memchr(text.data, *bytes, text.length)) return true;
    return false;
}

void text_append_shell_word(ls_buffer *out, lockstep_text text) {
    if (is_made_of(text, "+,-./:_")) {
        ls_buffer_append_text(out, text);
    } else if (text_is_visible(text) && holds_any(text, "'") && !holds_any(text, "\"$`\\!")) {
        ls_buffer_format(out, "\"%.*s\"", LS_PRINTF_TEXT(text));
    } else if (text_is_visible(text)) {
        ls_buffer_append_byte(out, '\'');
        for (size_t i = 0; i < text.length; i++)
            ls_buffer_append_text(out, text.data[i] == '\'' ? LS_TEXT("'\\''") : ls_text(text.data + i, 1));
        ls_buffer_append_byte(out, '\'');
    } else {
        ls_buffer_append_string(out, "\"$(");
        text_append_printf(out, text);
        ls_buffer_append_string(out, ")\"");
    }
}
