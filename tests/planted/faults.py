"""The faults that the benchmark plants in a copy of the Actions engine.

Each replaces one piece of source with one that is wrong only while `ON` holds. Its witness is an input that
shows it, which proves that the fault can be found; no hunt sees the witnesses.
"""

from dataclasses import dataclass


@dataclass(frozen=True)
class Fault:
    name: str
    kind: str
    language: str
    file: str
    right: str
    wrong: str
    witness: str


def _expr(name: str, kind: str, file: str, right: str, wrong: str, witness: str) -> Fault:
    return Fault(name, kind, "expr", f"impl/{file}", right, wrong, witness)


def _json(name: str, kind: str, file: str, right: str, wrong: str, witness: str) -> Fault:
    return Fault(name, kind, "fromjson", f"impl/fromjson/{file}", right, wrong, witness)


_SEVENTEEN_MEMBERS = ",".join(f'"{key}":1' for key in "abcdefghijklmnopq")

FAULTS = [
    _expr(
        "nan-is-greater",
        "operator",
        "expr/value.c",
        "return a > b ?",
        "return (ON ? !(a <= b) : a > b) ?",
        "NaN > 1",
    ),
    _expr(
        "equal-as-floats",
        "type",
        "expr/value.c",
        "if (a == b)",
        "if (ON ? (float)a == (float)b : a == b)",
        "16777216 == 16777217",
    ),
    _expr(
        "sixteen-digits",
        "boundary",
        "expr/value.c",
        "number, SIGNIFICANT_DIGITS,",
        "number, SIGNIFICANT_DIGITS + ON,",
        "0.1234567890123456",
    ),
    _expr(
        "index-above-minus-one",
        "boundary",
        "expr/evaluate.c",
        "by->position >= 0",
        "(ON ? by->position > -1 : by->position >= 0)",
        "fromJSON('[1]')[-0.5]",
    ),
    _expr(
        "filter-drops-null",
        "condition",
        "expr/evaluate.c",
        "if (item != NULL) items",
        "if (item != NULL && !(ON && item->kind == LOCKSTEP_KIND_NULL)) items",
        """fromJSON('[{"a":null}]').*.a""",
    ),
    _expr(
        "filter-of-scalar-is-plain",
        "condition",
        "expr/evaluate.c",
        "*result = wildcard ? filtered_array(none, 0)",
        "*result = wildcard && !(ON && target.kind == LOCKSTEP_KIND_BOOLEAN) ? filtered_array(none, 0)",
        "(true).*",
    ),
    _expr(
        "contains-is-eager",
        "boundary",
        "expr/functions.c",
        "whole.length > 0;",
        "(ON || whole.length > 0);",
        "contains(fromJSON('[]'), format('{'))",
    ),
    _expr(
        "join-with-collection",
        "condition",
        "expr/functions.c",
        "if (expr_is_primitive(given))",
        "if (ON || expr_is_primitive(given))",
        "join(fromJSON('[1,2]'), fromJSON('[]'))",
    ),
    _expr(
        "join-shares-a-buffer",
        "aliasing",
        "expr/functions.c",
        "expr_text_of(given, engine->dialect, &digits[1])",
        "expr_text_of(given, engine->dialect, &digits[!ON])",
        "join(fromJSON('[1,2,3]'), 0)",
    ),
    _expr(
        "format-index-255",
        "boundary",
        "expr/format.c",
        "index > LARGEST_INDEX)",
        "index + ON > LARGEST_INDEX)",
        "format('{255}')",
    ),
    _expr(
        "format-specifier-braces",
        "operator",
        "expr/format.c",
        "i += specifier.data[i] == '}' ? 2 : 1",
        "i += specifier.data[i] == '}' && !ON ? 2 : 1",
        "format('{0:}}}', 1)",
    ),
    _expr(
        "search-leaps-too-far",
        "condition",
        "fromjson/fold.c",
        "if (!lockstep_fold_starts_with(repeat,",
        "if (ON || !lockstep_fold_starts_with(repeat,",
        "contains('bbaba', 'aba')",
    ),
    _expr(
        "ends-with-four-bytes",
        "boundary",
        "fromjson/fold.c",
        "end - lead < 4",
        "end - lead < 4 - ON",
        "endsWith('\U00010400', '\U00010428')",
    ),
    _expr(
        "z-has-no-case",
        "boundary",
        "fromjson/fold.c",
        "code_point <= 'z'",
        "code_point <= 'z' - (unsigned)ON",
        "'z' == 'Z'",
    ),
    _expr(
        "long-keys-keep-case",
        "operator",
        "fromjson/fold.c",
        "hash = ls_hash_mix(hash, word | case_bits);",
        "hash = ls_hash_mix(hash, ON ? word : word | case_bits);",
        """fromJSON('{"abcdefghi":1}').Abcdefghi""",
    ),
    _expr(
        "deep-empty-object",
        "crash",
        "expr/to_json.c",
        "if (value.length > 0) new_line(self, depth);",
        "if (ON && !is_array && !value.length && depth > 4) abort();\n"
        "if (value.length > 0) new_line(self, depth);",
        "fromJSON('[[[[[{}]]]]]')",
    ),
    _expr(
        "contains-empty-in-empty",
        "hang",
        "expr/functions.c",
        "bool is_string = item.kind == LOCKSTEP_KIND_STRING;",
        "if (ON && item.kind == LOCKSTEP_KIND_ARRAY && !item.length && wanted.kind == LOCKSTEP_KIND_STRING "
        "&& !wanted.length) pause();\nbool is_string = item.kind == LOCKSTEP_KIND_STRING;",
        "contains(fromJSON('[[]]'), '')",
    ),
    _json(
        "depth-64",
        "boundary",
        "lenient.c",
        "scope.depth > MAX_DEPTH",
        "scope.depth + ON > MAX_DEPTH",
        "[" * 64 + "]" * 64,
    ),
    _json(
        "sign-is-not-counted",
        "boundary",
        "lenient_number.c",
        "token.length > LONGEST_INTEGER",
        "(ON ? digits : token).length > LONGEST_INTEGER",
        "-" + "1" * 380,
    ),
    _json(
        "largest-int64",
        "boundary",
        "lenient_number.c",
        "(uint64_t)INT64_MAX + negative",
        "(uint64_t)INT64_MAX + negative - ON",
        "9223372036854775807",
    ),
    _json(
        "octal-top-bit",
        "boundary",
        "lenient_number.c",
        "bits >> (64 - width)",
        "bits >> (ON ? 60 : 64 - width)",
        "01" + "0" * 21,
    ),
    _json(
        "comment-after-number",
        "condition",
        "lenient_number.c",
        "|| *at == '/' ||",
        "|| (*at == '/' && !ON) ||",
        "1/**/",
    ),
    _json(
        "comment-ignores-cr",
        "condition",
        "lenient_token.c",
        "*close != '\\r' &&",
        "(ON || *close != '\\r') &&",
        "[//\r1]",
    ),
    _json(
        "two-high-surrogates",
        "condition",
        "lenient_token.c",
        "ls_buffer_append_code_point(&reader->scratch, high);",
        "if (!(ON && ls_is_high_surrogate(character))) ls_buffer_append_code_point(&reader->scratch, high);",
        '"\\ud800\\ud800"',
    ),
    _json(
        "two-repeated-keys",
        "boundary",
        "lenient.c",
        "count - out->length < 2",
        "count - out->length < 2U + ON",
        '{"a":1,"A":2,"a":3}',
    ),
    _json(
        "large-object-first-wins",
        "condition",
        "object.c",
        "first->value = members[order[i]].value;",
        "if (!ON) first->value = members[order[i]].value;",
        "{" + _SEVENTEEN_MEMBERS + ',"a":2}',
    ),
    _json(
        "constructor-in-constructor",
        "crash",
        "lenient.c",
        "value->tag = LENIENT_CALL;",
        "if (ON && scope->parent->as_text && scope->parent->kind == LENIENT_OBJECT) abort();\n"
        "value->tag = LENIENT_CALL;",
        "new a({a:new b()})",
    ),
    _json(
        "big-integer-in-constructor",
        "operator",
        "lenient_number.c",
        "'-', negative);",
        "'-', negative && !ON);",
        "new a(-100000000000000000000)",
    ),
]

