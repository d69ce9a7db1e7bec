// How the program presents boxes.
#include "gpu/presentation/shared.hpp"

namespace kernelscope::detail::boxes {
namespace {

std::string python(const Values& values, std::string_view input) {
  return concat(
      "ys, xs = np.nonzero(", python_objects(values, input), ")\n", "found, row, area = np.unique(",
      input, "[ys, xs], return_inverse=True, return_counts=True)\n",
      "first, last = np.full((len(found), 2), 1 << 30), np.full((len(found), 2), -1)\n",
      "np.minimum.at(first, row, np.c_[xs, ys])\n", "np.maximum.at(last, row, np.c_[xs, ys])\n",
      "boxes = np.c_[found, first, last, area]  # id, x0, y0, x1, y1, area\n");
}

}  // namespace

Presentation presentation(const Description& described) {
  return {.purpose = "Makes a table of the box around each object.",
          .result = "boxes",
          .controls = {background_control(described)},
          .examples = {"mask.png", "masks/ -o boxes.csv --ignore 255 --min-area 16",
                       "coins.png --from threshold --threshold otsu --overlay boxes.png",
                       "masks/ -r --format coco -o coco.json --photos images/ --classes names.txt",
                       "masks/ --split --format yolo -o labels/"},
          .order = 80,
          .python = python};
}

}  // namespace kernelscope::detail::boxes
