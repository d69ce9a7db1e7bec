// The keyboard's way to the actions, the rungs and the camera.
#pragma once

#include <imgui.h>

#include <string>

#include "app/viewer/ui.hpp"

namespace kernelscope::viewer {

std::string keys_text(ImGuiKeyChord keys);

void handle_keys(const Ui& ui);

}  // namespace kernelscope::viewer
