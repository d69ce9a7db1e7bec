// The options of a chain's steps, as a command gives them: to settings, and back.
#pragma once

#include <map>
#include <optional>
#include <string>
#include <string_view>

#include "app/pipeline/settings.hpp"

namespace kernelscope::pipeline {

// What --from calls the input itself. The other sources are the operations' own.
inline constexpr std::string_view ids_source = "ids";

// A picture's level has no default, so a command for a picture always gives it.
inline constexpr std::string_view level_option = "--threshold";

// As the value of an option that switches its step by a number.
inline constexpr double step_off = 0;

// Only what was given, since the defaults depend on the operation and on --from.
struct StepOptions {
  std::optional<std::string> source = {};
  std::map<std::string, double, std::less<>> given = {};  // by option, such as "--low"
  bool splits = false;  // a mask's ids are labelled before its table

  [[nodiscard]] std::optional<double> value_of(const Parameter& parameter) const;
};

// The operation that --from names, if it names one.
std::optional<Operation> source_named(std::string_view source);

// What --from calls the chain's source. Empty if it has none.
std::string source_of(const Settings& settings);

// What the command of that name runs. Values that the options leave out are those of `base`.
Settings command_settings(Operation operation, const StepOptions& options = {}, Settings base = {});

// Those that give this chain's values and steps to any command, whatever its defaults.
StepOptions options_of(const Settings& settings);

// `first`, with what only `second` gives.
StepOptions overriding(StepOptions first, const StepOptions& second);

// Takes "NAME=VALUE", as --set does. Throws an ArgumentError that says what is allowed.
void assign(Values& values, std::string_view assignment);

// A value as its option takes it: its word where it is no number.
std::string value_text(const Parameter& parameter, double value);

// The fewest options that make the last step's command run this chain, each after a space.
std::string as_options(const Settings& settings);

}  // namespace kernelscope::pipeline
