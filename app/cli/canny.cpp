// kernelscope canny: finds edges.
#include "app/cli/commands.hpp"
#include "app/cli/image_command.hpp"

namespace kernelscope::cli {

void add_canny(Program& program) {
  add_image_command(
      program, Operation::canny,
      {"canny",
       "Find edges by Canny's method",
       {"photo.jpg -o edges.png", "photo.jpg -o edges.png --blur 0 --low 30 --high 90 --l2",
        "clip.mp4 -o edges/"}});
}

}  // namespace kernelscope::cli
