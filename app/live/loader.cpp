#include "app/live/loader.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <filesystem>
#include <utility>

#include "app/base/fail.hpp"
#include "app/base/failure.hpp"
#include "app/chain/reshape.hpp"
#include "app/io/datasets/measure_columns.hpp"
#include "app/io/datasets/measured_photos.hpp"
#include "app/io/datasets/photos.hpp"

namespace kernelscope::live {
namespace {

template <class Pixels>
Layer layer_of(Pixels pixels) {
  const auto owner = std::make_shared<const Pixels>(std::move(pixels));
  return make_layer(owner->view(), owner);
}

Layer gray_layer_of(const std::shared_ptr<const io::Picture>& picture) {
  AnyImage room;
  const AnyView gray = intensity_of(*picture, room);
  return room.view().empty() ? make_layer(gray, picture) : layer_of(std::move(room));
}

io::Spread spread_in_stored_values(const io::Picture& picture) {
  if (picture.facts.mapping) return io::spread_of(picture.stored_view());
  io::Spread spread = io::spread_of(picture.view());
  const detail::Scale scale = picture.facts.scale.value_or(detail::Scale{});
  for (double* end : {&spread.all.low, &spread.all.high, &spread.usual.low, &spread.usual.high})
    *end = scale.stored(*end);
  spread.is_real = is_real(picture.facts.stored_sample);
  return spread;
}

void read_picture_frame(io::Sequence& sequence, Image& image) {
  const auto picture = std::make_shared<io::Picture>();
  sequence.read(image.wanted.frame, *picture);
  image.notices = picture->notices;
  image.picture = picture->facts;
  image.ignores_display = picture->facts.ignores_display;
  image.choice = picture->choice;
  image.pixels = make_layer(picture->view(), picture);
  if (picture->stored.size() > 0) image.stored = make_layer(picture->stored_view(), picture);
  if (image.stored || image.wanted.is_photo) image.stored_gray = gray_layer_of(picture);
  if (picture->facts.stored_sample != Sample::u8) image.spread = spread_in_stored_values(*picture);
  for (io::Picture& channel : io::read_channels(sequence.inputs().at(image.input),
                                                image.index_in_file, image.wanted.origin.reading)) {
    if (channel.size != picture->size) throw FileError(image.path, "its channels differ in size");
    image.channels.push_back(
        gray_layer_of(std::make_shared<const io::Picture>(std::move(channel))));
  }
}

void read_mask_frame(io::Sequence& sequence, Image& image) {
  io::Mask mask;
  sequence.read(image.wanted.frame, mask);
  image.notices = mask.notices;
  image.ignores_display = mask.ignores_display;
  image.picture = {.is_inverted = mask.ignores_display, .white = mask.facts.white};
  image.choice = mask.choice;
  image.coding = mask.coding.kind;
  image.mask = mask.facts;
  image.pixels = layer_of(std::move(mask));
}

// Measure takes a mask's photo, so the channel may be that photo's.
io::ReadOptions reading_of(const Origin& origin) {
  io::ReadOptions reading = origin.reading;
  reading.shares_channel = !origin.photo.empty();
  return reading;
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
  image.name = scenes::patterns.at(static_cast<std::size_t>(origin.pattern)).name;
  image.pixels = layer_of(scenes::generate_picture(origin.pattern, origin.size, origin.seed));
  if (image.is_mask()) {
    if (scenes::is_scene(origin.pattern)) image.photo = image.pixels;
    image.pixels = layer_of(scenes::generate_mask(origin.pattern, origin.size, origin.seed));
  }
  return image;
}

// Gives each input its photo as `--photos` does, and returns for each why it has none.
std::vector<std::string> pair_with_photos(std::vector<io::Input>& inputs,
                                          const std::string& chosen) {
  std::vector<std::string> problems(inputs.size());
  if (chosen.empty()) return problems;
  std::error_code missing;
  const bool is_folder = std::filesystem::is_directory(chosen, missing);
  if (!is_folder && inputs.size() == 1) {
    inputs.front().photo = chosen;
    return problems;
  }
  const std::string folder =
      is_folder ? chosen : std::filesystem::absolute(chosen).parent_path().string();
  const std::string failure = failure_of([&] {
    const std::vector<io::Pairing> pairs = io::pair_photos(folder, inputs, true);
    for (std::size_t i = 0; i < pairs.size(); ++i) {
      if (!pairs[i].photo.empty()) {
        inputs[i].photo = folder + '/' + pairs[i].photo;
      } else {
        problems[i] = pairs[i].error;
      }
    }
  });
  return failure.empty() ? problems : std::vector(inputs.size(), failure);
}

// A mask whose photo fails is still shown.
void attach_photos(std::vector<io::Input>& inputs, const io::ReadOptions& reading,
                   std::vector<std::string>& problems) {
  for (std::size_t i = 0; i < inputs.size(); ++i) {
    if (!inputs[i].error.empty()) continue;
    io::attach_photo(inputs[i], reading);
    if (inputs[i].error.empty()) continue;
    problems[i] = std::exchange(inputs[i].error, "");
    inputs[i].photo.clear();
  }
}

void tile(Layer& layer) {
  if (layer && is_small(layer->size)) layer = layer_of(tiled(*layer, large_size));
}

}  // namespace

io::Range Image::contrast(const std::optional<io::Range>& chosen) const {
  if (!is_deep() || !spread) return {};
  const auto [low, high] = chosen.value_or(spread->shown());
  const detail::Scale scale = picture.scale.value_or(detail::Scale{});
  return {(low - scale.least) / scale.step, (high - scale.least) / scale.step};
}

std::shared_ptr<const Image> Loader::load(const Wanted& wanted, const std::stop_token& stop) {
  Image image = wanted.origin.paths.empty() ? generate(wanted) : read(wanted, stop);
  if (wanted.origin.paths.empty()) opened_.reset();
  image.whole_size = image.size();
  image.own_size = wanted.crop ? wanted.crop->size : image.size();
  std::vector layers{&image.pixels, &image.photo, &image.stored, &image.stored_gray};
  for (Layer& channel : image.channels) layers.push_back(&channel);
  for (Layer* layer : layers) {
    if (*layer && wanted.crop) {
      *layer = naming_errors(image.name,
                             [&] { return make_layer(cropped(**layer, wanted.crop), *layer); });
    }
    if (wanted.tiled) tile(*layer);
  }
  if (image.is_mask()) add_photo(image, stop);
  return std::make_shared<const Image>(std::move(image));
}

void Loader::add_photo(Image& mask, const std::stop_token& stop) {
  const io::Input* const input = mask.sequence ? &mask.sequence->inputs().at(mask.input) : nullptr;
  const std::string& path = input != nullptr ? input->photo : mask.wanted.origin.photo;
  if (path.empty()) return;
  const int frame = input != nullptr ? io::photo_frame_of(*input, mask.index_in_file) : 0;
  if (!photos_) photos_ = std::make_unique<Loader>();
  mask.photo_problem = failure_of([&] {
    io::ReadOptions reading =
        io::photo_options(reading_of(mask.wanted.origin), mask.choice.is_taken);
    reading.range.reset();
    const auto photo = photos_->load(
        {.origin = {.paths = {path}, .reading = reading, .opening = mask.wanted.origin.opening},
         .frame = static_cast<std::size_t>(frame),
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
    mask.intensity = photo->stored_gray;
    mask.channels = photo->channels;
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
       (origin.photo.empty() && std::ranges::none_of(before->sequence->inputs(), has_a_choice)))) {
    return *before;
  }
  io::PassedOver passed_over;
  std::vector<io::Input> inputs =
      is_listed ? before->sequence->inputs()
                : io::find_inputs(origin.paths, origin.recursive, passed_over);
  const io::ReadOptions reading = reading_of(origin);
  for (io::Input& input : inputs) {
    input = {
        .path = input.path, .relative = input.relative, .error = input.error, .copy = input.copy};
    io::find_frames(input, content, reading, stop);
  }
  std::vector<std::string> photo_problems =
      pair_with_photos(inputs, content == io::Content::mask ? origin.photo : "");
  attach_photos(inputs, reading, photo_problems);
  // What was given up may be asked for again, so it is not kept as a failed input.
  if (stop.stop_requested()) throw Error("the loading was given up");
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
        io::guess_content(opened.sequence->inputs().at(find_frame().input), reading_of(origin));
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
  if (!input.stack.pages.empty()) image.page = input.stack.first_page_of(frame.index);
  image.position = io::position_of(input, frame.index);
  image.is_mask() ? read_mask_frame(sequence, image) : read_picture_frame(sequence, image);
  if (const std::string failure = failure_of([&] { image.pixel_size = io::pixel_size_of(input); });
      !failure.empty())
    image.notices.emplace_back("it and its photo have different pixel sizes, so neither is used");
  if (image.wanted.frame == 0)
    image.notices.insert(image.notices.end(), opened.notices.begin(), opened.notices.end());
  opened_ = std::move(opened);
  return image;
}

}  // namespace kernelscope::live
