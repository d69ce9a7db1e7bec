// Puts the command or the script that gives the result on show on the clipboard.
#pragma once

#include "app/pipeline/recipe.hpp"
#include "app/viewer/ui.hpp"

namespace kernelscope::viewer {

void copy_command(const Ui& ui);
void copy_script(const Ui& ui, pipeline::ScriptLibrary library);

}  // namespace kernelscope::viewer
