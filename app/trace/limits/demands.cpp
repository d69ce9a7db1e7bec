#include "app/trace/limits/demands.hpp"

#include <algorithm>
#include <map>
#include <utility>

#include "app/trace/limits/waits.hpp"
#include "app/trace/trace.hpp"

namespace kernelscope::trace {
namespace {

double as_real(Count count) { return static_cast<double>(count); }

// Of its traffic with DRAM.
double written_share(const Site& site) {
  return site.access == Access::load ? 0 : site.access == Access::store ? 1 : 0.5;
}

// What one limit asks of one unit.
struct Account {
  struct Entry {
    double us = 0;
    Counters accesses = {};
    Space space = {};
  };

  double us = 0;
  double count = 0;
  double active_count = 0;
  std::map<Line, Entry> lines = {};

  Entry& add(const SharedPlace& place, double more, double rate, double active = 1) {
    count += more;
    active_count += more * active;
    us += more / rate;
    Entry& entry = lines[own_line(place)];
    entry.us += more / rate;
    return entry;
  }
};

class Ledger {
 public:
  Ledger(const KernelTrace& kernel, const assembly::Routine& sass, const Rates& rates)
      : kernel_(kernel),
        rates_(rates),
        code_(executions_of(sass, *kernel.probed, kernel.counters)) {
    const double blocks = as_real(blocks_in(kernel.launch.grid));
    resident_blocks_ =
        std::clamp(1.0 * kernel.report.facts.resident_blocks * rates.multiprocessors, 1.0, blocks);
    for (const Execution& each : code_) {
      if (each.count > 0) add_instruction(each);
      made_from_[each.statement->ptx_line].push_back(&each);
    }
    for (std::size_t site = 0; site < kernel.counters.size(); ++site)
      written_bytes_ += written_share(kernel.probed->sites[site]) *
                        as_real(kernel.counters[site].traffic.dram_bursts * dram_burst_bytes);
    for (std::size_t site = 0; site < kernel.counters.size(); ++site) {
      if (kernel.probed->sites[site].kind == Site::Kind::access &&
          kernel.counters[site].requests > 0)
        add_access(kernel.probed->sites[site], kernel.counters[site]);
    }
    add_busiest_atomics();
    add_waits();
    // An empty kernel takes some time too.
    at(Limit::blocks, Unit::launcher)
        .add({}, kernel.launches * std::max(blocks, rates.launch_us * rates.blocks), rates.blocks);
    if (const TimelineFigures& timeline = kernel.timeline.figures; timeline.length_us > 0) {
      const double running_us =
          std::max(kernel.report.total_us - kernel.launches * rates.launch_us, 0.0);
      at(Limit::tail, Unit::waiting).add({}, running_us * timeline.tail_us / timeline.length_us, 1);
    }
  }

  [[nodiscard]] Demand demand_of(Limit limit) const {
    Demand demand{limit};
    for (const auto& [key, account] : accounts_) {
      const double us = key.first == limit ? time_of(key.second, account) : 0;
      if (us <= demand.time_us) continue;
      demand = {.limit = limit,
                .unit = key.second,
                .time_us = us,
                .own_us = account.us,
                .count = account.count,
                .active = account.active_count / account.count};
      for (const auto& [line, entry] : account.lines) {
        if (line.number == 0 || entry.us <= demand.line_us) continue;
        std::tie(demand.line, demand.line_us) = std::tie(line, entry.us);
        std::tie(demand.accesses, demand.space) = std::tie(entry.accesses, entry.space);
      }
    }
    return demand;
  }

 private:
  Account& at(Limit limit, Unit unit) { return accounts_[{limit, unit}]; }

  [[nodiscard]] double time_of(Unit unit, const Account& own) const {
    double all = 0;
    for (const auto& [key, account] : accounts_) {
      if (key.second != unit) continue;
      if (account.us > own.us || unit == Unit::waiting) return own.us;
      all += account.us;
    }
    return all;
  }

  void add_instruction(const Execution& each) {
    const auto add = [&](Limit limit, Unit unit, double rate) {
      at(limit, unit).add(each.place, each.count, rate, each.active);
    };
    add(Limit::issue, Unit::schedulers, rates_.instructions);
    // A product of 64 bits takes two turns.
    const double turns =
        each.opcode.starts_with("IMAD.WIDE") || each.opcode.starts_with("IMAD.HI") ? 2 : 1;
    if (each.pipe == Pipe::integer) add(Limit::issue, Unit::integer_pipe, rates_.integer);
    if (each.pipe == Pipe::multiply)
      add(Limit::issue, Unit::multiply_pipe, rates_.multiply / turns);
    if (each.pipe == Pipe::single) add(Limit::issue, Unit::single_pipe, rates_.single);
    if (each.pipe == Pipe::special) add(Limit::special, Unit::special_pipe, rates_.special);
    if (each.pipe == Pipe::doubles) add(Limit::doubles, Unit::double_pipe, rates_.doubles);
    if (each.name() == "SHFL") add(Limit::shared, Unit::l1_data, rates_.shuffles);
    // A spilled register has no access in PTX.
    if (each.is_any({"LDL", "STL"}) && each.access < 0) {
      const Count requests = std::llround(each.count);
      add_local({Space::local,
                 each.name() == "LDL" ? Access::load : Access::store,
                 each.words() * bank_bytes,
                 {each.place}},
                {.requests = requests, .ideal = requests});
    }
  }

