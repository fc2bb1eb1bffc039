#include "languages/template/conform/audit.h"

#include <stdlib.h>

// The specification's rule ids run from PREFIX-1 to PREFIX-last. The behavioural ones are those that a
// command shows; the others concern host bindings, compiled artifacts, editors, packaging and the runner.
static const struct {
    const char *prefix;
    int last;
    struct {
        int from, to;
    } behavioural[5];
} families[] = {
    {"LEX", 24, {{1, 24}}},
    {"GRM", 24, {{1, 24}}},
    {"EXP", 39, {{1, 38}}},
    {"VAL", 23, {{1, 10}, {12, 12}, {20, 20}}},
    {"FUN", 49, {{1, 42}, {49, 49}}},
    {"RT", 76, {{2, 4}, {7, 36}, {42, 42}, {44, 44}, {46, 46}}},
    {"ERR", 14, {{1, 11}}},
    {"AST", 10, {{1, 7}, {9, 9}}},
    {"FMT", 16, {{1, 15}}},
    {"EDT", 17, {{8, 8}}},
    {"CNF", 18, {{0}}},
};

static const char *const functions[] = {
    "escape", "raw",   "json",    "url",    "nl2br",    "str",      "type",        "upper",
    "lower",  "trim",  "replace", "split",  "truncate", "contains", "starts_with", "ends_with",
    "length", "keys",  "values",  "first",  "last",     "reverse",  "slice",       "sort",
    "join",   "range", "default", "number", "round",    "floor",    "ceil",        "abs",
    "num",    "min",   "max",     "date",   "now",
};

// The last two need host code or a defect, so no case can cover them.
enum { UNREACHABLE_CODES = 2 };
static const char *const codes[] = {
    "E_LEX_INVALID_UTF8",
    "E_PARSE_UNTERMINATED_TAG",
    "E_PARSE_UNTERMINATED_COMMENT",
    "E_PARSE_UNTERMINATED_STRING",
    "E_PARSE_UNEXPECTED_TOKEN",
    "E_PARSE_INVALID_NUMBER",
    "E_PARSE_INVALID_ESCAPE",
    "E_PARSE_UNEXPECTED_CLOSE",
    "E_PARSE_UNCLOSED_BLOCK",
    "E_PARSE_ELSE_OUTSIDE_BLOCK",
    "E_PARSE_DUPLICATE_ELSE",
    "E_PARSE_ELSEIF_AFTER_ELSE",
    "E_PARSE_ELSEIF_NOT_IN_IF",
    "E_PARSE_RESERVED_NAME",
    "E_PARSE_INVALID_PATH",
    "E_PARSE_INVALID_BLOCK_TAG",
    "E_PARSE_INVALID_WRAPPER",
    "E_PARSE_INVALID_DIRECTIVE",
    "E_LOAD_NOT_FOUND",
    "E_LOAD_FAILED",
    "E_LOAD_CYCLE",
    "E_LOAD_OUTSIDE_ROOT",
    "E_DATA_INVALID_JSON",
    "E_DATA_INVALID_UTF8",
    "E_DATA_NUMBER_RANGE",
    "E_DATA_NUMBER_NOT_FINITE",
    "E_DATA_DEPTH",
    "E_DATA_UNSUPPORTED_TYPE",
    "E_RUNTIME_TYPE",
    "E_RUNTIME_COMPARE",
    "E_RUNTIME_DIV_ZERO",
    "E_RUNTIME_STRINGIFY",
    "E_RUNTIME_UNKNOWN_FUNCTION",
    "E_RUNTIME_ARITY",
    "E_RUNTIME_UNKNOWN_LOOP",
    "E_RUNTIME_BLOCK_UNDEFINED",
    "E_RUNTIME_BLOCK_REDEFINED",
    "E_RUNTIME_DEPTH",
    "E_RUNTIME_LIMIT",
    "E_RUNTIME_HOST_FUNCTION",
    "E_INTERNAL",
};

enum { MAX_RULE_NUMBER = 76 };

