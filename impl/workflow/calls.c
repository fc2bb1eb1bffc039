// Reusable workflows: finding them, and checking each against the job that calls it.
#include "collation.h"
#include "fit.h"
#include "load.h"

// ---- Inputs and secrets ----

// What a call passes, by name. Each name's number is its value's distance from the mapping.
static bool index_arguments(wf_names *index, wf_engine *engine, const wf_node *given) {
    wf_names_init(index, &engine->arena);
    if (!given) return true;
    WF_EACH_KEY (name, given) {
        uint32_t *distance = wf_names_entry(index, wf_text(name));
        if (!distance) return false;
        *distance = (uint32_t)(name + 1 - given);
    }
    return true;
}

// `declaration` is an input's, or a secret's, which has no type. Anything is a string.
static bool check_type(wf_engine *engine, const wf_node *value, const wf_node *declaration) {
    const wf_node *type = wf_get(declaration, "type");
    if (!value || !wf_is_literal(value) || !type || wf_is_string(type, "string")) return true;
    wf_node copy = *value;
    return wf_fit_literal(engine, &copy, &wf_rules[wf_is_string(type, "number") ? RULE_NUMBER : RULE_BOOLEAN],
                          &engine->arena);
}

typedef struct wording {
    const char *missing, *undeclared;
} wording;

static bool check_arguments(wf_engine *engine, const wf_node *declared, const wf_node *given,
                            const wf_call *call, wording says) {
    wf_names unmatched;
    if (!index_arguments(&unmatched, engine, given)) return false;
    for (const wf_node *name = lockstep_workflow_node_first_child(declared); name && !wf_is_end(name);
         name += 1 + name[1].size) {
        const wf_node *declaration = name + 1;
        const wf_node *required = wf_get(declaration, "required");
        uint32_t *distance = wf_names_entry(&unmatched, wf_text(name));
        if (!distance || !check_type(engine, wf_get(declaration, "default"), declaration)) return false;
        if (*distance && !check_type(engine, given + *distance, declaration)) return false;
        if (!*distance && required && required->as.boolean)
            return WF_FAIL(engine, WF_AT_NODE, call->uses, says.missing, wf_text(name));
        *distance = 0;
    }
    if (!given) return true;
    WF_EACH_KEY (name, given) {
        const uint32_t *distance = wf_names_entry(&unmatched, wf_text(name));
        if (!distance) return false;
        if (*distance) return WF_FAIL(engine, WF_AT_NODE, name + 1, says.undeclared, wf_text(name));
    }
    return true;
}

static bool fail_event(wf_engine *engine, const wf_node *event) {
    static const char what[] = "Reference workflow on value %";
    static const char what_type[] =
        "Reference workflow on value GitHub.Actions.WorkflowParser.ObjectTemplating.Tokens.%";
    if (wf_is_collection(event))
        return wf_fail_kind(engine, event, what_type, ls_text_of(wf_token_name(event->kind)),
                            LOCKSTEP_WORKFLOW_STRING);
    wf_node shown = *event;
    return wf_make_string(&shown, &engine->arena) &&
           wf_fail_kind(engine, event, what, wf_text(&shown), LOCKSTEP_WORKFLOW_STRING);
}

bool wf_check_trigger(wf_engine *engine, const wf_node *on, const wf_call *call) {
    const wf_node *trigger = wf_is_string(on, "workflow_call") ? on : wf_get(on, "workflow_call");
    if (on->kind == LOCKSTEP_WORKFLOW_SEQUENCE) {
        WF_EACH_ITEM (event, on) {
            if (event->kind != LOCKSTEP_WORKFLOW_STRING) return fail_event(engine, event);
            if (!wf_is_string(event, "workflow_call")) continue;
            trigger = event;
            break;
        }
    }
    if (!trigger)
        return wf_fail(engine, WF_AT_NODE, on,
                       "workflow_call key is not defined in the referenced workflow.");
    const wf_node *secrets = wf_get(call->job->body, "secrets");
    return check_arguments(engine, wf_get(trigger, "inputs"), wf_get(call->job->body, "with"), call,
                           (wording){"Input % is required, but not provided while calling.",
                                     "Invalid input, % is not defined in the referenced workflow."}) &&
           ((secrets && wf_is_string(secrets, "inherit")) ||
            check_arguments(engine, wf_get(trigger, "secrets"), secrets, call,
                            (wording){"Secret % is required, but not provided while calling.",
                                      "Invalid secret, % is not defined in the referenced workflow."}));
}

