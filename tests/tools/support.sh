# shellcheck shell=sh
# Shared by the tests of the scripts in tools/, which run in the source root.

scratch=$(mktemp -d "${TMPDIR:-/tmp}/lockstep tools.XXXXXX")
trap 'rm -rf "$scratch"' EXIT

fail() {
    echo "FAIL: $1" >&2
    exit 1
}

# script PATH BODY
script() {
    mkdir -p "${1%/*}"
    printf '#!/bin/sh\n%s\n' "$2" >"$1"
    chmod +x "$1"
}

# expect STATUS PATTERN COMMAND...: the shell pattern must match the command's whole output.
expect() {
    wanted=$1 pattern=$2 status=0
    shift 2
    output=$("$@" 2>&1) || status=$?
    [ "$status" -eq "$wanted" ] || fail "$* exited with $status, not $wanted: $output"
    # shellcheck disable=SC2254 # It is meant as a pattern.
    case $output in
    $pattern) ;;
    *) fail "$* printed '$output', not '$pattern'" ;;
    esac
}
