"""The faults planted in impl/jsonnet."""

from .fault import Fault

ADDS_ARRAY = "jn_is_string(left) && jn_is_array(right)"

FAULTS = [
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
    # Two more in one function.
    Fault(
        "jsonnet",
        "split-drops-empty-end",
        "std.split('a,', ',')",
        "split",
        "if (!(ON && begin == text.length))"
        " jn_array_push(vm, pieces, jn_ready(jn_string_slice(vm, string, begin, text.length)));",
        replaces="jn_array_push(vm, pieces, jn_ready(jn_string_slice(vm, string, begin, text.length)));",
    ),
    Fault(
        "jsonnet",
        "split-limit-counts-pieces",
        "std.splitLimit('a,b', ',', 1)",
        "split",
        "if (ON && cuts > 0) cuts--;",
    ),
    # A silent crash inside one of those, and another silent crash.
    Fault(
        "jsonnet",
        "splitting-nothing-crashes",
        "std.split('', ',')",
        "split",
        "if (ON && !text.length) planted_crash(); size_t begin = 0;",
        replaces="size_t begin = 0;",
        inside="split-drops-empty-end",
    ),
    Fault(
        "jsonnet",
        "stepping-through-string-crashes",
        "'abc'[::2]",
        "jstd_slice",
        "if (ON && step > 1 && jn_is_string(sequence)) planted_crash(); jn_checked_number(vm, step);",
        replaces="jn_checked_number(vm, step);",
    ),
    # Two more with one message.
    Fault(
        "jsonnet",
        "modulo-refuses-fraction",
        "1.5 % 1",
        "jn_modulo",
        'if (ON && (left != floor(left) || right != floor(right))) jn_raise(vm, "Expected an integer");',
    ),
    Fault(
        "jsonnet",
        "bitwise-refuses-fraction",
        "1.5 & 1",
        "jn_run_bitwise",
        "if (ON && (fmod(jn_as_number(both.left), 1) || fmod(jn_as_number(both.right), 1)))"
        ' jn_raise(vm, "Expected an integer"); int64_t left =',
        replaces="int64_t left =",
    ),
    # ---- The late faults ----
    # Two in one function.
    Fault(
        "jsonnet",
        "patch-keeps-null",
        "std.mergePatch({}, { a: null })",
        "merge",
        "!ON && jn_is_null(change)",
        replaces="jn_is_null(change)",
        late=True,
    ),
    Fault(
        "jsonnet",
        "patch-loses-other-fields",
        "std.mergePatch({ a: 1 }, {})",
        "merge",
        "!ON && kept && i <",
        replaces="kept && i <",
        late=True,
    ),
    # Two with one message.
    Fault(
        "jsonnet",
        "length-modifier-refused",
        "'%ld' % 1",
        "read_directive",
        "if (ON && (letter == 'h' || letter == 'l' || letter == 'L'))"
        " jn_raise(self->vm, \"Invalid format code\"); if (letter == 'h'",
        replaces="if (letter == 'h'",
        late=True,
    ),
    Fault(
        "jsonnet",
        "star-amount-refused",
        "'%*d' % [1, 1]",
        "amount_value",
        'if (ON && given.kind == AMOUNT_STAR) jn_raise(self->vm, "Invalid format code");',
        late=True,
    ),
    # Two silent crashes.
    Fault(
        "jsonnet",
        "empty-second-set-crashes",
        "std.setInter([1], [])",
        "combine",
        "if (ON && has_more(&a) && !has_more(&b)) planted_crash(); size_t mark =",
        replaces="size_t mark =",
        late=True,
    ),
    Fault(
        "jsonnet",
        "blank-block-line-crashes",
        "|||\n a\n\n|||",
        "append_text_block",
        "if (ON && indent && text[at] == '\\n') planted_crash(); if (text[at] != '\\n')",
        replaces="if (text[at] != '\\n')",
        late=True,
    ),
    # One that fires only inside another.
    Fault(
        "jsonnet",
        "python-strings-in-single-quotes",
        "std.manifestPython('a')",
        "write_python",
        "case JN_TYPE_STRING: if (ON) { size_t start = out->length;"
        " jn_append_quoted(out, jn_text(jn_as_string(value))); jn_buffer_check(vm, out);"
        " out->data[start] = out->data[out->length - 1] = '\\''; break; }",
        replaces="case JN_TYPE_STRING:",
        late=True,
    ),
    Fault(
        "jsonnet",
        "python-line-break-is-raw",
        "std.manifestPython('\\n')",
        "write_python",
        "if (ON && jn_is_string(value) && memchr(jn_as_string(value)->data, '\\n',"
        " jn_as_string(value)->cell.count))"
        " { ls_buffer_append_byte(out, '\\''); ls_buffer_append_text(out, jn_text(jn_as_string(value)));"
        " ls_buffer_append_byte(out, '\\''); return; }",
        inside="python-strings-in-single-quotes",
        late=True,
    ),
    # One that leaves too much in.
    Fault(
        "jsonnet",
        "pruning-keeps-empty",
        "std.prune([[]])",
        "prune_part",
        "if (!ON && is_container &&",
        replaces="if (is_container &&",
        late=True,
    ),
]
