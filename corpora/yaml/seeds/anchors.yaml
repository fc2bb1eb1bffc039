base: &base {a: 1, b: [&one 1, *one]}
copy: *base
&k key: *k
