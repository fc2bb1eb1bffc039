on: push
env: &shared {a: &one 1}
jobs:
  a: &job
    runs-on: u
    steps:
      - &step
        uses: a/b@v1
        with: *shared
        name: *one
      - *step
  b: *job
