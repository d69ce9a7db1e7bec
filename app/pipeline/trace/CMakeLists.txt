# Tracing a kernel's accesses by rewriting its PTX, in this process or in a user's kernel's.
file(GLOB sources CONFIGURE_DEPENDS *.cpp *.cu)
add_library(kernelscope_trace STATIC ${sources})
target_link_libraries(kernelscope_trace
  PUBLIC kernelscope_assembly kernelscope_driver
  PRIVATE fmt::fmt)
# The program finds the probes' code by their file's name, which a unity build would change.
set_source_files_properties(probes.cu PROPERTIES SKIP_UNITY_BUILD_INCLUSION ON)
