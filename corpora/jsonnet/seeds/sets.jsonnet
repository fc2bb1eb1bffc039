local a = std.set([3, 1, 2, 1]), b = std.sort([4, 2], function(x) x);
[std.setUnion(a, b), std.setInter(a, b), std.setDiff(a, b), std.setMember(2, a), std.uniq([1, 1]), std.maxArray(a)]
