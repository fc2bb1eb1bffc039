{:b = "local"}{:c = "local"}{# show.tpl} {# card} {# card c} {= type(leaked)}
{#  "show.tpl"   a:1 b:a  c:null a:(-2) } {= a}
{@ v = [["k" => "x"]]}{# show.tpl a:v.index_ b:v["k"] c:join([1,  2], "  ")}{/}.
{# outer.tpl a:"item"} {# show.tpl a:raw("<") b:"<"}.
