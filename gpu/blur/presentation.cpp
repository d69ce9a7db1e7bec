// How the program presents blur.
#include "gpu/blur/job.hpp"
#include "gpu/presentation/shared.hpp"

namespace kernelscope::detail::blur {
namespace {

// The taps.
std::vector<int> constants(const Values& values) {
  const Taps taps = taps_of(values);
  return {taps.weights, taps.weights + 2 * taps.radius + 1};
}

std::string python(const Values& values, std::string_view input) {
  return concat("blurred = cv2.GaussianBlur(", input, ", (", values["size"], ", ", values["size"],
                "), ", values["sigma"], ")\n");
}

}  // namespace

Presentation presentation(const Description& described) {
  return {
      .purpose = "Smooths noise away with a Gaussian.",
      .result = "blurred",
      .controls =
          {{described.parameter("size"),
            {.option = "--blur", .label = "Size", .role = Role::switches}},
           {described.parameter("sigma"),
            {.option = "--sigma", .label = "Sigma", .slider_end = 10, .word_labels = {"auto"}}}},
      .examples = {"photo.jpg -o blurred.png", "photo.jpg -o blurred.png --blur 9 --sigma 2"},
      .order = 20,
      .python = python,
      .constants = constants};
}

}  // namespace kernelscope::detail::blur
