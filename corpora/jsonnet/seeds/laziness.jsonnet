local pair = [1, error 'unused'], f(a, b=a + 1, c=error 'unused') = b;
[pair[0], f(1), std.length(pair), false && pair[1], { a: error 'unused', b: 2 }.b]
