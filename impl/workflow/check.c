// What the rules cannot say of a workflow that has been read. Checks are made in the file's order, and
// those of a part that holds an expression are mostly left to the day that it is evaluated.
#include "collation.h"
#include "expression.h"
#include "ids.h"
#include "load.h"
#include "matrix.h"
#include "rules.h"

static const lockstep_text docker_scheme = LS_TEXT_INIT("docker://");

const char *wf_token_name(lockstep_workflow_kind kind) {
    static const char *const names[] = {
        "NullToken",     "BooleanToken", "NumberToken",          "StringToken",
        "SequenceToken", "MappingToken", "BasicExpressionToken", "InsertExpressionToken"};
    return names[kind];
}

bool wf_fail_kind(wf_engine *engine, const wf_node *node, const char *what, lockstep_text name,
                  lockstep_workflow_kind expected) {
    ls_buffer *format = &engine->text;
    ls_buffer_clear(format);
    ls_buffer_format(format,
                     "Unexpected type '%s' encountered while reading '%s'. The type '%s' was expected.",
                     wf_token_name(node->kind), what, wf_token_name(expected));
    return WF_FAIL(engine, WF_NOWHERE, node, ls_buffer_text(format).data, name);
}

// The rules let these mappings have expressions as keys, but the runner then stumbles on them.
static bool check_plain_key(wf_engine *engine, const wf_node *key, const char *what) {
    return wf_is_literal(key) || wf_fail_kind(engine, key, what, LS_TEXT(""), LOCKSTEP_WORKFLOW_STRING);
}

static bool check_mapping_or_null(wf_engine *engine, const wf_node *node, const char *what,
                                  lockstep_text name) {
    return !node || node->kind == LOCKSTEP_WORKFLOW_NULL || node->kind == LOCKSTEP_WORKFLOW_MAPPING ||
           wf_fail_kind(engine, node, what, name, LOCKSTEP_WORKFLOW_MAPPING);
}

static bool check_dispatch(wf_engine *engine, const wf_node *on) {
    const wf_node *dispatch = wf_get(on, "workflow_dispatch");
    const wf_node *inputs = wf_get(dispatch, "inputs");
    if (!check_mapping_or_null(engine, dispatch, "workflow on value workflow_dispatch", LS_TEXT("")) ||
        !check_mapping_or_null(engine, inputs, "on-workflow_dispatch-inputs", LS_TEXT("")))
        return false;
    if (!inputs || !wf_is_collection(inputs)) return true;
    WF_EACH_KEY (name, inputs)
        if (!check_mapping_or_null(engine, name + 1, "input %", wf_text(name))) return false;
    return true;
}

static bool check_concurrency(wf_engine *engine, const wf_node *concurrency) {
    enum { LONGEST_GROUP = 400 };
    const wf_node *group = concurrency;
    if (wf_is_collection(concurrency)) {
        WF_EACH_KEY (key, concurrency)
            if (!check_plain_key(engine, key, "concurrency key")) return false;
        group = wf_get(concurrency, "group");
    }
    return !wf_is_literal(group) || ls_utf8_utf16_length(wf_text(group)) <= LONGEST_GROUP ||
           wf_fail(engine, WF_AT_NODE, concurrency,
                   "Concurrency group name must be less than 400 characters");
}

// One that is written with braces was checked when it was read.
static bool check_condition(wf_engine *engine, const wf_node *condition) {
    if (!wf_is_literal(condition)) return true;
    const lockstep_expr_context *vocabulary = wf_vocabulary(engine, wf_rules[condition->rule].names);
    const expr_node *root = NULL;
    return vocabulary && wf_parse_expression(engine, wf_text(condition), vocabulary, NULL,
                                             (wf_problem){WF_AT_NODE, .node = condition}, &root);
}

// ---- Steps ----

static bool is_slash(char c) {
    return c == '/' || c == '\\';
}

// Whether `uses` is OWNER/REPOSITORY[/PATH]@REF. `*rest` is all from REPOSITORY up to the @.
static bool split_action(lockstep_text uses, lockstep_text *owner, lockstep_text *rest) {
    const char *sign = memchr(uses.data, '@', uses.length);
    const char *end = uses.data + uses.length;
    if (!sign || sign + 1 == end || memchr(sign + 1, '@', (size_t)(end - sign - 1))) return false;
    const char *start = uses.data;
    while (is_slash(*start)) start++;
    const char *at = start;
    while (at < sign && !is_slash(*at)) at++;
    *owner = ls_text(start, (size_t)(at - start));
    while (is_slash(*at)) at++;
    *rest = ls_text(at, (size_t)(sign - at));
    return at < sign;
}

