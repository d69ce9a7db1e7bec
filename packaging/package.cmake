# The archive: the program, the libraries that it takes from the environment, samples and licences.
# The C library and the drivers are the host's. Fonts and shaders are inside the program.
if(NOT environment)
  message(FATAL_ERROR "The package takes its libraries from .deps/app: run ./dev package")
endif()

set(private_libraries lib/kernelscope)
set_target_properties(kernelscope_app PROPERTIES INSTALL_RPATH $ORIGIN/../${private_libraries})
install(TARGETS kernelscope_app RUNTIME_DEPENDENCY_SET libraries DESTINATION bin COMPONENT program)

# No scan of the program finds what is loaded by name: SDL3, by the SDL2 that Dear ImGui links, and
# EGL's dispatcher, which containers with NVIDIA's driver often lack.
foreach(name libSDL3.so.0 libEGL.so.1)
  add_library(carried_${name} SHARED IMPORTED)
  file(REAL_PATH ${environment}/lib/${name} file)
  set_target_properties(carried_${name} PROPERTIES IMPORTED_LOCATION ${file} IMPORTED_SONAME ${name})
  install(IMPORTED_RUNTIME_ARTIFACTS carried_${name} RUNTIME_DEPENDENCY_SET libraries
    DESTINATION ${private_libraries} COMPONENT program)
endforeach()

# OpenGL's dispatcher and X11 come along, so that the commands start on a host with no display.
install(RUNTIME_DEPENDENCY_SET libraries
  DESTINATION ${private_libraries} COMPONENT program
  PRE_EXCLUDE_REGEXES "^ld-linux" "^lib(c|m|mvec|dl|rt|pthread|resolv|util)\\.so")

# install_shared(FILES|DIRECTORY FOLDER ARG...) installs under share/FOLDER, where present.
function(install_shared kind folder)
  install(${kind} ${ARGN} DESTINATION share/${folder} OPTIONAL COMPONENT program)
endfunction()
install_shared(FILES applications packaging/kernelscope.desktop)
install_shared(FILES icons/hicolor/scalable/apps packaging/kernelscope.svg)
install_shared(DIRECTORY kernelscope/samples assets/)
file(GLOB format_headers CONFIGURE_DEPENDS app/user_kernel/*.cuh)
install_shared(FILES kernelscope/include ${format_headers})
install_shared(DIRECTORY doc/kernelscope docs)
install_shared(FILES doc/kernelscope README.md LICENSE packaging/THIRD-PARTY.md)

set(licenses doc/kernelscope/licenses)
install_shared(DIRECTORY ${licenses} ${environment}/licenses/ ${environment}/share/licenses/)
install_shared(FILES ${licenses}/gcc /usr/share/common-licenses/GPL-3)
install_shared(FILES ${licenses}/stb /usr/share/doc/libstb-dev/copyright)
install_shared(FILES ${licenses}/glad /usr/share/doc/python3-glad/copyright)

set(CPACK_GENERATOR TGZ)
set(CPACK_PACKAGE_FILE_NAME kernelscope-${PROJECT_VERSION}-linux-${CMAKE_SYSTEM_PROCESSOR})
set(CPACK_INSTALL_CMAKE_PROJECTS "${PROJECT_BINARY_DIR};kernelscope;program;/")
set(CPACK_STRIP_FILES ON)
include(CPack)
