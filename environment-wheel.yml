# All that builds the wheel. ./dev installs it into .deps/wheel.
channels:
  - conda-forge
  - nodefaults
dependencies:
  - python=3.12.15  # the first with the stable ABI that nanobind needs
  - nanobind=2.12.0
  - scikit-build-core=1.1.1
  - python-build=1.6.1
  - auditwheel=6.6.0
  - patchelf
  - cmake
  - ninja
  - cuda-version=12.9  # so that drivers for CUDA 12 serve too
  - cuda-nvcc
  - cuda-cudart-static
  - cuda-nvrtc-dev  # for its header alone
  - gxx_linux-64=13
  - sysroot_linux-64=2.28  # the oldest glibc that it runs on