static bool is_local_action(lockstep_text uses) {
    return wf_collated_starts_with(uses, LS_TEXT("./")) || wf_collated_starts_with(uses, LS_TEXT(".\\"));
}

static bool check_step(wf_engine *engine, const wf_node *step, wf_names *ids) {
    const wf_node *condition = NULL;
    const wf_node *uses = NULL;
    WF_EACH_KEY (key, step) {
        const wf_node *value = key + 1;
        if (value->rule == RULE_STEP_ID && !wf_check_id(engine, value, ids)) return false;
        if (value->rule == RULE_STEP_IF) condition = value;
        if (value->rule == RULE_STEP_USES) uses = value;
    }
    if (condition && !check_condition(engine, condition)) return false;
    lockstep_text parts[2];
    return !uses || split_action(wf_text(uses), &parts[0], &parts[1]) ||
           ls_text_starts_with(wf_text(uses), docker_scheme) || is_local_action(wf_text(uses)) ||
           WF_FAIL(engine, WF_AT_NODE, uses, "Expected format {org}/{repo}[/path]@ref. Actual '%'",
                   wf_text(uses));
}

// A step without an id is named after what it uses.
static void make_step_id(ls_buffer *id, const wf_node *uses) {
    lockstep_text text = uses ? wf_text(uses) : docker_scheme;
    lockstep_text parts[2];
    ls_buffer_clear(id);
    ls_buffer_append_string(id, "__");
    if (ls_text_equal(text, docker_scheme)) {
        ls_buffer_append_string(id, "run");
    } else if (ls_text_starts_with(text, docker_scheme)) {
        wf_append_to_id(id, ls_text_slice(text, docker_scheme.length, text.length));
    } else if (is_local_action(text)) {
        ls_buffer_append_string(id, "self");
    } else if (ls_text_starts_with(text, LS_TEXT("$/"))) {
        ls_buffer_append_string(id, "selfRepository");
    } else if (split_action(text, &parts[0], &parts[1])) {
        size_t length = 0;
        while (length < parts[1].length && !is_slash(parts[1].data[length])) length++;
        wf_append_to_id(id, parts[0]);
        ls_buffer_append_byte(id, '_');
        wf_append_to_id(id, ls_text_slice(parts[1], 0, length));
    }
}

static bool check_steps(wf_engine *engine, const wf_node *steps) {
    wf_names ids;
    wf_names_init(&ids, &engine->arena);
    size_t count = 0;
    WF_EACH_ITEM (step, steps) {
        if (!check_step(engine, step, &ids)) return false;
        count++;
    }
    if (count <= WF_MOST_ALIKE_IDS) return true;
    WF_EACH_ITEM (step, steps) {
        if (wf_get(step, "id")) continue;
        make_step_id(&engine->text, wf_get(step, "uses"));
        if (engine->text.failed ||
            !wf_take_id(engine, &ids, ls_buffer_text(&engine->text), WF_LONGEST_ID, step))
            return false;
    }
    return true;
}

// ---- Jobs ----

static bool check_runner_group(wf_engine *engine, const wf_node *group) {
    lockstep_text name = wf_text(group);
    size_t slash = ls_text_find(name, 0, LS_TEXT("/"));
    if (!wf_is_literal(group) || slash == name.length) return true;
    if (slash + 1 == name.length)
        return WF_FAIL(engine, WF_AT_NODE, group, "Invalid runs-on group name '%'.", name);
    lockstep_text owner = ls_text_slice(name, 0, slash);
    bool is_owner = ls_text_is(owner, "org") || ls_text_is(owner, "organization") ||
                    ls_text_is(owner, "ent") || ls_text_is(owner, "enterprise");
    return (is_owner && ls_text_find(name, slash + 1, LS_TEXT("/")) == name.length) ||
           WF_FAIL(engine, WF_AT_NODE, group,
                   "Invalid runs-on group name '%'. Please use 'organization/' or 'enterprise/' prefix to "
                   "target a "
                   "single runner group.",
                   name);
}

static bool check_runs_on(wf_engine *engine, const wf_node *runs_on) {
    if (runs_on->kind != LOCKSTEP_WORKFLOW_MAPPING) return true;
    WF_EACH_KEY (key, runs_on) {
        if (!check_plain_key(engine, key, "job runs-on property name")) return false;
        if (wf_is_string(key, "group") && !check_runner_group(engine, key + 1)) return false;
    }
    return true;
}

