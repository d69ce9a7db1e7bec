// The compiler moves instructions between stretches of PTX, unrolls loops and turns branches into
// predicates. But all the instructions between two branches of machine code run equally often, so
// each such run takes the count that most of its instructions suggest.
#include "app/trace/limits/machine_code.hpp"

#include <algorithm>
#include <bit>
#include <map>
#include <ranges>

#include "app/base/text.hpp"

namespace kernelscope::trace {
namespace {

Pipe pipe_of(const Execution& each) {
  if (each.is_any({"MUFU", "I2F", "F2I", "F2F", "FRND", "POPC", "FLO", "BREV", "FCHK"}))
    return Pipe::special;
  if (each.is_any({"DADD", "DMUL", "DFMA", "DSETP", "DMNMX"})) return Pipe::doubles;
  if (each.is_any({"FADD", "FMUL", "FFMA", "HADD2", "HMUL2", "HFMA2"})) return Pipe::single;
  if (each.is_any({"IMAD", "IMUL", "IDP", "VIADD"})) return Pipe::multiply;
  if (each.is_any({"LD", "LDG", "LDS", "LDL", "LDC", "LDGSTS", "ST", "STG", "STS", "STL", "ATOM",
                   "ATOMG", "ATOMS", "RED", "REDG", "SHFL"}))
    return Pipe::memory;
  const bool is_other =
      each.name().starts_with('U') || each.name().ends_with("MMA") ||
      each.name().starts_with('T') ||
      each.is_any({"BRA",    "BRX",       "BSSY",  "BSYNC", "BREAK", "EXIT",   "CALL",     "RET",
                   "BAR",    "NOP",       "S2R",   "S2UR",  "R2UR",  "LDCU",   "WARPSYNC", "YIELD",
                   "DEPBAR", "LDGDEPBAR", "MATCH", "REDUX", "VOTEU", "MEMBAR", "NANOSLEEP"});
  return is_other ? Pipe::other : Pipe::integer;
}

Execution decoded(const assembly::Statement& statement) {
  Execution each;
  each.statement = &statement;
  each.place = statement.place;
  std::string_view text = statement.text;
  if (text.starts_with('@')) {
    each.guard = text.substr(0, text.find(' '));
    text = text_after(text, " ");
  }
  each.opcode = text.substr(0, text.find(' '));
  each.operands = text_after(text, " ");
  each.pipe = pipe_of(each);
  return each;
}

bool is_branch(const Execution& each) { return each.is_any({"BRA", "BRX", "EXIT", "RET"}); }

// A fallback is a second copy of a warp's shuffles, for when its lanes come to them apart.
enum class Region : std::uint8_t { straight, loop, fallback };

class Weigher {
 public:
  Weigher(const assembly::Routine& sass, const Probed& probed, std::span<const Counters> counters)
      : counters_(counters), entry_(probed.entry) {
    const std::vector<Site>& sites = probed.sites;
    for (const assembly::Statement& statement : sass.statements) {
      if (statement.is_label) {
        labels_[std::string_view(statement.text).substr(0, statement.text.size() - 1)] =
            code.size();
        starts_.insert(code.size());
      } else if (is_branch(code.emplace_back(decoded(statement)))) {
        starts_.insert(code.size());
      }
    }
    starts_.insert({0, code.size()});
    for (int site = 0; site < std::ssize(sites); ++site) {
      auto& by_line = sites[site].is_stretch()                    ? stretches_
                      : sites[site].kind == Site::Kind::slow_path ? slow_paths_
                                                                  : accesses_;
      for (const int line : sites[site].ptx_lines) {
        if (&by_line != &accesses_ || counters[site].requests > 0) by_line[line] = site;
      }
    }
    for (Execution& each : code) {
      if (accesses_.contains(each.statement->ptx_line))
        each.access = accesses_.at(each.statement->ptx_line);
    }
    find_regions();
    copies_ = count_copies(false);
    copies_in_loops_ = count_copies(true);
    for (auto start = starts_.begin(); std::next(start) != starts_.end(); ++start)
      weigh(*start, *std::next(start));
    for (const Execution& each : code) {
      if (each.name() == "CALL") follow_call(each);
    }
  }

  std::vector<Execution> code;

 private:
  // -1 for the compiler's own code.
  [[nodiscard]] int stretch_of(const Execution& each) const {
    const auto after = stretches_.upper_bound(each.statement->ptx_line);
    return after == stretches_.begin() ? -1 : std::prev(after)->second;
  }

  // Past the end if it names none.
  [[nodiscard]] std::size_t target_of(const Execution& each) const {
    const std::string_view rest = text_after(each.operands, "`(");
    const auto label = labels_.find(rest.substr(0, rest.rfind(')')));
    return label != labels_.end() ? label->second : code.size();
  }

  void find_regions() {
    regions_.resize(code.size());
    for (std::size_t i = 0; i < code.size(); ++i) {
      const std::size_t target = code[i].name() == "BRA" ? target_of(code[i]) : i;
      code[i].loop_start = regions_[i] == Region::fallback ? i : std::min(target, i);
      if (code[i].loop_start < i)
        std::ranges::fill(std::span(regions_).subspan(target, i + 1 - target), Region::loop);
      if (!code[i].opcode.starts_with("BRA.DIV")) continue;
      for (std::size_t at = target; at < code.size(); ++at) {
        regions_[at] = Region::fallback;
        if (is_branch(code[at]) && code[at].guard.empty()) break;
      }
    }
  }

