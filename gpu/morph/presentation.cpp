// How the program presents morph.
#include <array>

#include "gpu/presentation/shared.hpp"

namespace kernelscope::detail::morph {
namespace {

std::string python(const Values& values, std::string_view input) {
  constexpr std::array actions{"ERODE", "DILATE", "OPEN", "CLOSE"};
  return concat("element = cv2.getStructuringElement(cv2.MORPH_",
                values["shape"] == 1 ? "ELLIPSE" : "RECT", ", (", values["size"], ", ",
                values["size"], "))\n", "morphed = cv2.morphologyEx(", input, ", cv2.MORPH_",
                actions.at(static_cast<std::size_t>(values["action"])), ", element)\n");
}

}  // namespace

Presentation presentation(const Description& described) {
  return {.purpose = "Shrinks or grows what is bright, to remove specks or close gaps.",
          .result = "morphed",
          .controls =
              {{described.parameter("action"),
                {.option = "--morph",
                 .label = "Action",
                 .role = Role::switches,
                 .word_labels = {"Erode", "Dilate", "Open", "Close"}}},
               {described.parameter("size"), {.option = "--morph-size", .label = "Size"}},
               {described.parameter("shape"),
                {.option = "--morph-shape", .label = "Shape", .word_labels = {"Square", "Disc"}}}},
          .examples = {"photo.jpg -o darker.png --morph erode --morph-size 9",
                       "scan.png -o mask.png --from threshold --threshold otsu --morph close "
                       "--morph-shape disc"},
          .order = 40,
          .python = python};
}

}  // namespace kernelscope::detail::morph