// Finds a rule's family and number. False if the specification has no such rule.
static bool find_rule(const char *id, size_t *family, long *number) {
    const char *dash = strchr(id, '-');
    if (!dash || dash[1] < '1' || dash[1] > '9') return false;
    char *end = NULL;
    *number = strtol(dash + 1, &end, 10);
    for (*family = 0; *family < LS_COUNT(families); ++*family)
        if (ls_text_is(ls_text(id, (size_t)(dash - id)), families[*family].prefix))
            return !*end && *number <= families[*family].last;
    return false;
}

static size_t index_of(lockstep_text name, const char *const *names, size_t count) {
    size_t i = 0;
    while (i < count && !ls_text_is(name, names[i])) i++;
    return i;
}

const char *audit_rule_of_code(lockstep_text code) {
    static const char *const stages[][2] = {{"E_LEX_", "ERR-7"},      {"E_PARSE_", "ERR-8"},
                                            {"E_LOAD_", "ERR-9"},     {"E_DATA_", "ERR-10"},
                                            {"E_RUNTIME_", "ERR-11"}, {"E_INTERNAL", "ERR-12"}};
    if (index_of(code, codes, LS_COUNT(codes)) == LS_COUNT(codes)) return NULL;
    size_t i = 0;
    while (!ls_text_starts_with(code, ls_text_of(stages[i][0]))) i++;
    return stages[i][1];
}

bool audit_wants_ast(const answer *render) {
    lockstep_text code = render->fields[FIELD_CODE];
    return !ls_text_is(render->fields[FIELD_TEMPLATE], ENTRY_FILE) ||
           !(ls_text_starts_with(code, LS_TEXT("E_LEX_")) || ls_text_starts_with(code, LS_TEXT("E_PARSE_")));
}

// The error code that a case expects, or an empty text.
static lockstep_text expected_code(const suite_case *each) {
    if (each->vector) return ls_text_of(json_member_string(each->vector, "error"));
    return each->expected[CHECK_RENDER] ? each->expected[CHECK_RENDER]->fields[FIELD_CODE]
                                        : (lockstep_text){0};
}

static const char *audit_files(const suite_case *each, bool is_partial, ls_arena *arena) {
    if (each->id[strspn(each->id, "abcdefghijklmnopqrstuvwxyz0123456789-/")])
        return "a group and a name are made of a-z, 0-9 and - (CNF-1)";
    const answer *render = each->expected[CHECK_RENDER];
    if (!is_partial && !each->rules) return "case.json is missing (CNF-2)";
    if (!is_partial && !render) return HTML_FILE " or " ERROR_FILE " is missing (CNF-2)";

    bool wants_ast = !render || audit_wants_ast(render);
    static const char *const names[] = {[CHECK_PARSE] = AST_FILE, TOKENS_FILE, FORMAT_FILE};
    for (check_kind run = CHECK_PARSE; run <= CHECK_INDENT; run++) {
        if (each->expected[run] && !wants_ast)
            return arena_format(arena, "%s must not be there, as " ENTRY_FILE " does not parse (CNF-15)",
                                names[run]);
        if (!each->expected[run] && wants_ast && !is_partial)
            return arena_format(arena, "%s is missing (CNF-15)", names[run]);
    }
    return NULL;
}

const char *audit_case(const suite_case *each, bool is_partial, ls_arena *arena) {
    if (each->fault) return each->fault;
    for (const cJSON *rule = each->rules ? each->rules->child : NULL; rule; rule = rule->next) {
        size_t family = 0;
        long number = 0;
        if (!find_rule(rule->valuestring, &family, &number))
            return arena_format(arena, "the specification has no rule %s (CNF-3)", rule->valuestring);
    }
    lockstep_text code = expected_code(each);
    if (code.data && !audit_rule_of_code(code))
        return arena_format(arena, "the specification has no error code %.*s", LS_PRINTF_TEXT(code));
    return each->kind == CASE_DIRECTORY ? audit_files(each, is_partial, arena) : NULL;
}