  // A stretch that was unrolled or duplicated has each of its instructions several times, and the
  // copies share its count.
  [[nodiscard]] std::map<int, int> count_copies(bool only_in_loops) const {
    std::map<int, std::map<int, std::map<std::string_view, int>>>
        seen;  // by stretch, line and opcode
    for (std::size_t i = 0; i < code.size(); ++i) {
      if (regions_[i] == Region::loop || (regions_[i] == Region::straight && !only_in_loops))
        ++seen[stretch_of(code[i])][code[i].statement->ptx_line][code[i].opcode];
    }
    std::map<int, int> of_stretches;
    for (const auto& [stretch, lines] : seen) {
      std::vector<int> copies;
      for (const auto& [line, opcodes] : lines) {
        // A loop's own counting is not repeated with its body, so each copy has a vote.
        const int of_line = std::ranges::min(std::views::values(opcodes));
        copies.insert(copies.end(), of_line, of_line);
      }
      std::ranges::sort(copies);
      of_stretches[stretch] = copies[copies.size() / 2];
    }
    return of_stretches;
  }

  // A loop's copies do nearly all of a stretch's work, and what the compiler put before and after
  // the loop runs once.
  [[nodiscard]] double count_of(int site, bool is_in_loop) const {
    const auto requests = static_cast<double>(counters_[site].requests);
    if (!copies_in_loops_.contains(site))
      return requests / (copies_.contains(site) ? copies_.at(site) : 1);
    return is_in_loop ? requests / copies_in_loops_.at(site)
                      : std::min(requests / copies_.at(site), code.front().count);
  }

  // The site whose count the run takes, or -1.
  [[nodiscard]] int elect(std::span<const Execution> run, bool is_in_loop) const {
    std::vector<int> votes;
    for (const Execution& each : run) {
      if (each.name() == "CALL" && slow_paths_.contains(each.statement->ptx_line))
        return slow_paths_.at(each.statement->ptx_line);
      // One under a predicate is issued even where its own stretch is passed over.
      if (stretch_of(each) >= 0 && (each.guard.empty() || is_branch(each)))
        votes.push_back(stretch_of(each));
    }
    if (votes.empty()) return stretch_of(run.front());
    std::ranges::sort(votes, {}, [&](int site) { return count_of(site, is_in_loop); });
    return votes[votes.size() / 2];
  }

  void weigh(std::size_t begin, std::size_t end) {
    const std::span<Execution> run = std::span(code).subspan(begin, end - begin);
    const bool is_in_loop = begin > 0 && regions_[begin] == Region::loop;
    const int site = elect(run, is_in_loop);
    if (site < 0 || regions_[begin] == Region::fallback) return;
    const Counters& counters = counters_[site];
    const auto requests = static_cast<double>(std::max<Count>(counters.requests, 1));
    Weight weight{
        begin == 0 ? static_cast<double>(counters_[entry_].requests) : count_of(site, is_in_loop),
        1 - static_cast<double>(counters.idle_lanes) / requests / warp_lanes,
        std::popcount(counters.warps != 0 ? counters.warps : counters_[entry_].warps)};
    // What parted at a branch goes on as one from where the paths join.
    if (run.front().name() == "BSYNC" && partings_.contains(run.front().operands)) {
      weight = partings_.at(run.front().operands);
    } else if (begin > 0 && !is_branch(code[begin - 1]) && code[begin - 1].count > weight.count) {
      weight = static_cast<const Weight&>(code[begin - 1]);
    }
    for (Execution& each : run) {
      static_cast<Weight&>(each) = weight;
      if (each.name() == "BSSY")
        partings_[each.operands.substr(0, each.operands.find(','))] = weight;
    }
  }

  // A function of the compiler's own has no PTX. It is taken to run by its shortest path, as a
  // slow path does for a zero.
  void follow_call(const Execution& call) {
    const std::size_t entry = target_of(call);
    if (entry == code.size() || stretch_of(code[entry]) >= 0 || call.count == 0) return;
    std::vector<std::size_t> steps(code.size() + 1, code.size());  // from each to the return
    std::vector<std::size_t> next(code.size(), code.size());
    for (std::size_t i = code.size(); i-- > entry;) {
      const std::size_t target = code[i].name() == "BRA" ? target_of(code[i]) : i;
      const bool jumps = target > i && (code[i].guard.empty() || steps[target] < steps[i + 1]);
      if (code[i].name() != "RET") next[i] = jumps ? target : i + 1;
      steps[i] = code[i].name() == "RET" ? 1 : steps[next[i]] + 1;
    }
    for (std::size_t i = entry; i < code.size(); i = next[i]) {
      Execution& each = code[i];
      if (call.count > each.count) each.place = call.place;
      each.active =
          (each.active * each.count + call.active * call.count) / (each.count + call.count);
      each.count += call.count;
      each.warps = call.warps;
    }
  }

  std::span<const Counters> counters_;
  int entry_;
  std::map<std::string_view, std::size_t> labels_;
  std::set<std::size_t> starts_;  // of the runs between branches
  // Sites, by their lines of PTX.
  std::map<int, int> stretches_;
  std::map<int, int> slow_paths_;
  std::map<int, int> accesses_;
  std::vector<Region> regions_;  // of each instruction
  // Of each stretch.
  std::map<int, int> copies_;
  std::map<int, int> copies_in_loops_;
  std::map<std::string_view, Weight> partings_;  // by the barrier at which they join
};

}  // namespace

bool Execution::is_any(std::initializer_list<std::string_view> names) const {
  return std::ranges::count(names, name()) > 0;
}

int Execution::words() const {
  return opcode.find(".128") != opcode.npos ? 4 : opcode.find(".64") != opcode.npos ? 2 : 1;
}

std::vector<Execution> executions_of(const assembly::Routine& sass, const Probed& probed,
                                     std::span<const Counters> counters) {
  return Weigher(sass, probed, counters).code;
}

}  // namespace kernelscope::trace
