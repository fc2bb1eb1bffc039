#include "rules.h"

#include "base/text.h"

const lockstep_text wf_named_values[] = {
    LS_TEXT_INIT("github"),   LS_TEXT_INIT("inputs"), LS_TEXT_INIT("vars"),    LS_TEXT_INIT("needs"),
    LS_TEXT_INIT("strategy"), LS_TEXT_INIT("matrix"), LS_TEXT_INIT("secrets"), LS_TEXT_INIT("steps"),
    LS_TEXT_INIT("job"),      LS_TEXT_INIT("runner"), LS_TEXT_INIT("env"),     LS_TEXT_INIT("jobs")};

// Each stage of a workflow's life knows more than the one before it.
enum {
    AT_START = NAME_GITHUB | NAME_INPUTS | NAME_VARS,
    AFTER_NEEDS = AT_START | NAME_NEEDS,
    IN_RUN = AFTER_NEEDS | NAME_STRATEGY | NAME_MATRIX,
    ON_RUNNER = IN_RUN | NAME_STEPS | NAME_JOB | NAME_RUNNER | NAME_ENV | INSIDE_JOB,
    IN_STEP = ON_RUNNER | NAME_SECRETS | NAME_HASH_FILES
};

enum { TAKES_VALUE = TAKES_BOOLEAN | TAKES_NUMBER | TAKES_STRING };

// clang-format off
#define KEY(name, rule)                { LS_TEXT_INIT(name), rule, 0, false }
#define REQUIRED(name, rule)           { LS_TEXT_INIT(name), rule, 0, true }
#define ONLY(shape, name, rule)        { LS_TEXT_INIT(name), rule, shape, false }
#define DEFINING(shape, name, rule)    { LS_TEXT_INIT(name), rule, shape, true }
#define FIELDS(list)                   .fields = (list), .field_count = LS_COUNT(list)
#define WORDS(...)                     .words = (const char *const[]){__VA_ARGS__, NULL}

static const wf_field workflow[] = {
    KEY("name", RULE_STRING),
    KEY("on", RULE_ON),
    REQUIRED("jobs", RULE_JOBS),
    KEY("permissions", RULE_PERMISSIONS),
    KEY("env", RULE_WORKFLOW_ENV),
    KEY("concurrency", RULE_WORKFLOW_CONCURRENCY),
    KEY("defaults", RULE_WORKFLOW_DEFAULTS),
    KEY("run-name", RULE_RUN_NAME),
    KEY("description", RULE_STRING),
};

// In the order in which a message lists them.
static const wf_field permissions[] = {
    KEY("actions", RULE_ACCESS),
    KEY("artifact-metadata", RULE_ACCESS),
    KEY("attestations", RULE_ACCESS),
    KEY("checks", RULE_ACCESS),
    KEY("contents", RULE_ACCESS),
    KEY("deployments", RULE_ACCESS),
    KEY("discussions", RULE_ACCESS),
    KEY("issues", RULE_ACCESS),
    KEY("packages", RULE_ACCESS),
    KEY("pages", RULE_ACCESS),
    KEY("pull-requests", RULE_ACCESS),
    KEY("repository-projects", RULE_ACCESS),
    KEY("statuses", RULE_ACCESS),
    KEY("security-events", RULE_ACCESS),
    KEY("id-token", RULE_WRITE_ACCESS),
    KEY("models", RULE_READ_ACCESS),
    KEY("vulnerability-alerts", RULE_READ_ACCESS),
};

static const wf_field workflow_defaults[] = {KEY("run", RULE_WORKFLOW_RUN_DEFAULTS)};
static const wf_field job_defaults[] = {KEY("run", RULE_JOB_RUN_DEFAULTS)};
static const wf_field run_defaults[] = {KEY("shell", RULE_TEXT), KEY("working-directory", RULE_TEXT)};
static const wf_field concurrency[] = {REQUIRED("group", RULE_TEXT), KEY("cancel-in-progress", RULE_BOOLEAN)};

