// Turns the files, folders and lists that a user names into the files to read, and their frames.
#pragma once

#include <cstdint>
#include <memory>
#include <span>
#include <stop_token>
#include <string>
#include <vector>

#include "app/base/descriptor.hpp"
#include "app/base/error.hpp"
#include "app/io/frames/stack.hpp"

namespace kernelscope::io {

enum class InputKind : std::uint8_t { image, pages, video };

struct Input {
  std::string path = {};      // as given, or the given folder followed by `relative`
  std::string relative = {};  // below the given folder, to mirror in the output; else the name
  InputKind kind = InputKind::image;
  int frames = 1;          // 0 for a video, whose length only ffmpeg knows
  std::string error = {};  // known to fail, with this line; reading it reports that
  Stack stack = {};
  std::vector<std::string> notices = {};        // on how it is divided into frames
  std::shared_ptr<const Descriptor> copy = {};  // of a pipe
  std::string photo = {};                       // the path of a mask's photo, if it is known
  std::shared_ptr<const Input> measured_photo =
      {};  // the same with its frames, where it is measured

  // The path to open.
  [[nodiscard]] std::string source() const;
};

// What the folders hold besides their inputs, hidden files and sidecars.
struct PassedOver {
  std::vector<std::string> files;
  std::vector<std::string> subfolders;
  std::vector<std::string> repeats;  // links to folders that were read already

  [[nodiscard]] std::vector<std::string> notices() const;
};

// Files stay in the order given. A folder becomes its images and videos in natural order. Never
// throws for a bad input: a folder with no image is an Input with an error, so that the rest of a
// batch goes on.
std::vector<Input> find_inputs(std::span<const std::string> paths, bool recursive = false);
std::vector<Input> find_inputs(std::span<const std::string> paths, bool recursive,
                               PassedOver& passed_over);

// Opens the file, and fills in its kind and its frames or else its error. A pipe is read whole,
// the first time.
void find_frames(Input& input, Content content, const ReadOptions& options,
                 const std::stop_token& stop = {});

// The same for each, on up to that many threads.
void find_frames(std::span<Input> inputs, Content content, const ReadOptions& options, int threads);

// The paths in a text file, one a line or each ended by a zero byte; "-" is standard input. Throws
// a FileError.
std::vector<std::string> read_path_list(const std::string& path);

}  // namespace kernelscope::io
