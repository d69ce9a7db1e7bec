// A progress bar on standard error, where that is a terminal.
#pragma once

#include <cstddef>
#include <future>
#include <vector>

#include "app/chain/deadline.hpp"
#include "app/io/frames/inputs.hpp"

namespace kernelscope::cli {

class Progress {
 public:
  Progress(const std::vector<io::Input>& inputs, bool is_wanted);
  Progress(const Progress&) = delete;
  Progress& operator=(const Progress&) = delete;
  ~Progress() { clear(); }

  void show(std::size_t frames_done);

  // Call it before printing anything else to the terminal.
  void clear();
  void make_way_for_results();  // clears it if standard output is a terminal too

 private:
  bool is_wanted_;
  bool is_drawn_ = false;
  Clock::time_point start_ = Clock::now();
  Clock::time_point drawn_at_;
  std::future<std::size_t> counting_;
  std::size_t total_ = 0;  // 0 until it is known
};

}  // namespace kernelscope::cli
