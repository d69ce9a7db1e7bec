#include "app/trace/limits/verdict.hpp"

#include <algorithm>

#include "app/trace/trace.hpp"

namespace kernelscope::trace {
namespace {

// A unit that is this busy makes warps wait, so their waits are then its symptom.
constexpr double busy_share = 0.6;
// Less than this explains too little to be called the limit.
constexpr double explaining_share = 0.4;
constexpr double blamed_share = 0.25;
constexpr double near_floor = 1.35;

}  // namespace

std::string_view Verdict::limit_name() const {
  return is_explained ? name_of(demands.front().limit) : "unknown";
}

Line Verdict::line() const {
  return is_explained && !is_near_floor ? demands.front().line : Line{};
}

Verdict judge(const Trace& trace, const KernelTrace& kernel, std::array<Demand, limits> demands) {
  const double kernel_us = kernel.report.total_us;
  std::ranges::stable_sort(demands, std::greater{}, &Demand::time_us);
  auto* limit =
      std::ranges::find_if(demands, [](const Demand& each) { return each.limit < Limit::latency; });
  if (limit->time_us < busy_share * kernel_us) {
    // The few blocks of a tail wait too, as no others hide their waits.
    auto* const tail = std::ranges::find(demands, Limit::tail, &Demand::limit);
    limit = tail->time_us >= explaining_share * kernel_us && tail < limit ? tail : demands.begin();
  }
  std::rotate(demands.begin(), limit, limit + 1);
  for (Demand& demand : demands) {
    const double scale = kernel_us / std::max(demand.time_us, kernel_us);
    for (double* us : {&demand.time_us, &demand.own_us, &demand.line_us}) *us *= scale;
    if (demand.line_us < blamed_share * kernel_us) demand.line = {};
  }
  return {.demands = {demands.begin(), demands.end()},
          .is_explained = demands.front().time_us >= explaining_share * kernel_us,
          .is_near_floor = trace.time_us <= near_floor * trace.floor_us};
}

}  // namespace kernelscope::trace
