// The five runs that a template case asks of an implementation: their requests, the files that hold their
// expected answers, and how an answer is judged (CNF-6 to CNF-8, CNF-17, CNF-18).
#ifndef LOCKSTEP_LANGUAGES_TEMPLATE_CONFORM_CHECK_H
#define LOCKSTEP_LANGUAGES_TEMPLATE_CONFORM_CHECK_H

#include "model/language.h"

#define ENTRY_FILE "input.tpl"
#define HTML_FILE "expected.html"
#define ERROR_FILE "expected.error.json"
#define AST_FILE "expected.ast.json"
#define TOKENS_FILE "expected.tokens.json"
#define FORMAT_FILE "expected.format.json"

typedef enum check_kind {
    CHECK_RENDER,
    CHECK_PARSE,
    CHECK_TOKENS,
    CHECK_INDENT,
    CHECK_KEEP,
    CHECK_COUNT
} check_kind;

// As it is typed after a command, such as "format --indent none".
const char *check_name(check_kind self);

// `files` with the op and options of one run. `delimiters` is NULL for the default.
request check_request(check_kind self, const request *files, const char *delimiters, ls_arena *arena);

// Reads an error object of the contract into `out`. Returns NULL, or what is wrong.
const char *check_read_error(const cJSON *object, bool is_format, ls_arena *arena, answer *out);

// The expected file that holds the answer to `self`, and what it holds. `answers` is indexed by check,
// because both format runs share a file. `text->data` is NULL if the answer has no place in a case.
const char *check_expected_file(check_kind self, const answer *answers, ls_arena *arena, lockstep_text *text);

// These return NULL for a match, or else the first difference in words.
const char *check_judge(check_kind self, const answer *expected, const answer *given, ls_arena *arena);
const char *json_difference(const cJSON *expected, const cJSON *given, ls_arena *arena);

// An answer in a few words.
const char *check_describe(const answer *given, ls_arena *arena);

#endif
