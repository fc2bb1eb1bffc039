// What may stand where in a workflow: the kinds of value, the keys, and the names that expressions may use.
#ifndef LOCKSTEP_WORKFLOW_RULES_H
#define LOCKSTEP_WORKFLOW_RULES_H

#include <lockstep/base.h>

// What an expression may name. A node may use those of its own rule and of every rule above it.
enum {
    NAME_GITHUB = 1 << 0,
    NAME_INPUTS = 1 << 1,
    NAME_VARS = 1 << 2,
    NAME_NEEDS = 1 << 3,
    NAME_STRATEGY = 1 << 4,
    NAME_MATRIX = 1 << 5,
    NAME_SECRETS = 1 << 6,
    NAME_STEPS = 1 << 7,
    NAME_JOB = 1 << 8,
    NAME_RUNNER = 1 << 9,
    NAME_ENV = 1 << 10,
    NAME_JOBS = 1 << 11,
    NAMED_VALUES = (1 << 12) - 1,
    NAME_HASH_FILES = 1 << 12,
    NAME_STATUS = 1 << 13,         // the four status functions
    NAME_STATUS_OF_JOBS = 1 << 14, // `success` and `failure` may take arguments
    ALL_NAMES = (1 << 15) - 1,
    INSIDE_JOB = 1 << 15 // no name, but handed down as they are: see WF_IN_JOB
};

// In the order of their bits.
extern const lockstep_text wf_named_values[];

// The scalars that a rule takes as they are. Any other becomes a string, if the rule takes that string.
enum {
    TAKES_NULL = 1 << 0, // by lockstep_workflow_kind
    TAKES_BOOLEAN = 1 << 1,
    TAKES_NUMBER = 1 << 2,
    TAKES_TEXT = 1 << 3, // a string that is not empty
    TAKES_EMPTY = 1 << 4,
    TAKES_STRING = TAKES_TEXT | TAKES_EMPTY
};

typedef enum wf_rule_id {
    NO_RULE,
    RULE_ANY,
    RULE_LIST,
    RULE_STRING,
    RULE_TEXT,
    RULE_TEXTS,
    RULE_TEXT_OR_TEXTS,
    RULE_BOOLEAN,
    RULE_NUMBER,

    RULE_WORKFLOW,
    RULE_RUN_NAME,
    RULE_WORKFLOW_ENV,
    RULE_WORKFLOW_DEFAULTS,
    RULE_WORKFLOW_RUN_DEFAULTS,
    RULE_WORKFLOW_CONCURRENCY,
    RULE_PERMISSIONS,
    RULE_ACCESS,
    RULE_READ_ACCESS,
    RULE_WRITE_ACCESS,

    RULE_ON,
    RULE_WORKFLOW_CALL,
    RULE_INPUTS,
    RULE_INPUT,
    RULE_INPUT_TYPE,
    RULE_INPUT_DEFAULT,
    RULE_SECRETS,
    RULE_SECRET,
    RULE_OUTPUTS,
    RULE_OUTPUT,
    RULE_OUTPUT_VALUE,

    RULE_JOBS,
    RULE_JOB,
    RULE_JOB_IF,
    RULE_JOB_NAME,
    RULE_JOB_BOOLEAN,
    RULE_JOB_NUMBER,
    RULE_JOB_ENV,
    RULE_JOB_DEFAULTS,
    RULE_JOB_RUN_DEFAULTS,
    RULE_JOB_CONCURRENCY,
    RULE_RUNNER_STRINGS,
    RULE_RUNNER_STRING,
    RULE_RUNS_ON,
    RULE_ENVIRONMENT,
    RULE_ENVIRONMENT_URL,
    RULE_SNAPSHOT,
    RULE_STRATEGY,
    RULE_MATRIX,
    RULE_MATRIX_FILTERS,
    RULE_MATRIX_FILTER,
    RULE_CONTAINER,
    RULE_SERVICES,
    RULE_SERVICE,
    RULE_CREDENTIALS,
    RULE_CALL_INPUTS,
    RULE_CALL_INPUT,
    RULE_CALL_SECRETS,
    RULE_CALL_SECRET,

    RULE_STEPS,
    RULE_STEP,
    RULE_STEP_ID,
    RULE_STEP_IF,
    RULE_STEP_USES,
    RULE_STEP_STRING,
    RULE_STEP_STRINGS,
    RULE_STEP_BOOLEAN,
    RULE_STEP_NUMBER,
    RULE_COUNT
} wf_rule_id;

// A job or a step has one of two shapes, and the first key that only one of them has decides which.
enum { SHAPE_RUNS = 1, SHAPE_USES = 2, EITHER_SHAPE = 3 };

typedef struct wf_field {
    lockstep_text name;
    uint8_t rule;
    uint8_t shape; // 0 for both
    bool is_required;
} wf_field;

typedef struct wf_rule {
    uint8_t takes;
    uint8_t item;  // the rule of a sequence's items; NO_RULE if it takes no sequence
    uint8_t other; // the rule of the values under keys that are no fields; NO_RULE if there are none
    uint8_t field_count;
    uint16_t names;
    bool has_shapes;
    const wf_field *fields;
    const char *const *words; // if set, these strings are taken too; ends with NULL
} wf_rule;

extern const wf_rule wf_rules[RULE_COUNT];

// A guess at which field a key names: for each rule, the field's place by the key's slot.
enum { WF_SLOTS = 64 };
typedef struct wf_field_index {
    uint8_t places[RULE_COUNT][WF_SLOTS];
} wf_field_index;

void wf_index_fields(wf_field_index *index);

static inline size_t wf_slot_of(lockstep_text key) {
    return (key.length * 6 + (uint8_t)key.data[0] * 3U + (uint8_t)key.data[key.length - 1]) % WF_SLOTS;
}

#endif
