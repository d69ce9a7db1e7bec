// A verdict's sentences.
#include <fmt/format.h>

#include <algorithm>

#include "app/base/text.hpp"
#include "app/base/words.hpp"
#include "app/trace/figures.hpp"

namespace kernelscope::trace {
namespace {

struct Explanation {
  std::string evidence;
  std::string_view advice;
};

std::string amount_text(double amount) {
  return amount < 9.95 ? fmt::format("{:.2g}", amount) : count_text(std::llround(amount));
}

// Its blocks would start sooner than an empty kernel ends.
bool is_launch(const Demand& demand, const KernelTrace& kernel) {
  return demand.limit == Limit::blocks &&
         demand.count > 1.01 * kernel.launches * static_cast<double>(blocks_in(kernel.launch.grid));
}

class Explainer {
 public:
  Explainer(const Trace& trace, const KernelTrace& kernel, std::string_view own_file)
      : trace_(trace),
        kernel_(kernel),
        demand_(kernel.verdict.demands.front()),
        accesses_(demand_.accesses),
        line_(demand_.line.number > 0 ? name_of(demand_.line, own_file) : "") {}

  [[nodiscard]] Explanation explain() const {
    switch (demand_.limit) {
      case Limit::issue:
        return instructions(demand_.unit == Unit::schedulers     ? "machine instructions"
                            : demand_.unit == Unit::integer_pipe ? "integer and logic instructions"
                            : demand_.unit == Unit::single_pipe  ? "float instructions"
                                                                 : "integer products",
                            "Execute fewer: share work between neighbouring pixels, or pack "
                            "several into one instruction.");
      case Limit::special:
        return instructions("exponentials, roots, reciprocals, bit counts and conversions",
                            "Work them out once, or take them from a table in shared memory.");
      case Limit::doubles:
        return instructions("double-precision instructions",
                            "Use float where it is precise enough, and write constants as 1.0f.");
      case Limit::shared:
        return shared();
      case Limit::constant:
        if (!is_wasteful())
          return {
              cost_of_line(),
              "Keep the values in registers, or unroll the loop so that their places are fixed."};
        return {on_line(fmt::format("a warp reads {} different addresses, one after the other",
                                    mean(accesses_.cost()))),
                "Move the table to shared memory."};
      case Limit::local:
        return {fmt::format("Each thread keeps {} bytes there: spilled registers, or an array with "
                            "an index that varies. {}",
                            kernel_.report.facts.local_bytes, cost_of_line()),
                "Unroll the loops over such an array, or keep fewer values at once."};
      case Limit::global:
        return global();
      case Limit::dram:
        return {fmt::format("It moves about {} MB to and from DRAM. {}",
                            amount_text(demand_.count / 1e6),
                            is_wasteful() ? sectors() : cost_of_line()),
                "Move fewer bytes: use narrower types, use all of each sector, or fuse it with a "
                "neighbouring kernel."};
      case Limit::atomics:
        return atomics();
      case Limit::blocks:
        return blocks();
      case Limit::latency:
        return latency();
      default:
        return tail();
    }
  }

 private:
  [[nodiscard]] std::string mean(Count total) const { return mean_text(total, accesses_.requests); }

  [[nodiscard]] std::string share(double us) const {
    return fmt::format("{:.0f}%", 100 * us / kernel_.report.total_us);
  }

  [[nodiscard]] std::string cost_of_line() const {
    return line_.empty() ? ""
                         : fmt::format("{} alone needs {} of the time.", capitalised(line_),
                                       share(demand_.line_us));
  }

  [[nodiscard]] std::string on_line(std::string_view what) const {
    return fmt::format("On {} {}.", line_, what);
  }

  [[nodiscard]] bool is_wasteful() const {
    return !line_.empty() && accesses_.requests > 0 && accesses_.cost() >= 2 * accesses_.ideal;
  }

  [[nodiscard]] Explanation instructions(std::string_view kind, std::string_view advice) const {
    const double a_pixel = warp_lanes * demand_.count / static_cast<double>(trace_.image.pixels());
    const bool has_idle_lanes = demand_.active < 0.75;
    return {fmt::format("It executes about {} {} a pixel{}. {}", amount_text(a_pixel), kind,
                        has_idle_lanes
                            ? fmt::format(", and {:.0f} of a warp's 32 lanes are idle in them",
                                          warp_lanes * (1 - demand_.active))
                            : "",
                        cost_of_line()),
            demand_.active < 0.5 ? "Give every lane of a warp work, on the same path." : advice};
  }

