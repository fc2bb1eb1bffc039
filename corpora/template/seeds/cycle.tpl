a{+ b.tpl}
%%lockstep file b.tpl
b{# input.tpl}