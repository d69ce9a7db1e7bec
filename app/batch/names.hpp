// The names that a batch's outputs take, so that no two inputs share one and none is replaced.
#pragma once

#include <cstdint>
#include <set>
#include <string>
#include <utility>
#include <vector>

#include "app/io/frames/inputs.hpp"

namespace kernelscope {

// A name for each input, below the output folder and without an extension. It is the input's
// `relative` name. Where two are alike, they keep the folders that tell them apart, or else their
// extensions, or else get a number.
struct OutputNames {
  explicit OutputNames(const std::vector<io::Input>& inputs);

  std::vector<std::string> stems;
  std::vector<std::string> folder_stems;  // told apart by their folders alone
  std::string notice;                     // says so if any two were alike
};

// The stem, with the frame's number if the input is a video or has pages.
std::string frame_stem(const std::string& stem, const io::Input& input, int frame);

// A folder of outputs, or one file.
struct OutputPlace {
  std::string path;
  std::string extension = {};  // of a folder's images, with its dot
};

// Takes what an earlier run wrote to this place out of the inputs, and returns how many. That is a
// subfolder of the inputs whose images are all named as the others' outputs are. Outputs that lie
// beside their inputs could be anyone's files, so they count only if `nothing_is_replaced`.
std::size_t leave_out_earlier_outputs(std::vector<io::Input>& inputs, const OutputPlace& place,
                                      bool nothing_is_replaced);

// Files that no output may replace, by whatever name or link they are reached.
class ProtectedFiles {
 public:
  void add(const std::string& path);

  // Both are safe on many threads. check() throws an ArgumentError if it holds that file.
  [[nodiscard]] bool holds(const std::string& output) const;
  void check(const std::string& output) const;

 private:
  std::set<std::pair<std::uint64_t, std::uint64_t>> identities_;
};

// Whether two paths name one place, whether or not anything is there yet.
bool is_same_path(const std::string& a, const std::string& b);
bool is_folder(const std::string& path);

}  // namespace kernelscope
