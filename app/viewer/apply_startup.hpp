// Puts what the command line asks for into the window's state.
#pragma once

#include "app/viewer/startup.hpp"
#include "app/viewer/state/state.hpp"

namespace kernelscope::viewer {

// Over the remembered settings. Throws an Error for what needs a GPU that is not there.
void apply_startup(State& state, const Startup& startup);

inline io::Content content_for(const Settings& settings) {
  return settings.reads_ids() ? io::Content::mask : io::Content::picture;
}

}  // namespace kernelscope::viewer
