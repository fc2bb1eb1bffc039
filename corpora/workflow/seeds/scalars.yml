on: push
jobs:
  a:
    runs-on: u
    strategy:
      matrix:
        v: [on, 010, 0b10, 3.10, 2_28, 0xFFFFFFFF, ~, .inf, !!str 1, "1"]
    env: {a: 3.10, b: 1e15, c: ~, d: True}
