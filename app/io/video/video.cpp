// Video through ffmpeg. Frames arrive as PAM images, each with its own size and depth.
#include "app/io/video/video.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <cmath>
#include <utility>

#include "app/base/fail.hpp"
#include "app/base/text.hpp"
#include "app/io/input_file.hpp"
#include "app/io/soft_edges.hpp"
#include "app/io/video/container.hpp"

namespace kernelscope::io {
namespace {

using Words = std::vector<std::string>;

// Decoding starts this long before a wanted frame, which may lean on frames before its key frame.
constexpr double run_up_seconds = 0.5;
constexpr int discarded_flag = 4;
constexpr auto lossless_codecs = std::to_array<std::string_view>(
    {"ffv1", "png", "rawvideo", "qtrle", "huffyuv", "ffvhuff", "utvideo", "magicyuv"});

void check_lossless(const std::string& path) {
  Ffmpeg ffmpeg(path, {{}, {"-c", "copy", "-frames:v", "1", "-f", "framecrc"}});
  for (std::string line; ffmpeg.read_line(line);) {
    const std::string_view codec = text_after(line, "#codec_id 0:");
    if (!codec.empty() && std::ranges::find(lossless_codecs, codec) == lossless_codecs.end()) {
      fail("{} video cannot hold ids; use {}, or a lossless codec such as FFV1", codec,
           video_advice);
    }
  }
}

// A failed checksum, or a part of the container that ffmpeg had to pass over. Empty if there is
// none.
std::string damage_in(const FfmpegOutcome& outcome) {
  for (const char* words : {"CRC mismatch", "mismatching checksum", "partial file", "EBML number",
                            "exceeds containing master"}) {
    if (std::string line = outcome.complaint(words); !line.empty()) return line;
  }
  return "";
}

std::vector<std::string> notices_of(const FfmpegOutcome& outcome, InputFile& video) {
  std::vector<std::string> notices;
  if (!outcome.complaints.empty()) {
    notices.push_back("ffmpeg read it to the end, but complained: " + outcome.complaint());
  } else if (has_a_broken_packet(video)) {
    notices.emplace_back("the stream is cut within a packet, so a frame there may be incomplete");
  }
  if (outcome.video_streams > 1)
    notices.emplace_back("only the first of its video streams is read");
  return notices;
}

// `skip` is a filter, with its comma, that drops the frames before the first one wanted.
FfmpegOptions decoding(const std::string& path, Content content, Words input_options,
                       std::string skip) {
  std::string filters = std::move(skip);
  if (content == Content::mask) {
    // Only these formats reach RGB unchanged, and nothing may be converted to fit them.
    check_lossless(path);
    input_options.emplace_back("-noauto_conversion_filters");
    filters += "format=gray|gray16le|gray16be|rgb24|bgr24|gbrp|gbrap|bgr0|bgra|rgba|argb|ya8,";
  }
  filters += "scale,format=gray|gray16be|rgb24|ya8|rgba";
  // Frames are numbered afresh, since the muxer complains of times that repeat.
  return {input_options,
          {"-vf", filters, "-fps_mode", "passthrough", "-bsf:v", "setts=ts=N", "-c:v", "pam",
           "-threads", "1", "-f", "rawvideo"}};
}

FfmpegOptions decoding_from(const std::string& path, Content content, const VideoIndex& index,
                            std::size_t first) {
  if (!index.seekable || first == 0 || first >= index.times.size() ||
      index.times[first - 1] <= run_up_seconds) {
    return decoding(path, content, {}, fmt::format("trim=start_frame={},", first));
  }
  const double between = (index.times[first - 1] + index.times[first]) / 2;
  return decoding(path, content, {"-ss", fmt::format("{:.6f}", between - run_up_seconds)},
                  fmt::format("trim=start={},", run_up_seconds));
}

}  // namespace

VideoIndex::VideoIndex(const std::string& path) {
  // A line for each packet: "0, dts, pts, duration, size, checksum[, F=0xflags]".
  Ffmpeg ffmpeg(path, {{}, {"-c", "copy", "-f", "framecrc"}});
  double tick = 0;
  for (std::string line; ffmpeg.read_line(line);) {
    if (const std::string_view ratio = text_after(line, "#tb 0:"); !ratio.empty()) {
      tick = static_cast<double>(leading_number(ratio)) /
             static_cast<double>(std::max<std::int64_t>(leading_number(text_after(ratio, "/")), 1));
    }
    if (line.starts_with("0,") &&
        (leading_number(text_after(line, "F=0x")) & discarded_flag) == 0) {
      times.push_back(tick *
                      static_cast<double>(leading_number(text_after(text_after(line, ","), ","))));
    }
  }
  const FfmpegOutcome outcome = ffmpeg.finish();
  if (times.empty())
    fail("ffmpeg finds no frame in it: {}",
         outcome.failure.empty() ? outcome.complaint() : outcome.failure);
  InputFile source(path);
  damaged =
      !outcome.failure.empty() || !damage_in(outcome).empty() || is_cut_short(source, times.size());
  if (!damaged) notices = notices_of(outcome, source);
  decodable = std::ranges::count_if(times, [&](double time) { return time >= times.front(); });
  std::ranges::sort(times);

  // Other containers seek only roughly, or leave their frames' times to be guessed.
  const bool indexed = source.peek(4, 4) == "ftyp" || source.peek(0, 4) == "\x1A\x45\xDF\xA3";
  seekable = indexed && times.front() >= 0 && std::ranges::adjacent_find(times) == times.end();
}

std::optional<double> VideoIndex::frame_rate() const {
  const double seconds = times.back() - times.front();
  if (seconds <= 0 || times.front() < -1e9) return std::nullopt;  // the latter: no time at all
  return static_cast<double>(times.size() - 1) / seconds;
}

VideoReader::VideoReader(const std::string& path, Content content)
    : VideoReader(path, content, decoding(path, content, {"-err_detect", "crccheck"}, ""), 0) {}

VideoReader::VideoReader(const std::string& path, Content content, const VideoIndex& index,
                         std::size_t first)
    : VideoReader(path, content, decoding_from(path, content, index, first), first) {}

VideoReader::VideoReader(std::string path, Content content, FfmpegOptions options,
                         std::size_t first)
    : path_(std::move(path)),
      content_(content),
      position_(first),
      options_(std::move(options)),
      ffmpeg_(std::make_unique<Ffmpeg>(path_, options_)) {}

// Before 5.1, as on Ubuntu 22.04, the option had a name that the newest versions no longer know.
bool VideoReader::restart_if_old(const FfmpegOutcome& outcome) {
  const auto option = std::ranges::find(options_.output, "-fps_mode");
  if (option == options_.output.end() ||
      outcome.complaint("Unrecognized option 'fps_mode'").empty())
    return false;
  *option = "-vsync";
  ffmpeg_ = std::make_unique<Ffmpeg>(path_, options_);
  return true;
}

bool VideoReader::read(StoredRaster& raster) {
  std::string header;
  for (std::string line; line != "ENDHDR"; header += line + '\n') {
    while (!ffmpeg_->read_line(line)) {
      const FfmpegOutcome outcome = ffmpeg_->finish();
      if (restart_if_old(outcome)) continue;
      finish(outcome, !header.empty() || !line.empty());
      return false;
    }
  }
  const auto field = [&](std::string_view name) {
    return static_cast<std::uint64_t>(leading_number(text_after(header, name)));
  };
  raster.allocate({field("WIDTH"),
                   field("HEIGHT"),
                   static_cast<int>(std::clamp<std::uint64_t>(field("DEPTH"), 1, 4)),
                   {field("MAXVAL") > 255 ? 2 : 1}},
                  HUGE_VAL);
  if (!ffmpeg_->read(raster.samples.data(), raster.samples.size())) {
    finish(ffmpeg_->finish(), true);
  }
  swap_byte_order(raster);
  ++position_;
  return true;
}

void VideoReader::finish(const FfmpegOutcome& outcome, bool within_frame) {
  if (content_ == Content::mask && !outcome.complaint("automatic conversion").empty()) {
    fail("only gray or RGB video can hold ids; use {}", video_advice);
  }
  if (!outcome.complaint("matches no streams").empty()) {
    fail("ffmpeg finds no video in it; it is cut short, or holds only sound");
  }
  if (!outcome.failure.empty())
    fail("ffmpeg failed after {} frames: {}", position_, outcome.failure);
  if (within_frame) fail("ffmpeg stopped within frame {}", position_);
  if (position_ == 0) fail("the video holds no frame");
  InputFile source(path_);
  if (is_cut_short(source, position_)) {
    fail("the file is cut short after {} frames; copy or download it again", position_);
  }
  if (const std::string damage = damage_in(outcome); !damage.empty())
    fail("the video is damaged: {}", damage);
  if (fails_its_checksums(source))
    fail("the video is damaged: some of its frames fail their checksum");
  // Without a complaint, a packet that makes no frame is one of the codec's own.
  if (!outcome.complaints.empty() && !is_bare_stream(source)) {
    const std::size_t promised = VideoIndex(path_).decodable;
    if (position_ < promised) {
      fail("only {} of its {} frames could be decoded: {}", position_, promised,
           outcome.complaint());
    }
  }
  notices_ = notices_of(outcome, source);
}

}  // namespace kernelscope::io
