// How the program presents distance.
#include "gpu/presentation/shared.hpp"

namespace kernelscope::detail::distance {
namespace {

// SciPy measures from a corner where there is no background.
std::string python(const Values& /*values*/, std::string_view input) {
  return concat("distances = scipy.ndimage.distance_transform_edt(", input,
                ").astype(np.float32)\n", "distances[:] = np.inf if np.all(", input,
                ") else distances\n");
}

}  // namespace

Presentation presentation(const Description& /*described*/) {
  return {.purpose = "Gives each pixel of a mask its distance to the background.",
          .result = "distances",
          .examples = {"mask.png -o distances.tif",
                       "scan.png -o distances.npy --threshold otsu --holes all"},
          .order = 70,
          .python = python};
}

}  // namespace kernelscope::detail::distance
