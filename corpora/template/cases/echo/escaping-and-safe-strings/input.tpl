{= "&<>\"'/=` é &amp;"}
{= raw("<")} {= escape("<")} {= escape(escape("<"))} {= escape(raw("<"))} {= raw(1.0)}{= escape(null)}
{:s = raw("<")}{= s} {= [s].0} {= ["k" => s].k} {= s ?? 1} {= s ?: 1} {= 1 ? s : 1} {@ v = [s]}{= v}{/}
{= default(s, 1)} {= default(0, s)} {= first([s])} {= last([s])} {= slice([s], 0).0}
{= reverse([s]).0} {= sort([s]).0} {= values(["k" => s]).0}
{= s + ""} {= s + s} {= str(s)} {= upper(s)} {= trim(s)} {= join([s])} {= first(s)} {= slice(s, 0)}
{= replace(s, "", "x")} {= truncate(s, 5)} {= split(s, ",").0} {= keys([s => 1]).0} {= reverse(s)} {= nl2br(s)}
{= type(s)} {= s == "<"} {= length(escape("<"))} {= raw("") ? "T" : "F"}
