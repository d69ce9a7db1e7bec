#include "app/measure/workload.hpp"

#include <algorithm>
#include <optional>

#include "app/measure/trial.hpp"
#include "kernelscope/fused_chain.hpp"

namespace kernelscope {
namespace {

bool is_plain(const Method& method) { return !method.warm_up && method.repeats == 1; }

bool gives_table(const Step& step) { return describe(step.operation()).output == Kind::table; }

std::size_t bytes_in(const AnyView& images) { return images.pixels() * images.pixel_bytes(); }

class BuiltInSteps : public Workload {
 public:
  BuiltInSteps(const Equipment& equipment, const Settings& settings, bool is_whole)
      : Workload(equipment), chain(equipment.chain), is_whole_(is_whole) {
    std::optional<Deadline> deadline;
    chain.prepare(settings, [&](const Version& version) {
      return &deadline.emplace(version, equipment.options.patience, equipment.options.cancelled);
    });
    chain.wait();
  }

  Run run(const Method& method) override {
    // A table's capacity is part of its time, and only a run shows which one suits.
    if (gives_table(chain.step()) && !is_plain(method)) run(plain_run);
    const bool was_first = !chain.is_warm();
    const Measurement measured = time(chain.version(), method, [&](LaunchObserver* observer) {
      is_whole_ ? chain.run_all(observer) : chain.run_last(observer);
    });
    const bool fitted = chain.fit_table();
    return {measured, was_first, !fitted, chain.workspace_bytes()};
  }

  Answer answer() override { return download_answer(chain); }

  // What lies between the steps of a whole chain need never reach memory.
  [[nodiscard]] std::size_t bytes_moved() const override {
    const std::size_t of_last =
        floor_bytes(chain.last_input(), chain.step(), chain.last_intensity());
    return is_whole_ ? of_last - bytes_in(chain.last_input()) + bytes_in(chain.input()) : of_last;
  }

  void poison_output() override { chain.poison_output(); }

 protected:
  Chain& chain;

 private:
  bool is_whole_;
};

// It runs in a child process, which has a stopwatch of its own.
class UsersRung : public BuiltInSteps {
 public:
  using BuiltInSteps::BuiltInSteps;

  Run run(const Method& method) override {
    const bool is_untimed = is_plain(method) && !method.cold_cache;
    return {chain.run_user_kernel(is_untimed ? std::nullopt : std::optional(method))};
  }
};

class FusedSteps : public Workload {
 public:
  // It runs until its table has the capacity that the rows need.
  FusedSteps(const Equipment& equipment, const Settings& settings)
      : Workload(equipment),
        last_(settings.last()),
        version_(default_version(last_.operation(), settings.memory)),
        stream_(equipment.chain.stream()),
        input_(allocation_in(settings.memory)),
        output_(allocation_in(settings.memory)) {
    const AnyView input = input_.copy_from(equipment.chain.input(), stream_);
    const detail::chain::Plan plan = plan_of(settings, input.sample != Sample::u8);
    std::vector<Values> steps(plan.steps.size());
    std::ranges::transform(plan.steps, steps.begin(), &detail::chain::PlannedStep::values);
    AnyView arriving(input.size, input.sample);
    for (const Values& step : steps) arriving = step.output_shape(input.size, arriving.sample);
    if (!gives_table(last_)) output_.reshape(arriving);
    for (std::int64_t rows = 0;;) {
      fused_.emplace(
          steps, input.size,
          Options{.version = std::string(version_.name),
                  .depth = runs(settings, Operation::clean) ? Depth::any : depth_of(input.sample)},
          capacity_for(rows));
      (*fused_)(input, output_.view(), stream_);
      try {
        static_cast<void>(fused_->download(stream_));
        return;
      } catch (const CapacityError& overflow) {
        rows = overflow.needed();
      }
    }
  }

  Run run(const Method& method) override {
    return {time(version_, method,
                 [&](LaunchObserver*) { (*fused_)(input_.view(), output_.view(), stream_); })};
  }

  Answer answer() override {
    Answer answer{last_.operation()};
    if (!gives_table(last_)) answer.pixels.copy_from(output_.view(), stream_);
    answer.findings = fused_->download(stream_);
    return answer;
  }

  [[nodiscard]] std::size_t bytes_moved() const override {
    return bytes_in(input_.view()) + bytes_in(output_.view());
  }

 private:
  Step last_;
  const Version& version_;
  Stream stream_;
  AnyImage input_;
  AnyImage output_;
  std::optional<FusedChain> fused_;
};

}  // namespace

Measurement Workload::time(const Version& version, Method method,
                           const Stopwatch::Work& work) const {
  const TimingOptions& options = equipment.options;
  method.synchronises |= version.synchronises;
  const Stopwatch::Work run = [&](LaunchObserver* observer) {
    if (options.is_cancelled()) throw Stopped();
    Deadline deadline(version, options.patience, options.cancelled, observer);
    work(&deadline);
  };
  return equipment.stopwatch.measure(version.memory, run, method);
}

std::unique_ptr<Workload> last_step(const Equipment& equipment, const Settings& settings) {
  if (settings.last().user_kernel) return std::make_unique<UsersRung>(equipment, settings, false);
  return std::make_unique<BuiltInSteps>(equipment, settings, false);
}

std::unique_ptr<Workload> whole_chain(const Equipment& equipment, const Settings& settings) {
  if (runs_users_kernel(settings))
    throw ArgumentError("a kernel of your own is timed alone; name its file in place of chain");
  return std::make_unique<BuiltInSteps>(equipment, settings, true);
}

std::unique_ptr<Workload> fused_chain(const Equipment& equipment, const Settings& settings) {
  return std::make_unique<FusedSteps>(equipment, settings);
}

bool can_fuse(const Settings& settings, const ChainInput& input) {
  // A fused chain knows only its pixels.
  const bool needs_stored = input.facts.scale || (!input.stored.empty() &&
                                                  describe(settings.last().operation()).has_sums);
  return !settings.reads_ids() && !runs_users_operation(settings) && !needs_stored &&
         !needs_gray_beside(settings) && working_steps(settings, input.pixels).size() > 1;
}

}  // namespace kernelscope
