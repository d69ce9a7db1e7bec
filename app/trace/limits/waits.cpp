// A warp issues its instructions in order, and each waits until its operands are there. So loads
// that are issued together cost one wait, and loads that depend on each other one each.
#include "app/trace/limits/waits.hpp"

#include <algorithm>
#include <cctype>
#include <map>

#include "app/base/text.hpp"

namespace kernelscope::trace {
namespace {

// Its kind, R or P, and its number. The uniform ones are quick, and left out.
using Register = std::pair<char, std::int64_t>;

std::vector<Register> registers_in(std::string_view text) {
  std::vector<Register> all;
  for (std::size_t i = 0; i + 1 < text.size(); ++i) {
    const bool starts_word = i == 0 || (std::isalnum(text[i - 1]) == 0 && text[i - 1] != '_');
    if (starts_word && (text[i] == 'R' || text[i] == 'P') && std::isdigit(text[i + 1]) != 0)
      all.emplace_back(text[i], leading_number(text.substr(i + 1)));
  }
  return all;
}

// The results come first among the operands: one, or two where the first is a predicate.
std::size_t end_of_results(const Execution& each) {
  const std::string_view operands = each.operands;
  const std::size_t first = operands.find(',');
  if (first == operands.npos || operands.find('[') < first) return 0;
  return operands.starts_with('P') && !each.is_any({"FCHK"})
             ? std::min(operands.find(',', first + 1), operands.size())
             : first;
}

class LoneWarp {
 public:
  LoneWarp(std::span<const Execution> code,
           const std::function<double(const Execution&)>& latency_of)
      : cycles(code.size()), code_(code), latency_of_(latency_of) {}

  void issue(std::size_t index, bool counts) {
    const Execution& each = code_[index];
    if (each.count == 0) return;
    const std::size_t split = end_of_results(each);
    std::vector<Register> sources = registers_in(each.operands.substr(split));
    std::ranges::copy(registers_in(each.guard), std::back_inserter(sources));
    // An asynchronous copy has no register to wait on.
    const Register copies{'C', 0};
    if (each.name() == "DEPBAR") sources.push_back(copies);
    for (const Register& source : sources) {
      const auto [ready, maker] = results_[source];
      if (ready <= now_) continue;
      if (counts) cycles[maker] += (ready - now_) * std::min(each.count, code_[maker].count);
      now_ = ready;
    }
    const Result result{now_ + latency_of_(each), index};
    for (const auto& [kind, number] : registers_in(each.operands.substr(0, split))) {
      for (int word = 0; word < (kind == 'R' ? each.words() : 1); ++word)
        results_[{kind, number + word}] = result;
    }
    if (each.name() == "LDGSTS") results_[copies] = result;
    constexpr double issue_cycles = 2;
    now_ += issue_cycles;
    if (counts) cycles[index] += issue_cycles * each.count;
  }

  std::vector<double> cycles;

 private:
  struct Result {
    double ready = 0;
    std::size_t maker = 0;
  };

  std::span<const Execution> code_;
  const std::function<double(const Execution&)>& latency_of_;
  std::map<Register, Result> results_;
  double now_ = 0;
};

}  // namespace

std::vector<double> cycles_alone(std::span<const Execution> code,
                                 const std::function<double(const Execution&)>& latency_of) {
  // An innermost loop is run twice, and its second turn counted, which waits for the first.
  std::map<std::size_t, std::size_t> loop_ends;
  for (std::size_t i = 0, taken = 0; i < code.size(); ++i) {
    if (code[i].loop_start == i || code[i].loop_start < taken) continue;
    loop_ends[code[i].loop_start] = taken = i + 1;
  }
  LoneWarp warp(code, latency_of);
  for (std::size_t i = 0; i < code.size(); ++i) {
    if (loop_ends.contains(i) && i > 0 && code[i].count > 2 * code[i - 1].count) {
      for (std::size_t within = i; within < loop_ends.at(i); ++within) warp.issue(within, false);
    }
    warp.issue(i, true);
  }
  return warp.cycles;
}

}  // namespace kernelscope::trace
