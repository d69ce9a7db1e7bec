// What each way of saving writes, as work for a background thread that returns the path.
#pragma once

#include <functional>

#include "app/live/saving.hpp"
#include "app/viewer/state/state.hpp"

namespace kernelscope::viewer {

using Save = std::function<std::string()>;
using SharedSnapshot = std::shared_ptr<const live::Snapshot>;

// In the save folder.
std::string suggested_path(const State& state, const live::Snapshot& snapshot, Saved what);

// Under the suggested name, or the first free one like it.
Save quick_save(const State& state, const SharedSnapshot& snapshot, Saved what);

// As the state's `save_as` says, in place of any file of that name.
Save save_as(const State& state, const SharedSnapshot& snapshot);

// Why that cannot be done, or nothing.
std::string save_as_problem(const State& state, const SaveAs& wanted,
                            const live::Snapshot& snapshot);

// The export format if that holds all frames in one file, and otherwise CSV.
io::BoxFormat frames_format(const State& state);

}  // namespace kernelscope::viewer
