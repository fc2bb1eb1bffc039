{ 'a.txt': 'one', 'b.txt': std.lines(['two']) }
%%lockstep options
{"output":"multi","string":true}
