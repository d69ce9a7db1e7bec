# The tools of `./dev lint`, and CI's compiler cache. ./dev installs them into .deps/lint.
channels:
  - conda-forge
  - nodefaults
dependencies:
  - clang-tools=22.1.0
  - clang-22
  - llvm-openmp=22  # its omp.h
  - gxx_impl_linux-64=16.2.0  # the newest g++, whose headers include the least of each other
  - jq=1.8
  - ruff=0.16.9
  - mypy=2.3.0
  - shellcheck=0.11.0
  - ccache=4.14
