name: Pull request

on:
  pull_request:
  push:
    branches: [main]

permissions:
  contents: read

concurrency:
  group: pull-request-${{ github.ref }}
  cancel-in-progress: true

jobs:
  check:
    runs-on: ubuntu-24.04
    timeout-minutes: 45
    steps:
      - uses: actions/checkout@v7
        with:
          persist-credentials: false
      - run: .ci/run
      - name: Write the job summary
        if: always() && hashFiles('lockstep-out/diff/findings.json') != ''
        run: build/bin/lockstep report lockstep-out/diff --markdown - >> "$GITHUB_STEP_SUMMARY"

  # From the oldest compilers that docs/installing.md names to the newest there are.
  compilers:
    runs-on: ubuntu-24.04
    container: ${{ matrix.system }}
    timeout-minutes: 45
    strategy:
      fail-fast: false
      matrix:
        system: ['debian:12', 'debian:13', 'debian:sid']
        compiler: [gcc, clang]
        include:
          - { system: 'debian:12', compiler: gcc-11 }
          - { system: 'debian:12', compiler: clang-13 }
    env:
      CC: ${{ matrix.compiler }}
      LOCKSTEP_WERROR: 'ON'
    steps:
      - run: apt-get update && apt-get install -y --no-install-recommends ca-certificates git make "$CC"
      - uses: actions/checkout@v7
        with:
          persist-credentials: false
      - run: make diff test-release
      # The sanitizers' build always uses clang.
      - if: matrix.compiler == 'clang'
        run: make test-sanitize

  fuzz:
    if: github.event_name == 'pull_request'
    runs-on: ubuntu-24.04
    timeout-minutes: 45
    strategy:
      fail-fast: false
      matrix:
        sanitizer: [address, undefined]
    steps:
      # The actions read base_os_version from the checkout, and without it run on Ubuntu 20.04.
      - uses: actions/checkout@v7
        with:
          persist-credentials: false
      - uses: google/clusterfuzzlite/actions/build_fuzzers@v1
        with:
          language: c
          github-token: ${{ github.token }}
          sanitizer: ${{ matrix.sanitizer }}
      - uses: google/clusterfuzzlite/actions/run_fuzzers@v1
        with:
          github-token: ${{ github.token }}
          fuzz-seconds: 600
          mode: code-change
          sanitizer: ${{ matrix.sanitizer }}
