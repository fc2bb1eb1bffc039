"""The faults planted in impl/yaml."""

from .fault import Fault

NO_TOKEN = 'return yaml_cursor_fail(cursor, "found character that cannot start any token");'

FAULTS = [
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
    # Two more in one function.
    Fault(
        "yaml",
        "doubled-quote-stays",
        "'a''b'",
        "yaml_read_quoted",
        "if (ON) cursor->at++; else cut(&text, at + 1, ++cursor->at);",
        replaces="cut(&text, at + 1, ++cursor->at);",
    ),
    Fault(
        "yaml",
        "single-quotes-have-escapes",
        r"'\n'",
        "yaml_read_quoted",
        """(quote == '"' || ON);""",
        replaces="""quote == '"';""",
    ),
    # A silent crash inside one of those, and another silent crash.
    Fault(
        "yaml",
        "backslash-before-quote-crashes",
        r"'\'",
        "yaml_read_quoted",
        "if (ON && escapes && quote != '\"' && at[1] == quote) planted_crash(); if (*at == quote)",
        replaces="if (*at == quote)",
        inside="single-quotes-have-escapes",
    ),
    Fault(
        "yaml",
        "fractional-key-crashes",
        "1.5: a",
        "yaml_append_key",
        "if (ON && key->type == TYPE_FLOAT && key->real != floor(key->real)) planted_crash();",
    ),
    # Two more with one message.
    Fault(
        "yaml",
        "underscores-refused",
        "1_0",
        "yaml_infer",
        "if (ON && ls_is_digit(first) && memchr(text.data, '_', text.length))"
        ' return yaml_fail(job, 1, "invalid number"); if (ls_is_digit(first)',
        replaces="if (ls_is_digit(first)",
    ),
    Fault(
        "yaml",
        "whole-float-refused",
        "!!float 1",
        "read_tagged",
        "if (ON && scalar->tag == TAG_FLOAT && out->type == TYPE_INTEGER)"
        ' return yaml_fail(job, 1, "invalid number"); if (scalar->tag == TAG_FLOAT &&',
        replaces="if (scalar->tag == TAG_FLOAT &&",
    ),
    # ---- The late faults ----
    # Two in one function.
    Fault(
        "yaml",
        "hash-in-word-is-comment",
        "a#b",
        "end_of_plain_word",
        "const char *hash = ON ? memchr(at, '#', (size_t)(yaml_find(at, stops) - at)) : NULL;"
        "if (hash) return hash;",
        late=True,
    ),
    Fault(
        "yaml",
        "colon-ends-flow-word",
        "[a:b]",
        "end_of_plain_word",
        "while (!(ON && (stops & YAML_FLOW_MARK)) && *at == ':'",
        replaces="while (*at == ':'",
        late=True,
    ),
    # Two with one message.
    Fault(
        "yaml",
        "trailing-comma-refused",
        "{a: 1,}",
        "continue_collection",
        "case AWAIT_FLOW_KEY:"
        " if (ON && kind == TOKEN_CLOSE_BRACE && self->nodes.count > YAML_TOP(self->open)->node + 1)"
        '  return refuse(self, token, "did not find expected node content");',
        replaces="case AWAIT_FLOW_KEY:",
        late=True,
    ),
    Fault(
        "yaml",
        "empty-node-with-properties-refused",
        "a: &b",
        "fill_gap",
        'if (ON && !is_bare) return refuse(self, token, "did not find expected node content");'
        " if (!is_bare) return",
        replaces="if (!is_bare) return",
        late=True,
    ),
    # Two silent crashes.
    Fault(
        "yaml",
        "escaped-break-crashes",
        '"a\\\n b"',
        "read_quoted_gap",
        "if (ON && *cursor->at == '\\\\') planted_crash();",
        late=True,
    ),
    Fault(
        "yaml",
        "redefined-anchor-crashes",
        "[&a 1, &a 2]",
        "attach_properties",
        "if (ON && self->gap.has_anchor && ls_table_find(&self->anchors, self->gap.anchor.text))"
        " planted_crash();",
        late=True,
    ),
    # One that fires only inside another.
    Fault(
        "yaml",
        "unknown-tag-is-ignored",
        "!a 1",
        "resolve_tag",
        "if (ON && classify_tag(prefix, token->text) == TAG_OTHER) return true; *out =",
        replaces="*out =",
        late=True,
    ),
    Fault(
        "yaml",
        "ignored-tag-drops-quotes",
        "!a '1'",
        "resolve_tag",
        "if (ON && classify_tag(declared ? *declared : prefix.length == 2 ? standard_prefix : prefix,"
        " token->text) == TAG_OTHER) *out = TAG_NONE; if (declared)",
        replaces="if (declared)",
        inside="unknown-tag-is-ignored",
        late=True,
    ),
    # One that shows in three styles of scalar.
    Fault(
        "yaml",
        "folding-keeps-first-break",
        "a\n\n b",
        "append_folded",
        "if (ON && yaml_after_blanks(from + first) < to) first = 3; if (first < 3) from",
        replaces="if (first < 3) from",
        late=True,
    ),
]