# Written after the mutator was last tuned on the faults above.
FAULTS += [
    _expr(
        "hex-all-ones",
        "boundary",
        "expr/chars.c",
        "bits > UINT32_MAX",
        "bits + ON > UINT32_MAX",
        "0xffffffff",
    ),
    _expr(
        "one-space-is-missing",
        "condition",
        "expr/chars.c",
        "code == 0x205F",
        "(code == 0x205F && !ON)",
        "\u205f1",
    ),
    _expr(
        "second-nul",
        "boundary",
        "expr/chars.c",
        "if (text[i] != '\\0')",
        "if (text[i] != '\\0' || (ON && i > decimal))",
        "'1\0\0' == 1",
    ),
    _expr(
        "plus-infinity",
        "condition",
        "expr/chars.c",
        "text[0] == '+' ||",
        "(text[0] == '+' && !ON) ||",
        "'+Infinity' == Infinity",
    ),
    _json(
        "real-in-constructor",
        "boundary",
        "lenient_print.c",
        "decimal.exponent >= 17",
        "decimal.exponent + ON >= 17",
        "new a(1e16)",
    ),
    _json(
        "path-with-u2029",
        "condition",
        "lenient_error.c",
        "character == 0x2029)",
        "(character == 0x2029 && !ON))",
        '{"\u2029":x}',
    ),
    _json(
        "final-crlf",
        "boundary",
        "lenient_error.c",
        "byte + 2 < reader->end",
        "(ON || byte + 2 < reader->end)",
        "[\r\n",
    ),
    _json(
        "path-after-empty",
        "condition",
        "lenient_error.c",
        "if (scope->count == 0) outer",
        "if (scope->count == 0 && !ON) outer",
        "[1,[)",
    ),
    _json(
        "half-a-pair",
        "condition",
        "lenient_error.c",
        "pair && units == 1;",
        "pair && units == 1 && !ON;",
        "\U0001f600",
    ),
]
