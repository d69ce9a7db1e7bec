# Outside judges of what the program writes and the Python package gives, and what builds that
# package for the tests. ./dev installs them into .deps/test.
channels:
  - conda-forge
  - nodefaults
dependencies:
  - python=3.12.15
  - nanobind=2.12.0
  - pytest=9.1.1
  - pycocotools=2.0.11
  - tifffile=2026.9.20
  - py-opencv=4.13.0=headless*
  - scipy=1.18.1
  - scikit-image=0.26.0
  - pytorch=2.10.0=cpu_generic*
  - torchvision=0.25.0=cpu*
