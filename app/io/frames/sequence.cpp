// Frames in order, and frames at random.
#include "app/io/frames/sequence.hpp"

#include <algorithm>
#include <map>

#include "app/base/fail.hpp"
#include "app/io/frames/frame_decoder.hpp"
#include "app/io/video/video.hpp"

namespace kernelscope::io {
namespace {

// Up to here, decoding onwards is quicker than starting ffmpeg again.
constexpr std::size_t longest_skip = 30;

// Runs `work`, and keeps the line for what it throws in the frame.
template <class Work>
void noting_errors(const Input& input, Frame& frame, Work work) {
  try {
    naming_errors(frame_name(input, frame.index), work);
  } catch (const FileError& error) {
    frame.error = error.what();
  }
}

}  // namespace

class FrameStream::State {
 public:
  State(std::vector<Input> inputs, const ReadOptions& options,
        std::function<bool(const Frame&)> skips)
      : decoder_(std::move(inputs), options), skips_(std::move(skips)) {}

  [[nodiscard]] const auto& closing_notices() const { return closing_notices_; }
  [[nodiscard]] const std::vector<Input>& inputs() const { return decoder_.inputs(); }

  template <class Image>
  std::optional<Frame> next(Image& image) {
    StoredRaster raster = decoder_.raster_in(image.pixels);
    std::optional<Frame> frame = claim(content_of<Image>, raster);
    if (!frame || !frame->error.empty()) return frame;
    frame->is_skipped = skips_ && skips_(*frame);
    if (frame->is_skipped) return frame;
    const Input& input = inputs()[frame->input];
    const int index = frame->index;
    noting_errors(input, *frame, [&] {
      if (input.kind != InputKind::video) decoder_.decode_still(input, index, raster);
      decoder_.interpret(input, raster, image);
    });
    return frame;
  }

 private:
  // A video's frame is read here too, since its frames come down one pipe.
  std::optional<Frame> claim(Content content, StoredRaster& raster) {
    const std::scoped_lock lock(mutex_);
    while (next_.input < inputs().size()) {
      const Input& input = inputs()[next_.input];
      Frame frame = next_;
      frame.error = input.error;
      bool ended = false;
      if (input.kind == InputKind::video && frame.error.empty()) {
        noting_errors(input, frame, [&] {
          if (!video_) video_.emplace(input.source(), content);
          ended = !video_->read(raster);
          if (ended) closing_notices_[frame.input] = video_->notices();
        });
      }
      if (ended || !frame.error.empty() || ++next_.index == input.frames) {
        video_.reset();
        ++next_.input;
        next_.index = 0;
      }
      if (ended) continue;
      ++next_.order;
      return frame;
    }
    return std::nullopt;
  }

  FrameDecoder decoder_;
  std::function<bool(const Frame&)> skips_;
  std::map<std::size_t, std::vector<std::string>> closing_notices_;
  std::mutex mutex_;
  Frame next_;
  std::optional<VideoReader> video_;
};

FrameStream::FrameStream(std::vector<Input> inputs, const ReadOptions& options,
                         std::function<bool(const Frame&)> skips)
    : state_(std::make_unique<State>(std::move(inputs), options, std::move(skips))) {}
FrameStream::~FrameStream() = default;

const std::vector<Input>& FrameStream::inputs() const { return state_->inputs(); }
std::optional<Frame> FrameStream::next(Picture& picture) { return state_->next(picture); }
std::optional<Frame> FrameStream::next(Mask& mask) { return state_->next(mask); }

const std::map<std::size_t, std::vector<std::string>>& FrameStream::closing_notices() const {
  return state_->closing_notices();
}

class Sequence::State {
 public:
  State(std::vector<Input> inputs, const ReadOptions& options)
      : decoder_(std::move(inputs), options) {
    for (std::size_t i = 0; i < decoder_.inputs().size(); ++i) {
      firsts_.push_back(firsts_.back() + count(i));
    }
  }

  [[nodiscard]] const std::vector<Input>& inputs() const { return decoder_.inputs(); }
  [[nodiscard]] std::size_t size() const { return firsts_.back(); }

  [[nodiscard]] Frame frame(std::size_t order) const {
    if (order >= size()) throw ArgumentError("there is no frame " + std::to_string(order));
    const std::size_t input = std::ranges::upper_bound(firsts_, order) - firsts_.begin() - 1;
    return {order, input, static_cast<int>(order - firsts_[input]), inputs()[input].error};
  }

  [[nodiscard]] std::optional<double> frame_rate() const {
    return indexes_.empty() ? std::nullopt : indexes_.begin()->second.frame_rate();
  }

  template <class Image>
  void read(std::size_t order, Image& image) {
    const Frame wanted = frame(order);
    if (!wanted.error.empty()) throw FileError(wanted.error);
    const Input& input = inputs()[wanted.input];
    naming_errors(frame_name(input, wanted.index), [&] {
      StoredRaster raster = decoder_.raster_in(image.pixels);
      if (input.kind == InputKind::video) {
        read_video(wanted, content_of<Image>, raster);
      } else {
        decoder_.decode_still(input, wanted.index, raster);
      }
      decoder_.interpret(input, raster, image);
      image.notices.insert(image.notices.end(), input.notices.begin(), input.notices.end());
    });
  }

 private:
  std::size_t count(std::size_t input) {
    if (inputs()[input].kind != InputKind::video) return inputs()[input].frames;
    try {
      const VideoIndex& index = indexes_.try_emplace(input, inputs()[input].source()).first->second;
      return index.times.size() + (index.damaged ? 1 : 0);  // one more, which tells of the damage
    } catch (const Error&) {
      return 1;  // reading it tells why
    }
  }

  void read_video(const Frame& wanted, Content content, StoredRaster& raster) {
    const std::string path = inputs()[wanted.input].source();
    const VideoIndex& index = indexes_.try_emplace(wanted.input, path).first->second;
    const auto position = static_cast<std::size_t>(wanted.index);
    // It is put back only after a sound read.
    std::unique_ptr<VideoReader> video = std::move(video_);
    const std::pair source(wanted.input, content);
    if (!video || video_source_ != source || position < video->position() ||
        (index.seekable && position > video->position() + longest_skip)) {
      video = std::make_unique<VideoReader>(path, content, index, position);
    }
    while (video->position() <= position) {
      if (!video->read(raster)) fail("the video ends before frame {}", position);
    }
    raster.notices = index.notices;
    video_ = std::move(video);
    video_source_ = source;
  }

  FrameDecoder decoder_;
  std::vector<std::size_t> firsts_ = {0};  // each input's first frame, and then the size
  std::map<std::size_t, VideoIndex> indexes_;
  std::unique_ptr<VideoReader> video_;
  std::pair<std::size_t, Content> video_source_;
};

Sequence::Sequence(std::vector<Input> inputs, const ReadOptions& options)
    : state_(std::make_unique<State>(std::move(inputs), options)) {}
Sequence::~Sequence() = default;

const std::vector<Input>& Sequence::inputs() const { return state_->inputs(); }
std::size_t Sequence::size() const { return state_->size(); }
Frame Sequence::frame(std::size_t order) const { return state_->frame(order); }
std::optional<double> Sequence::frame_rate() const { return state_->frame_rate(); }
void Sequence::read(std::size_t order, Picture& picture) { state_->read(order, picture); }
void Sequence::read(std::size_t order, Mask& mask) { state_->read(order, mask); }

std::size_t count_frames(const std::vector<Input>& inputs) { return Sequence(inputs, {}).size(); }

}  // namespace kernelscope::io
