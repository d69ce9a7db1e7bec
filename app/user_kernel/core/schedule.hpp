// One rung of a plan, worked out for one run: the sizes of its buffers, and its launches with their
// grids and arguments. It calls no CUDA.
#pragma once

#include <array>
#include <cstddef>
#include <span>
#include <vector>

#include "app/user_kernel/core/plan.hpp"
#include "kernelscope/description.hpp"
#include "kernelscope/launch.hpp"

namespace kernelscope::user_kernel {

struct RunInputs {
  int rung = 0;
  AnyView input = {};  // its shape, as the kernels see it
  BlockShape block = {};
  int multiprocessors = 0;
  std::array<double, decltype(Plan::parameters)::most> parameters = {};
  std::array<Size, decltype(Plan::buffers)::most> further = {};  // by the places of those inputs
};

// The values in the order that the plan reads them.
decltype(RunInputs::parameters) parameters_of(const Plan& plan, const Values& values);

struct Region {
  Size size = {};
  std::size_t pitch = 0;

  [[nodiscard]] std::size_t bytes() const { return pitch * size.height; }
};

// Does a rung's work. Kernels and buffers go by their places in the plan.
class ScheduleSink {
 public:
  virtual ~ScheduleSink() = default;
  virtual void launch(int kernel, const Grid& grid, void** arguments) = 0;
  virtual void zero(int buffer) = 0;
  virtual void copy(int buffer, int constant) = 0;
  // Waits for the work so far. A flag that was set is cleared.
  virtual bool was_set(int flag) = 0;
  [[nodiscard]] virtual std::byte* address(int buffer) const = 0;
  // Format 1's argument, which lasts until the next call.
  virtual void* job(int pass) = 0;
};

// What cannot be, such as a buffer of no size, throws a KernelError that names its line.
class Schedule {
 public:
  // The plan outlives it.
  Schedule(const Plan& plan, const RunInputs& inputs);

  // Whether the rung needs that buffer.
  [[nodiscard]] bool uses(int buffer) const;
  [[nodiscard]] const Plan& plan() const { return *plan_; }
  [[nodiscard]] Region region(int buffer) const;
  [[nodiscard]] Region region(const ks::internal::Buffer& buffer) const;

  // Throws unless each further input has the size that the file states.
  void check_further_inputs() const;

  // The one before the other, which may then be done any number of times.
  void set_up(ScheduleSink& sink);
  void run(ScheduleSink& sink);

 private:
  void evaluate();
  [[nodiscard]] double value_of(const ks::internal::Term& term) const;
  [[nodiscard]] double pitch_of(const ks::internal::Buffer& buffer) const;
  [[nodiscard]] int whole(int term, int least, int most, int line, std::string_view what) const;
  void run(std::span<const Directive> directives, bool is_setup, ScheduleSink& sink);
  void copy(const Directive& copy, ScheduleSink& sink) const;
  void run_pass(const Directive& repeat, int pass, ScheduleSink& sink);
  [[nodiscard]] Grid grid_of(const Directive& launch) const;
  void launch(const Directive& launch, ScheduleSink& sink);

  const Plan* plan_;
  RunInputs inputs_;
  std::vector<int> passes_;     // of each directive that repeats
  std::vector<double> values_;  // of each term, in those passes
  // Kept, as launches are timed. Any argument fits the place of an image.
  std::vector<ks::Image<std::byte>> arguments_;
  std::vector<void*> pointers_;
};

}  // namespace kernelscope::user_kernel
