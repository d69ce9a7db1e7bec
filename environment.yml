# The program's libraries and tools. ./dev installs them into .deps/app; gpu/ needs none.
channels:
  - conda-forge
  - nodefaults
dependencies:
  - implot=0.17
  - imgui=1.92.3
  - glfw=3.5.1
  - libegl=1.7.0
  - cli11=2.7.2
  - nlohmann_json=3.12.0
  - fmt=12.1.0
  - libiconv=1.18
  - zlib=1.3.2
  - libpng=1.6.59
  - libjpeg-turbo=3.2.0
  - libtiff=4.7.2
  - libwebp=1.6.0
  - libexif=0.6.26
  - giflib=6.1.3
  - libdeflate=1.25
  - liblzma-devel=5.8
  - zstd=1.5.7
  - yaml-cpp=0.8.0
  - cpp-httplib=0.43.2
  - font-inter=4.1
  - font-ttf-source-code-pro=2.038
  - cuda-cuobjdump=13.2
  - cuda-nvdisasm=13.2
  - gtest=1.18.0
