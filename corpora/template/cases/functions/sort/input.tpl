{:l = [10, -1, 2.5, 2]}{= sort(l) | join} {= l | join} {= sort([]) | json} {= sort([], "k") | json}
{= sort(["b", "10", "B", "9", "", "é"]) | join("|")} {= sort(["😀", "\uffff"]) | last}
{@ v = sort(rows, "rank")}{= v.id}{/} {@ v = sort(rows, "by.name")}{= v.id}{/}
{= sort([[2, 0], [1, 5]], "0") | json} {= sort([["" => 2], ["" => 1]], "") | json | raw}
