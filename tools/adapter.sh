# shellcheck shell=sh
# Shared by the install and lint scripts under oracle/adapters/.

# missing WHAT: stops with the status that means "the toolchain is not here".
missing() {
    echo "needs $1" >&2
    exit 77
}

# need PROGRAM WHAT
need() {
    command -v "$1" >/dev/null || missing "$2"
}

fail() {
    echo "$1" >&2
    exit 1
}

# An optional adapter's type check compiles its dependencies, so it runs only where the adapter is in use.
# Call it from the adapter's folder. It sets `installed` to the installed one.
need_installed() {
    installed=${LOCKSTEP_ORACLES:-../../../build/oracles}/${PWD##*/}
    [ -f "$installed/ready" ] ||
        missing "make oracles ORACLES=${PWD##*/} for the type check (the formatting is clean)"
}
