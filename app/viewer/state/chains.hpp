// The window's two chains, one for pictures and one for masks, and the edits that keep them legal.
#pragma once

#include <cstdint>
#include <map>
#include <set>
#include <vector>

#include "app/chain/settings.hpp"

namespace kernelscope::viewer {

struct Strip {
  std::vector<StepId> order;
  std::set<StepId> off = {};

  [[nodiscard]] bool has(StepId id) const;
  [[nodiscard]] std::size_t place_of(StepId id) const;

  friend bool operator==(const Strip&, const Strip&) = default;
};

// A step runs if it is switched on and can read what the running steps before it give. One that is
// on and cannot is idle, so any step can be switched off without losing those that need it.
struct Chains {
  // Edges for pictures, and boxes for masks.
  Chains();

  Kind input = Kind::picture;
  Strip for_pictures;
  Strip for_masks;
  // With one for each built-in operation. A step that is in neither strip keeps its values here.
  std::map<StepId, Step> steps;

  [[nodiscard]] bool reads_ids() const { return input == Kind::ids; }
  [[nodiscard]] Strip& strip() { return reads_ids() ? for_masks : for_pictures; }
  [[nodiscard]] const Strip& strip() const { return reads_ids() ? for_masks : for_pictures; }
  [[nodiscard]] Step& operator[](StepId id) { return steps.at(id); }
  [[nodiscard]] const Step& operator[](StepId id) const { return steps.at(id); }

  // The steps of the strip that run. There is always one.
  [[nodiscard]] std::vector<StepId> running() const;
  // What the running steps before that place give.
  [[nodiscard]] Kind arriving_at(std::size_t place) const;

  // A place is that of the step before which something goes. None of these edits may idle a step.
  [[nodiscard]] std::vector<Operation> offers_at(std::size_t place) const;
  [[nodiscard]] bool can_move(StepId id, std::size_t place) const;
  // Whether a built-in step would still run if this one were switched off or removed.
  [[nodiscard]] bool can_do_without(StepId id) const;

  StepId insert(std::size_t place, Operation operation);
  void move(StepId id, std::size_t place);
  void remove(StepId id);

  // Creates the step if it is new. A user's operation must have one already.
  Step& step_for(StepId id);
  // The background is the mask's, so every step keeps the same one.
  void set_value(StepId id, const Parameter& parameter, double value);
  // Takes that chain's input, steps and values. Versions and block shapes stay, but for the rung of
  // a user's operation.
  void adopt(const Settings& chain);
  // For a command's chain to start from.
  [[nodiscard]] std::vector<Step> known_steps() const;

  friend bool operator==(const Chains&, const Chains&) = default;
};

// The chains that are one click away.
enum class Ready : std::uint8_t { edges, boxes, count, color };

// Edges and color always read a picture.
Settings ready_chain(Ready which, Kind input);

}  // namespace kernelscope::viewer
