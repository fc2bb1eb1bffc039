#!/bin/sh
# What GitHub and ClusterFuzzLite need of our files, and actionlint does not check.
set -eu
. tests/tools/support.sh

# The first major version of each action that runs on Node 24. GitHub has retired Node 20.
for least in checkout:5 cache:5 setup-go:6 upload-artifact:6 download-artifact:7; do
    grep -rhoE "uses: actions/${least%:*}(/[a-z]+)?@v[0-9]+" .github docs ./*.* | while read -r used; do
        [ "${used##*@v}" -ge "${least#*:}" ] || fail "'$used' runs on Node 20 or older"
    done
done

# The targets are built on the Dockerfile's system and run on project.yaml's, which is read from a checkout.
system=$(sed -n 's/^base_os_version: //p' .clusterfuzzlite/project.yaml)
expect 0 "FROM */base-builder:ubuntu-*" grep "^FROM .*:$system\$" .clusterfuzzlite/Dockerfile
expect 0 "*actions/checkout*build_fuzzers*" grep -A 99 '^  fuzz:' .github/workflows/pull-request.yml
