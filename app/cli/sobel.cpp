// kernelscope sobel: writes the gradient's magnitude.
#include "app/cli/commands.hpp"
#include "app/cli/image_command.hpp"

namespace kernelscope::cli {

void add_sobel(Program& program) {
  add_image_command(program, Operation::sobel,
                    {"sobel",
                     "Write the magnitude of Sobel's gradient",
                     {"photo.jpg -o gradient.png --blur 3",
                      "frames/ -o gradients/ --kernel naive --block 32x8"}});
}

}  // namespace kernelscope::cli
