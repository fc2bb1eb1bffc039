name: Lockstep
on:
  pull_request:
  schedule:
    - cron: '43 3 * * *'
permissions:
  contents: read
jobs:
  lockstep:
    runs-on: ubuntu-24.04
    steps:
      - uses: actions/checkout@v7
      - run: make # builds your implementation
      - uses: OWNER/lockstep@main
