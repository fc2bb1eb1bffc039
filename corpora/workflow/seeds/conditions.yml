on: push
jobs:
  a:
    runs-on: u
    if: ${{ 'a' }} == 'b'
    steps:
      - run: a
        if: |-
          ${{ false }}
      - run: b
        if: ${{ 'false' }}
      - run: c
        if: failure() || github.ref == 'main'
%%lockstep options
{"status":"failure"}