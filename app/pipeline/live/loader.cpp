#include "app/pipeline/live/loader.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <utility>

#include "app/io/fail.hpp"
#include "app/pipeline/intensity.hpp"
#include "app/pipeline/reshape.hpp"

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
      image.intensity = layer_of(pipeline::intensity_of(pixels));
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

void tile(Layer& layer) {
  if (layer && is_small(layer->size)) layer = layer_of(pipeline::tiled(*layer, large_size));
}

}  // namespace

std::shared_ptr<const Image> Loader::load(const Wanted& wanted, const std::stop_token& stop) {
  Image image = wanted.origin.paths.empty() ? generate(wanted) : read(wanted, stop);
  if (wanted.origin.paths.empty()) opened_.reset();
  image.whole_size = image.size();
  image.own_size = wanted.crop ? wanted.crop->size : image.size();
  for (Layer* layer : {&image.pixels, &image.photo, &image.intensity}) {
    if (*layer && wanted.crop) {
      *layer = io::naming_errors(image.name,
                                 [&] { return make_layer(cropped(**layer, wanted.crop), *layer); });
    }
    if (wanted.tiled) tile(*layer);
  }
  return std::make_shared<const Image>(std::move(image));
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
  for (io::Input& input : inputs) {
    io::find_frames(input, content, origin.reading, stop);
    input.photo = origin.photo;
  }
  // What was given up may be asked for again, so it is not kept as a failed input.
  if (stop.stop_requested()) throw Error("the loading was given up");
  io::ReadOptions reading = origin.reading;
  reading.keeps_depth = true;
  return {origin, content, std::make_shared<io::Sequence>(std::move(inputs), reading),
          is_listed ? before->notices : passed_over.notices()};
}

Image Loader::read(const Wanted& wanted, const std::stop_token& stop) {
  const Origin& origin = wanted.origin;
  Image image;
  image.wanted = wanted;
  Opened opened = open(origin, wanted.content.value_or(io::Content::picture), opened_, stop);
  const auto find_frame = [&] {
    image.frames = opened.sequence->size();
    if (image.frames == 0) throw io::FileError(origin.paths.front(), "it holds no frames");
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
  image.index_in_file = frame.index;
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
