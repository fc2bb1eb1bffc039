{:m = ['b' => 1, ...extra, 2 => [true, null]]}{@ e = m}{= e.key_}={= json(e.value_) | raw}{? !e.last_},{/}{/}{= 'b' in m}
%%lockstep file data.json
{"extra":{"a":"\u2028</script>","b":1e-7}}