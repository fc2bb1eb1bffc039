#!/bin/bash
# Builds every fuzz target into $OUT, with its seeds and dictionary, for ClusterFuzzLite and OSS-Fuzz.
# It runs in the checkout's root. CMake takes $CC, $CXX, $CFLAGS and $CXXFLAGS from the environment.
set -euo pipefail
: "${OUT:?}" "${LIB_FUZZING_ENGINE:?}"
mkdir -p "$OUT/lib"
out=$(cd "$OUT" && pwd)

# CMake reads the compilers only once for a folder, and each sanitizer has its own flags.
build=$(mktemp -d "${WORK:-${TMPDIR:-/tmp}}/lockstep.XXXXXX")
trap 'rm -rf "$build"' EXIT
# shellcheck disable=SC2016 # $ORIGIN is for the dynamic linker.
cmake -S . -B "$build" -DCMAKE_BUILD_TYPE=None -DLOCKSTEP_TESTS=OFF -DLOCKSTEP_FUZZER=external \
    -DLIB_FUZZING_ENGINE="$LIB_FUZZING_ENGINE" -DCMAKE_BUILD_RPATH='$ORIGIN/lib'
cmake --build "$build" --parallel "${JOBS:-$(nproc)}" --target fuzz-targets lockstep

for source in fuzz/targets/*.c; do
    name=$(basename "$source" .c)
    language=${name%%_*}
    target=$out/fuzz-$name
    cp "$build/fuzz/fuzz-$name" "$target"
    "$build/bin/lockstep" gen "$language" --dictionary >"$target.dict"
    printf '[libfuzzer]\nmax_len = 24000\n' >"$target.options"
    (cd "corpora/$language/seeds" && cmake -E tar cf "${target}_seed_corpus.zip" --format=zip -- *)
    # The machines that run the targets lack these libraries.
    ldd "$build/fuzz/fuzz-$name" | awk '/libcjson|libnettle/ { print $3 }' | xargs cp -t "$out/lib"
done
