// kernelscope label: numbers connected components.
#include "app/cli/commands.hpp"
#include "app/cli/image_command.hpp"

namespace kernelscope::cli {

void add_label(Program& program) {
  add_image_command(program, Operation::label,
                    {"label",
                     "Number the connected components of a thresholded picture, or of its edges",
                     {"coins.png -o labels.png --threshold otsu",
                      "scan.tif -o labels.npy --threshold 90 --invert --connectivity 4",
                      "photo.jpg -o labels.tif --from edges"}});
}

}  // namespace kernelscope::cli
