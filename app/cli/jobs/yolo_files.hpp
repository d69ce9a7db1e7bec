// YOLO's file for each image, which may take the boxes of several masks.
#pragma once

#include <cstddef>
#include <map>
#include <optional>
#include <string>
#include <vector>

#include "app/cli/jobs/dataset.hpp"
#include "app/cli/jobs/outputs.hpp"

namespace kernelscope::cli {

class YoloFiles {
 public:
  YoloFiles(FrameFiles files, const Dataset& dataset, io::WriteOptions writing);

  [[nodiscard]] bool is_done(const io::Frame& frame) const;

  [[nodiscard]] bool has_one_mask(const io::Frame& frame) const;

  // On many threads. Writes the file of an image with one mask.
  void encode(FrameResult& result) const;

  // In order. Writes the file of an image with several, once the last has come.
  void record(const FrameResult& result);

  // In order.
  void note_failure(const io::Frame& frame) { failed_.push_back(frame); }

  // After the last frame, so that no earlier run's file passes for that of a mask which failed.
  // Returns a notice for each image that is left without a file.
  [[nodiscard]] std::vector<std::string> set_aside_stale_files() const;

  // After the last frame: data.yaml, in the folder of the labels. Returns a notice if it did not.
  [[nodiscard]] std::optional<std::string> write_description(const std::string& folder,
                                                             const std::string& photos) const;

 private:
  struct Gathered {
    int masks = 0;
    std::string lines;
  };

  [[nodiscard]] io::Frame image_of(const io::Frame& frame) const;
  [[nodiscard]] io::WriteOptions writing_of(const io::Frame& image) const;
  [[nodiscard]] std::vector<std::string> stale_names(const io::Frame& failed) const;

  const Dataset& dataset_;
  FrameFiles files_;
  io::WriteOptions writing_;
  std::vector<int> masks_;                    // how many each first mask's image has
  std::vector<std::string> recipes_;          // what those masks add to the image's
  std::map<std::string, Gathered> gathered_;  // by path
  std::vector<io::Frame> failed_;
  std::uint32_t greatest_id_ = 0;
};

}  // namespace kernelscope::cli
