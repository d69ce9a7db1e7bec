// The program's commands. Each lies in the file of its name.
#pragma once

#include "app/cli/arguments/command.hpp"
#include "kernelscope/versions.hpp"

namespace kernelscope::cli {

void add_view(Program& program);
// In image_command.cpp: that of any operation whose output is an image.
void add_image_command(Program& program, Operation operation);
// In table_command.cpp: that of any whose output is a table.
void add_table_command(Program& program, Operation operation);
void add_run(Program& program);
void add_generate(Program& program);
void add_list(Program& program);
void add_verify(Program& program);
void add_bench(Program& program);
void add_sweep(Program& program);
void add_trace(Program& program);
void add_new_kernel(Program& program);
void add_new_operation(Program& program);
void add_compile(Program& program);
void add_info(Program& program);

}  // namespace kernelscope::cli
