{
  local twice = 2,
  ['k' + x + y]: x * y * twice
  for x in std.range(1, 3)
  if x != 2
  for y in [n for n in [1, 2, 3] if n >= x]
}
