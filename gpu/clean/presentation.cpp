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

std::string python_regions(const Values& values, int connectivity) {
  return concat("parts = skimage.measure.label(np.where(", python_objects(values, "cleaned"),
                ", cleaned + 1, 0), connectivity=", connectivity / 4,
                ")\nareas = np.bincount(parts.ravel())\n");
}

// After `filled` has been found among the holes, which are `parts`.
std::string python_fill_ids(const Values& values, int connectivity) {
  return concat("holes = np.where(filled[parts] & (parts > 0), parts, 0)\n",
                python_regions(values, connectivity),
                "touching = scipy.ndimage.generate_binary_structure(2, ", 3 - connectivity / 4,
                ")\n", R"(for hole in np.unique(holes[holes > 0]):
    around = scipy.ndimage.binary_dilation(holes == hole, touching) & (parts > 0)
    if len(np.unique(parts[around])) == 1:
        cleaned[holes == hole] = cleaned[around][0]
)");
}

std::string python(const Values& values, std::string_view input) {
  constexpr std::string_view border = "np.r_[parts[0], parts[-1], parts[:, 0], parts[:, -1]]";
  const CleanParams params = params_of(values);
  const bool on_ids = values.input() == Kind::ids;
  std::string code =
      on_ids ? concat("cleaned = ", input,
                      ".astype(np.int64)\nobjects = ", python_objects(values, "cleaned"), "\n")
             : concat("objects = ", input, " != 0\n");
  if (params.holes > 0) {
    code += concat(
        python_components("~objects", 12 - params.connectivity), "filled = areas <= ",
        params.holes == CleanParams::all ? "parts.size" : concat(params.holes), "\n", "filled[",
        border, "] = False\n",
        on_ids ? python_fill_ids(values, params.connectivity) : "objects |= filled[parts]\n");
  }
  if (params.specks > 0 || params.clear_border || params.keep_largest) {
    code += concat(
        on_ids ? python_regions(values, params.connectivity)
               : python_components("objects", params.connectivity),
        "kept = areas > ", params.specks, "\n", "kept[0] = False\n",
        params.clear_border ? concat("kept[", border, "] = False\n") : "",
        params.keep_largest ? "kept &= np.arange(len(kept)) == np.argmax(areas * kept)\n" : "",
        on_ids ? concat("cleaned[(parts > 0) & ~kept[parts]] = ", values["background"], "\n")
               : "objects = kept[parts]\n");
  }
  return on_ids ? code : code + "cleaned = np.uint8(objects) * 255\n";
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
           connectivity_control(described),
           background_control(described)},
      .examples = {"mask.png -o filled.png --holes all", "cells.tif -o inner.tif --clear-border",
                   "scan.png -o mask.png --threshold otsu --specks 200 --clear-border"},
      .order = 50,
      .python = python};
}

}  // namespace kernelscope::detail::clean
