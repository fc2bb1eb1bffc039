#!/bin/sh
# What building the programs asks of other people's machines.
set -eu
. tests/tools/support.sh

unset LOCKSTEP_WERROR MAKEFLAGS
expect 0 "*-DLOCKSTEP_WERROR=OFF*" env CI=true make --dry-run configure
expect 0 "*-DLOCKSTEP_WERROR=ON*" env LOCKSTEP_WERROR=ON make --dry-run configure

# A system without cmocka.
script "$scratch/pkg-config" "case \"\$*\" in *cmocka*) exit 1 ;; esac; exec '$(command -v pkg-config)' \"\$@\""
configure() {
    cmake -S . -B "$scratch/build" -DPKG_CONFIG_EXECUTABLE="$scratch/pkg-config" -DLOCKSTEP_HUNTERS=OFF "$@"
}
expect 0 "*" configure
expect 1 "*cmocka*" configure -DLOCKSTEP_TESTS=ON