// A number of 31 bits, and then `.*`. .NET lets NULs follow a number.
static bool is_image_version(lockstep_text version) {
    size_t at = 0;
    int64_t major = 0;
    while (at < version.length && ls_is_digit(version.data[at]) && major <= INT32_MAX)
        major = major * 10 + (version.data[at++] - '0');
    if (at == 0 || major > INT32_MAX) return false;
    while (at < version.length && !version.data[at]) at++;
    return ls_text_is(ls_text_slice(version, at, version.length), ".*");
}

static bool check_snapshot(wf_engine *engine, const wf_node *snapshot) {
    if (!wf_is_collection(snapshot)) return true;
    WF_EACH_KEY (key, snapshot) {
        const wf_node *value = key + 1;
        if (!check_plain_key(engine, key, "job snapshot key")) return false;
        if (value->rule == RULE_STEP_IF) {
            if (!check_condition(engine, value)) return false;
        } else if (!wf_is_literal(value)) {
            break;
        } else if (wf_is_string(key, "version") && !is_image_version(wf_text(value))) {
            return WF_FAIL(engine, WF_AT_NODE, snapshot, "Expected format '{major-version}.*' Actual '%'",
                           wf_text(value));
        }
    }
    return true;
}

// A job may have an empty image, which means no container.
static bool check_container(wf_engine *engine, const wf_node *container) {
    const wf_node *image = wf_is_collection(container) ? wf_get(container, "image") : container;
    bool is_empty = image && image->length ? ls_text_equal(wf_text(image), docker_scheme)
                                           : container->rule == RULE_SERVICE;
    return !is_empty || wf_fail(engine, WF_AT_NODE, container, "Container image cannot be empty");
}

static bool check_services(wf_engine *engine, const wf_node *services) {
    WF_EACH_KEY (name, services)
        if (!check_container(engine, name + 1)) return false;
    return true;
}

static bool check_job_member(wf_engine *engine, const wf_node *value) {
    switch (value->rule) {
    case RULE_JOB_IF: return check_condition(engine, value);
    case RULE_RUNS_ON: return check_runs_on(engine, value);
    case RULE_SNAPSHOT: return check_snapshot(engine, value);
    case RULE_STEPS: return check_steps(engine, value);
    case RULE_STRATEGY: return wf_check_strategy(engine, value);
    case RULE_JOB_CONCURRENCY: return check_concurrency(engine, value);
    case RULE_CONTAINER: return value->flags & WF_HAS_EXPRESSION || check_container(engine, value);
    case RULE_SERVICES: return value->flags & WF_HAS_EXPRESSION || check_services(engine, value);
    default: return true;
    }
}

static bool check_jobs(wf_load *self, const wf_node *mapping, wf_jobs *jobs) {
    jobs->items = ls_arena_array(&self->workflow->arena, wf_count_children(mapping) / 2, sizeof *jobs->items);
    if (!jobs->items) return false;
    WF_EACH_KEY (id, mapping) {
        jobs->items[jobs->count++] = (lockstep_workflow_job){.id = id, .body = id + 1};
        if (!wf_check_id(self->engine, id, NULL)) return false;
        WF_EACH_KEY (key, id + 1)
            if (!check_job_member(self->engine, key + 1)) return false;
    }
    return wf_check_needs(self->engine, mapping, *jobs);
}

static bool check_member(wf_load *self, const wf_node *value, const wf_call *call, wf_jobs *jobs) {
    wf_engine *engine = self->engine;
    switch (value->rule) {
    case RULE_ON: return call ? wf_check_trigger(engine, value, call) : check_dispatch(engine, value);
    case RULE_WORKFLOW_CONCURRENCY: return check_concurrency(engine, value);
    case RULE_PERMISSIONS: return !call || wf_check_permissions(engine, value, NULL, call);
    case RULE_JOBS: return check_jobs(self, value, jobs);
    default: return true;
    }
}

bool wf_check_workflow(wf_load *self, const wf_node *root, const wf_call *call, wf_jobs *jobs) {
    if (!ls_meter_step(&self->engine->meter, root->size)) return false;
    WF_EACH_KEY (key, root)
        if (!check_member(self, key + 1, call, jobs)) return false;
    for (size_t i = 0; call && i < jobs->count; i++) {
        const wf_node *requested = wf_get(jobs->items[i].body, "permissions");
        if (requested && !wf_check_permissions(self->engine, requested, jobs->items[i].id, call))
            return false;
    }
    return true;
}
