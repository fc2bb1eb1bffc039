#include "uses.h"

#include "template/tree.h"

// `source` is the name of the file that holds the tag.
typedef bool tag_test(const tpl_tag *tag, const char *source, const request *asked);

static bool source_has_tag(lockstep_template_engine *engine, const request_file *source, const request *asked,
                           tag_test *test) {
    lockstep_template *parsed = NULL;
    bool has = false;
    if (lockstep_template_parse(engine, LS_TEXT(""), source->text, &parsed))
        for (const tpl_tag *tag = parsed->tags; tag->kind != TAG_END && !has; tag++)
            has = test(tag, source->name, asked);
    lockstep_template_free(parsed);
    return has;
}

// A source that does not parse has no tags: nothing of it runs.
static bool has_tag(const request *asked, tag_test *test) {
    lockstep_template_engine *engine = lockstep_template_engine_new(NULL);
    bool has = !engine || source_has_tag(engine, &(request_file){"", asked->input}, asked, test);
    for (size_t i = 0; i < asked->file_count && !has; i++)
        has = source_has_tag(engine, &asked->files[i], asked, test);
    lockstep_template_engine_free(engine);
    return has;
}

static bool is_include(const tpl_tag *tag, const char *source, const request *asked) {
    (void)source, (void)asked;
    return tag->kind == TAG_INCLUDE;
}

static bool is_block(const tpl_tag *tag, const char *source, const request *asked) {
    (void)source, (void)asked;
    return tag->kind == TAG_BLOCK;
}

bool template_uses_feature(const request *asked, lockstep_text feature) {
    if (ls_text_is(feature, "include")) return has_tag(asked, is_include);
    return ls_text_is(feature, "block") && has_tag(asked, is_block);
}

// The language keeps every path below the root, but the command may not: only a file beside or below the
// tag's own is safe.
static bool names_outside_file(const tpl_tag *tag, const char *source, const request *asked) {
    if (!tag->path.data) return false;
    const char *slash = strrchr(source, '/');
    ls_buffer name = harness_buffer();
    ls_buffer_append(&name, source, slash ? (size_t)(slash + 1 - source) : 0);
    ls_buffer_append_text(&name, tag->path);
    bool is_own = request_find_file(asked, ls_buffer_text(&name)) != NULL;
    ls_buffer_free(&name);
    return !is_own || ls_text_starts_with(tag->path, LS_TEXT("/"));
}

file_use template_file_use(const request *asked) {
    if (asked->op.length) return USES_OWN_FILES;
    // A block's definition may name a file too.
    const request_file *definitions = request_find_file(asked, LS_TEXT("define.json"));
    bool defines_outside = definitions && (ls_text_holds(definitions->text, LS_TEXT("../")) ||
                                           ls_text_holds(definitions->text, LS_TEXT("\"/")));
    return defines_outside || has_tag(asked, names_outside_file) ? USES_OUTSIDE_FILES : USES_OWN_FILES;
}
