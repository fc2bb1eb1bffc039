{? n > 10}many{:? n === '3' || n == '3'}three{:}{= n ?: missing ?? 'none'}{/}
%%lockstep file data.json
{"n":3}