// The runner's parser looks into no other event.
static const wf_field events[] = {KEY("workflow_call", RULE_WORKFLOW_CALL)};
static const wf_field workflow_call[] = {
    KEY("inputs", RULE_INPUTS),
    KEY("secrets", RULE_SECRETS),
    KEY("outputs", RULE_OUTPUTS),
};
static const wf_field input[] = {
    REQUIRED("type", RULE_INPUT_TYPE),
    KEY("required", RULE_BOOLEAN),
    KEY("default", RULE_INPUT_DEFAULT),
    KEY("description", RULE_STRING),
};
static const wf_field secret[] = {KEY("required", RULE_BOOLEAN), KEY("description", RULE_STRING)};
static const wf_field output[] = {REQUIRED("value", RULE_OUTPUT_VALUE), KEY("description", RULE_STRING)};

// Where there are two shapes, the keys that tell them apart are in the order in which a message lists them.
static const wf_field job[] = {
    KEY("name", RULE_JOB_NAME),
    KEY("needs", RULE_TEXT_OR_TEXTS),
    KEY("if", RULE_JOB_IF),
    KEY("permissions", RULE_PERMISSIONS),
    KEY("strategy", RULE_STRATEGY),
    KEY("concurrency", RULE_JOB_CONCURRENCY),
    ONLY(SHAPE_RUNS, "cancel-timeout-minutes", RULE_JOB_NUMBER),
    ONLY(SHAPE_RUNS, "container", RULE_CONTAINER),
    ONLY(SHAPE_RUNS, "continue-on-error", RULE_JOB_BOOLEAN),
    ONLY(SHAPE_RUNS, "defaults", RULE_JOB_DEFAULTS),
    ONLY(SHAPE_RUNS, "env", RULE_JOB_ENV),
    ONLY(SHAPE_RUNS, "environment", RULE_ENVIRONMENT),
    ONLY(SHAPE_RUNS, "outputs", RULE_RUNNER_STRINGS),
    DEFINING(SHAPE_RUNS, "runs-on", RULE_RUNS_ON),
    ONLY(SHAPE_USES, "secrets", RULE_CALL_SECRETS),
    ONLY(SHAPE_RUNS, "services", RULE_SERVICES),
    ONLY(SHAPE_RUNS, "snapshot", RULE_SNAPSHOT),
    ONLY(SHAPE_RUNS, "steps", RULE_STEPS),
    ONLY(SHAPE_RUNS, "timeout-minutes", RULE_JOB_NUMBER),
    DEFINING(SHAPE_USES, "uses", RULE_TEXT),
    ONLY(SHAPE_USES, "with", RULE_CALL_INPUTS),
};

static const wf_field step[] = {
    KEY("name", RULE_STEP_STRING),
    DEFINING(SHAPE_RUNS, "run", RULE_STEP_STRING),
    ONLY(SHAPE_RUNS, "shell", RULE_TEXT),
    DEFINING(SHAPE_USES, "uses", RULE_STEP_USES),
    ONLY(SHAPE_USES, "with", RULE_STEP_STRINGS),
    KEY("if", RULE_STEP_IF),
    KEY("env", RULE_STEP_STRINGS),
    KEY("id", RULE_STEP_ID),
    ONLY(SHAPE_RUNS, "working-directory", RULE_STEP_STRING),
    KEY("continue-on-error", RULE_STEP_BOOLEAN),
    KEY("timeout-minutes", RULE_STEP_NUMBER),
};

static const wf_field runs_on[] = {KEY("group", RULE_TEXT), KEY("labels", RULE_TEXT_OR_TEXTS)};
static const wf_field environment[] = {REQUIRED("name", RULE_STRING), KEY("url", RULE_ENVIRONMENT_URL)};
static const wf_field snapshot[] = {REQUIRED("image-name", RULE_TEXT), KEY("version", RULE_TEXT), KEY("if", RULE_STEP_IF)};
static const wf_field strategy[] = {KEY("matrix", RULE_MATRIX), KEY("fail-fast", RULE_BOOLEAN), KEY("max-parallel", RULE_NUMBER)};
static const wf_field matrix[] = {KEY("include", RULE_MATRIX_FILTERS), KEY("exclude", RULE_MATRIX_FILTERS)};
static const wf_field credentials[] = {KEY("username", RULE_TEXT), KEY("password", RULE_TEXT)};

