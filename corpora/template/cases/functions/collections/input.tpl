{:l = [1, 2, 3, 4]}{:m = ["b" => 1, "a" => 2]}{= length(l)} {= length(m)} {= length(null)}
{= keys(m) | json | raw} {= keys(["x", "y"]) | json} {= values(m) | json} {= values(l) | json}
{= first(l)} {= last(l)} {= type(last([]))} {= reverse(l) | join} {= l | join("")} {= join([null, true, 1.50], "|")} [{= join([])}]
{= slice(l, 1) | json} {= slice(l, 1, 2) | json} {= slice(l, -1) | json} {= slice(l, -9, 2) | json} {= slice(l, 2, 99) | json}
{= slice(l, 4) | json} {= slice(l, 0, -1) | json} {= slice(l, 0, null) | json} {= slice(l, "1.9", 1.9) | json} {= slice(l, -1.9) | json}
{= slice("a😀éb", 1, 2)} {= slice("abc", -2)} {= slice("abc", -0.5)} [{= slice("abc", 1e20)}]
{= range(1, 3) | json} {= range(2, 2) | json} {= range(3, 1) | json} {= range(3, 0, -2) | json} {= range("0", true, 0.25) | json}
{= range(0, 0.3, 0.1) | json} {= range(1, 0.5) | json} {= range(1, 3, -1) | json}
{= default(0, "d")} {= default("", "d")} {= default([], "d")} {= default("0", "d")} {= default(null, false)}
