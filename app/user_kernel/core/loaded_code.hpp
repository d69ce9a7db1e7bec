// A file's code on the current GPU, and doing there what a schedule says.
#pragma once

#include <string>
#include <vector>

#include "app/code/driver/module.hpp"
#include "app/user_kernel/core/schedule.hpp"

namespace kernelscope::user_kernel {

// Mangled names, by their places in the plan.
struct Symbols {
  std::vector<std::string> kernels;
  std::vector<std::string> constants;

  friend bool operator==(const Symbols&, const Symbols&) = default;
};

struct LoadedCode {
  LoadedCode(std::string code, Symbols names);

  driver::Module module;
  Symbols symbols;
  std::vector<driver::Function> functions;
  std::vector<void*> constants;
};

// It queues everything on one stream, and has no job. What it is given outlives it.
class StreamSink : public ScheduleSink {
 public:
  // `addresses` are the buffers', by their places.
  StreamSink(const LoadedCode& code, const Schedule& schedule,
             std::span<std::byte* const> addresses, Stream stream)
      : code_(code), schedule_(schedule), addresses_(addresses), stream_(stream) {}

  // Throws a DoesNotFit.
  void launch(int kernel, const Grid& grid, void** arguments) override;
  void zero(int buffer) override;
  void copy(int buffer, int constant) override;
  bool was_set(int flag) override;
  [[nodiscard]] std::byte* address(int buffer) const override { return addresses_[buffer]; }
  void* job(int /*pass*/) override { return nullptr; }

 private:
  const LoadedCode& code_;
  const Schedule& schedule_;
  std::span<std::byte* const> addresses_;
  Stream stream_;
};

}  // namespace kernelscope::user_kernel
