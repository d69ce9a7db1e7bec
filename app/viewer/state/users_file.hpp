// How each good build of the user's file enters the state.
#pragma once

#include <optional>
#include <string>
#include <vector>

#include "app/recipes/users_choices.hpp"
#include "app/viewer/state/state.hpp"

namespace kernelscope::viewer {

// What the command line asks of a file that has yet to compile.
struct FileChoices {
  std::string rung = {};
  std::optional<BlockShape> block = {};
  UsersChoices values = {};
  bool blurs = false;
};

// The state's last good build, which may be null, follows `before`. Another save of one operation
// keeps all that was chosen; anything else is shown. Returns whether it was.
bool take_build(State& state, const SharedKernel& before);

// Takes out its operation, and its rungs on the built-in ladders.
void drop_users_file(Chains& chains);

// Before a chain is adopted: the file of its user's steps, if it has any, becomes the open one.
// Throws an Error if they are from several.
void take_file_of(State& state, const Settings& chain);

// Throws an ArgumentError that says what the file allows.
void apply_choices(State& state, const FileChoices& choices);

// The chain as far as this machine can run it: without a GPU, `cpu` stands in for GPU versions, and
// it stops before a user's operation.
Settings runnable(const State& state, Settings chain);

}  // namespace kernelscope::viewer
