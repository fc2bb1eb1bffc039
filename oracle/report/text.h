// Users' text in a page, XML, Markdown or a shell command, where it must stay text. Controls, invisible
// characters and invalid bytes are spelled out, as on the terminal.
#ifndef LOCKSTEP_REPORT_TEXT_H
#define LOCKSTEP_REPORT_TEXT_H

#include "model/memory.h"

// Whether it is one line in which nothing needs spelling out, not even for a CI log.
bool text_is_visible(lockstep_text text);

// For element content and quoted attributes of HTML and XML: on one line, and with its lines.
void text_append_markup(ls_buffer *out, const char *string);
void text_append_markup_lines(ls_buffer *out, lockstep_text text);

// For a page's <pre>, where what is spelled out is set apart from text that looks the same.
void text_append_annotated(ls_buffer *out, lockstep_text text);

// GitHub's Markdown: code within a line or a table cell, and a fenced block.
void text_append_code_span(ls_buffer *out, const char *string);
void text_append_code_block(ls_buffer *out, const char *info, lockstep_text text);

// A finding's title, whose code is between backticks: as HTML, and as a line of Markdown outside a table.
void text_append_title_markup(ls_buffer *out, const char *title);
void text_append_title_markdown(ls_buffer *out, const char *title);

// For a POSIX shell, in visible characters on one line: a word, and a command that prints exactly `text`.
void text_append_shell_word(ls_buffer *out, lockstep_text text);
void text_append_printf(ls_buffer *out, lockstep_text text);

#endif
