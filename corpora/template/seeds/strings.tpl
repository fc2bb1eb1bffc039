{= s | trim | upper | truncate(4, '…')} {= replace(s, 'é', '\u00c9') | url} {= slice(s, -3, 2)}
{= split(s, ' ') | reverse | first} {= "a\n<b>" | escape | nl2br | raw}
%%lockstep file data.json
{"s":" café 😀 bar "}