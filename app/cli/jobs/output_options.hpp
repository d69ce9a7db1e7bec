// What a command that writes images, or a table, asks for. `run` does either.
#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <utility>
#include <vector>

#include "app/cli/jobs/file_job.hpp"
#include "app/io/datasets/box_export.hpp"

namespace kernelscope::cli {

struct ImageOptions {
  JobOptions job = {};
  std::string output = {};
  std::string format = {};
};

// In image_command.cpp.
std::string parse_image_format(const std::string& text);
int write_images(const ImageOptions& options);

enum class Segmentation : std::uint8_t { none, run_lengths, polygons };

struct BoxesOptions {
  JobOptions job = {};
  std::string output = "-";
  std::optional<io::BoxFormat> format = {};
  std::string overlay = {};
  std::vector<std::pair<std::int64_t, std::int64_t>> ignored = {};  // first and last ids
  std::string summary = {};
  Segmentation segmentation = Segmentation::none;
  bool is_yolo_seg = false;
  std::optional<std::string> only_class = {};
  std::string classes = {};
  bool classes_from_folders = false;
  std::string photos = {};
  std::string photo_extension = {};  // with its dot

  [[nodiscard]] bool wants_polygons() const {
    return is_yolo_seg || segmentation == Segmentation::polygons;
  }
  [[nodiscard]] bool names_classes() const {
    return only_class || !classes.empty() || classes_from_folders;
  }
};

// In table_command.cpp. Only boxes are `for_training`, which adds COCO and YOLO.
void take_table_format(BoxesOptions& options, const std::string& text, bool for_training);
void add_dataset_options(Command& command, BoxesOptions& options, bool for_training);
int write_table(const BoxesOptions& options);

}  // namespace kernelscope::cli
