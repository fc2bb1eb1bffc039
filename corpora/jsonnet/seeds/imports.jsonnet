[(import 'lib').name, importstr 'text', importbin 'text']
%%lockstep file lib
{ name: std.thisFile + importstr 'text' }
%%lockstep file text
é
