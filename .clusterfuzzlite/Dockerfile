FROM gcr.io/oss-fuzz-base/base-builder
RUN apt-get update && apt-get install -y --no-install-recommends pkg-config libcjson-dev nettle-dev zlib1g-dev
COPY . $SRC/lockstep
WORKDIR $SRC/lockstep
COPY .clusterfuzzlite/build.sh $SRC/
