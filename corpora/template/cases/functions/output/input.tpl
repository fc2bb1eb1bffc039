{= [null, true, 1e21, -0, "s", [], ["k" => [1]]] | json | raw}
{= json("\"\\\u0008\t\n\u000c\r\u0000\u001f") | raw}
{= json(["<" => "</b>&\u2028\u2029'é"]) | raw}
{= json("it's")} {= json(raw("<")) | raw} {= json("\u007f") | url}
{= url("aZ09-_.~ !*'()+/é")} {= url(1e21)} {= url(true)}{= url(null)}
{= nl2br("a\nb\r\nc\rd\r\r\n") | url}
{= "<\n" | escape | nl2br | trim | raw} {= "\n" | nl2br | trim}
{= str(1.0) + str(true) + str(null)} {= type(str(1))}
