[std.parseJson(@'{"a": [1.5e3, true, null, "\u00e9\n"]}'), std.parseYaml('a: &x [1, no]\nb: *x\n')]
