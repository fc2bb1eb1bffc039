#include "file_use.h"

#include "jsonnet/syntax/lexer.h"

#include <lockstep/jsonnet.h>

#include <stdlib.h>

typedef struct survey {
    const request *asked;
    bool *is_code;                   // for each file: whether it is imported as code
    LIST(const request_file *) code; // those files, in the order met
    file_use use;
} survey;

// The case's file that the token names, or NULL.
static const request_file *file_named(const survey *self, const jast_token *token, lockstep_text source) {
    if (token->kind != JAST_TOKEN_STRING) return NULL;
    lockstep_text literal = ls_text_slice(source, token->range.begin, token->range.end);
    if (token->plain) return request_find_file(self->asked, ls_text_slice(literal, 1, literal.length - 1));
    lockstep_jsonnet *parser = lockstep_jsonnet_new(NULL);
    const lockstep_jsonnet_result *parsed =
        parser ? lockstep_jsonnet_parse(parser, LS_TEXT(""), literal, LOCKSTEP_JSONNET_RAW) : NULL;
    const request_file *file = parsed && parsed->status == LOCKSTEP_JSONNET_OK
                                   ? request_find_file(self->asked, parsed->tree->text)
                                   : NULL;
    lockstep_jsonnet_delete(parser);
    return file;
}

// A command looks for an import beside the importing file, so from a subfolder a name means another file.
static void survey_source(survey *self, lockstep_text source, bool is_in_subfolder) {
    if (self->use == USES_OWN_FILES && ls_text_holds(source, LS_TEXT("thisFile"))) self->use = USES_OWN_NAME;
    if (!ls_text_holds(source, LS_TEXT("import"))) return;
    jast_lexer lexer;
    size_t read = 0;
    for (jast_lexer_start(&lexer, source, true); lexer.token.kind > JAST_TOKEN_INVALID;) {
        jast_token_kind keyword = lexer.token.kind;
        read = lexer.token.range.end;
        jast_lexer_advance(&lexer);
        if (keyword != JAST_TOKEN_IMPORT && keyword != JAST_TOKEN_IMPORTSTR &&
            keyword != JAST_TOKEN_IMPORTBIN)
            continue;
        const request_file *file = file_named(self, &lexer.token, source);
        if (!file || is_in_subfolder) {
            self->use = USES_OUTSIDE_FILES;
        } else if (keyword == JAST_TOKEN_IMPORT && !self->is_code[file - self->asked->files]) {
            self->is_code[file - self->asked->files] = true;
            *LIST_ADD(&self->code) = file;
        }
    }
    // A more lenient lexer reads on.
    if (lexer.token.kind == JAST_TOKEN_INVALID &&
        ls_text_holds(ls_text_slice(source, read, source.length), LS_TEXT("import")))
        self->use = USES_OUTSIDE_FILES;
}

file_use jsonnet_file_use(const request *asked) {
    if (ls_text_is(asked->op, "format")) return USES_OWN_FILES;
    survey self = {asked, harness_allocate(asked->file_count + 1, sizeof(bool)), .use = USES_OWN_FILES};
    survey_source(&self, asked->input, false);
    for (size_t i = 0; i < self.code.count; i++)
        survey_source(&self, self.code.items[i]->text, strchr(self.code.items[i]->name, '/'));
    free(self.is_code);
    free((void *)self.code.items);
    // The linter runs nothing, so it cannot see a name.
    return asked->op.length && self.use == USES_OWN_NAME ? USES_OWN_FILES : self.use;
}
