[std.splitLimitR('a,b,c', ',', 1), std.strReplace('aaa', 'aa', 'b'), std.trim(' a\u00a0'), std.findSubstr('aa', 'aaa'), std.escapeStringBash("'")]