// ---- Permissions ----

typedef enum access { NO_ACCESS, READ, WRITE } access;

static const char *const access_names[] = {"none", "read", "write"};

// Without `permissions`, a token may do all but ask for an id token.
static access access_to(const wf_field *scope, const wf_node *permissions) {
    if (permissions && wf_is_collection(permissions)) {
        const wf_node *level = wf_get(permissions, scope->name.data);
        if (!level || wf_is_string(level, "none")) return NO_ACCESS;
        return wf_is_string(level, "read") ? READ : WRITE;
    }
    if (!permissions && scope->rule == RULE_WRITE_ACCESS) return NO_ACCESS;
    return scope->rule == RULE_READ_ACCESS || (permissions && wf_is_string(permissions, "read-all")) ? READ
                                                                                                     : WRITE;
}

// Lists the scopes in which the call allows too little, with the access that `shown` gives to each.
static lockstep_text list_excess(ls_buffer *list, const wf_node *requested, const wf_call *call,
                                 const wf_node *shown) {
    const wf_rule *rule = &wf_rules[RULE_PERMISSIONS];
    for (const wf_field *scope = rule->fields; scope < rule->fields + rule->field_count; scope++) {
        if (access_to(scope, requested) <= access_to(scope, call->permissions)) continue;
        ls_buffer_format(list, "%s%s: %s", list->length ? ", " : "", scope->name.data,
                         access_names[access_to(scope, shown)]);
    }
    return ls_buffer_text(list);
}

bool wf_check_permissions(wf_engine *engine, const wf_node *requested, const wf_node *id,
                          const wf_call *call) {
    char storage[2][512]; // enough for every scope
    ls_buffer lists[] = {ls_buffer_over(NULL, storage[0], sizeof storage[0]),
                         ls_buffer_over(NULL, storage[1], sizeof storage[1])};
    lockstep_text asked = list_excess(&lists[0], requested, call, requested);
    if (!asked.length) return true;
    // The runner names a local file with its commit.

    return WF_FAIL(
        engine, WF_AT_NODE, call->job->id,
        id ? "Error calling workflow '%%%'. The nested job '%' is requesting '%', but is only allowed '%'."
           : "Error calling workflow '%%%'. The workflow% is requesting '%', but is only allowed '%'.",
        ls_text_of(call->is_local ? "./" : ""), call->name, ls_text_of(call->is_local ? "@HEAD" : ""),
        id ? wf_text(id) : LS_TEXT(""), asked, list_excess(&lists[1], requested, call, call->permissions));
}

// ---- Files ----

// The two ends of a name of the form OWNER/REPOSITORY/PATH@REF, with their slash and their @.
static bool split_remote(lockstep_text name, lockstep_text *repository, lockstep_text *ref) {
    size_t first = ls_text_find(name, 0, LS_TEXT("/"));
    if (first == 0 || first == name.length) return false;
    size_t second = ls_text_find(name, first + 1, LS_TEXT("/"));
    size_t sign = name.length - 1;
    while (sign > second && name.data[sign] != '@') sign--;
    if (second == first + 1 || sign <= second) return false;
    *repository = ls_text_slice(name, 0, second + 1);
    *ref = ls_text_slice(name, sign, name.length);
    return true;
}

