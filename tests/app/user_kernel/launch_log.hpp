// Notes what a rung asks of the GPU, and runs nothing.
#pragma once

#include <cstring>
#include <deque>
#include <string>
#include <vector>

#include "app/user_kernel/core/schedule.hpp"
#include "app/user_kernel/kernel.hpp"

namespace kernelscope::user_kernel {

struct Asked {
  std::string name;  // a kernel's, "zero", "copy" or "flag"
  Grid grid = {};
  std::vector<ks::Image<std::byte>> arguments = {};

  template <class Value>
  [[nodiscard]] Value argument(std::size_t place) const {
    Value value;
    std::memcpy(&value, static_cast<const void*>(&arguments.at(place)), sizeof value);
    return value;
  }
};

class LaunchLog : public ScheduleSink {
 public:
  // `flags` are the answers to was_set(), in order.
  explicit LaunchLog(const File& file, std::deque<bool> flags = {})
      : file_(file), flags_(std::move(flags)) {}

  void launch(int kernel, const Grid& grid, void** arguments) override {
    Asked& noted = asked.emplace_back(Asked{file_.entries.at(kernel).name, grid});
    const auto launches_it = [&](const Directive& directive) {
      return directive.verb == Verb::launch && directive.subject == kernel;
    };
    noted.arguments.resize(std::ranges::find_if(file_.plan.directives, launches_it)->arguments);
    for (ks::Image<std::byte>& argument : noted.arguments) {
      std::memcpy(&argument, *arguments++, sizeof argument);
    }
  }
  void zero(int buffer) override { asked.push_back({"zero", {}, {{address(buffer), 0, 0, 0}}}); }
  void copy(int buffer, int /*constant*/) override {
    asked.push_back({"copy", {}, {{address(buffer), 0, 0, 0}}});
  }
  bool was_set(int /*flag*/) override {
    asked.push_back({"flag"});
    const bool is_set = flags_.at(0);
    flags_.pop_front();
    return is_set;
  }
  [[nodiscard]] std::byte* address(int buffer) const override { return address_of(buffer); }
  // A job that starts with its pass.
  void* job(int pass) override { return &(job_ = {pass}); }

  static std::byte* address_of(int buffer) {
    static std::array<std::byte, decltype(Plan::buffers)::most> places;
    return &places.at(buffer);
  }

  std::vector<Asked> asked;

 private:
  const File& file_;
  std::deque<bool> flags_;
  std::array<int, sizeof(ks::Image<std::byte>) / sizeof(int)> job_ = {};
};

inline Schedule schedule_of(const Kernel& kernel, const Values& values, Size size,
                            std::optional<BlockShape> block = {}) {
  const Plan& plan = kernel.file->plan;
  return {plan,
          {.rung = kernel.rung,
           .input = input_shape(kernel, AnyView(size)),
           .block = block.value_or(kernel.version.blocks.preferred),
           .multiprocessors = 132,
           .parameters = parameters_of(plan, values)}};
}

inline std::vector<Asked> launches_of(const Kernel& kernel, const Values& values, Size size,
                                      std::optional<BlockShape> block = {},
                                      std::deque<bool> flags = {}) {
  LaunchLog log(*kernel.file, std::move(flags));
  schedule_of(kernel, values, size, block).run(log);
  return log.asked;
}

}  // namespace kernelscope::user_kernel
