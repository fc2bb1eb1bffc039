# Runs the campaign of docs/nightly.md. It fails until each finding is fixed or accepted.
name: Nightly

on:
  schedule:
    - cron: '17 2 * * *'
  workflow_dispatch:
    inputs:
      seconds:
        description: How long each shard fuzzes
        default: '7200'
      forget:
        description: The ids of open findings to drop, if no input repeats them
        default: ''

permissions:
  contents: read

# Two nights at once would both start from the same state, and one's would be lost.
concurrency: nightly

env:
  FORGOTTEN: ${{ inputs.forget }}

jobs:
  shard:
    runs-on: ubuntu-24.04
    timeout-minutes: 350
    strategy:
      fail-fast: false
      matrix:
        index: [1, 2, 3, 4, 5, 6]
    steps:
      - uses: actions/checkout@v7
        with:
          persist-credentials: false
      - uses: actions/cache/restore@v5
        with:
          path: lockstep-out/nightly/state
          key: nightly-${{ github.run_id }}-${{ github.run_attempt }}
          restore-keys: nightly-
      - uses: actions/setup-go@v7
        with:
          go-version: stable
          cache: false
      - name: Install the oracles
        run: make oracles
        env:
          RUNNER_BIN: ${{ vars.RUNNER_BIN }}
      - name: Run the shard
        timeout-minutes: 320
        run: make nightly SHARD="$PART" TIME="$LENGTH" FORGET="$FORGOTTEN"
        env:
          PART: ${{ matrix.index }}/${{ strategy.job-total }}
          LENGTH: ${{ inputs.seconds || '7200' }}
      # An artifact cannot hold the colons in AFL++'s file names.
      - name: Pack what it found
        if: always()
        run: tar -czf shard-${{ matrix.index }}.tar.gz lockstep-out/nightly/shards
      - uses: actions/upload-artifact@v7
        if: always()
        with:
          name: shard-${{ matrix.index }}
          path: shard-${{ matrix.index }}.tar.gz
          overwrite: true
          retention-days: 7

  merge:
    needs: shard
    if: always()
    runs-on: ubuntu-24.04
    timeout-minutes: 120
    steps:
      - uses: actions/checkout@v7
        with:
          persist-credentials: false
      - uses: actions/cache/restore@v5
        with:
          path: lockstep-out/nightly/state
          key: nightly-${{ github.run_id }}-${{ github.run_attempt }}
          restore-keys: nightly-
      - uses: actions/download-artifact@v8
        with:
          pattern: shard-*
          merge-multiple: true
      # The merge asks them whether two findings have one cause, and for the answers in its fixtures.
      - uses: actions/setup-go@v7
        with:
          go-version: stable
          cache: false
      - name: Install the oracles
        continue-on-error: true
        run: make oracles
        env:
          RUNNER_BIN: ${{ vars.RUNNER_BIN }}
      - name: Merge the shards
        run: |
          for archive in shard-*.tar.gz; do tar -xzf "$archive"; done
          make nightly SHARD=merge FORGET="$FORGOTTEN"
      - name: Write the job summary
        if: always() && hashFiles('lockstep-out/nightly/report/summary.md') != ''
        run: |
          cat lockstep-out/nightly/report/summary.md >> "$GITHUB_STEP_SUMMARY"
          if [ -f lockstep-out/nightly/report/fixtures.patch ]; then
            printf "\nTo keep the findings as tests: \`gh run download %s -n fixtures && git apply fixtures.patch\`\n" \
              "$GITHUB_RUN_ID" >> "$GITHUB_STEP_SUMMARY"
          fi
      - uses: actions/upload-artifact@v7
        if: always()
        with:
          name: report
          path: lockstep-out/nightly/report
          overwrite: true
      - uses: actions/upload-artifact@v7
        if: always()
        with:
          name: fixtures
          path: lockstep-out/nightly/report/fixtures.patch
          if-no-files-found: ignore
          overwrite: true
      - uses: actions/cache/save@v5
        if: always() && hashFiles('lockstep-out/nightly/report/summary.md') != ''
        with:
          path: lockstep-out/nightly/state
          key: nightly-${{ github.run_id }}-${{ github.run_attempt }}
