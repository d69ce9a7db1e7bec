#include "app/cli/jobs/yolo_files.hpp"

#include <fmt/format.h>

#include <filesystem>
#include <set>
#include <utility>

namespace kernelscope::cli {

YoloFiles::YoloFiles(FrameFiles files, const Dataset& dataset, io::WriteOptions writing)
    : dataset_(dataset),
      files_(std::move(files)),
      writing_(std::move(writing)),
      masks_(dataset.images().size()),
      recipes_(masks_.size()) {
  // Each frame copies the recipe, and a class file can be long.
  writing_.recipe =
      std::to_string(io::hash_of_recipe(writing_.recipe + dataset.recipe_of_classes()));
  for (std::size_t i = 0; i < masks_.size(); ++i) {
    ++masks_[dataset.first_mask_of(i)];
    recipes_[dataset.first_mask_of(i)] += dataset.recipe_of_mask(i);
  }
}

io::Frame YoloFiles::image_of(const io::Frame& frame) const {
  return {.input = dataset_.first_mask_of(frame.input), .index = frame.index};
}

io::WriteOptions YoloFiles::writing_of(const io::Frame& image) const {
  io::WriteOptions writing = writing_;
  writing.recipe += recipes_.at(image.input);
  return writing;
}

bool YoloFiles::has_one_mask(const io::Frame& frame) const {
  return masks_.at(image_of(frame).input) == 1;
}

bool YoloFiles::is_done(const io::Frame& frame) const {
  const io::Frame image = image_of(frame);
  return is_done_already(files_.name_of(image), writing_of(image));
}

void YoloFiles::encode(FrameResult& result) const {
  const std::string path = files_.path_of(image_of(result.frame));
  tell_if_redone(path, writing_, result.notices);
  if (!has_one_mask(result.frame)) return;
  io::write_file(path, io::yolo_lines(dataset_.boxes_of(result), dataset_.classes()),
                 writing_of(result.frame));
}

void YoloFiles::record(const FrameResult& result) {
  const io::Frame image = image_of(result.frame);
  if (has_one_mask(image)) return;
  const std::string path = files_.path_of(image);
  Gathered& gathered = gathered_[path];
  gathered.lines += io::yolo_lines(dataset_.boxes_of(result), dataset_.classes());
  if (++gathered.masks < masks_.at(image.input)) return;
  io::write_file(path, gathered_.extract(path).mapped().lines, writing_of(image));
}

// A video that fails, or a stack that does not open, also fails the frames that it never reached.
std::vector<std::string> YoloFiles::stale_names(const io::Frame& failed) const {
  const io::Frame image = image_of(failed);
  std::vector<std::string> names{files_.name_of(image)};
  if (failed.error.starts_with(printable(names[0] + ": "))) return {};  // the mask was good
  if (dataset_.images().at(image.input).kind == io::InputKind::pages) return names;
  for (int index = failed.index;; ++index) {
    std::string name = files_.name_in_sequence({.input = image.input, .index = index});
    if (std::error_code missing; !std::filesystem::exists(name, missing)) return names;
    names.push_back(std::move(name));
  }
}

std::vector<std::string> YoloFiles::set_aside_stale_files() const {
  std::set<std::string> stale;
  std::set<std::size_t> failed_images;
  for (const io::Frame& frame : failed_) {
    for (const std::string& name : stale_names(frame)) stale.insert(name);
    failed_images.insert(image_of(frame).input);
  }
  // A mask that failed from the start takes part in no clash of names, so it may share another's.
  for (std::size_t i = 0; i < masks_.size() && !stale.empty(); ++i) {
    if (masks_[i] > 0 && !failed_images.contains(i)) stale.erase(files_.name_of({.input = i}));
  }
  std::vector<std::string> notices;
  for (const std::string& name : stale) {
    const std::string previous = files_.is_protected(name) ? "" : io::set_aside(name);
    if (previous.empty() && !gathered_.contains(name)) continue;
    notices.push_back(fmt::format("{}: not written, as a mask of it failed{}", name,
                                  previous.empty() ? "" : "; the earlier file is now " + previous));
  }
  return notices;
}

}  // namespace kernelscope::cli
