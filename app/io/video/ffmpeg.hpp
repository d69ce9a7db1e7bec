// One run of the ffmpeg program, started without a shell, whose output is read through a pipe.
#pragma once

#include <cstdio>
#include <memory>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "app/base/descriptor.hpp"
#include "app/base/process.hpp"

namespace kernelscope::io {

struct FfmpegOptions {
  std::vector<std::string> input;
  std::vector<std::string> output;
};

// How a run ended. ffmpeg exits with 0 after many a complaint, of damage and of trifles alike.
struct FfmpegOutcome {
  // The first complaint that has these words, or nothing.
  [[nodiscard]] std::string complaint(std::string_view words = "") const;

  std::string failure;  // empty if it exited with 0
  std::vector<std::string> complaints;
  int video_streams = 0;  // in the file, without cover art
};

// Throws causes without the file's name.
class Ffmpeg {
 public:
  // Reads the first video stream of the file at `path`, whatever characters that holds.
  Ffmpeg(const std::string& path, const FfmpegOptions& options);

  // Without its line end; false at the end of the output.
  bool read_line(std::string& line);
  bool read(void* target, std::size_t count);

  // Call at the end of the output.
  FfmpegOutcome finish();

 private:
  struct Close {
    void operator()(std::FILE* file) const { static_cast<void>(std::fclose(file)); }
  };

  Descriptor log_;
  std::unique_ptr<std::FILE, Close> output_;
  std::optional<Process> process_;
};

}  // namespace kernelscope::io
