#include "app/cli/jobs/progress.hpp"

#include <fmt/format.h>
#include <unistd.h>

#include "app/cli/console.hpp"
#include "app/io/frames/sequence.hpp"

namespace kernelscope::cli {

Progress::Progress(const std::vector<io::Input>& inputs, bool is_wanted)
    : is_wanted_(is_wanted && isatty(STDERR_FILENO) == 1) {
  // Counting a video's frames reads through the file.
  if (is_wanted_) counting_ = std::async(std::launch::async, io::count_frames, inputs);
}

void Progress::show(std::size_t frames_done) {
  const auto now = Clock::now();
  if (!is_wanted_ || (is_drawn_ && now - drawn_at_ < Seconds(0.1))) return;
  if (counting_.valid() && counting_.wait_for(Seconds(0)) == std::future_status::ready) {
    total_ = counting_.get();
  }
  const double rate = frames_done / Seconds(now - start_).count();
  std::string text = fmt::format("{}, {:.0f} a second", counted(frames_done, "frame"), rate);
  if (total_ >= frames_done) {
    constexpr std::size_t width = 24;
    text = fmt::format("[{:<{}}] {}/{}, {:.0f} a second, {:.0f} s left",
                       std::string(width * frames_done / total_, '='), width, frames_done, total_,
                       rate, (total_ - frames_done) / rate);
  }
  print_detail(fmt::format("\r{}\x1b[K", text));
  is_drawn_ = true;
  drawn_at_ = now;
}

void Progress::make_way_for_results() {
  if (is_drawn_ && isatty(STDOUT_FILENO) == 1) clear();
}

void Progress::clear() {
  if (is_drawn_) print_detail("\r\x1b[K");
  is_drawn_ = false;
}

}  // namespace kernelscope::cli
