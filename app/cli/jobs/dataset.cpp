#include "app/cli/jobs/dataset.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <cstdlib>
#include <filesystem>
#include <map>
#include <set>
#include <utility>

#include "app/base/text.hpp"
#include "app/cli/console.hpp"
#include "app/io/datasets/photos.hpp"
#include "app/io/frames/folder.hpp"

namespace kernelscope::cli {
namespace {

namespace fs = std::filesystem;

using io::BoxFormat;

fs::path folder_of(const io::Input& input) {
  return fs::absolute(input.path).lexically_normal().parent_path();
}

// As when a mask was made at a smaller size: it is the photo's shape, to within a pixel.
bool is_scaled_from(Size mask, Size photo) {
  const Size larger = mask.pixels() > photo.pixels() ? mask : photo;
  const std::int64_t skew =
      std::int64_t{mask.width} * photo.height - std::int64_t{mask.height} * photo.width;
  const bool is_scaled = mask.width != photo.width && mask.height != photo.height;
  return is_scaled && std::abs(skew) < std::max(larger.width, larger.height);
}

}  // namespace

Dataset::Dataset(const BoxesOptions& options, BoxFormat format, const Settings& chain,
                 std::vector<io::Input>& inputs, ProtectedFiles& sources)
    : options_(options), format_(format), inputs_(inputs), folder_classes_(inputs.size()) {
  const bool reads_ids = chain.reads_ids();
  read_classes(reads_ids, sources);
  images_ = inputs;
  if (options.classes_from_folders && is_for_training(format)) take_classes_from_folders();
  if (!options.photos.empty()) pair_photos(sources);
  for (std::size_t i = 0; i < inputs.size(); ++i) inputs[i].error = images_[i].error;
  group_masks();
  if (format != BoxFormat::coco) return;

  // A list that begins with the masks' background counts its objects from 1 already.
  const std::optional<std::uint32_t> background = background_of(chain);
  const auto coding =
      classes_.goes_by_color() ? io::IdCoding::Kind::color : io::IdCoding::Kind::number;
  const bool begins_with_background = !options.classes_from_folders &&
                                      classes_.names().size() > 1 && background &&
                                      classes_.class_of(*background, coding) == 0U;
  classes_.counts_objects_from_0 |=
      classes_.ids_are_places && !classes_.states_numbers && !begins_with_background;

  // Masks of one name in different folders have different photos, named with those folders.
  coco_stems_ = OutputNames(images_).folder_stems;
  if (options.photos.empty() && options.photo_extension.empty() && reads_ids) {
    print_notice("file_name names each mask; --photos FOLDER or --photo-ext EXT names its photo");
  }
}

void Dataset::read_classes(bool reads_ids, ProtectedFiles& sources) {
  if (!is_for_training(format_) && options_.names_classes()) {
    print_notice(fmt::format("--class{} has no effect without --format coco or --format yolo",
                             options_.only_class             ? ""
                             : options_.classes_from_folders ? "es-from-folders"
                                                             : "es"));
  }
  if (options_.classes.empty()) {
    if (options_.only_class)
      classes_ = io::ClassMap::single(*options_.only_class);
    else if (!reads_ids)
      classes_ = io::ClassMap::single();
    return;
  }
  classes_ = io::ClassMap::read(options_.classes);
  for (const std::string& notice : classes_.notices)
    print_notice(fmt::format("{}: {}", options_.classes, notice));
  sources.add(options_.classes);
}

// A mask in cat/ and one in dog/ with the same name are of one image, so the folder leaves its
// name.
void Dataset::take_classes_from_folders() {
  if (options_.classes.empty()) {
    std::set<std::string, decltype(&io::natural_less)> names(io::natural_less);
    for (const io::Input& input : inputs_) {
      std::error_code missing;  // a damaged mask still counts, so that no class changes its number
      if (fs::is_regular_file(input.path, missing) || input.error.empty())
        names.insert(folder_of(input).filename());
    }
    classes_ = io::ClassMap::listed({names.begin(), names.end()});
    std::vector<std::string> entries;
    for (const auto& [number, name] : classes_.names())
      entries.push_back(fmt::format("{} {}", number, printable(name)));
    if (!entries.empty()) print_notice(fmt::format("the classes are {}", fmt::join(entries, ", ")));
  }
  std::map<std::string, std::uint32_t> numbers;
  for (const auto& [number, name] : classes_.names()) numbers.emplace(name, number);
  for (std::size_t i = 0; i < inputs_.size(); ++i) {
    io::Input& image = images_[i];
    const fs::path folder = folder_of(image);
    const auto found = numbers.find(folder.filename());
    if (found == numbers.end()) {
      if (!image.error.empty()) continue;
      image.error = FileError(image.path, fmt::format("{} has no class named {}", options_.classes,
                                                      folder.filename().string()))
                        .what();
      continue;
    }
    folder_classes_[i] = found->second;
    const fs::path relative = image.relative;
    image.path = folder.parent_path() / relative.filename();
    image.relative = relative.parent_path().parent_path() / relative.filename();
  }
}

void Dataset::pair_photos(ProtectedFiles& sources) {
  const bool measures = describe(options_.job.operation).has_sums;
  std::error_code missing;
  if (inputs_.size() == 1 && (measures || inputs_.front().kind == io::InputKind::image) &&
      fs::is_regular_file(options_.photos, missing)) {
    images_.front().relative = file_name_of(options_.photos);
    images_.front().path = inputs_.front().photo = options_.photos;
    return sources.add(options_.photos);
  }
  const std::vector<io::Pairing> pairs = io::pair_photos(options_.photos, inputs_, measures);
  for (std::size_t i = 0; i < pairs.size(); ++i) {
    if (images_[i].error.empty()) images_[i].error = pairs[i].error;
    if (pairs[i].photo.empty()) continue;
    images_[i].relative = pairs[i].photo;
    images_[i].path = inputs_[i].photo = options_.photos + '/' + pairs[i].photo;
    sources.add(inputs_[i].photo);
  }
  const auto by_prefix = std::ranges::find_if(pairs, &io::Pairing::is_by_prefix);
  if (by_prefix != pairs.end()) {
    print_notice(printable(fmt::format("names are paired without their suffixes, as {} is with {}",
                                       inputs_[by_prefix - pairs.begin()].path, by_prefix->photo)));
  }
  const auto sequence = std::ranges::find_if(
      inputs_, [](const io::Input& input) { return input.kind != io::InputKind::image; });
  if (sequence != inputs_.end() && !measures) {
    print_notice(printable(
        fmt::format("the frames of a sequence, such as {}, get no photo and keep their own names",
                    sequence->path)));
  }
}

void Dataset::group_masks() {
  std::map<std::string, std::size_t> firsts;
  bool has_told = options_.classes_from_folders || !is_for_training(format_);
  for (std::size_t i = 0; i < images_.size(); ++i) {
    io::Input& image = images_[i];
    first_masks_.push_back(i);
    const bool may_share = !inputs_[i].photo.empty() || folder_classes_[i];
    if (!may_share) continue;
    // Sequences are of the same images only if they are as long.
    const std::string name =
        fmt::format("{}/{}", inputs_[i].photo.empty() ? without_extension(image.path) : image.path,
                    image.frames);
    first_masks_[i] = firsts.try_emplace(name, i).first->second;
    if (first_masks_[i] == i) continue;
    // A mask that has failed still counts among its image's, but cannot give the image its name.
    if (std::size_t& first = firsts[name]; !images_[first].error.empty() && image.error.empty()) {
      std::ranges::replace(first_masks_, std::exchange(first, i), i);
      continue;
    }
    if (!std::exchange(has_told, true)) {
      print_notice(printable(fmt::format("the masks of one photo make one image, as {} and {} do",
                                         inputs_[first_masks_[i]].path, inputs_[i].path)));
    }
    // It then has no output, and so takes part in no clash of names.
    image.error = "its boxes go with another mask's";
  }
}

std::string Dataset::coco_name(const io::Frame& frame) const {
  const std::size_t first = first_mask_of(frame.input);
  const io::Input& image = images_.at(first);
  std::string_view extension =
      image.kind == io::InputKind::image ? extension_of(image.relative) : ".png";
  if (!options_.photo_extension.empty()) extension = options_.photo_extension;
  return frame_stem(coco_stems_.at(first), image, frame.index).append(extension);
}

io::FrameBoxes Dataset::boxes_of(const FrameResult& result) const {
  const io::Frame& frame = result.frame;
  io::FrameBoxes rows = result.objects.rows(result.size);
  rows.file = format_ == BoxFormat::coco ? coco_name(frame) : inputs_.at(frame.input).path;
  rows.frame = frame.index;
  rows.coding = result.coding.kind;
  rows.class_of_all = folder_classes_.at(frame.input);
  rows.run_lengths = result.run_lengths;
  rows.outlines = result.outlines;
  rows.may_share_image = !options_.photos.empty() || !options_.photo_extension.empty() ||
                         options_.classes_from_folders;
  return rows;
}

std::string Dataset::recipe_of_classes() const {
  return options_.classes_from_folders ? "" : classes_.recipe();
}

std::string Dataset::recipe_of_mask(std::size_t input) const {
  const std::optional<std::uint32_t> number = folder_classes_.at(input);
  return fmt::format("\n{} {} {}", file_name_of(inputs_[input].relative),
                     number ? std::to_string(*number) : "", file_name_of(photo_path(input)));
}

std::optional<std::string> Dataset::check_photo(std::size_t input, Size size) const try {
  const std::string& path = photo_path(input);
  if (path.empty()) return std::nullopt;
  const Size upright = io::read_picture_header(path).size;
  if (upright == size) return std::nullopt;
  const std::string sizes = fmt::format("it is {}, but its photo {} is {} when upright",
                                        to_text(size), path, to_text(upright));
  // YOLO's boxes are shares of the size, and COCO's are in the photo's pixels.
  const bool is_yolo = format_ == BoxFormat::yolo;
  if (is_yolo && is_scaled_from(size, upright)) return sizes + ", and is taken to cover all of it";
  if (!is_for_training(format_)) return sizes + "; the boxes are in the mask's pixels";
  throw Error(sizes + ", so its boxes would be misplaced; make the mask at the photo's size");
} catch (const FileError& error) {
  return fmt::format("its photo's size cannot be checked: {}", error.what());
}

}  // namespace kernelscope::cli
