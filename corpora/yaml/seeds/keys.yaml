1: a
0x10: b
1.10: c
yes: d
? |
  long
: e
? f
dup: 1
dup: 2
