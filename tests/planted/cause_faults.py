"""The faults of the causes benchmark, which are all on at once. Many are made to look alike.

To add one, append a `Fault` with `late=True` if it was written after the grouping was last tuned; those are
reported apart. Its `code` is C that is wrong only while `ON` holds. It becomes the first statement of
`function`, which is looked for in all of the language's engine, or with `replaces` takes the place of that
text in the function. The witness is an input that shows the fault; Lockstep never sees it.
"""

from __future__ import annotations

from dataclasses import dataclass


@dataclass(frozen=True)
class Fault:
    language: str
    name: str
    witness: str
    function: str
    code: str
    replaces: str = ""
    inside: str = ""  # the fault on whose wrong path alone this one fires
    late: bool = False


def expr_error(message: str, node: str = "node", engine: str = "self->engine") -> str:
    return f'{{ expr_report_at({engine}, {node}, "{message}"); return false; }}'


NO_CONVERSION = "The value cannot be converted to a string"
NO_TOKEN = 'return yaml_cursor_fail(cursor, "found character that cannot start any token");'
INDEXES_STRING = "target.kind == LOCKSTEP_KIND_STRING && !wildcard"
ADDS_ARRAY = "jn_is_string(left) && jn_is_array(right)"

FAULTS = [
    # ---- expr ----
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
    # ---- jsonnet ----
    # Two in one function.
    Fault(
        "jsonnet",
        "substr-refuses-overrun",
        "std.substr('a', 0, 2)",
        "jstd_substr",
        "if (ON && count > 0 && from + count > (double)jn_string_length(string))"
        ' jn_raise(vm, "substr is out of bounds"); double length =',
        replaces="double length =",
    ),
    Fault(
        "jsonnet",
        "substr-of-none-is-all",
        "std.substr('ab', 0, 0)",
        "jstd_substr",
        "if (ON && count == 0) return arguments[0].value; if (count < 0)",
        replaces="if (count < 0)",
    ),
    # Two with one message.
    Fault(
        "jsonnet",
        "foldl-refuses-string",
        "std.foldl(function(a, b) b, 'a', 0)",
        "jstd_foldl",
        "if (ON && jn_is_string(arguments[1].value)) jn_need_array(vm, arguments[1].value);",
    ),
    Fault(
        "jsonnet",
        "member-refuses-string",
        "std.member('a', 'a')",
        "jstd_member",
        "if (ON && jn_is_string(arguments[0].value)) jn_need_array(vm, arguments[0].value);",
    ),
    # Two silent crashes.
    Fault(
        "jsonnet",
        "reverse-of-none-crashes",
        "std.reverse([])",
        "jstd_reverse",
        "if (ON && jn_is_array(arguments[0].value) && !jn_count(jn_as_array(arguments[0].value)))"
        " planted_crash();",
    ),
    Fault(
        "jsonnet",
        "backward-range-crashes",
        "std.range(1, 0)",
        "jstd_range",
        "if (ON && jstd_need_int(vm, arguments[0].value) > jstd_need_int(vm, arguments[1].value))"
        " planted_crash();",
    ),
    # One that fires only inside another.
    Fault(
        "jsonnet",
        "added-empty-array-fails",
        "'a' + []",
        "jn_add",
        f'if (ON && {ADDS_ARRAY} && !jn_count(jn_as_array(right))) jn_raise(vm, "Index out of bounds");',
        inside="added-array-is-a-word",
    ),
    Fault(
        "jsonnet",
        "added-array-is-a-word",
        "'a' + [1]",
        "jn_add",
        f'if (ON && {ADDS_ARRAY}) {{ right = jn_string_from(vm, LS_TEXT("array")); }}',
    ),
    # One that needs a long input.
    Fault(
        "jsonnet",
        "program-over-300",
        f"'{'a' * 300}'",
        "jast_parse",
        'if (ON && source.text.length > 300) source.text = LS_TEXT("\'");',
    ),
    # A family of look-ups: `in`, std.objectHasAll, std.objectHasEx and std.get.
    Fault(
        "jsonnet",
        "hidden-fields-are-absent",
        "'a' in { a:: 1 }",
        "jn_object_has",
        "if (ON) with_hidden = false;",
    ),
    # Two wrong numbers.
    Fault(
        "jsonnet",
        "round-truncates",
        "std.round(1.5)",
        "jstd_round",
        "if (ON) return jn_number(trunc(jn_need_number(vm, arguments[0].value)));",
    ),
    Fault(
        "jsonnet",
        "pow-swaps-arguments",
        "std.pow(2, 3)",
        "jstd_pow",
        "jn_argument swapped[] = {arguments[1], arguments[0]}; if (ON) arguments = swapped;",
    ),
    # ---- yaml ----
    # Two in one function.
    Fault(
        "yaml",
        "octal-is-decimal",
        "010",
        "read_integer",
        "if (ON && text.length > 1 && text.data[0] == '0' && ls_is_digit(text.data[1])) return false;",
    ),
    Fault(
        "yaml",
        "signed-hex-is-text",
        "-0x1",
        "read_integer",
        'if (ON && (ls_text_starts_with(text, LS_TEXT("-0x")) || ls_text_starts_with(text, LS_TEXT("+0x"))))'
        " return false;",
    ),
    # Two with one message.
    Fault(
        "yaml",
        "long-escape-refused",
        '"\\U00000041"',
        "read_escape",
        f"if (ON && cursor->at[1] == 'U') {NO_TOKEN}",
    ),
    Fault(
        "yaml",
        "block-indent-refused",
        "|1\n a",
        "read_block_header",
        f"if (ON && ls_is_digit(cursor->at[1])) {NO_TOKEN}",
    ),
    # Two silent crashes.
    Fault(
        "yaml",
        "merged-list-crashes",
        "<<: [{}]",
        "put_off_merge",
        "if (ON && self->nodes[index].kind == NODE_SEQUENCE) planted_crash();",
    ),
    Fault(
        "yaml",
        "tagged-null-crashes",
        "!!null ~",
        "read_tagged",
        "if (ON && scalar->tag == TAG_NULL) planted_crash();",
    ),
    # One that fires only inside another.
    Fault(
        "yaml",
        "stripping-is-clipping",
        "|-\n a\n",
        "yaml_read_block_scalar",
        "if (ON && header.chomping == '-') header.chomping = 0; if (header.chomping == '+')",
        replaces="if (header.chomping == '+')",
    ),
    Fault(
        "yaml",
        "folded-stripping-fails",
        ">-\n a\n",
        "yaml_read_block_scalar",
        "if (ON && header.chomping == '-' && header.folds)"
        ' return yaml_cursor_fail(cursor, "did not find expected line break"); bool has_content',
        replaces="bool has_content",
        inside="stripping-is-clipping",
    ),
    # One that needs a long input.
    Fault(
        "yaml",
        "scalar-over-255",
        "a" * 256,
        "yaml_resolve",
        "if (ON && scalar->length > 255) { *out = yaml_string(ls_text(scalar->text, 255)); return true; }",
    ),
    # Two families of look-ups.
    Fault("yaml", "old-booleans-are-text", "yes", "read_word", "if (ON && text.length <= 3) return;"),
    Fault(
        "yaml",
        "aliased-scalar-is-null",
        "[&a 1, *a]",
        "visit",
        "if (ON && self->nodes[index].kind == NODE_ALIAS &&"
        " self->nodes[self->nodes[index].target].kind == NODE_SCALAR)"
        " return YAML_PUSH(self->job->meter, self->values, (yaml_value){.type = TYPE_NULL});",
    ),
    # One that needs two parts of the input to match.
    Fault(
        "yaml",
        "first-duplicate-wins",
        "{a: 1, a: 2}",
        "fill_with_string_keys",
        "for (size_t i = 0; ON && i < count; i++) for (size_t k = 0; k < i; k++)"
        " if (ls_text_equal(yaml_text_of(&given[k].key), yaml_text_of(&given[i].key)))"
        " given[i].value = given[k].value;",
    ),
    # ---- The late faults ----
    # Each language has two in one function, a silent crash inside one of those, a second silent crash,
    # and two with one message.
    Fault(
        "expr",
        "strings-compare-by-bytes",
        "'a' == 'A'",
        "expr_compare",
        "if (ON) order = ls_text_compare(ls_text(left.as.string, left.length),"
        " ls_text(right.as.string, right.length)); if (order == 0)",
        replaces="if (order == 0)",
        late=True,
    ),
    Fault(
        "expr",
        "null-is-not-coerced",
        "null == 0",
        "expr_compare",
        "if (ON && (left.kind == LOCKSTEP_KIND_NULL) != (right.kind == LOCKSTEP_KIND_NULL))"
        " return EXPR_UNORDERED; double a =",
        replaces="double a =",
        late=True,
    ),
    Fault(
        "expr",
        "comparing-with-empty-crashes",
        "'a' == ''",
        "expr_compare",
        "if (ON && left.length && !right.length) planted_crash(); int order =",
        replaces="int order =",
        inside="strings-compare-by-bytes",
        late=True,
    ),
    Fault(
        "expr",
        "empty-array-to-json-crashes",
        "toJSON(fromJSON('[]'))",
        "write_collection",
        "if (ON && self->tally.node && value.kind == LOCKSTEP_KIND_ARRAY && !value.length) planted_crash();",
        late=True,
    ),
    Fault(
        "expr",
        "from-json-wants-string",
        "fromJSON(1)",
        "call_from_json",
        f"if (ON && json.kind != LOCKSTEP_KIND_STRING) {expr_error('Expected a string')} expr_digits digits;",
        replaces="expr_digits digits;",
        late=True,
    ),
    Fault(
        "expr",
        "pattern-must-be-string",
        "format(1, 2)",
        "expr_format",
        f"if (ON && result->kind != LOCKSTEP_KIND_STRING) {expr_error('Expected a string')}"
        "expr_digits digits;",
        replaces="expr_digits digits;",
        late=True,
    ),
    Fault(
        "jsonnet",
        "split-drops-empty-end",
        "std.split('a,', ',')",
        "split",
        "if (!(ON && begin == text.length))"
        " jn_array_push(vm, pieces, jn_ready(jn_string_slice(vm, string, begin, text.length)));",
        replaces="jn_array_push(vm, pieces, jn_ready(jn_string_slice(vm, string, begin, text.length)));",
        late=True,
    ),
    Fault(
        "jsonnet",
        "split-limit-counts-pieces",
        "std.splitLimit('a,b', ',', 1)",
        "split",
        "if (ON && cuts > 0) cuts--;",
        late=True,
    ),
    Fault(
        "jsonnet",
        "splitting-nothing-crashes",
        "std.split('', ',')",
        "split",
        "if (ON && !text.length) planted_crash(); size_t begin = 0;",
        replaces="size_t begin = 0;",
        inside="split-drops-empty-end",
        late=True,
    ),
    Fault(
        "jsonnet",
        "stepping-through-string-crashes",
        "'abc'[::2]",
        "jstd_slice",
        "if (ON && step > 1 && jn_is_string(sequence)) planted_crash(); jn_checked_number(vm, step);",
        replaces="jn_checked_number(vm, step);",
        late=True,
    ),
    Fault(
        "jsonnet",
        "modulo-refuses-fraction",
        "1.5 % 1",
        "jn_modulo",
        'if (ON && (left != floor(left) || right != floor(right))) jn_raise(vm, "Expected an integer");',
        late=True,
    ),
    Fault(
        "jsonnet",
        "bitwise-refuses-fraction",
        "1.5 & 1",
        "jn_run_bitwise",
        "if (ON && (fmod(jn_as_number(both.left), 1) || fmod(jn_as_number(both.right), 1)))"
        ' jn_raise(vm, "Expected an integer"); int64_t left =',
        replaces="int64_t left =",
        late=True,
    ),
    Fault(
        "yaml",
        "doubled-quote-stays",
        "'a''b'",
        "yaml_read_quoted",
        "if (ON) cursor->at++; else cut(&text, at + 1, ++cursor->at);",
        replaces="cut(&text, at + 1, ++cursor->at);",
        late=True,
    ),
    Fault(
        "yaml",
        "single-quotes-have-escapes",
        r"'\n'",
        "yaml_read_quoted",
        """(quote == '"' || ON);""",
        replaces="""quote == '"';""",
        late=True,
    ),
    Fault(
        "yaml",
        "backslash-before-quote-crashes",
        r"'\'",
        "yaml_read_quoted",
        "if (ON && escapes && quote != '\"' && at[1] == quote) planted_crash(); if (*at == quote)",
        replaces="if (*at == quote)",
        inside="single-quotes-have-escapes",
        late=True,
    ),
    Fault(
        "yaml",
        "fractional-key-crashes",
        "1.5: a",
        "yaml_append_key",
        "if (ON && key->type == TYPE_FLOAT && key->real != floor(key->real)) planted_crash();",
        late=True,
    ),
    Fault(
        "yaml",
        "underscores-refused",
        "1_0",
        "yaml_infer",
        "if (ON && ls_is_digit(first) && memchr(text.data, '_', text.length))"
        ' return yaml_fail(job, 1, "invalid number"); if (ls_is_digit(first)',
        replaces="if (ls_is_digit(first)",
        late=True,
    ),
    Fault(
        "yaml",
        "whole-float-refused",
        "!!float 1",
        "read_tagged",
        "if (ON && scalar->tag == TAG_FLOAT && out->type == TYPE_INTEGER)"
        ' return yaml_fail(job, 1, "invalid number"); if (scalar->tag == TAG_FLOAT &&',
        replaces="if (scalar->tag == TAG_FLOAT &&",
        late=True,
    ),
]
