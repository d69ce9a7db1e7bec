#!/usr/bin/env bash
# Builds and runs examples/ as another project would, both ways. `./dev example` builds the library
# first. The arguments go to CMake.
set -euo pipefail
root=$PWD
out=$root/build-example
rm -rf "$out"

configure() {
  cmake -S examples -B "$out/$1" -G Ninja --log-level=WARNING --no-warn-unused-cli \
    -DCMAKE_BUILD_TYPE=Release "-DCUDAToolkit_ROOT=$(dirname "$CUDACXX")/.." "${@:2}"
}

# The example exits with 77 where there is no GPU.
build_and_run() {
  cmake --build "$out/$1"
  "$out/$1/edges_and_boxes" || (($? == 77))
}

cmake --install build --component library --prefix "$out/prefix" > /dev/null
configure installed "-DCMAKE_PREFIX_PATH=$out/prefix"
build_and_run installed

configure fetched "-DKERNELSCOPE_GIT_URL=file://$root" "-DKERNELSCOPE_GIT_TAG=$(git rev-parse HEAD)" "$@"
# The clone configures. Compiling the checkout in its place covers uncommitted changes, and lets a
# compiler cache reuse the objects of build/.
configure fetched "-DFETCHCONTENT_SOURCE_DIR_KERNELSCOPE=$root"
build_and_run fetched
