// What to run: a list of steps, each with its values, version and block shape. The library's
// planner says which lists are legal, and what each step of one reads.
#pragma once

#include <compare>
#include <optional>
#include <string>
#include <vector>

#include "app/user_kernel/kernel.hpp"
#include "app/user_kernel/operation.hpp"
#include "gpu/chain/plan.hpp"
#include "gpu/presentation/presentation.hpp"

namespace kernelscope {

using user_kernel::is_users;
using user_kernel::SharedKernel;

// Each step holds an image, so a chain's length bounds its memory.
inline constexpr std::size_t most_steps = 32;

// Names a step wherever it is moved to. The serial tells the steps of one operation apart.
struct StepId {
  StepId() = default;
  constexpr StepId(Operation operation, int serial = 0) : operation(operation), serial(serial) {}

  Operation operation = {};
  int serial = 0;

  friend auto operator<=>(const StepId&, const StepId&) = default;
};

// "morph", and then "morph 2".
std::string step_name(StepId id);

struct Step {
  Values values;
  int serial = 0;
  std::string version = {};  // empty while nobody has chosen one
  std::optional<BlockShape> block = {};
  SharedKernel user_kernel = {};         // in place of `version`; a user's operation always has one
  user_kernel::FurtherInputs with = {};  // of a user's operation

  [[nodiscard]] Operation operation() const { return values.operation(); }
  [[nodiscard]] StepId id() const { return {operation(), serial}; }
  [[nodiscard]] bool is_chosen() const { return !version.empty() || block || user_kernel; }
  void choose(const SharedKernel& rung);
  void forget_choice();  // a user's operation goes back to its first rung

  friend bool operator==(const Step&, const Step&) = default;
};

struct Settings {
  Kind input = Kind::picture;      // or ids
  Memory memory = Memory::device;  // where a step runs whose version nobody chose
  std::vector<Step> steps = {{Values(Operation::gray)}};

  // These throw if there is no such step.
  [[nodiscard]] std::size_t place_of(StepId id) const;
  [[nodiscard]] Step& operator[](StepId id) { return steps[place_of(id)]; }
  [[nodiscard]] const Step& operator[](StepId id) const { return steps[place_of(id)]; }

  [[nodiscard]] Step& last() { return steps.back(); }
  [[nodiscard]] const Step& last() const { return steps.back(); }
  [[nodiscard]] bool reads_ids() const { return input == Kind::ids; }

  // Gives it the first serial that is free.
  Step& insert(std::size_t place, Step step);

  friend bool operator==(const Settings&, const Settings&) = default;
};

std::vector<StepId> step_ids(const Settings& settings);
bool runs(const Settings& settings, StepId id);
bool runs(const Settings& settings, Operation operation);  // in any step

bool runs_users_operation(const Settings& settings);
bool runs_users_kernel(const Settings& settings);  // also in a built-in operation's place

// Whether the chain measures a gray picture that none of its steps makes, as it starts with color.
bool needs_gray_beside(const Settings& settings);

// The chain up to and with that step.
Settings until(Settings settings, StepId last);

// Whether the operation can read such an image in a chain of the program's.
bool fits(Kind given, Operation reader);
inline bool takes_ids(Operation operation) { return fits(Kind::ids, operation); }

// Throws an ArgumentError that names the first step that does not fit.
detail::chain::Plan plan_of(const Settings& settings, bool is_deep = false);

// What a step gives, which for some depends on what they get.
Kind kind_after(const Settings& settings, StepId id);

// The step's values, with those that the chain does not read at their initial ones.
Values values_read(const Settings& settings, StepId id);

// Whether the chain reads that parameter of the step, and whether it would if the step's other
// values were different.
bool is_read(const Settings& settings, StepId id, const Parameter& parameter);
bool may_be_read(const Settings& settings, StepId id, const Parameter& parameter);

// The steps as they are launched: with only the values read, and without a step that the next one
// absorbs. A step whose version or block was chosen is never absorbed.
std::vector<Step> launched(const Settings& settings);

// Those of them that have any work to do on this input.
std::vector<StepId> working_steps(const Settings& settings, const AnyView& input);

// Whether a table has a row for each connected region of the mask's ids.
bool splits(const Settings& settings);

// Whether the ids that it ends with are the mask's own, and not labels.
bool keeps_masks_ids(const Settings& settings);

// A step that only its options enable would do nothing without one, and so takes the first word.
void give_work(Step& step);

// The step whose lines are worth drawing under boxes, in place of the labels.
std::optional<StepId> edges_step(const Settings& settings);

// With no memory, and of no size for a table. A user's operation may throw a KernelError.
AnyView output_shape(const Step& step, const AnyView& input);

// The image whose pixels a step's rates count, and a trace follows: its output, or its input if it
// gives an array or a table.
Size rated_size(const Step& step, const AnyView& input);

// The id that is no object, if any: the mask's, or else that of labels.
std::optional<std::uint32_t> background_of(const Settings& settings);

// The top of the ladder in that memory: `tuned` or `cpu`.
const Version& default_version(Operation operation, Memory memory);

// `memory` is for a step whose version nobody chose. Throws an ArgumentError that lists the valid
// names.
const Version& version_of(const Step& step, Memory memory);
BlockShape block_of(const Step& step, Memory memory);

// Those of the last step.
const Version& version_of(const Settings& settings);
BlockShape block_of(const Settings& settings);

// Throws an ArgumentError that names what is allowed.
void validate(const Settings& settings);
void validate(const Version& version, BlockShape block);

}  // namespace kernelscope