  void add(Limit limit, Unit unit, const Site& site, const Counters& counters, double count,
           double rate) {
    if (count == 0) return;
    Account::Entry& entry = at(limit, unit).add(site.places.front(), count, rate);
    entry.accesses += counters;
    entry.space = site.space;
  }

  template <class Test>
  [[nodiscard]] bool became(const Site& site, const Test& test) const {
    const auto made = made_from_.find(site.ptx_lines.front());
    return made != made_from_.end() &&
           std::ranges::any_of(made->second, [&](const Execution* each) { return test(*each); });
  }

  void add_access(const Site& site, const Counters& counters) {
    // The compiler joins neighbouring accesses into one, and keeps some values in registers.
    const bool is_kept =
        became(site, [](const Execution& each) { return each.pipe == Pipe::memory; });
    if (site.space == Space::global) return add_global(site, counters, is_kept);
    if (!is_kept) return;
    if (site.space == Space::local) return add_local(site, counters);
    if (site.space == Space::constant) {
      add(Limit::constant, Unit::constant_cache, site, counters, as_real(counters.cost()),
          rates_.constant_addresses);
    } else if (site.access != Access::atomic) {
      add(Limit::shared, Unit::l1_data, site, counters, as_real(counters.cost()),
          rates_.wavefronts);
    } else if (is_merged(site)) {
      Counters merged = counters;
      merged.collisions = 0;
      add(Limit::atomics, Unit::l1_data, site, merged, as_real(counters.traffic.bank_turns),
          rates_.shared_atomics);
    } else {
      // An atomic that the hardware lacks is a loop, with a load and a swap of two wavefronts a
      // turn.
      const bool loops =
          became(site, [](const Execution& each) { return each.opcode.starts_with("ATOMS.CAST"); });
      add(Limit::atomics, Unit::l1_data, site, counters, (loops ? 3 : 1) * as_real(counters.cost()),
          rates_.shared_atomics);
    }
  }

  // The compiler or the hardware joins the lanes of some atomics that share an address.
  [[nodiscard]] bool is_merged(const Site& site) const {
    return became(site, [](const Execution& each) {
      return each.is_any({"VOTE", "VOTEU", "REDUX"}) || each.opcode.starts_with("ATOMS.POPC");
    });
  }

  void add_global(const Site& site, Counters counters, bool is_kept) {
    const Traffic& traffic = counters.traffic;
    const bool is_atomic = site.access == Access::atomic;
    const auto add = [&](Unit unit, Count count, double rate) {
      this->add(is_atomic ? Limit::atomics : Limit::global, unit, site, counters, as_real(count),
                rate);
    };
    const double bytes = as_real(traffic.dram_bursts * dram_burst_bytes);
    // What the L2 cache still holds when the kernel ends has cost it no time.
    const double unsent = written_share(site) * bytes *
                          std::min(rates_.l2_bytes / std::max(written_bytes_, 1.0), 1.0);
    this->add(Limit::dram, Unit::dram, site, counters, bytes - unsent, rates_.dram_bytes);
    if (is_atomic) {
      if (is_merged(site)) counters.collisions = 0;
      all_atomic_turns_ += as_real(traffic.atomic_turns);
      add(Unit::l2, is_merged(site) ? counters.cost() : traffic.atomic_turns,
          rates_.spread_atomics);
      return;
    }
    // The L2 cache serves so many sectors in a microsecond, and so many cache lines.
    const bool loads = site.access == Access::load;
    const double lines_a_sector = as_real(traffic.cache_lines) / as_real(counters.cost());
    add(Unit::l2, site.passes_l1 ? counters.cost() : traffic.l2_sectors,
        std::min(loads ? rates_.l2_loads : rates_.l2_stores,
                 (loads ? rates_.l2_line_loads : rates_.l2_line_stores) / lines_a_sector));
    if (!is_kept) return;
    add(Unit::l1_data, traffic.bank_turns, rates_.wavefronts);
    add(Unit::l1_tags, traffic.cache_lines, rates_.cache_lines);
  }

  // The busiest cache line's turns, which the sites share as they do all the turns.
  void add_busiest_atomics() {
    if (all_atomic_turns_ == 0) return;
    const Account spread = at(Limit::atomics, Unit::l2);
    Account& busiest = at(Limit::atomics, Unit::one_l2_line) = spread;
    const double scale = as_real(kernel_.busiest_atomics) / all_atomic_turns_ *
                         rates_.spread_atomics / rates_.same_atomics;
    busiest.us *= scale;
    for (auto& [line, entry] : busiest.lines) entry.us *= scale;
  }

