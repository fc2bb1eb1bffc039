local lib = import 'lib', unused = 1;
local pair = [lib { b: 2 }, function(p, q=1) lib.a];
local loop = -loop;
[pair[0].c, pair[1](q=2), !pair[1](1), std.length(pair)[0], { [k]: $ for k in lib.a }]
%%lockstep op
lint
%%lockstep file lib
{ a: 'text' }
