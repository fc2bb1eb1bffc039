// The kinds of scalars: YAML 1.2's core schema, with integers in hexadecimal and octal cut to 32 bits.
#include "document.h"

#include "base/number.h"
#include "expr/chars.h"

#include <math.h>
#include <stdio.h>

const char *const wf_tag_names[] = {
    [WF_NO_TAG] = "",
    [WF_TAG_STR] = "tag:yaml.org,2002:str",
    [WF_TAG_NULL] = "tag:yaml.org,2002:null",
    [WF_TAG_BOOL] = "tag:yaml.org,2002:bool",
    [WF_TAG_INT] = "tag:yaml.org,2002:int",
    [WF_TAG_FLOAT] = "tag:yaml.org,2002:float",
};

static inline bool is_spelled(lockstep_text text, const char *lower, const char *title, const char *upper) {
    return ls_text_is(text, lower) || ls_text_is(text, title) || ls_text_is(text, upper);
}

static bool set_number(wf_node *scalar, double number) {
    scalar->kind = LOCKSTEP_WORKFLOW_NUMBER;
    scalar->as.number = number;
    return true;
}

static bool take_null(wf_node *scalar) {
    lockstep_text text = wf_text(scalar);
    if (text.length && !ls_text_is(text, "~") && !is_spelled(text, "null", "Null", "NULL")) return false;
    scalar->kind = LOCKSTEP_WORKFLOW_NULL;
    return true;
}

static bool take_boolean(wf_node *scalar) {
    bool is_true = is_spelled(wf_text(scalar), "true", "True", "TRUE");
    if (!is_true && !is_spelled(wf_text(scalar), "false", "False", "FALSE")) return false;
    scalar->kind = LOCKSTEP_WORKFLOW_BOOLEAN;
    scalar->as.boolean = is_true;
    return true;
}

static size_t sign_length(lockstep_text text) {
    return text.length && (*text.data == '-' || *text.data == '+') ? 1 : 0;
}

static bool is_integer(lockstep_text text) {
    size_t at = sign_length(text);
    unsigned base = 10;
    if (text.length > 2 && text.data[0] == '0' && (text.data[1] == 'x' || text.data[1] == 'o')) {
        base = text.data[1] == 'x' ? 16 : 8;
        at = 2;
    }
    if (at == text.length) return false;
    while (at < text.length && (unsigned)ls_hex_value(text.data[at]) < base) at++;
    return at == text.length;
}

// False if the integer needs more than 32 bits.
static bool take_integer(wf_node *scalar) {
    double number = expr_string_to_number(scalar->as.text, scalar->length);
    return !isnan(number) && set_number(scalar, number);
}

static bool take_float(wf_node *scalar) {
    lockstep_text text = wf_text(scalar);
    if (!text.length) return false;
    if (is_spelled(text, ".nan", ".NaN", ".NAN")) return set_number(scalar, NAN);
    if (is_spelled(ls_text_slice(text, sign_length(text), text.length), ".inf", ".Inf", ".INF"))
        return set_number(scalar, *text.data == '-' ? -INFINITY : INFINITY);
    double number = 0;
    return ls_number_parse(text, &number) == text.length && set_number(scalar, number);
}

static bool refuse(wf_engine *engine, const wf_node *scalar, const char *format, lockstep_text subject,
                   lockstep_text tag) {
    char place[64];
    (void)snprintf(place, sizeof place, "line %u and column %u", (unsigned)scalar->start.line,
                   (unsigned)scalar->start.column);
    return WF_FAIL(engine, WF_IN_FILE, scalar, format, subject, ls_text_of(place), tag);
}

static bool refuse_value(wf_engine *engine, const wf_node *scalar, wf_tag tag) {
    return refuse(engine, scalar, "The value '%' on % is invalid for the type '%'", wf_text(scalar),
                  ls_text_of(wf_tag_names[tag]));
}

static bool resolve_tagged(wf_engine *engine, const wf_document *document, wf_node *scalar) {
    static const char *const styles[] = {"Plain", "SingleQuoted", "DoubleQuoted", "Literal", "Folded"};
    wf_tag tag = scalar->tag;
    if (tag == WF_TAG_STR) return true;
    if (scalar->style != WF_PLAIN) {
        return refuse(engine, scalar, "The scalar style '%' on % is not valid with the tag '%'",
                      ls_text_of(styles[scalar->style]),
                      tag == WF_TAG_OTHER ? document->other_tag : ls_text_of(wf_tag_names[tag]));
    }
    bool fits = false;
    switch (tag) {
    case WF_TAG_NULL: fits = take_null(scalar); break;
    case WF_TAG_BOOL: fits = take_boolean(scalar); break;
    case WF_TAG_INT: fits = is_integer(wf_text(scalar)) && take_integer(scalar); break;
    case WF_TAG_FLOAT: fits = take_float(scalar); break;
    default: return WF_FAIL(engine, WF_IN_FILE, scalar, "Unexpected tag '%'", document->other_tag);
    }
    return fits || refuse_value(engine, scalar, tag);
}

bool wf_resolve(wf_engine *engine, const wf_document *document, wf_node *scalar) {
    if (scalar->tag) return resolve_tagged(engine, document, scalar);
    if (scalar->style != WF_PLAIN || take_null(scalar) || take_boolean(scalar)) return true;
    if (is_integer(wf_text(scalar))) return take_integer(scalar) || refuse_value(engine, scalar, WF_TAG_INT);
    take_float(scalar);
    return true;
}