  [[nodiscard]] Explanation shared() const {
    if (!is_wasteful())
      return {cost_of_line(), "Keep values in registers for longer, or load several at once."};
    return {on_line(fmt::format("each request takes {} wavefronts where {} would do, because lanes "
                                "want different words of one bank",
                                mean(accesses_.cost()), mean(accesses_.ideal))),
            "Pad the rows, or let neighbouring lanes take neighbouring words."};
  }

  [[nodiscard]] std::string sectors() const {
    constexpr std::array<std::string_view, causes> reasons{
        "it straddles their boundaries", "lanes skip the bytes between them",
        "the warp lies in several rows", "lanes run down a column", "lanes go to scattered places"};
    const auto* const worst = std::ranges::max_element(accesses_.excess);
    return on_line(
        fmt::format("each request touches {} sectors where {} would do, {}because {}",
                    mean(accesses_.cost()), mean(accesses_.ideal),
                    3 * *worst < 2 * (accesses_.cost() - accesses_.ideal) ? "partly " : "",
                    reasons.at(worst - accesses_.excess.begin())));
  }

  [[nodiscard]] Explanation global() const {
    if (is_wasteful() && accesses_.cost() >= 4 * accesses_.requests)
      return {sectors(),
              "Let neighbouring lanes take neighbouring bytes, through a tile in shared memory if "
              "need be."};
    if (demand_.unit == Unit::l2)
      return {"The L2 cache sets the pace. " + cost_of_line(),
              "Use narrower types, and keep what a block uses again in shared memory or in "
              "registers."};
    return {"The L1 cache sets the pace. " + cost_of_line(),
            "Make fewer requests: load several pixels at once, and keep them in registers."};
  }

  [[nodiscard]] Explanation atomics() const {
    const std::string_view advice =
        demand_.space == Space::shared
            ? "Combine a warp's values first, or give each warp its own copy."
            : "Combine the values within each warp or block first.";
    if (!line_.empty() && accesses_.collisions >= accesses_.requests) {
      return {on_line(fmt::format("{} of {} lanes wait their turn, because they share an address",
                                  mean(accesses_.collisions),
                                  mean(warp_lanes * accesses_.requests - accesses_.idle_lanes))),
              advice};
    }
    return {(demand_.unit == Unit::one_l2_line ? "Many warps queue for one cache line. " : "") +
                cost_of_line(),
            advice};
  }

  [[nodiscard]] std::string blocks_text() const {
    const Grid& grid = kernel_.launch.grid;
    return fmt::format("{} of {}",
                       counted_text(static_cast<std::int64_t>(blocks_in(grid)), "block"),
                       counted_text(std::int64_t{grid.threads.x} * grid.threads.y, "thread"));
  }

  [[nodiscard]] Explanation blocks() const {
    if (is_launch(demand_, kernel_)) {
      return {fmt::format("Even an empty kernel takes {}.",
                          time_text(demand_.time_us / kernel_.launches)),
              "Give each launch more work, or fuse it with a neighbouring kernel."};
    }
    return {fmt::format("It has {}, which end as fast as the GPU can start them.", blocks_text()),
            kernel_.launch.grid.threads.x * kernel_.launch.grid.threads.y < 256
                ? "Use larger blocks, or give each thread several pixels."
                : "Give each thread several pixels."};
  }

  [[nodiscard]] Explanation latency() const {
    const KernelFacts& facts = kernel_.report.facts;
    const std::string waits = line_.empty() ? ""
                                            : fmt::format(" Waiting on {} takes {} of the time.",
                                                          line_, share(demand_.line_us));
    const Count room =
        static_cast<Count>(facts.resident_blocks) * kernel_.timeline.figures.multiprocessors;
    if (2 * blocks_in(kernel_.launch.grid) <= room) {
      return {fmt::format("It has {}, where the GPU has room for {}.{}", blocks_text(),
                          count_text(static_cast<std::int64_t>(room)), waits),
              "Share the work among more blocks."};
    }
    constexpr std::array<std::string_view, 5> cures{
        "", "Choose another block size.", "Use larger blocks.",
        "Use less shared memory in each block.", "Use fewer registers."};
    const bool is_capped = facts.occupancy <= 0.5 && facts.limited_by != KernelFacts::Limit::none;
    return {fmt::format("It has {}.{}", occupancy_text(facts), waits),
            is_capped ? cures.at(static_cast<std::size_t>(facts.limited_by))
                      : "Give each thread work that does not wait for the rest, such as several "
                        "loads at once."};
  }

