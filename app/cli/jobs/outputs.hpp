// Where the file made from each frame goes.
#pragma once

#include <string>
#include <vector>

#include "app/batch/names.hpp"
#include "app/io/frames/sequence.hpp"
#include "app/io/output/output_file.hpp"

namespace kernelscope::cli {

// Throws an ArgumentError that lists the extensions, unless the path has an image's.
void require_image_name(const std::string& path);

// Of the images in the folder `out`, with its dot. `format` has none, or is empty.
std::string image_extension(const std::string& out, const std::string& format,
                            std::string_view usual);

// Whether an earlier run wrote that file by the same recipe, and it is still whole.
bool is_done_already(const std::string& path, const io::WriteOptions& writing);

// Adds a notice if a resumed job is about to write a file that is there.
void tell_if_redone(const std::string& path, const io::WriteOptions& writing,
                    std::vector<std::string>& notices);

class FrameFiles {
 public:
  // One file, for one frame. Both throw an ArgumentError if an output would replace an input.
  FrameFiles(std::string file, const ProtectedFiles& sources);

  // A file for each frame, below a folder. `extension` has its dot.
  FrameFiles(const std::string& folder, std::string extension, std::vector<io::Input> named,
             const ProtectedFiles& sources);

  [[nodiscard]] std::string path_of(const io::Frame& frame) const;

  // Without the check that path_of() makes.
  [[nodiscard]] std::string name_of(const io::Frame& frame) const;
  [[nodiscard]] bool is_protected(const std::string& name) const { return sources_.holds(name); }

  // The name that it would have if its input were a video or a stack. Empty for one file.
  [[nodiscard]] std::string name_in_sequence(const io::Frame& frame) const;

 private:
  std::string prefix_;
  std::string extension_;
  std::vector<io::Input> inputs_;  // empty for one file
  std::vector<std::string> stems_;
  const ProtectedFiles& sources_;
};

}  // namespace kernelscope::cli
