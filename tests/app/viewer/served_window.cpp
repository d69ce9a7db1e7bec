// `kernelscope view [INPUT] --serve`, which also keeps a file that says where the last frame had
// its controls and what it said, for the scripts that drive the page.
//
//   served_window TRANSCRIPT.json [INPUT]
#include <filesystem>
#include <fstream>
#include <nlohmann/json.hpp>

#include "app/user_kernel/serve.hpp"
#include "app/viewer/viewer.hpp"

int main(int argc, char** argv) try {
  using namespace kernelscope;
  user_kernel::serve_if_child(argc, argv);
  if (argc < 2) return 2;
  const std::string path = argv[1];
  viewer::Viewer window(
      {.inputs = {argv + 2, argv + argc}, .pattern = scenes::Pattern::pebbles, .serve = 0});
  viewer::Transcript transcript;
  window.keep_transcript(&transcript);
  while (!window.closing()) {
    window.step(0.1);
    const viewer::State& state = window.controller().state();
    nlohmann::json all{{"texts", transcript.texts},
                       {"at_rest", window.at_rest()},
                       {"frames", window.frames_drawn()},
                       {"version", state.version().name},
                       {"zoom", state.camera.zoom}};
    for (const auto& [name, place] : transcript.controls)
      all["controls"][name] = {place.left, place.top, place.right, place.bottom};
    for (const Parameter& each : describe(state.operation()).parameters)
      all["values"][std::string(each.name)] = state.chains[state.shown()].values[each.name];
    std::ofstream(path + ".new") << all;
    std::filesystem::rename(path + ".new", path);
  }
} catch (const std::exception& error) {
  std::fprintf(stderr, "%s\n", error.what());
  return 1;
}
