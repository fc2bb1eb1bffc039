{= m.a.b} {= m["a"]["b"]} {= m.in} {= m.null} {= m["with space"]}
{= m.1} {= m[1]} {= m[1.0]} {= m.01} {= m[-1]} [{= m[1.5]}] {= m["1.5"]}
{= l.0} {= l[1]} {= l["1"]} {= l.2.1} {= l[-0]} {= l[l.2.0]}
[{= l.3}{= l[-1]}{= l[0.5]}{= l.01}{= l["+1"]}{= l["1.0"]}{= l[" 1"]}{= l.length}]
[{= l[null]}{= l[true]}{= l[[0]]}{= m[null]}{= m[true]}]
[{= "abc"[0]}{= "abc".length}{= (5).a}{= null.a}{= true.0}{= absent.a.b[1]}]
{= split("p,q", ",").1} {= ["k" => 2].k} [{= m.constructor}{= m.__proto__}]
