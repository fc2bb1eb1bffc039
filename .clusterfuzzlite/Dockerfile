# The untagged image is Ubuntu 20.04, whose glibc and cJSON are too old. project.yaml must name the same system.
FROM gcr.io/oss-fuzz-base/base-builder:ubuntu-24-04
RUN apt-get update && apt-get install -y --no-install-recommends pkg-config libcjson-dev nettle-dev zlib1g-dev
COPY . $SRC/lockstep
WORKDIR $SRC/lockstep
COPY .clusterfuzzlite/build.sh $SRC/