  // The share of all the resident threads' local memory that a cache of that size cannot hold.
  [[nodiscard]] double local_overflow(double cache_bytes) const {
    const Grid& grid = kernel_.launch.grid;
    const double bytes = resident_blocks_ * grid.threads.x * grid.threads.y *
                         static_cast<double>(kernel_.report.facts.local_bytes);
    return 1 - cache_bytes / std::max(bytes, cache_bytes);
  }

  [[nodiscard]] double local_l1_misses() const {
    return local_overflow(as_real(kernel_.l1_bytes) * rates_.multiprocessors);
  }

  // The lanes' words lie side by side, so each distinct word of a request is another cache line.
  // What this traffic costs the L2 cache and DRAM counts as local too, as that is its cause.
  void add_local(const Site& site, const Counters& counters) {
    const double words = std::max(site.bytes / bank_bytes, 1);
    const double sectors =
        words * std::min(as_real(counters.cost()) * cache_line_bytes / sector_bytes,
                         as_real(counters.requests * warp_lanes - counters.idle_lanes));
    const bool loads = site.access == Access::load;
    const double l2_sectors = loads ? sectors * local_l1_misses() : sectors;
    add(Limit::local, Unit::l1_data, site, counters, words * as_real(counters.requests),
        rates_.wavefronts);
    add(Limit::local, Unit::l1_tags, site, counters, words * as_real(counters.cost()),
        rates_.cache_lines);
    add(Limit::local, Unit::l2, site, counters, l2_sectors,
        loads ? rates_.l2_loads : rates_.l2_stores);
    add(Limit::local, Unit::dram, site, counters,
        l2_sectors * sector_bytes * local_overflow(rates_.l2_bytes), rates_.dram_bytes);
  }

  // In cycles. Those inside a multiprocessor have changed little since sm_75.
  [[nodiscard]] double latency_of(const Execution& each) const {
    constexpr double arithmetic = 5;
    constexpr double nearby = 30;
    if (each.pipe == Pipe::doubles) return 2 * arithmetic + rates_.instructions / rates_.doubles;
    if (each.pipe == Pipe::special || each.is_any({"S2R", "REDUX", "MATCH"})) return 20;
    if (each.pipe != Pipe::memory) return arithmetic;
    const double l2 = rates_.l2_wait_us * rates_.cycles;
    if (each.name() == "LDL") return nearby + local_l1_misses() * l2;
    if (each.access < 0) return nearby;
    const Site& site = kernel_.probed->sites[each.access];
    const Counters& counters = kernel_.counters[each.access];
    const double requests = as_real(counters.requests);
    const double far =
        site.passes_l1 ? 1 : std::min(as_real(counters.traffic.l2_requests) / requests, 1.0);
    const double farthest = std::min(as_real(counters.traffic.dram_requests) / requests, far);
    return nearby + as_real(counters.cost()) / requests + far * (l2 - nearby) +
           farthest * (rates_.dram_wait_us * rates_.cycles - l2);
  }

  // The resident blocks wait side by side, and so do those warps of a block that share some work.
  void add_waits() {
    const std::vector<double> cycles =
        cycles_alone(code_, [this](const Execution& each) { return latency_of(each); });
    Account& waits = at(Limit::latency, Unit::waiting);
    for (std::size_t i = 0; i < code_.size(); ++i) {
      if (cycles[i] > 0)
        waits.add(code_[i].place, cycles[i] / code_[i].warps, resident_blocks_ * rates_.cycles);
    }
    const double waves = as_real(blocks_in(kernel_.launch.grid)) / resident_blocks_;
    waits.add({}, kernel_.launches * waves * rates_.block_wait_us, 1);
    // A grid too small for the GPU has only its own multiprocessors' units.
    const double unused = rates_.multiprocessors / resident_blocks_;
    for (const auto& [key, account] : accounts_) {
      if (unused > 1 && key.second <= Unit::l1_tags)
        waits.us = std::max(waits.us, unused * account.us);
    }
  }

  const KernelTrace& kernel_;
  const Rates& rates_;
  std::vector<Execution> code_;
  std::map<int, std::vector<const Execution*>> made_from_;  // each line of PTX
  double resident_blocks_ = 1;                              // on the whole GPU
  double all_atomic_turns_ = 0;
  double written_bytes_ = 0;
  std::map<std::pair<Limit, Unit>, Account> accounts_;
};

}  // namespace

std::string_view name_of(Limit limit) {
  constexpr std::array<std::string_view, limits> names{"issue",    "special", "double",  "shared",
                                                       "constant", "local",   "global",  "dram",
                                                       "atomics",  "blocks",  "latency", "tail"};
  return names.at(static_cast<std::size_t>(limit));
}

std::array<Demand, limits> demands_of(const KernelTrace& kernel, const assembly::Routine& sass,
                                      const Rates& rates) {
  const Ledger ledger(kernel, sass, rates);
  std::array<Demand, limits> demands;
  for (int limit = 0; limit < limits; ++limit)
    demands.at(limit) = ledger.demand_of(static_cast<Limit>(limit));
  return demands;
}

}  // namespace kernelscope::trace
