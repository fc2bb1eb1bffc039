local sum(n, total=0) = if n == 0 then total else sum(n - 1, total + n) tailstrict;
local fib(n) = if n < 2 then n else fib(n - 1) + fib(n - 2);
[sum(600), fib(7)]
