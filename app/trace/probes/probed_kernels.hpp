// Launches probed kernels in place of a version's own.
#pragma once

#include <functional>
#include <map>
#include <memory>
#include <vector>

#include "app/code/driver/module.hpp"
#include "app/trace/probes/instrument.hpp"
#include "kernelscope/resources.hpp"

namespace kernelscope::trace {

// A version that has run before.
struct Runnable {
  // Queues it on the stream, and tells the observer of its launches.
  std::function<void(LaunchObserver*)> enqueue;
  std::function<void()> reset;  // of its buffers, before each run
  bool synchronises = false;
};

class Substitute : public LaunchObserver {
 public:
  using Replace = std::function<bool(const Launch&, void** arguments)>;

  explicit Substitute(Replace replace) : replace_(std::move(replace)) {}

  void before(const Launch& /*launch*/, Stream /*stream*/) override {}
  void after(const Launch& /*launch*/, Stream /*stream*/) override {}
  bool replace(const Launch& launch, void** arguments, Stream /*stream*/) override {
    return replace_(launch, arguments);
  }

 private:
  Replace replace_;
};

// Device memory that lasts for one pass of the probes.
class ProbeMemory {
 public:
  explicit ProbeMemory(Stream stream) : stream_(stream) {}

  template <class Value>
  Value* zeros(std::size_t count) {
    return static_cast<Value*>(allocate(count * sizeof(Value)));
  }

  // Waits for the stream.
  template <class Value>
  std::vector<Value> fetch(const void* from, std::size_t count) const {
    std::vector<Value> values(count);
    copy(values.data(), from, count * sizeof(Value));
    synchronise(stream_);
    return values;
  }

  // It is only queued.
  void copy(void* to, const void* from, std::size_t bytes) const;

 private:
  void* allocate(std::size_t bytes);

  Stream stream_;
  std::vector<Buffer> buffers_;
};

class ProbedKernels {
 public:
  // Called once for each kernel, as a Launch names it, and each kind of probes.
  using Prober = std::function<ProbedCode(const void* kernel, Probes probes)>;

  struct Loaded {
    std::unique_ptr<driver::Module> module;
    driver::Function function;
    std::uint32_t sites = 0;
  };

  ProbedKernels(Stream stream, Prober prober) : stream_(stream), prober_(std::move(prober)) {}

  [[nodiscard]] Stream stream() const { return stream_; }

  const Loaded& load(const void* kernel, Probes probes);

  // For the launches that are queued after it.
  template <class Control>
  void tell(const void* kernel, Probes probes, const Control& control) {
    ProbeMemory(stream_).copy(load(kernel, probes).module->variable("ks_control"), &control,
                              sizeof control);
  }

  void launch(const Launch& launch, Probes probes, void** arguments);

  // From the start to the end. A launch for which `replace` says false runs as it is.
  void run(const Runnable& version, const Substitute::Replace& replace) const;

  // Runs it as it is, and returns each kernel's first launch.
  [[nodiscard]] std::vector<Launch> first_launches(const Runnable& version) const;

 private:
  Stream stream_;
  Prober prober_;
  std::map<std::pair<const void*, Probes>, Loaded> loaded_;
};

inline bool is_same_kernel(const Launch& a, const Launch& b) {
  return a.kernel == b.kernel && a.stage == b.stage;
}

// At least `wanted`. One with a factor in common with the grid's width would sample some columns
// only.
Count stride_for(const Grid& grid, Count wanted);

}  // namespace kernelscope::trace
