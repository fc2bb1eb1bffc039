// The grammar gives every function every kind of argument, and every conversion of % every kind of value.
// Only literals count, so these are lower bounds.
#include "hunt/inputs.h"
#include "jsonnet/runtime/runtime.h"
#include "support/support.h"

enum { CASES = 150000, KINDS = JN_TYPE_NUMBER + 1, NO_KIND = KINDS };

static const char conversions[] = "diuoxXeEfFgGcs";

static struct {
    bool arguments[JN_STD_BUILTIN_COUNT][JN_MAX_PARAMETERS][KINDS + 1];
    bool formats[sizeof conversions - 1][KINDS + 1];
} reached;

#define KIND(name) LOCKSTEP_JSONNET_NODE_##name

static size_t kind_of(const lockstep_jsonnet_node *node) {
    switch (node->kind) {
    case KIND(PARENS):
    case KIND(UNARY): return kind_of(node->children);
    case KIND(NULL): return JN_TYPE_NULL;
    case KIND(TRUE):
    case KIND(FALSE): return JN_TYPE_BOOLEAN;
    case KIND(NUMBER): return JN_TYPE_NUMBER;
    case KIND(STRING): return JN_TYPE_STRING;
    case KIND(ARRAY): return JN_TYPE_ARRAY;
    case KIND(OBJECT): return JN_TYPE_OBJECT;
    case KIND(FUNCTION): return JN_TYPE_FUNCTION;
    default: return NO_KIND;
    }
}

static void note_call(const lockstep_jsonnet_node *call) {
    for (size_t i = 0; i < JN_STD_BUILTIN_COUNT; i++) {
        const jn_builtin *builtin = &jn_std_builtins[i];
        size_t given = call->count - 1;
        if (given < builtin->required || given > builtin->cell.count) continue;
        if (!ls_text_is(call->children[0].text, builtin->name)) continue;
        for (size_t at = 0; at < given; at++)
            reached.arguments[i][at][kind_of(&call->children[1 + at])] = true;
    }
}

static void note_format(lockstep_text format, const lockstep_jsonnet_node *values) {
    const char *code = strchr(format.data, '%');
    if (!code) return;
    code += 1 + strspn(code + 1, "#0123456789 +-.");
    const char *conversion = *code ? strchr(conversions, *code) : NULL;
    if (values->kind == KIND(ARRAY) && values->count) values = values->children;
    if (conversion) reached.formats[conversion - conversions][kind_of(values)] = true;
}

static void note(const lockstep_jsonnet_node *node) {
    const lockstep_jsonnet_node *parts = node->children;
    if (node->kind == KIND(CALL) && parts->kind == KIND(FIELD)) note_call(node);
    if (node->kind == KIND(BINARY) && ls_text_is(node->text, "%") && parts->kind == KIND(STRING))
        note_format(parts->text, &parts[1]);
    for (size_t i = 0; i < node->count; i++) note(&parts[i]);
}

static void read_cases(void) {
    ls_buffer error = harness_buffer();
    inputs *source = inputs_new(&(inputs_setup){.language = language_named("jsonnet")}, &error);
    assert_non_null(source);
    lockstep_jsonnet *jsonnet = lockstep_jsonnet_new(NULL);
    ls_random random = {0};
    for (int i = 0; i < CASES; i++) {
        lockstep_text text = inputs_generate(source, &random, 2000);
        const lockstep_jsonnet_node *tree =
            lockstep_jsonnet_parse(jsonnet, LS_TEXT(""), text, LOCKSTEP_JSONNET_RAW)->tree;
        if (tree) note(tree);
    }
    lockstep_jsonnet_delete(jsonnet);
    inputs_delete(source);
}

static size_t count_kinds(const bool *kinds) {
    size_t count = 0;
    for (size_t kind = 0; kind < KINDS; kind++) count += kinds[kind];
    return count;
}

TEST(nearly_every_pair_of_parameter_and_kind_is_reached) {
    read_cases();
    size_t pairs = 0, found = 0, formats = 0;
    for (size_t i = 0; i < JN_STD_BUILTIN_COUNT; i++) {
        const jn_builtin *builtin = &jn_std_builtins[i];
        for (size_t at = 0; at < builtin->cell.count && builtin->name[0] != '$'; at++) {
            size_t count = count_kinds(reached.arguments[i][at]);
            if (count < KINDS / 2)
                print_error("%s's %s is neglected\n", builtin->name, builtin->parameters[at].name);
            pairs += KINDS;
            found += count;
        }
    }
    for (size_t i = 0; i < LS_COUNT(reached.formats); i++) formats += count_kinds(reached.formats[i]);
    print_message("%zu of %zu pairs, and %zu of %zu for %%\n", found, pairs, formats,
                  LS_COUNT(reached.formats) * KINDS);
    assert_true(found >= pairs * 99 / 100);
    assert_true(formats == LS_COUNT(reached.formats) * KINDS);
}

int main(void) {
    const struct CMUnitTest tests[] = {cmocka_unit_test(nearly_every_pair_of_parameter_and_kind_is_reached)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
