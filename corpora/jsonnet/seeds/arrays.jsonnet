local a = std.makeArray(4, function(i) i * i);
[std.foldl(function(s, x) s + x, a, ''), std.filterMap(std.isOdd, std.toString, a), std.flattenDeepArray([a, [a]]), std.removeAt(a, 1), a]
