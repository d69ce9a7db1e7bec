// Starts, reads and ends ffmpeg.
#include "app/io/video/ffmpeg.hpp"

#include <fcntl.h>
#include <sys/mman.h>
#include <sys/wait.h>

#include <algorithm>
#include <array>
#include <cerrno>
#include <system_error>

#include "app/base/fail.hpp"
#include "app/base/text.hpp"
#include "app/io/input_file.hpp"
#include "app/io/pipe.hpp"

namespace kernelscope::io {
namespace {

constexpr int pipe_bytes = 1 << 20;
// ffmpeg never learns the file's name, which it would take as a pattern or as a hint of the format.
constexpr std::string_view input_name = "file:/dev/stdin";

[[noreturn]] void fail_to_start(int error) {
  if (error == ENOENT) fail("video needs the ffmpeg program, which is not on PATH; install it");
  fail("cannot start ffmpeg: {}", system_message(error));
}

// Lines look like "[h264 @ 0x55d0] [error] Invalid NAL unit size". Returns the level, and leaves
// the rest of the line.
std::string_view take_level(std::string_view& line) {
  while (line.starts_with('[') && line.find("] ") != std::string_view::npos) {
    const std::string_view tag = line.substr(1, line.find("] ") - 1);
    line.remove_prefix(tag.size() + 3);
    if (tag.find(" @ ") == std::string_view::npos) return tag;
  }
  return {};
}

// Returns the first line with no level, which comes from the loader or a wrapper script.
std::string read_log(const Descriptor& log, FfmpegOutcome& outcome) {
  InputFile text(path_of(log));
  std::string stray;
  bool describes_input = true;
  for (std::string_view line : split_lines(text.all())) {
    const std::string_view level = take_level(line);
    if (level.empty() && stray.empty()) stray = line;
    if (line.starts_with(input_name)) line = text_after(line.substr(input_name.size()), ":");
    if (level == "error" || level == "fatal") outcome.complaints.emplace_back(line);
    describes_input &= !line.starts_with("Output #") && !line.starts_with("Stream mapping");
    if (describes_input && trim(line).starts_with("Stream #") &&
        !text_after(line, ": Video:").empty() &&
        line.find("(attached pic)") == std::string_view::npos) {
      ++outcome.video_streams;
    }
  }
  return stray;
}

}  // namespace

std::string FfmpegOutcome::complaint(std::string_view words) const {
  const auto found = std::ranges::find_if(
      complaints, [&](const std::string& line) { return line.find(words) != std::string::npos; });
  return found == complaints.end() ? "" : printable(*found);
}

Ffmpeg::Ffmpeg(const std::string& path, const FfmpegOptions& options)
    : log_(::memfd_create("ffmpeg", MFD_CLOEXEC)) {
  const Descriptor input(::open(path.c_str(), O_RDONLY | O_CLOEXEC));
  if (input.get() < 0) fail_to_read();
  std::array<int, 2> ends{};
  if (log_.get() < 0 || ::pipe2(ends.data(), O_CLOEXEC) != 0) fail_to_start(errno);
  const Descriptor write_end(ends[1]);
  output_.reset(::fdopen(ends[0], "r"));
  if (!output_) {
    ::close(ends[0]);
    throw std::bad_alloc();
  }
  ::fcntl(ends[0], F_SETPIPE_SZ, pipe_bytes);  // fewer wake-ups; harmless if refused

  std::vector<std::string> words = {"ffmpeg",   "-nostdin",  "-hide_banner",
                                    "-nostats", "-loglevel", "repeat+level+info"};
  words.insert(words.end(), options.input.begin(), options.input.end());
  // The capital V passes over cover art.
  words.insert(words.end(),
               {"-protocol_whitelist", "file", "-i", std::string(input_name), "-map", "0:V:0"});
  words.insert(words.end(), options.output.begin(), options.output.end());
  words.emplace_back("pipe:1");
  try {
    process_.emplace(ProcessPlan{"ffmpeg",
                                 std::move(words),
                                 {{write_end.get(), STDOUT_FILENO},
                                  {log_.get(), STDERR_FILENO},
                                  {input.get(), STDIN_FILENO}}});
  } catch (const std::system_error& error) {
    fail_to_start(error.code().value());
  }
}

bool Ffmpeg::read_line(std::string& line) {
  line.clear();
  for (int c = 0; (c = std::getc(output_.get())) != EOF; line += static_cast<char>(c)) {
    if (c == '\n') return true;
  }
  return false;
}

bool Ffmpeg::read(void* target, std::size_t count) {
  return std::fread(target, 1, count, output_.get()) == count;
}

FfmpegOutcome Ffmpeg::finish() {
  output_.reset();
  const int status = process_->wait();
  FfmpegOutcome outcome;
  const std::string stray = read_log(log_, outcome);
  if (status == 0) return outcome;
  if (WIFEXITED(status)) outcome.failure = outcome.complaints.empty() ? stray : outcome.complaint();
  if (outcome.failure.empty()) outcome.failure = how_it_ended(status);
  return outcome;
}

}  // namespace kernelscope::io
