#!/bin/sh
# tools/lint runs the pinned linters and not the system's, and fails if any one does. All are stand-ins.
# shellcheck disable=SC2016 # The stand-ins expand their own variables.
set -eu
. tests/tools/support.sh

linters="clang-format clang-tidy shellcheck ruff"
mkdir "$scratch/tools"
cp tools/lint tools/lint-python tools/linters tools/linters.txt "$scratch/tools"
expect 1 "" grep -v '==[0-9.]*$' tools/linters.txt
cd "$scratch"
touch a.c a.py a.sh
for linter in $linters; do
    script "system/$linter" 'echo "the system has another version"; exit 1'
    script "wheels/bin/$linter" '[ "${0##*/}" != "$FAILING" ] || { echo "$FAILING objects"; exit 1; }'
done
script wheels/clang_format/data/bin/clang-format "$(cat wheels/bin/clang-format)"
script wheels/clang_tidy/data/bin/clang-tidy "$(cat wheels/bin/clang-tidy)"
script system/python3 '[ "${2:-}" != pip ] || { echo installing; mkdir -p build; cp -R wheels build/linters; }'
lint() { env PATH="$scratch/system:$PATH" FAILING="$1" tools/lint a.c a.py a.sh; }

expect 0 "installing" lint none
expect 0 "" lint none
for linter in $linters; do
    expect 1 "$linter objects*" lint "$linter"
done
echo "another==1" >>tools/linters.txt
expect 0 "installing" lint none
