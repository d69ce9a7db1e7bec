# Builds files into a target, where embedded_file(NAME) finds them:
#   embed_files(TARGET NAME PATH [NAME PATH]...)
function(embed_files target)
  set(pairs ${ARGN})
  set(index 0)
  while(pairs)
    list(POP_FRONT pairs name path)
    list(APPEND paths ${path})
    set(symbol kernelscope_embedded_${index})
    string(APPEND definitions
      "asm(R\"(.pushsection .rodata\n${symbol}: .incbin \"${path}\"\n${symbol}_end: .popsection)\");\n"
      "extern \"C\" const char ${symbol}[], ${symbol}_end[];\n")
    string(APPEND lookups "  if (name == \"${name}\") return {${symbol}, ${symbol}_end};\n")
    string(APPEND names "      \"${name}\",\n")
    math(EXPR index "${index} + 1")
  endwhile()
  set(source ${CMAKE_CURRENT_BINARY_DIR}/embedded.cpp)
  file(CONFIGURE OUTPUT ${source} @ONLY CONTENT [[
#include "app/base/embedded.hpp"
@definitions@
std::string_view kernelscope::embedded_file(std::string_view name) {
@lookups@  return {};
}

std::span<const std::string_view> kernelscope::embedded_names() {
  static constexpr std::string_view names[] = {
@names@  };
  return names;
}
]])
  set_source_files_properties(${source} PROPERTIES OBJECT_DEPENDS "${paths}"
    SKIP_UNITY_BUILD_INCLUSION ON)
  target_sources(${target} PRIVATE ${source})
endfunction()