// A job's own container has all but the last two.
static const wf_field service[] = {
    KEY("image", RULE_STRING),
    KEY("env", RULE_RUNNER_STRINGS),
    KEY("ports", RULE_TEXTS),
    KEY("volumes", RULE_TEXTS),
    KEY("options", RULE_STRING),
    KEY("credentials", RULE_CREDENTIALS),
    KEY("entrypoint", RULE_STRING),
    KEY("command", RULE_STRING),
};

const wf_rule wf_rules[RULE_COUNT] = {
    [RULE_ANY]                   = {TAKES_NULL | TAKES_VALUE, .item = RULE_ANY, .other = RULE_ANY},
    [RULE_LIST]                  = {.item = RULE_ANY},
    [RULE_STRING]                = {.takes = TAKES_STRING},
    [RULE_TEXT]                  = {.takes = TAKES_TEXT},
    [RULE_TEXTS]                 = {.item = RULE_TEXT},
    [RULE_TEXT_OR_TEXTS]         = {TAKES_TEXT, .item = RULE_TEXT},
    [RULE_BOOLEAN]               = {.takes = TAKES_BOOLEAN},
    [RULE_NUMBER]                = {.takes = TAKES_NUMBER},

    [RULE_WORKFLOW]              = {FIELDS(workflow)},
    [RULE_RUN_NAME]              = {TAKES_STRING, .names = AT_START},
    [RULE_WORKFLOW_ENV]          = {.other = RULE_STRING, .names = AT_START | NAME_SECRETS | INSIDE_JOB},
    [RULE_WORKFLOW_DEFAULTS]     = {FIELDS(workflow_defaults)},
    [RULE_WORKFLOW_RUN_DEFAULTS] = {FIELDS(run_defaults)},
    [RULE_WORKFLOW_CONCURRENCY]  = {TAKES_STRING, FIELDS(concurrency), .names = AT_START},
    [RULE_PERMISSIONS]           = {FIELDS(permissions), WORDS("read-all", "write-all")},
    [RULE_ACCESS]                = {WORDS("none", "read", "write")},
    [RULE_READ_ACCESS]           = {WORDS("none", "read")},
    [RULE_WRITE_ACCESS]          = {WORDS("none", "write")},

    [RULE_ON]                    = {TAKES_STRING, .item = RULE_ANY, .other = RULE_ANY, FIELDS(events)},
    [RULE_WORKFLOW_CALL]         = {TAKES_NULL, FIELDS(workflow_call)},
    [RULE_INPUTS]                = {.other = RULE_INPUT},
    [RULE_INPUT]                 = {FIELDS(input)},
    [RULE_INPUT_TYPE]            = {WORDS("string", "boolean", "number")},
    [RULE_INPUT_DEFAULT]         = {TAKES_VALUE, .names = AT_START},
    [RULE_SECRETS]               = {.other = RULE_SECRET},
    [RULE_SECRET]                = {TAKES_NULL, FIELDS(secret)},
    [RULE_OUTPUTS]               = {.other = RULE_OUTPUT},
    [RULE_OUTPUT]                = {FIELDS(output)},
    [RULE_OUTPUT_VALUE]          = {TAKES_STRING, .names = AT_START | NAME_JOBS},

    [RULE_JOBS]                  = {.other = RULE_JOB},
    [RULE_JOB]                   = {FIELDS(job), .has_shapes = true},
    [RULE_JOB_IF]                = {TAKES_STRING, .names = AFTER_NEEDS | NAME_STATUS | NAME_STATUS_OF_JOBS},
    [RULE_JOB_NAME]              = {TAKES_STRING, .names = IN_RUN},
    [RULE_JOB_BOOLEAN]           = {TAKES_BOOLEAN, .names = IN_RUN},
    [RULE_JOB_NUMBER]            = {TAKES_NUMBER, .names = IN_RUN},
    [RULE_JOB_ENV]               = {.other = RULE_STRING, .names = IN_RUN | NAME_SECRETS | INSIDE_JOB},
    [RULE_JOB_DEFAULTS]          = {FIELDS(job_defaults)},
    [RULE_JOB_RUN_DEFAULTS]      = {FIELDS(run_defaults), .names = IN_RUN | NAME_ENV | INSIDE_JOB},
    [RULE_JOB_CONCURRENCY]       = {TAKES_TEXT, FIELDS(concurrency), .names = IN_RUN},
    [RULE_RUNNER_STRINGS]        = {.other = RULE_RUNNER_STRING},
    [RULE_RUNNER_STRING]         = {TAKES_STRING, .names = ON_RUNNER | NAME_SECRETS},
    [RULE_RUNS_ON]               = {TAKES_TEXT, .item = RULE_TEXT, FIELDS(runs_on), .names = IN_RUN},
    [RULE_ENVIRONMENT]           = {TAKES_STRING, FIELDS(environment), .names = IN_RUN},
    [RULE_ENVIRONMENT_URL]       = {TAKES_STRING, .names = ON_RUNNER},
    [RULE_SNAPSHOT]              = {TAKES_TEXT, FIELDS(snapshot), .names = IN_RUN},
    [RULE_STRATEGY]              = {FIELDS(strategy), .names = AFTER_NEEDS},
    [RULE_MATRIX]                = {.other = RULE_LIST, FIELDS(matrix)},
    [RULE_MATRIX_FILTERS]        = {.item = RULE_MATRIX_FILTER},
    [RULE_MATRIX_FILTER]         = {.other = RULE_ANY},
    [RULE_CONTAINER]             = {TAKES_STRING, .fields = service, .field_count = LS_COUNT(service) - 2, .names = IN_RUN | INSIDE_JOB},
    [RULE_SERVICES]              = {.other = RULE_SERVICE, .names = IN_RUN | INSIDE_JOB},
    [RULE_SERVICE]               = {TAKES_STRING, FIELDS(service)},
    [RULE_CREDENTIALS]           = {FIELDS(credentials), .names = NAME_SECRETS | NAME_ENV},
    [RULE_CALL_INPUTS]           = {.other = RULE_CALL_INPUT},
    [RULE_CALL_INPUT]            = {TAKES_VALUE, .names = IN_RUN},
    [RULE_CALL_SECRETS]          = {.other = RULE_CALL_SECRET, WORDS("inherit")},
    [RULE_CALL_SECRET]           = {TAKES_VALUE, .names = IN_RUN | NAME_SECRETS},

    [RULE_STEPS]                 = {.item = RULE_STEP},
    [RULE_STEP]                  = {FIELDS(step), .has_shapes = true},
    [RULE_STEP_ID]               = {.takes = TAKES_TEXT},
    [RULE_STEP_IF]               = {TAKES_STRING, .names = ON_RUNNER | NAME_HASH_FILES | NAME_STATUS},
    [RULE_STEP_USES]             = {.takes = TAKES_TEXT},
    [RULE_STEP_STRING]           = {TAKES_STRING, .names = IN_STEP},
    [RULE_STEP_STRINGS]          = {.other = RULE_STRING, .names = IN_STEP},
    [RULE_STEP_BOOLEAN]          = {TAKES_BOOLEAN, .names = IN_STEP},
    [RULE_STEP_NUMBER]           = {TAKES_NUMBER, .names = IN_STEP},
};
// clang-format on

// Of two fields in one slot, the earlier has it.
void wf_index_fields(wf_field_index *index) {
    for (size_t id = 0; id < RULE_COUNT; id++)
        for (size_t i = wf_rules[id].field_count; i-- > 0;)
            index->places[id][wf_slot_of(wf_rules[id].fields[i].name)] = (uint8_t)i;
}
