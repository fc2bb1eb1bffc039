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