  [[nodiscard]] Explanation tail() const {
    const TimelineFigures& timeline = kernel_.timeline.figures;
    if (timeline.longest_block_us < 2 * timeline.median_block_us)
      return {"Its last wave has only a few blocks.",
              "Use more and smaller blocks, or as many as fill whole waves."};
    return {fmt::format("The longest block takes {}, and the median {}.",
                        time_text(timeline.longest_block_us), time_text(timeline.median_block_us)),
            "Share the slow blocks' work among more blocks, or start those first."};
  }

  const Trace& trace_;
  const KernelTrace& kernel_;
  const Demand& demand_;
  const Counters& accesses_;
  std::string line_;  // empty if none is blamed
};

double time_for(Limit limit, const Trace& trace) {
  double us = 0;
  for (const KernelTrace& kernel : trace.kernels) {
    for (const Demand& demand : kernel.verdict.demands)
      us += demand.limit == limit ? demand.time_us : 0;
  }
  return us;
}

}  // namespace

std::string_view title_of(Limit limit) {
  constexpr std::array<std::string_view, limits> titles{"instruction issue",
                                                        "the special-function unit",
                                                        "double precision",
                                                        "shared memory",
                                                        "the constant cache",
                                                        "local memory",
                                                        "requests to global memory",
                                                        "DRAM's bandwidth",
                                                        "atomics",
                                                        "starting blocks",
                                                        "latency",
                                                        "a tail of late blocks"};
  return titles.at(static_cast<std::size_t>(limit));
}

std::string occupancy_text(const KernelFacts& facts) {
  constexpr std::array caps{"", ", limited by block size", ", limited by block count",
                            ", limited by shared memory", ", limited by registers"};
  return fmt::format("{:.0f}% occupancy{}", 100 * facts.occupancy,
                     caps.at(static_cast<std::size_t>(facts.limited_by)));
}

std::string verdict_text(const Trace& trace, const KernelTrace& kernel, std::string_view own_file) {
  const Verdict& verdict = kernel.verdict;
  if (verdict.demands.empty()) return "There is no verdict: " + verdict.failure + '.';
  const Demand& first = verdict.demands.front();
  const double percent = 100 * first.time_us / kernel.report.total_us;
  const std::string_view title = is_launch(first, kernel) ? "its launch" : title_of(first.limit);
  std::string text =
      verdict.is_explained
          ? fmt::format("Bound by {}, for {:.0f}% of the time.", title, percent)
          : fmt::format("Nothing that is counted explains its time. The most is {}, with {:.0f}%.",
                        title, percent);
  // These two come before and after the rest of the work.
  double told = percent;
  const auto tell = [&](Limit limit, std::string_view what, double us) {
    const double more = 100 * us / kernel.report.total_us;
    if (first.limit == limit || more < 20 || told + more > 100) return;
    text += fmt::format(" {} takes another {:.0f}%.", what, more);
    told += more;
  };
  tell(Limit::blocks, "The launch itself", kernel.launches * trace.launch_us);
  if (const auto tail = std::ranges::find(verdict.demands, Limit::tail, &Demand::limit);
      tail != verdict.demands.end())
    tell(Limit::tail, "A tail of late blocks", tail->time_us);
  if (verdict.is_near_floor) {
    return fmt::format(
        "{} There is little left to gain: it takes {:.2f} times as long as a plain copy of its "
        "bytes.",
        text, trace.time_us / trace.floor_us);
  }
  if (!verdict.is_explained)
    return fmt::format("{} It has {}.", text, occupancy_text(kernel.report.facts));
  if (first.own_us < 0.8 * first.time_us) text += " That counts other traffic on the same path.";
  const auto [evidence, advice] = Explainer(trace, kernel, own_file).explain();
  if (!trim(evidence).empty()) text.append(" ").append(trim(evidence));
  return text.append(" ").append(advice);
}

std::string relief_text(const Trace& earlier, std::string_view earlier_name, const Trace& later) {
  const Verdict& verdict = earlier.longest_kernel().verdict;
  if (!verdict.is_explained || verdict.is_near_floor ||
      later.longest_kernel().verdict.demands.empty())
    return "";
  const Limit limit = verdict.demands.front().limit;
  const double before = time_for(limit, earlier);
  const double after = time_for(limit, later);
  const std::string change =
      time_text(before) == time_text(after)
          ? "stays at " + time_text(before)
          : fmt::format("goes from {} to {}", time_text(before), time_text(after));
  return fmt::format("It {} the limit of {}: the time for {} {}.",
                     after < 0.9 * before ? "relieves" : "does not relieve", earlier_name,
                     title_of(limit), change);
}

}  // namespace kernelscope::trace
