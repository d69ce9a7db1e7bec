// How the program presents canny.
#include <algorithm>

#include "gpu/canny/job.hpp"
#include "gpu/presentation/shared.hpp"

namespace kernelscope::detail::canny {
namespace {

// The low and the high threshold in the magnitude's units, and whether those are squared.
std::vector<int> constants(const Values& values) {
  const auto [low, high, l2] = thresholds_of(values);
  return {low, high, l2};
}

std::string python(const Values& values, std::string_view input) {
  // OpenCV's int overflows on a threshold that is far past every magnitude.
  const auto capped = [&](std::string_view name) { return std::min(values[name], max_threshold); };
  return concat("edges = cv2.Canny(", input, ", ", capped("low"), ", ", capped("high"),
                values["l2"] != 0 ? ", L2gradient=True" : "", ")\n");
}

}  // namespace

// In views.cu.
Inspector inspector();

Presentation presentation(const Description& described) {
  return {
      .purpose = "Finds edges, as lines one pixel wide.",
      .result = "edges",
      .controls = {{described.parameter("low"),
                    {.option = "--low", .label = "Low", .role = Role::cuts, .slider_end = 500}},
                   {described.parameter("high"),
                    {.option = "--high", .label = "High", .role = Role::cuts, .slider_end = 500}},
                   {described.parameter("l2"),
                    {.option = "--l2", .label = "Norm", .word_labels = {"L1", "L2"}}}},
      .examples = {"photo.jpg -o edges.png",
                   "photo.jpg -o edges.png --blur 0 --low 30 --high 90 --l2", "clip.mp4 -o edges/"},
      .order = 30,
      .source = "edges",
      .brings = {Operation::blur},
      .python = python,
      .constants = constants,
      .inspector = inspector()};
}

}  // namespace kernelscope::detail::canny
