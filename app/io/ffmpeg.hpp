// One run of the ffmpeg program, started without a shell, whose output is read through a pipe.
#pragma once

#include <sys/types.h>

#include <cstdio>
#include <memory>
#include <string>
#include <vector>

#include "app/io/descriptor.hpp"

namespace kernelscope::io {

struct FfmpegOptions {
  std::vector<std::string> input;
  std::vector<std::string> output;
};

// Throws causes without the file's name.
class Ffmpeg {
 public:
  // Reads the first video stream of the file at `path`, whatever characters that holds.
  Ffmpeg(const std::string& path, const FfmpegOptions& options);
  Ffmpeg(const Ffmpeg&) = delete;
  Ffmpeg& operator=(const Ffmpeg&) = delete;
  ~Ffmpeg();

  // Without its line end; false at the end of the output.
  bool read_line(std::string& line);
  bool read(void* target, std::size_t count);

  // Call at the end of the output. Returns what went wrong, or nothing. ffmpeg exits with 0 after
  // many a cut-short file, so any complaint counts.
  std::string finish();

 private:
  struct Close {
    void operator()(std::FILE* file) const { static_cast<void>(std::fclose(file)); }
  };

  int wait();

  Descriptor complaints_;
  std::unique_ptr<std::FILE, Close> output_;
  pid_t process_ = 0;
};

}  // namespace kernelscope::io
