// How the program presents threshold.
#include "gpu/presentation/shared.hpp"
#include "gpu/threshold/job.hpp"

namespace kernelscope::detail::threshold {
namespace {

std::string python(const Values& values, std::string_view input) {
  const bool invert = values["invert"] != 0;
  const double level = values["level"];
  const double least = values["least_level"];
  if (level == li_word || least != no_number) {
    return concat(level == li_word
                      ? concat("level = skimage.filters.threshold_li(", input, ", tolerance=0.5)\n")
                      : concat("level, _ = cv2.threshold(", input, ", 0, 255, cv2.THRESH_OTSU)\n"),
                  least != no_number ? concat("level = max(level, ", least, ")\n") : "", "mask = (",
                  input, invert ? " <=" : " >", " level).astype(np.uint8) * 255\n");
  }
  if (values.reads("level")) return python_cut(input, level, invert);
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
                 .word_labels = {"Otsu", "Li"}}},
               invert_control(described),
               {described.parameter("adaptive"),
                {.option = "--adaptive", .label = "Adaptive", .word_labels = {"no"}}},
               {described.parameter("offset"),
                {.option = "--offset", .label = "Offset", .unit = Appearance::Unit::difference}},
               {described.parameter("least_level"),
                {.option = "--least-level",
                 .label = "At least",
                 .unit = Appearance::Unit::value,
                 .word_labels = {"Any"}}}},
          .examples = {"scan.png -o mask.png --threshold otsu --invert",
                       "wells/ -o masks/ --blur 5 --threshold li --least-level 200",
                       "coins.png -o mask.png --adaptive 101 --offset -15"},
          .order = 30,
          .source = "threshold",
          .python = python,
          .inspector = inspector()};
}

}  // namespace kernelscope::detail::threshold
