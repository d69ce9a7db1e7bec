// Puts the command or the script that gives the result on show on the clipboard.
#pragma once

#include "app/recipes/recipe.hpp"
#include "app/viewer/ui.hpp"

namespace kernelscope::viewer {

void copy_command(const Ui& ui);
void copy_script(const Ui& ui, ScriptLibrary library);

}  // namespace kernelscope::viewer
