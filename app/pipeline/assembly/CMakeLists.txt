file(GLOB sources CONFIGURE_DEPENDS *.cpp)
add_library(kernelscope_assembly STATIC ${sources})
target_link_libraries(kernelscope_assembly PUBLIC kernelscope_io PRIVATE fmt::fmt)

# The toolkit's own come first, as they are sure to know its code.
find_package(CUDAToolkit REQUIRED)
find_path(KERNELSCOPE_CUDA_TOOLS nvdisasm HINTS ${CUDAToolkit_BIN_DIR} ${environment}/bin NO_DEFAULT_PATH)
target_compile_definitions(kernelscope_assembly PRIVATE
  KERNELSCOPE_CUDA_TOOLS="${KERNELSCOPE_CUDA_TOOLS}")
