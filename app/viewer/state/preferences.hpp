// The settings and recent files that last between runs.
#pragma once

#include <string>

#include "app/viewer/state/state.hpp"

namespace kernelscope::viewer {

// settings.json in the user's configuration folder. Empty if there is no such folder.
std::string preferences_path();

// A damaged file is set aside, with a message. Returns whether the file may be written: one from a
// later release is left as it is.
bool load_preferences(const std::string& path, State& state);

// Writes only what changed between the two states into the file as it is by then. So a command's
// options hold for their run alone, and two windows keep each other's changes. Throws a FileError.
void save_preferences(const std::string& path, const State& at_start, const State& state);

}  // namespace kernelscope::viewer
