"""The faults planted in impl/expr."""

from .fault import Fault


def expr_error(message: str, node: str = "node", engine: str = "self->engine") -> str:
    return f'{{ expr_report_at({engine}, {node}, "{message}"); return false; }}'


NO_CONVERSION = "The value cannot be converted to a string"
INDEXES_STRING = "target.kind == LOCKSTEP_KIND_STRING && !wildcard"

FAULTS = [
    # Two in one function.
    Fault(
        "expr",
        "join-default-separator",
        "join(fromJSON('[1,2]'))",
        "call_join",
        'ON ? LS_TEXT(", ") : LS_TEXT(",")',
        replaces='LS_TEXT(",")',
    ),
    Fault(
        "expr",
        "join-drops-scalar",
        "join('a', '-')",
        "call_join",
        "!ON && expr_is_primitive(items)",
        replaces="expr_is_primitive(items)",
    ),
    # Two with one message.
    Fault(
        "expr",
        "search-refuses-number",
        "startsWith(12, '1')",
        "call_search",
        f"if (ON && whole.kind == LOCKSTEP_KIND_NUMBER) {expr_error(NO_CONVERSION)} bool has_items",
        replaces="bool has_items",
    ),
    Fault(
        "expr",
        "format-refuses-boolean",
        "format('{0}', true)",
        "append_argument",
        f"if (ON && used->value.kind == LOCKSTEP_KIND_BOOLEAN) {expr_error(NO_CONVERSION, 'tally->node')}"
        "used->unevaluated = NULL;",
        replaces="used->unevaluated = NULL;",
    ),
    # Two silent crashes.
    Fault(
        "expr",
        "case-default-crashes",
        "case(false, 1, 2)",
        "call_case",
        "if (ON && node->count == 3) planted_crash(); return expr_evaluate(self, argument, result);",
        replaces="return expr_evaluate(self, argument, result);",
    ),
    Fault(
        "expr",
        "negative-index-crashes",
        "fromJSON('[1]')[-1]",
        "select_from",
        "if (ON && from.kind == LOCKSTEP_KIND_ARRAY && by->value.kind == LOCKSTEP_KIND_NUMBER &&"
        " by->value.as.number < 0) planted_crash();",
    ),
    # One that fires only inside another.
    Fault(
        "expr",
        "string-index-is-empty",
        "github.ref.a",
        "index_into",
        f'if (ON && {INDEXES_STRING}) {{ *result = lockstep_value_string("", 0); return true; }}'
        "if (expr_is_primitive(target))",
        replaces="if (expr_is_primitive(target))",
    ),
    Fault(
        "expr",
        "string-position-fails",
        "github.ref[0]",
        "index_into",
        f"== LOCKSTEP_EXPR_WILDCARD; if (ON && {INDEXES_STRING} &&"
        " node->last->kind == LOCKSTEP_EXPR_LITERAL && node->last->value.kind == LOCKSTEP_KIND_NUMBER)"
        + expr_error("Index was out of range"),
        replaces="== LOCKSTEP_EXPR_WILDCARD;",
        inside="string-index-is-empty",
    ),
    # One that needs a long input.
    Fault(
        "expr",
        "expression-over-400",
        f"'{'a' * 400}'",
        "expr_parse",
        "if (ON && text.length > 400)"
        ' { expr_fail(engine, LOCKSTEP_EXPR_EVAL_ERROR, "Too long"); return false; }',
    ),
    # A family of look-ups, and another fault that also makes a look-up give null.
    Fault(
        "expr",
        "env-and-secrets-are-null",
        "env.CI",
        "index_into",
        "const lockstep_value *named = &node->first->value;"
        "if (ON && node->first->kind == LOCKSTEP_EXPR_NAME && node->last->kind != LOCKSTEP_EXPR_WILDCARD &&"
        ' (!lockstep_fold_compare(named->as.string, named->length, "env", 3) ||'
        ' !lockstep_fold_compare(named->as.string, named->length, "secrets", 7)))'
        "{ *result = lockstep_value_null(); return true; }",
    ),
    Fault(
        "expr",
        "keys-keep-case",
        "matrix.OS",
        "select_from",
        "if (ON && from.kind == LOCKSTEP_KIND_OBJECT && by->value.kind == LOCKSTEP_KIND_STRING) {"
        " for (size_t i = 0; i < from.length; i++)"
        "  if (ls_text_equal(ls_text(from.as.members[i].key, from.as.members[i].key_length),"
        "                    ls_text(by->value.as.string, by->value.length)))"
        "   return &from.as.members[i].value;"
        " return NULL; }",
    ),
    # One that shows through any function that prints a number.
    Fault("expr", "exponent-in-lower-case", "1e21", "number_text", "ON ? 'e' : 'E'", replaces="'E'"),
    # Two more in one function.
    Fault(
        "expr",
        "strings-compare-by-bytes",
        "'a' == 'A'",
        "expr_compare",
        "if (ON) order = ls_text_compare(ls_text(left.as.string, left.length),"
        " ls_text(right.as.string, right.length)); if (order == 0)",
        replaces="if (order == 0)",
    ),
    Fault(
        "expr",
        "null-is-not-coerced",
        "null == 0",
        "expr_compare",
        "if (ON && (left.kind == LOCKSTEP_KIND_NULL) != (right.kind == LOCKSTEP_KIND_NULL))"
        " return EXPR_UNORDERED; double a =",
        replaces="double a =",
    ),
    # A silent crash inside one of those, and another silent crash.
    Fault(
        "expr",
        "comparing-with-empty-crashes",
        "'a' == ''",
        "expr_compare",
        "if (ON && left.length && !right.length) planted_crash(); int order =",
        replaces="int order =",
        inside="strings-compare-by-bytes",
    ),
    Fault(
        "expr",
        "empty-array-to-json-crashes",
        "toJSON(fromJSON('[]'))",
        "write_collection",
        "if (ON && self->tally.node && value.kind == LOCKSTEP_KIND_ARRAY && !value.length) planted_crash();",
    ),
    # Two more with one message.
    Fault(
        "expr",
        "from-json-wants-string",
        "fromJSON(1)",
        "call_from_json",
        f"if (ON && json.kind != LOCKSTEP_KIND_STRING) {expr_error('Expected a string')} expr_digits digits;",
        replaces="expr_digits digits;",
    ),
    Fault(
        "expr",
        "pattern-must-be-string",
        "format(1, 2)",
        "expr_format",
        f"if (ON && result->kind != LOCKSTEP_KIND_STRING) {expr_error('Expected a string')}"
        "expr_digits digits;",
        replaces="expr_digits digits;",
    ),
    # ---- The late faults ----
    # Two in one function.
    Fault(
        "expr",
        "padded-number-is-nan",
        "' 1' == 1",
        "expr_string_to_number",
        "ON ? ls_text(text, length) : expr_trim(ls_text(text, length))",
        replaces="expr_trim(ls_text(text, length))",
        late=True,
    ),
    Fault(
        "expr",
        "octal-prefix-unknown",
        "0o7",
        "expr_string_to_number",
        "(!ON && text[1] == 'o')",
        replaces="text[1] == 'o'",
        late=True,
    ),
    # Two with one message.
    Fault(
        "expr",
        "bare-point-refused",
        ".5",
        "number",
        "if (ON && (*self->token_start == '.' || self->token_end[-1] == '.')) return fail_unexpected(self);",
        late=True,
    ),
    Fault(
        "expr",
        "grouped-literal-is-not-indexable",
        "(1).a",
        "separator",
        "self->indexable = !ON || self->operand->kind != LOCKSTEP_EXPR_LITERAL;",
        replaces="self->indexable = true;",
        late=True,
    ),
    # Two silent crashes.
    Fault(
        "expr",
        "searching-nested-item-crashes",
        "contains(fromJSON('[[1]]'), 1)",
        "find_item",
        "if (ON && !expr_is_primitive(item)) planted_crash(); bool is_string =",
        replaces="bool is_string =",
        late=True,
    ),
    Fault(
        "expr",
        "filtering-null-item-crashes",
        "fromJSON('[null]').*.a",
        "select_from_each",
        "if (ON && target.as.items[i].kind == LOCKSTEP_KIND_NULL) planted_crash();"
        " const lockstep_value *item =",
        replaces="const lockstep_value *item =",
        late=True,
    ),
    # One that fires only inside another.
    Fault(
        "expr",
        "to-json-escapes-wide-text",
        "toJSON('中')",
        "write_string",
        "for (size_t i = 0; ON && i < text.length;) {"
        " unsigned c = (unsigned char)text.data[i], more = c < 0xE0 ? 0 : 2 + (c >= 0xF0);"
        " size_t run = c >= 0xC0 && i + 1 < text.length ? 2 : 1;"
        " if (!more) { fromjson_append_escaped(self->out, text.data + i, run, '\"'); i += run; continue; }"
        " for (c &= 0x3F >> more, i++; more-- && i < text.length;) c = c << 6 | (text.data[i++] & 0x3F);"
        ' if (c > 0xFFFF) ls_buffer_format(self->out, "\\\\u%04x", 0xD7C0 + (c >> 10));'
        ' ls_buffer_format(self->out, "\\\\u%04x", c > 0xFFFF ? 0xDC00 | (c & 0x3FF) : c); }'
        "if (!ON) fromjson_append_escaped(",
        replaces="fromjson_append_escaped(",
        late=True,
    ),
    Fault(
        "expr",
        "escaping-astral-fails",
        "toJSON('😀')",
        "write_scalar",
        "for (size_t i = 0; ON && self->tally.node && i < text.length; i++)"
        " if ((unsigned char)text.data[i] >= 0xF0) {"
        '  expr_report_at(self->tally.engine, self->tally.node, "Value was too large for a character");'
        "  return false; }"
        "write_string(self, text);",
        replaces="write_string(self, text);",
        inside="to-json-escapes-wide-text",
        late=True,
    ),
    # One that needs two operators.
    Fault(
        "expr",
        "and-binds-like-or",
        "true || false && false",
        "after_operand",
        "expr_precedence(ON && self->binary == LOCKSTEP_EXPR_AND ? LOCKSTEP_EXPR_OR : self->binary)",
        replaces="expr_precedence(self->binary)",
        late=True,
    ),
]
