// A command's options, which are a short way to spell the usual chains: to settings, and back.
#pragma once

#include <map>
#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "app/chain/settings.hpp"

namespace kernelscope {

// What --from calls the input itself. The other sources are the operations' own.
inline constexpr std::string_view ids_source = "ids";

// A picture's level has no default, so a command for a picture always gives it.
inline constexpr std::string_view level_option = "--threshold";

// It puts watershed in label's place, and so does watershed's own option.
inline constexpr std::string_view watershed_option = "--watershed";

// As the value of an option that switches its step by a number.
inline constexpr double step_off = 0;

// Only what was given, since the defaults depend on the operation and on --from.
struct StepOptions {
  std::optional<std::string> source = {};
  std::map<std::string, double, std::less<>> given = {};  // by option, such as "--low"
  bool splits = false;  // a mask's ids are labelled before its table

  [[nodiscard]] std::optional<double> value_of(const Control& control) const;
  [[nodiscard]] bool asks_for_watershed() const;
};

// What a command's options are laid over.
struct ChainBase {
  std::optional<Settings> preset = {};
  // A step that the options bring starts as the one here of its operation. A user's must be here.
  std::vector<Step> known = {};
};

// Every built-in operation, by its place in a command's chain.
std::span<const Operation> chain_order();

// Whether options can put `first` before `second`.
bool can_precede(Operation first, Operation second);

// Whether options can put that step in the command's chain.
bool can_be_in(Operation step, Operation command);

// Whether that value of its option takes a step out of the chain, as `--blur 0` does.
bool switches_off(const Control& control, double value);

// What --from calls the chain's source. Empty if it has none.
std::string source_of(const Settings& settings);

// What the command of that name runs. Throws an ArgumentError if that is no chain, or if an option
// could mean either of two steps of the preset.
Settings command_settings(Operation last, const StepOptions& options = {},
                          const ChainBase& base = {});

// Takes "NAME=VALUE", as --set does. Throws an ArgumentError that says what is allowed.
void assign(Values& values, std::string_view assignment);

// A value as its option takes it: its word where it is no number.
std::string value_text(const Parameter& parameter, double value);

// The fewest options that make the last step's command run this chain, each after a space. Empty
// for a chain that only a preset can spell.
std::optional<std::string> as_options(const Settings& settings);

}  // namespace kernelscope
