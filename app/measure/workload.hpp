// What a Meter measures: a chain's last step, a whole chain, a user's rung or one of SAM's calls.
#pragma once

#include <cstddef>
#include <functional>
#include <memory>
#include <utility>

#include "app/chain/compare.hpp"
#include "app/chain/deadline.hpp"
#include "kernelscope/stopwatch.hpp"

namespace kernelscope {

class Workload;
struct TimingOptions;

// All of these outlive a workload. The chain holds its input.
struct Equipment {
  Chain& chain;
  Stopwatch& stopwatch;
  const TimingOptions& options;
};

// Each does what is not timed, such as allocating and running the earlier steps.
using PrepareWorkload = std::unique_ptr<Workload> (*)(const Equipment&, const Settings&);

std::unique_ptr<Workload> last_step(const Equipment& equipment, const Settings& settings);
// Not for a user's kernel.
std::unique_ptr<Workload> whole_chain(const Equipment& equipment, const Settings& settings);
// As one call of the library's FusedChain, by the default version in the settings' memory.
std::unique_ptr<Workload> fused_chain(const Equipment& equipment, const Settings& settings);

// Whether the chain starts from a picture, and has several steps to launch that are all built in.
bool can_fuse(const Settings& settings, const ChainInput& input);

struct TimingOptions {
  Method method = {};      // the workload fills in `synchronises`
  Seconds patience{10.0};  // a version that relaunches is stopped if one run takes longer
  PrepareWorkload workload = last_step;
  // A user's kernel is checked by what its last timed run wrote, so skipping work cannot pay.
  bool checks_timed = false;
  // Once it says so, nothing more is started, and what was under way leaves no result.
  std::function<bool()> cancelled = {};
  std::function<void()> after_each = {};  // trial of a list

  [[nodiscard]] bool is_cancelled() const { return cancelled && cancelled(); }
};

class Workload {
 public:
  struct Run {
    Measurement measured = {};
    bool was_first = false;           // of this version, so it included loading the code
    bool had_wrong_capacity = false;  // its table has the right one now
    std::size_t workspace_bytes = 0;
  };

  explicit Workload(const Equipment& equipment) : equipment(equipment) {}
  virtual ~Workload() = default;

  virtual Run run(const Method& method) = 0;
  // Of the last run.
  virtual Answer answer() = 0;
  // That any version must read and write.
  [[nodiscard]] virtual std::size_t bytes_moved() const = 0;
  // Fills the output, so that a pixel that the next run fails to write shows.
  virtual void poison_output() {}

 protected:
  // Throws Stopped if it is cancelled, or takes longer than the patience.
  [[nodiscard]] Measurement time(const Version& version, Method method,
                                 const Stopwatch::Work& work) const;

  Equipment equipment;
};

}  // namespace kernelscope
