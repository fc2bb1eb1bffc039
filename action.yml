name: Lockstep
description: Run the checks in lockstep.json. On a schedule, also hunt for new differences.
branding:
  icon: git-merge
  color: gray-dark

inputs:
  hunt:
    description: Seconds to hunt for, in all; 0 for no hunt. The default is 3000 on a schedule, and otherwise 0.
    default: ${{ github.event_name == 'schedule' && '3000' || '0' }}
  checks:
    description: The names of the checks to run, with spaces between. The default is all.
    default: ''
  working-directory:
    description: The folder that holds lockstep.json.
    default: .
  name:
    description: The name of the artifact and of the hunt's cache. Each use in one workflow needs its own.
    default: lockstep

outputs:
  results:
    description: The folder that holds findings.json, and report/ with report.html and junit.xml.
    value: ${{ steps.prepare.outputs.results }}

runs:
  using: composite
  steps:
    # hashFiles cannot see an action's own files. A build also depends on the system's libraries.
    - name: Prepare
      id: prepare
      shell: bash
      env:
        NAME: ${{ inputs.name }}
      run: |
        [[ $NAME =~ ^[A-Za-z0-9][A-Za-z0-9._-]*$ ]] || { echo "'name' takes letters, digits, dots and dashes" >&2; exit 2; }
        cd "$GITHUB_ACTION_PATH"
        tools/packages build
        digest=$({
          find CMakeLists.txt Makefile cmake corpora fuzz gen impl oracle packaging tools -type f -print0 |
            LC_ALL=C sort -z | xargs -0 sha256sum
          cat /etc/os-release
          uname -m
        } | sha256sum)
        echo "build=lockstep-build-${digest%% *}" >> "$GITHUB_OUTPUT"
        echo "results=$RUNNER_TEMP/lockstep-results/$NAME" >> "$GITHUB_OUTPUT"
        echo "$RUNNER_TEMP/lockstep/bin" >> "$GITHUB_PATH"

    # Saved at once: actions/cache would save it only after a job that passes.
    - id: built
      uses: actions/cache/restore@v5
      with:
        path: ${{ runner.temp }}/lockstep
        key: ${{ steps.prepare.outputs.build }}
    # The job's compiler and flags are for its own code.
    - name: Build Lockstep
      if: steps.built.outputs.cache-hit != 'true'
      shell: bash
      run: |
        unset CC CFLAGS CPPFLAGS LDFLAGS DESTDIR MAKEFLAGS
        "$GITHUB_ACTION_PATH/tools/packages" build hunt
        make -C "$GITHUB_ACTION_PATH" install PREFIX="$RUNNER_TEMP/lockstep"
    - if: steps.built.outputs.cache-hit != 'true'
      uses: actions/cache/save@v5
      with:
        path: ${{ runner.temp }}/lockstep
        key: ${{ steps.prepare.outputs.build }}

    # A hunt goes on from the last one's corpus and findings. A cache cannot be replaced, so each run saves its own.
    - if: inputs.hunt != '0'
      uses: actions/cache/restore@v5
      with:
        path: ${{ steps.prepare.outputs.results }}/hunt-*
        key: lockstep-hunt/${{ inputs.name }}/${{ github.run_id }}-${{ github.run_attempt }}
        restore-keys: lockstep-hunt/${{ inputs.name }}/

    - name: Check
      id: check
      shell: bash
      working-directory: ${{ inputs.working-directory }}
      env:
        CHECKS: ${{ inputs.checks }}
        HUNT: ${{ inputs.hunt }}
        RESULTS: ${{ steps.prepare.outputs.results }}
      run: |
        read -r -d '' -a checks <<< "$CHECKS" || true
        hunt=(--hunt "$HUNT")
        [ "$HUNT" != 0 ] || hunt=()
        lockstep check --out "$RESULTS" "${hunt[@]}" -- "${checks[@]}"

    - name: Report
      id: report
      if: always() && steps.check.outcome != 'skipped'
      shell: bash
      env:
        NAME: ${{ inputs.name }}
        RESULTS: ${{ steps.prepare.outputs.results }}
      run: |
        [ -f "$RESULTS/findings.json" ] || exit 0
        lockstep report "$RESULTS" --title "$NAME" --out "$RESULTS/report"
        cat "$RESULTS/report/summary.md" >> "$GITHUB_STEP_SUMMARY"
        echo "written=true" >> "$GITHUB_OUTPUT"
    - if: always() && steps.report.outputs.written == 'true'
      uses: actions/upload-artifact@v7
      with:
        name: ${{ inputs.name }}
        path: |
          ${{ steps.prepare.outputs.results }}
          !${{ steps.prepare.outputs.results }}/hunt-*/**
        overwrite: true
    - if: always() && steps.report.outputs.written == 'true' && inputs.hunt != '0'
      uses: actions/cache/save@v5
      with:
        path: ${{ steps.prepare.outputs.results }}/hunt-*
        key: lockstep-hunt/${{ inputs.name }}/${{ github.run_id }}-${{ github.run_attempt }}
