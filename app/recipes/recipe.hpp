// Settings as a command or a script that gives the same pixels.
#pragma once

#include <optional>
#include <string>
#include <string_view>

#include "app/io/frames/inputs.hpp"
#include "app/io/read.hpp"
#include "app/recipes/preset.hpp"

namespace kernelscope {

// What a command has to be told about its input.
struct InputNeeds {
  bool says_ids = false;     // it is a mask that the command would not take as it is
  bool writes_tiff = false;  // it is a picture whose values a PNG cannot hold
};

// A line for a POSIX shell, with only the options that differ from the command's defaults.
// A chain that options cannot spell goes to `kernelscope run` through a pipe.
std::string as_command_line(const Preset& preset, std::string_view input, InputNeeds needs = {});

// An image, and how it was read.
struct ScriptInput {
  std::string path = {};
  io::InputKind kind = io::InputKind::image;
  int frame = 0;
  io::PictureFacts picture = {};  // of a mask, only `white` and `is_inverted`
  bool is_gray = false;           // of a picture
  bool is_offset = false;         // as its Page is
  Sample sample = Sample::u8;     // of a mask
  std::string made_by = {};       // a command that writes the file first
  Size size = {};
  io::StackShape stack = {};
  io::Channel channel = io::Channel::all;
  bool ids_are_colors = false;
  bool ignores_display = false;  // which OpenCV and Pillow would apply to the values
  bool is_turned = false;        // a mask, by its orientation tag
};

enum class ScriptLibrary : std::uint8_t { opencv, kernelscope };

// A whole Python program. It writes the last step's output into the current folder, as
// OPERATION.png, or .npy for ids, or .csv for a table. `photo` is where a mask's intensity comes
// from.
std::string as_script(const Preset& preset, const ScriptInput& input,
                      const std::optional<ScriptInput>& photo = {},
                      ScriptLibrary library = ScriptLibrary::opencv);

// The text as one word of a POSIX shell.
std::string shell_word(std::string_view text);

}  // namespace kernelscope
