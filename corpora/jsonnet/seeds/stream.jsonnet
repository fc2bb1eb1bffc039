[{ a: 1 }, [], 'text']
%%lockstep options
{"output":"stream"}
