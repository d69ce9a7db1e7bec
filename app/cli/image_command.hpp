// The commands whose result is an image.
#pragma once

#include "app/cli/command.hpp"
#include "kernelscope/versions.hpp"

namespace kernelscope::cli {

void add_image_command(Program& program, Operation operation, const Description& description);

}  // namespace kernelscope::cli
