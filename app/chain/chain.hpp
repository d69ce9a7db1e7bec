// Runs the steps that settings ask for, each in its version's memory.
#pragma once

#include <cstddef>
#include <cstdint>
#include <functional>
#include <map>
#include <optional>
#include <string_view>
#include <vector>

#include "app/chain/users_inputs.hpp"
#include "app/user_kernel/runner.hpp"
#include "kernelscope/any_operator.hpp"
#include "kernelscope/resources.hpp"

namespace kernelscope {

// Each step's figures by name. An absorbed step has those of the step that did its work, and a
// batch has its first image's. Otsu's level is in the picture's stored values.
using Figures = std::map<StepId, std::map<std::string_view, double>>;

// The capacity at which a table of so many rows is run and timed.
std::uint32_t capacity_for(std::int64_t rows);

// Owns the operators and the buffers between them, and reuses both across calls and sizes. It
// calls CUDA only for a GPU version, whose work it queues on its stream. One thread at a time.
//
//   chain.load(picture);
//   chain.run(settings);
//   chain.output(Operation::canny);   // a view, in the version's memory
class Chain {
 public:
  // Users' kernels need a runner, which outlives the chain.
  explicit Chain(Stream stream = nullptr, user_kernel::Runner* runner = nullptr)
      : stream_(stream), runner_(runner) {}

  void use_runner(user_kernel::Runner* runner) { runner_ = runner; }

  // An image or a batch, which must outlive the runs on it. Its pixels are copied to the other
  // memory once, if a version needs them there.
  void load(const ChainInput& input);
  void load(const AnyView& pixels, const AnyView& intensity = {}) {
    load(ChainInput{pixels, intensity});
  }

  // Frees all that it holds, and keeps the input.
  void release();

  // Allocates, and runs nothing. Throws an ArgumentError for bad settings.
  void configure(const Settings& settings);

  // configure(), then every step but the last. `observer` gives each its own, or null.
  void prepare(const Settings& settings,
               const std::function<LaunchObserver*(const Version&)>& observer = {});

  // The prepared last step alone, or all the steps, any number of times. Neither allocates. After
  // an exception, such as an observer's, prepare again.
  void run_last(LaunchObserver* observer = nullptr);
  void run_all(LaunchObserver* observer = nullptr);

  // prepare(), then run_last().
  void run(const Settings& settings);

  // What run_last() does for a user's kernel, which no observer hears of, but timed by `method`.
  // With none, the timing is that of its one run.
  Measurement run_user_kernel(const std::optional<Method>& method);

  // The same, with probes in the kernel.
  user_kernel::Outcome trace_user_kernel(const user_kernel::Tracing& tracing);

  // Where a built-in last step keeps a value for each pixel.
  [[nodiscard]] std::vector<trace::Surface> surfaces() const;

  // Fills the prepared last step's output, so that a pixel that it fails to write shows.
  void poison_output();

  // These wait for the stream. A table that overflowed is made larger, and run again.
  void wait() const;
  [[nodiscard]] Findings findings();  // of the last step
  [[nodiscard]] Figures figures() const;

  // Gives the last step's table the capacity that its rows call for, whatever came before, and runs
  // it again if that is a change. Returns whether it had that capacity already, or has no table.
  bool fit_table();

  // Whether the last step has run since it was made, on an image of this size.
  [[nodiscard]] bool is_warm() const { return last().warm; }

  // Views last until the next load() or configure(). A step that was not launched has an empty
  // output, and that of a table's step is the ids that it read.
  [[nodiscard]] const AnyView& input() const { return input_.pixels; }
  [[nodiscard]] const ChainInput& whole_input() const { return input_; }
  [[nodiscard]] Size rated_size() const { return kernelscope::rated_size(step(), last().input); }
  [[nodiscard]] AnyView last_input() const { return last().input; }
  [[nodiscard]] AnyView last_intensity() const { return last().intensity; }  // may be empty
  [[nodiscard]] AnyView output(StepId id) const;
  [[nodiscard]] AnyView output() const { return last().output; }

  [[nodiscard]] const Step& step() const { return last().step; }
  [[nodiscard]] const Version& version() const { return *last().version; }
  [[nodiscard]] std::size_t workspace_bytes() const;  // of the last step
  [[nodiscard]] Stream stream() const { return stream_; }

 private:
  // An image that may be wanted in either memory.
  struct Room {
    AnyImage host{Allocation::host};
    AnyImage device{Allocation::device};

    AnyImage& in(Memory memory) { return memory == Memory::host ? host : device; }
  };

  // One step's part, kept while the step is out of the chain.
  struct Link {
    Step step;
    const Version* version = nullptr;
    std::optional<AnyOperator> made;
    std::uint32_t capacity = 0;
    std::optional<StepId> absorbed;
    bool passes_through = false;
    bool warm = false;
    Depth depth = {};  // that `made` serves
    bool is_scaled_cut = false;
    double least_level = no_number;  // of such a cut, in stored values
    AnyView arriving;                // the input, where the step before left it
    AnyView input;
    AnyView arriving_intensity;  // or for a threshold, the stored values whose NaN it clears
    AnyView intensity;
    AnyView output;
    Room input_room;
    Room intensity_room;
    Room output_room;
    ValuesFrom users_values = {};
    Findings users_findings;
  };

  [[nodiscard]] Link& last() { return *active_.back(); }
  [[nodiscard]] const Link& last() const { return *active_.back(); }
  void check_input(const Settings& settings) const;
  void add_gray(Memory memory);
  void connect(Link& link, const AnyView& arriving);
  void connect_intensity(Link& link, bool measures_picture, bool clears_nan);
  void make_operator(Link& link);
  void fetch_input(const Link& link);
  void run_link(Link& link, LaunchObserver* observer);
  user_kernel::Outcome run_user_kernel(Link& link, const std::optional<Method>& method,
                                       const user_kernel::Tracing* tracing = nullptr);
  std::uint32_t grow_table();
  void run_with_capacity(std::uint32_t capacity);

  Stream stream_;
  user_kernel::Runner* runner_;
  ChainInput input_;
  Room input_room_;
  bool input_copied_ = false;
  Size max_size_;  // that the operators serve
  int batch_ = 1;
  std::map<StepId, Link> links_;
  std::vector<Link*> active_;
};

}  // namespace kernelscope
