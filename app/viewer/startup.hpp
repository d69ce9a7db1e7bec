// How to open the window.
#pragma once

#include <optional>
#include <string>
#include <vector>

#include "app/chain/objects.hpp"
#include "app/io/read.hpp"
#include "app/recipes/step_options.hpp"
#include "app/recipes/users_choices.hpp"
#include "app/scenes/patterns.hpp"
#include "app/trace/pixel.hpp"

namespace kernelscope::viewer {

// A command's chain. Values that its options leave out are the remembered ones.
struct AskedChain {
  Operation operation = {};
  StepOptions options = {};
  std::optional<Settings> preset = {};
  std::string version = {};  // of that operation
  std::optional<BlockShape> block = {};
  bool starts_at_otsu = true;  // unless a level is given or remembered
};

struct Startup {
  std::vector<std::string> inputs = {};  // with none, the pattern
  bool recursive = false;
  io::ReadOptions read = {};
  std::optional<Area> crop = {};
  TableOptions table = {};
  scenes::Pattern pattern = scenes::Pattern::shapes;
  std::optional<Size> size = {};  // the pattern's own if empty
  std::uint32_t seed = 0;
  std::string photo = {};  // to lay a mask over

  // Remembered, and guessed from the input, if empty.
  std::optional<AskedChain> chain = {};
  std::string kernel_file = {};  // watched, and chosen once it compiles
  std::string rung = {};         // of that file
  std::optional<BlockShape> rung_block = {};
  UsersChoices choices = {};
  std::string baseline = {};
  bool traces = false;
  std::optional<trace::Pixel> pixel = {};  // to follow in a trace
  int device = 0;

  std::optional<Size> window_size = {};
  // Draw, save, exit. Nothing remembered is read or written.
  std::string screenshot = {};
  // The port, or 0 for any, on which a browser gets the window in place of a desktop.
  std::optional<int> serve = {};
  std::string save_folder = ".";

  // These take the paths of lesser hardware.
  bool allow_interop = true;
  int max_texture_side = 0;  // the driver's if 0
};

// Until the window closes. Returns the exit status, and throws an Error if it cannot open.
int run(const Startup& startup);

}  // namespace kernelscope::viewer
