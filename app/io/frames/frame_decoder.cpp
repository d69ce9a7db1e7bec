// Decodes single frames, with one mapping for those of a file, and one reading of all colours.
#include "app/io/frames/frame_decoder.hpp"

#include <algorithm>
#include <atomic>
#include <thread>

#include "app/base/threads.hpp"
#include "app/io/channels.hpp"
#include "app/io/pipe.hpp"
#include "app/io/video/video.hpp"

namespace kernelscope::io {
namespace {

// Each holds a whole frame.
constexpr unsigned most_surveying_threads = 16;

}  // namespace

std::string frame_name(const Input& input, int index) {
  if (input.kind != InputKind::pages) return input.path;
  return input.path + ": frame " + std::to_string(index);
}

bool FrameDecoder::is_alone() const {
  return inputs_.size() == 1 && inputs_.front().kind == InputKind::image;
}

void FrameDecoder::interpret(const Input& input, StoredRaster& raster, Picture& picture) {
  io::interpret(raster, options_, picture, input.photo, [&]() -> std::optional<Spread> {
    if (input.kind == InputKind::image || input.stack.is_repeated) return std::nullopt;
    const std::scoped_lock lock(spreading_);
    if (!spreads_.contains(&input)) spreads_[&input] = spread_of_file(input);
    return spreads_[&input];
  });
}

void FrameDecoder::interpret(const Input& input, StoredRaster& raster, Mask& mask) {
  io::interpret(raster, options_, mask, input.photo, [this] {
    if (!is_alone()) std::call_once(searched_, [this] { colored_input_ = find_colored_input(); });
    return colored_input_;
  });
}

std::optional<Spread> FrameDecoder::spread_of_file(const Input& input) const {
  std::mutex mutex;
  std::optional<Spread> spread;
  const auto include = [&](std::size_t /*input*/, StoredRaster& raster) {
    const std::optional<Spread> deep = deep_spread(raster);
    const std::scoped_lock lock(mutex);
    if (deep && spread) spread->include(*deep);
    if (!spread) spread = deep;
    return deep.has_value();
  };
  survey({&input, 1}, Content::picture, include, [] { return false; });
  return spread;
}

// Frames are begun in order and all of those are finished, so it is always the first.
std::string FrameDecoder::find_colored_input() const {
  std::atomic<std::size_t> first = inputs_.size();
  const auto look = [&](std::size_t input, const StoredRaster& raster) {
    if (!has_colored_ids(raster)) return raster.channels > 2;
    for (std::size_t known = first; input < known && !first.compare_exchange_weak(known, input);) {
    }
    return false;
  };
  survey(inputs_, Content::mask, look, [&] { return first < inputs_.size(); });
  return first < inputs_.size() ? inputs_[first].path : "";
}

void FrameDecoder::survey(std::span<const Input> inputs, Content content, const Look& look,
                          const std::function<bool()>& has_seen_enough) const {
  std::vector<std::pair<std::size_t, int>> frames;
  for (std::size_t i = 0; i < inputs.size(); ++i) {
    for (int index = 0; index < std::max(inputs[i].frames, 1); ++index)
      frames.emplace_back(i, index);
  }
  const auto visit = [&](std::size_t place, int index, Buffer& pixels) {
    const Input& input = inputs[place];
    StoredRaster raster = raster_in(pixels);
    const auto look_at_channel = [&] {
      if (options_.channel != Channel::all) choose_channels(raster, options_, content, input.photo);
      return look(place, raster);
    };
    if (input.kind == InputKind::video) {
      VideoReader video(input.source(), content);
      while (video.read(raster) && look_at_channel()) {
      }
    } else if (!is_pipe(input.source())) {
      decode_still(input, index, raster);
      look_at_channel();
    }
  };
  std::atomic<std::size_t> next = 0;
  const auto visit_some = [&](int /*thread*/, bool /*are_scarce*/) {
    Buffer pixels;
    for (std::size_t i = 0; !has_seen_enough() && (i = next++) < frames.size();) {
      try {
        visit(frames[i].first, frames[i].second, pixels);
      } catch (const std::exception&) {
        // The frame reports this when its own turn comes.
      }
    }
  };
  const auto cores =
      static_cast<int>(std::min(std::thread::hardware_concurrency(), most_surveying_threads));
  run_on_threads(affordable_threads(cores), visit_some);
}

}  // namespace kernelscope::io
