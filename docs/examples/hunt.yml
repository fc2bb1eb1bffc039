# Hunts your implementation every night. Copy this to .github/workflows/ in your repository, and set the
# three values under `env` and the step that builds it.
name: Lockstep

on:
  schedule:
    - cron: '43 3 * * *'
  workflow_dispatch:

env:
  LOCKSTEP_REPOSITORY: OWNER/lockstep
  HUNT_LANGUAGE: jsonnet
  HUNT_IMPLEMENTATION: cli:./my-jsonnet {file}

permissions:
  contents: read

concurrency: lockstep

jobs:
  hunt:
    runs-on: ubuntu-24.04
    timeout-minutes: 90
    steps:
      - uses: actions/checkout@v7
        with:
          persist-credentials: false
      - name: Build your implementation
        run: make

      - uses: actions/checkout@v7
        with:
          repository: ${{ env.LOCKSTEP_REPOSITORY }}
          path: .lockstep
          persist-credentials: false
      - name: Build Lockstep
        run: |
          make -C .lockstep
          echo "$PWD/.lockstep/build/bin" >> "$GITHUB_PATH"

      # The hunt resumes from this folder. A finding fails every night until it is fixed, or accepted with
      # `lockstep add lockstep-out/hunt ID --known REASON`.
      - uses: actions/cache/restore@v5
        with:
          path: lockstep-out/hunt
          key: lockstep-${{ github.run_id }}-${{ github.run_attempt }}
          restore-keys: lockstep-
      - name: Hunt
        run: >
          lockstep hunt "$HUNT_LANGUAGE" --impl "$HUNT_IMPLEMENTATION" --against c
          --seconds 3000 --seed "$GITHUB_RUN_NUMBER" --out lockstep-out/hunt
      - name: Report
        id: report
        if: always() && hashFiles('lockstep-out/hunt/findings.json') != ''
        run: |
          lockstep report lockstep-out/hunt --out lockstep-out/report
          cat lockstep-out/report/summary.md >> "$GITHUB_STEP_SUMMARY"
      - uses: actions/upload-artifact@v7
        if: always() && steps.report.outcome == 'success'
        with:
          name: lockstep
          path: |
            lockstep-out/report
            lockstep-out/hunt/findings.json
          overwrite: true
      - uses: actions/cache/save@v5
        if: always() && steps.report.outcome == 'success'
        with:
          path: lockstep-out/hunt
          key: lockstep-${{ github.run_id }}-${{ github.run_attempt }}
