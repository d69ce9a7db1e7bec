// The program's commands. Each lies in the file of its name.
#pragma once

#include "app/cli/command.hpp"

namespace kernelscope::cli {

void add_view(Program& program);
void add_gray(Program& program);
void add_blur(Program& program);
void add_sobel(Program& program);
void add_canny(Program& program);
void add_label(Program& program);
void add_boxes(Program& program);
void add_generate(Program& program);
void add_list(Program& program);
void add_verify(Program& program);
void add_bench(Program& program);
void add_sweep(Program& program);
void add_new_kernel(Program& program);
void add_info(Program& program);

}  // namespace kernelscope::cli
