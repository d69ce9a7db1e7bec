// What every panel is given: state to edit, and results to draw.
#pragma once

#include <optional>
#include <string>

#include "app/viewer/state/on_show.hpp"
#include "app/viewer/state/state.hpp"

namespace kernelscope::viewer {

struct Graphics {
  bool interop = false;
  std::string interop_problem = {};
  double display_us = 0;
  bool is_served = false;  // to a browser
};

// What is known of one version.
struct Reading {
  std::optional<Timing> timing = {};
  bool fresh = false;  // or else the timing is from earlier settings
  std::optional<Difference> check = {};
  std::string failure = {};
  std::shared_ptr<const trace::SharedCheck> shared_check = {};
  bool is_recorded = false;  // on another machine

  [[nodiscard]] bool is_wrong() const { return kernelscope::is_wrong(check, shared_check.get()); }
};

struct Ui {
  State& state;
  const live::Results& results;
  const Graphics& graphics;
  bool is_screenshot = false;

  // Results lag behind the state. These are null unless they are about what is chosen now: the
  // version, the step and the image's size, and the pixels on show.
  [[nodiscard]] const live::Timings* timings() const;
  [[nodiscard]] const live::Survey* survey() const;
  [[nodiscard]] const live::Comparison* comparison() const;
  [[nodiscard]] const Trial* traced() const;  // which may have failed
  // The GPU rung below the chosen one, once it has been traced on the same values.
  [[nodiscard]] const Trial* traced_below() const;

  // Null too while the trace is closed.
  [[nodiscard]] const trace::Trace* trace() const;
  // Of any rung of the chosen step, once it has been traced.
  [[nodiscard]] const trace::Trace* trace_of(const Version& version) const;

  // What the whole chain gave, whichever step is on show. Null until that is known.
  [[nodiscard]] const live::Snapshot* whole() const;

  [[nodiscard]] std::optional<double> floor_us() const;

  // The kernel whose blocks the block sliders shape, once it has been launched. With no GPU it is
  // what a built-in version would launch.
  [[nodiscard]] std::optional<KernelReport> main_kernel() const;

  // With no GPU, on the opening scene: what another machine measured. Otherwise null.
  [[nodiscard]] const live::RecordedLadder* record() const;
  [[nodiscard]] const live::RecordedRung* recorded(const Version& version) const;
  // Whether the chosen version has the record's values and block shape.
  [[nodiscard]] bool is_as_recorded() const;

  // A version of the chosen step, and a running step's own version. The chosen version follows its
  // live timing, and its check is of the very pixels on show.
  [[nodiscard]] Reading rung(const Version& version) const;
  [[nodiscard]] Reading step(StepId id) const;
};

}  // namespace kernelscope::viewer
