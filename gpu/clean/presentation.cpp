// How the program presents clean.
#include "gpu/clean/job.hpp"
#include "gpu/presentation/shared.hpp"

namespace kernelscope::detail::clean {
namespace {

std::string python_components(std::string_view pixels, int connectivity) {
  return concat("_, parts = cv2.connectedComponentsWithAlgorithm(np.uint8(", pixels, "), ",
                connectivity, ", cv2.CV_32S, cv2.CCL_WU)\n",
                "areas = np.bincount(parts.ravel())\n");
}

std::string python(const Values& values, std::string_view input) {
  constexpr std::string_view border = "np.r_[parts[0], parts[-1], parts[:, 0], parts[:, -1]]";
  const CleanParams params = params_of(values);
  std::string code = concat("objects = ", input, " != 0\n");
  if (params.holes > 0) {
    code += concat(python_components("~objects", 12 - params.connectivity), "filled = areas <= ",
                   params.holes == CleanParams::all ? "parts.size" : concat(params.holes), "\n",
                   "filled[", border, "] = False\n", "objects |= filled[parts]\n");
  }
  if (params.specks > 0 || params.clear_border || params.keep_largest) {
    code += concat(
        python_components("objects", params.connectivity), "kept = areas > ", params.specks, "\n",
        "kept[0] = False\n", params.clear_border ? concat("kept[", border, "] = False\n") : "",
        params.keep_largest ? "kept &= np.arange(len(kept)) == np.argmax(areas * kept)\n" : "",
        "objects = kept[parts]\n");
  }
  return code + "cleaned = np.uint8(objects) * 255\n";
}

}  // namespace

Presentation presentation(const Description& described) {
  return {
      .purpose = "Fills a mask's holes, and removes small or unwanted objects.",
      .result = "cleaned",
      .controls =
          {{described.parameter("holes"),
            {.option = "--holes",
             .label = "Holes",
             .role = Role::enables,
             .slider_end = 1000,
             .word_labels = {"All"}}},
           {described.parameter("specks"),
            {.option = "--specks", .label = "Specks", .role = Role::enables, .slider_end = 1000}},
           {described.parameter("clear_border"),
            {.option = "--clear-border", .label = "Clear border", .role = Role::enables}},
           {described.parameter("keep_largest"),
            {.option = "--keep-largest", .label = "Keep largest", .role = Role::enables}},
           connectivity_control(described)},
      .examples = {"mask.png -o filled.png --holes all",
                   "scan.png -o mask.png --threshold otsu --specks 200 --clear-border"},
      .order = 50,
      .python = python};
}

}  // namespace kernelscope::detail::clean
