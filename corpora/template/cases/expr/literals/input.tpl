{= 007} {= 1.50} {= 2E3} {= 25e-1} {= 1e+2} {= 9007199254740993}
{= raw('a\'b\"c\\d' + "e'f\"")}
{= url("\n\r\t\u0000\u00E9\u20ac")}
{= "\ud83d\ude00"} {= "\ud83d"} {= "\ude00\ud83d"} {= "\ud83d\u0041"}
{= "{= 1} $x"}
[{= null}] {= true} {= false} {= type(TRUE)} {= type(Null)} {= type(inner)}
