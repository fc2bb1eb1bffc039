function(count, name='none') [std.extVar('env'), std.extVar('limits').cpu * count, name]
%%lockstep options
{"ext_str":{"env":"prod"},"ext_code":{"limits":"{cpu: 2}"},"tla_code":{"count":"1 + 2"}}
