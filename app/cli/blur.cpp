// kernelscope blur: blurs pictures.
#include "app/cli/commands.hpp"
#include "app/cli/image_command.hpp"

namespace kernelscope::cli {

void add_blur(Program& program) {
  add_image_command(program, Operation::blur,
                    {"blur",
                     "Blur pictures with a Gaussian, in gray",
                     {"photo.jpg -o blurred.png", "photo.jpg -o blurred.png --blur 9 --sigma 2"}});
}

}  // namespace kernelscope::cli
