// The frames of a video, each once, upright, and at the depth that it stores.
#pragma once

#include <cstddef>
#include <memory>
#include <optional>
#include <string>
#include <vector>

#include "app/io/raster.hpp"
#include "app/io/read.hpp"
#include "app/io/video/ffmpeg.hpp"

namespace kernelscope::io {

// What the container says, found without decoding. Everything here throws causes without a name.
struct VideoIndex {
  explicit VideoIndex(const std::string& path);

  [[nodiscard]] std::optional<double> frame_rate() const;

  std::vector<double> times;  // of each frame, in seconds, rising
  bool seekable = false;      // a time finds exactly its frame
  bool damaged = false;       // the frames end early
  std::size_t decodable = 0;  // the frames that lean on none before the first key frame
  std::vector<std::string> notices;
};

class VideoReader {
 public:
  VideoReader(const std::string& path, Content content);
  VideoReader(const std::string& path, Content content, const VideoIndex& index, std::size_t first);

  // False after the last frame, if none is missing. Call no more after that or a throw.
  bool read(StoredRaster& raster);

  // The frame that comes next.
  [[nodiscard]] std::size_t position() const { return position_; }

  // After the last frame.
  [[nodiscard]] const std::vector<std::string>& notices() const { return notices_; }

 private:
  VideoReader(std::string path, Content content, FfmpegOptions options, std::size_t first);

  void finish(const FfmpegOutcome& outcome, bool within_frame);
  bool restart_if_old(const FfmpegOutcome& outcome);

  std::string path_;
  Content content_;
  std::size_t position_ = 0;
  std::vector<std::string> notices_;
  FfmpegOptions options_;
  std::unique_ptr<Ffmpeg> ffmpeg_;
};

}  // namespace kernelscope::io
