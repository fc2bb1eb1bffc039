a {# input.tpl}
