// How the program presents gray.
#include "gpu/presentation/shared.hpp"

namespace kernelscope::detail::gray {
namespace {

std::string python(const Values& values, std::string_view input) {
  return values["weights"] != 0
             ? concat("gray = ((", input, " @ np.array([29, 150, 77])) >> 8).astype(", input,
                      ".dtype)\n")
             : concat("gray = cv2.cvtColor(", input, ", cv2.COLOR_BGR2GRAY)\n");
}

}  // namespace

Presentation presentation(const Description& described) {
  return {.purpose = "Turns a colour picture into gray.",
          .result = "gray",
          .controls =
              {{described.parameter("weights"),
                {.option = "--weights", .label = "Weights", .word_labels = {"OpenCV", "Fast"}}}},
          .examples = {"photo.jpg -o gray.png", "photos/ -o gray/ --weights fast --format pgm"},
          .order = 10,
          .python = python};
}

}  // namespace kernelscope::detail::gray
