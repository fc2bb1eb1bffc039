#include "template/functions.h"

#include <math.h>

enum { MOST_PARAMETERS = 4 };

// Each parameter is a letter, and those after the required ones are optional:
//
//     S  a string             N  a number, converted        Q  a sequence: a list or a string
//     T  a string, converted  I  the same, truncated        C  a container: a list or a map
//     L  a list               A  anything                   *  any number of anything
typedef struct builtin {
    lockstep_text name;
    const char *parameters;
    size_t required;
    tpl_builtin *run;
} builtin;

#define ROW(name, parameters, required, run) {LS_TEXT_INIT(name), parameters, required, run}

static const builtin builtins[] = {
    ROW("escape", "T", 1, ls_tpl_escape),
    ROW("raw", "T", 1, ls_tpl_raw),
    ROW("json", "A", 1, ls_tpl_json),
    ROW("url", "T", 1, ls_tpl_url),
    ROW("nl2br", "S", 1, ls_tpl_nl2br),
    ROW("str", "T", 1, ls_tpl_first_argument),
    ROW("type", "A", 1, ls_tpl_type),
    ROW("upper", "S", 1, ls_tpl_upper),
    ROW("lower", "S", 1, ls_tpl_lower),
    ROW("trim", "SS", 1, ls_tpl_trim),
    ROW("replace", "SSS", 3, ls_tpl_replace),
    ROW("split", "SS", 2, ls_tpl_split),
    ROW("truncate", "SIS", 2, ls_tpl_truncate),
    ROW("contains", "QA", 2, ls_tpl_contains),
    ROW("starts_with", "SS", 2, ls_tpl_starts_with),
    ROW("ends_with", "SS", 2, ls_tpl_ends_with),
    ROW("length", "A", 1, ls_tpl_length),
    ROW("keys", "C", 1, ls_tpl_keys),
    ROW("values", "C", 1, ls_tpl_values),
    ROW("first", "Q", 1, ls_tpl_first),
    ROW("last", "Q", 1, ls_tpl_last),
    ROW("reverse", "Q", 1, ls_tpl_reverse),
    ROW("slice", "QII", 2, ls_tpl_slice),
    ROW("sort", "LS", 1, ls_tpl_sort),
    ROW("join", "LS", 1, ls_tpl_join),
    ROW("range", "NNN", 2, ls_tpl_range),
    ROW("default", "AA", 2, ls_tpl_default),
    ROW("number", "NISS", 1, ls_tpl_number),
    ROW("round", "NI", 1, ls_tpl_round),
    ROW("floor", "N", 1, ls_tpl_floor),
    ROW("ceil", "N", 1, ls_tpl_ceil),
    ROW("abs", "N", 1, ls_tpl_abs),
    ROW("num", "N", 1, ls_tpl_first_argument),
    ROW("min", "*", 1, ls_tpl_min),
    ROW("max", "*", 1, ls_tpl_max),
    ROW("date", "AA", 2, ls_tpl_date),
    ROW("now", "", 0, ls_tpl_now),
};

uint8_t ls_tpl_builtin_named(lockstep_text name) {
    for (size_t i = 0; i < LS_COUNT(builtins); i++)
        if (ls_text_equal(builtins[i].name, name)) return (uint8_t)(i + 1);
    return 0;
}

tpl_value ls_tpl_to_string(tpl_render *render, tpl_value value, tpl_span span) {
    value.safe = false;
    if (value.kind == TPL_STRING) return value;
    tpl_digits digits;
    lockstep_text text;
    if (!ls_tpl_need_text(render, value, span, &digits, &text)) return TPL_FAILED;
    return ls_tpl_concatenate(render, text, LS_TEXT(""), span);
}

tpl_value ls_tpl_refuse(const tpl_call *call, const char *problem) {
    return ls_tpl_raise(call->render, TPL_E(RUNTIME_TYPE), call->node->span, "%.*s %s",
                        TPL_QUOTED(tpl_text(call->node->value)), problem);
}

bool ls_tpl_may_grow(const tpl_call *call) {
    return ls_meter_step(&call->render->engine->meter, 4) &&
           ls_tpl_fits(call->render, call->out->length, call->node->span);
}

tpl_value ls_tpl_built(const tpl_call *call) {
    return ls_tpl_concatenate(call->render, ls_buffer_text(call->out), LS_TEXT(""), call->node->span);
}

static tpl_value convert(const tpl_call *call, size_t index, char parameter) {
    tpl_value value = call->arguments[index];
    const char *wanted = NULL;
    double number = 0;
    switch (parameter) {
    case 'T': return ls_tpl_to_string(call->render, value, call->node->span);
    case 'N':
    case 'I':
        if (!ls_tpl_need_number(call->render, value, call->node->span, &number)) return TPL_FAILED;
        return tpl_number(parameter == 'I' ? trunc(number) : number);
    case 'S': wanted = value.kind == TPL_STRING ? NULL : "a string"; break;
    case 'L': wanted = value.kind == TPL_LIST ? NULL : "a list"; break;
    case 'Q':
        wanted = value.kind == TPL_LIST || value.kind == TPL_STRING ? NULL : "a list or a string";
        break;
    case 'C': wanted = tpl_is_container(value) ? NULL : "a list or a map"; break;
    default: break;
    }
    if (!wanted) return value;
    return ls_tpl_raise(call->render, TPL_E(RUNTIME_TYPE), call->node->span,
                        "argument %zu of %.*s must be %s, not type %s", index + 1,
                        TPL_QUOTED(tpl_text(call->node->value)), wanted, ls_tpl_kind_name(value));
}

tpl_value ls_tpl_call_builtin(tpl_render *render, const tpl_node *node, const tpl_value *arguments,
                              size_t count) {
    const builtin *function = &builtins[node->op - 1];
    bool variadic = *function->parameters == '*';
    size_t most = variadic ? SIZE_MAX : strlen(function->parameters);
    if (count < function->required || count > most) {
        size_t bound = count > most ? most : function->required;
        const char *which = most == function->required ? "" : count > most ? "at most " : "at least ";
        return ls_tpl_raise(render, TPL_E(RUNTIME_ARITY), node->span, "%s takes %s%zu argument%s, not %zu",
                            function->name.data, which, bound, bound == 1 ? "" : "s", count);
    }
    tpl_call call = {render, node, arguments, count, &render->engine->text};
    ls_buffer_clear(call.out);
    tpl_value converted[MOST_PARAMETERS];
    if (!variadic) {
        for (size_t i = 0; i < count; i++)
            if (tpl_failed(converted[i] = convert(&call, i, function->parameters[i]))) return TPL_FAILED;
        call.arguments = converted;
    }
    return function->run(&call);
}
