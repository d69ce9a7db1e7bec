// How the program presents label.
#include "gpu/presentation/shared.hpp"

namespace kernelscope::detail::label {
namespace {

std::string python(const Values& values, std::string_view input) {
  if (values.input() == Kind::ids) {
    return concat("labels = skimage.measure.label(np.where(", python_objects(values, input), ", ",
                  input, " + 1, 0), connectivity=", values["connectivity"] / 4, ")\n");
  }
  const bool cuts = values["threshold"] != 0 || values["invert"] != 0;
  return concat(cuts ? python_cut(input, values["threshold"], values["invert"] != 0) : "",
                "count, labels = cv2.connectedComponentsWithAlgorithm(", cuts ? "mask" : input,
                ", ", values["connectivity"], ", cv2.CV_32S, cv2.CCL_WU)\n");
}

}  // namespace

Presentation presentation(const Description& described) {
  return {.purpose = "Gives each connected region a number of its own.",
          .result = "labels",
          .controls = {invert_control(described), connectivity_control(described),
                       background_control(described)},
          .examples = {"coins.png -o labels.png --threshold otsu",
                       "scan.tif -o labels.npy --threshold 90 --invert --connectivity 4",
                       "photo.jpg -o labels.tif --from edges",
                       "classes.png -o instances.tif --from ids"},
          .order = 70,
          .python = python};
}

}  // namespace kernelscope::detail::label
