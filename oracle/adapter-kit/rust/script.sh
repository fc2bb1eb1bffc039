# shellcheck shell=sh
# The whole of an optional Rust adapter's install and lint scripts, which source this from their folder.
# shellcheck source=tools/adapter.sh
. ../../../tools/adapter.sh
need cargo "Rust 1.95 or later"
# An installed Lockstep has no build folder, and its own files may be read-only.
objects=$PWD/../../../build/cargo
[ -f ../../../Makefile ] || objects=${XDG_CACHE_HOME:-$HOME/.cache}/lockstep/cargo
export CARGO_TARGET_DIR="${CARGO_TARGET_DIR:-$objects}"

# install_adapter HOME
install_adapter() {
    cargo install --locked --no-track --path . --root "$1"
}

# lint_adapter [--fix]
lint_adapter() {
    [ "${1:-}" != --fix ] || exec rustfmt --edition 2024 src/main.rs ../../adapter-kit/rust/src/lib.rs
    rustfmt --check --edition 2024 src/main.rs ../../adapter-kit/rust/src/lib.rs
    need_installed
    cargo clippy --locked --quiet -- --deny warnings
    cargo clippy --locked --quiet --package lockstep-protocol -- --deny warnings
}