// The arrays of names have a spare place, where unknown ones land.
typedef struct coverage {
    bool rules[LS_COUNT(families)][MAX_RULE_NUMBER + 1];
    bool functions[LS_COUNT(functions) + 1];
    bool codes[LS_COUNT(codes) + 1];
} coverage;

static void cover_calls(coverage *covered, const cJSON *node) {
    if (ls_text_is(ls_text_of(json_member_string(node, "type")), "Call"))
        covered->functions[index_of(ls_text_of(json_member_string(node, "name")), functions,
                                    LS_COUNT(functions))] = true;
    for (const cJSON *child = node ? node->child : NULL; child; child = child->next)
        cover_calls(covered, child);
}

// A function counts when it is called in a case that renders, or in a vector that has a value.
static void cover_case(coverage *covered, const suite_case *each) {
    for (const cJSON *rule = each->rules ? each->rules->child : NULL; rule; rule = rule->next) {
        size_t family = 0;
        long number = 0;
        if (find_rule(rule->valuestring, &family, &number)) covered->rules[family][number] = true;
    }
    covered->codes[index_of(expected_code(each), codes, LS_COUNT(codes))] = true;
    if (cJSON_GetArraySize(json_member(each->vector, "cases")))
        cover_calls(covered, json_member(each->vector, "ast"));
    const answer *render = each->expected[CHECK_RENDER];
    if (render && render->status == ANSWER_OK && each->expected[CHECK_PARSE]) {
        cJSON *tree = json_parse(each->expected[CHECK_PARSE]->fields[FIELD_TEXT], NULL);
        cover_calls(covered, tree);
        cJSON_Delete(tree);
    }
}

// Names the uncovered rules of one span, a run of them as LEX-3..7. Returns how many are covered.
static int list_uncovered_rules(const char *prefix, const bool *covered, int from, int to,
                                ls_buffer *missing) {
    int count = 0;
    for (int number = from; number <= to; number++) {
        count += covered[number];
        if (covered[number]) continue;
        ls_buffer_format(missing, " %s-%d", prefix, number);
        int first = number;
        while (number < to && !covered[number + 1]) number++;
        if (number > first) ls_buffer_format(missing, "..%d", number);
    }
    return count;
}

static size_t list_uncovered(const char *const *names, const bool *covered, size_t total,
                             ls_buffer *missing) {
    size_t count = 0;
    for (size_t i = 0; i < total; i++) {
        count += covered[i];
        if (!covered[i]) ls_buffer_format(missing, " %s", names[i]);
    }
    return count;
}

bool audit_coverage(const suite *cases, ls_buffer *out) {
    coverage covered = {0};
    for (size_t i = 0; i < cases->cases.count; i++)
        if (!cases->cases.items[i].fault) cover_case(&covered, &cases->cases.items[i]);

    ls_buffer missing = harness_buffer();
    int rule_count = 0;
    int rule_total = 0;
    for (size_t i = 0; i < LS_COUNT(families); i++) {
        for (size_t span = 0; span < LS_COUNT(families[i].behavioural) && families[i].behavioural[span].from;
             span++) {
            int from = families[i].behavioural[span].from;
            int to = families[i].behavioural[span].to;
            rule_count += list_uncovered_rules(families[i].prefix, covered.rules[i], from, to, &missing);
            rule_total += to - from + 1;
        }
    }
    size_t code_total = LS_COUNT(codes) - UNREACHABLE_CODES;
    size_t function_count = list_uncovered(functions, covered.functions, LS_COUNT(functions), &missing);
    size_t code_count = list_uncovered(codes, covered.codes, code_total, &missing);
    ls_buffer_format(out,
                     "Covered: %d of %d behavioural rules, %zu of %zu functions, %zu of %zu error codes that "
                     "files can cause.\n",
                     rule_count, rule_total, function_count, LS_COUNT(functions), code_count, code_total);
    bool is_complete = missing.length == 0;
    if (!is_complete) ls_buffer_format(out, "No case covers (CNF-3):%s\n", ls_buffer_text(&missing).data);
    ls_buffer_free(&missing);
    return is_complete;
}
