#include "app/trace/limits/verdict.hpp"

#include <algorithm>

#include "app/trace/trace.hpp"

namespace kernelscope::trace {
namespace {

// A unit this busy is the limit. Blocks then start late and warps wait because of it.
constexpr double saturated_share = 0.68;
constexpr double busy_share = 0.6;
// Of the time beyond the launches and a tail. Less explains too little to be called the limit.
constexpr double explaining_share = 0.4;
constexpr double blamed_share = 0.25;
constexpr double near_floor = 1.35;

// The demands are sorted by their time.
Demand& limit_among(std::array<Demand, limits>& demands, double kernel_us) {
  const auto longest_before = [&](Limit end) -> Demand& {
    return *std::ranges::find_if(demands, [&](const Demand& each) { return each.limit < end; });
  };
  if (longest_before(Limit::blocks).time_us >= saturated_share * kernel_us)
    return longest_before(Limit::blocks);
  Demand& busiest = longest_before(Limit::latency);
  if (busiest.time_us >= busy_share * kernel_us) return busiest;
  // The few blocks of a tail wait too, as no others hide their waits.
  Demand& tail = *std::ranges::find(demands, Limit::tail, &Demand::limit);
  if (tail.time_us >= std::max(explaining_share * kernel_us, busiest.time_us)) return tail;
  return demands.front().limit < Limit::latency ? busiest : demands.front();
}

}  // namespace

std::string_view Verdict::limit_name() const {
  return is_explained ? name_of(demands.front().limit) : "unknown";
}

Line Verdict::line() const {
  return is_explained && !is_near_floor ? demands.front().line : Line{};
}

Verdict judge(const Trace& trace, const KernelTrace& kernel, std::array<Demand, limits> demands) {
  const double kernel_us = kernel.report.total_us;
  const bool is_near_floor = trace.time_us <= near_floor * trace.floor_us;
  if (is_near_floor && kernel_us >= 0.9 * trace.time_us) {
    // A few megabytes do not reach DRAM's full rate, and the floor's copy has timed these very
    // bytes.
    Demand& dram = demands.at(static_cast<std::size_t>(Limit::dram));
    dram.time_us = std::max(dram.time_us, trace.floor_us - trace.launch_us);
  }
  std::ranges::stable_sort(demands, std::greater{}, &Demand::time_us);
  Demand* const limit = &limit_among(demands, kernel_us);
  std::rotate(demands.begin(), limit, limit + 1);
  for (Demand& demand : demands) {
    const double scale = kernel_us / std::max(demand.time_us, kernel_us);
    for (double* us : {&demand.time_us, &demand.own_us, &demand.line_us}) *us *= scale;
    if (demand.line_us < blamed_share * kernel_us) demand.line = {};
  }
  // A tail comes after the rest of the work, so the two explain different parts of the time.
  const Demand& other_part = demands.front().limit == Limit::tail
                                 ? demands.at(1)
                                 : *std::ranges::find(demands, Limit::tail, &Demand::limit);
  const double running_us = kernel_us - kernel.launches * trace.launch_us - other_part.time_us;
  return {.demands = {demands.begin(), demands.end()},
          .is_explained = demands.front().time_us >= explaining_share * running_us,
          .is_near_floor = is_near_floor};
}

}  // namespace kernelscope::trace
