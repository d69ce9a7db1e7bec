// How the program presents sobel.
#include "gpu/presentation/shared.hpp"

namespace kernelscope::detail::sobel {
namespace {

std::string python(const Values& /*values*/, std::string_view input) {
  return concat("dx = cv2.Sobel(", input, ", cv2.CV_32F, 1, 0)\n",  //
                "dy = cv2.Sobel(", input, ", cv2.CV_32F, 0, 1)\n",
                "magnitude = cv2.convertScaleAbs(cv2.magnitude(dx, dy))\n");
}

}  // namespace

Presentation presentation(const Description& /*described*/) {
  return {.purpose = "Gives the steepness of the brightness at each pixel.",
          .result = "magnitude",
          .examples = {"photo.jpg -o gradient.png --blur 3",
                       "frames/ -o gradients/ --kernel naive --block 32x8"},
          .order = 30,
          .python = python};
}

}  // namespace kernelscope::detail::sobel
