#!/bin/sh
# tools/packages, on a PATH that holds only stand-ins, so that nothing is really installed.
# shellcheck disable=SC2016 # The stand-ins expand their own variables.
set -eu
. tests/tools/support.sh

bin=$scratch/bin
script "$bin/id" 'echo 1000'
for program in env grep cp find mkdir touch; do
    ln -s "$(command -v $program)" "$bin"
done
packages() { env PATH="$bin" CC= tools/packages "$@"; }

expect 2 "*no group is named 'docs'*" packages docs
expect 1 "*: dpkg-dev file?Install*package manager*" packages deb
# The programs need no test library, and no package is named twice.
expect 1 "*: build-essential cmake pkg-config libcjson-dev zlib1g-dev nettle-dev?Install*" packages build
expect 1 "*: libcmocka-dev clang python3 chromium cmark-gfm afl++?Install*" packages test hunt

script "$bin/apt-get" 'exit 100'
expect 1 "*no sudo*apt-get install llvm valgrind" packages coverage memcheck

script "$bin/sudo" 'echo through sudo >&2; exec "$@"'
expect 1 "*could not install*" packages coverage memcheck

script "$bin/apt-get" ''
expect 1 "*still not found*" packages coverage memcheck

# Here AFL++ is built on clang 17, while `clang` is 18.
script "$scratch/clang" 'echo "$PATH/llvm/18"'
script "$scratch/afl-clang-fast" 'echo "$PATH/llvm/17.0.6"'
script "$bin/apt-get" 'runtime() { mkdir -p "$PATH/llvm/$1/lib" && touch "$PATH/llvm/$1/lib/libclang_rt.fuzzer.a"; }
for word; do
    case $word in
    valgrind) cp "$PATH/id" "$PATH/valgrind" ;;
    clang) cp "$PATH/../clang" "$PATH" ;;
    afl++) cp "$PATH/../afl-clang-fast" "$PATH" ;;
    libclang-rt-17-dev) runtime 17.0.6 ;;
    libclang-rt-18-dev) runtime 18 ;;
    esac
done'
expect 0 "through sudo?Installing the missing system packages: valgrind?through sudo" packages memcheck
expect 0 "" packages memcheck

script "$bin/id" 'echo 0'
expect 0 "Installing*: clang afl++?Installing*: libclang-rt-18-dev" packages hunt
expect 0 "Installing the missing system packages: libclang-rt-17-dev" packages afl
expect 0 "" packages hunt afl
