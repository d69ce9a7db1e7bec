// kernelscope gray: converts pictures to gray.
#include "app/cli/commands.hpp"
#include "app/cli/image_command.hpp"

namespace kernelscope::cli {

void add_gray(Program& program) {
  add_image_command(program, Operation::gray,
                    {"gray",
                     "Convert pictures to gray",
                     {"photo.jpg -o gray.png", "photos/ -o gray/ --weights fast --format pgm"}});
}

}  // namespace kernelscope::cli
