local base = { a:: 1, b: 2, c::: 3, d: self.a };
[base { a: 4, b:: super.b + 1, c: 'c' in super }, std.objectFieldsAll(base), 'a' in base]
