// A browser's page in the place of a desktop: its input goes to Dear ImGui, and it gets the frames.
#pragma once

#include <chrono>
#include <string>
#include <vector>

#include "app/serve/server.hpp"
#include "app/serve/stop_signals.hpp"
#include "app/viewer/graphics/window.hpp"
#include "app/viewer/state/state.hpp"

namespace kernelscope::viewer {

class ServedPage {
 public:
  // Dear ImGui's context must exist, and the window be offscreen.
  ServedPage(int port, Window& window);

  // Its address, and how to reach that from another machine.
  [[nodiscard]] std::string directions() const;

  void take_input(State& state);
  // In place of Window::present().
  void present(const Area& canvas);
  void offer_download(const std::string& path) { server_.offer_download(path); }

  // They go with the window, so they are no recent files of the next one.
  void forget_uploads(State& state) const;

 private:
  void open(State& state, const serve::Open& wanted) const;

  Window& window_;
  serve::Server server_;
  serve::StopSignals signals_;
  std::chrono::steady_clock::time_point next_frame_;
};

}  // namespace kernelscope::viewer
