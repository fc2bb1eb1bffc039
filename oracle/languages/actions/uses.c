#include "uses.h"

#include <lockstep/expr.h>

// A text that the runner rejects too uses no feature, and is still compared.
static bool json_uses(lockstep_text text, lockstep_text feature) {
    if (!ls_text_is(feature, "lenient") &&
        !(ls_text_is(feature, "constructors") && ls_text_holds(text, LS_TEXT("new"))))
        return false;
    cJSON *strict = json_parse_strictly(text);
    cJSON_Delete(strict);
    if (strict) return false;
    ls_arena arena = ls_arena_make(NULL);
    lockstep_value value;
    bool is_read =
        lockstep_fromjson(&arena, text.data, text.length, NULL, &value, NULL) == LOCKSTEP_FROMJSON_OK;
    ls_arena_free(&arena);
    return is_read;
}

bool actions_json_uses_feature(const request *asked, lockstep_text feature) {
    return json_uses(asked->input, feature);
}

static bool calls_one_of(const lockstep_expr_node *call, const char *names) {
    lockstep_text called = lockstep_expr_node_name(call);
    for (lockstep_text name; words_next(&names, &name);)
        if (lockstep_fold_equal(called.data, called.length, name.data, name.length)) return true;
    return false;
}

static bool call_uses(const lockstep_expr_node *call, lockstep_text feature) {
    if (ls_text_is(feature, "functions")) return true;
    if (ls_text_is(feature, "case")) return calls_one_of(call, "case");
    if (ls_text_is(feature, "job_functions"))
        return calls_one_of(call, "success,failure,cancelled,always,hashFiles");
    const lockstep_expr_node *argument = lockstep_expr_node_first_child(call);
    const lockstep_value *text = argument ? lockstep_expr_node_value(argument) : NULL;
    return text && text->kind == LOCKSTEP_KIND_STRING && calls_one_of(call, "fromJSON") &&
           json_uses(ls_text(text->as.string, text->length), feature);
}

// The parser bounds the depth.
static bool node_uses(const lockstep_expr_node *node, lockstep_text feature) {
    lockstep_expr_node_kind kind = lockstep_expr_node_get_kind(node);
    if (kind == LOCKSTEP_EXPR_WILDCARD) return ls_text_is(feature, "filters");
    if (kind == LOCKSTEP_EXPR_CALL && call_uses(node, feature)) return true;
    for (const lockstep_expr_node *child = lockstep_expr_node_first_child(node); child;
         child = lockstep_expr_node_next_sibling(child))
        if (node_uses(child, feature)) return true;
    return false;
}

bool actions_expr_uses_feature(const request *asked, lockstep_text feature) {
    lockstep_expr_engine *engine = lockstep_expr_engine_new(NULL);
    lockstep_expr_tree *tree = NULL;
    bool parses = engine && lockstep_expr_parse(engine, NULL, asked->input.data, asked->input.length,
                                                &tree) == LOCKSTEP_EXPR_OK;
    bool uses = parses && lockstep_expr_tree_root(tree) && node_uses(lockstep_expr_tree_root(tree), feature);
    lockstep_expr_tree_free(tree);
    lockstep_expr_engine_free(engine);
    return uses;
}
