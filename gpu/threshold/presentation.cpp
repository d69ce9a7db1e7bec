// How the program presents threshold.
#include "gpu/presentation/shared.hpp"

namespace kernelscope::detail::threshold {
namespace {

std::string python(const Values& values, std::string_view input) {
  const bool invert = values["invert"] != 0;
  if (values.reads("level")) return python_cut(input, values["level"], invert);
  // cv2.adaptiveThreshold is this, but rounds a few means of large windows the other way.
  const double size = values["adaptive"];
  return concat("sums = cv2.boxFilter(", input, ".astype(float), -1, (", size, ", ", size,
                "), normalize=False,\n                     borderType=cv2.BORDER_REPLICATE)\n",
                "mask = (", input, invert ? " <=" : " >", " np.rint(sums / ", size * size, ") - ",
                values["offset"], ").astype(np.uint8) * 255\n");
}

}  // namespace

// In views.cu.
Inspector inspector();

Presentation presentation(const Description& described) {
  return {.purpose = "Makes a mask of the pixels that are brighter than a level.",
          .result = "mask",
          .controls =
              {{described.parameter("level"),
                {.option = "--threshold",
                 .label = "Level",
                 .role = Role::cuts,
                 .unit = Appearance::Unit::value,
                 .word_labels = {"Otsu"}}},
               invert_control(described),
               {described.parameter("adaptive"),
                {.option = "--adaptive", .label = "Adaptive", .word_labels = {"no"}}},
               {described.parameter("offset"),
                {.option = "--offset", .label = "Offset", .unit = Appearance::Unit::difference}}},
          .examples = {"scan.png -o mask.png --threshold otsu --invert",
                       "coins.png -o mask.png --adaptive 101 --offset -15"},
          .order = 30,
          .source = "threshold",
          .python = python,
          .inspector = inspector()};
}

}  // namespace kernelscope::detail::threshold
