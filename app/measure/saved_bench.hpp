// The JSON of an earlier `bench`, as the baseline for timings of the same work.
#pragma once

#include <map>
#include <string>
#include <vector>

#include "app/chain/input.hpp"
#include "kernelscope/stopwatch.hpp"

namespace kernelscope {

// What makes two timings comparable. The block shape, the code and the GPU may differ.
struct TimedWork {
  std::string op;
  std::string input;     // its name, which may differ too
  std::string checksum;  // of all the pixels that are read
  std::string values;    // "gray; blur size=7"
  Size size;
  int batch = 1;
};

std::string checksum_of(const ChainInput& input);

// `checksum` is that input's, to which the further inputs are added.
TimedWork timed_work(std::string_view op, const Settings& settings, const std::string& name,
                     const AnyView& pixels, std::string checksum);

class SavedBench {
 public:
  struct Baseline {
    std::map<std::string, Timing, std::less<>> timings;  // by version
    std::string gpu;
    std::string cache;  // "cold" or "warm"
  };

  // Throws an ArgumentError that names the file.
  explicit SavedBench(std::string path);

  [[nodiscard]] const std::string& path() const { return path_; }

  // Throws an ArgumentError that says how its work differs.
  [[nodiscard]] Baseline baseline_for(const TimedWork& work) const;

 private:
  std::string path_;
  std::vector<std::pair<TimedWork, Baseline>> rows_;
};

// Both are in percent of the earlier time.
struct TimeChange {
  TimeChange(const Timing& before, const Timing& now);

  double change;  // above 0 if it is slower now
  double noise;
};

}  // namespace kernelscope
