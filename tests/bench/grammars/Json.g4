// JSON, rule for rule as in json.abnf.
grammar Json;

document : SPACE value SPACE ;
value : jsonObject | array | STRING | NUMBER | 'true' | 'false' | 'null' ;
jsonObject : '{' SPACE (member (',' SPACE member)*)? '}' ;
member : STRING SPACE ':' SPACE value SPACE ;
array : '[' SPACE (element (',' SPACE element)*)? ']' ;
element : value SPACE ;
STRING : '"' ([ -!#-[\]-\uD7FF] | ESCAPE)* '"' ;
fragment ESCAPE : '\\' (["\\/bfnrt] | 'u' HEX HEX HEX HEX) ;
fragment HEX : [0-9a-fA-F] ;
NUMBER : '-'? ('0' | [1-9] [0-9]*) ('.' [0-9]+)? ([eE] [+\-]? [0-9]+)? ;
SPACE : [ \t\n\r]* ;
