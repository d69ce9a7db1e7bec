#include "app/cli/jobs/yolo_files.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <filesystem>
#include <set>
#include <utility>

#include "app/io/datasets/yolo_description.hpp"
#include "app/io/input_file.hpp"
#include "app/io/output/stamp.hpp"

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
  for (const Box& box : result.objects.boxes) greatest_id_ = std::max(greatest_id_, box.id);
  const io::Frame image = image_of(result.frame);
  if (has_one_mask(image)) return;
  const std::string path = files_.path_of(image);
  Gathered& gathered = gathered_[path];
  gathered.lines += io::yolo_lines(dataset_.boxes_of(result), dataset_.classes());
  if (++gathered.masks < masks_.at(image.input)) return;
  io::write_file(path, gathered_.extract(path).mapped().lines, writing_of(image));
}

std::optional<std::string> YoloFiles::write_description(const std::string& folder,
                                                        const std::string& photos) const {
  const std::string path = (std::filesystem::path(folder) / "data.yaml").string();
  const io::ClassMap& classes = dataset_.classes();
  std::error_code missing;
  const bool exists = std::filesystem::exists(path, missing);
  if (files_.is_protected(path)) return std::nullopt;  // it gave the classes
  const bool is_ours = exists && io::read_intact_stamp(path);
  std::uint32_t last = classes.names().empty() ? greatest_id_ : classes.names().rbegin()->first;
  // The frames that were skipped, or an earlier run into this folder, may have greater ids.
  if (is_ours && classes.names().empty())
    last = std::max(last, io::ClassMap::read(path).names().rbegin()->first);
  if (last >= io::most_yolo_classes) {
    return fmt::format(
        "{}: not written, as YOLO would need {} classes; add --class NAME or --classes FILE", path,
        last + std::uint64_t{1});
  }
  const std::string text = io::yolo_description(folder, photos, classes, last + 1);
  if (exists && io::InputFile(path).all() == text) return std::nullopt;
  if (exists && !is_ours)
    return path +
           ": kept, as it has been edited or is someone else's; check that its classes are these";
  std::filesystem::create_directories(folder, missing);
  io::WriteOptions writing(io::Existing::replace);
  writing.recipe = "data.yaml";
  io::write_file(path, text, writing);
  return std::nullopt;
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
