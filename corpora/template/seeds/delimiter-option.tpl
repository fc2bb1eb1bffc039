<? 1 < 2><= (2 > 1)></>
%%lockstep options
{"delimiters":"<>"}