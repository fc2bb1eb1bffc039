local o = { a: { b: 1, c: null }, d: [[], {}], e:: 1 };
[std.mergePatch(o, { a: { b: null }, f: 1 }), std.prune(o), std.objectKeysValues(o), std.get(o, 'e'), std.mapWithKey(function(k, v) k, o)]
