// The one planner of chains, for FusedChain and for the program: which steps can follow which,
// what each then reads and gives, and which of them are done together.
#pragma once

#include <cstdint>
#include <span>
#include <vector>

#include "kernelscope/description.hpp"

namespace kernelscope::detail::chain {

// How well an image suits a step. The library runs whatever has the right samples, such as label
// on gray. The program asks that the pixels also mean what the step takes them for.
enum class Fit : std::uint8_t { none, by_samples, by_meaning };

// "a mask"
std::string_view in_words(Kind kind);

Fit fit_of(Kind given, Operation reader);
Kind kind_after(Operation operation, Kind given);

struct WantedStep {
  Values values;
  bool stays_apart = false;  // it must be launched, as when its version was chosen
  bool is_built_in = true;   // only then can it do the work of the step before
};

struct PlannedStep {
  Values values;    // told what kind it reads, and with what it does not read at the initial value
  Values launched;  // the same, with the step before folded in if that is absorbed
  Kind input = {};
  Kind output = {};
  bool reads_deep = false;   // its input is a deep picture, or gray that came from one
  bool is_absorbed = false;  // the next step's first kernel does its work
};

struct Plan {
  std::vector<PlannedStep> steps;
  // The last step reads intensities, and they are the picture in gray: the first step's output if
  // that step reads a picture, and otherwise the input. A chain that starts with color has no such
  // gray.
  bool measures_picture = false;

  // Whether the step has nothing to do, as the input is gray already and another step follows.
  [[nodiscard]] bool passes_through(std::size_t step, const AnyView& input) const;
};

// Throws an ArgumentError that names the first step that fits less well than `least`.
Plan plan_chain(std::span<const WantedStep> steps, Kind input, Fit least, bool is_deep = false);

// The kernels that do that step and the next together in `tuned`, or null.
struct Fusion;
const Fusion* fusion_at(const Plan& plan, std::size_t first, Size max_size, int batch);

}  // namespace kernelscope::detail::chain
