#include "app/pipeline/fused_run.hpp"

#include <algorithm>

#include "app/pipeline/chain.hpp"

namespace kernelscope::pipeline {

bool can_fuse(const Settings& settings, const AnyView& input) {
  const auto works = [&](const Step& step) {
    return !passes_through(settings, step.operation(), input);
  };
  return !settings.reads_ids() && !runs_users_operation(settings) &&
         std::ranges::count_if(launched(settings), works) > 1;
}

FusedRun::FusedRun(const Settings& settings, const AnyView& input, Memory memory, Stream stream)
    : stream_(stream), input_(allocation_in(memory)), output_(allocation_in(memory)) {
  std::vector<Values> steps;
  for (const Operation operation : running(settings))
    steps.push_back(values_read(settings, operation));
  const Operation last = steps.back().operation();
  input_.copy_from(input, stream);
  if (describe(last).output != Kind::table)
    output_.reshape(describe(last).output_shape(input.size));

  const Options options{.version = std::string(default_version(last, memory).name)};
  for (std::int64_t rows = 0;;) {
    chain_.emplace(steps, input.size, options, capacity_for(rows));
    (*this)();
    try {
      static_cast<void>(chain_->download(stream));
      return;
    } catch (const CapacityError& overflow) {
      rows = overflow.needed();
    }
  }
}

}  // namespace kernelscope::pipeline
