#include "app/io/datasets/measured_photos.hpp"

#include <fmt/format.h>

#include <utility>

namespace kernelscope::io {
namespace {

// Only ffmpeg knows how many frames a video has.
int frames_in(const Input& input) {
  return input.kind == InputKind::video ? static_cast<int>(count_frames({input})) : input.frames;
}

}  // namespace

ReadOptions photo_options(const ReadOptions& of_file, bool is_taken) {
  const bool gets_channel =
      of_file.shares_channel && !is_taken && of_file.channel != Channel::alpha;
  return {.range = of_file.range,
          .max_pixels = of_file.max_pixels,
          .channel = gets_channel ? of_file.channel : Channel::all,
          .is_measured = of_file.shares_channel};
}

void attach_photo(Input& input, const ReadOptions& options) {
  input.measured_photo.reset();
  if (input.photo.empty() || !input.error.empty()) return;
  Input photo{.path = input.photo};
  find_frames(photo, Content::picture, photo_options(options));
  input.error = photo.error;
  if (!input.error.empty()) return;
  const int photos = frames_in(photo);
  if (photos > 1 && input.kind == InputKind::image) {
    input.kind = InputKind::pages;
    input.frames = photos;
    input.stack.is_repeated = true;
  } else if (const int own = photos > 1 ? frames_in(input) : photos; own != photos) {
    const std::string cause = fmt::format(
        "it has {} frames and its photo {} has {}; they need as many, or one of them a single "
        "frame",
        own, photo.path, photos);
    input.error = FileError(input.path, cause).what();
    return;
  }
  input.measured_photo = std::make_shared<const Input>(std::move(photo));
}

int photo_frame_of(const Input& input, int frame) {
  const Input* const photo = input.measured_photo.get();
  if (photo == nullptr || photo->kind == InputKind::image) return 0;
  // Files with the same axes may store them in different orders.
  const auto& own = input.stack.lengths;
  const auto& theirs = photo->stack.lengths;
  if (!own || !theirs || own->t != theirs->t || own->z != theirs->z) return frame;
  const Position position = input.stack.first_page_of(frame).position;
  return position.t * own->z + position.z;
}

std::optional<Position> position_of(const Input& input, int frame) {
  const Input* const photo = input.measured_photo.get();
  if (photo != nullptr && photo->stack.lengths && photo->frames == input.frames)
    return photo->stack.first_page_of(photo_frame_of(input, frame)).position;
  if (!input.stack.lengths) return std::nullopt;
  return input.stack.first_page_of(frame).position;
}

std::vector<Picture> read_channels(const Input& input, int frame, const ReadOptions& options) {
  const Stack& stack = input.stack;
  if (stack.channel_count == 1) return {};
  const Page& own = stack.all_pages.at(stack.first_page_of(frame).place);
  const std::size_t first = own.place - (own.position.c - 1) * stack.channel_stride;
  Input channels{.path = input.path, .frames = stack.channel_count, .copy = input.copy};
  for (int channel = 0; channel < stack.channel_count; ++channel)
    channels.stack.pages.push_back(stack.all_pages.at(first + channel * stack.channel_stride));
  Sequence pages({channels}, {.max_pixels = options.max_pixels, .is_measured = true});
  std::vector<Picture> pictures(pages.size());
  for (std::size_t channel = 0; channel < pictures.size(); ++channel)
    pages.read(channel, pictures[channel]);
  return pictures;
}

Picture PhotoReader::read(const Input& input, int frame, const ReadOptions& of_photo) {
  if (!frames_ || photo_ != input.measured_photo || options_ != of_photo) {
    photo_ = input.measured_photo;
    options_ = of_photo;
    frames_.emplace(std::vector{*photo_}, of_photo);
  }
  Picture picture;
  frames_->read(photo_frame_of(input, frame), picture);
  return picture;
}

}  // namespace kernelscope::io
