#!/bin/sh
# usage: test_install.sh BUILD LIBDIR
# Installs a build, moves it, and uses it from outside the checkout.
set -eu
. tests/tools/support.sh
unset LOCKSTEP_DATA LOCKSTEP_ORACLES LOCKSTEP_CORPORA DESTDIR

cmake --install "$1" --prefix "$scratch/first" >/dev/null
prefix="$scratch/prefix"
mv "$scratch/first" "$prefix"
examples=$prefix/share/doc/lockstep/docs/examples
export PATH="$prefix/bin:$PATH" PKG_CONFIG_PATH="$prefix/$2/pkgconfig" XDG_DATA_HOME="$scratch/home"
cd "$scratch"

# The recordings are the installed ones, not the checkout's.
expect 0 '*Nothing unexplained*' lockstep diff yaml template
rm -r "$prefix/share/lockstep/corpora/yaml/recorded"
expect 2 '*' lockstep diff yaml

if [ -d "$1/hunter-libfuzzer" ]; then
    expect 1 '*1 new*' lockstep hunt fromjson --impl cli:false --against c --max-findings 1 --no-reduce
fi

for kit in python/lockstep_adapter.py node/lockstep-adapter.mjs go/protocol.go rust/src/lib.rs; do
    [ -f "$prefix/share/lockstep/oracle/adapter-kit/$kit" ] || fail "$kit is not installed"
done

# An adapter goes to the user's own folder.
adapter=$prefix/share/lockstep/oracle/adapters/mine
# shellcheck disable=SC2016 # The script expands these.
script "$adapter/install" '. "${0%/*}/../../../tools/adapter.sh"; need sh "a shell"; : >"$1/made"'
echo '{"description": "", "install": "hint", "languages": ["yaml"], "command": ["true"]}' >"$adapter/adapter.json"
expect 0 'mine: ready' lockstep oracles --install mine
[ -f "$XDG_DATA_HOME/lockstep/oracles/mine/made" ] || fail "the adapter is not in the user's folder"
lockstep oracles | grep -q '^mine .* ready' || fail "the adapter is not listed as ready"
expect 2 "*no adapter is named 'none'*" lockstep oracles --install none

# Each engine links on its own, by both routes.
printf '#include <libjsonnet.h>\nint main(void) { return *jsonnet_version() != 118; }\n' >"$examples/libjsonnet.c"
mkdir user
printf 'cmake_minimum_required(VERSION 3.20)\nproject(user C)\nfind_package(Lockstep 0.1 REQUIRED)\n' >user/CMakeLists.txt
linked=0
for description in "$PKG_CONFIG_PATH"/*.pc; do
    package=$(basename "$description" .pc)
    name=$(echo "${package#lockstep-}" | tr - _)
    [ -f "$examples/$name.c" ] || continue
    eval "\${CC:-cc} \"\$examples/\$name.c\" -o \"\$name\" $(pkg-config --cflags --libs "$package")"
    "./$name" >/dev/null || fail "the example for $package failed"
    echo "add_executable($name \"$examples/$name.c\")" >>user/CMakeLists.txt
    echo "target_link_libraries($name Lockstep::$name)" >>user/CMakeLists.txt
    linked=$((linked + 1))
done
[ "$linked" -ge 7 ] || fail "only $linked libraries were linked"
cmake -S user -B user/build -DCMAKE_PREFIX_PATH="$prefix" >/dev/null
cmake --build user/build >/dev/null
expect 0 '<li>Tea &amp; cake*' user/build/template

for program in "$prefix"/bin/*; do
    page=$prefix/share/man/man1/${program##*/}.1
    grep -q '^\.SH "SYNOPSIS"' "$page" || fail "$page has no synopsis"
    for option in $("$program" --help | grep -Eo -- '--[a-z-]+'); do
        tr -d '\134' <"$page" | grep -q -- "$option" || fail "$page lacks $option"
    done
    ! command -v groff >/dev/null || expect 0 '' groff -man -ww -z "$page"
done

# offers WORDS...: what bash is given for the last of them.
offers() {
    # shellcheck disable=SC2016 # The inner shell expands these.
    bash -c '. "$0/share/bash-completion/completions/$1"; COMP_WORDS=("$@"); COMP_CWORD=$(($# - 1))
             _lockstep; echo "${COMPREPLY[*]}"' "$prefix" "$@"
}
expect 0 'reduce record report' offers lockstep re
expect 0 'jsonnet' offers lockstep hunt j
expect 0 '--seconds --seed' offers lockstep hunt expr --se
expect 0 'status value message' offers lockstep diff --compare ''
expect 0 'runner runner-next' offers lockstep diff --no-reduce --impl ru
expect 0 'jrsonnet js' offers lockstep oracles --check j
expect 0 '' offers lockstep diff --corpus ''
expect 0 'format parse render tokens' offers lockstep-template ''
expect 0 '--delimiters --indent' offers lockstep-template format --
expect 0 'check matrix plan' offers lockstep-workflow ''
expect 0 'success failure cancelled' offers lockstep-workflow plan --status ''
expect 0 's d l' offers lockstep-jsonnetfmt --string-style ''
expect 0 '--tla-code --tla-code-file' offers lockstep-jsonnet --tla-c
expect 0 '' offers lockstep-jsonnet ''
