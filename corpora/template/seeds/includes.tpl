{:who = 'you'}{+ parts/greeting.tpl}{= said}
%%lockstep file parts/greeting.tpl
Hello, {+ ../name.tpl}{:said = true}
%%lockstep file name.tpl
{= who}