// `./PATH` lies in the caller's repository, at the caller's ref.
static bool name_file(wf_load *self, wf_call *call) {
    lockstep_text path = call->name = wf_text(call->uses);
    if (!wf_collated_starts_with(path, LS_TEXT("./"))) return true;
    // The runner drops two characters, even if ignored ones made the prefix longer.
    for (size_t i = 0; i < 2; i++)
        path = ls_text_slice(path, ls_utf8_decode(path.data, path.length).length, path.length);
    call->name = path;
    lockstep_text repository = {0};
    lockstep_text ref = {0};
    call->is_local = call->uses->file == 0 ||
                     !split_remote(self->workflow->files[call->uses->file].name, &repository, &ref);
    if (call->is_local) return true;
    ls_buffer *name = &self->engine->text;
    ls_buffer_clear(name);
    ls_buffer_append_text(name, repository);
    ls_buffer_append_text(name, path);
    ls_buffer_append_text(name, ref);
    call->name = ls_arena_text(&self->engine->arena, ls_buffer_text(name));
    return call->name.data && !name->failed && ls_meter_step(&self->engine->meter, name->length);
}

// `*root` stays NULL if the embedder leaves the call unchecked. A file that is called again is not read
// again, but the runner counts its memory again.
static bool read_called(wf_load *self, const wf_call *call, const wf_node **root) {
    wf_engine *engine = self->engine;
    lockstep_workflow *workflow = self->workflow;
    const wf_file *file = workflow->files;
    for (; file < workflow->files + workflow->file_count; file++) {
        if (!wf_step(engine, call->name.length)) return false;
        if (lockstep_fold_equal(file->name.data, file->name.length, call->name.data, call->name.length))
            return wf_charge(engine, file->memory, WF_IN_FILE, *root = file->root);
    }
    lockstep_text name = ls_arena_text(&engine->arena, call->name);
    lockstep_text text = LS_TEXT("");
    if (!name.data) return false;
    bool is_found = self->source->read(self->source->read_data, name, &text);
    if (is_found && !text.data) return true;
    if (workflow->file_count == LOCKSTEP_WORKFLOW_MAX_FILES)
        return wf_fail(engine, WF_NOWHERE, call->uses, "The maximum file count of 51 has been exceeded");
    if (!is_found) return WF_FAIL(engine, WF_NOWHERE, call->uses, "%: File not found", name);
    if (!wf_add_file(self, name) || !wf_read_file(self, text)) return false;
    *root = file->root;
    return true;
}

static bool load_call(wf_load *self, const wf_call *call, size_t depth) {
    wf_engine *engine = self->engine;
    if (depth > LOCKSTEP_WORKFLOW_MAX_CALL_DEPTH)
        return wf_fail(engine, WF_NOWHERE, call->uses, "Nested reusable workflow depth exceeded 9.");
    wf_jobs jobs = {0};
    const wf_node *root = NULL;
    bool is_read = read_called(self, call, &root);
    if (is_read && !root) return true;
    if (!is_read || !wf_check_workflow(self, root, call, &jobs)) {
        // Those checks that name no place are exceptions in the runner, which pass its caller by.
        if (!is_read || engine->error_form != WF_NOWHERE) wf_blame_call(engine, call->uses);
        return false;
    }
    call->job->called = root;
    call->job->called_jobs = jobs.items;
    call->job->called_job_count = jobs.count;
    const wf_node *permissions = wf_get(root, "permissions");
    return wf_load_calls(self, jobs, permissions ? permissions : call->permissions, depth + 1);
}

bool wf_load_calls(wf_load *self, wf_jobs jobs, const wf_node *permissions, size_t depth) {
    for (lockstep_workflow_job *job = jobs.items; job < jobs.items + jobs.count; job++) {
        const wf_node *own = wf_get(job->body, "permissions");
        wf_call call = {job, wf_get(job->body, "uses"), .permissions = own ? own : permissions};
        if (call.uses && !(name_file(self, &call) && load_call(self, &call, depth))) return false;
    }
    return true;
}
