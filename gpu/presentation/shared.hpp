// The controls and the Python text that several operations have in common.
#pragma once

#include "gpu/presentation/presentation.hpp"
#include "gpu/runtime/text.hpp"

namespace kernelscope::detail {

using Role = Appearance::Role;

inline Control invert_control(const Description& described) {
  return {described.parameter("invert"), {"--invert", "Invert"}};
}

inline Control connectivity_control(const Description& described) {
  return {described.parameter("connectivity"),
          {.option = "--connectivity",
           .label = "Connect",
           .role = Role::shared,
           .word_labels = {"8 ways", "4 ways"}}};
}

inline Control background_control(const Description& described) {
  return {described.parameter("background"),
          {.option = "--background",
           .label = "Background",
           .role = Role::shared,
           .word_labels = {"None"}}};
}

// The statement that makes `mask` at one level, which may be Otsu's.
inline std::string python_cut(std::string_view input, double level, bool invert) {
  return concat("_, mask = cv2.threshold(", input, ", ", level == no_number ? 0 : level,
                ", 255, cv2.THRESH_BINARY", invert ? "_INV" : "",
                level == no_number ? " | cv2.THRESH_OTSU" : "", ")\n");
}

// The NumPy expression for where `input` holds an object.
inline std::string python_objects(const Values& values, std::string_view input) {
  const double background = values["background"];
  return concat("(", input, " >= 0)",
                background < 0 ? "" : concat(" & (", input, " != ", background, ")"));
}

}  // namespace kernelscope::detail
