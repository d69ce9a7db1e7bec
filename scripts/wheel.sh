#!/usr/bin/env bash
# Builds the Python package's wheel into dist/. `./dev wheel` installs the tools first, and the
# arguments go to CMake.
set -euo pipefail
cd "$(dirname "$0")/.."
tools=$PWD/.deps/wheel
compiler=$tools/bin/x86_64-conda-linux-gnu-g++

# Code for sm_86 runs on sm_89 too, and GPUs after sm_120 compile its PTX.
architectures=${CUDAARCHS:-75-real;80-real;86-real;90-real;100-real;120}
export PATH=$tools/bin:$PATH CXX=$compiler CUDAHOSTCXX=$compiler CUDACXX=$tools/bin/nvcc
export LDFLAGS="-static-libstdc++ -static-libgcc"

rm -rf build-wheel/plain
python -m build --wheel --no-isolation --outdir build-wheel/plain \
  "--config-setting=cmake.define.CMAKE_CUDA_ARCHITECTURES=$architectures" \
  --config-setting=build-dir=build-wheel/cmake "${@/#/--config-setting=cmake.args=}"
# This adds OpenMP's library, the only one that a machine may lack.
rm -f dist/kernelscope-*.whl
LD_LIBRARY_PATH=$tools/lib auditwheel repair --plat manylinux_2_28_x86_64 --only-plat \
  --wheel-dir dist build-wheel/plain/*.whl
ls dist/kernelscope-*.whl
