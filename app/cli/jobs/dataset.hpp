// What COCO and YOLO need beyond the boxes: each mask's photo, and the classes.
#pragma once

#include <cstddef>
#include <optional>
#include <string>
#include <vector>

#include "app/cli/jobs/output_options.hpp"

namespace kernelscope::cli {

class Dataset {
 public:
  // Gives an error to each input that has no photo or no class, and protects the files it reads.
  Dataset(const BoxesOptions& options, io::BoxFormat format, const Settings& chain,
          std::vector<io::Input>& inputs, ProtectedFiles& sources);

  [[nodiscard]] const io::ClassMap& classes() const { return classes_; }

  // The inputs under their photos' names. Of the masks of one photo, all but the first have an
  // error.
  [[nodiscard]] const std::vector<io::Input>& images() const { return images_; }
  [[nodiscard]] std::size_t first_mask_of(std::size_t input) const {
    return first_masks_.at(input);
  }

  // Empty if it has none.
  [[nodiscard]] const std::string& photo_path(std::size_t input) const {
    return inputs_.at(input).photo;
  }

  // Texts that differ where the classes do, and where a mask's own class or photo does.
  [[nodiscard]] std::string recipe_of_classes() const;
  [[nodiscard]] std::string recipe_of_mask(std::size_t input) const;

  // With the file's name, classes and run lengths as the format wants them.
  [[nodiscard]] io::FrameBoxes boxes_of(const FrameResult& result) const;

  // If the photo, upright, is not of this size: throws an Error where that would misplace the
  // boxes, and otherwise returns a notice.
  [[nodiscard]] std::optional<std::string> check_photo(std::size_t input, Size size) const;

 private:
  void read_classes(bool reads_ids, ProtectedFiles& sources);
  void take_classes_from_folders();
  void pair_photos(ProtectedFiles& sources);
  void group_masks();
  [[nodiscard]] std::string coco_name(const io::Frame& frame) const;

  const BoxesOptions& options_;
  io::BoxFormat format_;
  std::vector<io::Input>& inputs_;
  io::ClassMap classes_;
  std::vector<std::optional<std::uint32_t>> folder_classes_;
  std::vector<io::Input> images_;
  std::vector<std::size_t> first_masks_;
  std::vector<std::string> coco_stems_;
};

inline bool is_for_training(io::BoxFormat format) {
  return format == io::BoxFormat::coco || format == io::BoxFormat::yolo;
}

}  // namespace kernelscope::cli
