#include "app/live/loader.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <filesystem>
#include <utility>

#include "app/base/fail.hpp"
#include "app/base/failure.hpp"
#include "app/chain/intensity.hpp"
#include "app/chain/reshape.hpp"
#include "app/io/datasets/photos.hpp"

namespace kernelscope::live {
namespace {

template <class Pixels>
Layer layer_of(Pixels pixels) {
  const auto owner = std::make_shared<const Pixels>(std::move(pixels));
  return make_layer(owner->view(), owner);
}

template <class Pixels>
void read_frame(io::Sequence& sequence, Image& image) {
  Pixels pixels;
  sequence.read(image.wanted.frame, pixels);
  image.notices = pixels.notices;
  image.ignores_display = pixels.ignores_display;
  if constexpr (std::is_same_v<Pixels, io::Picture>) {
    image.mapping = pixels.mapping;
    image.extent = pixels.extent;
    if (image.wanted.is_photo || pixels.stored.size() > 0)
      image.intensity = layer_of(intensity_of(pixels));
  } else {
    image.coding = pixels.coding.kind;
    image.mask = pixels.facts;
  }
  image.pixels = layer_of(std::move(pixels));
}

Image generate(const Wanted& wanted) {
  const Origin& origin = wanted.origin;
  if (origin.size.pixels() > origin.reading.max_pixels) {
    throw ArgumentError(fmt::format("{}x{} is past the limit of {} pixels; --max-pixels raises it",
                                    origin.size.width, origin.size.height,
                                    origin.reading.max_pixels));
  }
  Image image;
  image.wanted = {origin, 0, wanted.content.value_or(io::Content::picture), wanted.tiled,
                  wanted.crop};
  image.name = io::patterns.at(static_cast<std::size_t>(origin.pattern)).name;
  image.pixels = layer_of(io::generate_picture(origin.pattern, origin.size, origin.seed));
  if (image.is_mask()) {
    if (io::is_scene(origin.pattern)) image.photo = image.pixels;
    image.pixels = layer_of(io::generate_mask(origin.pattern, origin.size, origin.seed));
  }
  return image;
}

// Gives each input its photo as `--photos` does, and returns for each why it has none.
std::vector<std::string> pair_with_photos(std::vector<io::Input>& inputs,
                                          const std::string& chosen) {
  std::vector<std::string> problems(inputs.size());
  for (io::Input& input : inputs) input.photo.clear();
  if (chosen.empty()) return problems;
  std::error_code missing;
  const bool is_folder = std::filesystem::is_directory(chosen, missing);
  if (!is_folder && inputs.size() == 1 && inputs.front().kind == io::InputKind::image) {
    inputs.front().photo = chosen;
    return problems;
  }
  const std::string folder =
      is_folder ? chosen : std::filesystem::absolute(chosen).parent_path().string();
  const std::string failure = failure_of([&] {
    const std::vector<io::Pairing> pairs = io::pair_photos(folder, inputs);
    for (std::size_t i = 0; i < pairs.size(); ++i) {
      if (!pairs[i].photo.empty()) {
        inputs[i].photo = folder + '/' + pairs[i].photo;
      } else {
        problems[i] = pairs[i].error.empty() ? "the frames of a stack or a video get no photo"
                                             : pairs[i].error;
      }
    }
  });
  return failure.empty() ? problems : std::vector(inputs.size(), failure);
}

void tile(Layer& layer) {
  if (layer && is_small(layer->size)) layer = layer_of(tiled(*layer, large_size));
}

}  // namespace

std::shared_ptr<const Image> Loader::load(const Wanted& wanted, const std::stop_token& stop) {
  Image image = wanted.origin.paths.empty() ? generate(wanted) : read(wanted, stop);
  if (wanted.origin.paths.empty()) opened_.reset();
  image.whole_size = image.size();
  image.own_size = wanted.crop ? wanted.crop->size : image.size();
  for (Layer* layer : {&image.pixels, &image.photo, &image.intensity}) {
    if (*layer && wanted.crop) {
      *layer = naming_errors(image.name,
                             [&] { return make_layer(cropped(**layer, wanted.crop), *layer); });
    }
    if (wanted.tiled) tile(*layer);
  }
  const std::string photo =
      image.sequence ? image.sequence->inputs().at(image.input).photo : wanted.origin.photo;
  if (image.is_mask() && !photo.empty()) add_photo(image, photo, stop);
  return std::make_shared<const Image>(std::move(image));
}

void Loader::add_photo(Image& mask, const std::string& path, const std::stop_token& stop) {
  if (!photos_) photos_ = std::make_unique<Loader>();
  mask.photo_problem = failure_of([&] {
    const auto photo = photos_->load({.origin = {.paths = {path},
                                                 .reading = {.is_measured = true},
                                                 .opening = mask.wanted.origin.opening},
                                      .content = io::Content::picture,
                                      .tiled = mask.wanted.tiled,
                                      .crop = mask.wanted.crop,
                                      .is_photo = true},
                                     stop);
    const auto [width, height] = photo->whole_size;
    if (photo->whole_size != mask.whole_size) {
      fail("{} is {}x{}, and the mask {}x{}; choose a photo of the mask's size", photo->name, width,
           height, mask.whole_size.width, mask.whole_size.height);
    }
    mask.photo_file = photo;
    mask.photo = photo->pixels;
    mask.intensity = photo->intensity;
  });
}

// The same files read in another way are not listed again, which would find a pipe empty.
Loader::Opened Loader::open(const Origin& origin, io::Content content,
                            const std::optional<Opened>& before, const std::stop_token& stop) {
  const bool is_listed = before && before->origin.paths == origin.paths &&
                         before->origin.recursive == origin.recursive &&
                         before->origin.opening == origin.opening;
  const auto has_a_choice = [](const io::Input& input) { return input.stack.has_a_choice; };
  if (is_listed && before->origin == origin &&
      (before->content == content ||
       std::ranges::none_of(before->sequence->inputs(), has_a_choice))) {
    return *before;
  }
  io::PassedOver passed_over;
  std::vector<io::Input> inputs =
      is_listed ? before->sequence->inputs()
                : io::find_inputs(origin.paths, origin.recursive, passed_over);
  for (io::Input& input : inputs) io::find_frames(input, content, origin.reading, stop);
  std::vector<std::string> photo_problems = pair_with_photos(inputs, origin.photo);
  // What was given up may be asked for again, so it is not kept as a failed input.
  if (stop.stop_requested()) throw Error("the loading was given up");
  io::ReadOptions reading = origin.reading;
  reading.keeps_depth = true;
  return {origin, content, std::make_shared<io::Sequence>(std::move(inputs), reading),
          is_listed ? before->notices : passed_over.notices(), std::move(photo_problems)};
}

Image Loader::read(const Wanted& wanted, const std::stop_token& stop) {
  const Origin& origin = wanted.origin;
  Image image;
  image.wanted = wanted;
  Opened opened = open(origin, wanted.content.value_or(io::Content::picture), opened_, stop);
  const auto find_frame = [&] {
    image.frames = opened.sequence->size();
    if (image.frames == 0) throw FileError(origin.paths.front(), "it holds no frames");
    image.wanted.frame = std::min(wanted.frame, image.frames - 1);
    io::Frame frame = opened.sequence->frame(image.wanted.frame);
    if (!frame.error.empty()) throw Error(frame.error);
    return frame;
  };
  if (!wanted.content) {
    image.wanted.content =
        io::guess_content(opened.sequence->inputs().at(find_frame().input), origin.reading);
    opened = open(origin, *image.wanted.content, opened, stop);
  }
  const io::Frame frame = find_frame();
  io::Sequence& sequence = *opened.sequence;
  const io::Input& input = sequence.inputs().at(frame.input);
  image.frame_rate = sequence.frame_rate().value_or(image.frame_rate);
  image.sequence = opened.sequence;
  image.path = input.path;
  image.name = input.path.substr(input.path.rfind('/') + 1);
  image.kind = input.kind;
  image.input = frame.input;
  image.index_in_file = frame.index;
  if (image.is_mask()) image.photo_problem = opened.photo_problems.at(frame.input);
  image.stack = static_cast<const io::StackShape&>(input.stack);
  if (image.is_mask()) {
    read_frame<io::Mask>(sequence, image);
  } else {
    read_frame<io::Picture>(sequence, image);
  }
  if (image.wanted.frame == 0)
    image.notices.insert(image.notices.end(), opened.notices.begin(), opened.notices.end());
  opened_ = std::move(opened);
  return image;
}

}  // namespace kernelscope::live
