// What to run: a chain of steps, each with its values, version and block shape. Which steps can
// follow which comes from the operations' descriptions.
#pragma once

#include <memory>
#include <optional>
#include <span>
#include <string>
#include <vector>

#include "app/pipeline/user_kernel/kernel.hpp"
#include "app/pipeline/user_kernel/operation.hpp"
#include "kernelscope/description.hpp"

namespace kernelscope::pipeline {

using user_kernel::is_users;
using user_kernel::SharedKernel;

struct Step {
  Values values;
  bool on = false;
  bool on_for_ids = false;   // a mask has a chain of its own, with the same values
  std::string version = {};  // empty while nobody has chosen one
  std::optional<BlockShape> block = {};
  SharedKernel user_kernel = {};  // in place of `version`; a user's operation always has one

  [[nodiscard]] Operation operation() const { return values.operation(); }
  [[nodiscard]] bool is_chosen() const { return !version.empty() || block || user_kernel; }
  void forget_choice();  // a user's operation goes back to its first rung

  friend bool operator==(const Step&, const Step&) = default;
};

struct Settings {
  // Only the step that reads pictures is on, and for a mask only boxes.
  Settings();

  Kind input = Kind::picture;      // or ids, which the steps for pictures do not see
  Memory memory = Memory::device;  // where a step runs whose version nobody chose
  std::vector<Step> steps;         // one for each operation and any user's, in the chain's order

  [[nodiscard]] Step& operator[](Operation operation);
  [[nodiscard]] const Step& operator[](Operation operation) const;

  // Of the steps that run.
  [[nodiscard]] Step& last();
  [[nodiscard]] const Step& last() const;

  [[nodiscard]] bool reads_ids() const { return input == Kind::ids; }

  friend bool operator==(const Settings&, const Settings&) = default;
};

// Every built-in operation, by its place in a chain.
std::span<const Operation> chain_order();

// Chooses that rung for its operation's step. A user's operation gets a step, in the place of any
// other user's, whose values it takes over where it allows them. It runs if that one did.
void choose(Settings& settings, const SharedKernel& kernel);

void drop_users_step(Settings& settings);

// Null if there is none.
const Step* users_step(const Settings& settings);

// Whether a running step is a user's operation, which no command but those that measure can run.
bool runs_users_operation(const Settings& settings);

// New settings, but with the same steps to choose from.
Settings blank_like(const Settings& settings);

// Whether `first` can be in a chain that ends in `second`, before it.
bool can_precede(Operation first, Operation second);

// Whether it can be in a mask's chain.
bool takes_ids(Operation operation);

// These two change the chain of the input that the settings read.
// Also switches on what the step needs, and off what cannot run with it.
void switch_on(Settings& settings, Operation operation);
// Also switches off what needs it. A chain keeps the step that reads pictures, or its only one.
void switch_off(Settings& settings, Operation operation);

// The steps that run, in order. There is always one.
std::vector<Operation> running(const Settings& settings);
bool runs(const Settings& settings, Operation operation);

// Whether a table has a row for each connected region of the mask's ids.
bool splits(const Settings& settings);

// Whether the steps that have its option keep one value, which set_value() gives them all.
bool is_shared(const Parameter& parameter);
void set_value(Settings& settings, Operation operation, const Parameter& parameter, double value);

// A step that only its options enable would do nothing without one, and so takes the first word.
void give_work(Step& step);

// The chain up to a step that runs, with nothing kept of the steps that then do not.
Settings until(const Settings& settings, Operation last);

// What a running step gives, which for some depends on what they get.
Kind kind_after(const Settings& settings, Operation operation);

// The running step whose lines are worth drawing under boxes, in place of the labels.
std::optional<Operation> edges_step(const Settings& settings);

// Whether the chain reads that parameter of the step. An option that two steps have belongs to the
// first of them that runs.
bool is_read(const Settings& settings, Operation operation, const Parameter& parameter);

// Whether it would, if the step's other values were different.
bool may_be_read(const Settings& settings, Operation operation, const Parameter& parameter);

// The step's values, with those that the chain does not read at their initial ones.
Values values_read(const Settings& settings, Operation operation);

// The running steps as they are launched: with only the values read, and without a step that the
// next one absorbs. A step whose version or block was chosen is never absorbed.
std::vector<Step> launched(const Settings& settings);

// With no memory, and of no size for a table. A user's operation may throw a KernelError.
AnyView output_shape(const Step& step, const AnyView& input);

// Whether the step has nothing to do, as the input is gray already and another step follows.
bool passes_through(const Settings& settings, Operation operation, const AnyView& input);

// The id that is no object, if any: the mask's, or else that of labels.
std::optional<std::uint32_t> background_of(const Settings& settings);

// The top of the ladder in that memory: `tuned` or `cpu`.
const Version& default_version(Operation operation, Memory memory);

// Throws an ArgumentError that lists the valid names.
const Version& version_of(const Settings& settings, Operation operation);
BlockShape block_of(const Settings& settings, Operation operation);

// Those of the last step.
const Version& version_of(const Settings& settings);
BlockShape block_of(const Settings& settings);

// Throws an ArgumentError that names what is allowed.
void validate(const Settings& settings);
void validate(const Version& version, BlockShape block);

}  // namespace kernelscope::pipeline
