# shellcheck shell=sh
# The whole of an optional Go adapter's install and lint scripts, which source this from their folder.
# shellcheck source=tools/adapter.sh
. ../../../tools/adapter.sh
need go "Go 1.25 or later"

# install_adapter HOME
install_adapter() {
    go build -mod=readonly -buildvcs=false -trimpath -o "$1/adapter" .
}

# lint_adapter [--fix]
lint_adapter() {
    gofmt=$(go env GOROOT)/bin/gofmt
    [ "${1:-}" != --fix ] || exec "$gofmt" -w . ../../adapter-kit/go
    changes=$("$gofmt" -d . ../../adapter-kit/go) || true
    [ -z "$changes" ] || fail "$changes"
    need_installed
    go vet . lockstep/protocol
}
