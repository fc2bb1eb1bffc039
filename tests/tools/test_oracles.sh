#!/bin/sh
# tools/oracles, in a tree of stand-in adapters.
# shellcheck disable=SC2016 # The stand-ins expand their own variables.
set -eu
. tests/tools/support.sh

mkdir "$scratch/tools"
cp tools/oracles "$scratch/tools"
oracles=$scratch/tools/oracles
homes=$scratch/build/oracles
unset LOCKSTEP_ORACLES

# adapter NAME DECLARATION INSTALL-SCRIPT
adapter() {
    script "$scratch/oracle/adapters/$1/install" "$3"
    echo "$2" >"$scratch/oracle/adapters/$1/adapter.json"
}
adapter absent '{}' 'echo "needs a toolchain" >&2; exit 77'
adapter extra '{"optional": true}' ''
adapter plain '{}' 'echo first >"$1/program"'

expect 0 "absent: skipped, needs a toolchain?plain: ready" "$oracles"
expect 0 "plain" ls "$homes"
expect 0 "program?ready" ls "$homes/plain"

expect 2 "absent: failed*needs a toolchain" "$oracles" absent
expect 2 "*no adapter is named '../plain'; there are: absent extra plain" "$oracles" ../plain
expect 0 "extra: ready" env LOCKSTEP_ORACLES="$scratch/elsewhere" "$oracles" extra
expect 0 "ready" ls "$scratch/elsewhere/extra"

# A failed or interrupted installation leaves the last good one.
adapter plain '{}' 'echo second >"$1/program"; echo broken; exit 1'
expect 2 "*plain: failed*broken" "$oracles"
expect 0 "first" cat "$homes/plain/program"
adapter plain '{}' 'echo third >"$1/program"; kill -TERM "$PPID"'
expect 130 "*" "$oracles" plain
expect 0 "first" cat "$homes/plain/program"
expect 0 "plain" ls "$homes"
