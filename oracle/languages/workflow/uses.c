#include "uses.h"

#include <lockstep/workflow.h>

// Whether `test` holds for the YAML of `source`, or `otherwise` if that cannot be read whole.
static bool yaml_has(lockstep_text source, bool (*test)(const lockstep_workflow_node *), bool otherwise) {
    lockstep_workflow_engine *engine = lockstep_workflow_engine_new(NULL);
    const lockstep_workflow_node *root = NULL;
    bool is_read = engine && lockstep_workflow_read_yaml(engine, source.data, source.length, &root) ==
                                 LOCKSTEP_WORKFLOW_OK;
    bool has = is_read ? test(root) : otherwise;
    lockstep_workflow_engine_free(engine);
    return has;
}

static bool any_text(const lockstep_workflow_node *node, bool (*test)(lockstep_text)) {
    for (const lockstep_workflow_node *child = lockstep_workflow_node_first_child(node); child;
         child = lockstep_workflow_node_next_sibling(child))
        if (any_text(child, test)) return true;
    return node && test(lockstep_workflow_node_text(node));
}

static bool has_opener(lockstep_text text) {
    return ls_text_holds(text, LS_TEXT("${{"));
}

static bool has_computed_matrix(const lockstep_workflow_node *root) {
    for (const lockstep_workflow_node *job =
             lockstep_workflow_node_first_child(lockstep_workflow_node_get(root, "jobs"));
         job; job = lockstep_workflow_node_next_sibling(job))
        if (any_text(lockstep_workflow_node_get(lockstep_workflow_node_get(job, "strategy"), "matrix"),
                     has_opener))
            return true;
    return false;
}

bool workflow_uses_feature(const request *asked, lockstep_text feature) {
    if (ls_text_is(feature, "calls")) return asked->file_count > 0;
    if (ls_text_is(feature, "status")) return ls_text_holds(asked->options, LS_TEXT("\"status\""));
    return ls_text_is(feature, "computed_matrix") && !ls_text_is(asked->op, "parse") &&
           yaml_has(asked->input, has_computed_matrix, false);
}

// `uses: ./PATH` names a file or folder, and through an alias any text can come to stand there.
static bool leads_outside(lockstep_text text) {
    bool is_local = ls_text_starts_with(text, LS_TEXT("./")) || ls_text_starts_with(text, LS_TEXT(".\\"));
    return is_local && (ls_text_holds(text, LS_TEXT("..")) || ls_text_starts_with(text, LS_TEXT(".//")));
}

static bool has_outside_path(const lockstep_workflow_node *root) {
    return any_text(root, leads_outside);
}

// Another reader may get further in a file than ours.
static bool may_lead_outside(lockstep_text source) {
    bool looks_so = ls_text_holds(source, LS_TEXT("..")) || ls_text_holds(source, LS_TEXT("//")) ||
                    ls_text_holds(source, LS_TEXT("\\"));
    return looks_so && yaml_has(source, has_outside_path, ls_text_holds(source, LS_TEXT("uses")));
}

file_use workflow_file_use(const request *asked) {
    bool is_outside = may_lead_outside(asked->input);
    for (size_t i = 0; i < asked->file_count; i++) is_outside |= may_lead_outside(asked->files[i].text);
    return is_outside ? USES_OUTSIDE_FILES : USES_OWN_FILES;
}
