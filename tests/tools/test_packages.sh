#!/bin/sh
# tools/packages, on a PATH that holds only stand-ins, so that nothing is really installed.
# shellcheck disable=SC2016 # The stand-ins expand their own variables.
set -eu
. tests/tools/support.sh

bin=$scratch/bin
script "$bin/id" 'echo 1000'
script "$bin/clang-format" ''
for program in env grep sed cp; do
    ln -s "$(command -v $program)" "$bin"
done
packages() { env PATH="$bin" CC= tools/packages "$@"; }

expect 2 "*no group is named 'docs'*" packages docs
expect 1 "*: clang-tidy shellcheck*package manager*" packages lint
expect 1 "*: build-essential cmake pkg-config libcjson-dev zlib1g-dev nettle-dev libcmocka-dev*" packages build

script "$bin/apt-cache" ''
script "$bin/apt-get" 'exit 100'
expect 1 "*no sudo*apt-get install clang-tidy shellcheck" packages lint

script "$bin/sudo" 'echo through sudo >&2; exec "$@"'
expect 1 "*could not install*" packages lint

script "$bin/apt-get" ''
expect 1 "*still not found*" packages lint

script "$bin/apt-get" 'for word; do case $word in clang-tidy | shellcheck) cp "$PATH/id" "$PATH/$word" ;; esac; done'
expect 0 "Installing the missing system packages: clang-tidy shellcheck*through sudo" packages lint
expect 0 "" packages lint

rm "$bin/shellcheck"
script "$bin/id" 'echo 0'
expect 0 "Installing the missing system packages: shellcheck" packages lint
